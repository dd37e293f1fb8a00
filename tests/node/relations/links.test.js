import assert from 'node:assert/strict';
import { test } from 'node:test';
import { component, createWorld, having, read, relation, t, without } from 'stoa-ecs';
import { fails, failsCleanly, Frozen, Health, Position, runOnce } from '../support.js';
import { Follows, Holds, Likes, makeWorld, Needs, OwnedBy, Targets } from './support.js';

const link = (target, value = true) => ({ target, value });

test('links are kept in the order made, and adding one again replaces its value', () => {
  const [world, chest, gold, key, map] = makeWorld();
  world.add(chest, Holds(key, { count: 2 }), Holds(gold, { count: 5 }));
  world.add(chest, Holds(map));
  world.add(chest, Holds(key, { count: 3 }));
  assert.deepEqual(world.get(chest, Holds), [
    link(key, { count: 3 }),
    link(gold, { count: 5 }),
    link(map, { count: 1 }),
  ]);
  assert.deepEqual(world.targetsOf(chest, Holds), [key, gold, map]);
  assert.deepEqual(world.targetsOf(gold, 'Holds'), []);
  assert.equal(world.get(gold, Holds), undefined);
});

test('a target that comes twice in one call has one link, with the later value', () => {
  const [world, gold, key] = makeWorld();
  const chest = world.spawn(Holds(gold, { count: 1 }), [Holds(key), Holds(gold, { count: 9 })]);
  assert.deepEqual(world.get(chest, Holds), [link(gold, { count: 9 }), link(key, { count: 1 })]);
});

test('a new target of an exclusive relation replaces the old', () => {
  const [world, hunter, deer, boar] = makeWorld();
  world.add(hunter, Targets(deer), Follows(deer));
  world.add(hunter, Targets(boar));
  assert.deepEqual(world.get(hunter, Targets), link(boar));
  assert.deepEqual(world.get(hunter, Follows), link(deer, { gap: 2 }));
  assert.deepEqual(world.targetsOf(hunter, Targets), [boar]);
  assert.deepEqual(world.sourcesOf(deer, Targets), []);
  assert.deepEqual(world.sourcesOf(boar, Targets), [hunter]);
});

test('has and remove name one link, or without a target all of them', () => {
  const [world, source, first, second, third] = makeWorld();
  world.add(source, Likes(first), Likes(second), Likes(third), Targets(first));
  assert.equal(world.has(source, Likes, second), true);
  assert.equal(world.has(source, Targets, second), false);
  assert.equal(world.remove(source, Likes, second), true);
  assert.equal(world.remove(source, Likes, second), false);
  assert.equal(world.remove(source, Targets, second), false);
  assert.deepEqual(world.targetsOf(source, Likes), [first, third]);
  assert.deepEqual(world.sourcesOf(second, Likes), []);
  assert.equal(world.remove(source, Likes), true);
  assert.equal(world.remove(source, Targets, first), true);
  assert.deepEqual(world.componentsOf(source), [Position]);
  world.add(source, Likes(second));
  assert.deepEqual(world.sourcesOf(first, Likes), []);
});

test('keys name sources and targets', () => {
  const [world] = makeWorld(0);
  world.set([
    { id: 'wolf', components: { Targets: { target: 'sheep' }, Likes: [{ target: 'wolf' }] } },
    { id: 'sheep', components: {} },
  ]);
  world.add('sheep', Targets('wolf'));
  assert.equal(world.has('wolf', 'Targets', 'sheep'), true);
  assert.deepEqual(world.sourcesOf('wolf', Targets), [world.entityOf('sheep')]);
  assert.equal(world.has('wolf', Targets, 'nobody'), false);
  assert.equal(world.remove('wolf', Likes, 'wolf'), true);
});

test('set takes the form of get, and replaces all the links', () => {
  const [world, source, first, second] = makeWorld();
  world.add(source, Holds(first));
  world.set([{ id: source, components: { Holds: [link(second, { count: 4 })] } }]);
  assert.deepEqual(world.get(source, Holds), [link(second, { count: 4 })]);
  assert.deepEqual(world.sourcesOf(first, Holds), []);
  world.set([{ id: source, components: { Holds: [] } }]);
  assert.equal(world.has(source, Holds), false);
});

test('sourcesOf is in slot order, and takes filters', () => {
  const [world, target, ...sources] = makeWorld(40);
  for (const at of sources.keys()) world.add(sources[(at * 7) % 39], Likes(target));
  for (const source of sources.slice(0, 10)) world.add(source, Frozen);
  assert.deepEqual(world.sourcesOf(target, Likes), sources);
  assert.deepEqual(world.sourcesOf(target, Likes, Frozen), sources.slice(0, 10));
  assert.deepEqual(world.sourcesOf(target, Likes, without(Frozen), Position), sources.slice(10));
  assert.deepEqual(world.sourcesOf(target, Likes, having(Health)), []);
});

