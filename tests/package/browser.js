// The installed package in Chromium: with no bundler, under strict policies, and through each
// bundler with its default settings.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { after, before, describe, test } from 'node:test';
import { build as esbuild } from 'esbuild';
import * as vite from 'vite';
import webpack from 'webpack';
import { launchBrowser, openPage } from '../support/browser.js';
import { serveFolder } from '../support/server.js';
import { assertPlayed, project, read, write } from './installed.js';

const POLICY = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'";
const PACKAGE = '/node_modules/stoa-ecs/dist';

/** The scripts that play the game, and where they do. */
const PLACES = { page: 'on the page', threaded: 'in a worker' };

/** Writes a page that runs one script, and returns its name. */
function writePage(name, script, { type = 'module', head = '' } = {}) {
  write(name, `<!doctype html>${head}<script type="${type}" src="${script}"></script>`);
  return name;
}

/** Serves a folder until the test ends, and returns its URL. */
async function serve(context, { folder = '.', policy = POLICY } = {}) {
  const headers = policy ? { 'content-security-policy': policy } : {};
  const server = await serveFolder(join(project, folder), headers);
  context.after(server.close);
  return server.url;
}

/** A logger for Vite that keeps its warnings and errors. */
function recordingLogger(problems) {
  const record = (message) => problems.push(message);
  return { ...vite.createLogger('silent'), warn: record, warnOnce: record, error: record };
}

describe('Chromium', () => {
  let browser;

  before(async () => {
    // With no bundler and no import map, modules name the package by its path.
    for (const file of ['game.js', 'page.js', 'threaded.js', 'worker.js']) {
      const text = read(file)
        .replace("'stoa-ecs'", `'${PACKAGE}/index.js'`)
        .replace("'stoa-ecs/ambient'", `'${PACKAGE}/ambient.js'`);
      write(`plain/${file}`, text);
    }
    write('favicon.ico', '');
    write('public/favicon.ico', '');
    write('public/level.json', read('level.json'));
    browser = await launchBrowser();
  });

  after(() => browser?.close());

  /** The `result` that a page's script leaves. The page may log no warning or error but these. */
  async function resultOf(url, expected = []) {
    const { page, errors } = await openPage(browser, url);
    try {
      const result = await page.evaluate(() => globalThis.result);
      const complaints = (await page.consoleMessages())
        .filter((message) => ['warning', 'error'].includes(message.type()))
        .map((message) => message.text())
        .filter((text) => !expected.some((pattern) => pattern.test(text)));
      assert.deepEqual([...errors, ...complaints], []);
      return result;
    } finally {
      await page.close();
    }
  }

  /** The `result` of a module, given its text, in a page with no bundler. */
  async function resultOfModule(context, text, { policy, expected } = {}) {
    write('plain/module.js', text);
    const url = await serve(context, { policy });
    return resultOf(url + writePage('module.html', '/plain/module.js'), expected);
  }

  test('plays from a plain module script with an import map', async (context) => {
    const imports = {
      'stoa-ecs': `${PACKAGE}/index.js`,
      'stoa-ecs/ambient': `${PACKAGE}/ambient.js`,
    };
    const head = `<script type="importmap">${JSON.stringify({ imports })}</script>`;
    const url = await serve(context, { policy: null });
    assertPlayed(await resultOf(url + writePage('mapped.html', '/page.js', { head })));
  });

  for (const [entry, place] of Object.entries(PLACES)) {
    test(`plays ${place} with no bundler, under the strict policy`, async (context) => {
      const url = await serve(context);
      assertPlayed(await resultOf(url + writePage('plain.html', `/plain/${entry}.js`)));
    });

    test(`plays ${place} from Vite's development server`, async (context) => {
      const problems = [];
      const page = writePage('index.html', `/${entry}.js`);
      const server = await vite.createServer({
        root: project,
        customLogger: recordingLogger(problems),
        server: { host: '127.0.0.1', port: 0 },
      });
      context.after(() => server.close());
      await server.listen();
      assertPlayed(await resultOf(server.resolvedUrls.local[0] + page));
      assert.deepEqual(problems, []);
    });

    test(`plays ${place} from Vite's build`, async (context) => {
      const problems = [];
      writePage('index.html', `/${entry}.js`);
      await vite.build({
        root: project,
        logLevel: 'warn',
        customLogger: recordingLogger(problems),
      });
      assert.deepEqual(problems, []);
      assertPlayed(await resultOf(await serve(context, { folder: 'dist' })));
    });

    test(`plays ${place} from webpack's build`, async (context) => {
      const stats = await new Promise((resolve, reject) => {
        const options = { mode: 'production', context: project, entry: `./${entry}.js` };
        const output = { path: join(project, 'webpack') };
        // webpack advises against any bundle over 244 KiB. The size has a test of its own.
        const performance = { hints: false };
        webpack({ ...options, output, performance }, (error, stats) =>
          error ? reject(error) : resolve(stats),
        );
      });
      assert.deepEqual([...stats.compilation.errors, ...stats.compilation.warnings], []);
      const page = writePage('webpack.html', '/webpack/main.js', { type: 'text/javascript' });
      assertPlayed(await resultOf((await serve(context)) + page));
    });
  }

  for (const [format, type] of Object.entries({ esm: 'module', iife: 'text/javascript' })) {
    test(`plays from esbuild's minified ${format}`, async (context) => {
      const files = { absWorkingDir: project, entryPoints: ['page.js'], outdir: format };
      const { warnings } = await esbuild({ ...files, bundle: true, minify: true, format });
      assert.deepEqual(warnings, []);
      const page = writePage('esbuild.html', `/${format}/page.js`, { type });
      assertPlayed(await resultOf((await serve(context)) + page));
    });
  }

  test("names the cure when a policy lacks 'wasm-unsafe-eval'", async (context) => {
    const text = `import { play } from './game.js';
      globalThis.result = play('/level.json').catch(String);`;
    const message = await resultOfModule(context, text, { policy: "default-src 'self'" });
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
    const url = await serve(context, { policy: null });
    const page = writePage('precompiled.html', '/plain/precompiled.js', { head });
    assertPlayed(await resultOf(url + page), { compiled: false });
  });

  test('reports a missing scene as ECS_FETCH, with its URL and status', async (context) => {
    const text = `import { EcsError, loadScene } from '${PACKAGE}/index.js';
      globalThis.result = loadScene('./nowhere.json').catch((error) => {
        return [error instanceof EcsError, error.code, error.message];
      });`;
    const [isEcsError, code, message] = await resultOfModule(context, text, { expected: [/404/] });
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
    assert.equal(await resultOfModule(context, text), 3000);
  });
});
