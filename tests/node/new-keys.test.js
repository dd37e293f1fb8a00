// Entity fields in a `set` that name the keys it creates.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { component, NONE, t } from 'stoa-ecs';
import { failsCleanly, makeWorld, Position, spawnRow } from './support.js';

const Link = component('Link', { to: t.entity });
const Deep = component('Deep', {
  pair: t.array(t.entity, 2),
  list: t.list({ to: t.entity }),
  map: t.map(t.list(t.entity)),
});

const link = (id, to) => ({ id, components: { Link: { to } } });
const targetOf = (world, key) => world.keyOf(world.get(key, Link).to);
const linkedWorld = (options) => makeWorld({ components: [Position, Link, Deep], ...options });

test('a set refers forward, backward and to itself, among old keys and reused slots', () => {
  const world = linkedWorld();
  const [held, ...freed] = spawnRow(world, 3);
  world.set(link('old', NONE));
  freed.forEach(world.despawn, world);
  world.set([
    link(held, 'd'),
    link('a', 'c'),
    link('old', 'b'),
    link('b', 'a'),
    link('a', 'd'),
    link('c', 'c'),
    link('d', 'old'),
  ]);
  const targets = [held, 'old', 'a', 'b', 'c', 'd'].map((id) => targetOf(world, id));
  assert.deepEqual(targets, ['d', 'b', 'd', 'a', 'c', 'old']);
});

test('new keys and null are taken at any depth', () => {
  const world = linkedWorld();
  const valueOf = (a, b, none) => ({ pair: [b, none], list: [{ to: a }], map: { k: [none, b] } });
  world.set([{ id: 'a', components: { Deep: valueOf('a', 'b', null) } }, link('b', null)]);
  assert.deepEqual(world.get('a', Deep), valueOf(world.entityOf('a'), world.entityOf('b'), NONE));
  assert.equal(world.get('b', Link).to, NONE);
});

test('a set that fails issues no handle, and its keys stay unknown', () => {
  const [world, twin] = [linkedWorld({ id: 7 }), linkedWorld({ id: 7 })];
  const writes = [link('a', 'b'), link('b', 'a')];
  failsCleanly(world, 'ECS_DEAD_ENTITY', () => world.set([...writes, link('c', 'gone')]), /"gone"/);
  failsCleanly(world, 'ECS_DEAD_ENTITY', () => world.set([...writes, link(5, 'a')]));
  failsCleanly(world, 'ECS_DEAD_ENTITY', () => world.spawn(Link({ to: 'a' })));
  assert.equal(world.checksum(), twin.checksum());
  assert.equal(world.spawn(), twin.spawn());
});

test('in a walk, a ring of new keys is linked while the memory grows', () => {
  const world = linkedWorld();
  world.spawn(Position);
  const count = 30000;
  const next = (at) => `node ${(at + 1) % count}`;
  const writes = Array.from({ length: count }, (_, at) => link(`node ${at}`, next(at)));
  world.view(Position).chunks(() => world.set(writes));
  assert.ok(writes.every(({ id }, at) => targetOf(world, id) === next(at)));
});

test('a key that was despawned in this walk refers to its new entity', () => {
  const world = linkedWorld();
  world.set(link('a', NONE));
  world.view(Link).each((entity) => {
    world.despawn(entity);
    world.set([link('b', 'a'), link('a', 'b')]);
  });
  assert.deepEqual([targetOf(world, 'a'), targetOf(world, 'b')], ['b', 'a']);
});
