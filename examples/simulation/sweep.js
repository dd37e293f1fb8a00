// Runs a scenario with many seeds. Each worker makes its own worlds, one after another.
import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { createProgress } from './progress.js';

/**
 * @param {import('./epidemic.js').Scenario} scenario its seed is the first
 * @param {number} runs
 * @param {{ workers: number, threads: number }} cores how many runs at once, and the threads of each
 */
export async function sweepSeeds(scenario, runs, { workers, threads }) {
  /** @type {import('./epidemic.js').Summary[]} */
  const summaries = [];
  const progress = createProgress('runs', runs);
  let started = 0;
  let finished = 0;

  async function work() {
    const worker = new Worker(new URL('./worker.js', import.meta.url), { workerData: { threads } });
    while (started < runs) {
      const run = started++;
      worker.postMessage({ ...scenario, seed: scenario.seed + run });
      [summaries[run]] = await once(worker, 'message');
      progress.update(++finished);
    }
    await worker.terminate();
  }

  progress.update(0);
  await Promise.all(Array.from({ length: Math.min(workers, runs) }, work));
  progress.end();
  return summaries;
}
