// Keeps a run in a file. A snapshot has the clock and the random state, which a save leaves out.
import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { EcsError } from 'stoa-ecs';
import { addSystems, createTown, Settings } from './epidemic.js';
import { UserError } from './options.js';

/**
 * Writes beside the file and then renames, so that a crash leaves the previous checkpoint whole.
 * @param {string} file
 * @param {import('stoa-ecs').World} world
 */
export function writeCheckpoint(file, world) {
  const draft = `${file}.${process.pid}.tmp`;
  const bytes = world.snapshot().toBytes();
  try {
    writeFileSync(draft, bytes, { flush: true });
    renameSync(draft, file);
  } catch (error) {
    if (existsSync(draft)) rmSync(draft);
    throw new UserError(`Cannot write ${file}: ${/** @type {Error} */ (error).message}`);
  }
}

/**
 * @param {string} file
 * @param {import('stoa-ecs').Pool} pool
 */
export function readCheckpoint(file, pool) {
  const world = createTown(pool);
  try {
    world.restore(readFileSync(file));
  } catch (error) {
    const damaged = error instanceof EcsError && error.code === 'ECS_DOCUMENT';
    const { message } = /** @type {Error} */ (error);
    const reason = damaged ? 'it is damaged, or is not a checkpoint.' : message;
    throw new UserError(`Cannot resume from ${file}: ${reason}`);
  }
  if (!world.resource(Settings)) {
    throw new UserError(`Cannot resume from ${file}: it is a snapshot of some other program.`);
  }
  addSystems(world);
  return world;
}
