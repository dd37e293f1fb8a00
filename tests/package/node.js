// The installed package in Node: both module systems, and engines that lack or forbid something.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { buildSync, transformSync } from 'esbuild';
import { assertPlayed, evaluate, project, read, WITHOUT_REQUIRE_ESM, write } from './installed.js';

write('game.cjs', transformSync(read('game.js'), { format: 'cjs' }).code);

describe('Node', () => {
  const required = "require('./game.cjs').play('./level.json').then(print);";

  test('plays by import', async () => {
    const script = "import('./game.js').then(({ play }) => play('./level.json')).then(print);";
    assertPlayed(await evaluate(script));
  });

  test('plays by require', async () => {
    assertPlayed(await evaluate(required));
  });

  test('plays by require with only what Node 20.0 has', async () => {
    const script = `delete process.getBuiltinModule;\n${required}`;
    assertPlayed(await evaluate(script, WITHOUT_REQUIRE_ESM));
  });

  const skip = !process.features.require_module && 'this Node cannot require an ES module';
  test('gives import and require the same copy', { skip }, async () => {
    const script = `import('stoa-ecs').then(({ EcsError }) => {
      print(EcsError === require('stoa-ecs').EcsError);
    });`;
    assert.equal(await evaluate(script), true);
  });

  test('serves both copies with one ambient ecs, where it has to load two', async () => {
    const script = `import('./game.js').then(async (imported) => {
      const required = require('./game.cjs');
      print([await imported.play('./level.json'), await required.play('./level.json')]);
    });`;
    const [imported, required] = await evaluate(script, WITHOUT_REQUIRE_ESM);
    assertPlayed(imported);
    assertPlayed(required);
  });

  for (const load of ['import', 'require']) {
    test(`throws the main entry's EcsError from the ambient ecs, by ${load}`, async () => {
      const script = `Promise.all([${load}('stoa-ecs'), ${load}('stoa-ecs/ambient')]).then(([stoa]) => {
        try {
          ecs.first('Position');
        } catch (error) {
          print([error instanceof stoa.EcsError, error.code]);
        }
      });`;
      assert.deepEqual(await evaluate(script, WITHOUT_REQUIRE_ESM), [true, 'ECS_STATE']);
    });
  }

  test('interprets kernels in a sandbox that forbids compiling, given the bare wasm', async () => {
    buildSync({
      stdin: {
        contents: "export { init } from 'stoa-ecs'; export { play } from './game.js';",
        resolveDir: project,
      },
      absWorkingDir: project,
      outfile: 'sandboxed.js',
      bundle: true,
      globalName: 'game',
    });
    const script = `
      const { readFileSync } = require('node:fs');
      const game = require('node:vm').runInNewContext(
        readFileSync('sandboxed.js', 'utf8') + '; game',
        { AbortController, TextDecoder, TextEncoder, URL, atob, performance },
        { contextCodeGeneration: { strings: false, wasm: false } },
      );
      game.init(new WebAssembly.Module(readFileSync(require.resolve('stoa-ecs/stoa.wasm'))));
      game.play(new Response(readFileSync('level.json'))).then(print);`;
    assertPlayed(await evaluate(script), { compiled: false });
  });

  test('refuses to init with bytes, or with some other module', async () => {
    const script = `
      const { init } = require('stoa-ecs');
      const bytes = new Uint8Array([0, 0x61, 0x73, 0x6d, 1, 0, 0, 0]);
      const attempts = [bytes, new WebAssembly.Module(bytes), null].map(init);
      Promise.all(attempts.map((attempt) => attempt.catch(String))).then(print);`;
    for (const message of await evaluate(script)) {
      assert.match(message, /^EcsError: .* must be the compiled "stoa-ecs\/stoa\.wasm"/);
    }
  });
});

describe('an engine that cannot run the core', () => {
  /** The package must load, and each way into the core must say what is missing. */
  async function assertExplains(preamble, flags) {
    const script = `${preamble}
      const { createWorld, init, loadScene, math } = require('stoa-ecs');
      const calls = [createWorld, init, () => loadScene('./level.json'), () => math.sin(1)];
      Promise.all(calls.map((call) => Promise.resolve().then(call).catch(String))).then(print);`;
    for (const message of await evaluate(script, flags)) {
      assert.match(message, /^EcsError: Stoa needs WebAssembly with SIMD, which this engine lacks/);
    }
  }

  const skip = process.arch !== 'x64' && 'V8 can turn SIMD off only on x64';
  test('is told that it lacks SIMD', { skip }, () => assertExplains('', ['--no-enable-sse4-1']));

  test('is told that it lacks WebAssembly', () => assertExplains('delete globalThis.WebAssembly;'));
});
