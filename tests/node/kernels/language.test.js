// Loops, jumps, local functions, records and maths, in which each lane may go its own way.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { runInNewContext } from 'node:vm';
import { component, t } from 'stoa-ecs';
import { fails } from '../support.js';
import { COUNT, forAll, inBothModes } from './support.js';

/** Programs that must give each entity what JavaScript gives it. */
const AS_IN_JAVASCRIPT = {
  'a for loop runs as often as each entity needs': 'for (let i = 0; i < c.n; i++) c.out += i',
  'a for loop takes several variables, or no clauses': `
    for (let i = 0, j = c.n; i < j; i++, j--) c.out += j - i
    for (;;) { if (++c.out > 20) break }`,
  'a while loop ends for each entity in its own time': `
    let x = c.n + 1
    while (x !== 1) { x = x & 1 ? 3 * x + 1 : x >> 1; c.out++ }`,
  'the test of a case is made only if no earlier case has matched':
    'switch (c.n) { case 3: break; case ++c.out: c.out += 10 }',
  '?.() calls a function only where there is one': `
    const hit = c.n > 4 ? undefined : () => ++c.out
    c.out += 10 * (hit?.() ?? 5)`,
  'a do loop runs at least once': 'let i = 0; do { c.out += 2 } while (++i < c.n - 5)',
  'a variable keeps the value with which its entity left a loop': `
    let i = 0
    while (i * i < c.n * 7) i++
    c.out = i`,
  'break and continue concern the innermost loop': `
    for (let i = 0; i < 4; i++) {
      for (let j = 0; j < 20; j++) {
        if (j > c.n) break
        if ((i + j) % 3 === 0) continue
        c.out += j
      }
      c.out += 100
    }`,
  'continue in a do loop goes to its condition': `
    let i = 0
    do { if (i & 1) continue; c.out += i } while (++i < c.n)`,
  'break and continue take labels': `
    outer: for (let i = 0; i < 6; i++) {
      for (let j = 0; j < 6; j++) {
        if (i * j > c.n) break outer
        if (j > i) continue outer
        c.out++
      }
      c.out += 100
    }
    block: { if (c.n & 1) break block; c.out += 1000 }`,
  'return ends the work of one entity, also from a loop': `
    if (c.n === 2) return
    for (let i = 0; i < 8; i++) { if (i === c.n) return; c.out++ }
    c.out += 100`,
  'switch falls through, breaks, and has a default anywhere': `
    switch (c.n % 6) {
      case 0: c.out += 1
      case 1: c.out += 10; break
      default: c.out += 100
      case 3:
      case 4: c.out += 1000
    }`,
  'continue passes through a switch': `
    for (let i = 0; i < c.n; i++) {
      switch (i % 3) { case 0: continue; case 1: break; default: c.out += 100 }
      c.out++
    }`,
  'a local function returns early, and may be declared after its use': `
    c.out = root(c.n) + root(c.n * 9)
    function root(x) {
      for (let i = 0; i < 9; i++) if (i * i >= x) return i
      return -1
    }`,
  "a local function assigns the variables around it, but not its caller's arguments": `
    let total = 0, step = c.n
    const gain = (x) => { x++; total += x }
    gain(step); if (c.n & 1) gain(step)
    c.out = total * 100 + step`,
  'a local function writes through a component that it is passed': `
    const bump = (cell, by) => { cell.out += by }
    bump(c, c.n); bump(c, 1)`,
  'parameters have defaults': `
    const scale = (x, by = 2, plus = by + 1) => x * by + plus
    c.out = scale(c.n) + scale(c.n, 5) + scale(c.n, undefined, 0)`,
  'operands are evaluated from left to right': `
    let i = c.n
    const next = () => ++i
    c.out = i + next() * 10 + i++ * 100 + i * 1000`,
  'records are built, passed, returned and destructured': `
    const turn = ({ x, y }) => ({ x: -y, y: x })
    const x = c.n
    const { x: a, y } = turn({ x, y: 2 })
    const box = { low: { x: a }, high: turn({ x: y, y: 1 }) }
    c.out = box.low.x * 100 + box.high.y`,
  'a record is chosen by a branch': `
    const pick = (n) => { if (n & 1) return { x: n, y: 1 }; return { x: 2, y: n } }
    const r = c.n > 8 ? { x: 0, y: 7 } : pick(c.n)
    c.out = r.x * 100 + r.y`,
  'a spread copies a record': `
    const a = { x: c.n, y: 1 }
    const b = { z: 3, ...a, y: 2 }
    a.x = 50
    c.out = b.x * 100 + b.y * 10 + b.z`,
  'two names for one record see the same fields': `
    const a = { x: c.n }
    const b = a
    const grow = (r) => { r.x *= 2 }
    b.x++; if (c.n & 1) grow(a)
    c.out = a.x * 100 + b.x`,
  'a record gathers values in a loop': `
    const total = { x: 0, y: 0 }
    for (let i = 0; i < c.n; i++) { total.x += i; total.y++ }
    c.out = total.x * 100 + total.y`,
  'imul wraps, and fround rounds to an f32': `
    c.out = Math.imul(c.n + 0x7ffffff0, 0x9e3779b1)
    c.out += Math.imul(c.n / 2, 3)
    c.out += Math.fround(c.n / 7)`,
  'a choice keeps the sign of zero': 'c.out = c.n & 1 ? -0 : 1',
  'a variable that a loop gives a fraction is a float from the start': `
    let x = 0x7fffffff - c.n
    for (let i = 0; i < 3; i++) { c.out += x + x; x = x / 2 }`,
};

