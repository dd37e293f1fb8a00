// The walls, and the search for the way round them.
import { math, read } from 'stoa-ecs';
import { Flow, Position, Walls } from './components.js';
import { TILES } from './rules.js';

/** @typedef {import('stoa-ecs').World} World */

const UNREACHED = 0xffff;
const STEPS = [1, -1, TILES, -TILES];

/**
 * A border, and rows of pillars round a clearing.
 * @param {World} world
 */
export function buildWalls(world) {
  world.setResource(Walls);
  world.withResource(Walls, ({ tiles }) => {
    for (let y = 0; y < TILES; y++) {
      for (let x = 0; x < TILES; x++) {
        const isBorder = Math.min(x, y) === 0 || Math.max(x, y) === TILES - 1;
        const isClearing = math.hypot(x - TILES / 2, y - TILES / 2) <= 16;
        const isPillar = x % 12 < 3 && y % 10 < 2 && !isClearing;
        tiles[y * TILES + x] = Number(isBorder || isPillar);
      }
    }
  });
}

/**
 * The steps from each tile to the goal, by a breadth-first search.
 * @param {ArrayLike<number>} walls
 * @param {number} goal
 */
function distancesTo(walls, goal) {
  const distances = new Uint16Array(walls.length).fill(UNREACHED);
  distances[goal] = 0;
  const queue = new Uint16Array(walls.length);
  queue[0] = goal;
  for (let head = 0, tail = 1; head < tail; head++) {
    const tile = queue[head];
    for (let way = 0; way < STEPS.length; way++) {
      const next = tile + STEPS[way];
      if (walls[next] !== 0 || distances[next] !== UNREACHED) continue;
      distances[next] = distances[tile] + 1;
      queue[tail++] = next;
    }
  }
  return distances;
}

/**
 * Points the flow field at an entity, unless it leads to that tile already.
 * @param {World} world
 * @param {import('stoa-ecs').Entity} entity
 */
export function leadFlowTo(world, entity) {
  const position = world.require(entity, Position);
  const goal = (position.y >> 1) * TILES + (position.x >> 1);
  if (world.withResource(read(Flow), (flow) => flow.goal[0] === goal)) return;

  const distances = world.withResource(read(Walls), ({ tiles }) => distancesTo(tiles, goal));
  /** @type {(tile: number, step: number) => number} A wall counts as one step uphill. */
  const heightBeside = (tile, step) => Math.min(distances[tile + step], distances[tile] + 1);
  world.withResource(Flow, (flow) => {
    flow.goal[0] = goal;
    // The first and last rows are all wall, and have no tiles beyond them.
    for (let tile = TILES; tile < distances.length - TILES; tile++) {
      const x = heightBeside(tile, -1) - heightBeside(tile, 1);
      const y = heightBeside(tile, -TILES) - heightBeside(tile, TILES);
      const length = Math.sqrt(x * x + y * y) || 1;
      flow.x[tile] = x / length;
      flow.y[tile] = y / length;
    }
  });
}
