// The world and the variants that the studies of everyday calls share.

import { borrow } from './borrow.js';
import { times } from './data.js';

export const COUNT = 2000;

// Several shapes, as in a game: with only one, an engine would specialise a library's code for it.
const schema = {
  Position: { x: 'f32', y: 'f32' },
  Velocity: { dx: 'f32', dy: 'f32' },
  Health: { current: 'i32', most: 'i32' },
  Size: { radius: 'f32' },
  Team: { side: 'i32' },
  Burning: { damage: 'f32', left: 'i32' },
};

/** The values that entity number `index` starts with. */
export function valuesOf(index) {
  return {
    Position: { x: index + 0.5, y: index / 4 },
    Velocity: { dx: (index % 7) - 2.5, dy: (index % 5) + 0.25 },
    Health: { current: index % 100, most: 100 + (index % 3) },
    Size: { radius: 1.5 + (index % 4) },
    Team: { side: index % 3 },
  };
}

function populate(store) {
  const entities = times(COUNT, (index) => store.spawn(valuesOf(index)));
  for (const name of Object.keys(schema)) {
    entities.forEach((entity) => store.get(entity, name));
  }
  return { entities };
}

/** Makes a function that calls `visit(entity, index)` for the whole population, in a plain loop. */
function inLoop(_, { entities }) {
  return (visit) => () => {
    for (let index = 0; index < COUNT; index++) {
      visit(entities[index], index);
    }
  };
}

/** The same from inside a walk, where structural changes are queued. */
function inWalk(store, population) {
  const view = store.world.view(store.components.Team);
  const over = inLoop(store, population);
  return (visit) => {
    const visitAll = over(visit);
    const once = () => {
      visitAll();
      return store.library.STOP;
    };
    return () => view.chunks(once);
  };
}

/**
 * A study of one call. Each idiom is `(store, population, over)` to a step, where `over(visit)`
 * makes a function that visits every entity. A step does `per` units of the work.
 */
export function everyday({ summary, per = COUNT, check, peers = {}, stoa }) {
  const workload = { schema, capacity: 4 * COUNT, populate, check };
  const variant = (library, idiom, way) =>
    async function () {
      const withWay = (store, population) => idiom(store, population, way(store, population));
      return { ...(await borrow(workload, library, withWay)()), per };
    };
  const names = Object.keys(peers);
  return {
    summary,
    unit: 'time',
    against: {
      'the best peer': names,
      ...(peers.bitecs && { bitECS: 'bitecs' }),
      ...(peers.koota && { koota: 'koota' }),
    },
    variants: {
      ...Object.fromEntries(names.map((name) => [name, variant(name, peers[name], inLoop)])),
      stoa: variant('stoa', stoa, inLoop),
      'stoa in a walk': variant('stoa', stoa, inWalk),
    },
  };
}

/** A step that runs some passes in turn, after counting itself in `clock.step`. */
export function stepOf(clock, ...passes) {
  return () => {
    clock.step++;
    for (const pass of passes) {
      pass();
    }
  };
}
