// The kernel language: its operators, branches, field types and mistakes.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { compileFunction } from 'node:vm';

import { component, createWorld, t } from 'stoa-ecs';

import { fails, Frozen } from './support.js';

const NUMBERS = {
  i8: Int8Array,
  u8: Uint8Array,
  i16: Int16Array,
  u16: Uint16Array,
  i32: Int32Array,
  u32: Uint32Array,
  f32: Float32Array,
  f64: Float64Array,
};
const Mood = t.enum('calm', 'wary', 'angry');
const Row = component('Row', {
  ...Object.fromEntries(Object.keys(NUMBERS).map((name) => [name, t[name]])),
  out: t.f64,
  flag: t.bool,
  mood: Mood,
  side: t.enum('left', 'right'),
  bytes: t.array(t.u8, 3),
  path: t.array({ x: t.f64, on: t.bool }, 2),
});
const Triple = component('Triple', t.array(t.f32, 3));

for (const interpret of [false, true]) {
  function run(code, rows, params, given) {
    const world = createWorld();
    const entities = rows.map((row) => world.spawn(Row(row)));
    const kernel = world.kernel({ each: { r: Row }, params, code, interpret });
    assert.equal(kernel.compiled, !interpret);
    kernel.run(given);
    const results = entities.map((entity) => world.get(entity, Row));
    world.dispose();
    return results;
  }
  const valueOf = (expression, row = {}) => run(`r.out = ${expression}`, [row])[0].out;

  describe(interpret ? 'interpreted' : 'compiled', () => {
    test('code on i32 and f64 does what JavaScript does', () => {
      const rows = [-70000, -3, -1, 0, 1, 2, 33].flatMap((i32) =>
        [-2.5, 0, 1, 2, 1e10, NaN].map((f64) => ({ i32, f64, out: 0 })),
      );
      const operators = '< <= > >= == === != !== && || & | ^ << >> >>>'.split(' ');
      const assignments = '+= -= *= /= %= &= |= ^= <<= >>= >>>= &&= ||='.split(' ');
      for (const code of [
        ...operators.map((operator) => `r.out = r.i32 ${operator} r.f64`),
        ...operators.map((operator) => `r.out = (r.i32 ${operator} 2) + (5 ${operator} 3)`),
        ...assignments.map((operator) => `r.out = r.f64; r.out ${operator} r.i32`),
        'r.out = !r.f64 + !!r.i32 * 2 + ~r.f64 + -(r.i32 > 0)',
        'r.out = 1 | r.i32 ^ 6 & r.i32 << 1 + 1 || r.i32 < 2 == r.f64 > 0 && 7',
        'r.out = r.i32 < 0 ? r.f64 ? 1 : 2.5 : r.i32 > 1 ? r.f64 : true',
        '\ufeffif\u00a0(r.f64)\u3000{\n\u00a0\u00a0r.out\u00a0=\u00a01\u00a0+ r.i32\u3000}',
        'r.out++; ++r.out; r.i32--; --r.i32; r.out += r.i32',
        'let n; n = 1; if (r.f64) if (r.i32 > 0) n = 0.5; else n = r.i32; r.out = n',
        'if (r.i32 < 0) { r.i32 = 5; let k = 1; if (r.f64 > 0) k++; r.out = k } else if (r.i32) r.out = r.i32\nelse { r.out = 9 } r.out += r.i32',
        'if (false) r.out = 1; else if (true) r.out = Math.PI + (r.f64 < Infinity)',
        'r.out = Math.max(r.f64, r.i32, 1) + Math.min(r.i32, 0.5) + Math.abs(r.i32) + Math.floor(r.f64)',
      ]) {
        const model = compileFunction(`${code}; return Number(r.out)`, ['r']);
        const outs = run(code, rows).map((row) => row.out);
        assert.deepEqual(
          outs,
          rows.map((row) => model({ ...row })),
          code,
        );
      }
    });

    test('a store converts as in a typed array, and later reads see that', () => {
      const numbers = [-1e10, -129.9, -1, 0.5, 255, 256, 40000.5, 2 ** 31, 2 ** 53, Infinity, NaN];
      for (const [name, Typed] of Object.entries(NUMBERS)) {
        const rows = run(
          `r.${name} = r.out; r.out = r.${name}`,
          numbers.map((out) => ({ out })),
        );
        const expected = [...Typed.from(numbers)];
        assert.deepEqual(
          rows.map((row) => row[name]),
          expected,
          name,
        );
        assert.deepEqual(
          rows.map((row) => row.out),
          expected,
          name,
        );
      }
    });

    test('operands meet in the widest type, and a literal takes the other side', () => {
      const row = { i8: -3, u8: 200, u16: 60000, i32: 2 ** 31 - 1, u32: 1, f32: 0.1 };
      for (const [expression, expected] of [
        ['r.i8 * r.u8 + r.u16', 59400],
        ['r.i32 + 1', -(2 ** 31)],
        ['r.i8 + r.u32', 2 ** 32 - 2],
        ['r.i8 < r.u32', 0],
        ['r.u32 > -1 && r.i32 < 1e10', 1],
        ['r.i32 + 0.5', 2 ** 31 - 0.5],
        ['r.u8 / 16', 12.5],
        ['r.u8 % 0', 0],
        ['r.f32 * 3', Math.fround(Math.fround(0.1) * 3)],
        ['r.f32 == 0.1', 1],
        ['clamp(r.u8, 0, 99) + sqrt(r.u8 - 196) + hypot(3, 4)', 106],
        ['PI', Math.PI],
      ]) {
        assert.equal(valueOf(expression, row), expected, expression);
      }
    });

    test('a bool field stores whether a value is truthy', () => {
      const rows = [0, 256, 0.5, NaN].map((f64) => ({ f64, flag: true }));
      const results = run('r.out = r.flag + 1; r.flag = r.f64; if (!r.flag) r.out = 0', rows);
      assert.deepEqual(
        results.map((row) => [row.flag, row.out]),
        [
          [false, 0],
          [true, 2],
          [true, 2],
          [false, 0],
        ],
      );
    });

    test('enums compare with and take their names', () => {
      const code = `let next = 'calm'
        if (r.mood === 'calm') next = "wary"; else if ('angry' != r.mood) next = 'angry'
        r.side = next == 'wary' ? 'right' : r.side; r.mood = next`;
      const rows = run(
        code,
        ['calm', 'wary', 'angry'].map((mood) => ({ mood })),
      );
      assert.deepEqual(
        rows.map((row) => `${row.mood} ${row.side}`),
        ['wary right', 'angry left', 'calm left'],
      );
    });

    test('params may be bools and enums, and are checked', () => {
      const params = { on: t.bool(true), mood: Mood };
      const moodAfter = (given) => run('if (on) r.mood = mood', [{}], params, given)[0].mood;
      assert.equal(moodAfter({ mood: 'angry' }), 'angry');
      assert.equal(moodAfter({ mood: 'angry', on: false }), 'calm');
      for (const given of [{ mood: 'sad' }, { mood: 0 }, { mood: 'calm', on: 0 }]) {
        fails('ECS_SHAPE', () => moodAfter(given));
      }
    });

    test('constant indices reach into arrays, and leave other elements alone', () => {
      const rows = Array.from({ length: 700 }, (_, i32) => ({ i32, bytes: [1, 2, 3] }));
      const code = `const last = 2; r.bytes[1] += r.bytes[last] + r.i32
        r.path[last - 1].x = r.i32; r.path[0].on = true`;
      run(code, rows).forEach(({ bytes, path }, at) => {
        assert.deepEqual([...bytes], [1, (5 + at) % 256, 3]);
        assert.deepEqual(path, [
          { x: 0, on: true },
          { x: at, on: false },
        ]);
      });
      const world = createWorld();
      const entity = world.spawn(Triple([1, 2, 3]));
      world.kernel({ each: { a: Triple }, code: 'a[0] = a[1] * a[2]', interpret }).run();
      assert.deepEqual([...world.get(entity, Triple)], [6, 2, 3]);
    });
  });
}

