// Work on many tables, for each table; and a walk beside many that are empty.

import { expectEqual } from '../harness/expect.js';
import { createTables, scaling } from '../harness/scaling.js';

/** Times `work(stoa, tables)` once in each of several fresh worlds. */
function inFreshWorld(work, check) {
  return (stoa, count) => {
    let tables;
    let result;
    return {
      reset() {
        tables?.world.dispose();
        tables = createTables(stoa, count);
      },
      step: () => (result = work(stoa, tables)),
      per: count,
      check: () => expectEqual(check(tables, result), count, 'the number of entities'),
    };
  };
}

const newView = inFreshWorld(
  (_, { world, Position }) => world.view(Position).count,
  (_, count) => count,
);

const firstSnapshot = inFreshWorld(
  (_, { world }) => world.snapshot(),
  ({ world }, snapshot) => {
    world.clear();
    world.restore(snapshot);
    return world.size;
  },
);

const viewAdd = inFreshWorld(
  ({ component }, { world, Position }) => world.view(Position).add(component('Marked')),
  ({ world }) => world.count('Marked'),
);

function walkBesideEmpty(stoa, count) {
  const { world, Position, entities } = createTables(stoa, count + 1);
  const view = world.view(Position);
  expectEqual(view.count, count + 1, 'the size of the view');
  let visits = 0;
  entities.slice(1).forEach((entity) => world.despawn(entity));
  const visit = (chunk) => void (visits += chunk.count);
  return {
    step: () => view.chunks(visit),
    check: (steps) => expectEqual(visits, steps, 'the number of visits'),
  };
}

export default scaling('The cost for each of 30,000 tables; one walk beside 10,000 empty ones.', {
  'new view': [30_000, newView],
  'first snapshot': [30_000, firstSnapshot],
  'view.add': [30_000, viewAdd],
  'walk beside empty tables': [10_000, walkBesideEmpty],
});
