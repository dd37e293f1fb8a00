// A scene keeps the order in which children were attached.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { component, createScene, createWorld, parseScene, sceneRef, t } from 'stoa-ecs';

const Target = component('Target', t.entity);

function childrenIn(scene, parent) {
  const world = createWorld({ components: [Target] });
  const instance = world.instantiate(scene);
  return world
    .childrenOf(instance.entity(parent))
    .map((child) => world.nameOf(child))
    .join('');
}

function build(...links) {
  const scene = createScene();
  for (const name of 'abcde') scene.addEntity(name, Target(sceneRef(3)));
  for (const [child, parent] of links) scene.setParent(child, parent);
  return scene;
}

test('attach order survives encoding, parsing and more edits, and numbers keep their meaning', () => {
  const scene = build([4, 1], [2, 1], [3, 1]);
  const parsed = parseScene(scene.encode());
  assert.equal(parsed.encode(), scene.encode());
  assert.deepEqual(parsed.entities, scene.entities);
  for (const each of [scene, parsed]) {
    assert.equal(childrenIn(each, 'a'), 'dbc');
    each.setParent(5, 1);
    each.setParent(2, 1);
    assert.equal(childrenIn(parseScene(each.encode()), 'a'), 'dceb');
  }
  const world = createWorld({ components: [Target] });
  const { spawned, entity } = world.instantiate(parsed);
  assert.deepEqual(spawned, [...'abcde'].map(entity));
  assert.equal(world.get(entity('a'), Target), entity('c'));
});

test('only siblings that are out of file order are listed, so equal scenes give equal text', () => {
  assert.deepEqual(JSON.parse(build([5, 4], [3, 1], [2, 1]).encode()).$siblings, [3, 2]);
  const mended = parseScene(build([3, 1], [2, 1]).encode());
  mended.setParent(3, 1);
  assert.equal(mended.encode(), build([2, 1], [3, 1]).encode());
  assert.doesNotMatch(mended.encode(), /siblings/);
});

test('whatever else "$siblings" holds is a note', () => {
  const file = JSON.parse(build([2, 1], [3, 1], [4, 1]).encode());
  const orderWith = ($siblings) => childrenIn(parseScene({ ...file, $siblings }), 'a');
  assert.equal(orderWith([0, 1, 99, 'b', [2], 4, 4, 1.5]), 'dbc');
  for (const note of ['text', 4, { a: 4 }, null]) assert.equal(orderWith(note), 'bcd');
});
