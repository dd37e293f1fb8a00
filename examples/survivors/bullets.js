// Bullets are fired in volleys, fly, and hurt what they pass through.
import { having, read, t } from 'stoa-ecs';
import {
  Bullet,
  Contact,
  Enemy,
  Homing,
  Item,
  Player,
  Position,
  Score,
  Status,
  Targets,
  Velocity,
} from './components.js';
import { BULLET_SPEED, DT, SIZE } from './rules.js';

/** @param {import('stoa-ecs').World} world */
export function bulletKernels(world) {
  // The first few of a shuffle are a fair sample.
  const pickTargets = world.kernel({
    each: {},
    filter: [having(Enemy)],
    order: 'shuffled',
    use: { Targets },
    code: ({ self, Targets, resource }) => {
      const targets = resource(Targets);
      if (targets.count < targets.enemies.length) targets.enemies[targets.count++] = self;
    },
  });

  const fire = world.kernel({
    each: { player: read(Position) },
    filter: [having(Player)],
    params: { count: t.i32, weapon: t.entity },
    use: { Bullet, Contact, Homing, Item, Position, Targets, Velocity, BULLET_SPEED },
    code: (scope) => {
      const { Bullet, Contact, Homing, Item, Position, Targets, Velocity, BULLET_SPEED } = scope;
      const { player, count, weapon, at, random, resource, spawn } = scope;
      const item = at(weapon, Item);
      if (!item) return;
      for (let fired = 0; fired < count; fired++) {
        const angle = random() * 2 * Math.PI;
        spawn(
          Bullet({ life: 60 + random() * 60, damage: item.damage, element: item.element }),
          Position(player),
          Velocity({ x: Math.cos(angle) * BULLET_SPEED, y: Math.sin(angle) * BULLET_SPEED }),
          Contact,
          fired < count >> 2 ? Homing({ target: resource(Targets).enemies[fired] }) : [],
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
    each: { bullet: Bullet, contact: read(Contact) },
    use: { Enemy, Score, Status },
    code: ({ bullet, contact, Enemy, Score, Status, at, resource }) => {
      const enemy = at(contact.enemy, Enemy);
      const status = at(contact.enemy, Status);
      if (!enemy || !status) return;
      enemy.health -= bullet.damage;
      if (bullet.element === 'fire') status.burning = 120;
      if (bullet.element === 'ice') status.slowed = 90;
      bullet.cooldown = 6;
      bullet.pierce--;
      resource(Score).hits++;
    },
  });

  return { pickTargets, fire, home, fly, hit };
}
