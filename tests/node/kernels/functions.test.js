// A kernel whose code is a function: its forms, what tools make of it, and its mistakes.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { t } from 'stoa-ecs';
import { fails } from '../support.js';
import { forAll, inBothModes } from './support.js';

/** A function with exactly this source, which no formatter or linter has seen. */
async function functionOf(source) {
  const module = await import(
    `data:text/javascript,export default (${encodeURIComponent(source)})`
  );
  return module.default;
}

inBothModes((rig) => {
  test('the function is compiled from its source, and is never called', () => {
    const code = ({ c }) => {
      // Called in JavaScript, this would give NaN.
      c.out = c.n + 1 + (c.n % 0);
    };
    code.toString = () => assert.fail('its own toString was asked');
    assert.deepEqual(
      rig().run(code),
      forAll((n) => n + 1),
    );
  });

  test('the argument holds each, params, use and the built-ins, destructured or not', async () => {
    const options = { params: { dt: t.i32(2) }, use: { BASE: 5 } };
    for (const source of [
      '({ c, dt, BASE, clamp }) => { c.out = clamp(c.n * dt, BASE, 20) }',
      '({c:a,dt:b,BASE:c,clamp:d})=>a.out=d(a.n*b,c,20)',
      '({ c, c: { n }, dt, BASE, clamp, }) => void (c.out = clamp(n * dt, BASE, 20))',
      'k => { k.c.out = k.clamp(k.c.n * k.dt, k.BASE, 20) }',
      'function (k) { const { c, dt } = k; c.out = k.clamp(c.n * dt, k.BASE, 20) }',
      'function named({ c, dt, BASE }) { c.out = Math.min(Math.max(c.n * dt, BASE), 20) }',
    ]) {
      const outs = rig().run(await functionOf(source), options);
      assert.deepEqual(
        outs,
        forAll((n) => Math.min(Math.max(2 * n, 5), 20)),
        source,
      );
    }
  });

  test('the function may be a method, and may take no argument', () => {
    const { run } = rig();
    const { code } = {
      code({ c }) {
        c.out = c.n;
      },
    };
    assert.deepEqual(
      run(() => {}),
      forAll(() => 0),
    );
    assert.deepEqual(
      run(code),
      forAll((n) => n),
    );
  });

  test('a function and a string with the same statements do the same', () => {
    const [first, second] = [rig({ id: 1 }), rig({ id: 1 })];
    const asFunction = first.compile(
      ({
        c,
        link,
        self,
        NONE,
        Mark,
        PI,
        random,
        mix,
        sum,
        least,
        most,
        collect,
        despawn,
        add,
        remove,
      }) => {
        c.out = mix(PI, c.n, random());
        link.to = c.n % 2 ? self : NONE;
        (sum('all', c.out), least('low', c.out), most('high', c.out), collect('seen'));
        if (c.n < 6) add(Mark);
        if (c.n < 2) remove(Mark);
        if (c.n === 9) despawn();
      },
    );
    const asString = second.compile(`
      c.out = mix(PI, c.n, random())
      link.to = c.n % 2 ? self : NONE
      sum('all', c.out), least('low', c.out), most('high', c.out), collect('seen')
      if (c.n < 6) add(Mark)
      if (c.n < 2) remove(Mark)
      if (c.n === 9) despawn()`);
    assert.deepEqual(asFunction.run(), asString.run());
    assert.deepEqual([...asFunction.entities('seen')], first.entities);
    assert.equal(first.world.checksum(), second.world.checksum());
  });

  for (const [code, expected] of [
    ['c.n > 3 && (c.out = 1), c.n > 5 || (c.out += 2)', (n) => (n > 3) + (n > 5 ? 0 : 2)],
    ['c.n & 1 ? (c.out = 1) : (c.out = 2, c.out++)', (n) => (n & 1 ? 1 : 3)],
    ['c.out = (c.n++, c.n * 2)', (n) => 2 * n + 2],
    ['c.out = c.n > 3 ? !0 : !1', (n) => Number(n > 3)],
    ['c.out = at(c.n & 1 ? self : NONE, Score) === void 0', (n) => 1 - (n & 1)],
    ['c.out = c.n & 1 ? 1 / 0 : -1 / 0', (n) => (n & 1 ? Infinity : -Infinity)],
    ['c.out = c.n ** 2 + 2 ** 3 ** 2; c.out **= 2', (n) => (n * n + 512) ** 2],
    ['c.out = at(c.n < 4 ? self : NONE, Score)?.points ?? -1', (n) => (n < 4 ? 10 * n : -1)],
    ['if (c.n > 3) { var a = c.n } else { var a = 1 } c.out = a', (n) => (n > 3 ? n : 1)],
    ['let a, b; c.out = a = b = c.n; c.out += a + b', (n) => 3 * n],
    ['c.out = ((a) => a + 1)(c.n) + (function (a) { return a * 2 })(c.n)', (n) => 3 * n + 1],
    ['!function () { c.out = c.n * 1e3 + .5 }()', (n) => n * 1000 + 0.5],
    ['let a = c.n & 1; a ||= 5; a &&= a + 1; c.out = a', (n) => (n & 1 ? 2 : 6)],
  ]) {
    test(`what minifiers write means what it does in JavaScript: ${code}`, () => {
      assert.deepEqual(rig().run(code), forAll(expected));
    });
  }

  test('a variable from outside is ECS_KERNEL, which names it and the cure', () => {
    const gravity = 10;
    const { message } = fails('ECS_KERNEL', () => rig().compile(({ c }) => (c.out = gravity)));
    for (const word of [/"gravity"/, /\buse\b/, /\bparams\b/]) assert.match(message, word);
  });

  test('a name that the argument lacks is ECS_KERNEL', () => {
    fails('ECS_KERNEL', () => rig().compile(({ c, speed }) => (c.out = speed)), /"speed"/);
  });

  test('code that was rewritten for coverage is told so', async () => {
    for (const source of [
      '({ c }) => { cov_x().s[0]++; c.out = 1; }',
      '({ c }) => { cov_2k9f1q().f[0]++; cov_2k9f1q().s[1]++; c.out = 1; }',
      '({ c }) => c.out = (cov_x().b[0][0]++, 1)',
    ]) {
      const code = await functionOf(source);
      fails('ECS_KERNEL', () => rig().compile(code), /coverage/);
    }
  });

  test("a mistake is placed within the function's own source", async () => {
    const code = await functionOf('({ c }) => {\n  c.out = 1;\n  c.uot = 2;\n}');
    const { line, column } = fails('ECS_KERNEL', () => rig().compile(code), /c\.uot = 2/);
    assert.deepEqual([line, column], [3, 5]);
  });

  test('a mistake in a function of use names it, and is placed within it', async () => {
    const use = { ease: await functionOf('(x) => {\n  return x * slope;\n}') };
    const error = fails('ECS_KERNEL', () => rig().compile('c.out = ease(1)', { use }), /"slope"/);
    assert.match(error.message, /\bease\b/);
    assert.deepEqual([error.line, error.column], [2, 14]);
  });
});
