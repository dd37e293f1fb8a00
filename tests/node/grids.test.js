// Components that are too large for entities, as resources.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { component, createScene, createWorld, prefab, read, t, without } from 'stoa-ecs';
import { fails, failsCleanly, Position } from './support.js';

const CELLS = 100_000;
const Level = component('Level', {
  depth: t.u8(1),
  heat: t.array(t.f64(20), CELLS),
  ground: {
    walls: t.array(t.i8, CELLS + 1),
    rows: t.array(t.array(t.f32(2), 30_000), 2),
    odd: t.u8,
  },
  name: t.string('cave'),
  boss: t.entity,
});

const makeWorld = (options) => createWorld({ id: 1, components: [Level, Position], ...options });

function filled() {
  const world = makeWorld();
  const heat = Float64Array.from({ length: CELLS }, (_, at) => at / 7);
  heat.set([NaN, -Infinity, -0, 2 ** 60], 5000);
  const walls = Array.from({ length: CELLS + 1 }, (_, at) => (at % 200) - 100);
  world.setResource(Level({ heat, ground: { walls }, name: 'pit', boss: world.spawn(Position) }));
  return world;
}

test('a record holds several arrays of 4096 by 4096, which cost nothing until it is set', () => {
  const length = 4096 * 4096;
  const Huge = component('Huge', { a: t.array(t.f64(3), length), b: t.array(t.f64, length) });
  const small = createWorld({ components: [Huge], maxBytes: 100_000 });
  failsCleanly(small, 'ECS_LIMIT', () => small.setResource(Huge), /maxBytes/);
  const world = createWorld({ maxBytes: 2 * 8 * length + 100_000 });
  world.setResource(Huge);
  const before = world.checksum();
  world.patchResource(Huge, { b: new Float64Array(length).fill(5, -1) });
  const ends = world.withResource(Huge, ({ a, b }) => [a.length, a.at(-1), b[0], b.at(-1)]);
  assert.deepEqual(ends, [length, 3, 0, 5]);
  assert.notEqual(world.checksum(), before);
  world.dispose();
});

test('a bare descriptor, an empty part and its value all give the defaults', () => {
  const expected = {
    depth: 1,
    heat: new Array(CELLS).fill(20),
    ground: {
      walls: new Array(CELLS + 1).fill(0),
      rows: new Array(2).fill(new Array(30_000).fill(2)),
      odd: 0,
    },
    name: 'cave',
    boss: 0,
  };
  assert.deepEqual(Level().value, expected);
  const images = [Level, Level(), Level(expected)].map((part) => {
    const world = makeWorld();
    world.setResource(part);
    assert.deepEqual(world.requireResource(Level), expected);
    return world.snapshot().toBytes();
  });
  assert.deepEqual(images.slice(1), images.slice(0, 2));
});

test('a patch changes only its fields, and a write that fails changes none', () => {
  const world = filled();
  const before = world.resource(Level);
  const heat = new Float64Array(CELLS);
  failsCleanly(world, 'ECS_DEAD_ENTITY', () => world.patchResource(Level, { heat, boss: 'no' }));
  failsCleanly(world, 'ECS_DEAD_ENTITY', () => world.setResource(Level({ heat, boss: 'no' })));
  world.patchResource(Level, { ground: { odd: 4 }, name: 'den' });
  world.setResource(Level);
  const ground = { ...before.ground, odd: 4 };
  assert.deepEqual(world.resource(Level), { ...before, ground, name: 'den' });
  assert.ok(Object.isFrozen(before.heat));
});

test('snapshots, their bytes and diffs carry a grid', () => {
  const world = filled();
  const base = world.snapshot();
  const peer = makeWorld();
  peer.restore(base.toBytes());
  world.withResource(Level, ({ heat }) => (heat[77] = -1));
  const diff = world.diff(base);
  peer.applyDiff(diff);
  assert.ok(diff.length < 200);
  assert.deepEqual(peer.resource(Level), world.resource(Level));
  world.restore(base);
  assert.deepEqual(world.resource(Level), filled().resource(Level));
  assert.equal(world.checksum(), base.checksum());
  const small = makeWorld({ maxBytes: 500_000 });
  failsCleanly(small, 'ECS_LIMIT', () => small.restore(base), /maxBytes/);
});

test('a diff finds a grid of megabytes again after it has shifted', () => {
  const length = 2 ** 20;
  const Grid = component('Grid', t.array(t.u32, length));
  const [world, peer] = [0, 1].map(() => makeWorld({ components: [Grid, Position] }));
  world.setResource(Grid(Uint32Array.from({ length }, (_, at) => at)));
  const base = world.snapshot();
  peer.restore(base);
  world.spawn(Position);
  const diff = world.diff(base);
  peer.applyDiff(diff);
  assert.ok(diff.length < 2000);
  assert.equal(peer.checksum(), world.checksum());
});

