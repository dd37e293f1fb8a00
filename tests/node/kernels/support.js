// Components and a rig that the tests of the kernel language share.
import assert from 'node:assert/strict';
import { describe } from 'node:test';
import { component, createWorld, t } from 'stoa-ecs';

/** `n` numbers the entities of a rig in walk order, and `out` takes what a test computes. */
export const Cell = component('Cell', { n: t.i32, out: t.f64 });
export const Link = component('Link', { to: t.entity });
export const Score = component('Score', { points: t.i32 });
export const Mark = component('Mark');

/** Three tables, each ending in a group of lanes that is not full. More tags are walked first. */
const TAGS = ['First', 'Second', 'Third'].map((name) => component(name));
const TABLES = [
  [TAGS, 5],
  [TAGS.slice(1), 1],
  [TAGS.slice(2), 7],
];
export const COUNT = 13;

/** One value for each entity of a rig. */
export function forAll(valueOf) {
  return Array.from({ length: COUNT }, (_, n) => valueOf(n));
}

/**
 * A world of `COUNT` entities, each with a `Cell`, a `Score` of ten times its number, and a `Link`
 * to the next; the last links to the first. Its kernels have `c` and `link`, and use all four
 * components.
 */
function makeRig(interpret, options) {
  const world = createWorld(options);
  const tags = TABLES.flatMap(([table, rows]) => Array(rows).fill(table));
  const entities = tags.map((table, n) => {
    return world.spawn(Cell({ n }), Score({ points: 10 * n }), Link, table);
  });
  entities.forEach((entity, n) => world.patch(entity, Link, { to: entities[(n + 1) % COUNT] }));

  const compile = (code, { each, use, ...rest } = {}) => {
    const kernel = world.kernel({
      each: { c: Cell, link: Link, ...each },
      use: { Cell, Link, Score, Mark, ...use },
      code,
      interpret,
      ...rest,
    });
    assert.equal(kernel.compiled, !interpret);
    return kernel;
  };
  const outs = () => entities.map((entity) => world.get(entity, Cell)?.out);
  return {
    world,
    entities,
    compile,
    outs,
    points: () => entities.map((entity) => world.get(entity, Score)?.points),
    /** Runs some code once, and returns each entity's `out`. */
    run(code, kernelOptions, params) {
      compile(code, kernelOptions).run(params);
      return outs();
    },
  };
}

/** Declares tests twice, compiled and interpreted. They get a maker of rigs. */
export function inBothModes(declare) {
  for (const interpret of [false, true]) {
    describe(interpret ? 'interpreted' : 'compiled', () => {
      declare((options) => makeRig(interpret, options), interpret);
    });
  }
}