test('a dead target is refused by every road, and nothing changes', () => {
  const [world, source, alive, dead] = makeWorld();
  world.add(source, Follows(alive));
  world.despawn(dead);
  for (const action of [
    () => world.add(source, Health, Targets(dead)),
    () => world.add(source, Likes(alive), Likes(dead)),
    () => world.add(source, Likes(0)),
    () => world.add(source, Likes('nobody')),
    () => world.spawn(Targets(dead)),
    () => world.spawnBatch(3, Likes(dead)),
    () => world.spawnBatch([[Position], [Likes(dead)]]),
    () => world.view(Position).add(Targets(dead)),
    () => world.patch(source, Follows, { target: dead }),
    () => world.field(Follows, 'target').set(source, dead),
    () => world.set([{ id: source, components: { Likes: [link(dead)] } }]),
    // The handle that the next entity will get.
    () => world.set([{ id: source, components: { Likes: [link(dead + 2 ** 23)] } }]),
    () => world.defer((commands) => commands.add(source, Likes(dead))),
  ]) {
    failsCleanly(world, 'ECS_DEAD_ENTITY', action);
  }
  assert.equal(world.has(source, Likes, dead), false);
  assert.equal(world.remove(source, Follows, dead), false);
  assert.deepEqual(world.sourcesOf(dead, Likes), []);
});

