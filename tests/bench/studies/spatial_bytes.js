// The memory of a spatial index, spare capacity and a kernel's working space included.

import { times } from '../harness/data.js';
import { expectNear } from '../harness/expect.js';
import { flightOf, scatterBirds, sideFor, spawnBirds } from '../programs/flock.js';

/** A position and a velocity, of two f32 each. */
const COPIED_BYTES = 16;
const LIMIT = 48;

/** One index could hide in memory that the world has grown and freed. */
const INDEXES = 8;

async function weigh({ usedBytes }, count, isPeriodic) {
  const side = sideFor(count);
  const flock = spawnBirds(await import('stoa-ecs'), scatterBirds(count, side));
  const before = usedBytes();
  const flights = times(INDEXES, () => flightOf(flock, isPeriodic ? side : 0));
  for (const advance of flights) advance();
  const bytes = (usedBytes() - before) / flights.length / count - COPIED_BYTES;
  return { bytes, check: () => expectNear(bytes, LIMIT / 2, LIMIT / 2, 'the bytes of a member') };
}

export default {
  summary: 'Memory for each member of a spatial index, beyond the fields that it copies.',
  unit: 'bytes',
  against: {},
  variants: {
    '20k': (host) => weigh(host, 20_000, false),
    '140k': (host) => weigh(host, 140_000, false),
    '140k, periodic': (host) => weigh(host, 140_000, true),
  },
};