test('a save holds a grid as plain JSON, and loads in little more room than both take', () => {
  const world = filled();
  for (const indent of [0, 1]) {
    const text = world.save({ indent });
    assert.equal(JSON.parse(text).resources.Level.ground.walls[CELLS], -100);
    const copy = makeWorld({ maxBytes: text.length + 1_500_000 });
    copy.load(text);
    assert.deepEqual(copy.resource(Level), world.resource(Level));
    assert.equal(copy.checksum(), world.checksum());
  }
});

test('a fault in a saved grid is named, and a null is the default', () => {
  const world = filled();
  const save = (heat) => ({ version: 1, entities: [], resources: { Level: { heat } } });
  const heat = new Array(CELLS).fill(1);
  const error = failsCleanly(world, 'ECS_SHAPE', () => world.load(save(heat.with(90_000, true))));
  assert.equal(error.path, 'Level.heat[90000]');
  failsCleanly(world, 'ECS_SHAPE', () => world.load(save(heat.slice(1))), /an array of 99999/);
  world.load(save(heat.with(3, null)));
  assert.deepEqual(world.resource(Level).heat, heat.with(3, 20));
});

test('long lists, maps and JSON in a resource load as they were saved', () => {
  const Item = { name: t.string, parts: t.list(t.u16) };
  const Store = component('Store', { items: t.list(Item), byName: t.map(Item), notes: t.json });
  const items = Array.from({ length: 300 }, (_, at) => {
    return { name: `"${at}],`, parts: new Array(at % 50 === 0 ? at * 20 : 2).fill(at) };
  });
  const byName = Object.fromEntries(items.map((item) => [item.name, item]));
  const [world, copy] = [0, 1].map(() => createWorld({ components: [Store] }));
  world.setResource(Store({ items, byName, notes: [items, null, { byName }] }));
  copy.load(world.save());
  assert.deepEqual(copy.resource(Store), world.resource(Store));
});

test('a checksum sees each cell and its place, and takes all NaNs alike', () => {
  for (const [kind, Bits, payload] of [
    ['f32', Int32Array, -2],
    ['f64', BigInt64Array, -2n],
  ]) {
    const Grid = component('Grid', t.array(t[kind], CELLS + 3));
    const world = createWorld();
    const after = (write) => {
      world.setResource(Grid());
      world.withResource(Grid, ({ value }) => write(value));
      return world.checksum();
    };
    const places = [0, 1, 2, 3, 4, 5, 6, 7, 8, CELLS - 1, CELLS, CELLS + 2];
    const sums = places.flatMap((at) => [1, -0, NaN].map((x) => after((cells) => (cells[at] = x))));
    assert.equal(new Set([after(() => {}), ...sums]).size, sums.length + 1);
    assert.equal(
      after((cells) => new Bits(cells.buffer, cells.byteOffset, cells.length).fill(payload)),
      after((cells) => cells.fill(NaN)),
    );
  }
});

test('anywhere but in a resource a large component is refused by name', () => {
  const Grid = component('Grid', { cells: t.array(t.u8, 65_537) });
  const world = createWorld({ components: [Grid] });
  const entity = world.spawn(Position);
  const file = { version: 1, entities: [{ id: 1, components: { Grid: null } }] };
  const scene = createScene();
  const uses = [Grid, Grid()].flatMap((part) => [
    () => world.spawn(Position, part),
    () => world.spawnBatch(2, part),
    () => world.spawnBatch([[Position], [part]]),
    () => world.add(entity, part),
    () => world.view(Position).add(part),
    () => world.defer((commands) => commands.add(entity, part)),
    () => world.emit(part),
    () => world.spawnPrefab(prefab(part)),
    () => world.spawnPrefab(prefab(Position), part),
  ]);
  uses.push(
    () => world.remove(entity, Grid),
    () => world.set({ id: 'key', components: { Grid: { cells: new Uint8Array(65_537) } } }),
    () => world.patch(entity, Grid, {}),
    () => world.get(entity, Grid),
    () => world.has(entity, Grid),
    () => world.require(entity, Grid),
    () => world.field(Grid, 'cells.5'),
    () => world.count(Grid),
    () => world.view(read(Grid)),
    () => world.view(Position, without(Grid)),
    () => world.query({ components: [Grid] }),
    () => world.events(Grid),
    () => world.system({ name: 'reader', streams: [Grid], run() {} }),
    () => world.spawnPrefab(prefab('Grid')),
  );
  const refuse = (use) => failsCleanly(world, 'ECS_LIMIT', use, /"Grid" .* only be a resource/);
  for (const use of uses) {
    assert.equal(refuse(use).component, 'Grid');
    world.view(Position).each(() => void refuse(use));
  }
  refuse(() => world.load(file));
  refuse(() => world.kernel({ each: { grid: Grid }, code: '' }));
  refuse(() => prefab(Grid).encode());
  refuse(() => scene.addEntity('', Grid));
  assert.equal(world.size, 1);
});

test('an array past the limit is refused where it is described', () => {
  fails('ECS_LIMIT', () => t.array(t.u8, 2 ** 32 + 1), /the most is 67108864/);
  fails('ECS_LIMIT', () => t.array(t.string, 65_537), /the most is 65536/);
});
