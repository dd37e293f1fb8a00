// The Circles model of FLAME GPU: points in a cube repel the near and attract the less near.

import { createDice, times } from '../harness/data.js';
import { columnsOf, spawnRows } from '../harness/kernels.js';
import { checkedByPairs, stateOfColumns, stateOfWorld } from '../harness/pairs.js';
import { worldOptions } from '../harness/pool.js';

const COUNT = 16_384;
const SIDE = Math.floor(Math.cbrt(COUNT));
const RADIUS = 2;
const FORCE = 0.05;
const TIMED_STEPS = 4;

function scatter() {
  const between = createDice();
  return times(COUNT, () => ({ x: between(0, SIDE), y: between(0, SIDE), z: between(0, SIDE) }));
}

function expectedPoint({ x, y, z }, row) {
  const pulls = [];
  for (let other = 0; other < COUNT; other++) {
    const distance = Math.hypot(x[other] - x[row], y[other] - y[row], z[other] - z[row]);
    if (distance === 0 || distance > RADIUS) continue;
    const pull = (FORCE * Math.sin((-2 * Math.PI * distance) / RADIUS)) / distance;
    pulls.push({ other, pull });
  }
  const moved = (axis) =>
    pulls.reduce(
      (place, { other, pull }) => place + (pull * (axis[other] - axis[row])) / pulls.length,
      axis[row],
    );
  return { x: moved(x), y: moved(y), z: moved(z) };
}

/** Along each axis. The outermost stay empty, so that no search leaves the grid. */
const CELLS = Math.ceil(SIDE / RADIUS) + 2;
/** The lines of three cells that lie ahead of a cell's own, so that each pair comes once. */
const AHEAD = Int32Array.of(1, CELLS - 1, CELLS, CELLS + 1).map((lines) => lines * CELLS);

const starts = new Int32Array(CELLS ** 3 + 1);
const cellOf = new Int32Array(COUNT);
const rowOf = new Int32Array(COUNT);
/** By cell: x, y and z of each point. */
const sorted = new Float64Array(COUNT * 3);
/** For each point, the force along each axis and the count of neighbours. */
const sums = new Float64Array(COUNT * 4);
const near = new Int32Array(COUNT);

function sortByCell({ x, y, z }) {
  const lineOf = (place) => Math.min(Math.max((place / RADIUS) | 0, 0) + 1, CELLS - 2);
  starts.fill(0);
  for (let row = 0; row < COUNT; row++) {
    cellOf[row] = (lineOf(z[row]) * CELLS + lineOf(y[row])) * CELLS + lineOf(x[row]);
    starts[cellOf[row]]++;
  }
  for (let cell = 1; cell < starts.length; cell++) starts[cell] += starts[cell - 1];
  for (let row = 0; row < COUNT; row++) {
    const point = --starts[cellOf[row]];
    rowOf[point] = row;
    sorted[point * 3] = x[row];
    sorted[point * 3 + 1] = y[row];
    sorted[point * 3 + 2] = z[row];
  }
}

/** Appends those of a range that are near, without a branch, which would often be mispredicted. */
function gather(found, x, y, z, from, to) {
  for (let other = from; other < to; other++) {
    const dx = sorted[other * 3] - x;
    const dy = sorted[other * 3 + 1] - y;
    const dz = sorted[other * 3 + 2] - z;
    near[found] = other;
    found += +(dx * dx + dy * dy + dz * dz <= RADIUS * RADIUS);
  }
  return found;
}

/** Points take their turns in order, so a point's sums are whole at the end of its own. */
function move(point, columns) {
  const x = sorted[point * 3];
  const y = sorted[point * 3 + 1];
  const z = sorted[point * 3 + 2];
  const row = rowOf[point];
  const cell = cellOf[row];
  let found = gather(0, x, y, z, point + 1, starts[cell + 2]);
  for (let line = 0; line < AHEAD.length; line++) {
    const middle = cell + AHEAD[line];
    found = gather(found, x, y, z, starts[middle - 1], starts[middle + 2]);
  }
  let forceX = sums[point * 4];
  let forceY = sums[point * 4 + 1];
  let forceZ = sums[point * 4 + 2];
  let count = sums[point * 4 + 3];
  for (let index = 0; index < found; index++) {
    const other = near[index];
    const dx = sorted[other * 3] - x;
    const dy = sorted[other * 3 + 1] - y;
    const dz = sorted[other * 3 + 2] - z;
    const distance = Math.sqrt(dx * dx + dy * dy + dz * dz);
    if (distance === 0) continue;
    const pull = (FORCE * Math.sin(distance * ((-2 * Math.PI) / RADIUS))) / distance;
    forceX += pull * dx;
    forceY += pull * dy;
    forceZ += pull * dz;
    count++;
    sums[other * 4] -= pull * dx;
    sums[other * 4 + 1] -= pull * dy;
    sums[other * 4 + 2] -= pull * dz;
    sums[other * 4 + 3]++;
  }
  if (count === 0) return;
  columns.x[row] = x + forceX / count;
  columns.y[row] = y + forceY / count;
  columns.z[row] = z + forceZ / count;
}

const code = ({ p, points, RADIUS, FORCE }) => {
  let forceX = 0;
  let forceY = 0;
  let forceZ = 0;
  let count = 0;
  for (const { dx, dy, dz, distance } of points.within(p, RADIUS)) {
    if (distance === 0) continue;
    const pull = (FORCE * Math.sin(distance * ((-2 * Math.PI) / RADIUS))) / distance;
    forceX += pull * dx;
    forceY += pull * dy;
    forceZ += pull * dz;
    count++;
  }
  if (count === 0) return;
  p.x += forceX / count;
  p.y += forceY / count;
  p.z += forceZ / count;
};

export default {
  summary: "FLAME GPU's Circles: 16,384 points in a cube, with about 32 neighbours each.",
  unit: 'time',
  browser: true,
  variants: {
    arrays() {
      const columns = columnsOf(scatter());
      function advance() {
        sortByCell(columns);
        sums.fill(0);
        for (let point = 0; point < COUNT; point++) move(point, columns);
      }
      return checkedByPairs({ advance, ...stateOfColumns(columns) }, TIMED_STEPS, expectedPoint);
    },
    async stoa() {
      const library = await import('stoa-ecs');
      const { component, createWorld, t } = library;
      const Position = component('Position', { x: t.f32, y: t.f32, z: t.f32 });
      const world = createWorld(worldOptions);
      spawnRows(library, world, scatter(), (row) => [Position(row)]);
      const points = world.spatial({ position: Position, radius: RADIUS });
      const kernel = world.kernel({ each: { p: Position }, use: { points, RADIUS, FORCE }, code });
      const state = stateOfWorld(library, world, [Position]);
      return checkedByPairs({ advance: () => kernel.run(), ...state }, TIMED_STEPS, expectedPoint);
    },
  },
};
