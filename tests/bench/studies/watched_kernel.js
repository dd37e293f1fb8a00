// The frame of a game that mirrors its entities: a kernel moves them all, and a reader lists them.

import { expectEqual } from '../harness/expect.js';
import { createMovers } from '../harness/movers.js';

const COUNT = 20_000;

function moving(isWatched) {
  return async () => {
    const { world, Position, ways, expectMoves } = await createMovers(COUNT);
    const reader = isWatched ? world.view(Position).changes() : undefined;
    let seen = COUNT;
    return {
      step() {
        ways.kernel();
        seen = reader?.read().changed.length ?? seen;
      },
      check(steps) {
        expectMoves(steps);
        expectEqual(seen, COUNT, 'the number of changes');
      },
    };
  };
}

export default {
  summary: 'A kernel moves 20,000 entities of three f32, and a change reader is read.',
  unit: 'time',
  baseline: 'not watched',
  variants: { 'not watched': moving(false), watched: moving(true) },
};
