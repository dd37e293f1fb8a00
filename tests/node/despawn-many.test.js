// Despawning an array of entities.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { component, NONE, relation, t } from 'stoa-ecs';
import { fails, failsCleanly, Frozen, Label, makeWorld, Position, spawnRow } from './support.js';

test('despawn takes an array or a typed array, and counts each living entity once', () => {
  const world = makeWorld();
  const row = spawnRow(world, 5);
  world.set({ id: 'key', components: {} });
  const reserved = world.commands().spawn();
  const misses = [NONE, NaN, undefined, 'absent', reserved, makeWorld().spawn()];
  assert.equal(world.despawn([row[0], row[0], 'key', world.entityOf('key'), ...misses]), 2);
  assert.equal(world.despawn(Float64Array.from(row).subarray(0, 3)), 2);
  assert.equal(world.despawn([]), 0);
  assert.deepEqual(world.entities(), row.slice(3));
});

test('an entity counts even if it lies under another of them, or follows one', () => {
  const OwnedBy = relation('OwnedBy', undefined, { exclusive: true, onTargetDespawn: 'despawn' });
  for (const order of [(list) => list, (list) => list.reverse()]) {
    const world = makeWorld();
    const [parent, child, grandchild, owned, other] = spawnRow(world, 5);
    world.setParent(child, parent);
    world.setParent(grandchild, child);
    world.add(owned, OwnedBy(parent));
    world.add(other, OwnedBy(grandchild));
    assert.equal(world.despawn(order([parent, child, owned])), 3);
    assert.equal(world.size, 0);
  }
});

test('it leaves the world as single despawns do, in a walk or outside one', () => {
  for (let seed = 0; seed < 60; seed++) {
    const outcomes = [true, false].map((isAtOnce) => {
      const world = makeWorld({ id: 1, seed });
      const draw = (most) => Math.floor(world.random() * most);
      const row = spawnRow(world, 300);
      row.forEach((entity, at) => {
        if (draw(seed % 7) === 1) world.add(entity, Frozen);
        if (seed % 3 === 0 && at > 0 && draw(2)) world.setParent(entity, row[draw(at)]);
      });
      const exits = [];
      if (seed % 4 < 2) world.view(Position).onExit((entity, { x }) => exits.push([entity, x]));
      const doomed = seed % 5 === 0 ? row : row.map(() => row[draw(300)]);
      if (seed % 2) world.freeze();
      if (isAtOnce) assert.equal(world.despawn(doomed), new Set(doomed).size);
      else for (const entity of doomed) world.despawn(entity);
      if (seed % 2) world.unfreeze();
      return { exits, checksum: world.checksum() };
    });
    assert.deepEqual(outcomes[0], outcomes[1], `seed ${seed}`);
  }
});

test('in a walk they are dead at once, and those despawned before do not count', () => {
  const world = makeWorld();
  const row = spawnRow(world, 100_000);
  world.view(Position).chunks((chunk, position) => {
    world.despawn(row[0]);
    const fresh = world.spawn();
    assert.equal(world.despawn([fresh, ...chunk.entities.subarray(0, 3)]), 3);
    assert.equal(world.despawn(chunk.entities.subarray(0, -1)), row.length - 4);
    assert.deepEqual([world.alive(row[2]), world.size], [false, row.length]);
    position.x[row.length - 1] = -1;
  });
  assert.deepEqual([world.entities(), world.first(Position).x], [row.slice(-1), -1]);
});

test('subscribers hear once all are gone, and one that throws spares none', () => {
  const world = makeWorld();
  const row = spawnRow(world, 3);
  const sizes = [];
  world.view(Position).onExit(() => assert.fail(`${sizes.push(world.size)}`));
  assert.throws(() => world.despawn(row), { message: '1' });
  assert.deepEqual(sizes, [0, 0, 0]);
});

test('a deep chain that is listed whole costs its length, and a full world can be emptied', () => {
  const world = makeWorld({ maxBytes: 4_000_000 });
  const row = world.spawnBatch(50_000, Position);
  for (let at = 1; at < row.length; at++) world.setParent(row[at], row[at - 1]);
  let exits = 0;
  world.view(Position).onExit(() => exits++);
  fails('ECS_LIMIT', () => {
    for (;;) world.spawn(Label({ text: `${world.size}`.padEnd(1000) }));
  });
  assert.deepEqual([world.despawn(row), exits], [row.length, row.length]);
});

test('what cannot hold handles is refused, and nothing is despawned', () => {
  const world = makeWorld();
  const row = spawnRow(world, 2);
  const rows = world.query({ components: [Position] });
  const lookalike = { length: 1, 0: row[0] };
  for (const given of [Uint32Array.from(row), new Set(row), lookalike, [row[0], rows[1]], [row]]) {
    failsCleanly(world, 'ECS_SHAPE', () => world.despawn(given), /Float64Array/);
  }
});

test("a cursor's array of entities is despawned, at once or by a command", () => {
  const Pair = component('Pair', { members: t.array(t.entity, 2) });
  const world = makeWorld();
  world.spawn(Pair({ members: spawnRow(world, 2) }));
  world.view(Pair).each((_, { members }) => assert.equal(world.despawn(members), 2));
  world.view(Pair).add(Pair({ members: spawnRow(world, 2) }));
  world.defer((commands) => world.view(Pair).each((_, { members }) => commands.despawn(members)));
  assert.equal(world.count(Position), 0);
});
