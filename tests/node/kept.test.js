// What a walk hands out cannot harm the world, however it is used and however long it is kept.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { component, optional, t } from 'stoa-ecs';
import {
  fails,
  failsCleanly,
  Frozen,
  Label,
  makeWorld,
  Position,
  spawnRow,
  Velocity,
  xsOf,
} from './support.js';

const Mixed = component('Mixed', {
  small: t.u8,
  wide: t.f64,
  flag: t.bool,
  mood: t.enum('calm', 'cross'),
  target: t.entity,
  text: t.string,
  items: t.list(t.i32),
  inner: { x: t.f32 },
  pair: t.array(t.i16, 2),
});

test('chunk.entities has the handles of its rows and no others', () => {
  const world = makeWorld();
  const row = spawnRow(world, 5);
  const view = world.view(Position);
  view.chunks((chunk) => assert.deepEqual([...chunk.entities], row));
  world.remove(row[4], Position);
  view.chunks((chunk) => {
    assert.deepEqual({ ...chunk }, { count: 4, entities: Float64Array.from(row.slice(0, 4)) });
    for (const entity of chunk.entities) world.despawn(entity);
  });
  assert.deepEqual(world.entities(), [row[4]]);
});

test('nothing done to chunk.entities reaches the world or a later walk', () => {
  const world = makeWorld();
  const row = spawnRow(world, 5, Label({ text: 'a' }));
  const before = world.checksum();
  const abuses = [
    (entities) => entities.sort((left, right) => right - left),
    (entities) => new Uint8Array(entities.buffer).fill(255),
    (entities) => structuredClone(entities, { transfer: [entities.buffer] }),
    () => {},
  ];
  for (const abuse of abuses) {
    world.view(Label).chunks((chunk, label) => {
      assert.deepEqual([...chunk.entities], row);
      abuse(chunk.entities);
      assert.equal(label.text[0], 'a');
    });
    assert.equal(world.checksum(), before);
  }
});

test('walks that nest each have their own chunk.entities', () => {
  const world = makeWorld();
  const row = spawnRow(world, 3);
  const view = world.view(Position);
  view.chunks((outer) => {
    outer.entities.reverse();
    view.chunks((inner) => {
      assert.deepEqual([...inner.entities], row);
      inner.entities.fill(0);
    });
    assert.deepEqual([...outer.entities].reverse(), row);
  });
});

test('chunk.entities is right when it is first read after the world has moved', () => {
  const world = makeWorld();
  const row = spawnRow(world, 3, Label);
  world.view(Label).chunks((chunk, label) => {
    label.text[0] = 'x'.repeat(3_000_000);
    assert.deepEqual([...chunk.entities], row);
    assert.equal(label.text[0].length, 3_000_000);
  });
});

test('a cursor that is kept after its walk refuses every read and write', async () => {
  const world = makeWorld();
  const entity = world.spawn(Mixed);
  const values = { ...world.get(entity, Mixed), small: 1, text: 'late' };
  let kept, inner, pair, late;
  world.view(Mixed).each((_, cursor) => {
    [kept, inner, pair] = [cursor, cursor.inner, cursor.pair];
    late = Promise.resolve().then(() => cursor.small++);
  });
  await assert.rejects(late, { code: 'ECS_STATE', message: /after its callback returned/ });
  for (const [name, value] of Object.entries(values)) {
    fails('ECS_STATE', () => JSON.stringify(kept[name]));
    failsCleanly(world, 'ECS_STATE', () => (kept[name] = value));
  }
  fails('ECS_STATE', () => inner.x);
  fails('ECS_STATE', () => (pair[1] = 1));
  world.view(Mixed).each((_, cursor) => (cursor.small = 7));
  assert.equal(world.get(entity, Mixed).small, 7);
});

test('a cursor is refused after a walk that threw, and on a table that lacks its component', () => {
  const world = makeWorld();
  world.spawn(Position, Velocity);
  world.spawn(Position);
  let kept;
  const walk = () =>
    world.view(Position, optional(Velocity)).each((_, position, velocity) => {
      if (velocity) kept = velocity;
      else kept.x = 1;
    });
  const before = world.checksum();
  fails('ECS_STATE', walk);
  assert.equal(world.checksum(), before);
  fails('ECS_STATE', () => kept.x);
});

