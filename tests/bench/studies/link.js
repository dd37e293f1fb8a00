// Making a link, in a world that has many.

import { linkStudy, slicesOf, SOURCES } from '../harness/links.js';

const AT_ONCE = 2000;

export default linkStudy({
  summary: 'Link each source to a random target, among 100,000 sources over 10,000 targets.',
  prepare({ sources, targets, chosen, drawTarget, link, unlink }, isShuffled) {
    const nextSlice = slicesOf(SOURCES, AT_ONCE, isShuffled);
    let slice;
    return {
      per: AT_ONCE,
      reset() {
        slice = nextSlice();
        for (const index of slice) {
          unlink(sources[index], targets[chosen[index]]);
          chosen[index] = drawTarget();
        }
      },
      step() {
        for (const index of slice) link(sources[index], targets[chosen[index]]);
      },
    };
  },
});
