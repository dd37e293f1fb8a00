// Starlings at dusk: JavaScript finds neighbours, a kernel steers.
import { component, createWorld, t } from 'stoa-ecs';
import { play, pointer, slider } from 'playground';
import { draw } from './draw.js';
import { watchNeighbours } from './neighbours.js';

const xy = { x: t.f32, y: t.f32 };
const Position = component('Position', xy);
const Velocity = component('Velocity', xy);
const Seen = component('Seen', { centre: xy, heading: xy, crowd: xy });
const world = createWorld({ components: [Position, Velocity, Seen] });
world.spawnBatch(3000, Position, Velocity, Seen);

const steer = world.kernel({
  each: { p: Position, v: Velocity, seen: Seen },
  params: { dt: t.f32, cohere: t.f32, align: t.f32, ...xy },
  code: ({ p, v, seen, dt, cohere, align, x, y, clamp }) => {
    // Join the neighbours, fly their way, and keep clear of them.
    let ax = seen.centre.x * cohere + seen.heading.x * align;
    let ay = seen.centre.y * cohere + seen.heading.y * align;
    ax -= seen.crowd.x * 700;
    ay -= seen.crowd.y * 700;

    // Flee the hawk, and stay over the roost.
    const fear = 60 * Math.exp(-Math.hypot(p.x - x, p.y - y) / 45);
    const far = Math.pow(Math.hypot(p.x / 450, (p.y + 40) / 250), 3);
    v.x += (ax + (p.x - x) * fear - p.x * far * 0.25) * dt;
    v.y += (ay + (p.y - y) * fear - p.y * far * 0.5) * dt;

    const speed = Math.max(Math.hypot(v.x, v.y), 1);
    v.x *= clamp(speed, 110, 190) / speed;
    v.y *= clamp(speed, 110, 190) / speed;
    p.x += v.x * dt;
    p.y += v.y * dt;
  },
});

const scatter = world.kernel({
  each: { p: Position, v: Velocity },
  code: ({ p, v, random }) => {
    const angle = random() * 2 * Math.PI;
    const reach = 0.4 + random() * 0.6;
    p.x = Math.cos(angle) * reach * 380;
    p.y = Math.sin(angle) * reach * 200 - 30;
    v.x = -Math.sin(angle) * 150;
    v.y = Math.cos(angle) * 90;
  },
});

const cohesion = slider('Cohesion', 0, 16, 3);
const alignment = slider('Alignment', 0, 12, 5);

// The hawk follows the pointer, or else hunts alone.
function hawk() {
  const { x, y, over } = pointer;
  const { time } = world;
  return over
    ? { x, y }
    : {
        x: Math.sin(time * 0.6) * 380,
        y: Math.sin(time * 0.9) * 170 - 30,
      };
}

world.system({
  name: 'scatter',
  stage: 'startup',
  run: () => scatter.run(),
});
world.system({ name: 'watch', run: () => watchNeighbours(world) });
world.system({
  name: 'steer',
  run: ({ dt }) =>
    steer.run({
      dt,
      cohere: cohesion.value,
      align: alignment.value,
      ...hawk(),
    }),
});

play(world, () => draw(world, hawk()));
