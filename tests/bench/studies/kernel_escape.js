// The escape time of points scattered over the Mandelbrot set, so neighbours' loops differ in length.

import { createDice, times } from '../harness/data.js';
import {
  checkedAgainst,
  columnReader,
  columnsOf,
  entityReader,
  spawnRows,
} from '../harness/kernels.js';
import { worldOptions } from '../harness/pool.js';

const COUNT = 100_000;

const code = ({ point, work }) => {
  let x = 0;
  let y = 0;
  let turns = 0;
  do {
    const nextX = x * x - y * y + point.x;
    y = 2 * x * y + point.y;
    x = nextX;
    turns++;
  } while (turns < 64 && x * x + y * y <= 4);
  work.turns += turns;
};

const advance = (row) => code({ point: row, work: row });

function createRows() {
  const between = createDice();
  return times(COUNT, () => ({ x: between(-2, 0.6), y: between(-1.2, 1.2), turns: 0 }));
}

function iterate(columns) {
  const { x: pointX, y: pointY, turns: totals } = columns;
  for (let row = 0, count = totals.length; row < count; row++) {
    const startX = pointX[row];
    const startY = pointY[row];
    let x = startX;
    let y = startY;
    let squareX = x * x;
    let squareY = y * y;
    let turns = 1;
    for (; turns < 64 && squareX + squareY <= 4; turns++) {
      y = (x + x) * y + startY;
      x = squareX - squareY + startX;
      squareX = x * x;
      squareY = y * y;
    }
    totals[row] += turns;
  }
}

export default {
  summary: '100,000 entities each run a loop of 1 to 64 turns.',
  unit: 'time',
  browser: true,
  variants: {
    arrays() {
      const columns = columnsOf(createRows(), { turns: Int32Array });
      return checkedAgainst(advance, () => iterate(columns), columnReader(columns));
    },
    async stoa() {
      const library = await import('stoa-ecs');
      const { component, createWorld, read, t } = library;
      const Point = component('Point', { x: t.f32, y: t.f32 });
      const Work = component('Work', { turns: t.i32 });
      const world = createWorld(worldOptions);
      const entities = spawnRows(library, world, createRows(), ({ x, y }) => [
        Point({ x, y }),
        Work,
      ]);
      const kernel = world.kernel({ each: { point: read(Point), work: Work }, code });
      return checkedAgainst(
        advance,
        () => kernel.run(),
        entityReader(world, entities, [Point, Work]),
      );
    },
  },
};
