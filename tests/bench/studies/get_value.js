// Reading whole components by handle. Peers that leave storage to their user read its arrays.

import { COUNT, everyday, valuesOf } from '../harness/everyday.js';
import { expectEqual } from '../harness/expect.js';

const scoreOf = (position, health) => position.x + position.y + health.current + health.most;

/** `build(store)` gives a function from an entity to its score. */
function reading(build) {
  return (store, population, over) => {
    const score = build(store);
    const scores = new Float64Array(COUNT);
    population.scores = scores;
    return over((entity, index) => {
      scores[index] = score(entity);
    });
  };
}

export default everyday({
  summary: 'Read a component of two fields.',
  per: 2 * COUNT,
  check(_, { scores }) {
    scores.forEach((score, index) => {
      const { Position, Health } = valuesOf(index);
      expectEqual(score, scoreOf(Position, Health), 'a score');
    });
  },
  peers: {
    bitecs: reading(({ components: { Position, Health } }) => {
      return (at) => Position.x[at] + Position.y[at] + Health.current[at] + Health.most[at];
    }),
    koota: reading(({ components: { Position, Health } }) => {
      return (entity) => scoreOf(entity.get(Position), entity.get(Health));
    }),
    oecs: reading(({ world, components: { Position, Health } }) => {
      return (entity) =>
        world.get_field(entity, Position, 'x') +
        world.get_field(entity, Position, 'y') +
        world.get_field(entity, Health, 'current') +
        world.get_field(entity, Health, 'most');
    }),
  },
  stoa: reading(({ world, components: { Position, Health } }) => {
    return (entity) => scoreOf(world.get(entity, Position), world.get(entity, Health));
  }),
});
