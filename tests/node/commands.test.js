// Explicit buffers of changes.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { component, NONE, partial, prefab, relation, t, Transform2 } from 'stoa-ecs';
import { fails, failsCleanly, Frozen, Health, Heat, Label, makeWorld } from './support.js';
import { Position, runOnce, spawnRow } from './support.js';

test('a buffer changes nothing until apply, which runs in order and empties it', () => {
  const world = makeWorld();
  const doomed = world.spawn();
  world.setResource(Health);
  const commands = world.commands();
  const entity = commands.spawn(Position({ x: 1 }), Frozen);
  commands.add(entity, Position({ x: 2 }));
  commands.remove(entity, Frozen);
  commands.despawn(doomed);
  commands.setResource(Heat(3));
  commands.removeResource(Health);
  assert.deepEqual([commands.length, world.alive(entity), world.entities()], [6, false, [doomed]]);
  const other = world.spawn();
  commands.apply();
  assert.deepEqual(
    [commands.length, world.entities(), world.resources()],
    [0, [entity, other], ['room/heat']],
  );
  assert.deepEqual([world.get(entity, Position).x, world.has(entity, Frozen)], [2, false]);
});

test('an add to an entity dead by then is thrown after the rest is applied', () => {
  const world = makeWorld();
  const entity = world.spawn();
  const commands = world.commands();
  commands.despawn(entity);
  commands.add(entity, Frozen);
  commands.spawn(Position);
  fails('ECS_DEAD_ENTITY', () => commands.apply());
  assert.deepEqual([world.count(Position), commands.length], [1, 0]);
});

test('a repeated despawn or remove does nothing', () => {
  const world = makeWorld();
  const [one, two] = spawnRow(world, 2);
  world.defer((commands) => {
    for (let round = 0; round < 2; round++) {
      commands.remove(one, Position);
      commands.remove(two, Position);
      commands.despawn(two);
    }
  });
  assert.deepEqual([world.entities(), world.count(Position)], [[one], 0]);
});

test('defer discards on a throw, and its reserved handles never live', () => {
  const world = makeWorld();
  let reserved;
  assert.throws(
    () =>
      world.defer((commands) => {
        reserved = commands.spawn(Position);
        throw new Error('mine');
      }),
    /mine/,
  );
  spawnRow(world, 3);
  assert.deepEqual([world.size, world.alive(reserved)], [3, false]);
});

test('a buffer applied in a walk joins its queue', () => {
  const world = makeWorld();
  spawnRow(world, 2);
  world.view(Position).each(() => world.defer((commands) => commands.spawn(Position)));
  assert.equal(world.count(Position), 4);
});

test('a handle reserved before a clear is never given to another entity', () => {
  const world = makeWorld();
  const commands = world.commands();
  const reserved = commands.spawn(Frozen);
  world.clear();
  assert.ok(!spawnRow(world, 3).includes(reserved));
  commands.apply();
  assert.equal(world.count(Position), 3);
});

const Likes = relation('Likes', t.u8);
const TREE = prefab(Position({ x: 1, y: 2 })).child(prefab(Label({ text: 'leaf' })));

for (const isFrozen of [false, true]) {
  const where = isFrozen ? 'in a freeze' : 'outside a walk';
  const apply = (world, commands) => {
    if (isFrozen) world.freeze();
    try {
      commands.apply();
    } finally {
      if (isFrozen) world.unfreeze();
    }
  };

  test(`setParent, patch and emit wait, and take pending handles and keys, ${where}`, () => {
    const world = makeWorld();
    const commands = world.commands();
    const child = commands.spawn(Position({ x: 1, y: 2 }), Transform2);
    const fields = { y: 5 };
    commands.patch(child, 'Position', fields);
    fields.y = 6;
    commands.setParent(child, 'base', { keepWorld: true });
    commands.patch('base', Health, { hp: 3 });
    commands.emit(Heat(1));
    commands.emit('heat');
    const base = { Health: {}, Transform2: { position: { x: 4 } } };
    world.set({ id: 'base', components: base });
    world.emit(Heat(2));
    assert.deepEqual([commands.length, world.size], [6, 1]);
    apply(world, commands);
    assert.deepEqual(world.get(child, Position), { x: 1, y: 5 });
    assert.deepEqual([world.childrenOf('base'), world.get('base', Health).hp], [[child], 3]);
    assert.equal(world.get(child, Transform2).position.x, -4);
    world.step(1);
    assert.deepEqual(world.events(Heat), [2, 1, 0]);
  });

  test(`spawnPrefab gives the handle that its root will have, ${where}`, () => {
    const world = makeWorld();
    const commands = world.commands();
    world.despawn(spawnRow(world, 3));
    const roots = [
      commands.spawnPrefab(TREE),
      commands.spawnPrefab(TREE, Position({ x: 3 })),
      commands.spawnPrefab(TREE, [partial(Position, { x: 4 }), 'Frozen']),
      commands.spawnPrefab(prefab(Position), partial(Position, { y: 5 })),
    ];
    commands.setParent(roots[3], roots[0]);
    world.despawn(spawnRow(world, 2));
    assert.deepEqual([world.size, world.alive(roots[0])], [0, false]);
    apply(world, commands);
    assert.deepEqual(
      roots.map((root) => [
        ...Object.values(world.get(root, Position)),
        world.childrenOf(root).length,
      ]),
      [
        [1, 2, 2],
        [3, 0, 1],
        [4, 2, 1],
        [0, 5, 0],
      ],
    );
    assert.deepEqual([world.size, [...world.view(Frozen)]], [7, [roots[2]]]);
  });

  test(`links are added and removed in order, ${where}`, () => {
    const world = makeWorld();
    const [one, two, gone] = spawnRow(world, 3);
    const commands = world.commands();
    const pending = commands.spawn(Likes(one), Likes(two));
    commands.add(one, Likes(pending, 1), Likes(two, 2));
    commands.add(one, Likes(gone, 3));
    commands.remove(one, Likes, two);
    commands.remove(one, 'Likes', two);
    commands.despawn([gone]);
    commands.remove(gone, Likes, one);
    commands.remove(pending, Likes, one);
    commands.add(two, Likes(one));
    commands.remove(two, Likes);
    apply(world, commands);
    assert.deepEqual(world.get(one, Likes), [{ target: pending, value: 1 }]);
    assert.deepEqual([world.targetsOf(pending, Likes), world.has(two, Likes)], [[two], false]);
  });
}

