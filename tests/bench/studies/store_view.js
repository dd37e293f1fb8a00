// The store of a large view whose members stay the same, though they are written and change tables.

import { expectEqual } from '../harness/expect.js';
import { createMovers } from '../harness/movers.js';

const COUNT = 100_000;

function moving(isWatched, taggedCount) {
  return async () => {
    const { library, world, Position, entities, ways, expectMoves } = await createMovers(COUNT);
    const Selected = library.component('Selected');
    const tagged = entities.slice(0, taggedCount);
    world.system({
      name: 'move',
      run() {
        ways.kernel();
        for (const entity of tagged) {
          if (!world.remove(entity, Selected)) world.add(entity, Selected);
        }
      },
    });
    const store = world.view(Position).watch();
    let heard = 0;
    if (isWatched) store.subscribe(() => heard++);
    return {
      step: () => world.step(1),
      check(steps) {
        expectMoves(steps);
        expectEqual(heard, Number(isWatched), 'the calls to the subscriber');
      },
    };
  };
}

export default {
  summary: 'A step in which a kernel moves a view of 100,000, and 100 of them may change tables.',
  unit: 'time',
  browser: true,
  baseline: 'not watched',
  variants: {
    'not watched': moving(false, 0),
    watched: moving(true, 0),
    'not watched, 100 tagged': moving(false, 100),
    'watched, 100 tagged': moving(true, 100),
  },
};
