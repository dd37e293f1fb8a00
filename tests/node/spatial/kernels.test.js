// What a kernel can do with the neighbours that it finds.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { component, createWorld, having, optional, read, t, without } from 'stoa-ecs';
import { inBothModes } from '../kernels/support.js';
import { fails, Frozen, Health, Position, sorted } from '../support.js';
import { seeded } from './layouts.js';

const Cell = component('Cell', { n: t.i32, out: t.f64, bins: t.array(t.i16, 3) });
const Bonus = component('Bonus', t.u8);
const Trace = component('Trace', { from: t.i32, to: t.i32 });

/** `count` entities in three tables, scattered so that their walk order is not that of space. */
function makeRig(interpret, count = 90, indexOptions = {}) {
  const world = createWorld({ components: [Cell, Bonus, Trace, Frozen] });
  const random = seeded(count);
  const side = 2 * Math.sqrt(count);
  for (let n = 0; n < count; n++) {
    const point = { x: Math.floor(random() * side), y: Math.floor(random() * side) };
    world.spawn(Position(point), Cell({ n }), [[], Bonus(n % 200), Frozen][n % 3]);
  }
  const rows = [];
  world.view(read(Position), read(Cell)).each((entity, { x, y }, { n }) => {
    rows.push({ entity, x, y, n });
  });
  const each = { cell: Cell, bonus: optional(Bonus) };
  const index = world.spatial({ position: Position, each, radius: 3, ...indexOptions });
  const compile = (code, options = {}) =>
    world.kernel({
      use: { index, Trace, Cell },
      code,
      interpret,
      ...options,
      each: { p: read(Position), c: Cell, ...options.each },
    });
  const outs = () => rows.map(({ entity }) => world.get(entity, Cell).out);
  return {
    world,
    rows,
    index,
    compile,
    outs,
    run(code, options) {
      compile(code, options).run();
      return outs();
    },
    near: (row, radius, { x, y } = row) =>
      rows.filter(
        (to) => to !== row && (to.x - x) * (to.x - x) + (to.y - y) * (to.y - y) <= radius * radius,
      ),
  };
}

const total = (items, valueOf) => items.reduce((sum, item) => sum + valueOf(item), 0);

/** Folds the numbers of the neighbours so that their order shows. */
const FINGERPRINT = `let print = 0;
  for (const other of index.within(p, 4)) print = (Math.imul(print, 31) + other.cell.n) | 0;
  c.out = print`;

