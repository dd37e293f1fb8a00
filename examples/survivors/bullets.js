// Bullets are fired in volleys, fly, and hurt what they pass through.
import { having, read, t } from 'stoa-ecs';
import {
  Bullet,
  Enemy,
  Homing,
  Item,
  Player,
  Position,
  Score,
  Status,
  Velocity,
} from './components.js';
import { AIM_RANGE, BULLET_SPEED, DT, SIZE } from './rules.js';

/**
 * @param {import('stoa-ecs').World} world
 * @param {import('stoa-ecs').SpatialIndex<{}>} enemies
 */
export function bulletKernels(world, enemies) {
  const fire = world.kernel({
    each: { player: read(Position) },
    filter: [having(Player)],
    params: { count: t.i32, weapon: t.entity },
    use: { Bullet, Homing, Item, Position, Velocity, enemies, AIM_RANGE, BULLET_SPEED, SIZE },
    code: (scope) => {
      const { Bullet, Homing, Item, Position, Velocity, AIM_RANGE, BULLET_SPEED, SIZE } = scope;
      const { player, count, weapon, enemies, at, random, spawn } = scope;
      const item = at(weapon, Item);
      if (!item) return;
      for (let fired = 0; fired < count; fired++) {
        // The enemy nearest to a random point is a random target, found without a walk over them all.
        const prey =
          fired < count >> 2
            ? enemies.nearest({ x: random() * SIZE, y: random() * SIZE }, AIM_RANGE)
            : undefined;
        const angle = random() * 2 * Math.PI;
        spawn(
          Bullet({ life: 60 + random() * 60, damage: item.damage, element: item.element }),
          Position(player),
          Velocity({ x: Math.cos(angle) * BULLET_SPEED, y: Math.sin(angle) * BULLET_SPEED }),
          prey ? Homing(prey.entity) : [],
        );
      }
    },
  });

  const home = world.kernel({
    each: { position: read(Position), velocity: Velocity, homing: read(Homing) },
    use: { Position, BULLET_SPEED },
    code: ({ position, velocity, homing, Position, BULLET_SPEED, at }) => {
      const target = at(homing.target, Position);
      if (!target) return;
      const dx = target.x - position.x;
      const dy = target.y - position.y;
      const distance = Math.sqrt(dx * dx + dy * dy);
      if (distance === 0) return;
      velocity.x += ((dx * BULLET_SPEED) / distance - velocity.x) * 0.1;
      velocity.y += ((dy * BULLET_SPEED) / distance - velocity.y) * 0.1;
    },
  });

  const fly = world.kernel({
    each: { position: Position, velocity: read(Velocity), bullet: Bullet },
    use: { DT, SIZE },
    code: ({ position, velocity, bullet, DT, SIZE, despawn }) => {
      position.x += velocity.x * DT;
      position.y += velocity.y * DT;
      bullet.life--;
      bullet.cooldown--;
      const { x, y } = position;
      const isOutside = Math.min(x, y) < 2 || Math.max(x, y) >= SIZE - 2;
      if (bullet.life <= 0 || bullet.pierce <= 0 || isOutside) despawn();
    },
  });

  const hit = world.kernel({
    each: { position: read(Position), bullet: Bullet },
    use: { Enemy, Score, Status, enemies },
    code: ({ position, bullet, Enemy, Score, Status, enemies, at, resource }) => {
      if (bullet.cooldown > 0) return;
      const victim = enemies.nearest(position, 0.5);
      if (!victim) return;
      const enemy = at(victim.entity, Enemy);
      const status = at(victim.entity, Status);
      if (!enemy || !status) return;
      enemy.health -= bullet.damage;
      if (bullet.element === 'fire') status.burning = 120;
      if (bullet.element === 'ice') status.slowed = 90;
      bullet.cooldown = 6;
      bullet.pierce--;
      resource(Score).hits++;
    },
  });

  return { fire, home, fly, hit };
}
