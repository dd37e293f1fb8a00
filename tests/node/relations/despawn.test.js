import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fails, Frozen, Position } from '../support.js';
import { Holds, Likes, makeWorld, Needs, OwnedBy, Targets } from './support.js';

test('the links to a despawned target go, and its slot comes back unlinked', () => {
  const [world, source, gone, kept] = makeWorld();
  world.add(source, Targets(gone), Holds(gone), Holds(kept));
  world.despawn(gone);
  assert.equal(world.has(source, Targets), false);
  assert.deepEqual(world.targetsOf(source, Holds), [kept]);
  const heir = world.spawn();
  assert.deepEqual(world.sourcesOf(heir, Holds), []);
  assert.equal(world.has(source, Holds, heir), false);
});

test("with 'despawn' the sources go too, with their children and their own sources", () => {
  const [world, owner, sword, gem, bystander] = makeWorld();
  const spark = world.spawn(Needs(bystander, 'air'), Needs(gem, 'light'));
  world.add(sword, OwnedBy(owner));
  world.setParent(gem, sword);
  world.add(bystander, Likes(spark));
  const exits = [];
  world.view().onExit((entity) => exits.push(entity));
  world.despawn(owner);
  assert.deepEqual(world.entities(), [bystander]);
  assert.deepEqual(exits, [owner, gem, sword, spark]);
  assert.equal(world.has(bystander, Likes), false);
});

test('a source that let go, or took another target, outlives the old one', () => {
  const [world, old, other, moved, freed] = makeWorld();
  world.add(moved, OwnedBy(old));
  world.add(freed, OwnedBy(old));
  world.add(moved, OwnedBy(other));
  world.remove(freed, OwnedBy);
  world.despawn(old);
  assert.deepEqual(world.entities(), [other, moved, freed]);
});

for (const where of ['directly', 'in a walk']) {
  test(`a cycle of 100,000 goes whole, ${where}`, () => {
    const [world, outsider, ...ring] = makeWorld(100_001);
    ring.forEach((entity, at) => world.add(entity, OwnedBy(ring.at(at - 1))));
    world.add(outsider, Frozen, Likes(ring[5]));
    if (where === 'directly') world.despawn(ring[50_000]);
    else world.view(Frozen).chunks(() => void world.despawn(ring[50_000]));
    assert.deepEqual(world.entities(), [outsider]);
    assert.equal(world.has(outsider, Likes), false);
  });
}

test('in a walk, doomed sources are dead at once, and links go when it ends', () => {
  const [world, target, owned, hunter] = makeWorld();
  world.add(owned, OwnedBy(target));
  world.add(hunter, Targets(target), Frozen);
  world.view(Frozen).each(() => {
    world.despawn(target);
    assert.equal(world.alive(owned), false);
    fails('ECS_DEAD_ENTITY', () => world.add(hunter, Likes(target)));
  });
  assert.equal(world.has(hunter, Targets), false);
});

test('a link that was queued before its target died does not dangle', () => {
  const [world, source, target, owned] = makeWorld();
  world.freeze();
  world.add(source, Likes(target), Targets(target));
  world.add(owned, OwnedBy(target));
  const born = world.spawn(Targets(target));
  world.despawn(target);
  world.unfreeze();
  assert.deepEqual(world.componentsOf(source), [Position]);
  assert.deepEqual(world.componentsOf(born), []);
  assert.equal(world.alive(owned), false);
});

test('links go when a view or the world is emptied', () => {
  const [world, source, first, second, owned] = makeWorld();
  world.add(source, Likes(first), Likes(second));
  world.add(owned, OwnedBy(first));
  world.add(first, Frozen);
  world.view(Frozen).despawn();
  assert.deepEqual(world.entities(), [source, second]);
  assert.deepEqual(world.targetsOf(source, Likes), [second]);
  world.clear();
  for (const entity of world.spawnBatch(4)) assert.deepEqual(world.sourcesOf(entity, Likes), []);
});

test('a despawn at the memory cap still takes its links along', () => {
  const [world, target] = makeWorld(1, { maxBytes: 1 << 20 });
  fails('ECS_LIMIT', () => {
    for (;;) world.spawn(Position, Targets(target), Likes(target));
  });
  world.despawn(target);
  assert.equal(world.view(Targets).count + world.view(Likes).count, 0);
});

test('a queued link dooms its source at the same moment, whatever links it once had', () => {
  const [straight, restored] = [false, true].map((restores) => {
    const [world, owned, owner, other] = makeWorld(3, { id: 1 });
    world.add(owned, OwnedBy(owner));
    world.remove(owned, OwnedBy);
    if (restores) world.restore(world.snapshot());
    world.freeze();
    world.add(owned, OwnedBy(owner));
    world.despawn(owner);
    world.despawn(other);
    assert.equal(world.alive(owned), true);
    world.unfreeze();
    assert.equal(world.size, 0);
    return world.checksum();
  });
  assert.equal(straight, restored);
});

test('in a walk, a link to a key that the same set brings is found from its target', () => {
  const [world, owned, owner] = makeWorld();
  world.add(owned, OwnedBy(owner));
  world.freeze();
  world.set([
    { id: owned, components: { OwnedBy: { target: 'heir' } } },
    { id: 'heir', components: {} },
  ]);
  assert.deepEqual(world.sourcesOf('heir', OwnedBy), [owned]);
  world.despawn('heir');
  world.unfreeze();
  assert.equal(world.alive(owned), false);
});

test('a set in a walk that queues nothing leaves no link repeated', () => {
  const [world, source, target] = makeWorld();
  world.add(source, Likes(target));
  world.freeze();
  const components = { Likes: [{ target }, { target }] };
  world.set({ id: source, components });
  world.unfreeze();
  assert.deepEqual(world.targetsOf(source, Likes), [target]);
});
