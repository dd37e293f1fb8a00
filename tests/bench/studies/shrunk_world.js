// A world that was large keeps the generations of all its slots, and a snapshot holds them.

import { shuffledIndices } from '../harness/data.js';
import { expectEqual } from '../harness/expect.js';
import { createCrowd } from '../harness/scaling.js';

const COUNT = 100_000;

function rollingBack(left) {
  return async () => {
    const { world, entities } = createCrowd(await import('stoa-ecs'), COUNT);
    for (const index of shuffledIndices(COUNT).slice(left)) {
      world.despawn(entities[index]);
    }
    const checksum = world.checksum();
    let snapshot;
    return {
      step() {
        snapshot = world.snapshot(snapshot);
        world.spawn();
        world.restore(snapshot);
      },
      check: () => expectEqual(world.checksum(), checksum, 'the checksum'),
    };
  };
}

export default {
  summary: 'A snapshot and a restore of a world that has had 100,000 entities of two f32.',
  unit: 'time',
  baseline: 'all alive',
  variants: { 'all alive': rollingBack(COUNT), '10 left': rollingBack(10) },
};
