// The model: people wander a town and catch an illness from those near them.
import { component, createWorld, read, t } from 'stoa-ecs';

const FIRST_CASES = 2;
const DAYS_ILL = 5;
const PEOPLE_PER_BLOCK = 10;
/** How far the illness carries. A circle of this radius has the area of one block. */
const REACH = Math.sqrt(1 / Math.PI);

const Place = component('Place', { x: t.f32, y: t.f32 });
const Health = component('Health', { state: t.enum('well', 'ill', 'immune'), caughtOn: t.u32 });

// A resource, so that a checkpoint carries its own settings.
export const Settings = component('Settings', {
  people: t.u32,
  days: t.u32,
  spread: t.f64,
  seed: t.u32,
});

/** @typedef {import('stoa-ecs').Value<typeof Settings>} Scenario */
/** @typedef {import('stoa-ecs').World} World */
/** @typedef {import('stoa-ecs').Pool} Pool */

/**
 * A world with nobody in it, and no systems yet.
 * @param {Pool} [pool] its threads share the kernels' work, which changes no result
 * @param {number} [seed]
 */
export function createTown(pool, seed) {
  return createWorld({ components: [Place, Health, Settings], pool, seed });
}

/**
 * Makes one step one day. The world needs its settings first, since they size the town.
 * @param {World} world
 */
export function addSystems(world) {
  const { people, spread } = world.requireResource(Settings);
  const width = widthOf(people);

  // The town wraps round at its edges.
  const wander = world.kernel({
    each: { place: Place },
    params: { width: t.f32 },
    code: ({ place, width, random }) => {
      const stride = random() < 0.05 ? width : 4;
      place.x = (place.x + width + (random() - 0.5) * stride) % width;
      place.y = (place.y + width + (random() - 0.5) * stride) % width;
    },
  });
  const crowd = world.spatial({
    position: Place,
    each: { health: Health },
    radius: REACH,
    wrap: { x: width, y: width },
  });
  // Only the ill search. Writes to neighbours wait for the end, so a new case spreads from tomorrow.
  const infect = world.kernel({
    each: { place: read(Place), health: Health },
    params: { today: t.u32, risk: t.f32 },
    use: { crowd, DAYS_ILL, REACH },
    code: ({ place, health, today, risk, crowd, DAYS_ILL, REACH, random }) => {
      if (health.state !== 'ill') return;
      for (const other of crowd.within(place, REACH)) {
        if (other.health.state === 'well' && random() < risk) {
          other.health.state = 'ill';
          other.health.caughtOn = today;
        }
      }
      if (random() < 1 / DAYS_ILL) health.state = 'immune';
    },
  });

  const risk = spread / DAYS_ILL / PEOPLE_PER_BLOCK;
  world.system({ name: 'wander', run: () => wander.run({ width }) });
  world.system({ name: 'infect', run: ({ tick }) => infect.run({ today: tick, risk }) });
}

/**
 * A town on the day of its first cases.
 * @param {Scenario} scenario
 * @param {Pool} [pool]
 */
export function startEpidemic(scenario, pool) {
  const world = createTown(pool, scenario.seed);
  world.setResource(Settings(scenario));
  world.spawnBatch(FIRST_CASES, Place, Health({ state: 'ill' }));
  world.spawnBatch(scenario.people - FIRST_CASES, Place, Health);
  const width = widthOf(scenario.people);
  world.view(Place).each((_, place) => {
    place.x = world.random() * width;
    place.y = world.random() * width;
  });
  addSystems(world);
  return world;
}

/**
 * The blocks along one side of the town.
 * @param {number} people
 */
function widthOf(people) {
  return Math.sqrt(people / PEOPLE_PER_BLOCK);
}

/**
 * What has happened so far.
 * @param {World} world
 */
export function summarise(world) {
  const casesByDay = Array.from({ length: world.tick + 1 }, () => 0);
  let cases = 0;
  let stillIll = 0;
  world.view(read(Health)).each((_, health) => {
    if (health.state === 'well') return;
    casesByDay[health.caughtOn]++;
    cases++;
    if (health.state === 'ill') stillIll++;
  });
  const checksum = world.checksum();
  return { ...world.requireResource(Settings), casesByDay, cases, stillIll, checksum };
}

/** @typedef {ReturnType<typeof summarise>} Summary */
