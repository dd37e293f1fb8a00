// Calls whose cost must not follow the number of entities, or of elements.

import { times } from '../harness/data.js';
import { expectEqual } from '../harness/expect.js';
import { createCrowd, scaling } from '../harness/scaling.js';

function first(stoa, count) {
  const { world, Position } = createCrowd(stoa, count);
  let found;
  return {
    step: () => (found = world.first(Position)),
    check: () => expectEqual(found.x, 0, 'the first x'),
  };
}

/** The first entity goes and comes back, so the answer cannot just be remembered. */
function firstAfterChange(stoa, count) {
  const { world, Position, entities } = createCrowd(stoa, count);
  let total = 0;
  return {
    step() {
      world.remove(entities[0], Position);
      total += world.first(Position).x;
      world.add(entities[0], Position({ x: 2 }));
      total += world.first(Position).x;
    },
    per: 2,
    check: (steps) => expectEqual(total, 3 * steps, 'the total of the first x'),
  };
}

function readAfterSpawn(stoa, count) {
  const { world, Position } = createCrowd(stoa, count);
  const reader = world.view(Position).changes();
  let latest = world.spawn(Position);
  let seen = -1;
  reader.read();
  return {
    step() {
      world.despawn(latest);
      latest = world.spawn(Position({ x: seen % 100 }));
      const { added, changed, removed } = reader.read();
      seen += added.length + changed.length + removed.length;
    },
    check: (steps) => expectEqual(seen + 1, 2 * steps, 'the number of changes'),
  };
}

function listElement({ component, createWorld, t }, length) {
  const Path = component('Path', t.list(t.f32));
  const world = createWorld();
  world.spawn(Path(times(length, (index) => index)));
  const view = world.view(Path);
  let total = 0;
  const sum = (_, path) => {
    total = 0;
    for (let index = 0; index < path.value.length; index++) {
      total += path.value[index];
    }
  };
  return {
    step: () => view.each(sum),
    per: length,
    check: () => expectEqual(total, (length * (length - 1)) / 2, 'the sum'),
  };
}

export default scaling('One call among 100,000 entities; one element of 3,000.', {
  first: [100_000, first],
  'first after a change': [100_000, firstAfterChange],
  'read after a spawn and a despawn': [100_000, readAfterSpawn],
  'list element on a cursor': [3000, listElement],
});
