// Finding the sources of a target. The targets come from a set that is asked about again and again,
// which suits the peers: they keep a query for each.

import { expectEqual } from '../harness/expect.js';
import { linkStudy, slicesOf, TARGETS } from '../harness/links.js';

const ASKED = 500;

export default linkStudy({
  summary: 'List the ten or so sources of a target, among 100,000 sources over 10,000 targets.',
  cases: ['', ', not exclusive'],
  prepare({ targets, chosen, sourcesOf }) {
    const asked = slicesOf(TARGETS, ASKED, true)();
    const isAsked = new Set(asked);
    const expected = chosen.filter((target) => isAsked.has(target)).length;
    let found = 0;
    const step = () => {
      for (const index of asked) found += sourcesOf(targets[index]).length;
    };
    step();
    return {
      per: ASKED,
      step,
      check: (steps) => expectEqual(found, (steps + 1) * expected, 'the number of sources'),
    };
  },
});
