// Arguments that a system's verbs or a kernel would ignore.
import { test } from 'node:test';
import { t } from 'stoa-ecs';
import 'stoa-ecs/ambient';
import { fails, Frozen, makeWorld, Position, runOnce } from './support.js';

test('the verbs of a system refuse an argument that they would ignore', () => {
  const world = makeWorld();
  const entity = world.spawn(Position);
  const write = { id: 'key', components: {} };
  for (const call of [
    (verbs) => verbs.set(write, write),
    (verbs) => verbs.get(entity, Position, Frozen),
    (verbs) => verbs.first(Position, Frozen),
    (verbs) => verbs.query({ components: [Position] }, { where: {} }),
  ]) {
    fails('ECS_SHAPE', () => runOnce(world, {}, ({ ecs }) => call(ecs)), /would be ignored/);
    fails('ECS_SHAPE', () => runOnce(world, {}, () => call(globalThis.ecs)), /would be ignored/);
  }
  const run = ({ since }) => since(Position, Frozen);
  fails('ECS_SHAPE', () => runOnce(world, { streams: [Position] }, run), /would be ignored/);
});

test('a kernel refuses a second set of params', () => {
  const options = { each: { p: Position }, params: { x: t.f32(1) }, code: 'p.x = x;' };
  fails('ECS_SHAPE', () => makeWorld().kernel(options).run({}, { x: 2 }), /would be ignored/);
});
