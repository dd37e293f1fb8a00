// Each entity replaces its bullet with a new one, which has values of its own.

import { COUNT, everyday, stepOf } from '../harness/everyday.js';
import { expectEqual, expectFields } from '../harness/expect.js';

const xOf = (index, { step }) => index + (step % 64) + 0.5;
const speedOf = (index) => (index % 9) - 4.25;

/** `build(store, clock)` gives a library's `spawn(index)` and `despawn(entity)`, and may `flush`. */
export function firing(build) {
  return (store, population, over) => {
    const clock = { step: 0 };
    const { spawn, despawn, flush = () => {} } = build(store, clock);
    // As many again stay, so that the bullets' table is never emptied or moved whole.
    const bullets = population.entities.flatMap((_, index) => {
      spawn(index);
      return [spawn(index)];
    });
    flush();
    population.bullets = bullets;
    const despawnAll = over((_, index) => despawn(bullets[index]));
    const spawnAll = over((_, index) => (bullets[index] = spawn(index)));
    return stepOf(clock, despawnAll, flush, spawnAll, flush);
  };
}

export function checkBullets(store, { bullets }, step) {
  expectEqual(store.holders('Position').length, 3 * COUNT, 'the number of entities');
  bullets.forEach((bullet, index) => {
    expectFields(store, bullet, 'Position', { x: xOf(index, { step }), y: index });
    expectFields(store, bullet, 'Velocity', { dx: speedOf(index), dy: 1.5 });
  });
}

/** `target` is a world or a command buffer. */
export function spawnInto(target, { Position, Velocity }, clock) {
  return (index) =>
    target.spawn(
      Position({ x: xOf(index, clock), y: index }),
      Velocity({ dx: speedOf(index), dy: 1.5 }),
    );
}

function writeColumns({ Position, Velocity }, entity, index, clock) {
  Position.x[entity] = xOf(index, clock);
  Position.y[entity] = index;
  Velocity.dx[entity] = speedOf(index);
  Velocity.dy[entity] = 1.5;
  return entity;
}

export const peers = {
  bitecs: firing(({ library, world, components }, clock) => ({
    spawn(index) {
      const entity = library.addEntity(world);
      library.addComponent(world, entity, components.Position);
      library.addComponent(world, entity, components.Velocity);
      return writeColumns(components, entity, index, clock);
    },
    despawn: (entity) => library.removeEntity(world, entity),
  })),
  koota: firing(({ world, components }, clock) => ({
    spawn: spawnInto(world, components, clock),
    despawn: (entity) => entity.destroy(),
  })),
  miniplex: firing(({ world }, clock) => ({
    spawn: (index) =>
      world.add({
        Position: { x: xOf(index, clock), y: index },
        Velocity: { dx: speedOf(index), dy: 1.5 },
      }),
    despawn: (entity) => world.remove(entity),
  })),
  oecs: firing(({ world, components: { Position, Velocity } }, clock) => ({
    spawn(index) {
      const entity = world.create_entity();
      world.add_components(entity, [
        { def: Position, values: { x: xOf(index, clock), y: index } },
        { def: Velocity, values: { dx: speedOf(index), dy: 1.5 } },
      ]);
      return entity;
    },
    despawn: (entity) => world.destroy_entity_deferred(entity),
    flush: () => world.flush(),
  })),
  piecs: firing(({ world, components }, clock) => {
    const archetype = world.prefabricate([components.Position, components.Velocity]);
    return {
      spawn: (index) => writeColumns(components, world.createEntity(archetype), index, clock),
      despawn: (entity) => world.deleteEntity(entity),
    };
  }),
};

export default everyday({
  summary: 'Despawn one entity, and spawn one with two components of its own values.',
  check: checkBullets,
  peers,
  stoa: firing(({ world, components }, clock) => ({
    spawn: spawnInto(world, components, clock),
    despawn: (entity) => world.despawn(entity),
  })),
});
