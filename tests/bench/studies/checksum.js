// Checksums of columns and of a grid, each beside a plain copy of as many bytes.

import { expectEqual } from '../harness/expect.js';
import { createMovers } from '../harness/movers.js';

const COUNT = 100_000;
const BYTES = 48;

/** Checks that a step hashed the state, which a snapshot holds too. */
function hashing(world) {
  let checksum;
  return {
    step: () => (checksum = world.checksum()),
    check: () => expectEqual(checksum, world.snapshot().checksum(), 'the checksum'),
  };
}

export default {
  summary: 'Hash 100,000 entities of six f32, or a grid, against a copy of 48 bytes for each.',
  unit: 'time',
  baseline: 'plain copy',
  variants: {
    'plain copy'() {
      const from = new Uint8Array(COUNT * BYTES).fill(7);
      const to = new Uint8Array(COUNT * BYTES);
      return { step: () => to.set(from), check: () => expectEqual(to.at(-1), 7, 'the last byte') };
    },
    async entities() {
      const { world } = await createMovers(COUNT);
      return hashing(world);
    },
    async 'grid of f32'() {
      const { component, createWorld, t } = await import('stoa-ecs');
      const world = createWorld();
      const length = (COUNT * BYTES) / Float32Array.BYTES_PER_ELEMENT;
      const Grid = component('Grid', t.array(t.f32, length));
      world.setResource(Grid(Float32Array.from({ length }, (_, at) => at / 8)));
      return hashing(world);
    },
  },
};
