// A worker of a sweep: answers each scenario with its summary.
import { parentPort, workerData } from 'node:worker_threads';
import { createPool } from 'stoa-ecs/threads';
import { startEpidemic, summarise } from './epidemic.js';

const pool = await createPool({ threads: workerData.threads });

parentPort?.on('message', (/** @type {import('./epidemic.js').Scenario} */ scenario) => {
  const world = startEpidemic(scenario, pool);
  while (world.tick < scenario.days) world.step(1);
  parentPort?.postMessage(summarise(world));
  world.dispose();
});
