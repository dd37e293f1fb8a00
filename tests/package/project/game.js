// The program that every environment runs: it loads a scene, steps a kernel, and reads the result
// through the ambient `ecs`. It has no top-level await, so that it can take any module format.
import { component, createWorld, loadScene, t, without } from 'stoa-ecs';
import 'stoa-ecs/ambient';

const Position = component('Position', { x: t.f32, y: t.f32 });
const Velocity = component('Velocity', { x: t.f32, y: t.f32 });
const Frozen = component('Frozen');

function advance(place, speed, time) {
  return place + speed * time;
}

/** Plays one step of a level, given its address or a response. */
export async function play(level) {
  const world = createWorld({ components: [Position, Velocity, Frozen] });
  world.instantiate(await loadScene(level));
  world.spawn(Position({ x: 1 }), Velocity({ x: 2, y: 3 }));

  const move = world.kernel({
    each: { p: Position, v: Velocity },
    filter: [without(Frozen)],
    params: { dt: t.f32 },
    use: { advance },
    code: ({ p, v, dt, advance }) => {
      p.x = advance(p.x, v.x, dt);
      p.y = advance(p.y, v.y, dt);
    },
  });
  let rows;
  world.system({ name: 'move', run: ({ dt }) => move.run({ dt }) });
  world.system({
    name: 'report',
    run: () => {
      rows = globalThis.ecs.query({ components: ['Position'] });
    },
  });
  world.step(1 / 60);
  return { compiled: move.compiled, rows: rows.map((row) => [row.id, row.Position]) };
}
