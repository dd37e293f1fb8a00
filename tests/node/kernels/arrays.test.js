// Arrays indexed by a variable, and lists.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { component, t } from 'stoa-ecs';
import { fails } from '../support.js';
import { forAll, inBothModes } from './support.js';

const Slots = component('Slots', t.array(t.i16, 3));
const Shape = component('Shape', { corners: t.array({ x: t.f32, y: t.u8 }, 3) });
const Trail = component('Trail', t.list(t.f64));
const Route = component('Route', { stops: t.list({ x: t.u8, y: t.f64 }) });
const OUT_OF_RANGE = [
  'c.n + 3',
  '-1 - c.n',
  'c.n + 0.5',
  '(c.n - c.n) / 0',
  'c.n / 1 + 2 ** 32',
  '(c.n + 1) / 0',
];

const slotsOf = (n) => [n + 1, n + 101, n + 201];
const trailOf = (n) => Array.from({ length: n % 4 }, (_, at) => n + at + 0.5);
const total = (numbers) => numbers.reduce((sum, number) => sum + number, 0);

inBothModes((rig) => {
  /** A rig whose entities hold a further component, which the code calls `a`. */
  function holding(Held, valueOf) {
    const { world, entities, run } = rig();
    entities.forEach((entity, n) => world.add(entity, Held(valueOf(n))));
    return {
      world,
      run: (code) => run(code, { each: { a: Held }, use: { Held } }),
      values: () => entities.map((entity) => world.get(entity, Held)),
    };
  }

  test('an array is read by a variable, bare or as its value', () => {
    const outs = holding(Slots, slotsOf).run('c.out = a[c.n % 3] + a.value[(c.n % 3) / 1]');
    assert.deepEqual(
      outs,
      forAll((n) => 2 * slotsOf(n)[n % 3]),
    );
  });

  test('an entity sees what it wrote to an array, by a variable or by a literal', () => {
    const { run, values } = holding(Slots, () => [1, 2, 3]);
    const outs = run('a[0] = 7; a[c.n % 3] += 10; c.out = a[0] * 100 + a[c.n % 3]');
    assert.deepEqual(
      outs,
      forAll((n) => [1717, 712, 713][n % 3]),
    );
    assert.deepEqual(
      values(),
      forAll(
        (n) =>
          [
            [17, 2, 3],
            [7, 12, 3],
            [7, 2, 13],
          ][n % 3],
      ),
    );
  });

  test('an array of records is indexed by a variable', () => {
    const { run, values } = holding(Shape, () => undefined);
    const outs = run(
      'a.corners[c.n % 3] = { x: c.n, y: 255 }; a.corners[c.n % 3].y += 2; c.out = a.corners[1].x',
    );
    assert.deepEqual(
      outs,
      forAll((n) => (n % 3 === 1 ? n : 0)),
    );
    assert.deepEqual(
      values().map(({ corners }, n) => corners[n % 3]),
      forAll((n) => ({ x: n, y: 1 })),
    );
  });

  test('an array has a length, and for-of walks it', () => {
    const outs = holding(Slots, slotsOf).run('for (const slot of a) c.out += slot * a.length');
    assert.deepEqual(
      outs,
      forAll((n) => 3 * total(slotsOf(n))),
    );
  });

  test('an index that is too large, negative, fractional or NaN reads 0 and writes nothing', () => {
    const { run, values } = holding(Slots, slotsOf);
    for (const index of OUT_OF_RANGE) {
      const code = `const i = ${index}
        a[i] = 9; at(link.to, Held)[i] = 9
        c.out = 1 + a[i] + at(link.to, Held)[i]`;
      assert.deepEqual(
        run(code),
        forAll(() => 1),
        index,
      );
      assert.deepEqual(values(), forAll(slotsOf), index);
    }
  });

  test('a literal index beyond a fixed array is ECS_KERNEL', () => {
    fails('ECS_KERNEL', () => holding(Slots, slotsOf).run('c.out = a[3]'), /3/);
  });

  test('such an index reads 0 in a function, where a minifier may have worked it out', () => {
    const outs = holding(Slots, slotsOf).run(({ c, a }) => (c.out = a[3] + 1));
    assert.deepEqual(
      outs,
      forAll(() => 1),
    );
  });

  test('a list of numbers is read by index, by for-of and through at', () => {
    const { run } = holding(Trail, trailOf);
    for (const code of [
      'for (let i = 0; i < a.length; i++) c.out += a[i]',
      'for (const x of a.value) c.out += x',
      'for (const x of at(self, Held)) c.out += x',
    ]) {
      assert.deepEqual(
        run(`c.out = 0; ${code}`),
        forAll((n) => total(trailOf(n))),
        code,
      );
    }
  });

  test('a list of records is read by index and by for-of', () => {
    const { run } = holding(Route, (n) => ({ stops: trailOf(n).map((y) => ({ x: 2, y })) }));
    const outs = run('for (const { x, y } of a.stops) c.out += x * y; c.out += a.stops[1].y');
    assert.deepEqual(
      outs,
      forAll((n) => 2 * total(trailOf(n)) + (trailOf(n)[1] ?? 0)),
    );
  });

  test('a list reads 0 out of range, and is empty through undefined', () => {
    const { run } = holding(Trail, trailOf);
    for (const index of [...OUT_OF_RANGE, 'a.length']) {
      const code = `c.out = 1 + a[${index}] + at(NONE, Held).length + at(NONE, Held)[0]`;
      assert.deepEqual(
        run(code),
        forAll(() => 1),
        index,
      );
    }
  });

  test('writing to a list is ECS_KERNEL', () => {
    const { run } = holding(Trail, trailOf);
    run('c.out = a[0] + a[c.n] + a.length');
    for (const code of ['a[0] = 1', 'a[c.n]++', 'a.length = 0'])
      fails('ECS_KERNEL', () => run(code));
  });

  test("a resource's array is read and counted into by a variable", () => {
    const { world, run } = holding(Slots, slotsOf);
    world.setResource(Slots([10, 20, 30]));
    const outs = run('c.out = resource(Held)[c.n % 4]; resource(Held)[c.n % 4]++');
    assert.deepEqual(
      outs,
      forAll((n) => [10, 20, 30, 0][n % 4]),
    );
    assert.deepEqual(world.resource(Slots), [14, 23, 33]);
  });
});
