// Searches from JavaScript among points that all move, so every index is built anew in each frame.

import { createDice, times } from '../harness/data.js';
import { expectEqual, expectNear } from '../harness/expect.js';
import { columnsOf, spawnRows } from '../harness/kernels.js';
import { worldOptions } from '../harness/pool.js';

const COUNT = 20_000;
const QUERIES = 1_000;
const SIDE = 1_000;
const RADIUS = 15;
const CHECKED_QUERIES = 100;
/** A point this near to the rim can be inside for an f32 and outside for an f64. */
const RIM = 1e-3;

function prepare() {
  const between = createDice();
  const place = () => ({ x: between(0, SIDE), y: between(0, SIDE) });
  const rows = times(COUNT, () => ({ ...place(), vx: between(-1, 1), vy: between(-1, 1) }));
  return { rows, points: times(QUERIES, place) };
}

function move(count, x, y, vx, vy) {
  for (let row = 0; row < count; row++) {
    x[row] += vx[row];
    y[row] += vy[row];
    if (x[row] < 0 || x[row] > SIDE) vx[row] = -vx[row];
    if (y[row] < 0 || y[row] > SIDE) vy[row] = -vy[row];
  }
}

/** A variant whose `update()` moves the members and gives an index, and whose ids are `ids`. */
function searching(points, { update, ids, placeOf }) {
  const near = [];
  const nearest = [];
  function step() {
    const index = update();
    for (let query = 0; query < QUERIES; query++) {
      near[query] = index.within(points[query], RADIUS);
      nearest[query] = index.nearest(points[query]);
    }
  }
  function check() {
    const places = ids.map(placeOf);
    points.slice(0, CHECKED_QUERIES).forEach((point, query) => {
      const distanceTo = ({ x, y }) => Math.sqrt((x - point.x) ** 2 + (y - point.y) ** 2);
      const distances = places.map(distanceTo);
      const found = new Set(near[query]);
      expectEqual(near[query].length, found.size, 'the number found, with repeats');
      distances.forEach((distance, row) => {
        if (Math.abs(distance - RADIUS) < RIM) return;
        expectEqual(found.has(ids[row]), distance < RADIUS, 'whether a point is found');
      });
      const least = Math.min(...distances);
      expectNear(distanceTo(placeOf(nearest[query])), least, RIM, 'the least distance');
    });
  }
  return { step, check };
}

/** A variant over plain columns, which `build(x, y)` indexes. */
function rebuilding(build) {
  const { rows, points } = prepare();
  const { x, y, vx, vy } = columnsOf(rows);
  return searching(points, {
    update() {
      move(COUNT, x, y, vx, vy);
      return build(x, y);
    },
    ids: times(COUNT, (row) => row),
    placeOf: (row) => ({ x: x[row], y: y[row] }),
  });
}

/** kdbush has no search for the nearest, so this widens a circle until it holds a point. */
function nearestByWidening(tree, x, y, point) {
  let found = [];
  for (let radius = RADIUS / 2; found.length === 0; radius *= 2) {
    found = tree.within(point.x, point.y, radius);
  }
  const squareTo = (row) => (x[row] - point.x) ** 2 + (y[row] - point.y) ** 2;
  return found.reduce((best, row) => (squareTo(row) < squareTo(best) ? row : best));
}

export default {
  summary:
    'Move 20,000 points, then ask 1,000 times for those within a radius and for the nearest.',
  unit: 'time',
  browser: true,
  variants: {
    async kdbush() {
      const { default: KDBush } = await import('kdbush');
      return rebuilding((x, y) => {
        // Large leaves suit a tree that is built for so few searches.
        const tree = new KDBush(COUNT, 128, Float32Array);
        for (let row = 0; row < COUNT; row++) tree.add(x[row], y[row]);
        tree.finish();
        return {
          within: (point, radius) => tree.within(point.x, point.y, radius),
          nearest: (point) => nearestByWidening(tree, x, y, point),
        };
      });
    },
    async flatbush() {
      const { default: Flatbush } = await import('flatbush');
      return rebuilding((xs, ys) => {
        const tree = new Flatbush(COUNT, 16, Float32Array);
        for (let row = 0; row < COUNT; row++) tree.add(xs[row], ys[row]);
        tree.finish();
        return {
          within({ x, y }, radius) {
            const isInside = (row) => (xs[row] - x) ** 2 + (ys[row] - y) ** 2 <= radius * radius;
            return tree.search(x - radius, y - radius, x + radius, y + radius, isInside);
          },
          nearest: ({ x, y }) => tree.neighbors(x, y, 1)[0],
        };
      });
    },
    async stoa() {
      const library = await import('stoa-ecs');
      const { component, createWorld, t } = library;
      const { rows, points } = prepare();
      const Position = component('Position', { x: t.f32, y: t.f32 });
      const Velocity = component('Velocity', { vx: t.f32, vy: t.f32 });
      const world = createWorld(worldOptions);
      const ids = spawnRows(library, world, rows, ({ x, y, vx, vy }) => [
        Position({ x, y }),
        Velocity({ vx, vy }),
      ]);
      const movers = world.view(Position, Velocity);
      const index = world.spatial({ position: Position, radius: RADIUS });
      function update() {
        movers.chunks(({ count }, { x, y }, { vx, vy }) => move(count, x, y, vx, vy));
        return index;
      }
      return searching(points, { update, ids, placeOf: (entity) => world.get(entity, Position) });
    },
  },
};
