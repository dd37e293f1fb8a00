// Changing a component's definition while its world lives.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createElement, useState } from 'react';
import { renderToString } from 'react-dom/server';
import {
  component,
  createWorld,
  having,
  NONE,
  optional,
  parsePrefab,
  prefab,
  relation,
  t,
  Transform,
  without,
} from 'stoa-ecs';
import { useComponent, useCount, useResource, useView, WorldProvider } from 'stoa-ecs/react';
import { addReceiver, fails, failsCleanly, Frozen, Label, Position, spawnRow } from './support.js';

const Old = component('Unit', { hp: t.i32, name: t.string });
const New = component('Unit', { speed: t.f64(2), name: t.string, hp: t.f32 });

function makeUnit(options) {
  const world = createWorld(options);
  return { world, unit: world.spawn(Old({ hp: 7, name: 'ann' }), Position({ x: 1 })) };
}

const sprite = {};
const CONVERSIONS = {
  'a tag to a record': [undefined, undefined, { a: t.u8(3) }, { a: 3 }],
  'a record to a tag': [{ a: t.string }, { a: 'x' }, undefined, true],
  'a scalar that fits': [t.f64, 4, t.u8(9), 4],
  'a scalar that does not': [t.f64, 4.5, t.u8(9), 9],
  'a default alone': [t.list(t.u8(1)), [5], t.list(t.u8(2)), [5]],
  'nested records': [
    { a: { b: t.i32, c: t.i32, gone: t.string } },
    { a: { b: 300, c: 3, gone: 'x' } },
    { constructor: t.bool, a: { c: t.u8, b: t.u8(1) } },
    { constructor: false, a: { c: 3, b: 1 } },
  ],
  'enums, by name': [
    t.list(t.enum('a', 'b', 'c')),
    ['a', 'b', 'c'],
    t.list(t.enum('d', 'c', 'a')),
    ['a', 'd', 'c'],
  ],
  'an array that grows': [t.array(t.u8, 2), [1, 2], t.array(t.f32(7), 3), [1, 2, 7]],
  'a list to an array': [t.list(t.u8), [1, 2, 3], t.array(t.u8, 2), [1, 2]],
  'a map of records': [
    t.map({ a: t.u8 }),
    { key: { a: 1 } },
    t.map({ b: t.string('x'), a: t.f32 }),
    { key: { b: 'x', a: 1 } },
  ],
  JSON: [{ a: t.json }, { a: { b: [1] } }, { z: t.u8, a: t.json }, { z: 0, a: { b: [1] } }],
  'host objects': [
    { a: t.object() },
    { a: sprite },
    { z: t.u8, a: t.object() },
    { z: 0, a: sprite },
  ],
  'JSON to a record': [t.json, { a: 1 }, { a: t.u8, b: t.bool }, { a: 1, b: false }],
  'a list to JSON': [t.list(t.u8), [1], t.json, [1]],
  'a string to an enum': [t.string, 'b', t.enum('a', 'b'), 'b'],
  'a number, which is no entity': [t.f64, 5, t.entity, NONE],
};

for (const [name, [from, value, to, expected]] of Object.entries(CONVERSIONS)) {
  test(`redefine converts ${name}, wherever the value is`, () => {
    const [Before, After] = [component('Thing', from), component('Thing', to)];
    const world = createWorld({ components: [Before] });
    const entities = [world.spawn(Before(value)), world.spawn(Label, Before(value))];
    const received = addReceiver(world, 'Thing');
    const written = [];
    world.system({
      name: 'reader',
      streams: ['Thing'],
      run: ({ since }) => written.push(...since('Thing').map((row) => [row.entity, row.value])),
    });
    world.setResource(Before(value));
    world.emit(Before(value));
    world.fixedStep(1);
    world.emit(Before(value));
    entities.push(world.spawn(Before(value)), world.spawn(Before(value)));
    world.redefine(After);
    for (const entity of entities) assert.deepEqual(world.get(entity, After), expected);
    assert.deepEqual(world.resource(After), expected);
    assert.deepEqual(world.events(After), [expected]);
    world.step(1);
    assert.deepEqual(world.events(After), [expected]);
    assert.deepEqual(received, [[expected, expected]]);
    assert.deepEqual(
      written,
      entities.slice(2).map((entity) => [entity, expected]),
    );
    if (expected.a === sprite) assert.equal(world.get(entities[0], After).a, sprite);
  });
}

