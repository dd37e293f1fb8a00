// Remembers the project's pool, so that the page can show its threads.
import { createPool, type Pool } from 'stoa-ecs/threads';
import type { Status } from '../protocol.js';

let latest: Pool | undefined;

/** `createPool`, as a project gets it. */
export const recordingCreatePool: typeof createPool = async (...given) => {
  latest = await createPool(...given);
  return latest;
};

/** How the latest pool is doing, if there is one. */
export function poolStatus(): Status['pool'] {
  return latest && { threads: latest.threads, reason: latest.reason };
}
