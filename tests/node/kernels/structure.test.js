// What a kernel spawns, emits, adds, removes and despawns, and the memory that this takes.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { component, NONE, t } from 'stoa-ecs';
import { fails, failsCleanly, runOnce } from '../support.js';
import { Cell, COUNT, forAll, inBothModes, Link, Mark, Score } from './support.js';

const Spark = component('Spark', {
  place: { x: t.f32, y: t.f32(7) },
  lit: t.bool,
  kind: t.enum('dim', 'bright'),
  from: t.entity,
  name: t.string('spark'),
  trail: t.list(t.f32),
});
const Heat = component('Heat', t.f64(3));
const use = { Spark, Heat };

inBothModes((rig) => {
  test('a part is made of numbers, bools, enums and handles, and the rest takes defaults', () => {
    const { world, entities, run } = rig();
    run(
      `spawn(Spark({ place: { x: c.n }, lit: c.n > 4, kind: c.n & 1 ? 'bright' : 'dim', from: self }))`,
      { use },
    );
    assert.deepEqual(
      Array.from(world.view(Spark), (entity) => world.get(entity, Spark)),
      forAll(
        (n) =>
          Spark({ place: { x: n }, lit: n > 4, kind: n & 1 ? 'bright' : 'dim', from: entities[n] })
            .value,
      ),
    );
  });

  test('spawn takes tags, bare descriptors, bare scalars and nested arrays', () => {
    const { world, run } = rig();
    run('if (c.n === 6) spawn(Mark, [Heat(c.n), [Spark, Link()]])', { use });
    const spawned = world.view(Mark).first();
    assert.equal(world.size, COUNT + 1);
    assert.deepEqual(
      [Heat, Spark, Link].map((held) => world.get(spawned, held)),
      [6, Spark().value, { to: NONE }],
    );
  });

  test('a wrong part is ECS_KERNEL', () => {
    const { compile } = rig();
    compile('spawn(Spark({ from: self }))', { use });
    for (const part of [
      'Spark({ glow: 1 })',
      `Spark({ kind: 'dark' })`,
      `Spark({ name: 'a' })`,
      'Spark({ from: 1 })',
      '{ x: 1 }',
    ]) {
      fails('ECS_KERNEL', () => compile(`spawn(${part})`, { use }));
    }
  });

  test('spawned entities do not run in the run that spawns them', () => {
    const { world, compile } = rig();
    const kernel = compile(`spawn(Cell, Link); sum('ran', 1)`);
    assert.deepEqual(
      [kernel.run().ran, kernel.run().ran, world.size],
      [COUNT, 2 * COUNT, 4 * COUNT],
    );
  });

  test('handles are issued in walk order of the spawner, and then in program order', () => {
    const [actual, expected] = [rig({ id: 1 }), rig({ id: 1 })];
    actual.run(
      'for (let i = 0; i < c.n % 3; i++) spawn(Heat(c.n + i / 4)); spawn(Heat(-c.n - 1), Mark)',
      { use },
    );
    for (let n = 0; n < COUNT; n++) {
      for (let i = 0; i < n % 3; i++) expected.world.spawn(Heat(n + i / 4));
      expected.world.spawn(Heat(-n - 1), Mark);
    }
    const heats = ({ world }) =>
      new Map(Array.from(world.view(Heat), (entity) => [entity, world.get(entity, Heat)]));
    assert.deepEqual(heats(actual), heats(expected));
  });

  test('events come in walk order of the emitter, and then in program order', () => {
    const { world, compile } = rig();
    const kernel = compile('if (c.n & 1) emit(Heat(c.n)); emit(Heat)', { use });
    runOnce(world, {}, () => kernel.run());
    assert.deepEqual(world.events(Heat), forAll((n) => (n & 1 ? [n, 3] : [3])).flat());
  });

  test('add and remove take any component of the running entity', () => {
    const { world, entities, run, points } = rig();
    run(
      'if (c.n & 1) add(Heat(c.n)); else remove(Score); if (c.n === 1) add(Score({ points: -1 }))',
      { use },
    );
    assert.deepEqual(
      entities.map((entity) => world.get(entity, Heat)),
      forAll((n) => (n & 1 ? n : undefined)),
    );
    assert.deepEqual(points(), forAll((n) => (n & 1 ? 10 * n : undefined)).with(1, -1));
  });

  test('add, remove and despawn take another entity', () => {
    const { world, entities, run } = rig();
    run(
      `
      if (c.n === 4) add(link.to, Heat(c.n))
      if (c.n === 5) remove(link.to, Score)
      if (c.n === 12) despawn(link.to)`,
      { use },
    );
    assert.deepEqual([...world.view(Heat)], [entities[5]]);
    assert.equal(world.get(entities[5], Heat), 4);
    assert.deepEqual(
      entities.filter((entity) => !world.has(entity, Score)),
      [entities[0], entities[6]],
    );
    assert.equal(world.size, COUNT - 1);
  });

  test('add, remove and despawn do nothing to the dead, also to those that the run killed', () => {
    const { world, run } = rig();
    const params = { gone: t.entity, doomed: t.entity };
    const [gone, doomed] = [world.spawn(Score), world.spawn(Score)];
    world.despawn(gone);
    const heir = world.spawn(Score);
    const code = `const strike = (e) => { despawn(e); add(e, Mark); remove(e, Score) }
      strike(gone); strike(NONE); strike(doomed)`;
    run(code, { params }, { gone, doomed });
    assert.deepEqual(
      [world.size, world.count(Mark), world.alive(doomed), world.has(heir, Score)],
      [COUNT + 1, 0, false, true],
    );
  });

  test('of several changes to one component, the last in walk order and program order wins', () => {
    const { world, run } = rig();
    const boss = world.spawn();
    const code = 'add(boss, Heat(c.n)); if (c.n < 12) remove(boss, Heat)';
    run(code, { use, params: { boss: t.entity } }, { boss });
    assert.equal(world.get(boss, Heat), 12);
  });

  test('structural changes come after the writes through at', () => {
    const { world, entities, run } = rig();
    const last = [];
    world.view(Score).onExit((entity, score) => last.push(score.points));
    run(
      'add(link.to, Heat(1)); at(link.to, Heat).value = 9; remove(Score); at(link.to, Score).points = 5',
      { use },
    );
    assert.deepEqual(
      last,
      forAll(() => 5),
    );
    assert.deepEqual(
      entities.map((entity) => world.get(entity, Heat)),
      forAll(() => 1),
    );
  });

  test('effects in a loop have no fixed bound', () => {
    const { world, entities, run } = rig();
    run('if (c.n === 7) for (let i = 0; i < 30001; i++) { spawn(Mark); at(self, Score).points++ }');
    assert.deepEqual([world.count(Mark), world.get(entities[7], Score).points], [30_001, 30_071]);
  });

  test('effects that outgrow maxBytes are ECS_LIMIT, and none of them is applied', () => {
    const { world, compile, points } = rig({ maxBytes: 1_000_000 });
    const code = `at(link.to, Score).points++; add(Mark)
      if (c.n === 7) for (let i = 0; i < count; i++) spawn(Heat(i))`;
    const kernel = compile(code, { use, params: { count: t.i32 } });
    failsCleanly(world, 'ECS_LIMIT', () => kernel.run({ count: 1_000_000 }));
    kernel.run({ count: 3 });
    assert.deepEqual(
      points(),
      forAll((n) => 10 * n + 1),
    );
    assert.deepEqual([world.count(Mark), world.count(Heat)], [COUNT, 3]);
  });

  test('spawns that outgrow maxBytes are ECS_LIMIT, and leave a sound world', () => {
    const Big = component('Big', t.array(t.f64, 500));
    const { world, compile, run } = rig({ maxBytes: 1_000_000 });
    const kernel = compile('for (let i = 0; i < 50; i++) spawn(Big, Mark)', { use: { Big } });
    fails('ECS_LIMIT', () => kernel.run());
    assert.deepEqual([world.count(Mark), world.size - COUNT], [world.count(Big), world.count(Big)]);
    for (const entity of [...world.view(Big)]) world.despawn(entity);
    world.trim();
    assert.equal(world.count(Cell), COUNT);
    assert.deepEqual(
      run('c.out = at(self, Score).points'),
      forAll((n) => 10 * n),
    );
  });
});
