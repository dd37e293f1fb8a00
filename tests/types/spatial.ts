// Spatial indexes, from JavaScript and in a kernel's function.
import type { Entity, SpatialIndex } from 'stoa-ecs';
import { component, createWorld, having, optional, read, t, Transform } from 'stoa-ecs';

const Position = component('Position', { x: t.f32, y: t.f32 });
const Velocity = component('Velocity', { x: t.f32, y: t.f32 });
const Shot = component('Shot', { target: t.entity, damage: t.i32 });
const Slow = component('Slow', { factor: t.f32 });
const Health = component('Health', { points: t.i32 });
const Level = component('Level', { walls: t.array(t.u8, 16_384) });
const Spark = component('Spark');
const world = createWorld();

const ease = (x: number) => x * x;
const enemies = world.spatial({ position: Position, filter: [having(Health)], radius: 8 });

world.kernel({
  each: { p: Position, v: Velocity, shot: Shot, slow: optional(read(Slow)) },
  params: { dt: t.f32 },
  use: { enemies, Position, Health, Spark, Level, SPEED: 30, ease },
  code: ({
    p,
    v,
    shot,
    slow,
    dt,
    enemies,
    Position,
    Health,
    Spark,
    Level,
    SPEED,
    ease,
    at,
    resource,
    spawn,
    despawn,
  }) => {
    const prey = at(shot.target, Position);
    if (prey) v.x += ease(prey.x - p.x) * SPEED;
    p.x += v.x * (slow ? slow.factor : 1) * dt;
    if (resource(Level).walls[(p.y >> 4) * 128 + (p.x >> 4)]) return despawn();
    for (const enemy of enemies.within(p, 8)) {
      at(enemy.entity, Health)!.points -= shot.damage;
      spawn(Position({ x: p.x, y: p.y }), Spark);
      despawn();
      break;
    }
  },
});

const flock = world.spatial({
  position: Transform,
  each: { v: read(Velocity), health: Health, slow: optional(Slow) },
  filter: [Spark],
  radius: 8,
  wrap: { x: 800 },
});

world.kernel({
  each: { transform: Transform, v: Velocity },
  use: { flock, enemies },
  code: ({ transform: { position }, v, flock, enemies }) => {
    for (const other of flock.within(position, 8)) {
      v.x += (other.v.x + other.dx + other.dy + other.dz) / other.distance;
      other.health.points -= other.slow?.factor ?? other.distanceSquared;
      // @ts-expect-error It is read-only.
      other.v.x = 0;
      // @ts-expect-error It may be absent.
      v.x = other.slow.factor;
      // @ts-expect-error An offset is not stored anywhere.
      other.dx = 0;
    }
    // @ts-expect-error There may be none.
    v.x = flock.nearest(position).dx;
    // @ts-expect-error That name belongs to the other index.
    v.x = enemies.nearest(position, 2)!.health.points;
    // @ts-expect-error Boxes are for JavaScript.
    flock.inBox(position, position);
  },
});

const origin = { x: 0, y: 0 };
export const anyIndex: SpatialIndex = flock;
export const found: Entity[] = [...enemies.within(origin, 1), ...enemies.inBox(origin, origin)];
// @ts-expect-error There may be none.
export const nearest: Entity = enemies.nearest(origin);
// @ts-expect-error A point needs y.
enemies.within({ x: 0 }, 1);
// @ts-expect-error An index needs a radius.
world.spatial({ position: Position });
// @ts-expect-error There is no such axis.
world.spatial({ position: Position, radius: 1, wrap: { width: 1 } });
