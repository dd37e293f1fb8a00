// What a kernel is given: `use`, params, optional components, and the names of all these.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { component, NONE, optional, read, t } from 'stoa-ecs';
import { fails } from '../support.js';
import { COUNT, forAll, inBothModes, Link, Mark, Score } from './support.js';

const Slow = component('Slow', { factor: t.f32 });
const INHERITED = Object.getOwnPropertyNames(Object.prototype);

inBothModes((rig) => {
  test('an entry of use that cannot be compiled is ECS_SHAPE, by name', () => {
    const { compile } = rig();
    const bound = ((x) => x).bind(null);
    for (const odd of ['text', null, undefined, 1n, {}, [1], Slow(), read(Slow), Math.sin, bound]) {
      const error = fails('ECS_SHAPE', () => compile('', { use: { odd } }), /use\.odd/);
      assert.equal(error.path, 'use.odd');
    }
  });

  test('a wrong use, order or code is ECS_SHAPE', () => {
    const { world, compile } = rig();
    for (const use of [null, [], 1, new Map(), { '': 1 }]) {
      fails('ECS_SHAPE', () => world.kernel({ each: { s: Score }, use, code: '' }), /use/);
    }
    for (const order of ['random', 'valueOf', null, 1]) {
      fails('ECS_SHAPE', () => compile('', { order }), /"sequential" or "shuffled"/);
    }
    fails('ECS_SHAPE', () => compile(undefined), /a string or a function/);
    fails('ECS_SHAPE', () => compile(Math.abs), /native or bound/);
    fails('ECS_SHAPE', () => world.kernel({ code: '' }), /each/);
  });

  test('a name that is given twice is ECS_SHAPE', () => {
    const { compile } = rig();
    fails('ECS_SHAPE', () => compile('', { use: { c: 1 } }), /"c"/);
    fails('ECS_SHAPE', () => compile('', { params: { dt: t.f32 }, use: { dt: 1 } }), /"dt"/);
  });

  test('numbers and bools in use are constants', () => {
    const { run, compile } = rig();
    const use = { STEP: 0.1, ON: true, OFF: false, FAR: -Infinity };
    const outs = run('c.out = ON && !OFF && FAR < 0 ? c.n * STEP : -1', { use });
    assert.deepEqual(
      outs,
      forAll((n) => n * 0.1),
    );
    fails('ECS_KERNEL', () => compile('STEP = 1', { use }), /STEP/);
  });

  test('a descriptor in use is registered', () => {
    const { world, compile } = rig();
    fails('ECS_UNKNOWN_COMPONENT', () => world.count('Slow'));
    compile('', { use: { Slow } });
    assert.equal(world.count('Slow'), 0);
  });

  test('a descriptor in use goes by any name', () => {
    const outs = rig().run('c.out = at(self, Tally).points', { use: { Tally: Score } });
    assert.deepEqual(
      outs,
      forAll((n) => 10 * n),
    );
  });

  test('a function in use sees its arguments, Math and the rest of use', () => {
    const SCALE = 3;
    const triple = (x) => x * SCALE;
    function distance(a, b) {
      return triple(Math.abs(a - b));
    }
    const outs = rig().run('c.out = distance(c.n, 4)', { use: { distance, triple, SCALE } });
    assert.deepEqual(
      outs,
      forAll((n) => distance(n, 4)),
    );
  });

  test('a function in use knows another by its own name too', () => {
    function a(x) {
      return x + 1;
    }
    const twice = (x) => a(a(x));
    const outs = rig().run('c.out = twice(next(c.n))', { use: { next: a, twice } });
    assert.deepEqual(
      outs,
      forAll((n) => n + 3),
    );
  });

  test('a function in use may be a method, or have a name that is no identifier', () => {
    const use = {
      half(x) {
        return x / 2;
      },
      next: Object.defineProperty((x) => x + 1, 'name', { value: 'next one' }),
    };
    assert.deepEqual(
      rig().run('c.out = half(next(c.n))', { use }),
      forAll((n) => (n + 1) / 2),
    );
  });

  test('a function in use sees neither each nor params', () => {
    const { compile } = rig();
    const [c, dt] = [];
    for (const [peek, message] of [
      [() => c.n, /"c"/],
      [() => dt, /"dt"/],
    ]) {
      const options = { params: { dt: t.f32 }, use: { peek } };
      fails('ECS_KERNEL', () => compile('c.out = peek()', options), message);
    }
  });

  test('an entity param is a handle or NONE', () => {
    const { compile, entities, outs } = rig();
    const kernel = compile('c.out = boss === NONE ? -1 : boss === self', {
      params: { boss: t.entity },
    });
    kernel.run({ boss: entities[6] });
    assert.deepEqual(
      outs(),
      forAll((n) => Number(n === 6)),
    );
    kernel.run({ boss: NONE });
    assert.deepEqual(
      outs(),
      forAll(() => -1),
    );
    for (const boss of [undefined, null, 'key', -1, 0.5, NaN, 2 ** 53]) {
      fails('ECS_SHAPE', () => kernel.run({ boss }), /"boss" must be a handle or NONE/);
    }
  });

  test('a param with a name of Object.prototype is given, defaulted or missed like any other', () => {
    const { compile, outs } = rig();
    for (const name of INHERITED) {
      const defaulted = compile(`c.out = ${name}`, { params: { [name]: t.f32(2) } });
      for (const [given, out] of [
        [undefined, 2],
        [{ [name]: 3 }, 3],
        [{}, 2],
      ]) {
        defaulted.run(given);
        assert.equal(outs()[0], out, name);
      }
      const required = compile('', { params: { [name]: t.f32 } });
      fails('ECS_SHAPE', () => required.run({}), /not undefined/);
      fails('ECS_SHAPE', () => compile('').run({ [name]: 1 }), /has no param/);
    }
  });

  test('each and results take the names of Object.prototype', () => {
    const { compile } = rig();
    for (const name of INHERITED.filter((name) => name !== '__proto__')) {
      const kernel = compile(`sum('${name}', ${name}.points)`, { each: { [name]: Score } });
      assert.deepEqual(kernel.run(), { [name]: 780 });
    }
  });

  test('use takes the names of Object.prototype', () => {
    const { run } = rig();
    INHERITED.forEach((name, at) => {
      assert.equal(run(`c.out = ${name}`, { use: { [name]: at } })[0], at);
    });
  });

  test('an optional component is undefined where it is absent', () => {
    const { world, entities, run } = rig();
    for (const n of [1, 5, 12]) world.add(entities[n], Slow({ factor: n }));
    world.add(entities[1], Mark);
    const each = { slow: optional(read(Slow)), mark: optional(Mark) };
    const expected = forAll((n) => ({ 1: 101, 5: 5, 12: 12 })[n] ?? -1);
    for (const factor of [
      'slow ? slow.factor : -1',
      'slow === undefined ? -1 : slow.factor',
      'slow != null ? slow.factor : -1',
      'slow?.factor ?? -1',
    ]) {
      assert.deepEqual(run(`c.out = (${factor}) + (mark ? 100 : 0)`, { each }), expected, factor);
    }
  });

  test('an optional component is written where it is held, and reads 0 elsewhere', () => {
    const { world, entities, run } = rig();
    world.add(entities[7], Slow({ factor: 2 }));
    const outs = run('slow.factor += 1; c.out = slow.factor', { each: { slow: optional(Slow) } });
    assert.deepEqual(
      outs,
      forAll((n) => (n === 7 ? 3 : 0)),
    );
    assert.deepEqual(world.get(entities[7], Slow), { factor: 3 });
    assert.equal(world.count(Slow), 1);
  });

  test('an optional component that is only read refuses writes', () => {
    const each = { slow: optional(read(Slow)) };
    fails('ECS_KERNEL', () => rig().compile('if (slow) slow.factor = 1', { each }), /read-only/);
  });

  test("a name of the user's own hides a new built-in", () => {
    const { run, world } = rig();
    const outs = run('const alive = 1; c.out = at.points + spawn + has + tan(alive) + resource', {
      each: { at: Score, self: Link },
      params: { spawn: t.i32(1) },
      use: { has: 2, resource: 3, tan: (x) => x + 3 },
    });
    assert.deepEqual(
      outs,
      forAll((n) => 10 * n + 10),
    );
    assert.equal(world.size, COUNT);
  });
});
