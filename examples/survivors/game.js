// A survivors game: one player against 20,000 enemies. It can be rolled back.
import { createWorld, having, NONE } from 'stoa-ecs';
import { bulletKernels } from './bullets.js';
import * as components from './components.js';
import { enemyKernels } from './enemies.js';
import { buildWalls, leadFlowTo } from './map.js';
import { playerKernels } from './player.js';
import { DT, MAX_BULLETS, MAX_ENEMIES, TICKS_PER_WAVE, VOLLEY } from './rules.js';

const {
  Bullet,
  CarriedBy,
  Enemy,
  Flow,
  Gem,
  Ground,
  Homing,
  Input,
  Item,
  Player,
  Position,
  Score,
} = components;

/** @typedef {import('stoa-ecs').World} World */
/** @typedef {import('stoa-ecs').Snapshot} Snapshot */

/**
 * One tick, in order. Returns the enemies' kernels.
 * @param {World} world
 */
function addSystems(world) {
  const players = world.view(Player);
  // Looked up each time, since loading a save gives the player a new handle.
  const hero = () => players.first() ?? NONE;
  const player = playerKernels(world);
  const crowd = world.spatial({ position: Position, filter: [having(Enemy)], radius: 1 });
  const enemies = enemyKernels(world, crowd);
  const bullets = bulletKernels(world, crowd);
  const inventory = () => world.sourcesOf(hero(), CarriedBy);

  /** @type {(name: string, run: () => void) => void} */
  const system = (name, run) => world.system({ name, stage: 'fixedUpdate', run });

  system('player', () => player.move.run());
  system('flow', () => leadFlowTo(world, hero()));
  system('waves', () => {
    if (world.tick % TICKS_PER_WAVE !== 1) return;
    enemies.summon.run({ count: MAX_ENEMIES - world.count(Enemy) });
  });
  system('steer', () => enemies.steer.run());
  system('fire', () => {
    const count = Math.min(VOLLEY, MAX_BULLETS - world.count(Bullet));
    const weapons = inventory();
    bullets.fire.run({ count, weapon: weapons[world.tick % weapons.length] });
  });
  system('home', () => bullets.home.run());
  system('fly', () => bullets.fly.run());
  system('hit', () => bullets.hit.run());
  // Enemies move after the last search for them, so their index is built once in a tick.
  system('walk', () => enemies.walk.run());
  system('suffer', () => enemies.suffer.run());
  system('die', () => enemies.die.run());
  system('gather', () => player.gather.run(world.require(hero(), Position)));
  system('wear', () => player.wear.run());
  system('level up', () => player.levelUp.run({ itemCount: inventory().length }));
  return enemies;
}

/**
 * Games with the same seed and the same inputs stay the same, bit for bit, on any number of threads.
 * @param {import('stoa-ecs').Pool} [pool]
 */
export function createGame(seed = 1, pool = undefined) {
  const world = createWorld({
    components: Object.values(components),
    id: 1,
    seed,
    fixedDt: DT,
    pool,
  });
  for (const resource of [Flow, Ground, Score]) world.setResource(resource);
  buildWalls(world);
  const player = world.spawn(Player, Position({ x: 148, y: 128 }));
  // The first weapon outlasts any game.
  world.spawn(Item({ life: 2 ** 30 }), CarriedBy(player));
  const enemies = addSystems(world);

  return {
    world,
    enemies,
    /** @param {{ x: number, y: number }} direction where the player steers in this tick */
    step(direction) {
      world.setResource(Input(direction));
      world.fixedStep(DT);
    },
    /** @param {Snapshot} [into] an old snapshot, whose memory is used again */
    snapshot: (into) => world.snapshot(into),
    /** @param {Snapshot} snapshot */
    restore: (snapshot) => world.restore(snapshot),
    checksum: () => world.checksum(),
    report: () => ({
      enemies: world.count(Enemy),
      bullets: world.count(Bullet),
      homing: world.count(Homing),
      gems: world.count(Gem),
      items: world.count(Item),
      ...world.requireResource(Score),
    }),
  };
}
