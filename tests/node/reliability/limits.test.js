// The stated limits hold when reached, and what passes them is refused at once.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { component, createWorld, having, parseScene, t } from 'stoa-ecs';
import { fails, makeWorld, Position } from '../support.js';

const MOST_ENTITIES = 8_388_607;
const MOST_TYPES = 4097;
const REFUSAL_MS = 5000;
const REFUSAL_BYTES = 128 * 2 ** 20;

/** Asserts that each action is `ECS_LIMIT` under the caps, and that the world stays as it was. */
function assertRefused(world, ...actions) {
  const before = world.checksum();
  for (const action of actions) {
    const start = performance.now();
    const { rss, external } = process.memoryUsage();
    fails('ECS_LIMIT', action);
    const after = process.memoryUsage();
    assert.ok(performance.now() - start < REFUSAL_MS, `${action} was slow`);
    assert.ok(after.rss - rss < REFUSAL_BYTES, `${action} used much memory`);
    assert.ok(after.external - external < REFUSAL_BYTES, `${action} claimed much memory`);
  }
  assert.equal(world.checksum(), before);
}

function numbered(count, make) {
  return Array.from({ length: count }, (_, index) => make(index));
}

function nested(depth, wrap, innermost) {
  return numbered(depth, () => {}).reduce((inner) => wrap(inner), innermost);
}

test('a world holds over 8 million entities, and refuses one past its limit', () => {
  const Mark = component('Mark', t.u8);
  const world = createWorld();
  const last = world.spawnBatch(MOST_ENTITIES, Mark(1)).at(-1);
  world.add(last, Mark(5));
  const total = world.kernel({ each: { mark: Mark }, code: "sum('all', mark.value);" });
  assert.equal(total.run().all, MOST_ENTITIES + 4);
  assert.equal(world.view(Mark).count, MOST_ENTITIES);
  assertRefused(
    world,
    () => world.spawn(Mark),
    () => world.spawnBatch(2),
    () => world.clone(last),
    () => world.commands().spawn(),
    () => world.set({ id: 'key', components: {} }),
    () => world.load({ version: 1, entities: [{ id: 1 }] }),
    () => world.instantiate(parseScene({ version: 1, entities: [{}] })),
  );
  world.despawn(last);
  assert.equal(world.get(world.spawn(Mark(7)), Mark), 7);
  assert.equal(world.alive(last), false);
  world.dispose();
});

test('1,024 component types work on one entity, in views, queries, saves and snapshots', () => {
  const components = numbered(1024, (index) => component(`C${index}`, t.i32));
  const indices = components.map((_, index) => index);
  const world = createWorld({ components });
  const entity = world.spawn(components.map((Each, index) => Each(index)));
  for (const Each of components) world.spawn(Each(-1));

  const seen = [];
  const view = world.view(...components);
  view.each((_, ...cursors) => seen.push(cursors.map(({ value }) => value)));
  view.chunks((_, ...columns) => seen.push(columns.map(({ value }) => value[0])));
  const loaded = createWorld({ components });
  loaded.load(world.save());
  for (const row of [...world.query({ components }), ...loaded.query({ components })]) {
    seen.push(components.map(({ name }) => row[name]));
  }
  assert.deepEqual(seen, [indices, indices, indices, indices]);

  const snapshot = world.snapshot();
  world.remove(entity, components[1023]);
  assert.equal(world.view(having(...components)).count, 0);
  world.restore(snapshot.toBytes());
  assert.deepEqual([...view], [entity]);
});

test('a component type past the limit is refused, and the others still work', () => {
  const BUILT_INS = 4;
  const components = numbered(MOST_TYPES - BUILT_INS, (index) => component(`Tag${index}`));
  const world = createWorld({ components });
  assertRefused(
    world,
    () => world.register(Position),
    () => world.spawn(Position),
  );
  assert.equal(world.has(world.spawn(components.at(-1)), components.at(-1)), true);
});

test('counts and documents that are far too large are refused before any room is made', () => {
  const world = makeWorld();
  const hugeDocument = new Uint8Array(2 ** 29 + 1);
  const Wide = component('Wide', t.array(t.f64, 8192));
  assertRefused(
    world,
    () => world.spawnBatch(MOST_ENTITIES + 1, Position),
    () => world.spawnBatch(2 ** 32 + 1, Position),
    () => world.spawnBatch(new Array(2 ** 31)),
    () => world.spawnBatch(100_000, Wide),
    () => world.load(hugeDocument),
    () => parseScene(hugeDocument),
    () => createWorld({ reserve: MOST_ENTITIES + 1 }),
  );
});

test('types that are too wide, too large or too deep are refused', () => {
  const world = makeWorld();
  const names = numbered(4097, (index) => `name${index}`);
  const register = (type) => world.register(component('Excess', type));
  assertRefused(
    world,
    () => register(Object.fromEntries(names.map((name) => [name, t.u8]))),
    () => register(t.enum(...names)),
    () => register(t.array(t.entity, 8193)),
    () => register(t.array(t.u8, 2 ** 26 + 1)),
    () => register({ full: t.array(t.f64, 2 ** 26), more: t.u8 }),
    () => register(t.list(t.array(t.f64, 8193))),
    () => register(t.map(t.array(t.f64, 8192))),
    () => register(t.array(t.array(t.array(t.f64, 65_536), 65_536), 65_536)),
    () => register(nested(40, (inner) => ({ left: inner, right: inner }), t.u8)),
    () => register(nested(40, (inner) => t.array(inner, 2), t.u8)),
    () => register(nested(100_000, (inner) => ({ inner }), t.u8)),
    () => register(nested(100_000, t.list, t.u8)),
  );
});

test('values, documents and kernels that nest too deep are refused', () => {
  const world = makeWorld();
  const Data = component('Data', t.json);
  const DEPTH = 100_000;
  const value = nested(DEPTH, (inner) => [inner], 0);
  const text = `{ "version": 1, "properties": { "a": ${'['.repeat(DEPTH)}${']'.repeat(DEPTH)} } }`;
  const code = `p.x = ${'('.repeat(DEPTH)}1${')'.repeat(DEPTH)};`;
  assertRefused(
    world,
    () => world.spawn(Data(value)),
    () => parseScene({ version: 1, properties: { value } }),
    () => parseScene(text),
    () => world.kernel({ each: { p: Position }, code }),
  );
});
