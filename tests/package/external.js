// stoa-ecs/external: the library without its core, which it fetches.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import * as vite from 'vite';
import { filesOf } from '../support/manual.js';
import { project, runNode, write } from './installed.js';
import { resultOf, serve } from './pages.js';

const PLAY = `
  const Count = stoa.component('Count', stoa.t.i32);
  const play = (options) => {
    const world = stoa.createWorld(options);
    world.spawnBatch(1000, Count(2));
    return world.kernel({ each: { c: Count }, code: "sum('all', c.value)" }).run().all;
  };`;

/** What a module prints in Node, which has `stoa`, `play` and the path `wasm`. */
async function printedBy(code) {
  const head = `import * as stoa from 'stoa-ecs/external';
    const wasm = 'node_modules/stoa-ecs/dist/stoa.wasm';`;
  const output = await runNode('--input-type=module', '--eval', head + PLAY + code);
  return output.trim().split('\n');
}

describe('the external entry point', () => {
  test('has the same exports, and works after init, also with its own pool', async () => {
    const lines = await printedBy(`
      import * as whole from 'stoa-ecs';
      import { createPool } from 'stoa-ecs/external/threads';
      await stoa.init(wasm);
      const pool = await createPool({ threads: 2, threshold: 0 });
      console.log(String(Object.keys(stoa)) === String(Object.keys(whole)), play(), play({ pool }), pool.threads);`);
    assert.deepEqual(lines, ['true 2000 2000 2']);
  });

  test('has a pool of one thread, with a reason, after init with a compiled module', async () => {
    const lines = await printedBy(`
      import { readFileSync } from 'node:fs';
      import { createPool } from 'stoa-ecs/external/threads';
      await stoa.init(new WebAssembly.Module(readFileSync(wasm)));
      const pool = await createPool({ threads: 2 });
      console.log(play({ pool }), pool.threads, pool.reason);`);
    assert.match(lines[0], /^2000 1 init was given a compiled module/);
  });

  test('says what is missing before init, and refuses another file', async () => {
    const lines = await printedBy(`
      import { createPool } from 'stoa-ecs/external/threads';
      const attempts = [async () => play(), stoa.init, () => createPool({ threads: 2 }),
        () => stoa.init('package.json'), () => stoa.init('nowhere.wasm')];
      for (const attempt of attempts) await attempt().catch((error) => console.log(error.code, error.message));`);
    assert.equal(lines.length, 5);
    for (const line of lines.slice(0, 3)) assert.match(line, /^ECS_STATE .*await init\(url\)/);
    assert.match(lines[3], /^ECS_FETCH .*package\.json is not the stoa\.wasm of this version/);
    assert.match(lines[4], /^ECS_FETCH .*nowhere\.wasm/);
  });

  test("starts as the manual shows from Vite's build, whose scripts hold no core", async (context) => {
    write('external/world.ts', filesOf('docs/install.md')['world.ts']);
    write('external/public/favicon.ico', '');
    write('external/index.html', '<!doctype html><script type="module" src="./main.js"></script>');
    write(
      'external/main.js',
      `import * as stoa from 'stoa-ecs/external';
       import { createPool } from 'stoa-ecs/external/threads';
       ${PLAY}
       globalThis.result = import('./world.ts').then(async ({ world }) =>
         [world.size, play({ pool: await createPool() })]);`,
    );
    const root = join(project, 'external');
    const { output } = await vite.build({ root, logLevel: 'warn' });
    assert.ok(output.every(({ code = '' }) => !/[\w+/]{10000}/.test(code)));
    assert.deepEqual(await resultOf(await serve(context, {}, 'external/dist')), [0, 2000]);
  });
});
