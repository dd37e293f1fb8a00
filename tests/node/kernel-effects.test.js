// What kernels do besides storing: reductions, collections, structural changes and random numbers.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';

import { component, createWorld, t } from 'stoa-ecs';

import {
  fails,
  failsCleanly,
  Frozen,
  Health,
  makeWorld,
  Position,
  runOnce,
  sorted,
  spawnRow,
  xsOf,
} from './support.js';

const Marked = component('Marked');

for (const interpret of [false, true]) {
  const compile = (world, code) => world.kernel({ each: { p: Position }, code, interpret });

  describe(interpret ? 'interpreted' : 'compiled', () => {
    test('reductions over no rows are 0, Infinity and -Infinity, with no winner', () => {
      const world = makeWorld();
      const kernel = compile(
        world,
        `if (p.x < 0) { sum('a', 1); least('b', p.x); most('c', p.x) }`,
      );
      for (const count of [0, 5]) {
        spawnRow(world, count);
        assert.deepEqual(kernel.run(), { a: 0, b: Infinity, c: -Infinity });
        assert.equal(kernel.entities('b').length + kernel.entities('c').length, 0);
      }
    });

    test('effects see every real row and no padding, at each length', () => {
      const code = `p.y += 1; sum('rows', 1); sum('x', p.x); least('low', -p.x); most('high', p.x)
        collect('all')`;
      for (const count of [...Array(35).keys(), 511, 512, 513, 2050].slice(1)) {
        const world = makeWorld();
        const entities = spawnRow(world, count + 1);
        world.despawn(entities.pop());
        const kernel = compile(world, code);
        const high = count - 1;
        assert.deepEqual(kernel.run(), { rows: count, x: (count * high) / 2, low: -high, high });
        assert.deepEqual([...kernel.entities('all')], entities);
        assert.deepEqual([...kernel.entities('low')], [entities[high]]);
        assert.ok(entities.every((entity) => world.get(entity, Position).y === 1));
        world.dispose();
      }
    });

    test('calls with one name share a result, across branches and tables', () => {
      const world = makeWorld();
      spawnRow(world, 4);
      spawnRow(world, 3, Frozen);
      const code = `if (p.x > 1) { sum('n', 10); collect('c') } else if (p.x > 0) sum('n', 1)
        sum('n', 100); most('m', p.x); most('m', 7 - p.x); if (p.x == 3) collect('c')`;
      const kernel = compile(world, code);
      for (let run = 0; run < 2; run++) {
        assert.deepEqual(kernel.run(), { n: 732, m: 7 });
        assert.deepEqual(sorted(xsOf(world, kernel.entities('c'))), [2, 2, 3]);
      }
    });

    test('a sum is eight f64 partial sums, whatever the capacity', () => {
      const world = makeWorld();
      const xs = Array.from({ length: 1500 }, (_, at) =>
        Math.fround(Math.sin(at) * 7 ** (at % 15)),
      );
      for (const x of xs) world.spawn(Position({ x }));
      const partial = Array(8).fill(0);
      xs.forEach((x, row) => (partial[row % 8] += x));
      const total = partial.reduce((left, right) => left + right);
      const kernel = compile(world, `sum('total', p.x)`);
      assert.deepEqual(kernel.run(), { total });
      world.trim();
      assert.deepEqual(kernel.run(), { total });
    });

    test('the first of tied rows wins, an infinity can win, and NaN takes no part', () => {
      const world = makeWorld();
      const entities = spawnRow(world, 1200);
      const code = `least('tie', p.x < 3 ? NaN : 5); most('lowest', -Infinity); least('none', NaN)`;
      const kernel = compile(world, code);
      assert.deepEqual(kernel.run(), { tie: 5, lowest: -Infinity, none: Infinity });
      const winners = ['tie', 'lowest', 'none'].map((name) => [...kernel.entities(name)]);
      assert.deepEqual(winners, [[entities[3]], [entities[0]], []]);
    });

    test('entities() refuses a name that has none', () => {
      const kernel = compile(makeWorld(), `sum('total', 1); collect('near')`);
      fails('ECS_SHAPE', () => kernel.entities('total'), /collect/);
      fails('ECS_SHAPE', () => kernel.entities('naer'), /Did you mean "near"/);
      kernel.dispose();
      fails('ECS_STATE', () => kernel.entities('near'));
    });

    test('despawn() takes effect when the run ends, and takes children along', () => {
      const world = makeWorld();
      const entities = spawnRow(world, 1100);
      world.setParent(entities[1099], entities[0]);
      const kernel = compile(world, `if (p.x % 2 == 0) despawn(); sum('seen', 1)`);
      assert.deepEqual(kernel.run(), { seen: 1100 });
      const left = entities.filter((_, at) => at % 2 === 1 && at !== 1099);
      assert.deepEqual(sorted(world.entities()), left);
    });

    test('add() and remove() change tags, and the last call on a tag wins', () => {
      const world = makeWorld({ components: [Position, Frozen, Marked] });
      const entities = spawnRow(world, 4, Frozen);
      const code = `add(Marked); if (p.x < 2) remove('Marked'); if (p.x % 2) remove(Frozen)`;
      compile(world, code).run();
      const holders = (tag) => entities.map((entity) => Number(world.has(entity, tag)));
      assert.deepEqual(
        [holders(Marked), holders(Frozen)],
        [
          [0, 0, 1, 1],
          [1, 0, 1, 0],
        ],
      );
    });

    test('subscribers hear of the changes, and may run the kernel again', () => {
      const world = makeWorld();
      const entities = spawnRow(world, 3);
      const kernel = compile(
        world,
        `sum('rows', 1); if (p.x == 1) add(Frozen); if (p.x == 2) despawn()`,
      );
      const heard = [];
      world.view(Frozen).onEnter((entity) => heard.push([entity, kernel.run().rows]));
      assert.deepEqual(kernel.run(), { rows: 3 });
      assert.deepEqual(heard, [[entities[1], 2]]);
    });

    test('a subscriber may dispose of the kernel, whose run still gives its results', () => {
      const world = makeWorld();
      spawnRow(world, 3);
      const kernel = compile(world, `sum('rows', 1); add(Frozen)`);
      world.view(Frozen).onEnter(() => kernel.dispose());
      assert.deepEqual(kernel.run(), { rows: 3 });
      assert.equal(world.count(Frozen), 3);
      assert.throws(() => kernel.run(), { code: 'ECS_STATE' });
    });

    test('a tag is named in quotes by its full name, or bare by a short name of its own', () => {
      const world = makeWorld();
      const tags = ['game/Stunned', 'game/Seen', 'editor/Seen'].map((name) => component(name));
      for (const tag of tags) world.register(tag);
      const [entity] = spawnRow(world, 1);
      compile(world, `add(Stunned); add('editor/Seen')`).run();
      assert.deepEqual(
        tags.map((tag) => world.has(entity, tag)),
        [true, false, true],
      );
      assert.throws(() => compile(world, 'add(Seen)'), { code: 'ECS_KERNEL', message: /several/ });
    });

    test('a tag needs write access, and a refused run changes nothing', () => {
      const world = makeWorld();
      const [entity] = spawnRow(world, 1);
      const kernel = compile(world, 'p.x = 9; add(Frozen)');
      const run = () => void kernel.run();
      failsCleanly(world, 'ECS_UNDECLARED', () => runOnce(world, { writes: [Position] }, run));
      runOnce(world, { writes: [Position, Frozen] }, run);
      assert.ok(world.has(entity, Frozen));
    });

    test('a run without room for its effects changes nothing, but despawning always has room', () => {
      const world = makeWorld({ maxBytes: 600_000 });
      const [tagging, collecting, clearing] = ['add(Frozen)', `collect('all')`, 'despawn()'].map(
        (effect) => compile(world, `p.x = 1; ${effect}`),
      );
      fails('ECS_LIMIT', () => {
        for (;;) world.spawn(Position);
      });
      fails('ECS_LIMIT', () => {
        for (;;) world.spawn(Health);
      });
      fails('ECS_LIMIT', () => tagging.run());
      fails('ECS_LIMIT', () => collecting.run());
      assert.ok(xsOf(world, world.view(Position)).every((x) => x === 0));
      clearing.run();
      assert.deepEqual([...world.view(Position)], []);
    });
  });
}

