// Parsing scenes and prefabs, and instantiating them.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import fc from 'fast-check';
import {
  component,
  createWorld,
  NONE,
  parsePrefab,
  parseScene,
  t,
  Transform,
  Transform2,
} from 'stoa-ecs';

const Health = component('game/Health', { hp: t.u8(10), armour: t.f32 }, { aliases: ['Life'] });
const Target = component('Target', t.entity);
const Boss = component('Boss');
const newWorld = () => createWorld({ components: [Health, Target, Boss] });
const sceneOf = (...entities) => parseScene({ version: 1, entities });
const health = (hp) => ({ components: { Health: { hp } } });

const CAMP = {
  version: 1,
  name: 'camp',
  properties: { wave: 3, note: 'a\0b' },
  prefabs: { orc: { components: { Health: { hp: 8, armour: 2 }, Boss: {} }, children: [{}] } },
  entities: [
    { name: 'chief', prefab: 'orc', components: { Life: { HP: 40 }, Target: 'scout' } },
    { name: 'scout', parent: 1, prefab: 'orc', components: { Target: 9 } },
  ],
};

test('a scene spawns its entities, names, links and prefabs, and an override is whole', () => {
  const world = newWorld();
  const scene = parseScene(CAMP);
  assert.deepEqual([scene.name, scene.properties], ['camp', CAMP.properties]);
  for (const camp of [world.instantiate(scene), world.instantiate(scene)]) {
    const [chief, scout, chiefsChild] = camp.spawned;
    assert.deepEqual(camp.roots, [chief]);
    assert.deepEqual([camp.entity('scout'), camp.entity('nobody')], [scout, undefined]);
    assert.equal(world.nameOf(chief), 'chief');
    assert.deepEqual(world.childrenOf(chief), [chiefsChild, scout]);
    assert.deepEqual(world.get(chief, Health), { hp: 40, armour: 0 });
    assert.deepEqual(world.get(scout, Health), { hp: 8, armour: 2 });
    assert.deepEqual([world.get(chief, Target), world.get(scout, Target)], [scout, NONE]);
    world.setParent(scout, NONE);
    const before = world.size;
    camp.despawn();
    assert.equal(world.size, before - 4);
  }
});

test('roots go under the parent and move by the offset, and children do not', () => {
  const world = newWorld();
  const parent = world.spawn();
  const zero = { X: 0, Y: 0, Z: 0 };
  const scene = sceneOf(
    { components: { 'gfx.Transform': { Rotation: { ...zero, W: 0 }, Scale: zero } } },
    { components: { 'gfx.Transform2': { Position: { X: 1 } }, 'ecs.Name': { Text: 'flat' } } },
    { parent: 1, components: { Transform: null } },
  );
  const { spawned, roots } = world.instantiate(scene, { parent, offset: { x: 5, z: 2 } });
  assert.deepEqual(world.childrenOf(parent), roots);
  assert.deepEqual(world.get(spawned[0], Transform), {
    position: { x: 5, y: 0, z: 2 },
    rotation: { x: 0, y: 0, z: 0, w: 1 },
    scale: { x: 1, y: 1, z: 1 },
  });
  assert.deepEqual(world.get(spawned[1], Transform2).position, { x: 6, y: 0 });
  assert.equal(world.nameOf(spawned[1]), 'flat');
  assert.equal(world.get(spawned[2], Transform).position.x, 0);
});

test('prefabs come from the options, then the scene, then the world, on every call', () => {
  const world = newWorld();
  const scene = parseScene({
    version: 1,
    prefabs: { own: health(1) },
    entities: [{ prefab: 'own' }, { prefab: 'constructor' }],
  });
  const points = (options) =>
    world.instantiate(scene, options).spawned.map((entity) => world.get(entity, Health).hp);
  assert.throws(points, { code: 'ECS_MISSING_PREFAB', names: ['constructor'] });
  world.prefabs = { own: parsePrefab(health(2)), constructor: parsePrefab(health(3)) };
  assert.deepEqual(points(), [1, 3]);
  assert.deepEqual(points({ prefabs: { own: parsePrefab(health(4)) } }), [4, 3]);
});

test('what skipUnknown left out is read once its component is registered', () => {
  const world = newWorld();
  const scene = sceneOf({ components: { Late: 1, Other: {}, Health: { mana: 1 } } });
  assert.equal(world.instantiate(scene, { skipUnknown: true }).spawned.length, 1);
  assert.throws(() => world.instantiate(scene), { code: 'ECS_SHAPE', message: /Health\.mana/ });
  world.instantiate(scene, { skipUnknown: true });
  world.register(component('Late', t.i8));
  assert.equal(world.get(world.instantiate(scene, { skipUnknown: true }).roots[0], 'Late'), 1);
});

