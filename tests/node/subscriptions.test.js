// When onEnter and onExit fire, and what they may do.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { component, createWorld, NONE, prefab, t, without } from 'stoa-ecs';
import {
  fails,
  Frozen,
  Health,
  Heat,
  Label,
  makeWorld,
  Position,
  spawnRow,
  Velocity,
} from './support.js';

test('subscriptions fire after the commit, before the call returns, in the order registered', () => {
  const world = makeWorld();
  const log = [];
  world.view(Velocity).onEnter((entity) => log.push(`velocity ${world.has(entity, Position)}`));
  world.view(Position).onEnter(() => log.push('position'));
  world.view(Velocity).onEnter(() => log.push('again'));
  world.spawn(Position, Velocity);
  assert.deepEqual(log, ['velocity true', 'position', 'again']);
});

test('a subscription fires once for each transition, until it is stopped', () => {
  const world = makeWorld();
  const view = world.view(Position, without(Frozen));
  const log = [];
  const stop = view.onEnter(() => log.push('in'));
  view.onExit(() => log.push('out'));
  const entity = world.spawn(Position);
  world.add(entity, Position({ x: 1 }), Velocity);
  view.add(Frozen);
  world.remove(entity, Frozen);
  stop();
  stop();
  world.spawnBatch(2, Position);
  assert.deepEqual(log, ['in', 'out', 'in']);
});

test('onExit gets the last values, and reasons narrow it', () => {
  const world = makeWorld();
  const log = [];
  for (const reason of ['despawn', 'remove', 'clear'])
    world
      .view(Label)
      .onExit((_, label) => log.push(`${reason} ${label.text}`), { reasons: [reason] });
  const [one, two] = world.spawnBatch([...'abc'].map((text) => Label({ text })));
  world.remove(one, Label);
  world.despawn(two);
  world.clear();
  assert.deepEqual(log, ['remove a', 'despawn b', 'clear c']);
  fails('ECS_SHAPE', () => world.view(Label).onExit(() => {}, { reasons: ['boredom'] }));
});

test('in a walk, subscriptions wait for the flush', () => {
  const world = makeWorld();
  spawnRow(world, 2);
  let entered = 0;
  world.view(Frozen).onEnter(() => entered++);
  world.view(Position).each((entity) => {
    world.add(entity, Frozen);
    assert.equal(entered, 0);
  });
  assert.equal(entered, 2);
});

test('a subscription may despawn its own entity', () => {
  const world = makeWorld();
  let exits = 0;
  world.view(Position).onEnter((entity) => world.despawn(entity));
  world.view(Position).onExit(() => exits++);
  const entities = [world.spawn(Position), ...world.spawnBatch(3, Position)];
  assert.deepEqual([new Set(entities).size, world.size, exits], [4, 0, 4]);
});

test('a cascade of despawns may be of any length', () => {
  const Next = component('Next', t.entity);
  const world = createWorld();
  let head = NONE;
  for (let at = 0; at < 20000; at++) head = world.spawn(Next(head));
  world.view(Next).onExit((_, next) => world.despawn(next));
  assert.equal(world.despawn(head), true);
  assert.equal(world.size, 0);
});

test('removals may trigger removals', () => {
  const world = makeWorld();
  spawnRow(world, 3, Velocity, Frozen);
  world.view(Frozen).onExit((entity) => world.remove(entity, Velocity));
  world.view(Velocity).onExit((entity) => world.remove(entity, Position));
  world.view(Frozen).remove(Frozen);
  assert.deepEqual([world.size, world.count(Position)], [3, 0]);
});

test('a subscription may grow, clear and dispose of the world', () => {
  const world = makeWorld();
  const seen = [];
  world.view(Label).onExit((_, label) => {
    world.spawnBatch(100000, Position);
    world.clear();
    seen.push(label.text);
  });
  world.spawnBatch([...'abc'].map((text) => Label({ text })));
  world.view(Label).despawn();
  assert.deepEqual(seen.sort(), ['a', 'b', 'c']);
  world.view(Frozen).onEnter(() => world.dispose());
  world.spawnBatch(2, Frozen);
  fails('ECS_STATE', () => world.size);
});

