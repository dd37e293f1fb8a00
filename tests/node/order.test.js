// A view's entities by a field or at random, and the seed that the latter draws on.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { component, optional, read, t, Transform } from 'stoa-ecs';
import { fails, failsCleanly, Frozen, Health, Heat, Label, makeWorld } from './support.js';
import { Position, runOnce, sorted, spawnRow, Velocity, xsOf } from './support.js';

const FLOATS = [NaN, -NaN, 0, -0, Infinity, -Infinity, 1e-45, -1e-45, 1, 1 + 2 ** -52, -1, 5e-324];
const INTEGERS = [0, -1, 127, 128, 2 ** 15, 2 ** 15 - 1, 2 ** 31, 2 ** 31 - 1];

/** What `sorted` must give for entities in slot order. */
function expectedOrder(entities, keyOf, descending) {
  const numbers = entities.filter((entity) => !Number.isNaN(keyOf(entity)));
  const precedes = (left, right) => Number(keyOf(left) < keyOf(right));
  numbers.sort((a, b) => (precedes(b, a) - precedes(a, b)) * (descending ? -1 : 1));
  return [...numbers, ...entities.filter((entity) => Number.isNaN(keyOf(entity)))];
}

for (const type of ['f32', 'f64', 'i8', 'u8', 'i16', 'u16', 'i32', 'u32']) {
  test(`sorted orders ${type} either way, with ties by slot and NaN last`, () => {
    const Rank = component('Rank', { before: t.u8, key: t[type] });
    const edges = type.startsWith('f') ? FLOATS : INTEGERS;
    for (const count of [0, 1, 2, 61, 1500]) {
      const world = makeWorld({ seed: count });
      const draw = (most) => Math.floor(world.random() * most);
      const key = world.field(Rank, 'key');
      // Reused slots have later generations, so the order of handles is not that of slots.
      for (const entity of spawnRow(world, count)) if (draw(2)) world.despawn(entity);
      for (let left = count; left > 0; left--) {
        const entity = world.spawn(Rank, [[], Frozen, Heat][draw(3)]);
        key.set(
          entity,
          draw(3) ? (world.random() - 0.5) * 2 ** draw(34) : edges[draw(edges.length)],
        );
      }
      const holders = world.entities().filter((entity) => world.has(entity, Rank));
      for (const descending of [false, true]) {
        const expected = expectedOrder(holders, (entity) => key.get(entity), descending);
        assert.deepEqual(world.view(Rank).sorted(Rank, 'key', { descending }), expected);
      }
    }
  });
}

test('sorted takes the paths that field does, and bools and enums', () => {
  const Unit = component('Unit', {
    name: t.string,
    awake: t.bool,
    rank: t.enum('private', 'captain', 'general'),
    gear: t.array({ kind: t.u8, weights: t.array(t.f64, 2) }, 2),
  });
  const world = makeWorld();
  const [low, high] = [0, 1].map((level) => {
    const gear = [{ kind: 9 - level }, { kind: 9 - level, weights: [-level, level] }];
    const unit = Unit({ awake: level === 1, rank: ['private', 'captain'][level], gear });
    return [unit, Heat(level), Transform({ position: { x: -level, y: level } })];
  });
  const expected = [world.spawn(high), world.spawn(low)].reverse();
  const view = world.view(Unit);
  for (const [held, path] of [
    [Unit, 'awake'],
    ['Unit', 'rank'],
    [Unit, 'gear.1.weights.1'],
    [Unit, 'gear[1].weights[1]'],
    ['heat', 'value'],
    [Transform, 'position.y'],
  ]) {
    assert.deepEqual(view.sorted(held, path), expected, path);
  }
  failsCleanly(world, 'ECS_SHAPE', () => view.sorted(Unit, 'name'), /has no order/);
  fails('ECS_SHAPE', () => view.sorted(Transform, 'position'), /position has parts/);
  fails('ECS_SHAPE', () => view.sorted(Unit, 'age'), /no field "age"/);
  fails('ECS_SHAPE', () => view.sorted(Frozen, 'value'), /no field/);
  fails('ECS_SHAPE', () => view.sorted(Unit, 'rank', { reverse: true }), /descending/);
});

test('entities that lack the component come last, with the NaNs', () => {
  const world = makeWorld();
  const parts = [[], Heat(NaN), [], Heat(Infinity), Heat(-Infinity)];
  const row = parts.map((part) => world.spawn(Position, part));
  const view = world.view(Position, optional(Heat));
  const last = row.slice(0, 3);
  assert.deepEqual(view.sorted(Heat, 'value'), [row[4], row[3], ...last]);
  assert.deepEqual(view.sorted(Heat, 'value', { descending: true }), [row[3], row[4], ...last]);
});