function inJavaScript(code, n) {
  const c = { n, out: 0 };
  runInNewContext(`(() => { ${code} })()`, { c });
  return c.out;
}

inBothModes((rig) => {
  for (const [behaviour, code] of Object.entries(AS_IN_JAVASCRIPT)) {
    test(behaviour, () => {
      assert.deepEqual(
        rig().run(code),
        forAll((n) => inJavaScript(code, n)),
      );
    });
  }

  test('a loop has no bound on its rounds', () => {
    const outs = rig().run('if (c.n === 7) while (c.out < 100000) c.out++');
    assert.deepEqual(
      outs,
      forAll((n) => (n === 7 ? 100_000 : 0)),
    );
  });

  test('the spare lanes of a table keep no loop going', () => {
    // Only an n of 0, as in an empty row, would never end this.
    const { run } = rig();
    run('c.n++');
    assert.deepEqual(
      run('for (let i = 0; i < 24; i += c.n) c.out++'),
      forAll((n) => Math.ceil(24 / (n + 1))),
    );
  });

  test('switch takes the names of an enum', () => {
    const Mood = component('Mood', t.enum('calm', 'wild', 'tired'));
    const { world, entities, run, compile } = rig();
    entities.forEach((entity, n) => world.add(entity, Mood(['calm', 'wild', 'tired'][n % 3])));
    const each = { mood: Mood };
    const code = `switch (mood.value) { case 'wild': c.out = 1; break; case 'tired': c.out = 2 }`;
    assert.deepEqual(
      run(code, { each }),
      forAll((n) => n % 3),
    );
    fails('ECS_KERNEL', () => compile(`switch (mood.value) { case 'sad': }`, { each }), /sad/);
  });

  test('a record is assigned to a record field, all at once', () => {
    const Body = component('Body', { place: { x: t.f32, y: t.f32 } });
    const { world, entities, run } = rig();
    for (const entity of entities) world.add(entity, Body);
    const code =
      'b.place = { x: c.n, y: 1 }; if (c.n & 1) b.place = { x: b.place.y, y: b.place.x }';
    run(code, { each: { b: Body } });
    assert.deepEqual(
      entities.map((entity) => world.get(entity, Body).place),
      forAll((n) => (n & 1 ? { x: 1, y: n } : { x: n, y: 1 })),
    );
  });

  test('recursion is ECS_KERNEL, direct or not', () => {
    const { compile } = rig();
    const down = (n) => (n > 0 ? down(n - 1) : 0);
    for (const code of [
      'function f(n) { return n > 0 ? f(n - 1) : 0 } c.out = f(c.n)',
      'function f(n) { return g(n) } function g(n) { return f(n) } c.out = f(c.n)',
      'c.out = down(c.n)',
    ]) {
      fails('ECS_KERNEL', () => compile(code, { use: { down } }), /recurs|itself/i);
    }
  });

  test('a variable cannot be read in its own declaration, though an outer one has its name', () => {
    fails('ECS_KERNEL', () => rig().compile('let x = 1; { let x = x + 1; c.out = x }'), /"x"/);
  });

  test('undefined counts as 0 in arithmetic', () => {
    const code =
      'const none = () => {}; c.out = c.n + undefined + none() + at(NONE, Score)?.points';
    assert.deepEqual(
      rig().run(code),
      forAll((n) => n),
    );
  });

  for (const name of ['tan', 'asin', 'acos', 'atan']) {
    test(`${name} is close to JavaScript's, in f64 and in f32`, () => {
      for (const [round, tolerance] of [
        ['', 1e-14],
        ['fround', 1e-6],
      ]) {
        rig()
          .run(`c.out = Math.${name}(${round}((c.n - 6) / 8))`)
          .forEach((out, n) => {
            assert.ok(Math.abs(out - Math[name]((n - 6) / 8)) < tolerance, `${n} gave ${out}`);
          });
      }
    });
  }

  test('each random() in a loop draws afresh', () => {
    const Draws = component('Draws', t.array(t.f32, 6));
    const { world, entities, run } = rig();
    for (const entity of entities) world.add(entity, Draws);
    const code = 'for (let i = 0; i < 2; i++) for (let j = 0; j < 3; j++) d[i * 3 + j] = random()';
    run(code, { each: { d: Draws } });
    const draws = entities.flatMap((entity) => world.get(entity, Draws));
    assert.equal(new Set(draws).size, 6 * COUNT);
    assert.ok(draws.every((draw) => draw >= 0 && draw < 1));
  });

  test('what an entity draws in a loop does not depend on the entities beside it', () => {
    const code = 'while (random() < 0.8) c.out += random(); c.out += random()';
    const [together, apart] = [rig(), rig()];
    apart.entities.forEach((entity, n) => apart.world.add(entity, component(`Alone${n}`)));
    assert.deepEqual(apart.run(code), together.run(code));
  });
});
