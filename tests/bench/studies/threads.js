// Whole programs with a pool, and the part of each that stays on one thread.

import { pooled, serialPart } from '../harness/pool.js';
import circles from './circles.js';
import flocking from './flocking.js';
import survivors from './survivors.js';

const variants = {};
for (const [name, study] of Object.entries({ flocking, circles, survivors })) {
  variants[name] = study.variants.stoa;
  variants[`${name}, with a pool`] = pooled(study.variants.stoa);
  variants[`${name}, its serial part`] = serialPart(study.variants.stoa);
}

export default {
  summary:
    'Three programs alone and with a pool of all cores. The targets on two are 1.6, 1.6 and 1.25.',
  unit: 'time',
  browser: true,
  against: { 'no pool': (name) => name.split(',')[0] },
  variants,
};
