// Random programs over the whole language: the compiled kernel, the interpreter and a scalar model.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import fc from 'fast-check';
import { component, createWorld, t } from 'stoa-ecs';

import { anyParams, anyProgram, anyValue, ARITIES, New, Numbers, Old, PARAMS } from './programs.js';
import { call, CONVERT, load } from './rules.js';

// Past two of the longest steps that a loop takes, and into the interpreter's second block.
const MOST_ROWS = 40;
const PROGRAMS_PER_LENGTH = 8;
const PARTIAL_SUMS = 8;
const VALUES = fc.sample(anyValue, { seed: 1, numRuns: 500 });

function runKernel(world, code, values, params, interpret) {
  const entities = values.map((value) => world.spawn(Numbers(value), Old));
  const kernel = world.kernel({ each: { n: Numbers }, params: PARAMS, code, interpret });
  assert.equal(kernel.compiled, !interpret);
  const results = { ...kernel.run(params) };
  const chosen = {};
  for (const name of ['found', 'least', 'most'].filter((each) => code.includes(`'${each}'`))) {
    chosen[name] = Array.from(kernel.entities(name), (entity) => entities.indexOf(entity));
  }
  kernel.dispose();
  const rows = entities.map((entity) => {
    if (!world.alive(entity)) return 'dead';
    const tags = { Old: world.has(entity, Old), New: world.has(entity, New) };
    return { value: world.get(entity, Numbers), tags };
  });
  return { rows, results, chosen };
}

const total = (numbers) => numbers.reduce((sum, number) => sum + number, 0);

function sumOf(rows) {
  const partials = new Array(PARTIAL_SUMS).fill(0);
  rows.forEach((row, at) => (partials[at % PARTIAL_SUMS] += total(row.sum)));
  return total(partials);
}

/** The first row to reach the extreme, which is the least once multiplied by `sign`. */
function extremeOf(rows, name, sign) {
  let best = { number: sign * Infinity, winners: [] };
  for (const [at, row] of rows.entries()) {
    for (const number of row[name].filter((each) => !Number.isNaN(each))) {
      if (best.winners.length === 0 || sign * number < sign * best.number) {
        best = { number, winners: [at] };
      }
    }
  }
  return best;
}

function runModel({ code, run }, values, params) {
  const rows = values.map((value) => run(value, params));
  const results = code.includes("'sum'") ? { sum: sumOf(rows) } : {};
  const chosen = {};
  if (code.includes("'found'")) chosen.found = rows.flatMap(({ found }, at) => (found ? [at] : []));
  for (const [name, sign] of Object.entries({ least: 1, most: -1 })) {
    if (!code.includes(`'${name}'`)) continue;
    ({ number: results[name], winners: chosen[name] } = extremeOf(rows, name, sign));
  }
  return {
    rows: rows.map(({ alive, value, tags }) => (alive ? { value, tags } : 'dead')),
    results,
    chosen,
  };
}

/** Runs some code in a new world, so that random() gives the same numbers each time. */
function runAfresh(code, values, params, interpret) {
  const world = createWorld({ components: [Old, New] });
  try {
    return runKernel(world, code, values, params, interpret);
  } finally {
    world.dispose();
  }
}

test('compiled and interpreted kernels give the bits of the model, at every length', () => {
  const [someParams] = fc.sample(anyParams, { seed: 1, numRuns: 1 });
  const draws = runAfresh('n.draw = random()', VALUES.slice(0, MOST_ROWS), someParams, false).rows;
  for (let length = 1; length <= MOST_ROWS; length++) {
    const anyStart = fc.nat(VALUES.length - length);
    const property = fc.property(anyProgram, anyParams, anyStart, (program, params, start) => {
      const values = VALUES.slice(start, start + length);
      const drawn = values.map((value, at) => ({ ...value, draw: draws[at].value.draw }));
      const expected = runModel(program, drawn, params);
      assert.deepEqual(runAfresh(program.code, values, params, false), expected);
      assert.deepEqual(runAfresh(program.code, values, params, true), expected);
    });
    fc.assert(property, { seed: length, numRuns: PROGRAMS_PER_LENGTH });
  }
});

test('every function gives the bits of the model for each pair of special values', () => {
  const sizes = [0, 0.25, 0.5, 1, 2, 2.5, 3, 1e-42, 1e-320, 2 ** 31, 1e30, 1e300, Infinity];
  const edges = [NaN, ...sizes, ...sizes.map((size) => -size)];
  for (const type of ['i32', 'u32', 'f32', 'f64']) {
    const world = createWorld();
    const Pair = component('Pair', { x: t[type], y: t[type], result: t.f64 });
    const numbers = edges.map(CONVERT[type]);
    const pairs = numbers.flatMap((x) => numbers.map((y) => ({ x, y })));
    const entities = pairs.map((pair) => world.spawn(Pair(pair)));
    for (const [arity, names] of Object.entries(ARITIES)) {
      const list = ['p.x', 'p.y', '2'].slice(0, arity).join(', ');
      for (const name of names.split(' ')) {
        const expected = pairs.map(
          ({ x, y }) =>
            call(name, [load(type, x), load(type, y), { value: 2 }].slice(0, arity)).value,
        );
        for (const interpret of [false, true]) {
          world.kernel({ each: { p: Pair }, code: 'p.result = 12345' }).run();
          world.kernel({ each: { p: Pair }, code: `p.result = ${name}(${list})`, interpret }).run();
          const actual = entities.map((entity) => world.get(entity, Pair).result);
          assert.deepEqual(actual, expected, `${type} ${name}(${list}), interpret: ${interpret}`);
        }
      }
    }
  }
});
