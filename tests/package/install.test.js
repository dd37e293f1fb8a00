// Installs the package as users do, outside the checkout, and uses it from there.
import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { build } from 'esbuild';
import * as vite from 'vite';
import { ROOT, run } from '../../npm/shell.js';
import { assertExampleRows, createProject, publishRepository } from '../support/project.js';
import { project, runNode, write } from './installed.js';
// These run in this process, so that the package is packed and installed once.
import './node.js';
import './external.js';
import './browser.js';
import './frameworks.js';
import './threads.js';
import './types.js';

/** Bundles and minifies a module of the project, given its text. */
async function bundle(contents) {
  const options = { bundle: true, minify: true, format: 'esm', write: false };
  const { outputFiles } = await build({ ...options, stdin: { contents, resolveDir: project } });
  return outputFiles[0].text;
}

/** Runs the example in a project, and checks each line that it prints. */
async function assertExampleRuns(cwd) {
  const options = { cwd, quiet: true, env: { FORCE_COLOR: '0' } };
  const lines = (await run(process.execPath, ['main.js'], options)).trim().split('\n');
  const rows = lines.map((line) => {
    const match = /^(\d+) \{ x: (\S+), y: (\S+) \}$/.exec(line);
    assert.ok(match, `Not a row: ${line}`);
    const [id, x, y] = match.slice(1).map(Number);
    return [id, { x, y }];
  });
  assertExampleRows(rows);
}

describe('the tarball', () => {
  const resolve = (specifier) => createRequire(join(project, 'main.js')).resolve(specifier);

  test('runs the example', () => assertExampleRuns(project));

  test('is at most 225 KB, minified and gzipped with its wasm', async (context) => {
    const { length } = gzipSync(await bundle("export * from 'stoa-ecs';"));
    context.diagnostic(`${length} bytes`);
    assert.ok(length <= 225_000, `${length} bytes`);
  });

  test('is bundled once when it is both imported and required', async () => {
    const text = await bundle(`import { EcsError } from 'stoa-ecs';
      console.log(EcsError === require('stoa-ecs').EcsError);`);
    write('both.js', text);
    assert.equal(await runNode('both.js'), 'true\n');
  });

  test('leaves the core out of a Vite build that only defines components', async () => {
    async function holdsCore(names) {
      write('shaken.js', `import { ${names} } from 'stoa-ecs'; console.log(${names});`);
      const options = { write: false, rolldownOptions: { input: join(project, 'shaken.js') } };
      const { output } = await vite.build({ root: project, logLevel: 'warn', build: options });
      return /[\w+/]{10000}/.test(output[0].code);
    }
    assert.equal(await holdsCore('createWorld'), true);
    assert.equal(await holdsCore('component, t'), false);
  });

  test('ships nothing of threads unless they are imported, and then no second core', async (context) => {
    const alone = await bundle("export * from 'stoa-ecs';");
    const pooled = await bundle("export * from 'stoa-ecs'; export * from 'stoa-ecs/threads';");
    for (const sign of [/\bAtomics\b/, /new SharedArrayBuffer/, /new Worker/, /shared:!0/]) {
      assert.match(pooled, sign);
      assert.doesNotMatch(alone, sign);
    }
    const added = gzipSync(pooled).length - gzipSync(alone).length;
    context.diagnostic(`${added} bytes`);
    assert.ok(added <= 6000, `${added} bytes`);
  });

  test('holds only the bundles, their types, the wasm, the worker, the schemas and the notices', () => {
    const folder = join(project, 'node_modules/stoa-ecs');
    const others = readdirSync(folder, { recursive: true })
      .map((file) => file.replaceAll('\\', '/'))
      .filter((file) => !/^(dist$|dist\/types|schemas$|schemas\/\w+\.json$)/.test(file));
    const entries = [
      'ambient',
      'external',
      'external-ambient',
      'external-threads',
      'index',
      'react',
      'threads',
    ].flatMap((name) =>
      ['cjs', 'd.cts', 'd.ts', 'js'].map((extension) => `dist/${name}.${extension}`),
    );
    const expected = ['LICENSE', 'NOTICE', 'README.md', 'package.json'];
    const wasm = ['dist/stoa.wasm', 'dist/stoa.d.cts', 'dist/stoa.d.ts'];
    assert.deepEqual(
      others.sort(),
      [...expected, ...entries, ...wasm, 'dist/stoa-worker.js'].sort(),
    );
  });

  test('installs no other package', () => {
    const installed = readdirSync(join(project, 'node_modules'));
    assert.deepEqual(
      installed.filter((name) => !name.startsWith('.')),
      ['stoa-ecs'],
    );
  });

  test('carries its licence and the notices of cJSON and fflate', () => {
    const read = (name) => readFileSync(join(project, 'node_modules/stoa-ecs', name), 'utf8');
    assert.match(read('LICENSE'), /^MIT License/);
    assert.match(read('NOTICE'), /Dave Gamble and cJSON contributors/);
    const fflate = readFileSync(join(ROOT, 'node_modules/fflate/LICENSE'), 'utf8');
    assert.ok(read('NOTICE').includes(fflate.trim()));
  });

  test('exports the same wasm that it inlines, which needs no WASI', async () => {
    const wasm = readFileSync(resolve('stoa-ecs/stoa.wasm'));
    const imports = WebAssembly.Module.imports(new WebAssembly.Module(wasm));
    assert.deepEqual(
      imports.filter(({ module }) => module !== 'env'),
      [],
    );
    const script = `
      import { createHash } from 'node:crypto';
      import { init } from 'stoa-ecs';
      const { compile } = WebAssembly;
      WebAssembly.compile = (bytes) => {
        console.log(createHash('sha256').update(bytes).digest('hex'));
        return compile(bytes);
      };
      await init();`;
    const digest = await runNode('--input-type=module', '--eval', script);
    assert.equal(digest.trim(), createHash('sha256').update(wasm).digest('hex'));
  });
});

describe('a git URL', () => {
  test('builds on install and runs the example', async () => {
    await assertExampleRuns(await createProject(await publishRepository()));
  });
});
