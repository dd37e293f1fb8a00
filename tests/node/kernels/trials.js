// Runs a random script in a random world, and reports all that came of it.
import { component, createWorld, NONE, optional, t } from 'stoa-ecs';
import { runOnce } from '../support.js';
import { runModel } from './model.js';
import { blend, Body, Extra, Flag, Note, seeded } from './scripts.js';

const Other = component('Other');
const TABLES = [[Body], [Body, Extra], [Body, Flag], [Body, Extra, Other], [Extra], [Other]];
const ROW_COUNTS = [1, 2, 3, 5, 7, 9, 18, 35];
// Past the strip of rows that a run takes at a time.
const MANY_ROWS = 523;
const NO_RESULTS = { sum: 0, least: Infinity, most: -Infinity };

function randomBody(below, targets) {
  const integer = () => (below(4) ? below(19) - 6 : below(2 ** 24) << 8);
  const some = (length, make) => Array.from({ length }, make);
  return {
    a: integer(),
    b: integer(),
    small: below(256) - 128,
    single: below(99) / 7 - 5,
    wide: below(999) / 7 - 50,
    to: targets[below(targets.length)],
    cells: some(3, integer),
    bytes: some(5, () => below(256)),
    items: some(below(4), integer),
    pairs: some(below(3), () => ({ x: below(99) - 50, y: integer() })),
  };
}

/** Its handles lead to the living, the dead, slots that are in use again, and nowhere. */
export function makeWorld(seed, options) {
  const below = seeded(~seed);
  const world = createWorld({
    id: 1,
    seed,
    components: [Body, Extra, Note, Flag, Other],
    ...options,
  });
  const stale = [world.spawn(Body), world.spawn(Body, Extra)];
  for (const entity of stale) world.despawn(entity);
  const entities = TABLES.flatMap((parts) => {
    const length = below(60) ? ROW_COUNTS[below(ROW_COUNTS.length)] : MANY_ROWS;
    return Array.from({ length }, () => world.spawn(parts));
  });
  const targets = [...entities, ...stale, NONE, NONE];
  for (const [at, entity] of entities.entries()) {
    if (world.has(entity, Body)) world.patch(entity, Body, randomBody(below, targets));
    if (world.has(entity, Extra)) world.patch(entity, Extra, { a: at, cells: [at, -1, 2, 300] });
    if (at > 0 && below(5) === 0) world.setParent(entity, entities[below(at)]);
  }
  // The rows that they leave behind become padding.
  for (const entity of entities.filter(() => below(9) === 0)) {
    if (world.alive(entity)) world.despawn(entity);
  }
  world.setResource(Extra({ a: 3, cells: [4, 5, 6, 7] }));
  return world;
}

function outcomeOf(seed, run, worldOptions) {
  const world = makeWorld(seed, worldOptions);
  try {
    let answers;
    runOnce(world, {}, () => (answers = run(world, { k: (seed % 7) - 2 })));
    const rows = world.entities().toSorted((left, right) => left - right);
    return {
      ...answers,
      rows: rows.map((entity) => [
        entity,
        world.has(entity, Flag),
        ...[Body, Extra, Note].map((held) => world.get(entity, held)),
      ]),
      resource: world.resource(Extra),
      events: world.events(Note),
      checksum: world.checksum(),
    };
  } finally {
    world.dispose();
  }
}

/** `code` is a function or a string, and `options` are further ones for the kernel. */
export function kernelOutcome(seed, code, options, worldOptions) {
  const run = (world, params) => {
    const kernel = world.kernel({
      each: { n: Body, extra: optional(Extra) },
      params: { k: t.i32 },
      use: { Body, Extra, Note, Flag, blend },
      code,
      ...options,
    });
    const results = { ...NO_RESULTS, ...kernel.run(params) };
    const chosen = { found: [], least: [], most: [] };
    for (const name of Object.keys(chosen)) {
      try {
        chosen[name] = Array.from(kernel.entities(name));
      } catch (error) {
        // The script may lack that result, or have it only where no entity can get to.
        if (!error.message.includes(`"${name}"`)) throw error;
      }
    }
    return { results, chosen };
  };
  return outcomeOf(seed, run, worldOptions);
}

export function modelOutcome(seed, model, { order } = {}) {
  return outcomeOf(seed, (world, params) => {
    // The checksum counts the runs of kernels.
    world.kernel({ each: { n: Body }, code: 'n.a = n.a' }).run();
    return runModel(world, model, params, order === 'sequential');
  });
}
