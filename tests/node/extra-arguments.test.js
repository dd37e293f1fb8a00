// Arguments that a call would ignore, and those that come of using it as a callback.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  component,
  createScene,
  createWorld,
  exactly,
  Name,
  optional,
  parseScene,
  prefab,
  read,
  t,
} from 'stoa-ecs';
import { fails, failsCleanly, Frozen, Health, Heat, makeWorld } from './support.js';
import { Position, spawnRow, Velocity } from './support.js';

test('a value after a bare component is refused with the right form', () => {
  const world = makeWorld();
  const commands = world.commands();
  for (const given of [
    [Health, { hp: 4 }],
    ['Health', { hp: 4 }],
    [Heat, 4],
    [Heat, 0],
    [Heat(1), Health({ hp: 1 })],
  ]) {
    failsCleanly(world, 'ECS_SHAPE', () => world.emit(...given), /emit\(Component\(value\)\)/);
    failsCleanly(world, 'ECS_SHAPE', () => world.setResource(...given), /setResource\(Comp/);
    fails('ECS_SHAPE', () => commands.setResource(...given), /setResource\(Comp/);
  }
  assert.equal(commands.length, 0);
});

test('a call on the world refuses an argument that it would ignore', () => {
  const world = makeWorld();
  const [entity, other] = spawnRow(world, 2, Velocity);
  const commands = world.commands();
  const write = { id: 'key', components: {} };
  for (const call of [
    () => world.remove(entity, Position, Velocity),
    () => world.has(entity, Position, Frozen),
    () => world.get(entity, Position, {}),
    () => world.despawn(entity, other),
    () => world.despawn(entity, { recursive: false }),
    () => world.patch(entity, Position, { x: 5 }, { y: 5 }),
    () => world.set(write, write),
    () => world.count(Position, Frozen),
    () => world.entities(Frozen),
    () => world.clear(Frozen),
    () => world.clone(entity, Position({ x: 5 })),
    () => world.parentOf(entity, other),
    () => world.resource(Heat, 'hot'),
    () => world.removeResource(Heat, Health),
    () => world.random(1, 6),
    () => world.dispose(entity),
    () => world.checksum(world.snapshot()),
    () => world.field(Position, 'x').set(entity, 1, 2),
    () => commands.remove(entity, Position, Velocity),
    () => commands.despawn(entity, other),
  ]) {
    failsCleanly(world, 'ECS_SHAPE', call, /would be ignored\. Write /);
  }
});

test('views, scenes and prefabs refuse an argument that they would ignore', () => {
  const world = makeWorld();
  const entity = world.spawn(Position, Velocity);
  const view = world.view(Position);
  const scene = createScene();
  scene.addEntity('one', Position);
  const instance = world.instantiate(scene);
  for (const call of [
    () => view.despawn(entity),
    () => view.remove(Position, Velocity),
    () => view.first(Frozen),
    () => view.changes(Position),
    () => view.each(() => {}, {}),
    () => view.writeMatrices(new Float32Array(64), 16),
    () => instance.despawn(entity),
    () => scene.setParent(1, 0, 1),
    () => scene.encode({ indent: 2 }),
    () => prefab(Position).encode(2),
    () => parseScene(scene.encode(), { skipUnknown: true }),
  ]) {
    failsCleanly(world, 'ECS_SHAPE', call, /would be ignored\. Write /);
  }
});

test('a bound despawn works as an exit listener', () => {
  const world = makeWorld();
  world.view(Position).onExit(world.despawn.bind(world));
  world.remove(world.spawn(Position), Position);
  assert.equal(world.size, 0);
});

test('despawn does not take a row or a component for a dead entity', () => {
  const world = makeWorld();
  world.spawn(Position);
  for (const given of [world.query({ components: [Position] })[0], Position]) {
    failsCleanly(world, 'ECS_SHAPE', () => world.despawn(given), /one handle or key/);
    fails('ECS_SHAPE', () => world.commands().despawn(given), /one handle or key/);
  }
});

test('types, parts and terms refuse an argument that they would ignore', () => {
  for (const call of [
    () => t.map(t.string, t.f32),
    () => t.list(t.f32, 4),
    () => t.array(t.f32, 4, 4),
    () => t.object({}),
    () => Position({ x: 1 }, { y: 2 }),
    () => Name('a', 'b'),
    () => read(Position, Velocity),
    () => optional(Position, Velocity),
    () => exactly(Position),
    () => createWorld({}, [Position]),
  ]) {
    fails('ECS_SHAPE', call, /would be ignored\. Write /);
  }
});

test('calls work as the callbacks of collections, walks and events', () => {
  const world = makeWorld();
  const despawn = world.despawn.bind(world);
  for (const despawnAll of [
    (handles) => handles.forEach(world.despawn, world),
    (handles) => new Set(handles).forEach(despawn),
    (handles) => new Map(Array.from(handles, (handle) => [`${handle}`, handle])).forEach(despawn),
    (handles) => Array.from(handles, despawn),
    () => world.view(Position).each(despawn),
    () => world.clear(new Event('click')),
  ]) {
    despawnAll(world.spawnBatch(3, Position));
    assert.equal(world.size, 0);
  }
  const entity = world.spawn(Position, Velocity);
  assert.equal(world.view(...[Position, Velocity].map(read)).count, 1);
  [Position, 'Velocity'].forEach(world.remove.bind(world, entity));
  assert.deepEqual(world.componentsOf(entity), []);
  [Health, ...[1, 2].map(Heat)].forEach(world.setResource, world);
  assert.equal(world.resource(Heat), 2);
  assert.equal(Array.from({ length: 3 }, world.random, world).length, 3);
  assert.equal(component('Ones', t.f32(1))(undefined, undefined).value, 1);
});
