// Pools in the sandbox, on a page that is isolated and on one that is not.
import assert from 'node:assert/strict';
import { visit, visitIsolated } from './site.js';
import { until } from './visitor.js';

/** `runHelped` holds the caller back from a round until a worker has done its first task. */
const POOLED = `import { component, createWorld, t } from 'stoa-ecs';
import { createPool } from 'stoa-ecs/threads';
import { measure, play } from 'playground';
const pool = await createPool({ threads: 3, threshold: 0 });
await pool.started;
const Count = component('Count', t.i32);
const world = createWorld({ components: [Count], pool });
world.spawnBatch(1000, Count);
const count = world.kernel({ each: { c: Count }, code: "sum('all', ++c.value)" });
world.system({ name: 'count', run: () => measure('Kernel', () => count.run()) });
globalThis.runHelped = () => {
  const { notify } = Atomics;
  const FIRST_CLAIM = 160;
  Atomics.notify = (board, at) => {
    notify(board, at);
    while (Atomics.load(board, FIRST_CLAIM) !== 0);
  };
  return count.run().all / 1000 - world.tick;
};
play(world);`;

const headingOfTimings = (page) =>
  page.locator('#timings').evaluate((node) => getComputedStyle(node, '::before').content);

visit('without the headers a pool has one thread, and the page says why', async (visitor) => {
  await visitor.open({ 'main.js': POOLED });
  await visitor.sees('#threads', '1 thread');
  assert.match(await visitor.page.getAttribute('#threads', 'title'), /Cross-Origin-Opener-Policy/);
  assert.match(await headingOfTimings(visitor.page), /on this device/);
  await visitor.open('robot');
  await visitor.sees('#threads', '');
});

visitIsolated("with them a pool's workers do tasks, and Stop ends them all", async (visitor) => {
  const { page } = visitor;
  await visitor.open({ 'main.js': POOLED });
  await visitor.sees('#threads', '3 threads');
  assert.match(await headingOfTimings(page), /with kernels on 3 threads/);
  assert.equal(await visitor.evaluate('runHelped()'), '1');
  assert.equal(page.workers().length, 3);
  await visitor.press('Stop');
  await until(() => page.workers().length, 0);
});
