// The `math` export: its special values, and the accuracy that src/kernel/maths/maths.h states.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { component, createWorld, math, t } from 'stoa-ecs';

import { fails } from './support.js';

const FORMS = [
  { type: 'f32', functions: math.f32, round: Math.fround, digits: 23, least: -149, most: 128 },
  { type: 'f64', functions: math, round: (x) => x, digits: 52, least: -1074, most: 1024 },
];
const FIRST_RELEASE =
  'abs min max floor ceil round trunc sign clamp sqrt hypot mix sin cos atan2 exp log pow';
const NEW = 'tan asin acos atan imul fround';
const ARGUMENT_COUNTS = { min: 3, max: 3, clamp: 3, hypot: 3, mix: 3, atan2: 2, pow: 2, imul: 2 };
const SAMPLES = 5000;
const dice = createWorld({ seed: 1 });

const between = (low, high) => low + (high - low) * dice.random();
const anySize = ({ least, most }) => 2 ** between(least, most - 1);
const anySign = (size) => (dice.random() < 0.5 ? -size : size);

function ulpOf(number, { digits, least }) {
  return 2 ** Math.max(Math.floor(Math.log2(Math.abs(number))) - digits, least);
}

/** Compares a function with `Math`'s. `allowed` gives the error allowed beside a result. */
function checkError(form, name, draw, allowed) {
  for (let sample = 0; sample < SAMPLES; sample++) {
    const numbers = draw(form).map(form.round);
    const expected = Math[name](...numbers);
    const actual = form.functions[name](...numbers);
    if (actual === form.round(expected) || Math.abs(actual - expected) <= allowed(expected))
      continue;
    assert.fail(`${form.type} ${name}(${numbers}) is ${actual}, not ${expected}`);
  }
}

/** Arguments for which pow gives up to 2 to the power of `limit`, or its inverse. */
function powerWithin(base, limit) {
  return [base, between(-limit, limit) / Math.log2(base)];
}

/** What a kernel makes of an expression for each pair of `x` and `y`, which have this type. */
function inKernel(type, expression, pairs) {
  const Row = component('Row', { x: t[type], y: t[type], result: t.f64 });
  const world = createWorld({ components: [Row] });
  const entities = pairs.map(([x, y]) => world.spawn(Row({ x, y })));
  const code = `const x = row.x; const y = row.y; row.result = ${expression}`;
  world.kernel({ each: { row: Row }, code }).run();
  const results = entities.map((entity) => world.get(entity, Row).result);
  world.dispose();
  return results;
}

