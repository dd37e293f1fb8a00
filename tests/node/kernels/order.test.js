// Kernels that run one entity at a time.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { t } from 'stoa-ecs';
import { sorted } from '../support.js';
import { COUNT, forAll, inBothModes, Mark, Score } from './support.js';

const TAKE_TURN = 'c.out = resource(Score).points++';

inBothModes((rig) => {
  function turns(order, seed) {
    const { world, compile, outs } = rig({ seed });
    const kernel = compile(TAKE_TURN, { order });
    const take = () => {
      world.setResource(Score({ points: 0 }));
      kernel.run();
      return outs();
    };
    return { world, take };
  }

  test('sequential runs in walk order', () => {
    assert.deepEqual(
      turns('sequential').take(),
      forAll((n) => n),
    );
  });

  test('shuffled runs each entity once, in a fresh order that mixes the tables', () => {
    const { take } = turns('shuffled');
    const runs = Array.from({ length: 200 }, take);
    for (const run of runs)
      assert.deepEqual(
        sorted(run),
        forAll((n) => n),
      );
    assert.equal(new Set(runs.map(String)).size, runs.length);
    assert.equal(new Set(runs.map((run) => run.indexOf(0))).size, COUNT);
  });

  test('the shuffled order follows from the seed, and comes again after a restore', () => {
    const { world, take } = turns('shuffled', 1);
    const snapshot = world.snapshot();
    const first = take();
    assert.deepEqual(turns('shuffled', 1).take(), first);
    assert.notDeepEqual(turns('shuffled', 2).take(), first);
    world.restore(snapshot);
    assert.deepEqual(take(), first);
  });

  test('a later entity sees what an earlier one wrote to it', () => {
    const { run } = rig();
    const outs = run('c.out += c.n; if (c.n < 12) at(link.to, Cell).out = c.out', {
      order: 'sequential',
    });
    assert.deepEqual(
      outs,
      forAll((n) => (n * (n + 1)) / 2),
    );
  });

  test('a later entity sees what an earlier one wrote to itself', () => {
    const outs = rig().run('c.out = at(link.to, Cell).out + 1', { order: 'sequential' });
    assert.deepEqual(
      outs,
      forAll((n) => (n === 12 ? 2 : 1)),
    );
  });

  test('a despawned entity does not run', () => {
    const { compile, outs } = rig();
    const kernel = compile(`c.out = 1; sum('ran', 1); despawn(link.to)`, { order: 'sequential' });
    assert.deepEqual(kernel.run(), { ran: 7 });
    assert.deepEqual(
      outs(),
      forAll((n) => (n & 1 || n === 0 ? undefined : 1)),
    );
  });

  for (const order of ['sequential', 'shuffled']) {
    test(`${order}: an entity's own fields and at(self) are one`, () => {
      const code = 'c.out = 1; at(self, Cell).out += 2; c.out *= 10; c.out += at(self, Cell).out';
      assert.deepEqual(
        rig().run(code, { order }),
        forAll(() => 60),
      );
    });

    test(`${order}: two wolves never eat one sheep`, () => {
      const { world, compile } = rig();
      const sheep = world.spawn(Score({ points: 1 }));
      const code = `sum('alive', alive(sheep)); sum('has', has(sheep, Score))
        const meal = at(sheep, Score)
        if (meal) { sum('eaten', meal.points); despawn(sheep) }
        sum('left', alive(sheep))`;
      const results = compile(code, { order, params: { sheep: t.entity } }).run({ sheep });
      assert.deepEqual(results, { alive: 1, has: 1, eaten: 1, left: 0 });
      assert.equal(world.alive(sheep), false);
    });

    test(`${order}: spawns, additions and removals wait for the end`, () => {
      const { world, compile } = rig();
      const code = `spawn(Cell, Link); add(link.to, Mark); remove(link.to, Score)
        sum('ran', 1); sum('marked', has(link.to, Mark)); sum('scored', has(link.to, Score))`;
      assert.deepEqual(compile(code, { order }).run(), { ran: COUNT, marked: 0, scored: COUNT });
      assert.deepEqual([world.size, world.count(Mark), world.count(Score)], [2 * COUNT, COUNT, 0]);
    });
  }
});
