// The installed package's declarations and manifest, as TypeScript and the package linters see them.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { before, describe, test } from 'node:test';
import { publint } from 'publint';
import { ROOT } from '../../npm/shell.js';
import { blocksOf } from '../support/manual.js';
import { read, runTool, tarball, write } from './installed.js';

/** Uses every entry point, and exports what is inferred, which must therefore have a name. */
const PROGRAM = `
  import { component, createWorld, init, loadScene, t } from 'stoa-ecs';
  import 'stoa-ecs/ambient';
  import { createPool, type Pool } from 'stoa-ecs/threads';
  import core from 'stoa-ecs/stoa.wasm';

  export const Position = component('Position', { x: t.f32 });
  export const world = createWorld({ components: [Position] });
  export const view = world.view(Position);
  export const kernel = world.kernel({ each: { p: Position }, code: '' });
  export const typed = world.kernel({
    each: { p: Position },
    use: { Position },
    code: ({ p, self, at, Position }) => void (p.x += at(self, Position)?.x ?? 0),
  });
  export const ready = init(core).then(() => loadScene('./level.json'));
  export const pool = createPool({ threads: 2 });
  export const pooled = pool.then((pool: Pool) => createWorld({ components: [Position], pool }));
  // @ts-expect-error
  createWorld({ pool });
  export const Imu = component('robot/imu', { turn: t.f64 });
  export const Heading = component('robot/heading', t.f64);
  export const turn: number | undefined = ecs.first('imu')?.turn;
  // @ts-expect-error
  Position({ z: 1 });
  // @ts-expect-error
  ecs.first('haeding');`;

/** Tells the ambient `ecs` of `Imu` and `Heading`. */
const AUGMENTATION = blocksOf('docs/systems.md', 'ts').join('');

/** Passes the host's own objects, and a world that was made in the other module system. */
const HOSTED = `
  import { loadScene, type World } from 'stoa-ecs';
  import { type Position, world } from './required.cjs';

  export const shared: World<typeof Position> = world;
  void loadScene(new URL('file:///level.json'), { signal: AbortSignal.timeout(1) });
  void loadScene(new Response('{}'));
  // @ts-expect-error
  void loadScene(7);`;

const NODE_TYPES = ['--types', 'node', '--typeRoots', join(ROOT, 'node_modules/@types')];

const PROJECTS = {
  'an ES module with the language alone': [
    ...['--module', 'node16', '--lib', 'es2022'],
    'imported.mts',
  ],
  "both module systems with Node's types": [
    ...['--module', 'node16', '--lib', 'es2022', ...NODE_TYPES],
    ...['required.cts', 'hosted.mts'],
  ],
  'the example, for a bundler, with the DOM': [
    ...['--module', 'preserve', '--lib', 'es2022,dom'],
    ...['imported.mts', 'example.ts'],
  ],
};

describe('TypeScript, strict and checking libraries,', () => {
  before(() => {
    write('imported.mts', PROGRAM + AUGMENTATION);
    write('required.cts', PROGRAM + AUGMENTATION);
    write('hosted.mts', HOSTED);
    write('example.ts', read('main.js'));
  });

  for (const [name, options] of Object.entries(PROJECTS)) {
    test(`accepts ${name}`, async () => {
      const flags = ['--noEmit', '--declaration', '--strict', '--target', 'es2022'];
      // TypeScript's own libraries are slow to check, and are not ours.
      const args = [...flags, '--skipDefaultLibCheck', ...options];
      assert.equal(await runTool('typescript/bin/tsc', ...args), '');
    });
  }
});

describe('the package linters', () => {
  test('publint has nothing to say, not even a suggestion', async () => {
    const bytes = new Uint8Array(readFileSync(tarball));
    const { messages } = await publint({ pack: { tarball: bytes.buffer } });
    assert.deepEqual(messages, []);
  });

  test('are-the-types-wrong finds no problem in any entry point', async () => {
    const report = await runTool('@arethetypeswrong/cli/dist/index.js', tarball);
    assert.match(report, /No problems found/);
    assert.match(report, /stoa-ecs\/ambient/);
    assert.match(report, /stoa-ecs\/threads/);
    assert.match(report, /stoa-ecs\/react/);
  });
});
