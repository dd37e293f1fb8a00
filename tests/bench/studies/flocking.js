// Boids in periodic space. Each step builds its index anew.

import { columnsOf } from '../harness/kernels.js';
import { stateOfColumns } from '../harness/pairs.js';
import { RULES, scatterBirds, sideFor, stoaFlock, timedFlock } from '../programs/flock.js';

const COUNT = 100_000;
const SIDE = sideFor(COUNT);
const { RADIUS, COHESION, ALIGNMENT, SEPARATION, MAX_SPEED } = RULES;
const CELLS = Math.floor(SIDE / RADIUS);

const starts = new Int32Array(CELLS * CELLS + 1);
const cellOf = new Int32Array(COUNT);
const rowOf = new Int32Array(COUNT);
/** By cell: x, y, vx and vy of each bird. */
const sorted = new Float32Array(COUNT * 4);
/** Eight numbers for each bird: its count of neighbours, then its centre, heading and push. */
const sums = new Float32Array(COUNT * 8);
const near = new Int32Array(COUNT);

function sortByCell({ x, y, vx, vy }) {
  const lineOf = (place) => Math.min((place * (CELLS / SIDE)) | 0, CELLS - 1);
  starts.fill(0);
  for (let row = 0; row < COUNT; row++) {
    cellOf[row] = lineOf(y[row]) * CELLS + lineOf(x[row]);
    starts[cellOf[row]]++;
  }
  for (let cell = 1; cell < starts.length; cell++) starts[cell] += starts[cell - 1];
  for (let row = 0; row < COUNT; row++) {
    const bird = --starts[cellOf[row]];
    rowOf[bird] = row;
    sorted[bird * 4] = x[row];
    sorted[bird * 4 + 1] = y[row];
    sorted[bird * 4 + 2] = vx[row];
    sorted[bird * 4 + 3] = vy[row];
  }
}

/** Appends those of a range that are near, without a branch, which would often be mispredicted. */
function gather(found, x, y, from, to) {
  for (let other = from; other < to; other++) {
    const dx = sorted[other * 4] - x;
    const dy = sorted[other * 4 + 1] - y;
    near[found] = other;
    found += +(dx * dx + dy * dy <= RADIUS * RADIUS);
  }
  return found;
}

/** Lists the neighbours to the right and in the next line of cells, so each pair comes once. */
function gatherAhead(bird, column, line) {
  const x = sorted[bird * 4];
  const y = sorted[bird * 4 + 1];
  const here = line * CELLS;
  const next = line === CELLS - 1 ? 0 : here + CELLS;
  const nextY = next === 0 ? y - SIDE : y;
  const left = Math.max(column - 1, 0);
  const right = Math.min(column + 2, CELLS);
  let found = gather(0, x, y, bird + 1, starts[here + right]);
  found = gather(found, x, nextY, starts[next + left], starts[next + right]);
  if (column === 0) {
    found = gather(found, x + SIDE, nextY, starts[next + CELLS - 1], starts[next + CELLS]);
  } else if (column === CELLS - 1) {
    found = gather(found, x - SIDE, y, starts[here], starts[here + 1]);
    found = gather(found, x - SIDE, nextY, starts[next], starts[next + 1]);
  }
  return found;
}

function meet(bird, found) {
  const x = sorted[bird * 4];
  const y = sorted[bird * 4 + 1];
  const vx = sorted[bird * 4 + 2];
  const vy = sorted[bird * 4 + 3];
  let centreX = 0;
  let centreY = 0;
  let headingX = 0;
  let headingY = 0;
  let pushX = 0;
  let pushY = 0;
  for (let index = 0; index < found; index++) {
    const other = near[index];
    let dx = sorted[other * 4] - x;
    let dy = sorted[other * 4 + 1] - y;
    if (Math.abs(dx) > SIDE / 2) dx -= Math.sign(dx) * SIDE;
    if (Math.abs(dy) > SIDE / 2) dy -= Math.sign(dy) * SIDE;
    const closeness = 1 / (dx * dx + dy * dy + 1);
    centreX += dx;
    centreY += dy;
    headingX += sorted[other * 4 + 2];
    headingY += sorted[other * 4 + 3];
    pushX -= dx * closeness;
    pushY -= dy * closeness;
    add(other * 8, 1, -dx, -dy, vx, vy, dx * closeness, dy * closeness);
  }
  add(bird * 8, found, centreX, centreY, headingX, headingY, pushX, pushY);
}

function add(at, count, centreX, centreY, headingX, headingY, pushX, pushY) {
  sums[at] += count;
  sums[at + 1] += centreX;
  sums[at + 2] += centreY;
  sums[at + 3] += headingX;
  sums[at + 4] += headingY;
  sums[at + 5] += pushX;
  sums[at + 6] += pushY;
}

function fly(columns) {
  for (let bird = 0; bird < COUNT; bird++) {
    const at = bird * 8;
    let vx = sorted[bird * 4 + 2];
    let vy = sorted[bird * 4 + 3];
    if (sums[at] > 0) {
      const share = 1 / sums[at];
      vx += sums[at + 1] * share * COHESION + (sums[at + 3] * share - vx) * ALIGNMENT;
      vy += sums[at + 2] * share * COHESION + (sums[at + 4] * share - vy) * ALIGNMENT;
      vx += sums[at + 5] * SEPARATION;
      vy += sums[at + 6] * SEPARATION;
    }
    const scale = MAX_SPEED / Math.max(Math.sqrt(vx * vx + vy * vy), MAX_SPEED);
    const x = sorted[bird * 4] + vx * scale;
    const y = sorted[bird * 4 + 1] + vy * scale;
    const row = rowOf[bird];
    columns.x[row] = x < 0 ? x + SIDE : x >= SIDE ? x - SIDE : x;
    columns.y[row] = y < 0 ? y + SIDE : y >= SIDE ? y - SIDE : y;
    columns.vx[row] = vx * scale;
    columns.vy[row] = vy * scale;
  }
}

function meetAll() {
  sums.fill(0);
  for (let line = 0, bird = 0; line < CELLS; line++) {
    for (let column = 0; column < CELLS; column++) {
      const end = starts[line * CELLS + column + 1];
      for (; bird < end; bird++) meet(bird, gatherAhead(bird, column, line));
    }
  }
}

export default {
  summary: '100,000 birds with about 19 neighbours each cohere, align and separate.',
  unit: 'time',
  browser: true,
  variants: {
    arrays() {
      const columns = columnsOf(scatterBirds(COUNT, SIDE));
      function advance() {
        sortByCell(columns);
        meetAll();
        fly(columns);
      }
      return timedFlock({ advance, ...stateOfColumns(columns) }, SIDE);
    },
    stoa: () => stoaFlock(scatterBirds(COUNT, SIDE), SIDE),
  },
};