test('a recorded call that fails changes nothing, and is thrown after the rest is applied', () => {
  const world = makeWorld();
  const [entity, dead] = spawnRow(world, 2);
  world.despawn(dead);
  for (const [code, record] of [
    ['ECS_MISSING', (commands) => commands.patch(entity, Health, { hp: 1 })],
    ['ECS_DEAD_ENTITY', (commands) => commands.patch(dead, Position, { x: 1 })],
    ['ECS_DEAD_ENTITY', (commands) => commands.setParent(entity, dead)],
    ['ECS_DEAD_ENTITY', (commands) => commands.add(entity, Likes(dead))],
    ['ECS_CYCLE', (commands) => commands.setParent(entity, entity)],
    ['ECS_MISSING', (commands) => commands.spawnPrefab(TREE, partial(Health, { hp: 1 }))],
    ['ECS_DEAD_ENTITY', (commands) => commands.spawnPrefab(prefab(), Likes(dead))],
  ]) {
    const commands = world.commands();
    const root = record(commands);
    const last = commands.spawn();
    fails(code, () => commands.apply());
    assert.deepEqual([world.despawn(last), world.entities()], [true, [entity]]);
    // A handle that was given up is no longer spoken of as reserved.
    if (root) fails('ECS_DEAD_ENTITY', () => world.add(root, Frozen), /not alive/);
  }
});

test('a bad value, prefab or target is refused as it is recorded', () => {
  const world = makeWorld();
  const entity = world.spawn(Position);
  const commands = world.commands();
  for (const record of [
    () => commands.patch(entity, Position, { z: 1 }),
    () => commands.spawnPrefab({}),
    () => commands.spawnPrefab(TREE, 4),
    () => commands.emit(Heat, 4),
    () => commands.setParent(entity, NONE, { keep: true }),
    () => commands.remove(entity, Likes, null),
    () => commands.despawn([[entity]]),
  ]) {
    failsCleanly(world, 'ECS_SHAPE', record);
  }
  assert.equal(commands.length, 0);
});

test('what is recorded is a copy', () => {
  const Route = component('Route', { stops: t.list(t.i32), legs: t.array(t.f32, 100) });
  const world = makeWorld();
  const [kept, doomed] = spawnRow(world, 2, Route);
  const fields = { stops: [1], legs: new Float32Array(100) };
  const handles = Float64Array.of(doomed);
  world.defer((commands) => {
    commands.patch(kept, Route, fields);
    commands.despawn(handles);
    fields.stops[0] = fields.legs[0] = handles[0] = kept;
  });
  const { stops, legs } = world.get(kept, Route);
  assert.deepEqual([world.entities(), stops, legs[0]], [[kept], [1], 0]);
});

test('a system that throws drops its events, patches, parents and prefabs', () => {
  const world = makeWorld();
  const [child, parent] = spawnRow(world, 2);
  let root;
  const record = ({ commands }) => {
    root = commands.spawnPrefab(TREE);
    commands.emit(Heat(1));
    commands.patch(child, Position, { y: 1 });
    commands.setParent(child, parent);
  };
  const outcome = () => [
    world.alive(root),
    world.events(Heat),
    world.get(child, Position).y,
    world.parentOf(child),
  ];
  assert.throws(() => runOnce(world, {}, (context) => assert.fail(record(context))));
  assert.deepEqual(outcome(), [false, [], 0, undefined]);
  fails('ECS_DEAD_ENTITY', () => world.add(root, Frozen), /not alive/);
  runOnce(world, {}, record);
  assert.deepEqual(outcome(), [true, [1], 1, parent]);
});

test('the new commands keep to what a system has declared', () => {
  const world = makeWorld();
  const entity = world.spawn(Position);
  const run = ({ commands }) => {
    fails('ECS_UNDECLARED', () => commands.patch(entity, Position, { x: 1 }));
    fails('ECS_UNDECLARED', () => commands.emit(Heat));
    fails('ECS_UNDECLARED', () => commands.remove(entity, Likes, entity));
    fails('ECS_UNDECLARED', () => commands.spawnPrefab(TREE, partial(Position, { x: 1 })));
    commands.spawnPrefab(TREE);
  };
  fails('ECS_UNDECLARED', () => runOnce(world, { reads: [Position] }, run));
  assert.deepEqual(world.entities(), [entity]);
});

test('a prefab whose handle a restore has taken back is not spawned', () => {
  const world = makeWorld();
  const snapshot = world.snapshot();
  const commands = world.commands();
  commands.spawnPrefab(TREE);
  world.restore(snapshot);
  world.spawn();
  failsCleanly(world, 'ECS_DEAD_ENTITY', () => commands.apply(), /no longer reserved/);
});
