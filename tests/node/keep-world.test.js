// Changing an entity's parent while it stays where it is.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { NONE, Transform, Transform2 } from 'stoa-ecs';
import { addStreamReader, fails, failsCleanly, makeWorld, runOnce } from './support.js';

const KEEP = { keepWorld: true };
const QUARTER_TURN = { z: Math.SQRT1_2, w: Math.SQRT1_2 };

function assertNear(actual, expected, tolerance = 1e-4) {
  const size = Math.max(1, ...Array.from(expected, Math.abs));
  const isNear = (value, at) => Math.abs(value - expected[at]) <= tolerance * size;
  assert.ok(Array.from(actual).every(isNear), `${actual} should be ${expected}`);
}

function assertStays(world, child, parent) {
  const before = world.worldMatrix(child);
  world.setParent(child, parent, KEEP);
  assert.equal(world.parentOf(child) ?? NONE, parent);
  assertNear(world.worldMatrix(child), before);
}

/** Makers of random transforms. An even one scales every axis alike, but for mirrors. */
function transformsOf(world) {
  const any = (most) => (2 * world.random() - 1) * most;
  const scaleOf = (axes, isEven) => {
    const size = 0.5 + world.random();
    const factor = () => (isEven ? size * Math.sign(any(1)) : Math.round(any(3)));
    return Object.fromEntries([...axes].map((axis) => [axis, factor()]));
  };
  return {
    Transform(isEven) {
      const parts = [any(1), any(1), any(1), any(1)];
      const [x, y, z, w] = parts.map((part) => part / Math.hypot(...parts));
      const position = { x: any(9), y: any(9), z: any(9) };
      return Transform({ position, rotation: { x, y, z, w }, scale: scaleOf('xyz', isEven) });
    },
    Transform2(isEven) {
      const position = { x: any(9), y: any(9) };
      return Transform2({ position, rotation: any(20), scale: scaleOf('xy', isEven) });
    },
  };
}

for (const kind of ['Transform', 'Transform2']) {
  test(`a ${kind} of any scale stays put among turned, scaled and mirrored parents`, () => {
    const world = makeWorld({ seed: 5 });
    const make = transformsOf(world)[kind];
    for (let round = 0; round < 200; round++) {
      const parents = [make(true), [], make(true), make(true), make(true)].map((part) =>
        world.spawn(part),
      );
      [1, 2, 4].forEach((at) => world.setParent(parents[at], parents[at - 1]));
      const child = world.spawn(make(false));
      const grandchild = world.spawn(make(false));
      world.setParent(grandchild, child);
      const before = world.worldMatrix(grandchild);
      for (const parent of [parents[2], parents[4], parents[0], NONE]) {
        assertStays(world, child, parent);
      }
      assertNear(world.worldMatrix(grandchild), before);
      world.clear();
    }
  });
}

test('between parents that only differ in position, rotation and scale keep their bits', () => {
  const world = makeWorld();
  const parent = world.spawn(Transform({ position: { x: 10, y: 1 } }));
  const child = world.spawn(Transform2({ position: { x: 4 }, rotation: 100, scale: { y: -0.1 } }));
  const before = world.get(child, Transform2);
  world.setParent(child, parent, KEEP);
  assert.deepEqual(world.get(child, Transform2), { ...before, position: { x: -6, y: -1 } });
  world.setParent(child, NONE, KEEP);
  assert.deepEqual(world.get(child, Transform2), before);
  world.setParent(child, parent, { keepWorld: false });
  assert.deepEqual(world.get(child, Transform2), before);
});

test('an angle turns the short way, and a mirror goes to x', () => {
  const world = makeWorld();
  for (const turn of [0.5, -3, 3, Math.PI / 2]) {
    const parent = world.spawn(Transform2({ rotation: turn }));
    const child = world.spawn(Transform2({ rotation: 20 }));
    world.setParent(child, parent, KEEP);
    assertNear([world.get(child, Transform2).rotation], [20 - turn], 1e-6);
  }
  const child = world.spawn(Transform);
  world.setParent(child, world.spawn(Transform({ scale: { x: -2 } })), KEEP);
  assert.deepEqual(world.get(child, Transform), Transform({ scale: { x: -0.5 } }).value);
});

test('a Transform stays under a Transform2, and under an uneven scale along its own axes', () => {
  const world = makeWorld();
  const child = world.spawn(Transform({ position: { x: 1, z: 3 }, rotation: QUARTER_TURN }));
  assertStays(world, child, world.spawn(Transform2({ rotation: 1, scale: { x: 2, y: 2 } })));
  assertStays(world, child, world.spawn(Transform({ scale: { x: 2, y: 5, z: -1 } })));
});

