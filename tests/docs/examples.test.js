// Runs the examples in the README and in docs/. The `js` blocks of a page make one program, and a
// comment that ends a statement is the line that the statement prints.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { test } from 'node:test';
import { promisify } from 'node:util';
import {
  component,
  createWorld,
  parsePrefab,
  parseScene,
  prefab,
  relation,
  t,
  Transform,
} from 'stoa-ecs';
import { blocksOf } from '../support/manual.js';

const ROOT = new URL('../../', import.meta.url);
const chapters = readdirSync(new URL('docs', ROOT)).filter((name) => name.endsWith('.md'));
const pages = ['README.md', ...chapters.map((name) => `docs/${name}`)];

for (const page of pages) {
  const program = blocksOf(page, 'js').join('');
  if (program === '') continue;

  test(`the examples of ${page} print what they say`, async () => {
    const promised = [...program.matchAll(/; \/\/ (.*)$/gm)].map((match) => match[1]);
    const { stdout } = await promisify(execFile)(
      process.execPath,
      ['--input-type=module', '--eval', program],
      { cwd: ROOT, env: { ...process.env, FORCE_COLOR: '0' } },
    );
    assert.deepEqual(stdout.trimEnd().split('\n'), promised);
  });
}

test('the only examples that need a compiler are those that tests/package takes', () => {
  // The reference's blocks are signatures.
  const written = pages.filter((page) => page !== 'docs/api.md');
  const firstLines = written.flatMap((page) =>
    blocksOf(page, 'jsx|tsx?|svelte|vue').map((block) => `${page}: ${block.split('\n')[0]}`),
  );
  assert.deepEqual(firstLines, [
    'docs/frameworks.md: // main.jsx',
    'docs/frameworks.md: // use-store.ts',
    'docs/frameworks.md: <!-- Unit.svelte -->',
    'docs/frameworks.md: // world.ts',
    'docs/frameworks.md: // components.ts',
    'docs/frameworks.md: // drift.ts',
    'docs/install.md: // world.ts',
    "docs/systems.md: declare module 'stoa-ecs/ambient' {",
  ]);
});

test('the files of docs/formats.md load', () => {
  const [scene, pack, save, links] = blocksOf('docs/formats.md', 'jsonc');
  const keep = (value) => value;
  const Health = component('Health', { hp: t.u8 }, { version: 2, migrate: keep });
  const Follows = component('Follows', { leader: t.entity });
  const Score = component('Score', { points: t.u32 });
  const Holds = relation('Holds', { count: t.u8 });
  const OwnedBy = relation('OwnedBy', undefined, { exclusive: true });
  const world = createWorld({ components: [Health, Follows, Score, Holds, OwnedBy] });
  world.prefabs['./wolf.json'] = prefab(Follows);

  const camp = world.instantiate(parseScene(scene), { prefabs: { orc: prefab(Transform) } });
  assert.equal(world.parentOf(camp.entity('chief')), camp.entity('fire'));
  assert.equal(world.get(camp.entity('scout'), Transform).position.x, 9);

  const leader = world.spawnPrefab(parsePrefab(pack));
  const followed = world.childrenOf(leader).map((child) => world.get(child, Follows).leader);
  assert.deepEqual(followed, [leader, leader]);

  world.load(save);
  assert.deepEqual([world.get('hero', Health), world.resource(Score)], [{ hp: 3 }, { points: 12 }]);

  const entities = `{ "id": 1 }, { "id": 2 }, { "id": 3, "key": "key" }, { "id": 4, "components": ${links} }`;
  const [owner, gold, key, chest] = world.load(`{ "version": 2, "entities": [${entities}] }`);
  assert.deepEqual(world.targetsOf(chest, Holds), [gold, key]);
  assert.deepEqual(world.targetsOf(chest, OwnedBy), [owner]);
});
