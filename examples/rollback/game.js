// A duel between two ships. All its state is in the world, and it knows nothing of the network.
import { component, createWorld, math, read, t } from 'stoa-ecs';

/** An input is a set of these bits. */
export const BUTTONS = { left: 1, right: 2, fire: 4 };

const Body = component('Body', { x: t.f32, y: t.f32, heading: t.f32, speed: t.f32 });
const Ship = component('Ship', { player: t.u8, buttons: t.u8, hitsTaken: t.u32 });
const Shot = component('Shot', { player: t.u8, life: t.f32(1) });

/** Every peer makes the same world: the same id, seed and systems. */
export function createGame() {
  const world = createWorld({ components: [Body, Ship, Shot], id: 1, seed: 7 });
  world.spawn(Ship({ player: 0 }), Body({ x: 5, y: 10, speed: 4 }));
  world.spawn(Ship({ player: 1 }), Body({ x: 15, y: 10, heading: 3, speed: 4 }));

  const move = world.kernel({
    each: { body: Body },
    params: { dt: t.f32 },
    code: ({ body, dt }) => {
      body.x = (body.x + Math.cos(body.heading) * body.speed * dt + 20) % 20;
      body.y = (body.y + Math.sin(body.heading) * body.speed * dt + 20) % 20;
    },
  });
  const age = world.kernel({
    each: { shot: Shot },
    params: { dt: t.f32 },
    code: ({ shot, dt, despawn }) => {
      shot.life -= dt;
      if (shot.life <= 0) despawn();
    },
  });

  world.system({
    name: 'pilot',
    run({ dt, tick }) {
      world.view(read(Ship), Body).each((_, { player, buttons }, body) => {
        if (buttons & BUTTONS.left) body.heading += 3 * dt;
        if (buttons & BUTTONS.right) body.heading -= 3 * dt;
        if (buttons & BUTTONS.fire && tick % 4 === 0) {
          // Math.random() would differ between peers, and between a tick and its replay.
          const heading = body.heading + (world.random() - 0.5) * 0.2;
          world.spawn(Shot({ player }), Body({ x: body.x, y: body.y, heading, speed: 15 }));
        }
      });
    },
  });
  world.system({ name: 'move', run: ({ dt }) => move.run({ dt }) });
  world.system({ name: 'age', run: ({ dt }) => age.run({ dt }) });
  world.system({
    name: 'hit',
    run() {
      world.view(Ship, read(Body)).each((_, ship, target) => {
        world.view(read(Shot), read(Body)).each((entity, shot, body) => {
          // Engines round Math.hypot differently; `math` has the same bits in all of them.
          if (shot.player !== ship.player && math.hypot(body.x - target.x, body.y - target.y) < 1) {
            ship.hitsTaken++;
            world.despawn(entity);
          }
        });
      });
    },
  });
  return world;
}

/**
 * Plays one tick.
 * @param {import('stoa-ecs').World} world
 * @param {number[]} inputs one for each player
 */
export function play(world, inputs) {
  world.view(Ship).each((_, ship) => {
    ship.buttons = inputs[ship.player];
  });
  world.step(1 / 60);
}

/**
 * The hits that each player has taken.
 * @param {import('stoa-ecs').World} world
 */
export function hitsTaken(world) {
  return world.query({ components: [Ship] }).map((row) => row.Ship.hitsTaken);
}
