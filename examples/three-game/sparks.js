// Throws sparks for each burst, whichever system emitted it and whenever.
import { Transform } from 'stoa-ecs';
import { Box, Burst, Colour, Spark, Velocity } from './components.js';

/** @param {import('stoa-ecs').World} world */
export function addSparks(world) {
  const scatter = () => (world.random() - 0.5) * 9;
  world.system({
    name: 'throw sparks',
    receives: [Burst],
    run({ receive }) {
      for (const { position, colour } of receive(Burst)) {
        const look = [Box, Colour(colour), Transform({ position, scale: { x: 0, y: 0, z: 0 } })];
        world.spawnBatch(
          Array.from({ length: 40 }, () => [
            look,
            Velocity({ x: scatter(), z: scatter() }),
            Spark({ rise: 5 + scatter() }),
          ]),
        );
      }
    },
  });
}