for (const form of FORMS) {
  const { type, functions, round } = form;
  const wide = type === 'f64';

  test(`${type} sin and cos keep within their stated error`, () => {
    for (const limit of [4, 1000, wide ? 1e8 : 1e5]) {
      for (const name of ['sin', 'cos']) {
        checkError(
          form,
          name,
          () => [between(-limit, limit)],
          () => (wide ? 3e-16 : 2e-7),
        );
      }
    }
  });

  test(`${type} sin and cos of any finite angle are within [-1, 1]`, () => {
    for (let sample = 0; sample < SAMPLES; sample++) {
      const angle = anySign(anySize(form));
      assert.ok(
        Math.abs(functions.sin(angle)) <= 1 && Math.abs(functions.cos(angle)) <= 1,
        `${angle}`,
      );
    }
  });

  test(`${type} tan is that of a nearby angle, and finite for any finite angle`, () => {
    const slack = wide ? 4e-16 : 2e-7;
    for (const limit of [4, 1000, wide ? 1e8 : 1e5]) {
      checkError(
        form,
        'tan',
        () => [between(-limit, limit)],
        (expected) => slack * (1 + expected ** 2),
      );
    }
    for (let sample = 0; sample < SAMPLES; sample++) {
      const angle = anySign(anySize(form));
      assert.ok(Number.isFinite(functions.tan(angle)), `${angle}`);
    }
  });

  test(`${type} functions with a bound in ulps keep within it`, () => {
    const anyFraction = () => [anySign(2 ** between(form.least, 0))];
    const nearOne = () => [anySign(1 - 2 ** between(-form.digits, 0))];
    for (const [name, ulps, draw] of [
      ['tan', 4, () => [between(-1.5, 1.5)]],
      ['tan', 4, anyFraction],
      ['asin', 5, () => [between(-1, 1)]],
      ['asin', 5, anyFraction],
      ['asin', 5, nearOne],
      ['acos', 5, () => [between(-1, 1)]],
      ['acos', 5, nearOne],
      ['atan', 4, () => [between(-4, 4)]],
      ['atan', 4, () => [anySign(anySize(form))]],
      ['exp', 2, () => [between(-2, 2)]],
      ['exp', 2, ({ least, most }) => [between(least - 3, most + 3) * Math.LN2]],
      ['log', 2, () => [between(0.4, 3)]],
      ['log', 2, () => [anySize(form)]],
      ['atan2', 4, () => [between(-1, 1), between(-1, 1)]],
      ['atan2', 4, () => [anySign(anySize(form)), anySign(anySize(form))]],
      ['hypot', wide ? 3 : 1, () => [between(-1, 1), between(-1, 1), between(-1, 1)]],
      ['hypot', wide ? 3 : 1, () => [anySize(form), anySize(form)]],
      ['pow', wide ? 3 : 1, () => powerWithin(between(0.5, 2), 33)],
      ['pow', wide ? 3 : 1, () => powerWithin(anySize(form), 33)],
      ['pow', wide ? 64 : 1, ({ least }) => powerWithin(between(0.5, 2), least)],
    ]) {
      checkError(form, name, draw, (expected) => ulps * ulpOf(expected, form));
    }
  });

  test(`${type} special values and halves behave as they do in Math`, () => {
    const sizes = [0, 0.5 - 2 ** -(form.digits + 2), 0.5, 1, 2, 2.5, 3, 2 ** form.least, Infinity];
    const edges = [NaN, ...sizes, ...sizes.map((size) => -size)];
    const exact = ['abs', 'min', 'max', 'floor', 'ceil', 'round', 'trunc', 'sign', 'sqrt'];
    const angular = ['sin', 'cos', 'tan', 'asin', 'acos', 'atan', 'atan2'];
    for (const name of [...exact, ...angular, 'hypot', 'exp', 'log', 'pow']) {
      for (const [x, y] of edges.flatMap((first) => edges.map((second) => [first, second]))) {
        const expected = round(Math[name](x, y));
        const actual = functions[name](x, y);
        const ordinary = !exact.includes(name) && expected !== 0 && Number.isFinite(expected);
        if (ordinary && Math.abs(actual - expected) <= 4 * ulpOf(expected, form)) continue;
        assert.equal(actual, expected, `${name}(${x}, ${y}) is ${actual}, not ${expected}`);
      }
    }
  });

  test(`${type} imul and fround are those of Math`, () => {
    const numbers = [
      0,
      -0,
      0.1,
      -1.9,
      2 ** 31,
      0x85ebca6b,
      -(2 ** 53) + 1,
      2 ** 70 + 2 ** 20,
      1e300,
      Infinity,
      NaN,
    ];
    for (const x of numbers) {
      assert.equal(functions.fround(x), Math.fround(x));
      for (const y of numbers) assert.equal(functions.imul(x, y), Math.imul(x, y), `${x}, ${y}`);
    }
  });

  test(`${type} functions have the bits that a kernel gives`, () => {
    const draws = [() => between(-1, 1), () => between(-50, 50), () => anySign(anySize(form))];
    const pairs = Array.from({ length: 603 }, (_, at) =>
      [draws[at % 3](), draws[Math.floor(at / 3) % 3]()].map(round),
    );
    for (const name of `${FIRST_RELEASE} ${NEW}`.split(' ')) {
      const count = ARGUMENT_COUNTS[name] ?? 1;
      const call = `${name}(${['x', 'y', 'x'].slice(0, count)})`;
      const expected = pairs.map(([x, y]) => functions[name](...[x, y, x].slice(0, count)));
      assert.deepEqual(inKernel(type, call, pairs), expected, call);
    }
  });

  test(`${type} clamp keeps to its bounds, and mix reaches both of its ends`, () => {
    assert.deepEqual(
      [-5, 2, 5, NaN].map((x) => functions.clamp(x, 1, 3)),
      [1, 2, 3, NaN],
    );
    assert.deepEqual(
      [0, 1].map((share) => functions.mix(1e9, 0.1, share)),
      [1e9, round(0.1)],
    );
    assert.equal(functions.mix(2, 10, 0.25), 4);
  });
}

test('whole powers of whole numbers are exact up to 2^53', () => {
  for (let base = -300; base <= 300; base++) {
    for (let exponent = 0, power = 1; exponent < 60 && Math.abs(power) <= 2 ** 53; exponent++) {
      assert.equal(math.pow(base, exponent), power, `${base} to the ${exponent}`);
      power *= base;
    }
  }
});

test('in a kernel, fround gives an f32 and imul an i32, whatever they are given', () => {
  const { fround, imul } = Math;
  const pairs = [[2 ** 24 + 1, 3]];
  assert.deepEqual(inKernel('i32', 'fround(x) + 1', pairs), [2 ** 24]);
  assert.deepEqual(inKernel('i32', 'fround(0.1) * y', pairs), [fround(fround(0.1) * 3)]);
  assert.deepEqual(inKernel('f32', 'imul(y, 0x85ebca6b)', pairs), [imul(3, 0x85ebca6b)]);
  assert.deepEqual(inKernel('u32', 'imul(y, -1)', pairs), [-3]);
});

test('a maths function ignores further arguments, and refuses too few or a non-number', () => {
  assert.deepEqual([0, math.PI].map(math.cos), [1, -1]);
  fails('ECS_SHAPE', () => math.atan2(1), /math\.atan2 got too few numbers\. Pass at least 2/);
  fails('ECS_SHAPE', () => math.max(...new Array(17).fill(1)), /at most 16/);
  fails('ECS_SHAPE', () => math.pow(2, '3'), /Argument 2 of math\.pow must be a number/);
});

function digestOf(names) {
  let digest = 0;
  for (const name of names.split(' ')) {
    for (const { functions } of FORMS) {
      for (let row = 1; row <= 101; row++) {
        const result = functions[name](
          ...[37, 57, 77].map((step) => (((row * step) % 101) - 40) / 7),
        );
        const words = new Int32Array(Float64Array.of(Number.isNaN(result) ? 0 : result).buffer);
        for (const word of words) digest = Math.imul(digest ^ word, 31);
      }
    }
  }
  return digest >>> 0;
}

// tests/core/maths_test.c has the same digests.
test('every function has the same bits as in the native library', () => {
  assert.equal(digestOf(FIRST_RELEASE), 0xdb51efeb);
  assert.equal(digestOf(NEW), 0xe6992cf0);
});
