// The walls and the flow field of the bitECS game. The field is a cache, so snapshots leave it out.

import * as rules from '../../../examples/survivors/rules.js';

const { TILES } = rules;
const UNREACHED = 0xffff;
const STEPS = Int32Array.of(1, -1, TILES, -TILES);

const walls = new Uint8Array(TILES * TILES).map((_, tile) => {
  const x = tile % TILES;
  const y = Math.floor(tile / TILES);
  const isBorder = Math.min(x, y) === 0 || Math.max(x, y) === TILES - 1;
  const isClearing = Math.hypot(x - TILES / 2, y - TILES / 2) <= 16;
  return Number(isBorder || (x % 12 < 3 && y % 10 < 2 && !isClearing));
});
const flowX = new Float32Array(walls.length);
const flowY = new Float32Array(walls.length);
const distances = new Uint16Array(walls.length).fill(UNREACHED);
const queue = new Uint16Array(walls.length);

export const map = { walls, flowX, flowY };

/** Points the flow field at a tile, unless it leads there already. */
export function leadFlowTo(goal) {
  if (distances[goal] === 0) return;
  distances.fill(UNREACHED);
  distances[goal] = 0;
  queue[0] = goal;
  for (let head = 0, tail = 1; head < tail; head++) {
    const tile = queue[head];
    const uphill = distances[tile] + 1;
    for (let way = 0; way < 4; way++) {
      const next = tile + STEPS[way];
      if (walls[next] !== 0 || distances[next] !== UNREACHED) continue;
      distances[next] = uphill;
      queue[tail++] = next;
    }
    const x = Math.min(distances[tile - 1], uphill) - Math.min(distances[tile + 1], uphill);
    const y = Math.min(distances[tile - TILES], uphill) - Math.min(distances[tile + TILES], uphill);
    const scale = 1 / (Math.sqrt(x * x + y * y) || 1);
    flowX[tile] = x * scale;
    flowY[tile] = y * scale;
  }
}
