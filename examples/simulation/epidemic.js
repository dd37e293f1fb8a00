// The model: people wander a town and catch an illness from others in the same block.
import { component, createWorld, read, t } from 'stoa-ecs';

const FIRST_CASES = 2;
const DAYS_ILL = 5;
const PEOPLE_PER_BLOCK = 10;

const Place = component('Place', { x: t.f32, y: t.f32 });
const Health = component('Health', { state: t.enum('well', 'ill', 'immune'), caughtOn: t.u32 });
const IllNeighbours = component('IllNeighbours', t.u32);
const ILL = 1; // A column holds an enum as the position of its name.

// A resource, so that a checkpoint carries its own settings.
export const Settings = component('Settings', {
  people: t.u32,
  days: t.u32,
  spread: t.f64,
  seed: t.u32,
});

/** @typedef {import('stoa-ecs').Value<typeof Settings>} Scenario */
/** @typedef {import('stoa-ecs').World} World */

/**
 * A world with the model's systems and nobody in it. One step is one day.
 * @param {number} [seed]
 */
export function createTown(seed) {
  const world = createWorld({ components: [Place, Health, IllNeighbours, Settings], seed });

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
  const infect = world.kernel({
    each: { health: Health, neighbours: read(IllNeighbours) },
    params: { today: t.u32, risk: t.f32 },
    use: { DAYS_ILL },
    code: ({ health, neighbours, today, risk, DAYS_ILL, random }) => {
      if (health.state === 'ill') {
        if (random() < 1 / DAYS_ILL) health.state = 'immune';
      } else if (health.state === 'well' && random() < 1 - Math.exp(-risk * neighbours.value)) {
        health.state = 'ill';
        health.caughtOn = today;
      }
    },
  });

  world.system({ name: 'wander', run: () => wander.run({ width: widthOf(world) }) });
  world.system({ name: 'meet', run: () => countIllNeighbours(world) });
  world.system({
    name: 'infect',
    run({ tick }) {
      const { spread } = world.requireResource(Settings);
      infect.run({ today: tick, risk: spread / DAYS_ILL / PEOPLE_PER_BLOCK });
    },
  });
  return world;
}

/**
 * A town on the day of its first cases.
 * @param {Scenario} scenario
 */
export function startEpidemic(scenario) {
  const world = createTown(scenario.seed);
  world.setResource(Settings(scenario));
  world.spawnBatch(FIRST_CASES, Place, Health({ state: 'ill' }), IllNeighbours);
  world.spawnBatch(scenario.people - FIRST_CASES, Place, Health, IllNeighbours);
  const width = widthOf(world);
  world.view(Place).each((_, place) => {
    place.x = world.random() * width;
    place.y = world.random() * width;
  });
  return world;
}

/**
 * The blocks along one side of the town.
 * @param {World} world
 */
function widthOf(world) {
  return Math.round(Math.sqrt(world.size / PEOPLE_PER_BLOCK));
}

/**
 * The grid is sized by the town, which a resource cannot be, so this loops over the columns.
 * @param {World} world
 */
function countIllNeighbours(world) {
  const width = widthOf(world);
  const illInBlock = new Uint32Array(width * width);
  /** @type {(x: number, y: number) => number} */
  const blockAt = (x, y) => Math.floor(y) * width + Math.floor(x);

  world.view(read(Place), read(Health)).chunks(({ count }, { x, y }, { state }) => {
    for (let row = 0; row < count; row++) {
      if (state[row] === ILL) illInBlock[blockAt(x[row], y[row])]++;
    }
  });
  world.view(read(Place), IllNeighbours).chunks(({ count }, { x, y }, { value }) => {
    for (let row = 0; row < count; row++) value[row] = illInBlock[blockAt(x[row], y[row])];
  });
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
