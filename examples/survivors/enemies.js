// Enemies arrive in waves, close in on the player, suffer and die.
import { having, read, t } from 'stoa-ecs';
import {
  Dead,
  Enemy,
  Flow,
  Gem,
  Ground,
  Player,
  Position,
  Score,
  Status,
  Velocity,
  Walls,
} from './components.js';
import { DT, MAX_GEMS, SIZE } from './rules.js';

/**
 * @param {import('stoa-ecs').World} world
 * @param {import('stoa-ecs').SpatialIndex<{}>} enemies
 */
export function enemyKernels(world, enemies) {
  const summon = world.kernel({
    each: { player: read(Position) },
    filter: [having(Player)],
    params: { count: t.i32 },
    use: { Enemy, Position, Status, Velocity, Walls, SIZE },
    code: (scope) => {
      const { Enemy, Position, Status, Velocity, Walls, SIZE } = scope;
      const { player, count, random, resource, spawn } = scope;
      let placed = 0;
      while (placed < count) {
        const x = 2 + random() * (SIZE - 4);
        const y = 2 + random() * (SIZE - 4);
        if (resource(Walls).tiles[y >> 1][x >> 1]) continue;
        if (Math.hypot(x - player.x, y - player.y) <= 30) continue;
        const enemy = Enemy({ health: 20 + random() * 40, speed: 1.5 + random() });
        spawn(enemy, Position({ x, y }), Velocity, Status);
        placed++;
      }
    },
  });

  const steer = world.kernel({
    each: {
      position: read(Position),
      velocity: Velocity,
      enemy: read(Enemy),
      status: read(Status),
    },
    use: { Flow, enemies },
    code: ({ position, velocity, enemy, status, Flow, enemies, resource }) => {
      const flow = resource(Flow);
      let x = flow.x[position.y >> 1][position.x >> 1];
      let y = flow.y[position.y >> 1][position.x >> 1];
      for (const { dx, dy, distanceSquared } of enemies.within(position, 1)) {
        const push = (2 * (1 - distanceSquared)) / (distanceSquared + 0.1);
        x -= dx * push;
        y -= dy * push;
      }
      const speed = status.slowed > 0 ? enemy.speed * 0.4 : enemy.speed;
      const scale = speed / Math.max(Math.sqrt(x * x + y * y), 1);
      velocity.x += (x * scale - velocity.x) * 0.2;
      velocity.y += (y * scale - velocity.y) * 0.2;
    },
  });

  // One axis at a time, so that an enemy slides along a wall.
  const walk = world.kernel({
    each: { position: Position, velocity: read(Velocity) },
    filter: [having(Enemy)],
    use: { Walls, DT },
    code: ({ position, velocity, Walls, DT, resource }) => {
      const { tiles } = resource(Walls);
      const x = position.x + velocity.x * DT;
      const y = position.y + velocity.y * DT;
      if (!tiles[position.y >> 1][x >> 1]) position.x = x;
      if (!tiles[y >> 1][position.x >> 1]) position.y = y;
    },
  });

  const suffer = world.kernel({
    each: { enemy: Enemy, status: Status },
    use: { Dead },
    code: ({ enemy, status, Dead, add }) => {
      if (status.burning > 0) {
        status.burning--;
        enemy.health -= 0.05;
      }
      if (status.slowed > 0) status.slowed--;
      if (enemy.health <= 0) add(Dead);
    },
  });

  // One at a time, so that each counts the gems dropped before its own.
  const die = world.kernel({
    each: { position: read(Position) },
    filter: [having(Dead)],
    order: 'sequential',
    use: { Gem, Ground, Position, Score, MAX_GEMS },
    code: ({ position, Gem, Ground, Position, Score, MAX_GEMS, resource, spawn, despawn }) => {
      if (resource(Ground).gems < MAX_GEMS) {
        resource(Ground).gems++;
        spawn(Gem, Position(position));
      }
      resource(Score).kills++;
      despawn();
    },
  });

  return { summon, steer, walk, suffer, die };
}