function draws({ seed = 1, interpret = false, runs = 1, shuffle = false } = {}) {
  const Dice = component('Dice', { a: t.f32, b: t.f32 });
  const world = createWorld({ seed });
  const entities = [...world.spawnBatch(4000, Dice)];
  for (const entity of shuffle ? entities.filter((_, at) => at % 3 === 0) : []) {
    world.add(entity, Frozen);
  }
  const code = 'd.a = random(); d.b = Math.random()';
  const kernel = world.kernel({ each: { d: Dice }, code, interpret });
  for (let run = 0; run < runs; run++) kernel.run();
  return entities.map((entity) => world.get(entity, Dice));
}

test('random() depends on the seed and the run, but not on row order or the engine', () => {
  const first = draws();
  assert.deepEqual(draws({ shuffle: true }), first);
  assert.deepEqual(draws({ interpret: true }), first);
  for (const other of [draws({ seed: 2 }), draws({ runs: 2 })]) {
    assert.ok(other.filter(({ a }, at) => a === first[at].a).length < 3);
  }
});

test('random() is even over [0, 1), and its call sites are independent', () => {
  const cells = Array(16).fill(0);
  for (const { a, b } of draws()) {
    assert.ok(a >= 0 && a < 1 && b >= 0 && b < 1);
    cells[Math.floor(a * 4) * 4 + Math.floor(b * 4)]++;
  }
  assert.ok(
    cells.every((count) => Math.abs(count - 250) < 60),
    String(cells),
  );
});

test('a kernel is interpreted on request, and where the engine refuses its bytes', (context) => {
  const world = makeWorld();
  spawnRow(world, 4);
  const options = { each: { p: Position }, code: `sum('x', p.x)` };
  assert.equal(world.kernel(options).compiled, true);
  assert.equal(world.kernel({ ...options, interpret: true }).compiled, false);
  context.mock.method(WebAssembly, 'Module', function refuse() {
    throw new WebAssembly.CompileError('Refused by policy.');
  });
  const kernel = world.kernel(options);
  assert.deepEqual([kernel.compiled, kernel.run()], [false, { x: 6 }]);
});

test('add and remove take a tag whose name is a word of JavaScript', () => {
  const [New, Switch] = [component('state/new'), component('switch')];
  const world = createWorld({ components: [New, Switch] });
  const entity = world.spawn(Position, New);
  const each = { p: Position };
  world.kernel({ each, code: 'remove(new); add(switch)' }).run();
  assert.deepEqual([world.has(entity, New), world.has(entity, Switch)], [false, true]);
  fails('ECS_KERNEL', () => world.kernel({ each, code: 'p.x = abs(this)' }), /"this"/);
});
