// A user interface that shows 1,000 of the entities that a kernel moves. Every value changes in
// every step, so each is compared, copied, frozen and passed to its subscriber.

import { expectEqual } from '../harness/expect.js';
import { createMovers } from '../harness/movers.js';

const COUNT = 100_000;

function moving(watchedCount) {
  return async () => {
    const { world, Position, entities, ways, expectMoves } = await createMovers(COUNT);
    world.system({ name: 'move', run: ways.kernel });
    let heard = 0;
    for (let at = 0; at < watchedCount; at++) {
      world.watch(entities[(at * COUNT) / watchedCount], Position).subscribe(() => heard++);
    }
    return {
      step: () => world.step(1),
      check(steps) {
        expectMoves(steps);
        expectEqual(heard, (steps + 1) * watchedCount, 'the calls to subscribers');
      },
    };
  };
}

export default {
  summary: 'A step in which a kernel moves 100,000 entities, some of which have a store.',
  unit: 'time',
  browser: true,
  baseline: 'none watched',
  variants: { 'none watched': moving(0), 'one watched': moving(1), '1,000 watched': moving(1000) },
};
