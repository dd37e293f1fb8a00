// Despawning a target, whose links must go.

import { times } from '../harness/data.js';
import { linkStudy, slicesOf, TARGETS } from '../harness/links.js';

const AT_ONCE = 50;

export default linkStudy({
  summary: 'Despawn a target with ten or so sources, among 100,000 sources over 10,000 targets.',
  cases: ['', ', not exclusive'],
  prepare({ store, sources, targets, chosen, spawn, link }) {
    const nextSlice = slicesOf(TARGETS, AT_ONCE, true);
    const linkedTo = times(TARGETS, () => []);
    chosen.forEach((target, index) => linkedTo[target].push(sources[index]));
    let slice = [];
    return {
      per: AT_ONCE,
      reset() {
        for (const index of slice) {
          targets[index] = spawn(index);
          for (const source of linkedTo[index]) link(source, targets[index]);
        }
        slice = nextSlice();
      },
      step() {
        for (const index of slice) {
          store.despawn(targets[index]);
          targets[index] = undefined;
        }
      },
    };
  },
});
