// What a checksum covers, and what it leaves out.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { component, createWorld, NONE, t } from 'stoa-ecs';
import { addStreamReader, Frozen, Heat, Position, spawnRow } from '../support.js';
import { Bag, emptyWorld, Glow, Mesh, populated } from './support.js';

test('a snapshot keeps the checksum that its world had', () => {
  const world = populated();
  const checksum = world.checksum();
  const snapshot = world.snapshot();
  world.clear();
  assert.match(checksum, /^[0-9a-f]{16}$/);
  assert.equal(snapshot.checksum(), checksum);
});

test('every kind of change to the state gives another checksum', () => {
  const world = populated();
  const [first, second] = world.entities();
  const kernel = world.kernel({ each: { p: Position }, code: "sum('all', random());" });
  const changes = [
    () => {},
    () => world.patch(first, Position, { y: -0 }),
    () => world.patch(second, Position, { y: -0 }),
    () => world.patch(first, Bag, { owner: first }),
    () => world.patch(first, Bag, { items: [{ name: 'e', count: 2 }] }),
    () => world.patch(first, Bag, { prices: { b: -0 } }),
    () => world.patch(first, Bag, { extra: { b: [true, null, []] } }),
    () => world.add(first, Frozen),
    () => world.spawn(),
    () => world.set({ id: 'key', components: {} }),
    () => world.despawn(world.spawn()),
    () => world.commands().spawn(),
    () => world.setParent(second, NONE),
    () => world.setParent(world.childrenOf(first)[0], NONE),
    () => {
      const [eldest] = world.childrenOf(first);
      world.setParent(eldest, NONE);
      world.setParent(eldest, first);
    },
    () => world.setResource(Bag({})),
    () => world.setResource(Frozen),
    () => world.emit(Frozen),
    () => world.step(0),
    () => world.step(1),
    () => world.random(),
    () => kernel.run(),
  ];
  const snapshot = world.snapshot();
  const seen = new Map();
  for (const change of changes) {
    world.restore(snapshot);
    change();
    const checksum = world.checksum();
    assert.ok(!seen.has(checksum), `${change} and ${seen.get(checksum)} have one checksum`);
    seen.set(checksum, change);
  }
});

test('the id is left out, of entity fields too', () => {
  assert.equal(populated({ id: 1 }).checksum(), populated({ id: 2 }).checksum());
});

test('meta, backlogs and the accumulator are left out', () => {
  const [plain, busy] = [populated(), populated({ fixedDt: 0.4 })];
  assert.notEqual(busy.alpha, plain.alpha);
  addStreamReader(busy, Position);
  for (const x of [7, 2]) busy.patch('hero', Position, { x });
  assert.equal(busy.checksum(), plain.checksum());
});

test('transient components are left out, and so is the row order that they disturb', () => {
  const world = emptyWorld();
  const row = spawnRow(world, 4);
  const checksum = world.checksum();
  world.add(row[0], Glow(1));
  world.setResource(Glow(2));
  world.emit(Glow(3));
  assert.equal(world.checksum(), checksum);
  world.remove(row[0], Glow);
  assert.notDeepEqual([...world.view(Position)], row);
  assert.equal(world.checksum(), checksum);
});

test('which host object is held is left out', () => {
  const [left, right] = [emptyWorld(), emptyWorld()];
  left.spawn(Mesh({ kind: 'box' }));
  right.spawn(Mesh(null));
  assert.equal(left.checksum(), right.checksum());
});

test('all NaNs are alike to a checksum, and a restore keeps their bits', () => {
  const world = emptyWorld();
  world.spawn(Position, Heat);
  const withWords = (use) => {
    world.view(Position, Heat).chunks((_, { x }, { value }) => {
      use(new Uint32Array(x.buffer, x.byteOffset, 1), 0);
      use(new Uint32Array(value.buffer, value.byteOffset, 2), 1);
    });
  };
  const checksums = [0x7ff80000, 0xfffc0123].map((bits) => {
    withWords((words, at) => (words[at] = bits));
    world.restore(world.snapshot().toBytes());
    withWords((words, at) => assert.equal(words[at], bits));
    return world.checksum();
  });
  assert.equal(checksums[0], checksums[1]);
});

test('columns of every type, and the longest arrays of the first release, keep their checksum', () => {
  const numbers = ['f32', 'f64', 'i8', 'u8', 'i16', 'u16', 'i32', 'u32'];
  const Row = component('Row', {
    ...Object.fromEntries(numbers.map((kind) => [kind, t[kind]])),
    on: t.bool,
    side: t.enum('left', 'right'),
    friend: t.entity,
    host: t.object(),
    pairs: t.array({ x: t.f32, name: t.string, on: t.bool }, 2),
    list: t.list(t.f64),
  });
  const Longest = component('Longest', t.array(t.f32, 16_384));
  const world = createWorld();
  for (let at = 0, friend = NONE; at < 300; at++) {
    const value = Object.fromEntries(numbers.map((kind) => [kind, at % 100]));
    Object.assign(value, { f32: at % 7 ? at / 3 : NaN, f64: at % 5 ? -at : NaN, i8: -1, i32: -at });
    const pairs = [{ x: at }, { name: `${at}`, on: true }];
    const side = at % 3 ? 'left' : 'right';
    friend = world.spawn(Row({ ...value, on: at % 2 === 0, side, friend, pairs, list: [at] }));
  }
  world.view(Row).chunks((_, { on }) => void (on[0] = 9));
  world.setResource(Longest(Float32Array.from({ length: 16_384 }, (_, at) => at)));
  assert.equal(world.checksum(), 'b8ad61a4aba5b3aa');
});
