// The systems that move things. Each is a kernel: what happens to one entity, compiled to SIMD.
import { having, read, t, Transform, without } from 'stoa-ecs';
import { Arena, Hunter, Input, Pillar, Player, Spark, Spin, Velocity } from './components.js';

export const BODY_RADIUS = 0.5;

/** @param {import('stoa-ecs').World} world */
export function playerPosition(world) {
  return world.query({ components: [Transform, Player] })[0].Transform.position;
}

/** @param {import('stoa-ecs').World} world */
export function addMotion(world) {
  const steer = world.kernel({
    each: { velocity: Velocity, player: Player },
    params: { dt: t.f32 },
    use: { Input },
    code: ({ velocity, player, dt, Input, resource, mix }) => {
      const { x, z } = resource(Input);
      const speed = player.speed / Math.max(Math.hypot(x, z), 1);
      const grip = 1 - Math.exp(-8 * dt);
      velocity.x = mix(velocity.x, x * speed, grip);
      velocity.z = mix(velocity.z, z * speed, grip);
      player.shieldedFor = Math.max(player.shieldedFor - dt, 0);
    },
  });
  const hunt = world.kernel({
    each: { body: read(Transform), velocity: Velocity, hunter: read(Hunter) },
    params: { dt: t.f32, x: t.f32, z: t.f32 },
    code: ({ body, velocity, hunter, dt, x, z, mix }) => {
      const dx = x - body.position.x;
      const dz = z - body.position.z;
      const distance = Math.max(Math.hypot(dx, dz), 0.01);
      const speed = distance < hunter.sight ? hunter.speed : 0;
      const grip = 1 - Math.exp(-3 * dt);
      velocity.x = mix(velocity.x, (dx / distance) * speed, grip);
      velocity.z = mix(velocity.z, (dz / distance) * speed, grip);
    },
  });
  const move = world.kernel({
    each: { body: Transform, velocity: read(Velocity) },
    params: { dt: t.f32, edge: t.f32 },
    code: ({ body, velocity, dt, edge, clamp }) => {
      body.position.x = clamp(body.position.x + velocity.x * dt, -edge, edge);
      body.position.z = clamp(body.position.z + velocity.z * dt, -edge, edge);
    },
  });
  const pushOut = world.kernel({
    each: { body: Transform },
    filter: [having(Velocity), without(Spark)],
    params: { x: t.f32, z: t.f32, clearance: t.f32 },
    code: ({ body, x, z, clearance }) => {
      const dx = body.position.x - x;
      const dz = body.position.z - z;
      const distance = Math.hypot(dx, dz);
      if (distance > 0 && distance < clearance) {
        body.position.x = x + (dx / distance) * clearance;
        body.position.z = z + (dz / distance) * clearance;
      }
    },
  });
  const spin = world.kernel({
    each: { body: Transform, spin: Spin },
    params: { dt: t.f32 },
    code: ({ body, spin, dt }) => {
      spin.angle = (spin.angle + spin.rate * dt) % (2 * Math.PI);
      body.rotation.y = Math.sin(spin.angle / 2);
      body.rotation.w = Math.cos(spin.angle / 2);
    },
  });
  const burn = world.kernel({
    each: { body: Transform, spark: Spark },
    params: { dt: t.f32 },
    code: ({ body, spark, dt, despawn }) => {
      spark.rise -= 18 * dt;
      body.position.y = Math.max(body.position.y + spark.rise * dt, 0.1);
      spark.life -= dt;
      const size = spark.life * 0.35;
      body.scale = { x: size, y: size, z: size };
      if (spark.life <= 0) despawn();
    },
  });

  world.system({ name: 'steer', run: ({ dt }) => steer.run({ dt }) });
  world.system({
    name: 'hunt',
    run({ dt }) {
      const { x, z } = playerPosition(world);
      hunt.run({ dt, x, z });
    },
  });
  world.system({
    name: 'move',
    run({ dt }) {
      move.run({ dt, edge: (world.first(Arena)?.halfWidth ?? Infinity) - BODY_RADIUS });
      for (const row of world.query({ components: [Transform, Pillar] })) {
        const { x, z } = row.Transform.position;
        pushOut.run({ x, z, clearance: row.Pillar.radius + BODY_RADIUS });
      }
    },
  });
  world.system({ name: 'spin', run: ({ dt }) => spin.run({ dt }) });
  world.system({ name: 'burn', run: ({ dt }) => burn.run({ dt }) });
}
