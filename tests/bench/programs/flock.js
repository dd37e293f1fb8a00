// A flock on Stoa: its rules, its start, and what a step must do.

import { createDice, times } from '../harness/data.js';
import { spawnRows } from '../harness/kernels.js';
import { checkedByPairs, stateOfWorld } from '../harness/pairs.js';
import { worldOptions } from '../harness/pool.js';

export const RULES = {
  RADIUS: 10,
  COHESION: 0.01,
  ALIGNMENT: 0.05,
  SEPARATION: 0.1,
  MAX_SPEED: 1,
};
const NEIGHBOURS = 19;
const TIMED_STEPS = 2;

/** The side of the square in which so many birds have the usual number of neighbours. */
export const sideFor = (count) =>
  Math.round(RULES.RADIUS * Math.sqrt((count * Math.PI) / NEIGHBOURS));

/** Rows of birds, scattered evenly over a square. */
export function scatterBirds(count, side) {
  const between = createDice();
  return times(count, () => ({
    x: between(0, side),
    y: between(0, side),
    vx: between(-1, 1),
    vy: between(-1, 1),
  }));
}

function expectedBird({ x, y, vx, vy }, row, period) {
  const { RADIUS, COHESION, ALIGNMENT, SEPARATION, MAX_SPEED } = RULES;
  const shortWay = (offset) => (period ? offset - period * Math.round(offset / period) : offset);
  const near = [];
  for (let other = 0; other < x.length; other++) {
    const dx = shortWay(x[other] - x[row]);
    if (Math.abs(dx) > RADIUS || other === row) continue;
    const dy = shortWay(y[other] - y[row]);
    if (dx * dx + dy * dy <= RADIUS * RADIUS) near.push({ other, dx, dy });
  }
  const steered = (velocities, axis) =>
    near.reduce((velocity, bird) => {
      const pull = bird[axis] * COHESION + (velocities[bird.other] - velocities[row]) * ALIGNMENT;
      const push = (bird[axis] * SEPARATION) / (bird.dx ** 2 + bird.dy ** 2 + 1);
      return velocity + pull / near.length - push;
    }, velocities[row]);
  const wanted = [steered(vx, 'dx'), steered(vy, 'dy')];
  const scale = MAX_SPEED / Math.max(Math.hypot(...wanted), MAX_SPEED);
  const [nextX, nextY] = wanted.map((velocity) => velocity * scale);
  const wrapped = (place) => (period ? place - period * Math.floor(place / period) : place);
  return { x: wrapped(x[row] + nextX), y: wrapped(y[row] + nextY), vx: nextX, vy: nextY };
}

/** A study's variant from a flock's `{ advance, reset, read }`. A period of 0 is open space. */
export function timedFlock(flock, period) {
  return checkedByPairs(flock, TIMED_STEPS, (columns, row) => expectedBird(columns, row, period));
}

const code = (scope) => {
  const { p, v, birds, PERIOD, RADIUS, COHESION, ALIGNMENT, SEPARATION, MAX_SPEED } = scope;
  let count = 0;
  let centreX = 0;
  let centreY = 0;
  let headingX = 0;
  let headingY = 0;
  let pushX = 0;
  let pushY = 0;
  for (const other of birds.within(p, RADIUS)) {
    const closeness = 1 / (other.distanceSquared + 1);
    count++;
    centreX += other.dx;
    centreY += other.dy;
    headingX += other.v.vx;
    headingY += other.v.vy;
    pushX -= other.dx * closeness;
    pushY -= other.dy * closeness;
  }
  if (count > 0) {
    v.vx += (centreX / count) * COHESION + (headingX / count - v.vx) * ALIGNMENT;
    v.vy += (centreY / count) * COHESION + (headingY / count - v.vy) * ALIGNMENT;
    v.vx += pushX * SEPARATION;
    v.vy += pushY * SEPARATION;
  }
  const scale = MAX_SPEED / Math.max(Math.sqrt(v.vx * v.vx + v.vy * v.vy), MAX_SPEED);
  v.vx *= scale;
  v.vy *= scale;
  p.x += v.vx;
  p.y += v.vy;
  if (PERIOD > 0) {
    p.x -= PERIOD * Math.floor(p.x / PERIOD);
    p.y -= PERIOD * Math.floor(p.y / PERIOD);
  }
};

/** A world of these birds. */
export function spawnBirds(library, rows) {
  const { component, createWorld, t } = library;
  const Position = component('Position', { x: t.f32, y: t.f32 });
  const Velocity = component('Velocity', { vx: t.f32, vy: t.f32 });
  const world = createWorld(worldOptions);
  spawnRows(library, world, rows, ({ x, y, vx, vy }) => [Position({ x, y }), Velocity({ vx, vy })]);
  return { world, Position, Velocity };
}

/** Makes the index and the kernel for a world of birds, and returns a step. */
export function flightOf({ world, Position, Velocity }, period) {
  const birds = world.spatial({
    position: Position,
    each: { v: Velocity },
    radius: RULES.RADIUS,
    wrap: period ? { x: period, y: period } : {},
  });
  const kernel = world.kernel({
    each: { p: Position, v: Velocity },
    use: { birds, PERIOD: period, ...RULES },
    code,
  });
  return () => kernel.run();
}

/** A study's variant that flies these birds on Stoa. */
export async function stoaFlock(rows, period) {
  const library = await import('stoa-ecs');
  const flock = spawnBirds(library, rows);
  const advance = flightOf(flock, period);
  const state = stateOfWorld(library, flock.world, [flock.Position, flock.Velocity]);
  return timedFlock({ advance, ...state }, period);
}
