// stoa-ecs/threads from the installed package: in Node, and in Chromium by each way of loading it.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { transformSync } from 'esbuild';
import { ISOLATED } from '../support/server.js';
import { evaluate, project, read, WITHOUT_REQUIRE_ESM, write } from './installed.js';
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

const BOTH = { ...ISOLATED, ...STRICT };
const WORKER = `${PACKAGE}/stoa-worker.js`;

let unpooled;

/** Checks a play against that of a world with no pool, here in Node. */
async function assertSamePlay({ play }) {
  unpooled ??= import(pathToFileURL(join(project, 'crowd.js'))).then((crowd) => crowd.playCrowd());
  assert.deepEqual(play, await unpooled);
  assert.equal(play.grown.size, 84_000);
  assert.equal(play.notes[0].text.length, 3200);
}

async function assertHelped(...results) {
  for (const result of results) {
    assert.deepEqual([result.threads, result.reason], [2, null]);
    assert.ok(result.tasks > 0, 'The worker did no task.');
    assert.ok(result.grewMemory, 'The worker did not grow the memory.');
    await assertSamePlay(result);
  }
}

async function assertAlone(reason, ...results) {
  for (const result of results) {
    assert.deepEqual([result.threads, result.tasks], [1, 0]);
    assert.match(result.reason, reason);
    await assertSamePlay(result);
  }
}

writePlain('crowd.js', 'pooled.js', 'pooled-page.js', 'pooled-worker.js', 'pooled-both.js');

describe('A pool in Node', () => {
  for (const name of ['crowd', 'pooled']) {
    const source = read(`${name}.js`).replace('./crowd.js', './crowd.cjs');
    write(`${name}.cjs`, transformSync(source, { format: 'cjs' }).code);
  }
  const required = "require('./pooled.cjs').playPooled().then(print);";

  test('works by import', async () => {
    const script = "import('./pooled.js').then(({ playPooled }) => playPooled()).then(print);";
    await assertHelped(await evaluate(script));
  });

  test('works by require', async () => {
    await assertHelped(await evaluate(required));
  });

  test('works by require with only what Node 20.0 has', async () => {
    write('old-node.cjs', 'delete process.getBuiltinModule;');
    const flags = [...WITHOUT_REQUIRE_ESM, '--require', './old-node.cjs'];
    await assertHelped(await evaluate(required, flags));
  });
});

