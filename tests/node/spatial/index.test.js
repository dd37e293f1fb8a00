// Making an index, its mistakes, and its end.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { component, having, read, t, Transform, without } from 'stoa-ecs';
import {
  fails,
  Frozen,
  Health,
  makeWorld,
  Position,
  runOnce,
  sorted,
  spawnRow,
  Velocity,
} from '../support.js';

const ORIGIN = { x: 0, y: 0 };
const COUNT_PAIRS = `for (const other of index.within(p, 1)) sum('pairs', 1)`;

function makeRig(options, worldOptions) {
  const world = makeWorld(worldOptions);
  const row = spawnRow(world, 5, Health);
  const index = world.spatial({ position: Position, radius: 1, ...options });
  const compile = (code) => world.kernel({ each: { p: read(Position) }, use: { index }, code });
  return { world, row, index, compile };
}

test('members hold the position and all of each, and pass the filter', () => {
  const filter = [having(Health), without(Frozen)];
  const { world, row, index } = makeRig({ each: { v: Velocity }, filter });
  world.spawn(Velocity, Health);
  world.spawn(Position, Velocity);
  world.add(row[1], Velocity, Frozen);
  world.add(row[2], Velocity);
  assert.deepEqual(index.within(ORIGIN, Infinity), [row[2]]);
});

test("a transform counts with its own position, whatever its parent's", () => {
  const world = makeWorld();
  const child = world.spawn(Transform);
  world.setParent(child, world.spawn(Transform({ position: { x: 50, y: 0, z: 0 } })));
  const index = world.spatial({ position: Transform, radius: 1 });
  assert.deepEqual(index.within({ x: 0, y: 0, z: 0 }, 1), [child]);
});

test('of two equally near, the lower slot wins, whatever its generation or table', () => {
  const { world, row, index } = makeRig();
  world.despawn(row[1]);
  const reborn = world.spawn(Position({ x: 3 }));
  assert.ok(reborn > row[2]);
  assert.equal(index.nearest({ x: 2.5, y: 0 }), reborn);
});

test('an answer is a list of its own, which later queries leave alone', () => {
  const { row, index } = makeRig();
  const answer = index.within(ORIGIN, 1);
  index.within({ x: 4, y: 0 }, 1);
  assert.deepEqual(sorted(answer), row.slice(0, 2));
});

test('an empty index finds nothing', () => {
  const { index } = makeRig({ filter: [Frozen] });
  assert.deepEqual(index.within(ORIGIN, Infinity), []);
  assert.deepEqual(index.inBox({ x: -Infinity, y: -Infinity }, { x: Infinity, y: Infinity }), []);
  assert.equal(index.nearest(ORIGIN), undefined);
});

test('a box with a NaN in it, or with its corners swapped, holds nothing', () => {
  for (const wrap of [undefined, { x: 10 }]) {
    const { index } = makeRig({ wrap });
    assert.deepEqual(index.inBox({ x: NaN, y: 0 }, { x: 4, y: 0 }), []);
    assert.deepEqual(index.inBox({ x: 4, y: 0 }, ORIGIN), []);
  }
});

test('the least and the greatest radius of an index give the same answers', () => {
  for (const radius of [Number.MIN_VALUE, 1e-30, Number.MAX_VALUE]) {
    for (const wrap of [undefined, { x: 1e30, y: 1e-30 }]) {
      const { world, row, index, compile } = makeRig({ radius, wrap });
      world.spawnBatch(20, Position({ x: -1e20 }));
      assert.deepEqual(sorted(index.within(ORIGIN, 2)), row.slice(0, 3));
      assert.equal(index.nearest({ x: 90, y: 0 }), row[4]);
      assert.equal(compile(COUNT_PAIRS).run().pairs, 8 + 20 * 19);
    }
  }
});

test('points at both ends of f64 are found', () => {
  const world = makeWorld();
  const Wide = component('Wide', { x: t.f64, y: t.f64 });
  const points = [-Number.MAX_VALUE, 0, Number.MAX_VALUE].map((x) => ({ x, y: -x }));
  const entities = points.map((point) => world.spawn(Wide(point)));
  const index = world.spatial({ position: Wide, radius: 1 });
  points.forEach((point, at) => {
    assert.deepEqual(index.within(point, 1), [entities[at]]);
    assert.equal(index.nearest(point), entities[at]);
  });
});

