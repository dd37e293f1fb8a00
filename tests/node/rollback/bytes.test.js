// Snapshots as bytes, and diffs.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { component, createWorld, t } from 'stoa-ecs';
import { fails, Health, Label, Position, spawnRow } from '../support.js';
import { Bag, contentsOf, emptyWorld, populated } from './support.js';

test('an empty world adopts the id, whatever order it registered its components in', () => {
  const world = populated({ id: 9 });
  const other = createWorld({ components: [Bag, Position] });
  other.restore(world.snapshot().toBytes());
  assert.deepEqual(contentsOf(other), contentsOf(world));
  assert.equal(other.spawn(), world.spawn());
});

test('a world that has entities takes bytes of its own id only', () => {
  const bytes = populated({ id: 9 }, 20).snapshot().toBytes();
  const stranger = populated({ id: 8 });
  fails('ECS_STATE', () => stranger.restore(bytes), /another id/);
  assert.equal(stranger.size, 8);
  const peer = populated({ id: 9 });
  peer.restore(bytes);
  assert.equal(peer.size, 20);
});

test('a component that is missing or has another type is named', () => {
  const bytes = populated().snapshot().toBytes();
  const world = createWorld({ components: [Position] });
  assert.deepEqual(fails('ECS_UNKNOWN_COMPONENT', () => world.restore(bytes)).names, ['Bag']);
  world.register(component('Bag', t.f32));
  fails('ECS_SHAPE', () => world.restore(bytes), /"Bag"/);
  assert.equal(world.size, 0);
});

test('bytes may come as an ArrayBuffer or at any offset, and outlive their world', () => {
  const world = populated();
  const expected = contentsOf(world);
  const snapshot = world.snapshot();
  world.dispose();
  const bytes = snapshot.toBytes();
  assert.ok(bytes instanceof Uint8Array);
  for (const source of [bytes.buffer, Uint8Array.of(0, ...bytes).subarray(1), snapshot]) {
    const other = emptyWorld();
    other.restore(source);
    assert.deepEqual(contentsOf(other), expected);
  }
});

test('any byte altered, any cut and any addition is ECS_DOCUMENT, and changes nothing', () => {
  const world = populated();
  const base = world.snapshot();
  world.spawn(Label({ text: 'later' }));
  const cases = [
    [world.snapshot().toBytes(), (bytes) => world.restore(bytes)],
    [world.diff(base), (bytes) => world.applyDiff(bytes)],
  ];
  world.restore(base);
  for (const [bytes, open] of cases) {
    bytes.forEach((byte, at) => {
      fails('ECS_DOCUMENT', () => open(bytes.with(at, byte ^ (1 << (at % 8)))));
      fails('ECS_DOCUMENT', () => open(bytes.subarray(0, at)));
    });
    fails('ECS_DOCUMENT', () => open(Uint8Array.of(...bytes, 0)));
  }
  assert.deepEqual(world.snapshot().toBytes(), base.toBytes());
});

test('a newer version, the wrong kind of bytes and no bytes at all are told apart', () => {
  const world = populated();
  const snapshot = world.snapshot();
  fails('ECS_DOCUMENT', () => world.restore(snapshot.toBytes().with(4, 3)), /version 3/);
  fails('ECS_DOCUMENT', () => world.restore(world.diff(snapshot)), /not a snapshot/);
  fails('ECS_DOCUMENT', () => world.applyDiff(snapshot.toBytes()), /not a diff/);
  for (const call of ['snapshot', 'restore', 'diff', 'applyDiff']) {
    fails('ECS_SHAPE', () => world[call](world.save()));
  }
});

test('the size of a diff follows what changed, not the size of the world', () => {
  const world = emptyWorld({ id: 1 });
  const row = spawnRow(world, 20_000, Health);
  const base = world.snapshot();
  const edit = (count) => () => {
    for (let at = 0; at < count; at++) world.patch(row[at * 17], Position, { y: at + 0.1 });
  };
  const changes = [
    [() => {}, 120],
    [edit(10), 300],
    [edit(1000), 14_000],
    [() => world.despawn(row[5]), 400],
    [() => world.spawn(Position, Health), 400],
    [() => world.add(row[9], Label({ text: 'new table' })), 500],
  ];
  for (const [change, most] of changes) {
    change();
    const diff = world.diff(base);
    assert.ok(diff.length < most, `${change} took ${diff.length} bytes`);
    const expected = world.snapshot().toBytes();
    world.restore(base);
    world.applyDiff(diff);
    assert.deepEqual(world.snapshot().toBytes(), expected);
    world.restore(base);
  }
});

test('a diff applies to a peer in the base state, and is ECS_STATE in any other', () => {
  const world = populated({ id: 1 });
  const base = world.snapshot();
  world.patch('hero', Position, { x: 5 });
  const diff = world.diff(base);
  const peer = populated({ id: 1 });
  peer.applyDiff(diff);
  assert.deepEqual(contentsOf(peer), contentsOf(world));
  const drawn = populated({ id: 1 });
  drawn.random();
  for (const other of [peer, drawn, populated({ id: 2 }), emptyWorld({ id: 1 })]) {
    const before = other.checksum();
    fails('ECS_STATE', () => other.applyDiff(diff));
    assert.equal(other.checksum(), before);
  }
});

test('a diff may grow a world from nothing, and repeat its base many times over', () => {
  const [world, replica] = [emptyWorld({ id: 1 }), emptyWorld({ id: 1 })];
  for (const count of [100, 10_000]) {
    const base = world.snapshot();
    world.spawnBatch(count, Position, Health);
    replica.applyDiff(world.diff(base));
    assert.equal(replica.checksum(), world.checksum());
  }
});
