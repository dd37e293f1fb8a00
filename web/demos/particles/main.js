// Half a million particles, moved by a kernel or by a JS loop.
import { component, createWorld, t } from 'stoa-ecs';
import { createPool } from 'stoa-ecs/threads';
import { choice, measure, play, pointer, slider } from 'playground';
import { draw } from './draw.js';
import { flowInJavaScript } from './loop.js';

const Position = component('Position', { x: t.f32, y: t.f32 });
const Spark = component('Spark', { age: t.f32, dx: t.f32, dy: t.f32 });
const pool = await createPool(); // A thread for each core.
const world = createWorld({ components: [Position, Spark], pool });
world.spawnBatch(500_000, Position, Spark);

// Stoa compiles this to WebAssembly SIMD. Change a number!
const flow = world.kernel({
  each: { p: Position, s: Spark },
  params: { dt: t.f32, time: t.f32, wind: t.f32, x: t.f32, y: t.f32 },
  code: ({ p, s, dt, time, wind, x, y, sin, cos }) => {
    s.age += dt;
    const u = p.x / 90;
    const v = p.y / 90;
    const gustX = sin(v + time * 0.6) + sin(u + v * 2 - time) / 2;
    const gustY = cos(u - time * 0.5) + sin(u * 2 - v) / 3;
    p.x += (s.dx * 80 + gustX * wind) * dt;
    p.y += (s.dy * 60 + gustY * wind) * dt;
    if (s.age > 6) {
      s.age -= 6;
      p.x = x + s.dx * 90;
      p.y = y + s.dy * 90;
    }
  },
});

// Columns are typed arrays. This lays the sparks out as a sunflower.
const sparks = world.view(Position, Spark);
sparks.chunks(({ count }, { x, y }, { age, dx, dy }) => {
  for (let i = 0; i < count; i++) {
    age[i] = (i / count) * 6;
    dx[i] = Math.cos(i * 2.39996323);
    dy[i] = Math.sin(i * 2.39996323);
    x[i] = dx[i] * (90 + age[i] * 80);
    y[i] = dy[i] * (90 + age[i] * 60);
  }
});

const engine = choice('Engine', 'Kernel', 'JS loop');
const wind = slider('Wind', 0, 200, 70);

world.system({
  name: 'flow',
  run({ dt, tick }) {
    const { x, y } = pointer.down ? pointer : { x: 0, y: 0 };
    const params = { dt, time: world.time, wind: wind.value, x, y };
    // The two take turns at first, so that both have a time to show.
    if (tick <= 16 ? tick % 2 : engine.value === 'Kernel') {
      measure('Kernel', () => flow.run(params));
    } else {
      measure('JS loop', () => flowInJavaScript(sparks, params));
    }
  },
});

play(world, () => draw(world));
