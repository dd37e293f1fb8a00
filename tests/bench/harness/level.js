// A square level with pillars, and the flow field that leads to its centre.

export const TILES = 128;
/** In world units, of which a tile has two a side. */
export const CENTRE = TILES + 1;

export const tileAt = (x, y) => (y >> 1) * TILES + (x >> 1);

function isWall(tile) {
  const [column, row] = [tile % TILES, Math.floor(tile / TILES)];
  const isEdge = Math.min(column, row) === 0 || Math.max(column, row) === TILES - 1;
  return isEdge || (column % 12 < 3 && row % 10 < 2);
}

/** The number of moves from each open tile to the centre. */
function distancesIn(walls) {
  const distances = new Array(walls.length).fill(Infinity);
  const queue = [tileAt(CENTRE, CENTRE)];
  distances[queue[0]] = 0;
  for (const tile of queue) {
    for (const next of [tile - 1, tile + 1, tile - TILES, tile + TILES]) {
      if (walls[next] === 0 && distances[next] === Infinity) {
        distances[next] = distances[tile] + 1;
        queue.push(next);
      }
    }
  }
  return distances;
}

/** Returns `walls`, `flowX` and `flowY`, each a typed array by tile. */
export function createLevel() {
  const walls = Uint8Array.from({ length: TILES * TILES }, (_, tile) => Number(isWall(tile)));
  const flowX = new Float32Array(walls.length);
  const flowY = new Float32Array(walls.length);
  const distances = distancesIn(walls);
  distances.forEach((distance, tile) => {
    if (distance === Infinity) return;
    const beside = (offset) => Math.min(distances[tile + offset], distance + 1);
    const [x, y] = [beside(-1) - beside(1), beside(-TILES) - beside(TILES)];
    const length = Math.hypot(x, y) || 1;
    flowX[tile] = x / length;
    flowY[tile] = y / length;
  });
  return { walls, flowX, flowY };
}

/** A place outside the walls, drawn with `between(low, high)`. */
export function openPlace({ walls }, between) {
  for (;;) {
    const [x, y] = [between(0, 2 * TILES), between(0, 2 * TILES)].map(Math.fround);
    if (walls[tileAt(x, y)] === 0) return { x, y };
  }
}

/** Gives a Stoa world the level as resources, and returns their components. */
export function setLevel({ component, t }, world, { walls, flowX, flowY }) {
  const set = (name, type, tiles) => {
    const Grid = component(name, { tiles: t.array(type, tiles.length) });
    world.setResource(Grid({ tiles: [...tiles] }));
    return Grid;
  };
  return {
    Walls: set('Walls', t.u8, walls),
    FlowX: set('FlowX', t.f32, flowX),
    FlowY: set('FlowY', t.f32, flowY),
  };
}

/** What those components and `resource` stand for when a kernel's code runs as JavaScript. */
export function levelScope({ walls, flowX, flowY }) {
  return { Walls: walls, FlowX: flowX, FlowY: flowY, resource: (tiles) => ({ tiles }) };
}
