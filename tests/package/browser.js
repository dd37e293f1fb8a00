// The installed package in Chromium: with no bundler, under strict policies, and through each
// bundler with its default settings.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { assertPlayed, write } from './installed.js';
import {
  IMPORT_MAP,
  PACKAGE,
  resultOf,
  resultOfModule,
  serve,
  STRICT,
  withEsbuild,
  withVite,
  withViteServer,
  withWebpack,
  writePage,
  writePlain,
} from './pages.js';

/** The scripts that play the game, and where they do. */
const PLACES = { 'page.js': 'on the page', 'threaded.js': 'in a worker' };

writePlain('game.js', 'page.js', 'threaded.js', 'worker.js');

describe('Chromium', () => {
  test('plays from a plain module script with an import map', async (context) => {
    const page = writePage('mapped.html', '/page.js', { head: IMPORT_MAP });
    assertPlayed(await resultOf((await serve(context)) + page));
  });

  for (const [script, place] of Object.entries(PLACES)) {
    test(`plays ${place} with no bundler, under the strict policy`, async (context) => {
      const url = await serve(context, STRICT);
      assertPlayed(await resultOf(url + writePage('plain.html', `/plain/${script}`)));
    });

    test(`plays ${place} from Vite's development server`, async (context) => {
      assertPlayed(await resultOf(await withViteServer(context, script)));
    });

    test(`plays ${place} from Vite's build`, async (context) => {
      assertPlayed(await resultOf(await withVite(context, script, STRICT)));
    });

    test(`plays ${place} from webpack's build`, async (context) => {
      assertPlayed(await resultOf(await withWebpack(context, script, STRICT)));
    });
  }

  for (const format of ['esm', 'iife']) {
    test(`plays from esbuild's minified ${format}`, async (context) => {
      assertPlayed(await resultOf(await withEsbuild(context, 'page.js', STRICT, format)));
    });
  }

  test("names the cure when a policy lacks 'wasm-unsafe-eval'", async (context) => {
    const text = `import { play } from './game.js';
      globalThis.result = play('/level.json').catch(String);`;
    const headers = { 'content-security-policy': "default-src 'self'" };
    const message = await resultOfModule(context, text, headers);
    assert.match(message, /^EcsError: .* allow 'wasm-unsafe-eval' .* "stoa-ecs\/stoa\.wasm"/);
  });

  test('interprets kernels on a page that may not compile, given the bare wasm', async (context) => {
    // A policy in the page does not bind its worker, which stands for a host that compiles ahead.
    const head = `<meta http-equiv="content-security-policy" content="default-src 'self'">`;
    write(
      'plain/compiler.js',
      `WebAssembly.compileStreaming(fetch('${PACKAGE}/stoa.wasm')).then(postMessage);`,
    );
    write(
      'plain/precompiled.js',
      `import { init } from '${PACKAGE}/index.js';
       import { play } from './game.js';
       globalThis.result = new Promise((resolve) => {
         new Worker('/plain/compiler.js').onmessage = ({ data }) => resolve(data);
       }).then(init).then(() => play('/level.json'));`,
    );
    const url = await serve(context);
    const page = writePage('precompiled.html', '/plain/precompiled.js', { head });
    assertPlayed(await resultOf(url + page), { compiled: false });
  });

  test('reports a missing scene as ECS_FETCH, with its URL and status', async (context) => {
    const text = `import { EcsError, loadScene } from '${PACKAGE}/index.js';
      globalThis.result = loadScene('./nowhere.json').catch((error) => {
        return [error instanceof EcsError, error.code, error.message];
      });`;
    const [isEcsError, code, message] = await resultOfModule(context, text, STRICT, [/404/]);
    assert.equal(isEcsError, true);
    assert.equal(code, 'ECS_FETCH');
    assert.match(message, /nowhere\.json/);
    assert.match(message, /\b404\b/);
  });

  test('creates and disposes 1,000 worlds on one page, even if it keeps them', async (context) => {
    const text = `import { component, createWorld, t } from '${PACKAGE}/index.js';
      const Count = component('Count', t.i32);
      const kept = [];
      let total = 0;
      for (let made = 0; made < 1000; made++) {
        const world = createWorld();
        const entity = world.spawn(Count);
        const view = world.view(Count);
        const field = world.field(Count, 'value');
        const kernel = world.kernel({ each: { count: Count }, code: 'count.value += 1;' });
        kernel.run();
        view.each((_, count) => count.value++);
        view.chunks((_, count) => count.value[0]++);
        total += field.get(entity);
        kept.push(world, view, field, kernel, view.changes(), world.snapshot());
        world.dispose();
      }
      globalThis.result = total;`;
    assert.equal(await resultOfModule(context, text, STRICT), 3000);
  });
});
