// Building, editing and encoding scenes.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import fc from 'fast-check';
import { component, createScene, createWorld, parseScene, prefab, sceneRef, t } from 'stoa-ecs';

import { fails, Frozen, Health, makeWorld, Position } from './support.js';

const Target = component('Target', t.entity);

function buildCamp() {
  const scene = createScene('camp');
  const chief = scene.addEntity('chief', Target(sceneRef(2)), Position({ x: 0.1, y: -0 }), Frozen);
  scene.setParent(scene.addPrefab('', 'orc', Health({ hp: 4 })), chief);
  scene.setProperty('waves', [1, { boss: true }]);
  return scene;
}

const CAMP_TEXT = `{
  "version": 1,
  "name": "camp",
  "properties": {
    "waves": [1, { "boss": true }]
  },
  "entities": [
    {
      "name": "chief",
      "components": {
        "Frozen": {},
        "Position": { "x": 0.1, "y": -0 },
        "Target": 2
      }
    },
    {
      "parent": 1,
      "prefab": "orc",
      "components": {
        "Health": { "hp": 4 }
      }
    }
  ]
}
`;

test('a built scene registers its components, and each copy refers to its own entities', () => {
  const world = createWorld();
  const scene = buildCamp();
  world.prefabs = { orc: prefab(Health, Frozen) };
  for (const { spawned } of [world.instantiate(scene), world.instantiate(scene)]) {
    const [chief, orc] = spawned;
    assert.deepEqual([world.get(chief, Target), world.parentOf(orc)], [orc, chief]);
    assert.deepEqual([world.get(orc, Health).hp, world.has(orc, Frozen)], [4, true]);
  }
});

test('encode puts a component on a line, and parsing and encoding again changes nothing', () => {
  assert.equal(buildCamp().encode(), CAMP_TEXT);
  assert.equal(parseScene(CAMP_TEXT).encode(), CAMP_TEXT);
  assert.deepEqual(buildCamp().entities, JSON.parse(CAMP_TEXT).entities);
});

test('a parsed scene can be edited, and keeps its prefabs and its earlier instances', () => {
  const scene = parseScene(`{"$schema": "scene.json", "Version": 1, // a comment
    "prefabs": {"orc": {"children": [{}]}}, "Entities": [{"Name": "a", "prefab": "orc"}]}`);
  const world = makeWorld();
  const before = world.instantiate(scene);
  scene.setParent(1, scene.addEntity('b', Health));
  for (const edited of [scene, parseScene(scene.encode())]) {
    const after = world.instantiate(edited);
    assert.deepEqual([after.roots, after.spawned.length], [[after.entity('b')], 3]);
  }
  assert.equal(before.entity('b'), undefined);
  assert.equal(JSON.parse(scene.encode()).$schema, 'scene.json');
});

test('an exported scene can be edited and encoded', () => {
  const world = makeWorld();
  world.spawn(Position({ x: 0.1 }));
  const scene = world.exportScene();
  scene.setParent(scene.addEntity('added', Frozen), 1);
  assert.deepEqual(parseScene(scene.encode()).entities, [
    { components: { Position: { x: 0.1, y: 0 } } },
    { name: 'added', parent: 1, components: { Frozen: {} } },
  ]);
});

test('a refused edit leaves the scene as it was', () => {
  const scene = buildCamp();
  const Mesh = component('Mesh', t.object());
  const NewHealth = component('Health', { hp: t.i32 }, { version: 2 });
  fails('ECS_DOCUMENT', () => scene.addEntity('chief'), /"chief"/);
  fails('ECS_DOCUMENT', () => scene.addEntity('x', NewHealth), /version/);
  fails('ECS_DOCUMENT', () => scene.setParent(1, 3));
  fails('ECS_CYCLE', () => scene.setParent(1, 2));
  fails('ECS_CYCLE', () => scene.setParent(2, 2));
  fails('ECS_UNSAVEABLE', () => scene.addEntity('x', Mesh({})));
  fails('ECS_SHAPE', () => scene.addEntity(Position));
  fails('ECS_SHAPE', () => scene.addPrefab('x', prefab()));
  fails('ECS_SHAPE', () => scene.setProperty('when', new Date()));
  assert.throws(() => (scene.entities[0].components.Target = 1), TypeError);
  assert.equal(scene.encode(), CAMP_TEXT);
});

test('every number and string survives encoding exactly', () => {
  const Exact = component('Exact', { wide: t.f64, narrow: t.f32, texts: t.map(t.string) });
  const world = createWorld({ components: [Exact] });
  const unit = fc.oneof(fc.nat(0xffff), fc.nat(0x7f), fc.constantFrom(0, 0xd800, 0xdc00));
  const anyText = fc.array(unit).map((units) => String.fromCharCode(...units));
  const text = fc.oneof(anyText, fc.constantFrom('__proto__', 'constructor'));
  const property = fc.property(fc.double(), fc.float(), text, (wide, narrow, key) => {
    const value = { wide, narrow, texts: { [key]: key } };
    const scene = createScene(key);
    scene.addEntity(key, Exact(value));
    scene.setProperty(key, key);
    const parsed = parseScene(JSON.parse(scene.encode()));
    assert.deepEqual(world.get(world.instantiate(parsed).roots[0], Exact), value);
    assert.deepEqual([parsed.name, parsed.properties], [key, value.texts]);
    assert.equal(parsed.encode(), scene.encode());
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test('the later of two parts for a component wins, unless it is bare', () => {
  const scene = createScene();
  scene.addEntity('', Health({ hp: 1 }), Position, Health({ hp: 2 }), Health, 'Health');
  scene.addEntity('', 'Frozen', Frozen, 'Health', 'Health');
  const [first, second] = scene.entities;
  assert.equal(first.components.Health.hp, 2);
  assert.deepEqual(second.components, { Frozen: {}, Health: null });
});

test("a map's keys are written in the order of strings, and those of JSON as given", () => {
  const Notes = component('Notes', { byName: t.map(t.list(t.json)) });
  const scene = createScene();
  scene.addEntity('', Notes({ byName: { '\uffff': [{ z: 1, a: 2 }], '😀': [], b: [] } }));
  assert.ok(scene.encode().includes('{ "b": [], "😀": [], "\uffff": [{ "z": 1, "a": 2 }] }'));
});
