// What stays on the caller, and all else that a world does, on shared memory.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { component, createWorld, parseScene, t } from 'stoa-ecs';
import { createPool } from 'stoa-ecs/threads';
import { fails, Label, runOnce } from '../support.js';
import { Health, makeGame, Position, Spark, startPool, workers } from './support.js';

const pool = await startPool(3);

/** How many tasks workers take while something is done. */
function tasksOf(action) {
  const before = workers.tasks;
  action();
  return workers.tasks - before;
}

function isShared(world) {
  let buffer;
  world.spawn(Position);
  world.view(Position).chunks((_, { x }) => void ({ buffer } = x));
  return buffer instanceof SharedArrayBuffer;
}

test('only a world with workers has shared memory', async () => {
  const single = await createPool({ threads: 1 });
  assert.deepEqual([pool.threads, pool.reason], [3, undefined]);
  assert.deepEqual([single.threads, single.reason], [1, undefined]);
  const worlds = [pool, single, undefined].map((given) => createWorld({ pool: given }));
  assert.deepEqual(worlds.map(isShared), [true, false, false]);
});

test('small runs and ordered kernels stay on the caller; large runs and indexes do not', async () => {
  const world = createWorld({ pool: await startPool(2, { threshold: undefined }) });
  const options = { each: { p: Position }, code: 'p.x += Math.sin(p.y) * Math.exp(p.x)' };
  const [together, ordered] = [undefined, 'shuffled'].map((order) =>
    world.kernel({ ...options, order }),
  );
  const twenty = (kernel) => tasksOf(() => Array.from({ length: 20 }, () => kernel.run()));
  world.spawnBatch(200, Position);
  assert.equal(twenty(together), 0);
  world.spawnBatch(100_000, Position);
  assert.ok(twenty(together) > 0);
  assert.equal(
    tasksOf(() => ordered.run()),
    0,
  );
  const index = world.spatial({ position: Position, radius: 1 });
  assert.ok(tasksOf(() => index.nearest({ x: 1e9, y: 0 }, 1)) > 0);
});

test('text, saves, scenes and diffs work', () => {
  const text = 'Åsa \u{1F989} \ud800 '.repeat(20);
  const world = createWorld({ pool, id: 1, components: [Label, Position] });
  const base = world.snapshot();
  const entity = world.spawn(Label({ text }), Position({ x: 0.1 }));
  assert.equal(world.get(entity, Label).text, text);
  const copy = createWorld({ pool, id: 1, components: [Label, Position] });
  copy.applyDiff(world.diff(base));
  assert.equal(copy.checksum(), world.checksum());
  copy.load(world.save());
  copy.instantiate(parseScene(world.exportScene().encode()));
  const labels = copy.query({ components: [Label] }).map((row) => row.Label.text);
  assert.deepEqual(labels, [text, text, text]);
  for (const given of [base.toBytes(), world.diff(base), world.spawnBatch(2)]) {
    assert.ok(given.buffer instanceof ArrayBuffer, 'What is handed out is not shared.');
  }
});

test('columns and lent resources lose no write while the memory grows', () => {
  const Grid = component('Grid', { cells: t.array(t.u8, 100_000) });
  const world = createWorld({ pool });
  const entity = world.spawn(Position);
  world.setResource(Grid);
  world.withResource(Grid, ({ cells }) => {
    world.view(Position).chunks((_, { x }) => {
      world.spawnBatch(200_000, Health);
      x[0] = 7;
      cells[5] = 9;
      assert.equal(world.get(entity, Position).x, 7);
    });
  });
  assert.deepEqual([world.get(entity, Position).x, world.resource(Grid).cells[5]], [7, 9]);
  assert.equal(world.count(Health), 200_000);
});

test('workers grow the memory for their effects, and the caller follows', () => {
  const [alone, pooled] = [undefined, pool].map((given) => {
    const world = createWorld({ pool: given, id: 1 });
    world.spawnBatch(2000, Position);
    const code = 'for (let i = 0; i < 100; i++) spawn(Spark({ life: i }))';
    world.kernel({ each: { p: Position }, use: { Spark }, code }).run();
    return [world.count(Spark), world.checksum()];
  });
  assert.deepEqual(pooled, alone);
  assert.equal(alone[0], 200_000);
});