test('an entity that lacks an integer comes after its greatest and its least', () => {
  const world = makeWorld();
  const parts = [[], Health({ hp: 2 ** 31 - 1 }), Health({ hp: -(2 ** 31) })];
  const [lacking, most, least] = parts.map((part) => world.spawn(Position, part));
  const view = world.view(Position);
  assert.deepEqual(view.sorted(Health, 'hp'), [least, most, lacking]);
  assert.deepEqual(view.sorted(Health, 'hp', { descending: true }), [most, least, lacking]);
});

test('in a walk, sorted sees what was written and leaves out what was despawned', () => {
  const world = makeWorld();
  const row = spawnRow(world, 4);
  const view = world.view(Position);
  view.chunks((_, position) => {
    // The world moves to a larger memory, and the columns stay in the old one.
    world.spawn(Label({ text: 'x'.repeat(3_000_000) }));
    position.x[0] = 9;
    world.despawn(row[2]);
    assert.deepEqual(xsOf(world, view.sorted(Position, 'x')), [1, 3, 9]);
    assert.deepEqual(sorted(view.shuffled()), [row[0], row[1], row[3]]);
  });
});

test('sorted needs the right to read its component, and is no write', () => {
  const world = makeWorld();
  world.spawn(Position, Health);
  const before = world.query({ components: [Position] });
  runOnce(world, { reads: [Position] }, () => {
    assert.equal(world.view(Position).sorted(Position, 'x').length, 1);
    fails('ECS_UNDECLARED', () => world.view(read(Position)).sorted(Health, 'hp'));
    fails('ECS_UNDECLARED', () => world.view(Health).shuffled());
  });
  assert.deepEqual(world.query({ components: [Position] }), before);
});

test('a full world can be sorted and shuffled', () => {
  const world = makeWorld({ maxBytes: 200_000 });
  fails('ECS_LIMIT', () => spawnRow(world, 1e6));
  assert.deepEqual(world.view(Position).sorted(Position, 'x'), world.entities());
  assert.deepEqual(sorted(world.view(Position).shuffled()), world.entities());
});

test('a shuffle depends on the seed, and not on tables or rows', () => {
  const orderOf = (seed, scatter) => {
    const world = makeWorld({ seed });
    for (const entity of spawnRow(world, 50).reverse()) {
      if (scatter) world.add(entity, [Frozen, Velocity, Heat][entity % 3]);
    }
    return xsOf(world, world.view(Position).shuffled());
  };
  assert.deepEqual(orderOf(7, true), orderOf(7, false));
  assert.notDeepEqual(orderOf(7, false), orderOf(8, false));
  assert.deepEqual(sorted(orderOf(7, true)), [...Array(50).keys()]);
});

test('a shuffle takes one draw, and is the same again after a restore', () => {
  const world = makeWorld({ seed: 3 });
  spawnRow(world, 20);
  const view = world.view(Position);
  const snapshot = world.snapshot();
  const first = view.shuffled();
  const next = world.random();
  assert.notDeepEqual(view.shuffled(), first);
  world.restore(snapshot.toBytes());
  assert.deepEqual(view.shuffled(), first);
  world.restore(snapshot);
  world.random();
  assert.equal(world.random(), next);
});

test('every order of a shuffle is about as likely', () => {
  const world = makeWorld();
  spawnRow(world, 4);
  const counts = new Map();
  for (let round = 0; round < 4800; round++) {
    const order = world.view(Position).shuffled().join();
    counts.set(order, (counts.get(order) ?? 0) + 1);
  }
  assert.equal(counts.size, 24);
  for (const count of counts.values()) assert.ok(Math.abs(count - 200) < 50, `${count} times`);
});

test('reset with a seed draws as a new world of that seed does, from then on', () => {
  const drawsOf = (world) => {
    const entity = world.spawn(Position);
    world.kernel({ each: { p: Position }, code: 'p.x = random();' }).run();
    return [world.random(), world.get(entity, Position).x];
  };
  const world = makeWorld({ seed: 1 });
  const original = drawsOf(world);
  const snapshot = world.snapshot();
  for (const options of [{ seed: 2.5 }, undefined, {}]) {
    world.reset(options);
    assert.deepEqual(drawsOf(world), drawsOf(makeWorld({ seed: 2.5 })));
  }
  world.restore(snapshot);
  world.reset(new Event('click'));
  assert.deepEqual(drawsOf(world), original);
});

test('a reset that is refused keeps the seed, and its listeners draw on the new one', () => {
  const world = makeWorld({ seed: 1 });
  world.spawn(Position);
  const before = world.checksum();
  fails('ECS_SHAPE', () => world.reset({ seed: NaN }), /seed/);
  fails('ECS_SHAPE', () => world.reset(2), /options of reset/);
  world.view(read(Position)).each(() => fails('ECS_STATE', () => world.reset({ seed: 2 })));
  assert.equal(world.checksum(), before);
  let drawn;
  world.view(Position).onExit(() => (drawn = world.random()));
  world.reset({ seed: 2 });
  assert.equal(drawn, makeWorld({ seed: 2 }).random());
});
