// Workers that are lost, late or idle.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import threads from 'node:worker_threads';
import { createWorld } from 'stoa-ecs';
import { createPool } from 'stoa-ecs/threads';
import { fails } from '../support.js';
import { makeGame, Position, startPool, workers } from './support.js';

const { Worker } = threads;

/** Has each new worker run some code first, and returns a list that they are added to. */
function prepend(context, code) {
  const made = [];
  context.mock.method(threads, 'Worker', function (source, options) {
    made.push(new Worker(`${code};${source}`, options));
    return made.at(-1);
  });
  return made;
}

/** Code that does something in place of the first task of a kernel. */
const inFirstTask = (mishap) => `
  const { Instance } = WebAssembly;
  WebAssembly.Instance = function (module, imports) {
    return imports.core ? { exports: { run() { ${mishap} } } } : new Instance(module, imports);
  }`;

const MISHAPS = {
  'is ended': 'process.exit()',
  throws: 'throw new Error("on purpose")',
  'stops answering': 'for (;;);',
};

for (const [what, mishap] of Object.entries(MISHAPS)) {
  test(`a worker that ${what} in mid-run fails that run, and the world goes on`, async (context) => {
    prepend(context, inFirstTask(mishap));
    const pool = await startPool(2, { patience: 100 });
    const world = createWorld({ pool });
    world.spawnBatch(32, Position);
    const kernel = world.kernel({ each: { p: Position }, code: "sum('x', ++p.x)" });
    const snapshot = world.snapshot();
    workers.mustHelp = true;
    fails('ECS_STATE', () => kernel.run(), /worker of the pool was lost/);
    assert.equal(pool.threads, 1);
    assert.match(pool.reason, /lost/);
    workers.mustHelp = false;
    world.restore(snapshot);
    assert.deepEqual([kernel.run(), kernel.run()], [{ x: 32 }, { x: 64 }]);
  });
}

test('a worker that is ended between runs costs nothing but its help', async (context) => {
  const made = prepend(context, '');
  const pool = await startPool(3);
  const [alone, pooled] = [makeGame(), makeGame({ pool })];
  workers.mustHelp = true;
  assert.deepEqual(pooled.step(), alone.step());
  await made[0].terminate();
  assert.equal(pool.threads, 2);
  assert.deepEqual(pooled.step(), alone.step());
});

test('a worker that is ended no longer keeps the caller awake', async (context) => {
  const INSISTING = 7;
  const pool = await startPool(3);
  const notify = context.mock.method(Atomics, 'notify');
  workers.mustHelp = true;
  const world = createWorld({ pool });
  world.spawnBatch(32, Position);
  world.kernel({ each: { p: Position }, code: 'p.x++' }).run();
  const [board] = notify.mock.calls[0].arguments;
  board[INSISTING] = 0b110;
  pool.dispose();
  assert.equal(board[INSISTING], 0);
});

test('a worker that never starts delays nothing', async (context) => {
  prepend(context, 'Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0)');
  const pool = await createPool({ threads: 3, threshold: 0, patience: Infinity });
  workers.mustHelp = false;
  assert.deepEqual(makeGame({ pool }).step(), makeGame().step());
  pool.dispose();
  await pool.started;
});

test('a pool whose workers cannot start says why', async (context) => {
  prepend(context, 'throw new Error("No entry")');
  const pool = await startPool(3);
  assert.equal(pool.threads, 1);
  assert.match(pool.reason, /could not start.*No entry/);
});

test('an idle worker sleeps', async (context) => {
  const waits = new Int32Array(new SharedArrayBuffer(4));
  const counting = `
    const waits = require('node:worker_threads').getEnvironmentData('waits');
    const { wait } = Atomics;
    Atomics.wait = (...given) => (Atomics.add(waits, 0, 1), [wait(...given), Atomics.add(waits, 0, 1)][0])`;
  threads.setEnvironmentData('waits', waits);
  prepend(context, counting);
  workers.mustHelp = true;
  makeGame({ pool: await startPool(2) }).step();
  // The count is odd during a wait.
  while (Atomics.load(waits, 0) % 2 === 0) await sleep(5);
  const asleep = Atomics.load(waits, 0);
  await sleep(100);
  assert.equal(Atomics.load(waits, 0), asleep);
});

test('Node exits without dispose', async () => {
  const program = `
    import { component, createWorld, t } from 'stoa-ecs';
    import { createPool } from 'stoa-ecs/threads';
    const pool = await createPool({ threads: 3 });
    await pool.started;
    await createPool({ threads: 2 });
    const Count = component('Count', t.i32);
    const world = createWorld({ pool });
    world.spawnBatch(500_000, Count);
    console.log(world.kernel({ each: { c: Count }, code: "sum('all', ++c.value)" }).run().all);`;
  const flags = ['--input-type=module', '--eval', program];
  const options = { timeout: 60_000, env: { ...process.env, FORCE_COLOR: '0' } };
  const { stdout } = await promisify(execFile)(process.execPath, flags, options);
  assert.equal(stdout, '500000\n');
});