inBothModes((_, interpret) => {
  test('a neighbour has its handle, and its offset the short way round', () => {
    const world = createWorld();
    const Place = component('Place', { x: t.f32, y: t.f32, z: t.f32 });
    const Seen = component('Seen', { who: t.entity, numbers: t.array(t.f32, 5) });
    const seeker = world.spawn(Place({ x: 1, y: 1, z: 1 }), Seen);
    const who = world.spawn(Place({ x: 99, y: 4, z: 7 }));
    const index = world.spatial({ position: Place, radius: 8, wrap: { x: 100 } });
    const copy = `{ const { entity, dx, dy, dz, distance, distanceSquared } = other; s.who = entity;
      let at = 0; for (const x of [dx, dy, dz, distance, distanceSquared]) s.numbers[at++] = x }`;
    for (const search of [
      'for (const other of index.within(p, 7))',
      'let other = index.nearest(p);',
    ]) {
      world.add(seeker, Seen);
      const code = search + copy;
      world.kernel({ each: { p: Place, s: Seen }, use: { index }, code, interpret }).run();
      assert.deepEqual(world.get(seeker, Seen), { who, numbers: [-2, 3, 6, 7, 49] });
    }
  });

  test('loops over neighbours nest, around any record and with a radius for each entity', () => {
    const { rows, run, near } = makeRig(interpret);
    const code = `for (const first of index.within(p, c.n % 5)) {
      const there = { x: p.x + first.dx, y: p.y + first.dy };
      for (const second of index.within(there, 3)) c.out += first.cell.n * second.cell.n;
    }`;
    const expected = rows.map((row) =>
      total(near(row, row.n % 5), (first) => first.n * total(near(row, 3, first), ({ n }) => n)),
    );
    assert.deepEqual(run(code), expected);
  });

  test('break, continue and return work in a loop of more than one batch', () => {
    const { rows, run, near } = makeRig(interpret, 300);
    const code = `let seen = 0;
      for (const other of index.within(p, 100)) {
        if (other.cell.n % 2) continue;
        c.out = ++seen;
        if (seen === c.n) { if (c.n % 3) break; return }
      }
      c.out += 1000`;
    const expected = rows.map((row) => {
      const even = near(row, 100).filter(({ n }) => n % 2 === 0).length;
      return row.n > 0 && row.n <= even ? row.n + (row.n % 3 ? 1000 : 0) : even + 1000;
    });
    assert.deepEqual(run(code), expected);
  });

  test('a search begins afresh in each turn of a loop that leaves it by a label', () => {
    const { rows, run, near } = makeRig(interpret);
    const code = `turns: for (let reach = 0; reach < c.n % 6; reach++) {
      for (const other of index.within(p, reach)) if (other.cell.n < c.n) continue turns;
      c.out++;
    }`;
    const isLeast = (row, reach) => near(row, reach).every(({ n }) => n > row.n);
    const expected = rows.map(
      (row) => [0, 1, 2, 3, 4].filter((reach) => reach < row.n % 6 && isLeast(row, reach)).length,
    );
    assert.deepEqual(run(code), expected);
  });

  test('a neighbour kept after its loop can be read and written', () => {
    const { world, rows, run, near } = makeRig(interpret);
    const code = `let best;
      for (const other of index.within(p, 3)) if (!best || other.cell.n > best.cell.n) best = other;
      c.out = best ? best.cell.n * 100 + best.dx : -1;
      if (best) best.cell.bins[1]++`;
    const bests = rows.map((row) => near(row, 3).sort((left, right) => right.n - left.n)[0]);
    assert.deepEqual(
      run(code),
      bests.map((best, at) => (best ? best.n * 100 + best.x - rows[at].x : -1)),
    );
    for (const row of rows) {
      assert.equal(
        world.get(row.entity, Cell).bins[1],
        bests.filter((best) => best === row).length,
      );
    }
  });

  test('of several writers to one neighbour, the last in walk order wins', () => {
    const { rows, run, near } = makeRig(interpret, 700);
    assert.deepEqual(
      run('for (const other of index.within(p, 3)) other.cell.out = c.n'),
      rows.map((row) => near(row, 3).at(-1)?.n ?? 0),
    );
  });

  test('spawns in a loop come in walk order', () => {
    const { world, rows, run, near } = makeRig(interpret, 700);
    run('for (const other of index.within(p, 2)) spawn(Trace({ from: c.n, to: other.cell.n }))');
    const froms = [];
    world.view(read(Trace)).each((_, { from }) => void froms.push(from));
    assert.deepEqual(
      froms,
      rows.flatMap((row) => near(row, 2).map(() => row.n)),
    );
  });

  test('results, random numbers, tags and despawns are those of a kernel that does not search', () => {
    const rest = `sum('total', 1 / (c.n + 1)); most('tie', c.n % 7); c.out = random();
      if (c.n % 5 === 0) collect('fifths');
      if (c.n % 11 === 0) despawn(); else if (c.n % 2) add(Frozen)`;
    const [searching, plain] = ['index.nearest(p)', 'true'].map((condition) => {
      const { world, compile } = makeRig(interpret, 1300);
      const kernel = compile(`if (${condition}) { ${rest} }`);
      const numbers = kernel.run();
      const numbersOf = (entities) => Array.from(entities, (entity) => entity % 2 ** 23);
      const lists = ['tie', 'fifths'].map((name) => numbersOf(kernel.entities(name)));
      const state = [];
      world.view(read(Cell)).each((_, { n, out }) => void state.push(n, out));
      return { numbers, lists, state };
    });
    assert.deepEqual(searching, plain);
  });

  test("optional components work, the entity's own and a neighbour's", () => {
    const { world, rows, run, near } = makeRig(interpret);
    const code = `for (const other of index.within(p, 3)) c.out += other.bonus?.value ?? 1000;
      if (own) own.value++; else c.out *= -1`;
    const expected = rows.map(
      (row) =>
        total(near(row, 3), ({ n }) => (n % 3 === 1 ? n : 1000)) * (row.n % 3 === 1 ? 1 : -1),
    );
    assert.deepEqual(run(code, { each: { own: optional(Bonus) } }), expected);
    for (const { entity, n } of rows) {
      assert.equal(world.get(entity, Bonus), n % 3 === 1 ? n + 1 : undefined);
    }
  });

  test("arrays take a variable index, the entity's own and a neighbour's", () => {
    const { world, rows, run, near } = makeRig(interpret);
    const binsOf = (row) =>
      [0, 1, 2].map((bin) => near(row, 3).filter(({ n }) => n % 4 === bin).length);
    run('for (const other of index.within(p, 3)) c.bins[other.cell.n % 4]++');
    for (const row of rows) assert.deepEqual(world.get(row.entity, Cell).bins, binsOf(row));
    const code = `for (const other of index.within(p, 3)) c.out += other.cell.bins[c.n % 3];
      c.bins[c.n % 3] = 0`;
    assert.deepEqual(
      run(code),
      rows.map((row) => total(near(row, 3), (other) => binsOf(other)[row.n % 3])),
    );
  });

  test('constant and variable indexes reach the same elements of an array', () => {
    const { world, rows, run, near } = makeRig(interpret);
    run(`c.bins[0] = 5; for (const other of index.within(p, 3)) c.bins[c.n % 2]++;
      c.bins[2] = c.bins[0] + c.bins[1]`);
    for (const row of rows) {
      const { length } = near(row, 3);
      const bins = row.n % 2 ? [5, length, 5 + length] : [5 + length, 0, 5 + length];
      assert.deepEqual(world.get(row.entity, Cell).bins, bins);
    }
  });

  test('fields of every kind are read from a neighbour and stored on the searcher', () => {
    const Mixed = component('Mixed', {
      on: t.bool,
      mood: t.enum('calm', 'angry'),
      short: t.i16,
      wide: t.f64,
      friend: t.entity,
      corners: t.array({ x: t.u8, y: t.f64 }, 2),
      stops: t.list(t.i32),
      long: t.array(t.f32, 3000),
    });
    const world = createWorld();
    const valueOf = (n) => ({
      on: n % 3 === 0,
      mood: n % 4 ? 'calm' : 'angry',
      short: -1 - n,
      wide: n / 7,
      friend: world.spawn(),
      corners: [1, 2].map((x) => ({ x: x + n, y: n / 3 })),
      stops: [n, n + 1],
      long: Array(3000).fill(n),
    });
    // They stand in pairs, against the walk order.
    const values = Array.from({ length: 38 }, (_, n) => valueOf(n));
    const entities = values.map((value, n) =>
      world.spawn(Position({ x: -10 * (n >> 1), y: n & 1 }), Mixed(value)),
    );
    const each = { p: Position, m: Mixed };
    const index = world.spatial({ position: Position, each, filter: [Position], radius: 2 });
    const code = `for (const { m: other, p: there } of index.within(p, 2)) {
      m.on = other.on; m.mood = other.mood; m.short = other.short; m.wide = other.wide;
      m.friend = other.friend; p.y = there.y;
      for (let i = 0; i < 2; i++) m.corners[i] = other.corners[i];
      m.long[m.stops[0]] = other.stops[1] + other.long[other.stops.length];
    }`;
    world.kernel({ each, use: { index }, code, interpret }).run();
    entities.forEach((entity, n) => {
      const { stops, long } = values[n];
      const expected = { ...values[n ^ 1], stops, long: long.with(n, 2 * (n ^ 1) + 1) };
      assert.deepEqual(world.get(entity, Mixed), expected);
      assert.equal(world.get(entity, Position).y, 1 - (n & 1));
    });
  });

  test('a change reader hears of just the rows that a search has changed', () => {
    for (const order of [undefined, 'sequential']) {
      const { world, rows, run, near } = makeRig(interpret);
      const reader = world.view(Cell).changes();
      reader.read();
      run('if (c.n === 9) for (const other of index.within(p, 5)) c.out = other.cell.out = 1', {
        order,
      });
      const ninth = rows.find(({ n }) => n === 9);
      const expected = [ninth, ...near(ninth, 5)].map(({ entity }) => entity);
      assert.deepEqual(sorted(reader.read().changed), sorted(expected));
    }
  });

  test('a kept kernel follows tables as they are made, moved and trimmed', () => {
    const { world, compile, rows, near } = makeRig(interpret);
    const code = `for (const other of index.within(p, 3)) sum('all', other.cell.n * c.n)`;
    const kernels = [compile(code), compile(code, { filter: [without(Trace)] })];
    const all = total(rows, (row) => row.n * total(near(row, 3), ({ n }) => n));
    world.spawn(Position({ x: -99 }), Cell, Trace);
    const changes = [
      () => world.view(Bonus).add(Health),
      () => world.trim(),
      () => world.view(Frozen).remove(Frozen),
      () => world.view(Bonus).remove(Bonus),
      () => world.trim(),
      () => world.view(Cell).add(Frozen),
    ];
    for (const change of changes) {
      change();
      for (const kernel of kernels) assert.deepEqual(kernel.run(), { all });
    }
  });

  test("a neighbour's fields are as the run began, unless the kernel is ordered", () => {
    const code =
      'for (const other of index.within(p, 3)) c.out += other.cell.bins[0]; c.bins[0] = 1';
    assert.deepEqual(makeRig(interpret, 700).run(code), Array(700).fill(0));
    const { rows, run, near } = makeRig(interpret);
    assert.deepEqual(
      run(code, { order: 'sequential' }),
      rows.map((row, at) => near(row, 3).filter((other) => rows.indexOf(other) < at).length),
    );
  });

  test('neighbours come in one order, whichever rows share a vector and after a restore', () => {
    for (const wrap of [undefined, { x: 30, y: 30 }]) {
      const { world, rows, index, run } = makeRig(interpret, 300, { wrap });
      const listed = () => rows.map((row) => index.within(row, 4));
      const lists = listed();
      const prints = run(FINGERPRINT);
      assert.deepEqual(run(FINGERPRINT, { order: 'shuffled' }), prints);
      assert.deepEqual(run(FINGERPRINT, { filter: [having(Frozen)] }), prints);
      assert.deepEqual(makeRig(!interpret, 300, { wrap }).run(FINGERPRINT), prints);
      const snapshot = world.snapshot();
      world.spawnBatch(2000, Position({ x: 1e6 }), Cell);
      world.view(Frozen).remove(Frozen);
      run(FINGERPRINT);
      world.restore(snapshot);
      assert.deepEqual(run(FINGERPRINT), prints);
      assert.deepEqual(listed(), lists);
    }
  });

  test('two wolves never eat one sheep', () => {
    const searches = [
      'const prey = sheep.nearest(p); if (prey)',
      'for (const prey of sheep.within(p, 9))',
    ];
    for (const search of searches) {
      for (const order of ['sequential', 'shuffled']) {
        const world = createWorld();
        world.spawnBatch(20, Position, Health);
        world.spawnBatch(7, Position({ x: 1 }), Frozen);
        const sheep = world.spatial({ position: Position, filter: [Frozen], radius: 2 });
        const code = `${search} { despawn(prey.entity); collect('fed'); return }`;
        const each = { p: read(Position), h: Health };
        const hunt = world.kernel({ each, use: { sheep }, code, order, interpret });
        hunt.run();
        assert.deepEqual([hunt.entities('fed').length, world.count(Frozen)], [7, 0]);
      }
    }
  });

  test('one kernel searches two indexes, from a function of use', () => {
    const { world, rows, index, run, near } = makeRig(interpret);
    const frozen = world.spatial({ position: Position, filter: [Frozen], radius: 50 });
    function count(among, point) {
      let found = 0;
      for (const other of among.within(point, 4)) found += other.distance >= 0;
      return found;
    }
    assert.deepEqual(
      run('c.out = count(frozen, p) * 100 + count(index, p)', { use: { index, frozen, count } }),
      rows.map((row) => total(near(row, 4), ({ n }) => (n % 3 === 2 ? 101 : 1))),
    );
  });

  test('a NaN or negative radius, and a point that is undefined, find nothing', () => {
    const { index, run } = makeRig(interpret);
    const code = `for (const reach of [-1, 0 / 0]) {
        for (const other of index.within(p, reach)) c.out++;
        if (index.nearest(p, reach)) c.out++;
      }
      if (index.nearest(at(NONE, Position))) c.out++`;
    assert.deepEqual(run(code, { use: { index, Position } }), Array(90).fill(0));
  });

  test('an empty index has no neighbours, and an empty view runs nothing', () => {
    const code = `for (const other of index.within(p, 1 / 0)) sum('found', other.cell.n + 1);
      sum('found', index.nearest(p) ? 1 : 0)`;
    assert.equal(
      makeRig(interpret, 9, { filter: [Trace] })
        .compile(code)
        .run().found,
      0,
    );
    assert.equal(
      makeRig(interpret, 9)
        .compile(code, { filter: [Trace] })
        .run().found,
      0,
    );
    assert.equal(makeRig(interpret, 0).compile(code).run().found, 0);
  });

  test("a search computes in the wider of the position's type and the point's", () => {
    const world = createWorld();
    const Wide = component('Wide', { x: t.f64, y: t.f64 });
    const point = { x: 1 + 2 ** -30, y: 0 };
    world.spawn(Position({ x: 1 }));
    world.spawn(Position(point), Wide(point));
    const index = world.spatial({ position: Position, radius: 1 });
    const code = `sum('narrow', index.nearest(p).dx); sum('wide', index.nearest(w).dx)`;
    const kernel = world.kernel({
      each: { p: Position, w: Wide },
      use: { index },
      code,
      interpret,
    });
    assert.deepEqual(kernel.run(), { narrow: 0, wide: -(2 ** -30) });
    assert.deepEqual(index.within(point, 0), []);
  });
});

