// An old component becomes several, which share its name as an alias.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { component, createWorld, parsePrefab, parseScene, t } from 'stoa-ecs';
import { failsCleanly } from './support.js';

function heirs(options = { version: 2 }, alias = 'Stats') {
  const heir = (name, field) => {
    const migrate = (old, from) => {
      const value = { points: old[field], from };
      old.hp = old.mana = -1;
      return value;
    };
    return component(
      name,
      { points: t.i32, from: t.u8 },
      { aliases: [alias], migrate, ...options },
    );
  };
  return [heir('Health', 'hp'), heir('magic/Mana', 'mana')];
}

const worldOf = (...settings) => createWorld({ components: heirs(...settings) });
const pointsOf = (world, entity) =>
  ['Health', 'Mana'].map((name) => world.get(entity, name).points);
const saveOf = (components, rest) => ({ version: 1, entities: [{ id: 1, components }], ...rest });
const OLD = { Name: 'a', Stats: { hp: 3, mana: 4 }, Transform: {} };

test('each heir migrates its own copy of a value, in entities and resources', () => {
  for (const options of [{ version: 2 }, {}]) {
    const world = worldOf(options);
    const [entity] = world.load(saveOf(OLD, { resources: { Stats: { hp: 5, mana: 6 } } }));
    assert.deepEqual(pointsOf(world, entity), [3, 4]);
    assert.deepEqual([world.resource('Health').points, world.resource('Mana').points], [5, 6]);

    const later = worldOf(options);
    assert.deepEqual(pointsOf(later, later.load(world.save())[0]), [3, 4]);
    assert.equal(later.save(), world.save());
  }
});

test('scenes, overrides and prefabs are split, and what is written afterwards loads', () => {
  const world = worldOf();
  const scene = parseScene({
    version: 1,
    prefabs: { orc: { components: { Stats: { hp: 1, mana: 2 } } } },
    entities: [{ components: OLD }, { prefab: 'orc' }, { prefab: 'orc', components: OLD }],
  });
  world.instantiate(scene);
  for (const text of [scene.encode(), world.exportScene().encode()]) {
    const { spawned } = world.instantiate(parseScene(text));
    assert.deepEqual(
      spawned.flatMap((entity) => pointsOf(world, entity)),
      [3, 4, 1, 2, 3, 4],
    );
  }
  const old = parsePrefab({ children: [{ components: OLD }] });
  for (const text of [old.encode(), world.prefabOf(world.spawnPrefab(old)).encode()]) {
    const [child] = world.childrenOf(world.spawnPrefab(parsePrefab(text)));
    assert.deepEqual(pointsOf(world, child), [3, 4]);
  }
});

test('heirs get the version of the old name, however that name is spelt', () => {
  const alias = 'a "b\\';
  const world = worldOf({ version: 3 }, alias);
  const [entity] = world.load(saveOf({ [alias]: OLD.Stats }, { versions: { [alias]: 2 } }));
  assert.deepEqual(world.get(entity, 'Health'), { points: 3, from: 2 });
  assert.deepEqual(world.get(entity, 'Mana'), { points: 4, from: 2 });
});

test('a null gives each heir its defaults, and one without migrate takes the value as it is', () => {
  const world = worldOf({ migrate: undefined });
  assert.deepEqual(pointsOf(world, world.load(saveOf({ Stats: null }))[0]), [0, 0]);
  assert.deepEqual(pointsOf(world, world.load(saveOf({ Stats: { points: 7 } }))[0]), [7, 7]);
});

test('a split that cannot be made is refused, and nothing changes', () => {
  const world = worldOf();
  const twice = saveOf({ ...OLD, Health: { hp: 1 } });
  failsCleanly(world, 'ECS_SHAPE', () => world.load(twice), /"Health" is also here/);
  const newer = saveOf(OLD, { versions: { Stats: 3 } });
  failsCleanly(world, 'ECS_DOCUMENT', () => world.load(newer), /newer/);
  world.register(component('Luck', t.i32, { aliases: ['Stats'], version: 2 }));
  failsCleanly(world, 'ECS_DOCUMENT', () => world.load(saveOf(OLD)), /"Luck".*migrate function/);
});
