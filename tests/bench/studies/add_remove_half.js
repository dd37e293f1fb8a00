// add_remove as a game has it: part of a table moves, and each entity gets a value of its own.

import { shuffledIndices } from '../harness/data.js';
import { COUNT, everyday, stepOf, valuesOf } from '../harness/everyday.js';
import { expectEqual, expectFields } from '../harness/expect.js';

const isChosen = shuffledIndices(COUNT).map((rank) => rank < COUNT / 2);
const damageOf = (index, { step }) => (index % 50) + (step % 64) + 0.5;

/** `build(store, clock)` gives a library's `add(entity, index)` and `remove(entity)`. */
function burning(build) {
  return (store, _, over) => {
    const clock = { step: 0 };
    const { add, remove } = build(store, clock);
    const addAll = over((entity, index) => isChosen[index] && add(entity, index));
    const removeAll = over((entity, index) => isChosen[index] && remove(entity));
    addAll();
    return stepOf(clock, removeAll, addAll);
  };
}

function writeColumns(Burning, entity, index, clock) {
  Burning.damage[entity] = damageOf(index, clock);
  Burning.left[entity] = index;
}

export default everyday({
  summary: 'Remove a component from a random half of a table, and add it with a value for each.',
  per: COUNT / 2,
  check(store, { entities }, step) {
    expectEqual(store.holders('Burning').length, COUNT / 2, 'the number that burn');
    entities.forEach((entity, index) => {
      expectFields(store, entity, 'Position', valuesOf(index).Position);
      if (isChosen[index]) {
        expectFields(store, entity, 'Burning', { damage: damageOf(index, { step }), left: index });
      }
    });
  },
  peers: {
    bitecs: burning(({ library, world, components: { Burning } }, clock) => ({
      add(entity, index) {
        library.addComponent(world, entity, Burning);
        writeColumns(Burning, entity, index, clock);
      },
      remove: (entity) => library.removeComponent(world, entity, Burning),
    })),
    koota: burning(({ components: { Burning } }, clock) => ({
      add: (entity, index) => entity.add(Burning({ damage: damageOf(index, clock), left: index })),
      remove: (entity) => entity.remove(Burning),
    })),
    miniplex: burning(({ world }, clock) => ({
      add: (entity, index) =>
        world.addComponent(entity, 'Burning', { damage: damageOf(index, clock), left: index }),
      remove: (entity) => world.removeComponent(entity, 'Burning'),
    })),
    oecs: burning(({ world, components: { Burning } }, clock) => ({
      add: (entity, index) =>
        world.add_component(entity, Burning, { damage: damageOf(index, clock), left: index }),
      remove: (entity) => world.remove_component(entity, Burning),
    })),
    piecs: burning(({ world, components }, clock) => {
      const { Burning, ...others } = components;
      const without = world.prefabricate(Object.values(others));
      const withBurning = world.prefabricate(Object.values(components));
      return {
        add(entity, index) {
          world.transformEntity(entity, withBurning);
          writeColumns(Burning, entity, index, clock);
        },
        remove: (entity) => world.transformEntity(entity, without),
      };
    }),
  },
  stoa: burning(({ world, components: { Burning } }, clock) => ({
    add: (entity, index) =>
      world.add(entity, Burning({ damage: damageOf(index, clock), left: index })),
    remove: (entity) => world.remove(entity, Burning),
  })),
});
