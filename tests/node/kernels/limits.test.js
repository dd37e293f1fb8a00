// Code of extreme depth or size is compiled, or else is ECS_LIMIT.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as shipped from 'stoa-ecs';
import * as validating from '../../../build/debug/index.js';

const lines = (count, line) => Array.from({ length: count }, (_, at) => line(at)).join('\n');
const nested = (opening, middle, closing = '') => {
  return (depth) => opening.repeat(depth) + middle + closing.repeat(depth);
};
const assigned = (write) => (depth) => `p.x = ${write(depth)}`;
const calling = (body) => (depth) => {
  const chain = lines(depth, (at) => `const f${at + 1} = (x) => ${body.replace('#', `f${at}`)}`);
  return `const f0 = (x) => x\n${chain}\np.x = f${depth}(p.x)`;
};
const wrapped = (first, wrap, last) => (depth) => {
  const chain = lines(depth, (at) => `const a${at + 1} = ${wrap.replace('#', `a${at}`)}`);
  return `const a0 = ${first}\n${chain}\n${last.replaceAll('#', `a${depth}`)}`;
};

/** Each with a depth that must be accepted. */
const DEEP = {
  parentheses: [255, assigned(nested('1 + p.x * (', 'p.x', ')'))],
  'calls of built-ins': [255, assigned(nested('abs(', 'p.x', ')'))],
  choices: [255, assigned(nested('p.x ? 1 : ', 'p.y'))],
  indexes: [255, assigned(nested('p.cells[', 'p.n', ']'))],
  blocks: [256, nested('{', 'p.x++', '}')],
  ifs: [255, nested('if (p.x) ', 'p.x++')],
  'else-ifs': [254, nested('if (p.x > p.y) { p.x++ } else ', '{ p.x-- }')],
  switches: [255, nested('switch (p.n) { case 1: ', 'p.n--', '}')],
  loops: [128, nested('while (p.n > 5) ', 'p.n--')],
  'member chains': [255, (depth) => `p.to = ${nested('at(', 'self', ', Point).to')(depth)}`],
  'calls of results': [255, (depth) => `const f = () => f; f${'()'.repeat(depth)}`],
  functions: [64, calling('#(x)')],
  'functions that branch': [64, calling('{ if (x) return #(x); return 1 }')],
  'functions that loop': [32, calling('{ while (x > 9) x = #(x); return x }')],
  'records in a loop': [64, wrapped('p.x', '{ a: # }', 'let b = #; while (p.n > 9) b = #')],
  'arrays of parts': [64, wrapped('Point', '[#]', 'spawn(#)')],
};

/** Runs some code on one entity, and gives its value afterwards. */
function runner({ component, createWorld, t }) {
  const fields = { x: t.f64(1), y: t.f64(3), n: t.i32(1), to: t.entity, cells: t.array(t.i32, 2) };
  const Point = component('Point', fields);
  return (code) => {
    const world = createWorld();
    try {
      const entity = world.spawn(Point);
      const kernel = world.kernel({ each: { p: Point }, use: { Point }, code });
      assert.ok(kernel.compiled);
      kernel.run();
      return world.get(entity, Point);
    } finally {
      world.dispose();
    }
  };
}

for (const [build, library] of Object.entries({ shipped, validating })) {
  const run = runner(library);
  for (const [name, [depth, write]] of Object.entries(DEEP)) {
    test(`${name} nest deeply, and never overflow the stack of the ${build} build`, () => {
      run(write(depth));
      assert.throws(() => run(write(1000)), { code: 'ECS_LIMIT' });
    });
  }
}

const run = runner(shipped);
const holding = (count, middle) => {
  const values = lines(count, (at) => `const v${at} = p.y * ${at + 2}`);
  return `${values}\n${middle}\n${lines(count, (at) => `p.x += v${at}`)}`;
};
const loops = (count) => lines(count, () => 'for (let i = 0; i < p.n; i++) p.x++');
const writes = (count) => lines(count, (at) => `if (p.n < ${at + 2}) at(self, Point).x++`);

for (const [name, x, code] of [
  ['4,000 remainders', 2, `p.x = 8\n${lines(4000, () => 'p.x %= p.y')}`],
  ['3,000 ifs', 2999, lines(3000, (at) => `if (p.n < ${at}) p.x++`)],
  ['2,000 early returns', 1000, lines(2000, (at) => `if (p.n > ${999 - at}) return; p.x++`)],
  [
    '2,000 cases',
    9,
    `switch (p.n) { ${lines(2000, (at) => `case ${at}: p.x = ${at + 8}; break`)} }`,
  ],
  ['256 loops', 257, loops(256)],
  ['512 writes to others', 513, writes(512)],
]) {
  test(`a kernel of ${name} runs`, () => assert.equal(run(code).x, x));
}

const doubling = lines(40, (at) => `const f${at + 1} = (x) => f${at}(f${at}(x))`);
const widening = `${lines(1000, (at) => `let v${at} = p.n`)}\nlet v1000 = p.x
  while (p.n--) { ${lines(1000, (at) => `v${at} = v${at + 1}`)} }`;

for (const [name, message, code] of [
  ['257 loops', /loops/, loops(257)],
  ['513 writes to others', /writes to others/, writes(513)],
  ['calls that double 40 times', /operations/, `const f0 = (x) => x\n${doubling}\np.x = f40(p.x)`],
  ['a loop whose types take 1,000 turns to settle', /operations/, widening],
  ['1,000 values held across 256 writes', /values in use/, holding(1000, writes(256))],
]) {
  test(`a kernel of ${name} is ECS_LIMIT`, () => {
    assert.throws(() => run(code), { code: 'ECS_LIMIT', message });
  });
}