test('a redefined world equals one that had the new type all along', () => {
  const Aim = component('Aim', { at: t.entity });
  const Wider = component('Aim', { range: t.f32(4), at: t.entity });
  const [world, twin] = [Aim, Wider].map((Held) => {
    const made = createWorld({ id: 1, seed: 3 });
    const row = spawnRow(made, 40, Held);
    made.despawn(row[2]);
    made.add(row[5], Frozen, Held({ at: row[6] }));
    made.remove(made.spawn(Label, Held), Held);
    made.set({ id: 'boss', components: { Aim: { at: row[0] } } });
    made.setParent(row[1], 'boss');
    made.random();
    made.step(0.5);
    return made;
  });
  world.redefine(Wider);
  assert.deepEqual([...world.view(Wider)], [...twin.view(Wider)]);
  for (const each of [world, twin]) {
    spawnRow(each, 40, Wider, Frozen);
    each.view(Frozen).remove(Frozen);
  }
  assert.equal(world.checksum(), twin.checksum());
  assert.equal(world.save(), twin.save());
});

test('migrate decides once, and only if the version rose', () => {
  const { world, unit } = makeUnit();
  const migrate = ({ hp }, from) => ({ hp: hp * 10 + from, name: 'new' });
  const define = (version) =>
    component('Unit', { hp: t.i32, name: t.string }, { version, migrate });
  world.redefine(define(2));
  assert.deepEqual(world.get(unit, Old), { hp: 71, name: 'new' });
  world.redefine(define(2));
  assert.equal(world.get(unit, Old).hp, 71);
  const owned = { version: 3, migrate: () => ({ owner: null }) };
  world.redefine(component('Unit', { owner: t.entity, hp: t.u8(1) }, owned));
  assert.deepEqual(world.get(unit, 'Unit'), { owner: NONE, hp: 1 });
});

test('a relation changes its value, whether it is exclusive, and its rule', () => {
  const Holds = relation('Holds', { count: t.u8 });
  const world = createWorld();
  const [gold, key] = [world.spawn(), world.spawn()];
  const chest = world.spawn(Holds(gold, { count: 5 }), Holds(key));
  world.redefine(relation('Holds', { worn: t.bool, count: t.f32 }));
  assert.deepEqual(world.get(chest, 'Holds')[0], {
    target: gold,
    value: { worn: false, count: 5 },
  });
  world.redefine(relation('Holds', undefined, { exclusive: true }));
  assert.deepEqual(world.get(chest, 'Holds'), { target: key, value: true });
  assert.deepEqual([world.sourcesOf(gold, 'Holds'), world.sourcesOf(key, 'Holds')], [[], [chest]]);
  const Dooms = relation('Holds', undefined, { onTargetDespawn: 'despawn' });
  world.redefine(Dooms);
  fails('ECS_SHAPE', () => world.register(relation('Holds')), /onTargetDespawn.*redefine/);
  fails('ECS_SHAPE', () => world.redefine(component('Holds')), /a component and a relation/);
  world.despawn(key);
  assert.deepEqual(world.entities(), [gold]);
  const bag = world.spawn(Dooms(gold));
  world.redefine(relation('Holds', undefined, { version: 2, migrate: () => [{ target: key }] }));
  assert.equal(world.has(bag, 'Holds'), false);
});

