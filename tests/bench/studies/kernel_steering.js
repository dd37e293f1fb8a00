// A crowd follows a flow field. Whoever arrives starts again from home, so the crowd stays spread.

import { createDice, times } from '../harness/data.js';
import {
  checkedAgainst,
  columnReader,
  columnsOf,
  entityReader,
  spawnRows,
} from '../harness/kernels.js';
import { CENTRE, createLevel, levelScope, openPlace, setLevel, TILES } from '../harness/level.js';
import { worldOptions } from '../harness/pool.js';

const COUNT = 100_000;
const DT = 1 / 60;

const code = ({ p, v, walker, dt, Walls, FlowX, FlowY, TILES, CENTRE, resource }) => {
  const tileAt = (x, y) => (y >> 1) * TILES + (x >> 1);
  const tile = tileAt(p.x, p.y);
  v.dx += (resource(FlowX).tiles[tile] * walker.speed - v.dx) * 4 * dt;
  v.dy += (resource(FlowY).tiles[tile] * walker.speed - v.dy) * 4 * dt;
  const x = p.x + v.dx * dt;
  if (resource(Walls).tiles[tileAt(x, p.y)]) v.dx *= -0.5;
  else p.x = x;
  const y = p.y + v.dy * dt;
  if (resource(Walls).tiles[tileAt(p.x, y)]) v.dy *= -0.5;
  else p.y = y;
  if (Math.abs(p.x - CENTRE) + Math.abs(p.y - CENTRE) < 6) {
    p.x = walker.homeX;
    p.y = walker.homeY;
  }
};

function prepare() {
  const level = createLevel();
  const between = createDice();
  const rows = times(COUNT, () => {
    const { x, y } = openPlace(level, between);
    const [dx, dy, speed] = [between(-8, 8), between(-8, 8), between(4, 12)];
    return { x, y, dx, dy, speed, homeX: x, homeY: y };
  });
  const scope = { ...levelScope(level), TILES, CENTRE, dt: DT };
  return { level, rows, advance: (row) => code({ ...scope, p: row, v: row, walker: row }) };
}

function steer({ x, y, dx, dy, speed, homeX, homeY }, { walls, flowX, flowY }, dt) {
  const gain = 4 * dt;
  // V8 reads an imported binding afresh at each use.
  const tiles = TILES;
  const centre = CENTRE;
  for (let row = 0, count = x.length; row < count; row++) {
    let px = x[row];
    let py = y[row];
    let vx = dx[row];
    let vy = dy[row];
    const line = (py >> 1) * tiles;
    const tile = line + (px >> 1);
    const pace = speed[row];
    vx += (flowX[tile] * pace - vx) * gain;
    vy += (flowY[tile] * pace - vy) * gain;
    const nextX = px + vx * dt;
    if (walls[line + (nextX >> 1)] !== 0) vx *= -0.5;
    else px = nextX;
    const nextY = py + vy * dt;
    if (walls[(nextY >> 1) * tiles + (px >> 1)] !== 0) vy *= -0.5;
    else py = nextY;
    if (Math.abs(px - centre) + Math.abs(py - centre) < 6) {
      px = homeX[row];
      py = homeY[row];
    }
    x[row] = px;
    y[row] = py;
    dx[row] = vx;
    dy[row] = vy;
  }
}

export default {
  summary: '100,000 entities steer on a flow field of 128 by 128 tiles, and bounce off walls.',
  unit: 'time',
  browser: true,
  variants: {
    arrays() {
      const { level, rows, advance } = prepare();
      const columns = columnsOf(rows);
      return checkedAgainst(advance, () => steer(columns, level, DT), columnReader(columns));
    },
    async stoa() {
      const library = await import('stoa-ecs');
      const { component, createWorld, read, t } = library;
      const { level, rows, advance } = prepare();
      const Position = component('Position', { x: t.f32, y: t.f32 });
      const Velocity = component('Velocity', { dx: t.f32, dy: t.f32 });
      const Walker = component('Walker', { speed: t.f32, homeX: t.f32, homeY: t.f32 });
      const world = createWorld(worldOptions);
      const entities = spawnRows(library, world, rows, ({ x, y, dx, dy, ...walker }) => [
        Position({ x, y }),
        Velocity({ dx, dy }),
        Walker(walker),
      ]);
      const kernel = world.kernel({
        each: { p: Position, v: Velocity, walker: read(Walker) },
        params: { dt: t.f32 },
        use: { ...setLevel(library, world, level), TILES, CENTRE },
        code,
      });
      const readRows = entityReader(world, entities, [Position, Velocity, Walker]);
      return checkedAgainst(advance, () => kernel.run({ dt: DT }), readRows);
    },
  },
};