test('a bad option is refused by name', () => {
  const Tile = component('Tile', { x: t.f32, y: t.i32 });
  const mistakes = [
    ...[0, -1, NaN, Infinity, '1', undefined].map((radius) => [{ radius }, /radius/]),
    ...[0, -1, NaN, Infinity, '1'].map((y) => [{ wrap: { y } }, /wrap\.y/]),
    [{ wrap: { z: 1 } }, /wrap\.z/],
    [{ wrap: { width: 1 } }, /width/],
    [{ position: Frozen }, /"Frozen" cannot be a position/],
    [{ position: Tile }, /field y/],
    [{ each: { distance: Health } }, /"distance"/],
    [{ each: { frozen: without(Frozen) } }, /filter/],
  ];
  for (const [options, message] of mistakes) fails('ECS_SHAPE', () => makeRig(options), message);
});

test('a bad point or radius of a query is refused', () => {
  const { world, index } = makeRig();
  for (const radius of [-1, NaN, '1']) {
    fails('ECS_SHAPE', () => index.within(ORIGIN, radius), /radius/);
    fails('ECS_SHAPE', () => index.nearest(ORIGIN, radius), /radius|max/);
  }
  for (const point of [undefined, [0, 0], { x: 0 }, { x: '0', y: 0 }]) {
    fails('ECS_SHAPE', () => index.within(point, 1), /\{ x, y \}/);
    fails('ECS_SHAPE', () => index.inBox(ORIGIN, point), /\{ x, y \}/);
  }
  const deep = world.spatial({ position: Transform, radius: 1 });
  fails('ECS_SHAPE', () => deep.nearest(ORIGIN), /\{ x, y, z \}/);
});

test('a disposed index refuses queries, and the kernels that use it', () => {
  const { index, compile } = makeRig();
  const kernel = compile(COUNT_PAIRS);
  kernel.run();
  index.dispose();
  index.dispose();
  fails('ECS_STATE', () => index.within(ORIGIN, 1), /disposed/);
  fails('ECS_STATE', () => kernel.run(), /disposed/);
  fails('ECS_STATE', () => compile(COUNT_PAIRS), /disposed/);
});

test('a kernel keeps its index from being collected', async () => {
  setFlagsFromString('--expose-gc');
  const collectGarbage = runInNewContext('gc');
  const kernel = makeRig().compile(COUNT_PAIRS);
  for (let round = 0; round < 3; round++) {
    await nextTurn();
    collectGarbage();
  }
  assert.equal(kernel.run().pairs, 8);
});

test('a kernel refuses an index of another world', () => {
  const { index } = makeRig();
  const options = { each: { p: Position }, use: { index }, code: COUNT_PAIRS };
  fails('ECS_SHAPE', () => makeWorld().kernel(options), /world/);
});

test('a system must declare what an index reads, and what it writes through a neighbour', () => {
  const { world, row, index, compile } = makeRig({ each: { health: Health } });
  const hurt = compile('index.nearest(p).health.hp--');
  const ask = () => assert.equal(index.nearest(ORIGIN), row[0]);
  runOnce(world, { reads: [Position, Health] }, ask);
  fails('ECS_UNDECLARED', () => runOnce(world, { reads: [Health] }, ask), /Position/);
  fails('ECS_UNDECLARED', () => runOnce(world, { reads: [Position] }, ask), /Health/);
  const run = () => void hurt.run();
  fails('ECS_UNDECLARED', () => runOnce(world, { reads: [Position, Health] }, run), /Health/);
  runOnce(world, { reads: [Position], writes: [Health] }, run);
  assert.equal(world.get(row[0], Health).hp, 99);
});

test('an index takes memory only once asked, stops at maxBytes, and gives it back', () => {
  const { world, row, index, compile } = makeRig({}, { maxBytes: 8 << 20 });
  world.spawnBatch(20_000, Position({ x: NaN }));
  const kernel = compile(COUNT_PAIRS);
  const others = Array.from({ length: 20 }, () => world.spatial({ position: Position, radius: 1 }));
  fails('ECS_LIMIT', () => others.forEach((other) => other.nearest(ORIGIN)));
  fails('ECS_LIMIT', () => index.nearest(ORIGIN));
  fails('ECS_LIMIT', () => kernel.run());
  for (const other of others) other.dispose();
  assert.equal(index.nearest(ORIGIN), row[0]);
  assert.equal(kernel.run().pairs, 8);
});
