// Neither the size of a flock nor its shape should change what each bird costs.

import { scatterBirds, sideFor, stoaFlock } from '../programs/flock.js';

const COUNT = 20_000;
/** Far enough that a dense grid over both clusters would need 100 million cells. */
const DISTANT = 100_000;

const square = (count) => scatterBirds(count, sideFor(count));

async function timeEach(rows) {
  const variant = await stoaFlock(rows, 0);
  return { ...variant, per: variant.per * rows.length };
}

function twoClusters() {
  const rows = scatterBirds(COUNT, sideFor(COUNT / 2));
  return rows.map((row, index) =>
    index % 2 === 0 ? row : { ...row, x: row.x + DISTANT, y: row.y + DISTANT },
  );
}

export default {
  summary: 'A step of flocking in open space, for each bird, always at the same density.',
  unit: 'time',
  browser: true,
  baseline: '20k',
  variants: {
    '20k': () => timeEach(square(COUNT)),
    '1m': () => timeEach(square(1_000_000)),
    '20k, one outlier': () => timeEach([...square(COUNT), { x: 1e9, y: -1e9, vx: 1, vy: 0 }]),
    '20k, two clusters': () => timeEach(twoClusters()),
  },
};
