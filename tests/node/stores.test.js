// Stores: what `get` gives, and when subscribers hear.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setImmediate as nextTask } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { component, Disabled, prefab, read, t, without } from 'stoa-ecs';
import { fails, Frozen, Health, Heat, Label, makeWorld, Position, spawnRow } from './support.js';

/** Subscribes, and returns the list of what is heard after the first call. */
function listen(store) {
  const heard = [];
  store.subscribe((value) => heard.push(value));
  assert.deepEqual(heard.splice(0), [store.get()]);
  return heard;
}

test('get gives the same deeply frozen object until the value differs', () => {
  const Bag = component('Bag', { items: t.list(t.string), at: { x: t.f32 }, held: t.object() });
  const world = makeWorld();
  const held = {};
  const entity = world.spawn(Bag({ items: ['rope'], at: { x: NaN }, held }));
  const { get } = world.watch(entity, Bag);
  const first = get();
  assert.deepEqual(first, world.get(entity, Bag));
  assert.ok([first, first.items, first.at].every(Object.isFrozen));
  assert.ok(first.held === held && !Object.isFrozen(held));

  world.patch(entity, Bag, { items: ['lamp'] });
  world.patch(entity, Bag, { items: ['rope'] });
  world.add(entity, Frozen);
  world.restore(world.snapshot());
  assert.equal(get(), first);
  world.patch(entity, Bag, { items: ['lamp'] });
  assert.deepEqual([first.items, get().items], [['rope'], ['lamp']]);
  world.remove(entity, Bag);
  assert.equal(get(), undefined);
});

test('a string is not mistaken for a later one that takes its place in the heap', () => {
  const world = makeWorld();
  const entity = world.spawn(Label({ text: 'one' }));
  const store = world.watch(entity, Label);
  store.get();
  world.patch(entity, Label, { text: '' });
  world.patch(entity, Label, { text: 'two' });
  assert.deepEqual(store.get(), { text: 'two' });
});

test('the same thing has the same store, and tags and bare values have stores too', () => {
  const world = makeWorld();
  const entity = world.spawn(Frozen, Heat(2));
  assert.equal(world.watch(entity, Heat), world.watch(entity, 'heat'));
  assert.equal(world.view(Heat).watch(), world.view(Heat).watch());
  assert.deepEqual([world.watch(entity, Frozen).get(), world.watch(entity, Heat).get()], [true, 2]);
});

test('a key is followed from one entity to the next', () => {
  const world = makeWorld();
  const store = world.watch('player', Health);
  assert.equal(store.get(), undefined);
  for (const hp of [1, 2]) {
    world.set({ id: 'player', components: { Health: { hp } } });
    const child = world.spawn();
    world.setParent(child, 'player');
    assert.deepEqual([store.get(), world.watchChildren('player').get()], [{ hp }, [child]]);
    world.despawn('player');
    assert.equal(store.get(), undefined);
  }
});

const hurt = (world) => world.kernel({ each: { h: Health }, code: 'h.hp = 7;' });

const ROADS = {
  add: (world, entity) => world.add(entity, Health({ hp: 7 })),
  patch: (world, entity) => world.patch(entity, Health, { hp: 7 }),
  set: (world, id) => world.set({ id, components: { Health: { hp: 7 } } }),
  field: (world, entity) => world.field(Health, 'hp').set(entity, 7),
  cursor: (world) => world.view(Health).each((_, health) => void (health.hp = 7)),
  column: (world) => world.view(Health).chunks((_, { hp }) => void (hp[0] = 7)),
  view: (world) => world.view(Health).add(Health({ hp: 7 })),
  commands: (world, entity) => world.defer((commands) => commands.add(entity, Health({ hp: 7 }))),
  kernel: (world) => hurt(world).run(),
  'a walk that throws': (world) =>
    assert.throws(() =>
      world.view(Health).each((_, health) => {
        health.hp = 7;
        throw new Error('late');
      }),
    ),
};

for (const [road, write] of Object.entries(ROADS)) {
  test(`a write by ${road} is heard once: at the end of a step, or else in a microtask`, async () => {
    const world = makeWorld();
    const entity = world.spawn(Health);
    const heard = listen(world.watch(entity, Health));
    write(world, entity);
    assert.deepEqual(heard, []);
    await null;
    assert.deepEqual(heard.splice(0), [{ hp: 7 }]);

    world.patch(entity, Health, { hp: 1 });
    await null;
    heard.length = 0;
    world.system({ name: 'first', run: () => world.patch(entity, Health, { hp: 2 }) });
    world.system({ name: 'write', run: () => void write(world, entity) });
    world.system({ name: 'last', stage: 'cleanup', run: () => assert.deepEqual(heard, []) });
    world.step(1);
    assert.deepEqual(heard.splice(0), [{ hp: 7 }]);
    world.step(1);
    await null;
    assert.deepEqual(heard, []);
  });
}