describe('A pool in Chromium', () => {
  const plainPage = (script) => writePage('pooled.html', `/plain/${script}`);

  test('works on the page and in a worker with no bundler, under the strict policy', async (context) => {
    const url = await serve(context, BOTH);
    await assertHelped(...(await resultOf(url + plainPage('pooled-both.js'))));
  });

  test('names the two headers where they are missing, and plays alone', async (context) => {
    const url = await serve(context, STRICT);
    const headers = /Opener-Policy: same-origin.*Embedder-Policy: require-corp/;
    await assertAlone(headers, ...(await resultOf(url + plainPage('pooled-both.js'))));
  });

  test('works through an import map, with `credentialless`', async (context) => {
    const headers = { ...ISOLATED, 'cross-origin-embedder-policy': 'credentialless' };
    const page = writePage('mapped.html', '/pooled-page.js', { head: IMPORT_MAP });
    await assertHelped(await resultOf((await serve(context, headers)) + page));
  });

  test('works when the package comes from another origin', async (context) => {
    const other = await serve(context, { 'access-control-allow-origin': '*' });
    const head = IMPORT_MAP.replaceAll(PACKAGE, new URL(PACKAGE, other).href);
    const page = writePage('mapped.html', '/pooled-page.js', { head });
    await assertHelped(await resultOf((await serve(context, ISOLATED)) + page));
  });

  test("works on the page and in a worker from Vite's development server", async (context) => {
    const url = await withViteServer(context, 'pooled-both.js', BOTH);
    await assertHelped(...(await resultOf(url)));
  });

  test("works on the page and in a worker from Vite's build, under the strict policy", async (context) => {
    await assertHelped(...(await resultOf(await withVite(context, 'pooled-both.js', BOTH))));
  });

  test("works on the page and in a worker from webpack's build, under the strict policy", async (context) => {
    // Minifying is most of webpack's time, and the other builds show that the pool survives it.
    const unminified = { optimization: { minimize: false } };
    const url = await withWebpack(context, 'pooled-both.js', BOTH, unminified);
    await assertHelped(...(await resultOf(url)));
  });

  for (const format of ['esm', 'iife']) {
    test(`works from esbuild's ${format}, which leaves the worker's file behind`, async (context) => {
      // The program's own worker must not be taken for the pool's.
      write(`${format}/worker.js`, 'postMessage(null);');
      const url = await withEsbuild(context, 'pooled-page.js', ISOLATED, format);
      await assertHelped(await resultOf(url, [/404/]));
    });
  }

  test("says what a strict policy must allow for esbuild's build, or takes a copy of the file", async (context) => {
    const url = await withEsbuild(context, 'pooled-page.js', BOTH, 'esm');
    const result = await resultOf(url, [/404/, /Content Security Policy/]);
    await assertAlone(/stoa-worker\.js.*worker-src blob:/, result);
    write('esm/stoa-worker.js', read(WORKER));
    await assertHelped(await resultOf(url));
  });

  /** Runs the body of an async function, in which each new worker first runs `prelude`. */
  function withWorkers(context, prelude, body) {
    write('plain/altered-worker.js', `${prelude};\n${read(WORKER)}`);
    const text = `
      import { component, createWorld, t } from '${PACKAGE}/index.js';
      import { createPool } from '${PACKAGE}/threads.js';
      import { hold, playWith } from './pooled.js';
      const made = [];
      globalThis.Worker = class extends Worker {
        constructor() {
          made.push(super('/plain/altered-worker.js', { type: 'module' }));
        }
      };
      const Count = component('Count', t.i32);
      function counter(pool) {
        const world = createWorld({ pool });
        world.spawnBatch(1000, Count);
        return world.kernel({ each: { c: Count }, code: "sum('all', ++c.value)" });
      }
      globalThis.result = (async () => { ${body} })();`;
    return resultOfModule(context, text, ISOLATED);
  }

  test('does not wait for a worker whose script never arrives', async (context) => {
    const silent = createServer(() => {});
    await once(silent.listen(0, '127.0.0.1'), 'listening');
    context.after(() => silent.close().closeAllConnections());
    const result = await withWorkers(
      context,
      `import 'http://127.0.0.1:${silent.address().port}/'`,
      `hold.isDone = () => true;
       return playWith(await createPool({ threads: 2, threshold: 0, patience: Infinity }));`,
    );
    assert.deepEqual([result.threads, result.reason, result.tasks], [2, null, 0]);
    await assertSamePlay(result);
  });

  test('fails the run in which a worker is ended, says so, and goes on alone', async (context) => {
    const stuckInKernels = `
      const { Instance } = WebAssembly;
      WebAssembly.Instance = function (module, imports) {
        return imports.core ? { exports: { run() { for (;;); } } } : new Instance(module, imports);
      }`;
    const [error, result] = await withWorkers(
      context,
      stuckInKernels,
      `const pool = await createPool({ threads: 2, threshold: 0, patience: 100 });
       await pool.started;
       hold.isDone = (claims) => claims.some((claim) => claim < 0) && (made[0].terminate(), true);
       const error = await Promise.try(() => counter(pool).run()).catch(String);
       return [error, await playWith(pool)];`,
    );
    assert.match(error, /^EcsError: .*worker of the pool was lost/);
    await assertAlone(/lost/, result);
  });

  test('gives no task to a worker that it has ended, which Chromium lets run on', async (context) => {
    const results = await withWorkers(
      context,
      '',
      `const pool = await createPool({ threads: 2, threshold: 0 });
       await pool.started;
       const kernel = counter(pool);
       const first = kernel.run();
       pool.dispose();
       let taken = false;
       const end = Date.now() + 200;
       hold.isDone = (claims, round) =>
         (taken ||= claims.some((claim) => claim !== round)) || Date.now() > end;
       return [first, kernel.run(), taken];`,
    );
    assert.deepEqual(results, [{ all: 1000 }, { all: 2000 }, false]);
  });

  test('replaces the workers that hold many dead worlds', async (context) => {
    const [sums, workers] = await withWorkers(
      context,
      '',
      `const pool = await createPool({ threads: 2, threshold: 0 });
       await pool.started;
       const kernel = counter(pool);
       const sums = [kernel.run().all];
       while (made.length === 1) {
         const world = createWorld({ pool });
         world.spawnBatch(1000, Count);
         world.kernel({ each: { c: Count }, code: 'c.value++' }).run();
         world.dispose();
       }
       await new Promise((resolve) => made[1].addEventListener('message', resolve));
       return [[...sums, kernel.run().all], made.length];`,
    );
    assert.deepEqual([sums, workers], [[1000, 2000], 2]);
  });
});
