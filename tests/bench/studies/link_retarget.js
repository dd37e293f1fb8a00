// Giving the source of an exclusive relation another target.

import { linkStudy, slicesOf, SOURCES } from '../harness/links.js';

const AT_ONCE = 2000;

export default linkStudy({
  summary: 'Give each source another random target, among 100,000 sources over 10,000 targets.',
  cases: ['', ', sources at random'],
  prepare({ sources, targets, chosen, drawTarget, link }, isShuffled) {
    const nextSlice = slicesOf(SOURCES, AT_ONCE, isShuffled);
    let slice;
    return {
      per: AT_ONCE,
      reset() {
        slice = nextSlice();
        for (const index of slice) chosen[index] = drawTarget();
      },
      step() {
        for (const index of slice) link(sources[index], targets[chosen[index]]);
      },
    };
  },
});
