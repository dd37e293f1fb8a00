// Each emitter spawns a particle a step. Lifetimes differ, so those that expire lie among the rest.

import { createDice, times } from '../harness/data.js';
import { expectEqual, expectNear } from '../harness/expect.js';
import { entityReader, spawnRows } from '../harness/kernels.js';

const COUNT = 10_000;
const LONGEST_LIFE = 4;
const SCHEMA = {
  Position: { x: 'f32', y: 'f32' },
  Velocity: { dx: 'f32', dy: 'f32' },
  Particle: { source: 'i32', ticks: 'i32' },
  Emitter: { aimX: 'f32', aimY: 'f32', source: 'i32', life: 'i32' },
};

const windAt = (step) => (step % 17) / 4;

function createEmitters() {
  const between = createDice();
  return times(COUNT, (source) => ({
    Position: { x: between(0, 100), y: between(0, 100) },
    Emitter: {
      aimX: between(-5, 5),
      aimY: between(-5, 5),
      source,
      life: 1 + Math.floor(between(0, LONGEST_LIFE)),
    },
  }));
}

/** Each emitter must have one particle for each tick of its lifetime, with the wind of its birth. */
function checkParticles(store, emitters, steps) {
  const particles = entityReader(store, store.holders('Particle'), [
    'Position',
    'Velocity',
    'Particle',
  ])();
  const count = emitters.reduce((sum, { Emitter }) => sum + Emitter.life, 0);
  const kinds = new Set(particles.map(({ source, ticks }) => `${source} ${ticks}`));
  expectEqual(particles.length, count, 'the number of particles');
  expectEqual(kinds.size, count, 'the number of distinct particles');
  for (const particle of particles) {
    const { Position, Emitter } = emitters[particle.source];
    const wind = windAt(steps - (Emitter.life - particle.ticks));
    const expected = { ...Position, dx: Emitter.aimX + wind, dy: Emitter.aimY };
    for (const [field, value] of Object.entries(expected)) {
      expectNear(particle[field], value, 1e-4, `${field} of a particle`);
    }
  }
}

/** Runs `frame(wind)` until as many expire as are born, and returns the variant. */
function steady(store, emitters, frame) {
  let steps = 0;
  const step = () => frame(windAt(++steps));
  times(LONGEST_LIFE, step);
  return { step, check: () => checkParticles(store, emitters, steps) };
}

export default {
  summary: '10,000 emitters each spawn a particle with values of its own, and as many expire.',
  unit: 'time',
  browser: true,
  variants: {
    async bitecs() {
      const { createStore } = await import('../libraries/bitecs.js');
      const store = createStore(SCHEMA, COUNT * (LONGEST_LIFE + 2));
      const { world, components } = store;
      const { addComponent, addEntity, removeEntity } = store.library;
      const { Position, Velocity, Particle, Emitter } = components;
      const emitters = createEmitters();
      emitters.forEach(store.spawn);
      const selectParticles = store.select(Particle);
      const selectEmitters = store.select(Position, Emitter);
      return steady(store, emitters, (wind) => {
        const particles = selectParticles();
        for (let index = particles.length - 1; index >= 0; index--) {
          if (--Particle.ticks[particles[index]] === 0) removeEntity(world, particles[index]);
        }
        const sources = selectEmitters();
        for (let index = 0, count = sources.length; index < count; index++) {
          const emitter = sources[index];
          const particle = addEntity(world);
          addComponent(world, particle, Position);
          addComponent(world, particle, Velocity);
          addComponent(world, particle, Particle);
          Position.x[particle] = Position.x[emitter];
          Position.y[particle] = Position.y[emitter];
          Velocity.dx[particle] = Emitter.aimX[emitter] + wind;
          Velocity.dy[particle] = Emitter.aimY[emitter];
          Particle.source[particle] = Emitter.source[emitter];
          Particle.ticks[particle] = Emitter.life[emitter];
        }
      });
    },
    async stoa() {
      const { createStore } = await import('../libraries/stoa.js');
      const store = createStore(SCHEMA);
      const { library, world, components } = store;
      const { read, t } = library;
      const { Position, Velocity, Particle, Emitter } = components;
      const emitters = createEmitters();
      spawnRows(library, world, emitters, (row) => [Position(row.Position), Emitter(row.Emitter)]);
      const expire = world.kernel({
        each: { particle: Particle },
        code: ({ particle, despawn }) => {
          particle.ticks--;
          if (particle.ticks === 0) despawn();
        },
      });
      const emit = world.kernel({
        each: { p: read(Position), emitter: read(Emitter) },
        params: { wind: t.f32 },
        use: { Position, Velocity, Particle },
        code: ({ p, emitter, wind, Position, Velocity, Particle, spawn }) => {
          spawn(
            Position({ x: p.x, y: p.y }),
            Velocity({ dx: emitter.aimX + wind, dy: emitter.aimY }),
            Particle({ source: emitter.source, ticks: emitter.life }),
          );
        },
      });
      return steady(store, emitters, (wind) => {
        expire.run();
        emit.run({ wind });
      });
    },
  },
};
