// Writing some fields of a component by handle.

import { COUNT, everyday, stepOf, valuesOf } from '../harness/everyday.js';
import { expectFields } from '../harness/expect.js';

/** `build(store)` gives a function that sets `Position.x` and `Health.current`. */
function patching(build) {
  return (store, _, over) => {
    const clock = { step: 0 };
    const write = build(store);
    const writeAll = over((entity, index) => {
      write(entity, index + (clock.step % 64) + 0.25, (index + clock.step) % 100);
    });
    return stepOf(clock, writeAll);
  };
}

export default everyday({
  summary: 'Write one field of a component that has two.',
  per: 2 * COUNT,
  check(store, { entities }, step) {
    entities.forEach((entity, index) => {
      const { Position, Health } = valuesOf(index);
      expectFields(store, entity, 'Position', { ...Position, x: index + (step % 64) + 0.25 });
      expectFields(store, entity, 'Health', { ...Health, current: (index + step) % 100 });
    });
  },
  peers: {
    bitecs: patching(({ components: { Position, Health } }) => (entity, x, current) => {
      Position.x[entity] = x;
      Health.current[entity] = current;
    }),
    koota: patching(({ components: { Position, Health } }) => (entity, x, current) => {
      entity.set(Position, { x });
      entity.set(Health, { current });
    }),
    oecs: patching(({ world, components: { Position, Health } }) => (entity, x, current) => {
      world.set_field(entity, Position, 'x', x);
      world.set_field(entity, Health, 'current', current);
    }),
  },
  stoa: patching(({ world, components: { Position, Health } }) => (entity, x, current) => {
    world.patch(entity, Position, { x });
    world.patch(entity, Health, { current });
  }),
});