test('a search that changes nothing leaves the state as it was', () => {
  const { world, index, compile } = makeRig(false);
  const before = world.checksum();
  compile(`for (const other of index.within(p, 3)) sum('all', other.cell.n)`).run();
  index.nearest({ x: 0, y: 0 });
  assert.equal(world.checksum(), before);
});

test('misusing an index or a neighbour is a mistake in the code', () => {
  const { compile } = makeRig(false, 1, { each: { cell: read(Cell) } });
  const mistakes = [
    ['index.inBox(p, p)', /within, nearest/],
    ['index.within(p)', /within/],
    ['index.nearest({ x: 1 })', /"y"/],
    ['c.out = index.nearest(p).distanse', /distance/],
    ['index.nearest(p).cell.n = 1', /read/],
    ['c.out = index.within(p, 1)', /./],
    ['c.out = index', /./],
    ['index.nearest(3)', /./],
  ];
  for (const [code, message] of mistakes) fails('ECS_KERNEL', () => compile(code), message);
});

test('a kernel has at most 32 searches', () => {
  const { compile } = makeRig(false, 2);
  const search = `sum('found', index.nearest(p) ? 1 : 0);`;
  assert.equal(compile(search.repeat(32)).run().found, 64);
  fails('ECS_LIMIT', () => compile(search.repeat(33)), /32 searches/);
});