test('every kind of type is read, with references at any depth', () => {
  const All = component('All', {
    mood: t.enum('calm', 'cross'),
    on: t.bool,
    pair: t.array(t.i16, 2),
    squads: t.map(t.list({ who: t.entity, rank: t.u32(7) })),
    extra: t.json,
    mesh: t.object(),
    énergie: t.f64,
  });
  const world = createWorld({ components: [All] });
  const text = `{"version": 1.0, "entities": [{"name": "me", "components": {"All": {
    "mood": "cross", "on": true, "pair": [-1e1, null], "mesh": null, "Énergie": "-Infinity",
    "squads": {"red": [{"who": "me"}, {"who": 1, "rank": 4294967295}], "blue": []},
    "extra": {"__proto__": [1, null, false, "", {}]},}}}]} // done`;
  const [me] = world.instantiate(parseScene(text)).spawned;
  const { mesh, ...value } = world.get(me, All);
  assert.equal(mesh ?? null, null);
  assert.deepEqual(value, {
    mood: 'cross',
    on: true,
    pair: [-10, 0],
    squads: {
      blue: [],
      red: [
        { who: me, rank: 7 },
        { who: me, rank: 4294967295 },
      ],
    },
    extra: JSON.parse('{"__proto__": [1, null, false, "", {}]}'),
    énergie: -Infinity,
  });
});

test('every number and string arrives exactly', () => {
  const Exact = component('Exact', { wide: t.f64, narrow: t.f32, text: t.string });
  const world = createWorld({ components: [Exact] });
  const unit = fc.oneof(fc.nat(0xffff), fc.nat(0x7f), fc.constantFrom(0, 0xd800, 0xdc00));
  const text = fc.array(unit).map((units) => String.fromCharCode(...units));
  const wide = fc.oneof(fc.double(), fc.double({ min: 1, max: 1e6 }));
  const values = fc.record({ wide, narrow: fc.float(), text });
  const property = fc.property(values, (value) => {
    const { roots } = world.instantiate(sceneOf({ components: { Exact: value } }));
    assert.deepEqual(world.get(roots[0], Exact), { ...value });
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test('text, UTF-8 and UTF-16 give the same scene', () => {
  const text = '\ufeff{"version": 1,\r\n"name": "café 🌙"}';
  for (const data of [text, Buffer.from(text), Buffer.from(text, 'utf16le')]) {
    assert.equal(parseScene(data).name, 'café 🌙');
  }
});

test('a bad document is refused when it is parsed', () => {
  const circular = {};
  circular.properties = circular;
  const cases = [
    ['{\n  "version": 1 1}', { code: 'ECS_PARSE', line: 2, column: 16 }],
    ['', { code: 'ECS_PARSE', message: /empty/ }],
    ['['.repeat(20000), { code: 'ECS_LIMIT' }],
    [circular, { code: 'ECS_LIMIT' }],
    [7, { code: 'ECS_SHAPE' }],
    [
      { version: 3, novelty: 1 },
      { code: 'ECS_DOCUMENT', message: /newer/ },
    ],
    [
      { version: 1, resources: {} },
      { code: 'ECS_DOCUMENT', message: /"resources"/ },
    ],
    [{ version: 1, prefabs: { orc: { children: 1 } } }, { message: /prefab "orc".*"children"/ }],
  ];
  for (const [data, error] of cases) assert.throws(() => parseScene(data), error);
});

test('a failed instantiate changes nothing and fires no subscription', () => {
  const world = newWorld();
  world.view(Health).onEnter(() => assert.fail('entered'));
  const cases = [
    [health(256), {}, { code: 'ECS_SHAPE', component: 'game/Health', message: /entity 2.*\.hp/ }],
    [{ components: { Health: { hp: 1, HP: 2 } } }, {}, { message: /same field/ }],
    [{ components: { Health: {}, Life: {} } }, {}, { message: /another name/ }],
    [{ components: { A: 1, B: 2 } }, {}, { code: 'ECS_UNKNOWN_COMPONENT', names: ['A', 'B'] }],
    [{}, { parent: 12345 }, { code: 'ECS_DEAD_ENTITY' }],
    [{}, { offset: { x: '1' } }, { code: 'ECS_SHAPE' }],
  ];
  for (const [entity, options, error] of cases) {
    assert.throws(() => world.instantiate(sceneOf(health(1), entity), options), error);
  }
  assert.equal(world.size, 0);
});

test('a system can instantiate only what it writes', () => {
  const world = newWorld();
  world.system({
    name: 'reader',
    reads: [Health],
    run: () => world.instantiate(sceneOf(health(1))),
  });
  assert.throws(() => world.step(1), { code: 'ECS_UNDECLARED' });
  assert.equal(world.size, 0);
});

test('in a walk a deep scene gives its handles at once, and no column write is lost', () => {
  const world = newWorld();
  const walked = world.spawn(Health);
  const chain = Array.from({ length: 50000 }, (_, at) => ({
    parent: at,
    components: { Target: at },
  }));
  const scene = parseScene({ version: 1, entities: chain });
  let spawned;
  world.view(Health).chunks((chunk, columns) => {
    ({ spawned } = world.instantiate(scene));
    assert.deepEqual([world.alive(spawned[0]), world.size], [true, 1]);
    columns.hp[0] = 99;
  });
  assert.equal(world.get(walked, Health).hp, 99);
  assert.equal(world.get(spawned.at(-1), Target), spawned.at(-2));
  assert.equal(world.parentOf(spawned.at(-1)), spawned.at(-2));
});
