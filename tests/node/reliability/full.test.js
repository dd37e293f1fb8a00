// What subscriptions, streams and change readers do in a world that has met its `maxBytes`.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { component, read, t, Transform, without } from 'stoa-ecs';
import { fails, Heat, makeWorld, Position } from '../support.js';

const COUNT = 4000;

function crowded() {
  const world = makeWorld({ maxBytes: 400_000 });
  return { world, entities: [...world.spawnBatch(COUNT, Position)] };
}

/** Uses up the room that is left with entities that have nothing but long keys. */
function fill(world) {
  for (let size = 1 << 18; size >= 16; size >>= 1) {
    try {
      for (;;) world.set({ id: `${world.size}`.padEnd(size), components: {} });
    } catch (error) {
      assert.equal(error.code, 'ECS_LIMIT');
    }
  }
}

const DESPAWNS = {
  each: (world) => world.view(Position).each((entity) => void world.despawn(entity)),
  chunks: (world, entities) =>
    world.view(Position).chunks(() => entities.forEach((entity) => world.despawn(entity))),
  freeze(world, entities) {
    world.freeze();
    entities.forEach((entity) => world.despawn(entity));
    world.unfreeze();
  },
};

for (const [way, despawnAll] of Object.entries(DESPAWNS)) {
  test(`despawns queued in ${way} raise every exit in a full world`, () => {
    const { world, entities } = crowded();
    const exits = new Set();
    world.view(Position).onExit((entity) => exits.add(entity));
    fill(world);
    despawnAll(world, entities);
    assert.deepEqual(exits, new Set(entities));
  });
}

test('a walk whose writes overflow a stream keeps them, and the reader is told once', () => {
  const { world, entities } = crowded();
  let heard;
  world.system({ name: 'log', streams: [Position], run: ({ since }) => (heard = since(Position)) });
  world.view(Position).each((_, position) => void (position.x = 1));
  assert.ok(entities.every((entity) => world.get(entity, Position).x === 1));
  fails('ECS_LIMIT', () => world.step(1), /maxBytes/);
  world.step(1);
  assert.ok(heard.length < COUNT);
  assert.deepEqual(
    heard.map(({ handle }) => handle),
    entities.slice(-heard.length),
  );
});

test('a full world refuses the copies that tracking needs, and a reader misses nothing', () => {
  const world = makeWorld({ maxBytes: 400_000 });
  const reader = world.view(Heat).changes();
  const reading = world.view(read(Heat));
  const entities = [...world.spawnBatch(1000, Heat)];
  fill(world);
  fails('ECS_LIMIT', () => reader.read());
  fails('ECS_LIMIT', () => world.view(Heat).each(() => assert.fail('the walk began')));
  let rows = 0;
  reading.each(() => void rows++);
  assert.equal(rows, entities.length);
  for (const entity of world.entities()) if (!world.has(entity, Heat)) world.despawn(entity);
  assert.deepEqual([...reader.read().added], entities);
});

const Note = component('Note', { text: t.string, marks: t.list(t.u8) });
const Unseen = component('Unseen');

function fullOfStrings() {
  const world = makeWorld({ maxBytes: 300_000 });
  const entities = world.spawnBatch(500, Note);
  world.system({ name: 'sweep', run: () => world.view(Note).despawn() });
  let next = 0;
  for (let size = 1 << 16; size >= 1; size >>= 1) {
    fails('ECS_LIMIT', () => {
      for (; ; next++) world.patch(entities[next], Note, { text: `${next}`.padEnd(size) });
    });
  }
  return world;
}

const INSPECTIONS = {
  query: (world) => world.query({ components: [Note] }).length,
  'query with where': (world) =>
    500 - world.query({ components: [Note], where: { Note: { text: 'no', marks: [1] } } }).length,
  'query with a new component': (world) =>
    world.query({ components: [Note], without: [Unseen, Transform] }).length,
  count: (world) => world.count(Note),
  view: (world) => [...world.view(read(Note), without(Heat))].length,
  save: (world) => JSON.parse(world.save()).entities.length,
};

for (const [call, countOf] of Object.entries(INSPECTIONS)) {
  test(`a world full of strings answers its first ${call}, and keeps its cap`, () => {
    const world = fullOfStrings();
    assert.equal(countOf(world), 500);
    fails('ECS_LIMIT', () => world.spawn(Note({ text: 'one more'.repeat(10) })));
  });
}

const EMPTYINGS = {
  'a first view': (world) => world.view(Note).despawn(),
  'a first walk': (world) => world.view(Note).each((entity) => void world.despawn(entity)),
  'a first step': (world) => world.step(1),
};

for (const [way, empty] of Object.entries(EMPTYINGS)) {
  test(`a world full of strings is emptied by ${way}`, () => {
    const world = fullOfStrings();
    empty(world);
    assert.equal(world.size, 0);
  });
}
