// The measures of the game. Lives and cooldowns are counted in ticks.

/** The seconds of one tick. */
export const DT = 1 / 60;
/** The width and the height of the map. */
export const SIZE = 256;
/** The tiles along each side. A tile is two units wide, so `x >> 1` is a column and `y >> 1` a row. */
export const TILES = SIZE / 2;

export const MAX_ENEMIES = 20_000;
export const MAX_BULLETS = 2_000;
export const MAX_GEMS = 8_000;
export const MAX_ITEMS = 8;

export const TICKS_PER_WAVE = 30;
/** The bullets fired in a tick, of which a quarter are homing. */
export const VOLLEY = 64;
export const BULLET_SPEED = 30;
/** How far from a random point a homing bullet's target may be. Without one, it flies straight. */
export const AIM_RANGE = 8;
