// Ordering many systems, and moving an entity in a world with many subscriptions.

import { shuffledIndices, times } from '../harness/data.js';
import { expectEqual } from '../harness/expect.js';
import { createCrowd, scaling } from '../harness/scaling.js';

/** Each system follows two earlier ones, and they are added in a random order. */
function ordering({ createWorld }, count) {
  const indices = shuffledIndices(count);
  const nameOf = (index) => `system ${index}`;
  let world;
  let order;
  return {
    reset() {
      world?.dispose();
      world = createWorld();
    },
    step() {
      for (const index of indices) {
        const after = index === 0 ? [] : [nameOf(index - 1), nameOf(index >> 1)];
        world.system({ name: nameOf(index), after, run() {} });
      }
      order = world.systemOrder();
    },
    per: count,
    check: () => expectEqual(order.join(), times(count, nameOf).join(), 'the order'),
  };
}

function moveBesideSubscriptions(stoa, count) {
  const { world, entities } = createCrowd(stoa, 100);
  const Marked = stoa.component('Marked');
  let calls = 0;
  for (let index = 0; index < count; index++) {
    world.view(stoa.component(`Other${index}`)).onEnter(() => (calls = NaN));
  }
  world.view(Marked).onEnter(() => calls++);
  return {
    step() {
      world.add(entities[calls % 100], Marked);
      world.remove(entities[(calls - 1) % 100], Marked);
    },
    per: 2,
    check: (steps) => expectEqual(calls, steps, 'the number of calls'),
  };
}

export default scaling('The cost for each of 3,000 systems; one move beside 1,000 subscriptions.', {
  'adding and ordering': [3000, ordering],
  'move beside subscriptions': [1000, moveBesideSubscriptions],
});