test('a run that meets maxBytes is ECS_LIMIT, and leaves a sound world', () => {
  const world = createWorld({ pool, maxBytes: 4 << 20 });
  world.spawnBatch(2000, Position);
  const code = 'for (let i = 0; i < count; i++) spawn(Spark)';
  const kernel = world.kernel({
    each: { p: Position },
    params: { count: t.i32 },
    use: { Spark },
    code,
  });
  fails('ECS_LIMIT', () => kernel.run({ count: 2 ** 30 }), /maxBytes/);
  assert.equal(world.count(Spark), 0);
  kernel.run({ count: 2 });
  assert.equal(world.count(Spark), 4000);
});

test('change readers, streams and declared access see a run that is spread', () => {
  const world = createWorld({ pool });
  const entities = world.spawnBatch(Array.from({ length: 500 }, (_, x) => Position({ x })));
  const reader = world.view(Position).changes();
  reader.read();
  const kernel = world.kernel({ each: { p: Position }, code: 'if (p.x % 100 === 0) p.y++' });
  assert.ok(tasksOf(() => kernel.run()) > 0);
  assert.deepEqual(
    [...reader.read().changed],
    [0, 100, 200, 300, 400].map((at) => entities[at]),
  );
  runOnce(world, { reads: [Position] }, () => fails('ECS_UNDECLARED', () => kernel.run()));
  world.view(Position).chunks(() => void fails('ECS_STATE', () => kernel.run()));
});

test('after dispose, the worlds of a pool go on alone', async () => {
  const brief = await startPool(3);
  const [alone, pooled] = [makeGame(), makeGame({ pool: brief })];
  assert.deepEqual(pooled.step(), alone.step());
  brief.dispose();
  brief.dispose();
  workers.mustHelp = false;
  for (let tick = 0; tick < 2; tick++) assert.deepEqual(pooled.step(), alone.step());
  workers.mustHelp = true;
  assert.deepEqual([brief.threads, isShared(createWorld({ pool: brief }))], [1, false]);
  assert.match(brief.reason, /disposed/);
});

test('a pool serves any number of worlds and kernels in turn', () => {
  for (let made = 0; made < 20; made++) {
    const world = createWorld({ pool });
    const [entity] = world.spawnBatch(100, Position);
    const kernels = made === 0 ? 300 : 1;
    for (let at = 0; at < kernels; at++) {
      const kernel = world.kernel({ each: { p: Position }, code: `p.x += ${1 + (at % 2)}` });
      workers.mustHelp = made < 10;
      kernel.run();
      kernel.dispose();
    }
    assert.equal(world.get(entity, Position).x, made === 0 ? 450 : 1);
    world.dispose();
  }
  assert.equal(pool.threads, 3);
});

test('bad options are refused by name', async () => {
  for (const [options, message] of [
    [{ threads: 0 }, /threads/],
    [{ threads: 65 }, /threads/],
    [{ thread: 2 }, /"thread"/],
    [{ threshold: -1 }, /threshold/],
    [{ patience: '5' }, /patience/],
    [4, /options/],
  ]) {
    await assert.rejects(createPool(options), { code: 'ECS_SHAPE', message });
  }
  for (const given of [null, 4, { threads: 4 }, createPool({ threads: 1 })]) {
    fails('ECS_SHAPE', () => createWorld({ pool: given }), /await createPool/);
  }
});

test('a kernel that searches writes the same, whether or not there is too much to hold back', () => {
  const Trail = component('Trail', { a: t.f64, b: t.f64, c: t.f64, d: t.f64 });
  function checksumOf(count, options) {
    const world = createWorld({ id: 1, ...options });
    world.spawnBatch(count, Position, Trail);
    world
      .kernel({ each: { p: Position }, code: 'p.x = random() * 300; p.y = random() * 300' })
      .run();
    const gather = world.kernel({
      each: { p: Position, trail: Trail },
      use: { index: world.spatial({ position: Position, radius: 1 }) },
      code: 'for (const { dx, dy } of index.within(p, 1)) { trail.a += dx; trail.b += dy; trail.c++; trail.d = p.x }',
    });
    gather.run();
    return world.checksum();
  }
  for (const count of [60_001, 70_001])
    assert.equal(checksumOf(count, { pool }), checksumOf(count));
});
