// An error says which text it is about, and where in that.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { test } from 'node:test';
import { component, createWorld, loadScene, parsePrefab, parseScene, t } from 'stoa-ecs';
import { temporaryFolder } from '../support/project.js';

const Bag = component('Bag', { size: t.u8, slots: t.list({ n: t.u8 }), labels: t.map(t.u8) });
const folder = temporaryFolder();

const newWorld = () => createWorld({ components: [Bag] });
const bag = (value) => ({ components: { Bag: value } });
const scene = (entity, prefabs) => ({ version: 1, prefabs, entities: [bag({}), entity] });

test('a fault in a scene has a pointer to it', () => {
  const long = 'k'.repeat(200);
  for (const [document, pointer] of [
    [[], ''],
    [{ version: 9 }, '/version'],
    [{ version: 1, versions: { Bag: 0 } }, '/versions/Bag'],
    [scene(7), '/entities/1'],
    [scene({ nmae: 'a' }), '/entities/1/nmae'],
    [scene({ Parent: 'nobody' }), '/entities/1/Parent'],
    [scene({ parent: 2 }), '/entities/1/parent'],
    [scene({ patch: {} }), '/entities/1/patch'],
    [scene({ prefab: 'lost' }), '/entities/1/prefab'],
    [scene({ components: { Nope: {}, Nor: {} } }), '/entities/1/components/Nope'],
    [scene(bag({ sise: 1 })), '/entities/1/components/Bag/sise'],
    [scene(bag({ slots: [{}, { n: -1 }] })), '/entities/1/components/Bag/slots/1/n'],
    [scene(bag({ labels: { 'a/b~': 'x' } })), '/entities/1/components/Bag/labels/a~1b~0'],
    [scene(bag({ labels: { [long]: 'x' } })), '/entities/1/components/Bag/labels'],
    [scene({ prefab: 'box', patch: { Bag: {} } }, { box: {} }), '/entities/1/patch/Bag'],
    [scene({}, { box: 3 }), '/prefabs/box'],
    [scene({}, { 'a/b': { kids: [] } }), '/prefabs/a~1b/kids'],
    [
      scene({ prefab: 'box' }, { box: { children: [{}, bag(1)] } }),
      '/prefabs/box/children/1/components/Bag',
    ],
    [
      scene({ prefab: 'box' }, { box: { components: { Nope: {} } } }),
      '/prefabs/box/components/Nope',
    ],
    [
      scene({ prefab: 'box' }, { box: { children: [{ prefab: 'box' }] } }),
      '/prefabs/box/children/0/prefab',
    ],
  ]) {
    const world = newWorld();
    assert.throws(() => world.instantiate(parseScene(document)), {
      document: 'The scene',
      pointer,
    });
    world.dispose();
  }
});

test('so has one in a prefab or a save', () => {
  const world = newWorld();
  assert.throws(() => world.spawnPrefab(parsePrefab({ children: [bag({ size: 256 })] })), {
    document: 'The prefab',
    pointer: '/children/0/components/Bag/size',
  });
  for (const [save, pointer] of [
    [{ entities: [{ id: 1 }, { id: 1 }] }, '/entities/1/id'],
    [{ entities: [{ id: 1, children: [2, 2] }, { id: 2 }] }, '/entities/0/children/1'],
    [{ resources: { Bag: { size: 'big' } } }, '/resources/Bag/size'],
  ]) {
    assert.throws(() => world.load({ version: 1, ...save }), { pointer });
  }
  assert.throws(
    () => world.get('nobody', 'Nope'),
    (error) => !('document' in error),
  );
});

test('a loaded file is named, and a missing one is placed where it is asked for', async () => {
  const write = (name, text) => writeFileSync(join(folder, name), text);
  write('scene.json', JSON.stringify(scene({ prefab: 'box' }, { box: 'box.json' })));
  async function failure() {
    try {
      newWorld().instantiate(await loadScene(join(folder, 'scene.json')));
    } catch ({ code, document, pointer, line }) {
      return [code, basename(document), pointer ?? line];
    }
  }
  assert.deepEqual(await failure(), ['ECS_FETCH', 'scene.json', '/prefabs/box']);
  for (const [text, ...expected] of [
    ['{"children": [{}, {"prefab": "lid.json"}]}', 'ECS_FETCH', 'box.json', '/children/1/prefab'],
    ['{\n"children"', 'ECS_PARSE', 'box.json', 2],
    ['{"components": {"Nope": {}}}', 'ECS_UNKNOWN_COMPONENT', 'box.json', '/components/Nope'],
  ]) {
    write('box.json', text);
    assert.deepEqual(await failure(), expected);
  }
});

test("a kernel's mistake has the text that its line counts in", () => {
  const kernel = (options) => () => newWorld().kernel({ each: { bag: Bag }, ...options });
  const grow = (held) => held.sise++;
  const code = 'bag.size++\nbag.sise++';
  assert.throws(kernel({ code }), { path: 'code', source: code, line: 2, column: 5 });
  assert.throws(kernel({ use: { grow }, code: 'grow(bag)' }), {
    path: 'use.grow',
    source: String(grow),
    line: 1,
    column: 16,
  });
});
