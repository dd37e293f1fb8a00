// Handles, and what a kernel reads and writes of other entities and of resources.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { component, NONE, t } from 'stoa-ecs';
import { fails, failsCleanly } from '../support.js';
import { COUNT, forAll, inBothModes, Link, Mark, Score } from './support.js';

const next = (n) => (n + 1) % COUNT;
const previous = (n) => (n + COUNT - 1) % COUNT;

inBothModes((rig) => {
  /** Runs code in which `held` is one `Score`: an outsider's, and then a resource. */
  function heldAfter(points, code) {
    const { world, run } = rig();
    const boss = world.spawn(Score({ points }));
    world.setResource(Score({ points }));
    run(`const held = at(boss, Score); ${code}`, { params: { boss: t.entity } }, { boss });
    run(`const held = resource(Score); ${code}`);
    assert.deepEqual(world.resource(Score), world.get(boss, Score), code);
    return world.get(boss, Score).points;
  }

  test('handles are compared, kept in variables, passed and stored', () => {
    const { world, entities, run } = rig();
    const outs = run(`
      const choose = (first, a, b) => first ? a : b
      let chosen = NONE
      if (c.n % 3) chosen = choose(c.n % 3 === 1, self, link.to)
      c.out = (chosen === self) + 2 * (chosen !== NONE) + 4 * !chosen
      link.to = chosen`);
    assert.deepEqual(
      outs,
      forAll((n) => [4, 3, 2][n % 3]),
    );
    assert.deepEqual(
      entities.map((entity) => world.get(entity, Link).to),
      forAll((n) => [NONE, entities[n], entities[next(n)]][n % 3]),
    );
  });

  test('computing with a handle is ECS_KERNEL', () => {
    const { compile } = rig();
    compile('link.to = self');
    for (const code of [
      'c.out = self + 1',
      'link.to++',
      'c.out = link.to & 1',
      'c.out = abs(self)',
      'link.to = c.n',
      'at(c.n, Score)',
    ]) {
      fails('ECS_KERNEL', () => compile(code));
    }
  });

  test('at reaches across tables, and from one entity to the next', () => {
    const outs = rig().run('c.out = at(at(link.to, Link).to, Score).points');
    assert.deepEqual(
      outs,
      forAll((n) => 10 * next(next(n))),
    );
  });

  test('a loop follows a chain of handles', () => {
    const outs = rig().run('for (let e = self; at(e, Cell).n !== 0; e = at(e, Link).to) c.out++');
    assert.deepEqual(
      outs,
      forAll((n) => (COUNT - n) % COUNT),
    );
  });

  test('at is undefined for the dead and the lacking, where reads give 0 and writes do nothing', () => {
    const { world, entities, run, points } = rig();
    world.despawn(entities[3]);
    const heir = world.spawn(Score({ points: 7 }));
    world.remove(entities[8], Score);
    world.patch(entities[10], Link, { to: NONE });
    const outs = run('const s = at(link.to, Score); s.points = 1; c.out = s.points + (s ? 0 : -1)');
    const expected = forAll((n) => ([2, 7, 10].includes(n) ? -1 : 10 * next(n)));
    assert.deepEqual(outs, expected.with(3, undefined));
    assert.deepEqual(
      points(),
      forAll(() => 1)
        .with(3, undefined)
        .with(8, undefined)
        .with(4, 40)
        .with(11, 110),
    );
    assert.equal(world.get(heir, Score).points, 7);
  });

  test('a condition may mix numbers, handles and references', () => {
    const { run } = rig();
    for (const other of ['at(NONE, Score)', 'at(link.to, Mark)', 'parentOf(self)']) {
      assert.deepEqual(
        run(`c.out = !(c.n & 1) && (c.n & 2 || ${other}) ? 1 : 0`),
        forAll((n) => Number(n % 4 === 2)),
      );
    }
  });

  test('garbage in a column of handles leads to no entity', () => {
    const { world, entities, run, points } = rig();
    const garbage = [NaN, -1, 0.5, Infinity, 2 ** 53 - 1, 1e-310, -entities[0], 2 * entities[1]];
    garbage.push(entities[0] + 2 ** 20, entities[0] + 2 ** 32, entities[0] + 2 ** 48);
    world.view(Link).chunks((chunk, link) => {
      link.to.forEach((_, row) => (link.to[row] = garbage[(row + chunk.count) % garbage.length]));
    });
    for (const order of [undefined, 'sequential']) {
      const code = `at(link.to, Score).points++; add(link.to, Mark); despawn(link.to)
        c.out = 1 + alive(link.to) + has(link.to, Cell) + at(link.to, Cell).n + !!parentOf(link.to)`;
      assert.deepEqual(
        run(code, { order }),
        forAll(() => 1),
      );
    }
    assert.deepEqual(
      points(),
      forAll((n) => 10 * n),
    );
  });

  test('alive and has answer as the world does', () => {
    const { world, entities, run } = rig();
    world.despawn(entities[1]);
    world.spawn(Mark);
    world.add(entities[6], Mark);
    const outs = run(
      'c.out = alive(link.to) + 2 * has(link.to, Mark) + 4 * has(link.to, Score) + alive(NONE)',
    );
    assert.deepEqual(
      outs,
      forAll(() => 5)
        .with(0, 0)
        .with(1, undefined)
        .with(5, 7),
    );
  });

  test('parentOf gives the parent, or NONE for a root and for the dead', () => {
    const { world, entities, run } = rig();
    world.setParent(entities[2], entities[9]);
    world.setParent(entities[7], entities[9]);
    world.despawn(entities[7]);
    const outs = run('const e = parentOf(link.to); c.out = e === NONE ? -1 : at(e, Cell).n');
    assert.deepEqual(
      outs,
      forAll(() => -1)
        .with(1, 9)
        .with(7, undefined),
    );
  });

  test('each run reads the resource as it is then', () => {
    const { world, compile, outs } = rig();
    const kernel = compile('c.out = c.n + resource(Score).points');
    for (const points of [5, 8]) {
      world.setResource(Score({ points }));
      kernel.run();
      assert.deepEqual(
        outs(),
        forAll((n) => n + points),
      );
      world.removeResource(Score);
    }
  });

  test('a run without its resource is ECS_MISSING, before anything changes', () => {
    const { world, compile } = rig();
    const kernel = compile('c.out = random(); spawn(Mark); if (c.n > 11) resource(Score).points++');
    const before = world.checksum();
    failsCleanly(world, 'ECS_MISSING', () => kernel.run(), /Score/);
    assert.equal(world.checksum(), before);
    world.setResource(Score);
    kernel.run();
    assert.deepEqual(world.resource(Score), { points: 1 });
  });

  test('an entity sees its own fields as written, and through at those of the start', () => {
    const code = `s.points += 1
      c.out = s.points * 1e6 + at(self, Score).points * 1e3 + at(link.to, Score).points`;
    const outs = rig().run(code, { each: { s: Score } });
    assert.deepEqual(
      outs,
      forAll((n) => (10 * n + 1) * 1e6 + 10 * n * 1e3 + 10 * next(n)),
    );
  });

  test('at, has, alive and resource do not see the effects of the run', () => {
    const { world, compile } = rig();
    world.setResource(Score({ points: 1 }));
    const kernel = compile(`
      at(link.to, Score).points = 0; resource(Score).points = 0; add(link.to, Mark); despawn(link.to)
      sum('points', at(link.to, Score).points + at(self, Score).points)
      sum('held', resource(Score).points)
      sum('marked', has(link.to, Mark) + has(self, Mark))
      sum('alive', alive(link.to) + alive(self))`);
    assert.deepEqual(kernel.run(), { points: 1560, held: COUNT, marked: 0, alive: 2 * COUNT });
    assert.equal(world.size, 0);
  });

  test("writes through at are applied after every entity's own", () => {
    const { run, points } = rig();
    run('at(link.to, Score).points += c.n; s.points = 100', { each: { s: Score } });
    assert.deepEqual(
      points(),
      forAll((n) => 100 + previous(n)),
    );
  });

  test('writes are applied in walk order of the writer, and then in program order', () => {
    const code = 'for (let i = 0; i < c.n % 3; i++) { held.points *= 3; held.points += c.n + i }';
    const held = { points: 1 };
    for (let n = 0; n < COUNT; n++) {
      for (let i = 0; i < n % 3; i++) held.points = held.points * 3 + n + i;
    }
    assert.equal(heldAfter(1, code), held.points);
  });

  test('= replaces, so the last writer wins, also with x = x - d', () => {
    assert.equal(
      heldAfter(
        0,
        'held.points = -1; if (c.n < 10) held.points = c.n; if (c.n > 9) held.points = 2 * c.n',
      ),
      24,
    );
    assert.equal(heldAfter(100, 'held.points = held.points - c.n'), 88);
  });

  for (const [write, start, end] of [
    ['+= c.n', 1, 79],
    ['-= c.n', 100, 22],
    ['++', 0, COUNT],
    ['--', 0, -COUNT],
    ['*= 2', 1, 2 ** COUNT],
    ['/= 2', 3 * 2 ** COUNT, 3],
    ['%= 20 + c.n', 47, 7],
    ['|= 1 << c.n', 0, 2 ** COUNT - 1],
    ['&= ~(1 << c.n)', -1, -(2 ** COUNT)],
    ['^= 3 << c.n', 0, 2 ** COUNT + 1],
    ['<<= 1', 1, 2 ** COUNT],
    ['>>= 1', -(2 ** 20), -(2 ** 7)],
    ['>>>= 1', -1, 2 ** 19 - 1],
  ]) {
    test(`${write} applies to the value held by then`, () => {
      assert.equal(heldAfter(start, `held.points ${write}`), end);
    });
  }

  test('a write through at converts to the type of its field', () => {
    const Mixed = component('Mixed', {
      small: t.u8,
      share: t.f32,
      on: t.bool,
      mood: t.enum('calm', 'wild'),
      by: t.entity,
      place: { x: t.f64, y: t.i8 },
    });
    const { world, entities, run } = rig();
    const boss = world.spawn(Mixed);
    const code = `const m = at(boss, Mixed)
      m.small += 20; m.share = 0.1; m.on = c.n; m.mood = 'wild'; m.by = self
      m.place = { x: c.n / 8, y: 200 }`;
    run(code, { params: { boss: t.entity }, use: { Mixed } }, { boss });
    assert.deepEqual(world.get(boss, Mixed), {
      small: 4,
      share: Math.fround(0.1),
      on: true,
      mood: 'wild',
      by: entities[12],
      place: { x: 1.5, y: -56 },
    });
  });
});
