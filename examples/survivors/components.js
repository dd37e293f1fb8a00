// All the state of the game.
import { component, relation, t } from 'stoa-ecs';
import { TILES } from './rules.js';

const xy = { x: t.f32, y: t.f32 };
const element = t.enum('plain', 'fire', 'ice');

export const Position = component('Position', xy);
export const Velocity = component('Velocity', xy);
export const Player = component('Player');

export const Enemy = component('Enemy', { health: t.f32, speed: t.f32 });
/** The ticks left of each ailment. As tags, they would keep enemies moving between tables. */
export const Status = component('Status', { burning: t.i32, slowed: t.i32 });
export const Dead = component('Dead');

export const Bullet = component('Bullet', {
  life: t.i32,
  pierce: t.i32(4),
  cooldown: t.i32,
  damage: t.f32,
  element,
});
/** A bullet loses this link when its prey dies, and then flies straight. */
export const Homing = relation('Homing', undefined, { exclusive: true });

export const Gem = component('Gem', { life: t.i32(180) });
/** A weapon. */
export const Item = component('Item', { element, damage: t.f32(6), life: t.i32(300) });
/** The player's inventory is the sources of this relation. */
export const CarriedBy = relation('CarriedBy', undefined, {
  exclusive: true,
  onTargetDespawn: 'despawn',
});

// The rest are resources.

/** The direction that the player is steering in. */
export const Input = component('Input', xy);
export const Score = component('Score', {
  experience: t.u32,
  level: t.u32,
  kills: t.u32,
  hits: t.u32,
});
/** How many gems lie about. */
export const Ground = component('Ground', { gems: t.i32 });

/** 1 for a wall, by row and then by column. */
export const Walls = component('Walls', { tiles: t.array(t.array(t.u8, TILES), TILES) });

const directions = t.array(t.array(t.f32, TILES), TILES);
/**
 * The way from each tile to the tile `goal`. It is a cache, so checksums leave it out. Snapshots
 * hold it with its goal, so it is never stale after a rollback.
 */
export const Flow = component(
  'Flow',
  { goal: t.i32(-1), x: directions, y: directions },
  { transient: true },
);