test('where a shear would be needed, the position and the x axis stay', () => {
  const world = makeWorld();
  const child = world.spawn(Transform2({ position: { x: 3, y: 4 }, rotation: 0.7 }));
  const before = world.worldMatrix(child);
  world.setParent(child, world.spawn(Transform2({ scale: { x: 4 } })), KEEP);
  const after = world.worldMatrix(child);
  assertNear(after.subarray(0, 4), before.subarray(0, 4));
  assertNear(after.subarray(12), before.subarray(12));
});

test('a child that leaves a parent of scale zero stays flat', () => {
  const world = makeWorld();
  for (const scale of [{ x: 0 }, { y: 0, z: 0 }, { x: 0, y: 0, z: 0 }]) {
    const child = world.spawn(Transform({ position: { x: 1, y: 2 } }));
    world.setParent(child, world.spawn(Transform({ rotation: QUARTER_TURN, scale })));
    assertStays(world, child, world.parentOf(child));
    assertStays(world, child, NONE);
    assertNear([Math.hypot(...Object.values(world.get(child, Transform).rotation))], [1]);
  }
});

test('a child that cannot stay is an error that says why, and changes nothing', () => {
  const world = makeWorld();
  const [child, sprite, bare, under] = world.spawnBatch([Transform, Transform2, [], Transform]);
  const flat = world.spawn(Transform({ scale: { y: 0 } }));
  const turned = world.spawn(Transform({ rotation: { z: 0.6, w: 0.8 } }));
  world.setParent(turned, flat);
  world.setParent(under, child);
  const tilted = world.spawn(Transform({ rotation: { x: 0.6, w: 0.8 } }));
  for (const [code, moved, parent, message] of [
    ['ECS_SHAPE', child, flat, /scale of zero/],
    ['ECS_SHAPE', child, turned, /scale of zero/],
    ['ECS_SHAPE', child, world.spawn(Transform({ position: { x: NaN } })), /not be finite/],
    ['ECS_SHAPE', sprite, tilted, /plane/],
    ['ECS_SHAPE', sprite, world.spawn(Transform({ position: { z: 1 } })), /plane/],
    ['ECS_MISSING', bare, child, /Transform/],
    ['ECS_CYCLE', child, under, /descendants/],
  ]) {
    failsCleanly(world, code, () => world.setParent(moved, parent, KEEP), message);
  }
  fails('ECS_SHAPE', () => world.setParent(child, flat, true), /keepWorld/);
  fails('ECS_SHAPE', () => world.setParent(child, flat, { keep: true }), /keepWorld/);
});

test('it goes by the latest transforms, and not by kept matrices', () => {
  const world = makeWorld();
  const [child, parent] = world.spawnBatch(2, Transform2);
  world.updateWorldMatrices();
  world.patch(parent, Transform2, { position: { x: 5 } });
  world.setParent(child, parent, KEEP);
  assert.equal(world.get(child, Transform2).position.x, -5);
  assert.equal(world.worldMatrix(child)[12], 0);
});

test('in a walk it sees cursors, and works on entities that were just spawned', () => {
  const world = makeWorld();
  const holder = world.spawn(Transform2);
  let child, top;
  world.view(Transform2).each((_, { position }) => {
    position.x = 7;
    child = world.spawn(Transform2({ position: { x: 1 } }));
    world.setParent(child, holder, KEEP);
    top = world.spawn(Transform2({ position: { x: 2 } }));
    world.setParent(holder, top, KEEP);
    assert.equal(position.x, 5);
  });
  const xs = [child, holder, top].map((entity) => world.worldMatrix(entity)[12]);
  assert.deepEqual(xs, [1, 7, 2]);
});

test('it is a write to the transform, for access, readers and streams', () => {
  const world = makeWorld();
  const [child, parent] = world.spawnBatch(2, Transform2({ position: { x: 1 } }));
  runOnce(world, { reads: [Transform2] }, () => {
    fails('ECS_UNDECLARED', () => world.setParent(child, parent, KEEP));
    assert.equal(world.parentOf(child), undefined);
  });
  const reader = world.view(Transform2).changes();
  reader.read();
  const runs = addStreamReader(world, Transform2);
  runOnce(world, { writes: [Transform2], before: ['reader'] }, () =>
    world.setParent(child, parent, KEEP),
  );
  assert.deepEqual([...reader.read().changed], [child]);
  assert.deepEqual(
    runs[0].map(({ handle, value }) => [handle, value.position.x]),
    [[child, 0]],
  );
});
