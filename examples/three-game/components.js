// Everything that a level or a save can say about the game.
import { component, t } from 'stoa-ecs';

// Each shape is a tag, so that one view fills one instanced mesh.
export const Box = component('Box');
export const Ball = component('Ball');
export const Crystal = component('Crystal');
export const Cylinder = component('Cylinder');
/** Linear red, green and blue. An array's column is interleaved, as WebGL wants it. */
export const Colour = component('Colour', t.array(t.f32, 3));

export const Arena = component('Arena', { halfWidth: t.f32 });
export const Pillar = component('Pillar', { radius: t.f32(1) });
export const Gem = component('Gem');
export const Hazard = component('Hazard', { radius: t.f32(0.5) });
export const Player = component('Player', { speed: t.f32(8), shieldedFor: t.f32 });
export const Hunter = component('Hunter', { speed: t.f32(4), sight: t.f32(7) });
export const Velocity = component('Velocity', { x: t.f32, z: t.f32 });
export const Spin = component('Spin', { rate: t.f32(2), angle: t.f32 });
export const Spark = component('Spark', { rise: t.f32, life: t.f32(0.7) });

/** An event: something has been collected or hurt here. */
export const Burst = component('Burst', {
  position: { x: t.f32, y: t.f32, z: t.f32 },
  colour: t.array(t.f32, 3),
});

/** A resource, and so part of a save. */
export const Progress = component('Progress', { gems: t.u16, lives: t.u8(3), seconds: t.f64 });
/** A resource: the direction that the player is steering in. A save leaves it out. */
export const Input = component('Input', { x: t.f32, z: t.f32 }, { transient: true });

export const components = [
  ...[Box, Ball, Crystal, Cylinder, Colour],
  ...[Arena, Pillar, Gem, Hazard, Player, Hunter, Velocity, Spin, Spark],
  ...[Burst, Progress, Input],
];
