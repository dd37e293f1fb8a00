// Every version of each format keeps opening whole, and the JSON Schemas agree with the reader.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import Ajv from 'ajv';
import { createWorld, NONE, parsePrefab, parseScene, prefab, Transform } from 'stoa-ecs';
import {
  components,
  Frozen,
  Health,
  Holds,
  Leader,
  OwnedBy,
  relations,
  Sample,
} from '../fixtures/components.js';
import { fails } from './support.js';

const read = (path) => readFileSync(new URL(path, import.meta.url), 'utf8');
const fixture = (format, version = 1) => read(`../fixtures/${format}-${version}.json`);
const validator = (format) => new Ajv().compile(JSON.parse(read(`../../schemas/${format}.json`)));

const OPEN = {
  save: (world, data) => world.load(data),
  scene: (world, data) => world.instantiate(parseScene(data)).spawned,
  prefab(world, data) {
    const root = world.spawnPrefab(parsePrefab(data));
    return [root, ...world.childrenOf(root)];
  },
};

const MISTAKES = {
  save: [{ entities: [{}] }, { entities: [{ id: 0 }] }, { entities: [{ id: 1, parent: 'a' }] }],
  scene: [
    { entities: [{ id: 1 }] },
    { entities: [{ parent: -1 }] },
    { prefabs: { a: { b: 1 } } },
    { entities: [{ patch: {} }] },
  ],
  prefab: [
    { children: [1] },
    { children: [{ component: {} }] },
    { components: [] },
    { patch: {} },
    { prefab: 1 },
  ],
};

function checkWhole(world, [first, second]) {
  assert.equal(world.size, 2);
  assert.deepEqual(world.get(first, Sample), {
    single: 0.5,
    double: 0.1 + 0.2,
    bytes: { signed: -128, unsigned: 255 },
    shorts: { signed: -32768, unsigned: 65535 },
    words: { signed: -(2 ** 31), unsigned: 2 ** 32 - 1 },
    flag: true,
    text: 'Café ⛺ 😀',
    mood: 'angry',
    target: second,
    triple: [1, -Infinity, NaN],
    friends: [second, NONE],
    stock: { ['__proto__']: 1, arrows: 12 },
    extra: { any: [null, false, 1.5, 'thing'] },
  });
  assert.ok(world.has(first, Frozen));
  assert.deepEqual(world.get(first, Transform).position, { x: 1, y: 2, z: 3 });
  assert.deepEqual(world.childrenOf(first), [second]);
  assert.deepEqual(world.get(second, Health), { hp: 40 });
}

for (const [format, open] of Object.entries(OPEN)) {
  test(`a ${format} of version 1 opens whole, however it was saved`, () => {
    const text = fixture(format);
    const edited = `// A note\r\n${text.replaceAll('\n', '\r\n').replace(/\s*}\s*$/, ',}')}`;
    const utf16 = Buffer.from(`\ufeff${text}`, 'utf16le');
    for (const data of [text, `\ufeff${edited}`, utf16, JSON.parse(text)]) {
      const world = createWorld({ components });
      checkWhole(world, open(world, data));
    }
  });

  test(`a ${format} of version 2 opens whole, and fits its schema`, () => {
    const world = createWorld({ components: relations });
    world.prefabs.orc = prefab(Transform({ position: { x: 1, y: 2 } }));
    const [first, second] = open(world, fixture(format, 2));
    assert.deepEqual([world.size, world.childrenOf(first)], [2, [second]]);
    assert.deepEqual(world.get(first, Holds), [
      { target: second, value: { count: 5 } },
      { target: first, value: { count: 1 } },
    ]);
    assert.deepEqual(world.get(second, OwnedBy), { target: first, value: true });
    assert.deepEqual(world.get(second, Transform).position, { x: 1, y: 9, z: 0 });
    assert.ok(validator(format)(JSON.parse(fixture(format, 2))));
    assert.ok(validator('save')(JSON.parse(world.save())));
  });

  test(`the schema of a ${format} accepts its fixture and no other`, () => {
    const accepted = Object.keys(OPEN).filter((other) => {
      return validator(format)(JSON.parse(fixture(other)));
    });
    assert.deepEqual(accepted, [format]);
  });

  test(`the schema and the reader of a ${format} refuse the same mistakes`, () => {
    const validate = validator(format);
    for (const mistake of [{ version: 3 }, { versions: { Sample: 0 } }, ...MISTAKES[format]]) {
      const document = { version: 1, ...mistake };
      assert.equal(validate(document), false, JSON.stringify(mistake));
      fails('ECS_DOCUMENT', () => open(createWorld({ components }), document));
    }
  });
}

test('what a world saves fits the schema, and opens whole', () => {
  const world = createWorld({ components });
  world.load(fixture('save'));
  assert.ok(validator('save')(JSON.parse(world.save())));
  const copy = createWorld({ components });
  const loaded = copy.load(world.save());
  checkWhole(copy, loaded);
  assert.deepEqual([copy.entityOf('tent'), copy.resource(Leader)], loaded);
});
