// Keeps a snapshot of each recent second, and goes back to them.
import { DT } from '../rules.js';

const TICKS_PER_SECOND = Math.round(1 / DT);
const SECONDS_KEPT = 10;
const SECONDS_REWOUND = 3;

/** @param {import('stoa-ecs').World} world */
export function createHistory(world) {
  /** The oldest comes first. */
  const snapshots = [world.snapshot()];
  return {
    /** To be called after each tick. */
    record() {
      if (world.tick % TICKS_PER_SECOND !== 0) return;
      const oldest = snapshots.length > SECONDS_KEPT ? snapshots.shift() : undefined;
      snapshots.push(world.snapshot(oldest));
    },
    /** Goes back a few seconds, or as far as it can, and forgets what came after. */
    rewind() {
      snapshots.length = Math.max(snapshots.length - SECONDS_REWOUND, 1);
      world.restore(snapshots[snapshots.length - 1]);
    },
  };
}
