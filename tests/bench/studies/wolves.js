// An agent-based model in which animals take turns in a fresh order, so no meal is eaten twice.

import { expectEqual, expectNear } from '../harness/expect.js';

const WARM_UP_TICKS = 40;
const TIMED_TICKS = 10;
const LAST_TICK = 200;
/** The sides draw different random numbers, so their statistics differ by up to this share. */
const TOLERANCE = 0.1;

const createModel = async (side) => (await import(`../programs/pasture-${side}.js`)).createModel();

function play(model, from, to) {
  for (let tick = from; tick < to; tick++) model.advance(tick);
}

async function timeModel(side, rivalSide) {
  const model = await createModel(side);
  const first = model.census();
  play(model, 0, WARM_UP_TICKS);
  const start = model.snapshot();
  return {
    per: TIMED_TICKS,
    reset: () => model.restore(start),
    step: () => play(model, WARM_UP_TICKS, WARM_UP_TICKS + TIMED_TICKS),
    async check() {
      play(model, WARM_UP_TICKS + TIMED_TICKS, LAST_TICK);
      const last = model.census();
      // A sheep that fed two wolves would upset this balance.
      const expected = first.sheep + first.wolves + last.born - last.starved - last.eaten;
      expectEqual(last.sheep + last.wolves, expected, 'the number of animals');
      for (const kind of ['sheep', 'wolves']) {
        expectNear(last[kind], first[kind], first[kind] / 2, `the lasting number of ${kind}`);
      }
      const rival = await createModel(rivalSide);
      play(rival, 0, LAST_TICK);
      for (const [what, count] of Object.entries(rival.census())) {
        expectNear(last[what], count, count * TOLERANCE, what);
      }
    },
  };
}

export default {
  summary: 'About 30,000 wolves and sheep wander, eat, breed and die, one at a time.',
  unit: 'time',
  browser: true,
  variants: {
    arrays: () => timeModel('arrays', 'stoa'),
    stoa: () => timeModel('stoa', 'arrays'),
  },
};