test('a grid may change its size, but what entities hold may not become one', () => {
  const { world } = makeUnit();
  const grid = (name, length) => component(name, { cells: t.array(t.u8(1), length) });
  world.setResource(grid('Grid', 2)({ cells: [4, 5] }));
  world.redefine(grid('Grid', 70_000));
  world.withResource('Grid', ({ cells }) => {
    assert.deepEqual([cells[1], cells[69_999]], [5, 1]);
  });
  failsCleanly(
    world,
    'ECS_LIMIT',
    () => world.redefine(grid('Unit', 70_000)),
    /only be a resource/,
  );
});

test('views and subscriptions go on, with the new fields', () => {
  const { world, unit } = makeUnit();
  world.register(Frozen);
  const view = world.view(Old, optional(Frozen), Position);
  const exits = [];
  view.onExit((_, ...values) => exits.push(values));
  view.each(() => {});
  view.chunks(() => {});
  world.add(unit, Frozen);
  const Cold = component('Frozen', { turns: t.u8(3) });
  world.redefine(New);
  world.redefine(Cold);
  assert.equal(world.view(New, optional(Cold), Position), view);
  view.each((_, cursor, cold, position) => (cursor.hp += cold.turns + position.x));
  view.chunks((_, columns) => (columns.speed[0] *= 2));
  world.despawn(unit);
  assert.deepEqual(exits, [[{ speed: 4, name: 'ann', hp: 11 }, { turns: 3 }, { x: 1, y: 0 }]]);
});

test('stores go on, and their subscribers hear of the new values', async () => {
  const { world, unit } = makeUnit();
  world.setResource(Old({ hp: 1 }));
  const idle = world.watchResource(Old);
  idle.get();
  const heard = [];
  for (const store of [
    world.watch(unit, Old),
    world.watch(unit, Position),
    world.view(Old).watch(),
  ]) {
    store.subscribe((value) => heard.push(value));
  }
  heard.length = 0;
  world.redefine(New);
  await null;
  assert.deepEqual(heard, [{ speed: 2, name: 'ann', hp: 7 }]);
  assert.deepEqual(idle.get(), { speed: 2, name: '', hp: 1 });
});

test("a store's listener may redefine what the next is about to hear of", () => {
  const { world, unit } = makeUnit();
  world.watch(unit, Position).subscribe(({ x }) => x === 2 && world.redefine(New));
  const heard = [];
  world.watch(unit, Old).subscribe((value) => heard.push(value));
  world.add(unit, Position({ x: 2 }), Old({ hp: 3 }));
  world.step(1);
  world.step(1);
  assert.deepEqual(heard.slice(1), [{ speed: 2, name: '', hp: 3 }]);
});

function makeUsers(world, unit) {
  const hp = world.field(Old, 'hp');
  const name = world.field(Old, 'name');
  const index = world.spatial({ position: Position, each: { u: Old }, radius: 1 });
  const reader = world.view(Old).changes();
  const kernels = [
    { each: { u: Old }, code: 'u.hp += 1' },
    { each: { u: Old }, code: 'u.hp += 1', interpret: true },
    { each: { p: Position }, use: { Old }, code: 'add(Old({ hp: 1 }))' },
    { each: { p: Position }, use: { index }, code: 'for (const o of index.within(p, 1)) p.y += 1' },
  ].map((options) => world.kernel(options));
  return [
    () => hp.get(unit),
    () => hp.set(unit, 1),
    () => name.get(unit),
    () => index.nearest({ x: 0, y: 0 }),
    () => world.kernel({ each: { p: Position }, use: { index }, code: 'p.x = 1' }),
    () => reader.read(),
    ...kernels.map((kernel) => () => kernel.run()),
  ];
}

