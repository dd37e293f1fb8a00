// The systems that keep the score: gems are collected, and hazards cost lives.
import { having, read, t, Transform } from 'stoa-ecs';
import { Burst, Colour, Gem, Hazard, Player, Progress } from './components.js';
import { BODY_RADIUS, playerPosition } from './motion.js';

const SHIELD_SECONDS = 2;

/** @typedef {import('stoa-ecs').World} World */

/** @param {World} world */
export function addRules(world) {
  const findGems = world.kernel({
    each: { gem: read(Transform) },
    filter: [having(Gem)],
    params: { x: t.f32, z: t.f32 },
    code: ({ gem, x, z, collect }) => {
      if (Math.hypot(gem.position.x - x, gem.position.z - z) < 1.1) collect('reached');
    },
  });
  world.system({
    name: 'collect',
    run({ dt }) {
      const { x, z } = playerPosition(world);
      findGems.run({ x, z });
      const reached = findGems.entities('reached');
      for (const gem of reached) {
        emitBurst(world, gem);
        world.despawn(gem);
      }
      const { gems, seconds } = world.requireResource(Progress);
      world.patchResource(Progress, { gems: gems + reached.length, seconds: seconds + dt });
    },
  });

  const matrix = new Float32Array(16);
  world.system({
    name: 'hurt',
    run() {
      world.view(Player, read(Transform)).each((entity, player, { position }) => {
        world.view(read(Hazard)).each((hazard, { radius }) => {
          // A sentry's orbs are its children, so their own positions are relative to it.
          world.worldMatrix(hazard, matrix);
          const distance = Math.hypot(matrix[12] - position.x, matrix[14] - position.z);
          if (player.shieldedFor > 0 || distance > radius + BODY_RADIUS) return;
          player.shieldedFor = SHIELD_SECONDS;
          world.patchResource(Progress, { lives: world.requireResource(Progress).lives - 1 });
          emitBurst(world, entity);
        });
      });
    },
  });
}

/**
 * A burst in the place and the colour of an entity.
 * @param {World} world
 * @param {import('stoa-ecs').Entity} source
 */
function emitBurst(world, source) {
  const { position } = world.require(source, Transform);
  world.emit(Burst({ position, colour: world.require(source, Colour) }));
}
