// Corners of the command stream: room that was planned, order, and callers that come back in.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { component, createWorld, t } from '../../../build/debug/index.js';

const A = component('A', t.i32);
const B = component('B', t.i32);
const Tag = component('Tag');

test('a set whose equal value is streamed still writes its other values', () => {
  const world = createWorld({ components: [A, B] });
  world.system({ name: 'follow', streams: [A], run() {} });
  const id = world.spawn(A(1), B(0));
  world.view(B).chunks(() => {
    for (let value = 1; value <= 17_000; value++) {
      world.set({ id, components: { A: 1, B: value } });
      assert.equal(world.get(id, B), value);
    }
  });
});

test('a set at maxBytes writes everything or throws', () => {
  const world = createWorld({ components: [A, B], maxBytes: 200_000 });
  world.system({ name: 'follow', streams: [A], run() {} });
  const id = world.spawn(A(1), B(0));
  const fill = () => {
    for (let value = 1; value < 100_000; value++) {
      world.set({ id, components: { A: 1, B: value } });
      assert.equal(world.get(id, B), value);
    }
  };
  assert.throws(fill, { code: 'ECS_LIMIT' });
});

test('a getter in a list of bundles may use the world', () => {
  const Wide = component('Wide', { x: t.f64, y: t.f64, z: t.f64 });
  const world = createWorld();
  const entity = world.spawn(Wide({ x: 2, y: 3, z: 4 }));
  const get = () => {
    world.add(entity, Tag);
    return A(world.get(entity, Wide).x);
  };
  const spawned = world.spawnBatch(Object.defineProperty([A(1)], 1, { get }));
  assert.deepEqual(
    Array.from(spawned, (each) => world.get(each, A)),
    [1, 2],
  );
});

test('a walk that moves one entity of each table makes room for only those', () => {
  const Wide = component('Wide', t.array(t.f64, 32));
  const world = createWorld();
  for (let table = 0; table < 64; table++) world.spawnBatch(128, Wide, component(`Own${table}`));
  const before = world.bytes;
  world.view(Wide).chunks(({ entities }) => world.add(entities[0], Tag));
  const rowBytes = 8 + 32 * 8;
  assert.equal(world.bytes - before, 64 * 16 * rowBytes);
});

test('the revisions of two streams follow the order of the commands', () => {
  const world = createWorld({ components: [A, B] });
  let writes;
  const run = ({ since }) => (writes = [...since(A), ...since(B)]);
  world.system({ name: 'follow', streams: [A, B], run });
  world.defer((commands) => {
    for (const value of [1, 3, 5]) commands.spawn(A(value), B(value + 1));
  });
  world.step(1);
  const values = writes.sort((left, right) => left.rev - right.rev).map(({ value }) => value);
  assert.deepEqual(values, [1, 2, 3, 4, 5, 6]);
});

test('of many parts for one component, the last value wins over any bare ones', () => {
  const world = createWorld();
  const parts = Array.from({ length: 30_000 }, (_, value) => [A(value), B, A]);
  const entity = world.spawn(B(7), parts);
  assert.deepEqual([world.get(entity, A), world.get(entity, B)], [29_999, 7]);
});