test('a symbol or a bigint written to a cursor is refused by the path of its field', () => {
  const world = makeWorld();
  const entity = world.spawn(Mixed);
  const before = world.get(entity, Mixed);
  world.view(Mixed).each((_, cursor) => {
    for (const value of [Symbol('s'), 1n, Object.create(null)]) {
      for (const name of ['small', 'wide', 'mood', 'target', 'text', 'items']) {
        assert.equal(fails('ECS_SHAPE', () => (cursor[name] = value)).path, `Mixed.${name}`);
      }
      fails('ECS_SHAPE', () => (cursor.inner.x = value), /Mixed\.inner\.x must be a number/);
      fails('ECS_SHAPE', () => (cursor.pair[1] = value), /Mixed\.pair\[1\] must be a number/);
    }
  });
  assert.deepEqual(world.get(entity, Mixed), before);
  world.view(Mixed).each((_, cursor) => Object.assign(cursor, { small: '257', wide: true }));
  assert.deepEqual(world.get(entity, Mixed), { ...before, small: 1, wide: 1 });
});

test('a chunk and its column of strings are refused after their callback', () => {
  const world = makeWorld();
  world.spawn(Label);
  let kept, texts;
  world.view(Label).chunks((chunk, label) => ([kept, texts] = [chunk, label.text]));
  fails('ECS_STATE', () => kept.entities);
  fails('ECS_STATE', () => texts[0]);
  failsCleanly(world, 'ECS_STATE', () => (texts[0] = 'late'));
});

/** Gives freed blocks new owners, and then writes through a column that was kept. */
function assertHarmless(world, kept) {
  for (let at = 0; at < 16; at++) world.spawn(Label({ text: `label ${at}` }), Velocity);
  const before = world.checksum();
  for (let row = 0; row < 64; row++) kept[row] = 1e9;
  assert.equal(kept.length, 0);
  assert.equal(world.checksum(), before);
}

const FREEINGS = {
  grew: (world) => spawnRow(world, 40),
  'grew at the end of a walk': (world) => world.view(Position).chunks(() => spawnRow(world, 40)),
  'was trimmed': (world) => {
    world.view(Position).despawn();
    world.trim();
  },
  'was restored': (world) => world.restore(world.snapshot()),
};

for (const [name, free] of Object.entries(FREEINGS)) {
  test(`a column that is kept until its table ${name} writes nowhere`, () => {
    const world = makeWorld();
    spawnRow(world, 3);
    let kept;
    world.view(Position).chunks((_, position) => (kept = position.x));
    free(world);
    assertHarmless(world, kept);
    const entity = world.spawn(Position);
    world.view(Position).chunks((_, position) => position.x.fill(4));
    assert.deepEqual(xsOf(world, [entity]), [4]);
  });
}

test('a kept column writes nowhere once the table that took over its block has grown', () => {
  const world = makeWorld();
  spawnRow(world, 300);
  let kept;
  world.view(Position).chunks((_, position) => (kept = position.x));
  world.view(Position).add(Frozen);
  spawnRow(world, 1000, Frozen);
  spawnRow(world, 1000);
  assertHarmless(world, kept);
});

test('a column that is kept until its resource was removed writes nowhere, and walks go on', () => {
  const Grid = component('Grid', { cells: t.array(t.f32, 16) });
  for (const walk of ['each', 'chunks']) {
    const world = makeWorld();
    const entity = world.spawn(Position);
    world.setResource(Grid);
    const kept = world.withResource(Grid, ({ cells }) => cells);
    world.view(Position)[walk]((_, position) => {
      world.removeResource(Grid);
      if (walk === 'each') position.x = 4;
      else position.x[0] = 4;
    });
    assert.deepEqual(xsOf(world, [entity]), [4]);
    assertHarmless(world, kept);
  }
});
