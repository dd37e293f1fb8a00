// Keeps the player's steering out of the walls.
import { read } from 'stoa-ecs';
import { Walls } from './components.js';
import { TILES } from './rules.js';

/** How far ahead a wall is felt. It is more than the player moves in a tick. */
const REACH = 0.5;

/** @typedef {{ x: number, y: number }} Vector */

/**
 * The direction without any part that leads into a wall, so that the player slides along it.
 * @param {import('stoa-ecs').World} world
 * @param {Vector} position
 * @param {Vector} direction
 */
export function avoidWalls(world, position, direction) {
  return world.withResource(read(Walls), ({ tiles }) => {
    /** @type {(x: number, y: number) => boolean} */
    const isOpen = (x, y) =>
      !tiles[
        ((position.y + Math.sign(y) * REACH) >> 1) * TILES +
          ((position.x + Math.sign(x) * REACH) >> 1)
      ];
    const x = isOpen(direction.x, 0) ? direction.x : 0;
    const y = isOpen(0, direction.y) && isOpen(x, direction.y) ? direction.y : 0;
    return { x, y };
  });
}