test('accessors, kernels, indexes and readers of the old type are ECS_STATE', () => {
  const { world, unit } = makeUnit();
  const users = makeUsers(world, unit);
  for (const use of [...users, ...users]) use();
  const commands = world.commands();
  commands.patch(unit, Old, { hp: 3 });
  world.redefine(New);
  for (const use of [...users, () => commands.apply()]) {
    failsCleanly(world, 'ECS_STATE', use, /"Unit" has been redefined/);
  }
  world.field(New, 'hp').set(unit, 0.5);
  world.kernel({ each: { u: New }, code: 'u.hp += u.speed' }).run();
  assert.equal(world.field(New, 'hp').get(unit), 2.5);
});

test('a column that was kept from a resource of the old type is ECS_STATE', () => {
  const world = createWorld();
  world.setResource(Old({ name: 'ann' }));
  const { name } = world.withResource(Old, (columns) => columns);
  world.redefine(New);
  failsCleanly(world, 'ECS_STATE', () => name[0], /"Unit" has been redefined/);
  failsCleanly(world, 'ECS_STATE', () => (name[0] = 'bob'), /"Unit" has been redefined/);
});

test('a React component renders again with its old descriptors', () => {
  const { world, unit } = makeUnit();
  world.setResource(Old({ hp: 3 }));
  function Panel() {
    const [isReloaded, setReloaded] = useState(false);
    const speeds = [useComponent(unit, Old).speed, useResource(Old).speed];
    const count = useCount(isReloaded ? without(Position) : Position);
    const { length } = useView(having(Old));
    if (!isReloaded) {
      world.redefine(New);
      setReloaded(true);
    }
    return [...speeds, count, length].join(' ');
  }
  const tree = createElement(WorldProvider, { world }, createElement(Panel));
  assert.equal(renderToString(tree), '2 2 0 1');
});

test('those of other components in the same tables go on', () => {
  const { world, unit } = makeUnit();
  const kernel = world.kernel({ each: { p: Position }, filter: [having(Old)], code: 'p.x += 1' });
  const index = world.spatial({ position: Position, filter: [having(Old)], radius: 1 });
  const x = world.field(Position, 'x');
  kernel.run();
  assert.deepEqual([x.get(unit), index.within({ x: 2, y: 0 }, 0)], [2, [unit]]);
  world.redefine(New);
  kernel.run();
  const reader = world.view(Position, having(New)).changes();
  kernel.run();
  world.redefine(Old);
  assert.deepEqual([x.get(unit), index.within({ x: 4, y: 0 }, 0)], [4, [unit]]);
  assert.deepEqual(reader.read(), { added: [], changed: [unit], removed: [] });
});

test('old descriptors, parts and snapshots are refused, and files are read anew', () => {
  const { world, unit } = makeUnit();
  const part = Old({ hp: 1 });
  const coded = prefab(part);
  const file = parsePrefab('{ "version": 1, "components": { "Unit": { "hp": 4 } } }');
  for (const each of [coded, file]) world.spawnPrefab(each);
  const snapshot = world.snapshot();
  const commands = world.commands();
  commands.add(unit, part);
  world.system({ name: 'a', writes: [Old], run: ({ ecs }) => ecs.get(unit, Old) });
  world.redefine(New);
  for (const use of [
    () => world.get(unit, Old),
    () => world.spawn(part),
    () => world.spawnPrefab(coded),
    () => commands.apply(),
    () => world.step(1),
  ]) {
    failsCleanly(world, 'ECS_SHAPE', use, /redefine/);
  }
  failsCleanly(world, 'ECS_SHAPE', () => world.restore(snapshot), /Unit/);
  assert.deepEqual(world.get(world.spawnPrefab(file), New), { speed: 2, name: '', hp: 4 });
});

test('an identical definition stops nothing, and a new name is registered', () => {
  const { world, unit } = makeUnit();
  const users = makeUsers(world, unit);
  const Same = component('Unit', { hp: t.i32, name: t.string });
  const snapshot = world.snapshot();
  for (const each of [Same, Transform, Label]) world.redefine(each);
  assert.equal(world.checksum(), snapshot.checksum());
  for (const use of users) use();
  assert.deepEqual(world.componentsOf(unit), [Same, Position]);
  assert.equal(world.count('Label'), 0);
});