test('a subscription stopped while notices wait fires no more', () => {
  const world = makeWorld();
  let calls = 0;
  const stop = world.view(Position).onEnter(() => {
    calls++;
    stop();
  });
  world.spawnBatch(3, Position);
  assert.equal(calls, 1);
});

test('a subscription that throws keeps neither the change nor the others from happening', () => {
  const world = makeWorld();
  let calls = 0;
  world.view(Position).onEnter(() => {
    throw new Error('mine');
  });
  world.view(Position).onEnter(() => calls++);
  assert.throws(() => world.spawnBatch(2, Position), /mine/);
  assert.deepEqual([calls, world.size], [2, 2]);
});

test('onEnter narrows to spawning, editing or restoring', () => {
  const world = makeWorld();
  const view = world.view(Position, without(Frozen));
  const heard = [];
  for (const reason of ['spawn', 'add', 'restore']) {
    view.onEnter(() => heard.push(reason), { reasons: [reason] });
  }
  let total = 0;
  view.onEnter(() => total++);
  view.onEnter(() => total--, { reasons: ['spawn', 'add', 'restore'] });
  view.onEnter(() => heard.push('never'), { reasons: [] });
  const expect = (reason, change) => {
    change();
    assert.deepEqual(heard.splice(0), [reason], `${change}`);
  };
  const inFreeze = (change) => () => {
    world.freeze();
    change();
    world.unfreeze();
  };

  const saveOf = (key) => ({
    version: 1,
    entities: [{ id: 1, key, components: { Position: {} } }],
  });
  const spawner = world.kernel({
    each: { heat: Heat },
    use: { Position },
    code: 'spawn(Position);',
  });
  world.spawn(Heat);
  const spawns = [
    () => world.spawn(Position),
    () => world.spawnBatch(1, Position),
    () => world.clone(view.first()),
    () => world.defer((commands) => commands.spawn(Position)),
    () => world.set({ id: `key ${world.size}`, components: { Position: { x: 0, y: 0 } } }),
    () => world.spawnPrefab(prefab(Health), Position),
  ];
  for (const change of [...spawns, ...spawns.map(inFreeze)]) expect('spawn', change);
  expect('spawn', () => spawner.run());
  expect('spawn', () => world.instantiate(world.exportScene(view.first())));
  expect('spawn', () => world.load(JSON.stringify(saveOf('new'))));

  const edits = [
    () => world.add(world.spawn(Health), Position),
    () => world.remove(world.spawn(Position, Frozen), Frozen),
    () => world.set({ id: world.spawn(), components: { Position: { x: 0, y: 0 } } }),
  ];
  for (const change of [...edits, ...edits.map(inFreeze)]) expect('add', change);
  expect('add', () => world.view(Heat).add(Position));
  world.set({ id: 'old', components: {} });
  expect('add', () => world.load(JSON.stringify(saveOf('old'))));

  const snapshot = world.snapshot();
  world.despawn('old');
  expect('restore', () => world.restore(snapshot));
  world.remove('old', Position);
  expect('restore', () => world.restore(snapshot));
  assert.equal(total, 0);
});

test('onEnter refuses the reasons for leaving, and unknown options', () => {
  const view = makeWorld().view(Position);
  const subscribe = (options) => () => view.onEnter(() => {}, options);
  fails('ECS_SHAPE', subscribe({ reasons: ['despawn'] }), /one of spawn, add, restore/);
  fails('ECS_SHAPE', subscribe({ reasons: 'spawn' }), /reasons/);
  fails('ECS_SHAPE', subscribe({ reason: ['spawn'] }), /reason/);
});
