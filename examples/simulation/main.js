// Runs the epidemic from the command line: once, with checkpoints if asked, or as a sweep of seeds.
import { existsSync } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import { createPool } from 'stoa-ecs/threads';
import { readCheckpoint, writeCheckpoint } from './checkpoint.js';
import { Settings, startEpidemic, summarise } from './epidemic.js';
import { HELP, readOptions, UserError } from './options.js';
import { createProgress } from './progress.js';
import { printRun, printSweep } from './report.js';
import { sweepSeeds } from './sweep.js';

const INTERRUPTED = 130;

/**
 * @param {import('./options.js').Options} options
 * @param {import('stoa-ecs').Pool} pool
 */
function openWorld({ scenario, days, checkpoint, resume }, pool) {
  if (checkpoint && resume) {
    const world = readCheckpoint(checkpoint, pool);
    if (days === undefined) return world;
    if (days < world.tick) {
      throw new UserError(`--days is ${days}, but ${checkpoint} is already at day ${world.tick}.`);
    }
    world.patchResource(Settings, { days });
    return world;
  }
  if (checkpoint && existsSync(checkpoint)) {
    throw new UserError(`${checkpoint} exists. Add --resume to carry on, or name another file.`);
  }
  return startEpidemic(scenario, pool);
}

/** @param {import('./options.js').Options} options */
async function runOnce(options) {
  const { checkpoint, every, threads } = options;
  const world = openWorld(options, await createPool({ threads }));
  const { days } = world.requireResource(Settings);
  const save = () => checkpoint && writeCheckpoint(checkpoint, world);
  let interrupted = false;
  // Not `once`: under npm, one Ctrl-C can arrive twice.
  process.on('SIGINT', () => (interrupted = true));

  // A file that cannot be written should fail now, not after an hour's work.
  save();
  const progress = createProgress('days', days);
  try {
    while (world.tick < days && !interrupted) {
      world.step(1);
      if (world.tick % every === 0) save();
      progress.update(world.tick);
      // Node handles signals only between tasks.
      await setImmediate();
    }
  } finally {
    progress.end();
  }
  save();

  if (world.tick < days) {
    const advice = checkpoint ? ` Carry on with --checkpoint ${checkpoint} --resume` : '';
    console.error(`Stopped after day ${world.tick}.${advice}`);
    process.exitCode = INTERRUPTED;
  } else {
    printRun(summarise(world));
  }
}

try {
  const options = readOptions(process.argv.slice(2));
  if (options.help) {
    console.log(HELP);
  } else if (options.sweep) {
    printSweep(await sweepSeeds(options.scenario, options.sweep, options));
  } else {
    await runOnce(options);
  }
} catch (error) {
  if (!(error instanceof UserError)) throw error;
  console.error(error.message);
  process.exitCode = 1;
}
