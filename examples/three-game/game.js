// Starts, loads and judges a game. Nothing here or in the systems needs a browser.
import { createWorld, Transform } from 'stoa-ecs';
import { Arena, components, Gem, Input, Player, Progress } from './components.js';
import { addMotion } from './motion.js';
import { addRules } from './rules.js';
import { addSparks } from './sparks.js';

/** @typedef {import('stoa-ecs').World} World */

/**
 * Each game is a new world, so a bad file cannot harm the one being played.
 * @param {(world: World) => void} fill
 */
function createGame(fill) {
  const world = createWorld({ components });
  try {
    world.setResource(Input);
    world.setResource(Progress);
    fill(world);
    if (world.view(Player, Transform).count !== 1 || world.count(Arena) !== 1) {
      throw new Error('A game needs one player and one arena.');
    }
  } catch (error) {
    world.dispose();
    throw error;
  }
  addMotion(world);
  addRules(world);
  addSparks(world);
  return world;
}

/** @param {import('stoa-ecs').Scene} level */
export function newGame(level) {
  return createGame((world) => world.instantiate(level));
}

/** @param {string} save the result of `world.save()` */
export function loadGame(save) {
  return createGame((world) => world.load(save));
}

/** @param {World} world */
export function outcomeOf(world) {
  if (world.requireResource(Progress).lives === 0) return 'lost';
  return world.count(Gem) === 0 ? 'won' : 'playing';
}
