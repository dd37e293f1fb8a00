// What keeps a call cheap in a large world must never change its answer.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { component, createWorld, optional, t } from '../../build/debug/index.js';

const Value = component('Value', { n: t.i32, wide: t.f64 });
const Label = component('Label', t.string);
const Tag = component('Tag');
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

/** Each takes the world, a live entity and a number. */
const CHANGES = {
  spawn: (world, _, n) => world.spawn(Value({ n })),
  spawnMany: (world, _, n) => world.spawnBatch(n, Value({ n }), Tag),
  despawn: (world, entity) => world.despawn(entity),
  add: (world, entity, n) => world.add(entity, Value({ n })),
  remove: (world, entity) => world.remove(entity, Value),
  label: (world, entity, n) => world.add(entity, Label(`label ${n % 3}`)),
  unlabel: (world, entity) => world.remove(entity, Label),
  tag: (world, entity) => world.add(entity, Tag),
  patch: (world, entity, n) => world.has(entity, Value) && world.patch(entity, Value, { wide: n }),
  tagAll: (world) => world.view(Value).add(Tag),
  untagAll: (world) => world.view(Tag).remove(Tag),
  walk: (world, _, n) => world.view(Value).each((_, value) => void (value.n %= n + 500)),
  trim: (world) => world.trim(),
};

const change = fc.record({
  name: fc.constantFrom(...Object.keys(CHANGES), 'despawn', 'add', 'remove', 'patch'),
  place: fc.oneof(fc.nat(5), fc.nat(599)),
  n: fc.nat(40),
  repeats: fc.constantFrom(1, 1, 1, 30),
});
const rounds = fc.array(fc.array(change, { maxLength: 4 }), { minLength: 1, maxLength: 8 });

/** Plays rounds of changes in a world of 600, with what `watch(world)` returns after each. */
function assertAfterRounds(watch) {
  const holds = fc.property(rounds, (chosen) => {
    const world = createWorld({ components: [Value, Label, Tag] });
    world.spawnBatch(times(600, (n) => Value({ n })));
    const check = watch(world);
    for (const changes of chosen) {
      const entities = world.entities();
      for (const { name, place, n, repeats } of changes) {
        const targets = entities.slice(place, place + (name === 'walk' ? 1 : repeats));
        for (const entity of targets) if (world.alive(entity)) CHANGES[name](world, entity, n);
      }
      check();
    }
    world.dispose();
  });
  fc.assert(holds, { seed: 2, numRuns: 40 });
}

test('first gives the value of the earliest holder, however entities came and went', () => {
  assertAfterRounds((world) => () => {
    for (const Held of [Value, Label]) {
      const earliest = world.entities().find((entity) => world.has(entity, Held));
      assert.deepEqual(world.first(Held), earliest && world.get(earliest, Held));
    }
  });
});

test('a reader is exact after few changes and after many, and lists them in walk order', () => {
  assertAfterRounds((world) => {
    const view = world.view(Value, optional(Label));
    const describe = (entity) => JSON.stringify([Value, Label].map((C) => world.get(entity, C)));
    const look = () => new Map([...view].map((entity) => [entity, describe(entity)]));
    const reader = view.changes();
    let before = look();
    return () => {
      const now = look();
      const { added, changed, removed } = reader.read();
      const [kept, came] = [true, false].map((is) =>
        [...now.keys()].filter((entity) => before.has(entity) === is),
      );
      const differing = kept.filter((entity) => before.get(entity) !== now.get(entity));
      const gone = [...before.keys()].filter((entity) => !now.has(entity));
      assert.deepEqual([added, changed, removed.sort()], [came, differing, gone.sort()]);
      before = now;
    };
  });
});

test('views, kernels and readers follow hundreds of tables that empty and fill again', () => {
  const tags = times(9, (bit) => component(`Tag${bit}`));
  const world = createWorld();
  const view = world.view(Value);
  const reader = view.changes();
  const kernel = world.kernel({ each: { value: Value }, code: 'value.wide += 1;' });
  const tagsOf = (n) => tags.filter((_, bit) => (n >> bit) & 1);
  let alive = [];
  for (const step of [1, 100, 3, 511, 1]) {
    for (const entity of alive) world.despawn(entity);
    assert.equal(view.count, 0);
    const numbers = times(Math.ceil(512 / step), (index) => index * step);
    const born = numbers.map((n) => world.spawn(Value({ n }), tagsOf(n)));
    kernel.run();
    const walked = [];
    view.each((_, { n, wide }) => void walked.push([n, wide]));

    // A view's order depends on what it holds, and not on its history.
    const fresh = createWorld();
    for (const n of numbers.toReversed()) fresh.spawn(Value({ n, wide: 1 }), tagsOf(n));
    const expected = [];
    fresh.view(Value).each((_, { n, wide }) => void expected.push([n, wide]));
    assert.deepEqual(walked, expected);
    const { added, removed } = reader.read();
    assert.deepEqual([added.sort(), removed.sort()], [born.sort(), alive]);
    alive = born;
  }
});

/** The order by the definition: the earliest system of which no predecessor is left. */
function orderByClosure(afters) {
  const follows = afters.map((after) => new Set(after));
  for (const via of afters.keys()) {
    for (const known of follows) {
      if (known.has(via)) follows[via].forEach((earlier) => known.add(earlier));
    }
  }
  const waitsFor = (later, earlier) =>
    follows[later].has(earlier) && (earlier < later || !follows[earlier].has(later));
  const left = [...afters.keys()];
  return afters.map(() => {
    const at = left.findIndex((later) => !left.some((earlier) => waitsFor(later, earlier)));
    return String(left.splice(at, 1));
  });
}

test('systems follow their constraints, and in a cycle their registration', (context) => {
  context.mock.method(console, 'warn', () => {});
  const graph = fc.array(fc.array(fc.nat(11), { maxLength: 2 }), { minLength: 12, maxLength: 12 });
  const isOrdered = fc.property(graph, (afters) => {
    const world = createWorld();
    afters.forEach((after, at) => {
      world.system({ name: String(at), after: after.map(String), run() {} });
    });
    assert.deepEqual(world.systemOrder(), orderByClosure(afters));
    world.dispose();
  });
  fc.assert(isOrdered, { seed: 3, numRuns: 200 });
});

test('a chain of 20,000 systems is ordered', () => {
  const world = createWorld();
  const names = times(20_000, String);
  names.forEach((name, at) => world.system({ name, after: [String(at + 1)], run() {} }));
  assert.deepEqual(world.systemOrder(), names.toReversed());
});

test('a cursor gives one frozen copy of a long list, until the list is another', () => {
  const Path = component('Path', t.list(t.i32));
  const world = createWorld();
  const entity = world.spawn(Path);
  for (let round = 0; round < 4; round++) {
    const list = times(50, (index) => index + round);
    // The list that goes frees its ref for the next.
    world.add(entity, Path([]));
    world.add(entity, Path(list));
    world.view(Path).each((_, path) => {
      assert.deepEqual(path.value, list);
      assert.equal(path.value, path.value);
      assert.ok(Object.isFrozen(path.value));
    });
    assert.ok(!Object.isFrozen(world.get(entity, Path)));
  }
});
