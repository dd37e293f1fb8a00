// Whole programs with a pool, and the part of each that stays on one thread.

import { pooled, serialPart } from '../harness/pool.js';
import circles from './circles.js';
import flocking from './flocking.js';
import survivors from './survivors.js';

const variants = {};
for (const [name, study] of Object.entries({ flocking, circles, survivors })) {
  const { stoa } = study.variants;
  variants[name] = [stoa, pooled(stoa)];
  variants[`${name}, its serial part`] = [stoa, serialPart(stoa)];
}

export default {
  summary:
    'Speed with a pool of all cores, against none. The targets on two cores are 1.6, 1.6 and 1.25.',
  unit: 'pair',
  browser: true,
  against: {},
  variants,
};
