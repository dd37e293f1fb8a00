// Components and checks that the tests of the contract share.
import assert from 'node:assert/strict';
import { component, createWorld, EcsError, t } from 'stoa-ecs';

export const Position = component('Position', { x: t.f32, y: t.f32 });
export const Velocity = component('Velocity', { x: t.f32, y: t.f32 });
export const Health = component('Health', { hp: t.i32(100) });
export const Label = component('Label', { text: t.string });
export const Heat = component('room/heat', t.f64);
export const Frozen = component('Frozen');

/** A world that knows the components above. */
export function makeWorld(options = {}) {
  const components = [Position, Velocity, Health, Label, Heat, Frozen];
  return createWorld({ components, ...options });
}

/** Spawns `count` entities whose `Position.x` counts from 0. */
export function spawnRow(world, count, ...parts) {
  return Array.from({ length: count }, (_, x) => world.spawn(Position({ x }), ...parts));
}

/** The `Position.x` of each entity. */
export function xsOf(world, entities) {
  return Array.from(entities, (entity) => world.get(entity, Position).x);
}

/** A copy of some numbers, in ascending order. */
export function sorted(numbers) {
  return [...numbers].sort((left, right) => left - right);
}

/** Asserts that `action` throws an `EcsError` with this code, and returns the error. */
export function fails(code, action, message = /./) {
  let caught;
  assert.throws(
    action,
    (error) => {
      caught = error;
      assert.ok(error instanceof EcsError, `${action} threw ${error?.stack}`);
      assert.equal(error.code, code, `${action} threw ${error.code}: ${error.message}`);
      assert.match(error.message, message);
      return true;
    },
    `${action} should fail with ${code}`,
  );
  return caught;
}

/** All that the public calls tell about the entities and resources of a world. */
export function stateOf(world) {
  const entities = world.entities().map((entity) => ({
    entity,
    key: world.keyOf(entity),
    children: world.childrenOf(entity),
    row: world.componentsOf(entity).map((held) => {
      return world.query({ components: [held] }).find((row) => row.entity === entity);
    }),
  }));
  const resources = world.resources().map((name) => [name, world.resource(name)]);
  return { size: world.size, entities, resources };
}

/** Like `fails`, and asserts that the world is as it was. */
export function failsCleanly(world, code, action, message) {
  const before = stateOf(world);
  const error = fails(code, action, message);
  assert.deepEqual(stateOf(world), before, `${action} changed the world`);
  return error;
}

/** Runs `run` as a system for one step. */
export function runOnce(world, declarations, run) {
  world.system({ name: 'once', ...declarations, run });
  try {
    world.step(1);
  } finally {
    world.removeSystem('once');
  }
}

/** Adds a system that streams a component. Returns a list of what each run read. */
export function addStreamReader(world, streamed, name = 'reader') {
  const runs = [];
  world.system({ name, streams: [streamed], run: ({ since }) => runs.push(since(streamed)) });
  return runs;
}

/** Adds a system that receives a component. Returns a list of what each run got. */
export function addReceiver(world, received, options) {
  const runs = [];
  const run = ({ receive }) => runs.push(receive(received));
  world.system({ name: 'receiver', receives: [received], run, ...options });
  return runs;
}