test('a link without a target, and a target without a relation, are refused', () => {
  const [world, source, target] = makeWorld();
  world.add(source, Holds(target));
  for (const [action, message] of [
    [() => world.add(source, Targets), /needs a target/],
    [() => world.spawn('Likes'), /needs a target/],
    [() => Holds(), /Holds\(target, value\)/],
    [() => Holds({ count: 1 }), /target/],
    [() => Holds(target, { cuont: 1 }), /cuont/],
    [() => Targets(target, 5), /./],
    [() => world.has(source, Holds, { count: 1 }), /handle or a key/],
    [() => world.has(source, Position, target), /has\(entity, A\)/],
    [() => world.targetsOf(source, Position), /no relation/],
    [() => world.sourcesOf(target, Position), /no relation/],
    [() => world.patch(source, Holds, [link(target, { count: 1 })]), /add\(entity/],
    [() => world.setResource(Targets(target)), /only an entity/],
    [() => world.emit(Targets(target)), /only an entity/],
    [() => relation('Bad', undefined, { onTargetDespawn: 'keep' }), /remove or despawn/],
    [() => relation('Bad', undefined, { exclusiv: true }), /exclusiv/],
    [() => world.register(relation('Likes', undefined, { onTargetDespawn: 'despawn' })), /another/],
    [() => world.register(component('Likes')), /Likes/],
  ]) {
    failsCleanly(world, 'ECS_SHAPE', action, message);
  }
});

test('a world lists its relations', () => {
  const world = createWorld({ components: [Targets, Position] });
  world.spawn(Holds(world.spawn()));
  assert.deepEqual(world.relations(), ['Holds', 'Targets']);
});

test('a relation can be mapped over targets', () => {
  const [world, source, ...targets] = makeWorld();
  world.add(source, targets.map(Likes));
  assert.deepEqual(world.targetsOf(source, Likes), targets);
});

test('patch and field change an exclusive link', () => {
  const [world, source, first, second] = makeWorld();
  world.add(source, Follows(first));
  world.patch(source, Follows, { value: { gap: 7 } });
  world.patch(source, Follows, { target: second });
  assert.deepEqual(world.get(source, Follows), link(second, { gap: 7 }));
  assert.deepEqual(world.sourcesOf(second, Follows), [source]);
  assert.equal(world.field(Follows, 'target').get(source), second);
  assert.equal(world.field(Follows, 'value.gap').get(source), 7);
});

test('an entity holds a relation while it has a link, for views, listeners and readers', () => {
  const [world, source, first, second] = makeWorld();
  const view = world.view(Likes);
  const heard = [];
  view.onEnter((entity) => heard.push(['enter', entity]));
  view.onExit((entity, links) => heard.push(['exit', entity, links]));
  const reader = view.changes();
  world.add(source, Likes(first));
  assert.deepEqual(reader.read().added, [source]);
  world.add(source, Likes(second));
  assert.deepEqual(reader.read().changed, [source]);
  assert.equal(world.view(Position, without(Likes)).count, 3);
  world.despawn(first);
  assert.deepEqual(reader.read().changed, [source]);
  world.despawn(second);
  assert.deepEqual(reader.read().removed, [source]);
  assert.deepEqual(heard, [
    ['enter', source],
    ['exit', source, [link(second)]],
  ]);
});

test('links never split tables', () => {
  const [world, ...targets] = makeWorld(500);
  for (const target of targets) world.spawn(Targets(target), Holds(target));
  const sizes = [];
  world.view(Targets).chunks((chunk) => void sizes.push(chunk.count));
  assert.deepEqual(sizes, [500]);
});

test('a view links all its members, which keep their other links', () => {
  const [world, first, second, third] = makeWorld(3);
  world.add(first, Likes(second));
  world.view(Position).add(Likes(third));
  assert.deepEqual(world.targetsOf(first, Likes), [second, third]);
  assert.deepEqual(world.sourcesOf(third, Likes), [first, second, third]);
});

test('cursors and columns read links, and may write values but not targets', () => {
  const [world, source, first, second] = makeWorld();
  world.add(source, Follows(first), Targets(second), Holds(first));
  world.view(Follows, Targets, Holds).each((entity, follows, targets, holds) => {
    assert.deepEqual([follows.target, follows.value.gap], [first, 2]);
    assert.deepEqual({ ...targets }, link(second));
    assert.deepEqual(holds.value, [link(first, { count: 1 })]);
    follows.value.gap = 3;
    fails('ECS_SHAPE', () => (follows.target = second), /add\(entity, Follows\(target\)\)/);
    fails('ECS_SHAPE', () => (holds.value = []), /add\(entity/);
  });
  for (const expected of [first, second]) {
    world.view(Follows).chunks((chunk, follows) => {
      assert.equal(follows.target[0], expected);
      follows.target[0] = 12345;
      follows.value.gap[0] += 1;
    });
    assert.equal(world.get(source, Follows).target, expected);
    world.patch(source, Follows, { target: second });
  }
  assert.equal(world.get(source, Follows).value.gap, 5);
});

test("a system's declarations cover links", () => {
  const [world, source, target] = makeWorld();
  world.add(source, Likes(target), Likes(source));
  runOnce(world, { reads: [Likes] }, () => {
    assert.deepEqual(world.sourcesOf(target, Likes), [source]);
    fails('ECS_UNDECLARED', () => world.remove(source, Likes, target));
    fails('ECS_UNDECLARED', () => world.targetsOf(source, Holds));
  });
  assert.deepEqual(world.errors, []);
});

test('one source has 50,000 links, made and dropped one at a time', () => {
  const [world, hub, ...targets] = makeWorld(50_001);
  for (const target of targets) world.add(hub, Likes(target));
  const kept = world.snapshot();
  for (const target of targets.slice(-500)) world.despawn(target);
  assert.deepEqual(world.targetsOf(hub, Likes), targets.slice(0, -500));
  assert.equal(world.has(hub, Likes, targets[777]), true);
  world.restore(kept);
  assert.deepEqual(world.targetsOf(hub, Likes), targets);
});

test('the index does not grow with the number of changes', () => {
  // The index may pass the cap, but then leaves no room for anything else.
  const [world, ...hubs] = makeWorld(60, { maxBytes: 1 << 20 });
  const crowd = world.spawnBatch(2000, Follows(hubs[0]));
  const gap = world.field(Follows, 'value.gap');
  for (const hub of hubs) for (const source of crowd) world.add(source, Follows(hub));
  for (let turn = 0; turn < 60; turn++) for (const source of crowd) gap.set(source, turn);
  assert.equal(world.spawnBatch(2000, Health).length, 2000);
  assert.deepEqual(world.sourcesOf(hubs.at(-1), Follows), [...crowd]);
});

test('values may hold text, and an unused relation leaves the checksum alone', () => {
  const [world, source, target] = makeWorld();
  const plain = createWorld({ id: world.id, components: [Position, Health, Frozen] });
  plain.spawnBatch(4, Position);
  assert.equal(world.checksum(), plain.checksum());
  world.add(source, Needs(target, 'fuel'), OwnedBy(target));
  assert.deepEqual(world.get(source, Needs), [link(target, 'fuel')]);
  assert.equal(world.view(read(Needs)).count, 1);
  assert.equal(relation('Pays', t.f64)(target, 2).value[0].value, 2);
});

test('the links that a walk gives a new holder take no more room than their list', () => {
  const [world, chest, ...items] = makeWorld(5000, { maxBytes: 4 << 20 });
  world.view(Position).each((item) => world.add(chest, Holds(item)));
  assert.deepEqual(world.targetsOf(chest, Holds), [chest, ...items]);
  assert.deepEqual(world.sourcesOf(items[7], Holds), [chest]);
});
