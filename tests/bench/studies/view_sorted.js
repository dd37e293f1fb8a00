// Ordering a view's entities by a field, beside Array.prototype.sort on the same keys.

import { createDice, times } from '../harness/data.js';
import { expectEqual } from '../harness/expect.js';

const COUNT = 100_000;
const TAGS = 3;

/** For each case: the field's type, and a key from a function that draws numbers. */
const CASES = {
  'f32 depths': ['f32', (between) => Math.fround(between(-1000, 1000))],
  'f64 times': ['f64', (between) => between(0, 1) ** 3 * 1e6],
  'i32 scores': ['i32', (between) => Math.floor(between(-1e9, 1e9))],
  'u8 layers': ['u8', (between) => Math.floor(between(0, 16))],
};

function keysOf(draw) {
  const between = createDice();
  return times(COUNT, () => draw(between));
}

/** Throws unless the indices ascend by key, and among equal keys by themselves. */
function checkOrder(keys, indices) {
  expectEqual(indices.length, COUNT, 'the count');
  for (let at = 1; at < COUNT; at++) {
    const [before, after] = [indices[at - 1], indices[at]];
    expectEqual((keys[before] - keys[after] || before - after) < 0, true, `the order at ${at}`);
  }
}

/** The bare keys, which is less work than ordering entities by them. */
function sortKeys(draw) {
  const keys = keysOf(draw);
  let sorted;
  return {
    step: () => (sorted = keys.slice().sort((left, right) => left - right)),
    check() {
      const expected = Float64Array.from(keys).sort();
      expected.forEach((key, at) => expectEqual(sorted[at], key, `key ${at}`));
    },
  };
}

async function sortView(type, draw) {
  const { component, createWorld, t } = await import('stoa-ecs');
  const Rank = component('Rank', { key: t[type] });
  const tags = times(TAGS, (index) => component(`Tag${index}`));
  const world = createWorld();
  const keys = keysOf(draw);
  const between = createDice();
  const someTags = () => tags.filter(() => between(0, 1) < 0.3);
  const entities = keys.map((key) => world.spawn(Rank({ key }), someTags()));
  const view = world.view(Rank);
  let sorted;
  return {
    step: () => (sorted = view.sorted(Rank, 'key')),
    check() {
      const indexOf = new Map(entities.map((entity, index) => [entity, index]));
      checkOrder(
        keys,
        sorted.map((entity) => indexOf.get(entity)),
      );
    },
  };
}

export default {
  summary: 'Sort 100,000 entities of eight tables by a random key. The target is 5x.',
  unit: 'time',
  browser: true,
  against: { 'Array sort': (variant) => variant.replace('stoa', 'array') },
  variants: Object.fromEntries(
    Object.entries(CASES).flatMap(([name, [type, draw]]) => [
      [`array, ${name}`, () => sortKeys(draw)],
      [`stoa, ${name}`, () => sortView(type, draw)],
    ]),
  ),
};
