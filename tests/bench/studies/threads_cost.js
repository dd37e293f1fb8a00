// A pool must not slow what it cannot help: small runs, ordered runs and plain calls.

import { borrow } from '../harness/borrow.js';
import { pooled } from '../harness/pool.js';

const WORKLOADS = 'packed_5 simple_iter frag_iter tables_1k move_100k move_1m particles'.split(' ');
const STUDIES =
  'kernel_steering kernel_homing kernel_escape kernel_states kernel_emitters wolves'.split(' ');

const kernelOf = (name) => async (host) => {
  const { default: workload } = await import(`../workloads/${name}.js`);
  return borrow(workload, 'stoa', workload.variants.stoa.batch)(host);
};

const stoaOf = (name) => async (host) => {
  const { default: study } = await import(`./${name}.js`);
  return study.variants.stoa(host);
};

const alone = [
  ...WORKLOADS.map((name) => [name, kernelOf(name)]),
  ...[...STUDIES, 'spatial_queries', 'spawn_despawn'].map((name) => [name, stoaOf(name)]),
];

export default {
  summary: 'Speed with a pool, against none. None should fall below 0.95.',
  unit: 'pair',
  browser: true,
  against: {},
  variants: Object.fromEntries(alone.map(([name, variant]) => [name, [variant, pooled(variant)]])),
};