test('restore, applyDiff, load, prefabs, clear and reset are heard', async () => {
  const world = makeWorld();
  const heard = listen(world.view(Health).watchCount());
  const empty = world.snapshot();
  let diff, saved;
  for (const change of [
    () => world.spawnPrefab(prefab(Health)),
    () => ([diff, saved] = [world.diff(empty), world.save()]),
    () => world.restore(empty),
    () => world.applyDiff(diff),
    () => world.load(saved),
    () => world.clear(),
    () => world.spawnBatch(3, Health),
    () => world.reset(),
  ]) {
    change();
    await null;
  }
  assert.deepEqual(heard, [1, 0, 1, 2, 0, 3, 0]);
});

test('a resource is heard when it is set, written in place and removed', async () => {
  const Grid = component('Grid', { cells: t.array(t.u8, 70_000) });
  const world = makeWorld();
  const heard = listen(world.watchResource(Grid));
  for (const change of [
    () => world.setResource(Grid),
    () => world.withResource(Grid, ({ cells }) => (cells[69_999] = 5)),
    () => world.withResource(Grid, ({ cells }) => (cells[69_999] = 5)),
    () => world.removeResource(Grid),
  ]) {
    change();
    await null;
  }
  assert.deepEqual(
    heard.map((grid) => grid?.cells.at(-1)),
    [0, 5, undefined],
  );
  fails('ECS_LIMIT', () => world.watch(world.spawn(), Grid), /resource/);
});

test('children are heard when they come, change order and go with their parent', async () => {
  const world = makeWorld();
  const [parent, first, second] = spawnRow(world, 3);
  const heard = listen(world.watchChildren(parent));
  for (const child of [first, second, second, first]) {
    world.setParent(child, parent);
    await null;
  }
  world.despawn(parent);
  await null;
  assert.deepEqual(heard, [[first], [first, second], [second, first], []]);
  assert.ok(heard.every(Object.isFrozen));
});

test("a view's store is exact through random changes, and is kept while its members are", () => {
  const world = makeWorld({ seed: 5 });
  const entities = spawnRow(world, 600);
  const view = world.view(Position, without(Frozen));
  const store = view.watch();
  const pick = (items) => items[Math.floor(world.random() * items.length)];
  const toggle = (part, entity = pick(entities)) => {
    if (world.alive(entity) && !world.remove(entity, part)) world.add(entity, part);
  };
  const start = world.snapshot();
  const changes = [
    ...Array(12).fill(() => toggle(Health)),
    () => toggle(Frozen),
    () => toggle(Disabled),
    () => world.despawn(pick(entities)) && world.spawn(Position),
    () => world.view(Position).add(Heat),
    () => world.view(Position).remove(Heat),
    () => world.trim(),
    () => world.view(Health).changes().dispose(),
  ];
  let before = store.get();
  for (let round = 1; round <= 1500; round++) {
    for (let left = pick([1, 1, 2, 2, 3, 20]); left > 0; left--) pick(changes)();
    if (round % 400 === 0) world.restore(start);
    const expected = world.entities().filter((entity) => view.matches(entity));
    assert.equal(store.get().join(), expected.join());
    assert.equal(store.get() === before, expected.join() === before.join());
    before = store.get();
  }
});

test('subscribers follow their values as rows move, tables trade and states are restored', () => {
  const world = makeWorld({ seed: 3 });
  const entities = spawnRow(world, 300, Label);
  const pick = (items) => items[Math.floor(world.random() * items.length)];
  const shown = entities.flatMap((entity) =>
    [Position, Label].map((part) => {
      const row = { entity, part };
      world.watch(entity, part).subscribe((value) => {
        if ('value' in row) assert.notDeepEqual(value, row.value);
        row.value = value;
      });
      return row;
    }),
  );
  const drift = world.kernel({ each: { p: Position }, code: 'if (random() < 0.1) p.y += 1;' });
  const start = world.snapshot();
  const edit = (part, entity = pick(entities)) => world.alive(entity) && world.add(entity, part);
  const changes = [
    () => drift.run(),
    () => edit(Frozen),
    () => edit(Label({ text: pick(['a', 'b']) })),
    () => world.despawn(pick(entities)) && world.spawn(Position, Label),
    () => world.view(Position).add(Heat),
    () => world.view(Position).remove(Heat),
    () => world.view(Frozen).remove(Position),
    () => world.trim(),
  ];
  for (let round = 1; round <= 150; round++) {
    for (let left = pick([1, 2, 4]); left > 0; left--) pick(changes)();
    if (round % 40 === 0) world.restore(start);
    world.step(1);
    for (const { entity, part, value } of shown) assert.deepEqual(value, world.get(entity, part));
  }
});

test('a subscriber hears of a value that it may have been shown, though that is undone', async () => {
  const world = makeWorld();
  const entity = world.spawn(Heat(1));
  const store = world.watch(entity, Heat);
  const heard = listen(store);
  world.add(entity, Heat(2));
  assert.equal(store.get(), 2);
  const later = listen(store);
  world.add(entity, Heat(1));
  await null;
  assert.deepEqual([heard, later], [[1], [1]]);
});

