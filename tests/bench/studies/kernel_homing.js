// Missiles turn towards random targets. Some targets are dead, and others have taken their slots.

import { createDice, times } from '../harness/data.js';
import { checkedAgainst, entityReader, spawnRows } from '../harness/kernels.js';
import { worldOptions } from '../harness/pool.js';

const COUNT = 100_000;
const DT = 1 / 60;

const code = ({ p, v, missile, dt, Position, at }) => {
  const prey = at(missile.target, Position);
  if (prey) {
    const x = prey.x - p.x;
    const y = prey.y - p.y;
    const scale = missile.speed / Math.sqrt(x * x + y * y + 1);
    v.dx += (x * scale - v.dx) * dt;
    v.dy += (y * scale - v.dy) * dt;
  }
  p.x += v.dx * dt;
  p.y += v.dy * dt;
};

function prepare() {
  const between = createDice();
  const place = () => ({ x: Math.fround(between(0, 1000)), y: Math.fround(between(0, 1000)) });
  const targets = times(COUNT, () => ({ place: place(), dies: between(0, 1) < 0.1 }));
  const rows = times(COUNT, () => ({
    ...place(),
    dx: between(-9, 9),
    dy: between(-9, 9),
    speed: Math.fround(between(4, 12)),
    target: Math.floor(between(0, COUNT)),
  }));
  const at = (target) => (targets[target].dies ? undefined : targets[target].place);
  const advance = (row, index) => code({ p: row, v: row, missile: rows[index], dt: DT, at });
  return { targets, rows, advance };
}

/** Despawns the targets that die, and spawns as many others. */
function replaceDead(targets, handles, despawn, spawn) {
  const dead = handles.filter((_, index) => targets[index].dies);
  dead.forEach((entity) => despawn(entity));
  dead.forEach(() => spawn({ x: -1000, y: -1000 }));
}

function home(entities, { Position, Velocity, Missile }, generations, dt) {
  const { x, y } = Position;
  const { dx, dy } = Velocity;
  const { speed, target, generation } = Missile;
  for (let index = 0, count = entities.length; index < count; index++) {
    const entity = entities[index];
    const prey = target[entity];
    const px = x[entity];
    const py = y[entity];
    let vx = dx[entity];
    let vy = dy[entity];
    if (generations[prey] === generation[entity]) {
      const towardsX = x[prey] - px;
      const towardsY = y[prey] - py;
      const scale = speed[entity] / Math.sqrt(towardsX * towardsX + towardsY * towardsY + 1);
      dx[entity] = vx += (towardsX * scale - vx) * dt;
      dy[entity] = vy += (towardsY * scale - vy) * dt;
    }
    x[entity] = px + vx * dt;
    y[entity] = py + vy * dt;
  }
}

export default {
  summary: '100,000 entities home on random targets, of which a tenth are dead.',
  unit: 'time',
  browser: true,
  variants: {
    async bitecs() {
      const { createStore } = await import('../libraries/bitecs.js');
      const { targets, rows, advance } = prepare();
      const schema = {
        Position: { x: 'f32', y: 'f32' },
        Velocity: { dx: 'f32', dy: 'f32' },
        Missile: { speed: 'f32', target: 'i32', generation: 'i32' },
      };
      const store = createStore(schema, 2 * COUNT);
      const { components } = store;
      // An array of its own is quicker than the library's `entityExists`.
      const generations = new Int32Array(2 * COUNT + 1);
      const spawn = (place) => store.spawn({ Position: place });
      const despawn = (entity) => {
        store.despawn(entity);
        generations[entity]++;
      };
      const handles = targets.map(({ place }) => spawn(place));
      const entities = rows.map(({ x, y, dx, dy, speed, target }) =>
        store.spawn({
          Position: { x, y },
          Velocity: { dx, dy },
          Missile: { speed, target: handles[target], generation: generations[handles[target]] },
        }),
      );
      replaceDead(targets, handles, despawn, spawn);
      const missiles = store.select(...Object.values(components));
      const step = () => home(missiles(), components, generations, DT);
      return checkedAgainst(advance, step, entityReader(store, entities, ['Position', 'Velocity']));
    },
    async stoa() {
      const library = await import('stoa-ecs');
      const { component, createWorld, read, t } = library;
      const { targets, rows, advance } = prepare();
      const Position = component('Position', { x: t.f32, y: t.f32 });
      const Velocity = component('Velocity', { dx: t.f32, dy: t.f32 });
      const Missile = component('Missile', { speed: t.f32, target: t.entity });
      const world = createWorld(worldOptions);
      const handles = spawnRows(library, world, targets, ({ place }) => [Position(place)]);
      const entities = spawnRows(library, world, rows, ({ x, y, dx, dy, speed, target }) => [
        Position({ x, y }),
        Velocity({ dx, dy }),
        Missile({ speed, target: handles[target] }),
      ]);
      const spawn = (place) => world.spawn(Position(place));
      replaceDead(targets, handles, (entity) => world.despawn(entity), spawn);
      const kernel = world.kernel({
        each: { p: Position, v: Velocity, missile: read(Missile) },
        params: { dt: t.f32 },
        use: { Position },
        code,
      });
      const readRows = entityReader(world, entities, [Position, Velocity]);
      return checkedAgainst(advance, () => kernel.run({ dt: DT }), readRows);
    },
  },
};