test('a redefine that fails changes nothing', () => {
  const { world, unit } = makeUnit({ maxBytes: 2 ** 20 });
  const users = makeUsers(world, unit);
  world.spawnBatch(100, Old);
  const migrating = (migrate) => () =>
    world.redefine(component('Unit', t.u8, { version: 2, migrate }));
  const checksum = world.checksum();
  assert.throws(
    migrating(() => assert.fail('no')),
    /no/,
  );
  fails(
    'ECS_SHAPE',
    migrating(() => 300),
    /Unit must be a whole number/,
  );
  fails(
    'ECS_SHAPE',
    migrating(() => undefined),
    /not undefined/,
  );
  fails('ECS_LIMIT', () => world.redefine(component('Unit', t.array(t.f64, 4000))));
  fails('ECS_SHAPE', () => world.redefine(component('stoa/Name', t.u8)), /built in/);
  fails('ECS_SHAPE', () => world.redefine('Unit'), /a descriptor/);
  world.view(Position).each(() => void fails('ECS_STATE', () => world.redefine(New), /walk/));
  assert.equal(world.checksum(), checksum);
  fails(
    'ECS_STATE',
    migrating(() => (world.patch(unit, Old, { hp: 9 }), 1)),
    /changed its values/,
  );
  world.view(Label).onEnter(() => world.redefine(New));
  fails('ECS_STATE', () => world.spawn(Label), /listeners/);
  world.system({ name: 'a', run: () => world.redefine(New) });
  fails('ECS_STATE', () => world.step(1), /while systems run/);
  for (const use of users) use();
});

test('without redefine, new options take effect, and an earlier definition does not undo them', () => {
  const { world, unit } = makeUnit();
  const save = world.save();
  const define = (options) => component('Unit', { hp: t.i32, name: t.string }, options);
  world.register(define({ version: 2, aliases: ['Troop'], migrate: () => ({ hp: 50 }) }));
  assert.equal(world.get(unit, Old).hp, 7);
  assert.equal(world.get(world.load(save)[0], Old).hp, 50);
  const file = { version: 1, versions: { Troop: 2 }, components: { Troop: { hp: 4 } } };
  assert.equal(world.get(world.spawnPrefab(parsePrefab(JSON.stringify(file))), Old).hp, 4);
  world.register(define({ transient: true }));
  world.spawn(Old);
  assert.doesNotMatch(world.save(), /Unit/);
});

test('without redefine, another type is refused with its first difference', () => {
  const cases = [
    [{ a: t.u8 }, { a: t.u8, b: t.u8 }, 'type for Thing, which has nothing where this has b'],
    [
      { a: t.enum('x', 'y') },
      { a: t.enum('x') },
      'type for Thing.a, which has y where this has nothing',
    ],
    [{ a: t.list({ b: t.u8 }) }, { a: t.list({ b: t.f32 }) }, 'type for Thing.a.b.'],
    [t.array(t.u8, 2), t.array(t.u8, 3), 'type for Thing.'],
    [{ a: t.u8 }, { a: t.u8(1) }, 'default for Thing.a.'],
  ];
  for (const [from, to, difference] of cases) {
    const world = createWorld({ components: [component('Thing', from)] });
    const { message } = fails('ECS_SHAPE', () => world.spawn(component('Thing', to)), /redefine/);
    assert.ok(message.includes(difference), message);
  }
});

test('a component that no entity holds any more becomes a grid after trim, as its refusal says', () => {
  const world = createWorld();
  world.despawn(world.spawn(component('Ground', t.u8)));
  const Ground = component('Ground', t.array(t.u8, 100_000));
  fails('ECS_LIMIT', () => world.redefine(Ground), /call trim\(\) first/);
  world.trim();
  world.redefine(Ground);
  world.setResource(Ground);
  assert.equal(world.resource(Ground).length, 100_000);
});