test('each subscription is its own, and one that ends hears no more, even in mid-delivery', () => {
  const world = makeWorld();
  const entity = world.spawn(Heat(1));
  const { subscribe } = world.watch(entity, Heat);
  const heard = [];
  const listener = (heat) => heard.push(heat);
  subscribe((heat) => heat === 3 && stops.forEach((stop) => stop()));
  const stops = [subscribe(listener), subscribe(listener)];
  stops[0]();
  stops[0]();
  for (const heat of [2, 3]) {
    world.add(entity, Heat(heat));
    world.step(1);
  }
  assert.deepEqual(heard, [1, 1, 2]);
  fails('ECS_SHAPE', () => subscribe({}), /listener of subscribe/);
  fails('ECS_SHAPE', () => world.watch(entity, Heat, listener), /subscribe\(listener\)/);
});

test('a subscriber may change the world, and one that throws does not silence the others', async () => {
  const world = makeWorld();
  const entity = world.spawn(Heat(1));
  const store = world.watch(entity, Heat);
  assert.throws(() => store.subscribe(() => assert.fail('at once')), /at once/);
  store.subscribe((heat) => {
    if (heat !== 2) return;
    world.add(entity, Heat(3));
    throw new Error('too hot');
  });
  const heard = listen(store);
  world.add(entity, Heat(2));
  assert.throws(() => world.step(1), /too hot/);
  await null;
  assert.deepEqual(heard, [2, 3]);
});

test('subscribers hear of a step in which a system throws', () => {
  const world = makeWorld();
  const heard = listen(world.view(Health).watchCount());
  world.system({ name: 'spawn', run: () => world.spawn(Health) });
  world.system({ name: 'broken', run: () => assert.fail('broken') });
  assert.throws(() => world.step(1), /broken/);
  assert.deepEqual(heard, [1]);
});

test('disposing of the world empties every store, and tells those that were not empty', async () => {
  const world = makeWorld();
  const entity = world.spawn(Health);
  const view = world.view(Health);
  const stores = [world.watch(entity, Health), view.watch(), view.watchCount()];
  stores.push(world.watchChildren(entity), world.watchResource(Heat));
  const heard = stores.map(listen);
  assert.equal(world.disposed, false);
  world.dispose();
  assert.equal(world.disposed, true);
  assert.deepEqual(
    stores.map(({ get }) => get()),
    [undefined, [], 0, [], undefined],
  );
  await null;
  assert.deepEqual(heard, [[undefined], [[]], [0], [], []]);
  stores[0].subscribe((value) => assert.equal(value, undefined))();
});

test('get is current in a walk, also once the world has moved, and obeys declared access', () => {
  const world = makeWorld();
  const entity = world.spawn(Health);
  world.setResource(Position);
  const store = world.watch(entity, Health);
  world.withResource(Position, ({ x }) => {
    world.view(Health).chunks((_, { hp }) => {
      const spawned = world.spawnBatch(100_000, Label);
      [x[0], hp[0]] = [3, 4];
      assert.deepEqual([world.watchResource(Position).get().x, store.get().hp], [3, 4]);
      assert.equal(world.watch(spawned[0], Label).get(), undefined);
    });
  });
  world.system({ name: 'nosy', reads: [Position], run: () => void store.get() });
  fails('ECS_UNDECLARED', () => world.step(1), /Health/);
});

test('watching tracks no component, changes no state, and works in a full world', () => {
  const [plain, watched] = [0, 1].map(() => makeWorld({ id: 9, maxBytes: 2 ** 20 }));
  for (const world of [plain, watched]) {
    const [entity] = world.spawnBatch(1000, Health);
    if (world === watched) listen(world.watch(entity, Health));
    if (world === watched) listen(world.view(read(Health)).watch());
    hurt(world).run();
    world.step(1);
  }
  assert.equal(watched.bytes, plain.bytes);
  assert.deepEqual(watched.snapshot().toBytes(), plain.snapshot().toBytes());
  fails('ECS_LIMIT', () => {
    for (;;) watched.spawn(Position);
  });
  assert.equal(watched.view(Position).watch().get().length, watched.count(Position));
});

test('a store that is dropped lets go of its copy, and one with a subscriber stays', async () => {
  setFlagsFromString('--expose-gc');
  const collectGarbage = runInNewContext('gc');
  const Mesh = component('Mesh', t.object());
  const world = makeWorld();
  const entity = world.spawn(Mesh({}), Heat(1));
  const mesh = new WeakRef(world.watch(entity, Mesh).get());
  const heard = listen(world.watch(entity, Heat));
  world.remove(entity, Mesh);
  for (let round = 0; round < 10 && mesh.deref(); round++) {
    await nextTask();
    collectGarbage();
    await nextTask();
    world.step(1);
  }
  assert.equal(mesh.deref(), undefined);
  world.add(entity, Heat(2));
  world.step(1);
  assert.deepEqual(heard, [2]);
});
