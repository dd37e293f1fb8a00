// What a world keeps of prefabs and scenes does not fill it.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { component, createScene, createWorld, parsePrefab, parseScene, prefab, t } from 'stoa-ecs';
import { Label, makeWorld, Position } from './support.js';

const maxBytes = 2 ** 20;

test('throwaway prefabs and scenes leave a capped world its room', () => {
  const world = makeWorld({ maxBytes });
  const scene = createScene();
  for (let turn = 0; turn < 1500; turn++) {
    const entity = world.spawnPrefab(prefab(Position({ x: turn })));
    assert.equal(world.get(entity, Position).x, turn);
    world.despawn(entity);
  }
  for (let turn = 0; turn < 100; turn++) {
    const text = String(turn).repeat(10000);
    const file = { version: 1, entities: [{ components: { Label: { text } } }, { prefab: 'a' }] };
    world.instantiate(parseScene(file), { prefabs: { a: prefab(Label({ text })) } }).despawn();
    scene.addEntity('', Position);
    world.instantiate(scene).despawn();
  }
  const text = 'x'.repeat(10000);
  for (let at = 0; at < 60; at++) world.spawn(Label({ text: text + at }));
  assert.equal(world.size, 60);
});

test('a prefab that needs the room of those before it gets that room', () => {
  const spawnsAfter = (throwaways) => {
    const world = makeWorld({ maxBytes });
    for (let turn = 0; turn < throwaways; turn++)
      world.despawn(world.spawnPrefab(prefab(Position)));
    assert.throws(
      () => {
        for (;;) world.spawnPrefab(prefab(Label({ text: 'x'.repeat(10000) + world.size })));
      },
      { code: 'ECS_LIMIT' },
    );
    return world.size;
  };
  assert.ok(spawnsAfter(0) > 90);
  assert.ok(spawnsAfter(100) > 90);
});

test('a prefab is decoded once while there is room, and stays whole while a migrate spawns', () => {
  let migrations = 0;
  const migrate = (old) => {
    migrations++;
    for (let turn = 0; turn < old; turn++) world.despawn(world.spawnPrefab(prefab(Label)));
    return old;
  };
  const components = [Position, Label, component('Old', t.i32, { version: 2, migrate })];
  const world = createWorld({ components, maxBytes });
  const kept = parsePrefab({ components: { Old: 0 } });
  for (let turn = 0; turn < 3; turn++) world.spawnPrefab(kept);
  assert.equal(migrations, 1);

  const scene = parseScene({ version: 1, entities: [{ prefab: 'a', components: { Old: 300 } }] });
  const prefabs = { a: prefab(Position({ x: 5 })) };
  for (let turn = 0; turn < 2; turn++) {
    assert.equal(world.get(world.instantiate(scene, { prefabs }).roots[0], Position).x, 5);
  }
});
