// The rules and the start of the wolves and sheep, after NetLogo's model.

import { createDice, times } from '../harness/data.js';

export const RULES = {
  SIDE: 600,
  /** The most that an animal turns in a tick, in radians. */
  TURN: 0.9,
  /** A wolf's reach covers the area of one patch of grass. */
  REACH: 0.56,
  REGROWTH_TICKS: 30,
  GRASS_ENERGY: 4,
  SHEEP_ENERGY: 20,
  SHEEP_FERTILITY: 0.04,
  WOLF_FERTILITY: 0.05,
};

/** Rows of `sheep` and of `wolves`, and the tick from which each patch has grass. */
export function createPasture() {
  const { SIDE, REGROWTH_TICKS, GRASS_ENERGY, SHEEP_ENERGY } = RULES;
  const between = createDice();
  const animal = (meal) => ({
    x: between(0, SIDE),
    y: between(0, SIDE),
    heading: between(0, 2 * Math.PI),
    energy: between(1, 2 * meal),
  });
  return {
    sheep: times(22_000, () => animal(GRASS_ENERGY)),
    wolves: times(10_000, () => animal(SHEEP_ENERGY)),
    grownAt: new Int32Array(SIDE * SIDE).map(() => between(-0.5, 1) * REGROWTH_TICKS),
  };
}
