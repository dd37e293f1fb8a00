// Wolves, sheep and grass on Stoa.

import { component, createWorld, having, t } from 'stoa-ecs';

import { spawnRows } from '../harness/kernels.js';
import { worldOptions } from '../harness/pool.js';
import { createPasture, RULES } from './pasture.js';

const { SIDE, REACH } = RULES;

const Position = component('Position', { x: t.f32, y: t.f32 });
const Animal = component('Animal', { heading: t.f32, energy: t.f32 });
const Sheep = component('Sheep');
const Wolf = component('Wolf');
const Grass = component('Grass', { grownAt: t.array(t.i32, SIDE * SIDE) });
const Tally = component('Tally', { born: t.i32, starved: t.i32, eaten: t.i32 });

function wrapped(place, side) {
  const positive = place < 0 ? place + side : place;
  return positive >= side ? positive - side : positive;
}

const grazing = (scope) => {
  const { p, animal, tick, Position, Animal, Kind, Grass, Tally, wrapped } = scope;
  const { SIDE, TURN, REGROWTH_TICKS, GRASS_ENERGY, SHEEP_FERTILITY } = scope;
  const { random, resource, spawn, despawn } = scope;
  animal.heading += (random() * 2 - 1) * TURN;
  p.x = wrapped(p.x + Math.cos(animal.heading), SIDE);
  p.y = wrapped(p.y + Math.sin(animal.heading), SIDE);
  animal.energy--;
  const patch = (p.y | 0) * SIDE + (p.x | 0);
  if (resource(Grass).grownAt[patch] <= tick) {
    resource(Grass).grownAt[patch] = tick + REGROWTH_TICKS;
    animal.energy += GRASS_ENERGY;
  }
  if (animal.energy < 0) {
    despawn();
    resource(Tally).starved++;
  } else if (random() < SHEEP_FERTILITY) {
    animal.energy /= 2;
    spawn(Kind, Position(p), Animal({ heading: random() * 2 * Math.PI, energy: animal.energy }));
    resource(Tally).born++;
  }
};

const hunting = (scope) => {
  const { p, animal, Position, Animal, Kind, Tally, flock, wrapped } = scope;
  const { SIDE, TURN, REACH, SHEEP_ENERGY, WOLF_FERTILITY } = scope;
  const { random, resource, spawn, despawn } = scope;
  animal.heading += (random() * 2 - 1) * TURN;
  p.x = wrapped(p.x + Math.cos(animal.heading), SIDE);
  p.y = wrapped(p.y + Math.sin(animal.heading), SIDE);
  animal.energy--;
  const prey = flock.nearest(p, REACH);
  if (prey) {
    despawn(prey.entity);
    animal.energy += SHEEP_ENERGY;
    resource(Tally).eaten++;
  }
  if (animal.energy < 0) {
    despawn();
    resource(Tally).starved++;
  } else if (random() < WOLF_FERTILITY) {
    animal.energy /= 2;
    spawn(Kind, Position(p), Animal({ heading: random() * 2 * Math.PI, energy: animal.energy }));
    resource(Tally).born++;
  }
};

export function createModel() {
  const { sheep, wolves, grownAt } = createPasture();
  const world = createWorld({ ...worldOptions, seed: 1 });
  world.setResource(Grass({ grownAt }));
  world.setResource(Tally);
  const flock = world.spatial({
    position: Position,
    filter: [having(Sheep)],
    radius: REACH,
    wrap: { x: SIDE, y: SIDE },
  });
  function populate(Kind, rows, code, use) {
    const partsOf = ({ x, y, ...animal }) => [Kind, Position({ x, y }), Animal(animal)];
    spawnRows({ component }, world, rows, partsOf);
    return world.kernel({
      each: { p: Position, animal: Animal },
      filter: [having(Kind)],
      order: 'shuffled',
      params: { tick: t.i32 },
      use: { Position, Animal, Kind, Tally, wrapped, ...RULES, ...use },
      code,
    });
  }
  const graze = populate(Sheep, sheep, grazing, { Grass });
  const hunt = populate(Wolf, wolves, hunting, { flock });
  return {
    advance(tick) {
      graze.run({ tick });
      hunt.run({ tick });
    },
    snapshot: () => world.snapshot(),
    restore: (snapshot) => world.restore(snapshot),
    census: () => ({
      sheep: world.count(Sheep),
      wolves: world.count(Wolf),
      ...world.requireResource(Tally),
    }),
  };
}
