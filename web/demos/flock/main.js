// 50,000 starlings at dusk: one kernel finds neighbours and steers.
import { component, createWorld, t } from 'stoa-ecs';
import { createPool } from 'stoa-ecs/threads';
import { measure, play, pointer, slider } from 'playground';
import { draw } from './draw.js';
import { HEIGHT, WIDTH, zoom } from './sky.js';

const SIGHT = 4;
const xy = { x: t.f32, y: t.f32 };
const Position = component('Position', xy);
const Velocity = component('Velocity', xy);
const pool = await createPool(); // A thread for each core.
const world = createWorld({ components: [Position, Velocity], pool });
world.spawnBatch(50_000, Position, Velocity);

// The index keeps itself current, and sees across the sky's edges.
const flock = world.spatial({
  position: Position,
  each: { v: Velocity },
  radius: SIGHT,
  wrap: { x: WIDTH, y: HEIGHT },
});

// The same place, or the same way, within half a period of 0.
function wrap(value, period) {
  return value - Math.round(value / period) * period;
}

const fly = world.kernel({
  each: { p: Position, v: Velocity },
  params: { dt: t.f32, cohere: t.f32, align: t.f32, ...xy },
  use: { flock, wrap, SIGHT, WIDTH, HEIGHT },
  code: (scope) => {
    const { p, v, dt, cohere, align, x, y, clamp } = scope;
    const { flock, wrap, SIGHT, WIDTH, HEIGHT } = scope;

    // Join the neighbours, fly their way, and keep clear of them.
    const pull = { x: 0, y: 0 };
    const push = { x: 0, y: 0 };
    let seen = 0;
    for (const other of flock.within(p, SIGHT)) {
      pull.x += other.dx * cohere + (other.v.x - v.x) * align;
      pull.y += other.dy * cohere + (other.v.y - v.y) * align;
      const crowding = 60 / (other.distanceSquared + 0.5);
      push.x -= other.dx * crowding;
      push.y -= other.dy * crowding;
      seen++;
    }
    v.x += (pull.x / Math.max(seen, 1) + push.x) * dt;
    v.y += (pull.y / Math.max(seen, 1) + push.y) * dt;

    // Flee the hawk.
    const away = { x: wrap(p.x - x, WIDTH), y: wrap(p.y - y, HEIGHT) };
    const fear = 60 * Math.exp(-Math.hypot(away.x, away.y) / 20);
    v.x += away.x * fear * dt;
    v.y += away.y * fear * dt;

    const speed = Math.max(Math.hypot(v.x, v.y), 1);
    v.x *= clamp(speed, 50, 90) / speed;
    v.y *= clamp(speed, 50, 90) / speed;
    p.x = wrap(p.x + v.x * dt, WIDTH);
    p.y = wrap(p.y + v.y * dt, HEIGHT);
  },
});

const scatter = world.kernel({
  each: { p: Position, v: Velocity },
  use: { WIDTH, HEIGHT },
  code: ({ p, v, WIDTH, HEIGHT, random }) => {
    p.x = (random() - 0.5) * WIDTH;
    p.y = (random() - 0.5) * HEIGHT;
    const heading = 2 * (Math.sin(p.x / 130) + Math.cos(p.y / 110));
    v.x = Math.cos(heading) * 60;
    v.y = Math.sin(heading) * 60;
  },
});

const cohesion = slider('Cohesion', 0, 60, 30);
const alignment = slider('Alignment', 0, 16, 10);

// The hawk follows the pointer, or else hunts alone.
function hawk() {
  const { x, y, over } = pointer;
  const { time } = world;
  return over
    ? { x: x / zoom(), y: y / zoom() }
    : {
        x: Math.sin(time * 0.4) * 300,
        y: Math.sin(time * 0.6) * 170 - 30,
      };
}

world.system({
  name: 'scatter',
  stage: 'startup',
  run: () => scatter.run(),
});
world.system({
  name: 'fly',
  run({ dt }) {
    const rules = { cohere: cohesion.value, align: alignment.value };
    measure('Kernel', () => fly.run({ dt, ...rules, ...hawk() }));
  },
});

play(world, () => draw(world, hawk()));