test('a mistake names its cause at its column, and suggests the near name', () => {
  const world = createWorld({ components: [Frozen] });
  for (const [code, column, cause] of [
    ['r.falg = 1', 3, 'Did you mean "flag"?'],
    ['r.out = sped', 9, 'Did you mean "speed"?'],
    ['r.out = Math.sqr(2)', 14, 'Did you mean "sqrt"?'],
    ['r.out = Math.erf(1)', 14, 'no "erf". Choose from: abs, min,'],
    ['r.out = lerp(0, 1, 2)', 9, 'atan2, exp, log, pow, imul, fround, random.'],
    ['r.out = Math.LOG2', 14, 'Kernels have no "LOG2"'],
    ['r.out = Math.Pi', 14, 'Did you mean "PI"?'],
    ['PI = 3', 1, 'is a constant'],
    ['r.out = random', 9, 'is a function'],
    ['r.out = sin * 2', 9, 'is a function'],
    ['if (r.flag) despawn', 13, 'is a function'],
    [`r.flag = r.mood < 'wary'`, 19, 'by == or !='],
    ['despwan()', 1, 'Did you mean "despawn"?'],
    ['add(frozen)', 5, 'Did you mean "Frozen"?'],
    [`r.mood = 'angy'`, 10, 'Did you mean "angry"?'],
    ['r.mood = 7', 1, 'one of its names'],
    ['r.mood = r.side', 1, 'different enums'],
    [`r.out = 'calm' + 1`, 9, 'not a number'],
    ['add(1.5, r)', 5, 'not an entity'],
    ['r.out = sin(1, 2)', 9, 'takes 1'],
    [`r.out = sum('a', 1)`, 9, 'gives no value'],
    ['sin(1)', 1, 'does nothing'],
    [`sum('a', 1); most('a', 1)`, 19, 'another kind'],
    ['sum(a, 1)', 5, 'in quotes'],
    [`collect('a)`, 9, 'never ends'],
    ['r.bytes[3] = 1', 9, 'from 0 to 2'],
    ['if (r.flag) let a = 1', 13, 'braces'],
    ['if (r.out = 1) {}', 11, '=='],
    ['r.out = r.path', 9, 'Add an index'],
    ['r.out = self + 1', 9, 'never computed with'],
    ['r.out == 1', 1, 'does nothing'],
    ['const f = () => f(); f()', 17, 'no recursion'],
    ['const a = { x: 1 }; r.out = a.y', 31, 'no field "y"'],
    ['let a = 1; for (;;) { r.out = a; a = self }', 31, 'different kinds'],
    ['try {} catch {}', 1, 'Kernels lack'],
    ['for (const key in r) {}', 16, 'Expected "of"'],
    ['r.mood = `${speed}`', 10, 'cannot build a string'],
  ]) {
    const create = () => world.kernel({ each: { r: Row }, params: { speed: t.f32 }, code });
    const error = fails('ECS_KERNEL', create);
    assert.ok(error.message.includes(cause) && error.message.includes(code), error.message);
    assert.deepEqual([error.line, error.column], [1, column], code);
  }
});
