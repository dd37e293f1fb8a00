// The world that the studies of relations share: 100,000 sources over 10,000 targets.

import { createDice, shuffledIndices, times } from './data.js';
import { expectEqual } from './expect.js';

export const SOURCES = 100_000;
export const TARGETS = 10_000;

const schema = { Position: { x: 'f32', y: 'f32' }, Health: { points: 'i32' } };

/** Each library's calls for one relation. */
const CALLS = {
  bitecs({ library, world }, exclusive) {
    const Relation = library.createRelation({ exclusive });
    return {
      link: (source, target) => library.addComponent(world, source, Relation(target)),
      unlink: (source, target) => library.removeComponent(world, source, Relation(target)),
      sourcesOf: (target) => library.query(world, [Relation(target)]),
      targetsOf: (source) => library.getRelationTargets(world, source, Relation),
    };
  },
  koota({ library, world }, exclusive) {
    const Relation = library.relation({ exclusive });
    return {
      link: (source, target) => source.add(Relation(target)),
      unlink: (source, target) => source.remove(Relation(target)),
      sourcesOf: (target) => world.query(Relation(target)),
      targetsOf: (source) => source.targetsFor(Relation),
    };
  },
  stoa({ library, world }, exclusive) {
    const Relation = library.relation('Targets', undefined, { exclusive });
    return {
      link: (source, target) => world.add(source, Relation(target)),
      unlink: (source, target) => world.remove(source, Relation, target),
      sourcesOf: (target) => world.sourcesOf(target, Relation),
      targetsOf: (source) => world.targetsOf(source, Relation),
    };
  },
};

/** A library's world, in which source `index` is linked to target number `chosen[index]`. */
export async function createLinked(library, exclusive) {
  const { createStore } = await import(`../libraries/${library}.js`);
  const store = createStore(schema, 2 * SOURCES);
  const between = createDice();
  const spawn = (index) =>
    store.spawn({
      Position: { x: index, y: between(0, 99) },
      ...(index % 3 === 0 && { Health: { points: index } }),
    });
  const drawTarget = () => Math.floor(between(0, TARGETS));
  const calls = CALLS[library](store, exclusive);
  const targets = times(TARGETS, spawn);
  const sources = times(SOURCES, spawn);
  const chosen = times(SOURCES, drawTarget);
  sources.forEach((source, index) => calls.link(source, targets[chosen[index]]));
  return { store, spawn, drawTarget, targets, sources, chosen, ...calls };
}

/** A function that gives the next `size` of some indices, in an order that comes round. */
export function slicesOf(count, size, isShuffled) {
  const order = isShuffled ? shuffledIndices(count) : times(count, (index) => index);
  let end = 0;
  return () => {
    end = (end % count) + size;
    return order.slice(end - size, end);
  };
}

/** Throws unless each source has just its chosen link, or none where that is undefined. */
export function expectLinks({ sources, targets, chosen, targetsOf }) {
  sources.forEach((source, index) => {
    expectEqual(targetsOf(source).join(), String(targets[chosen[index]] ?? ''), 'a link');
  });
}

/** The cases of a study, by what they add to a library's name. */
const CASES = {
  '': { exclusive: true, isShuffled: false },
  ', not exclusive': { exclusive: false, isShuffled: false },
  ', sources at random': { exclusive: true, isShuffled: true },
};

/** A study whose `prepare(linked, isShuffled)` gives a step, for each library and case. */
export function linkStudy({ summary, cases = Object.keys(CASES), prepare }) {
  const variants = {};
  for (const suffix of cases) {
    const { exclusive, isShuffled } = CASES[suffix];
    for (const library of Object.keys(CALLS)) {
      variants[library + suffix] = async () => {
        const linked = await createLinked(library, exclusive);
        return { check: () => expectLinks(linked), ...prepare(linked, isShuffled) };
      };
    }
  }
  const sameCaseIn = (library) => (name) => name.replace(/^\w+/, library);
  const against = { bitECS: sameCaseIn('bitecs'), koota: sameCaseIn('koota') };
  return { summary, unit: 'time', against, variants };
}
