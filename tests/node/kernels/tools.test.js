// Function kernels give the same bits after the tools that rewrite JavaScript.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { transformSync } from 'esbuild';
import * as stoa from 'stoa-ecs';
import { minify } from 'terser';
import typescript from 'typescript';
import { build } from 'vite';
import { play } from './game.js';

const entry = fileURLToPath(new URL('game.js', import.meta.url));
const source = readFileSync(entry, 'utf8');

function esbuild(options) {
  return transformSync(source, { format: 'esm', target: 'es2020', ...options }).code;
}

async function terser() {
  return (await minify(source, { module: true, ecma: 2020 })).code;
}

async function vite() {
  const [{ output }] = await build({
    configFile: false,
    publicDir: false,
    logLevel: 'error',
    build: { write: false, lib: { entry, formats: ['es'], fileName: 'game' } },
  });
  return output[0].code;
}

function tsc() {
  const compilerOptions = { target: 'es2020', module: 'es2020' };
  return typescript.transpileModule(source, { compilerOptions }).outputText;
}

const TOOLS = {
  esbuild: () => esbuild(),
  'esbuild, minifying': () => esbuild({ minify: true }),
  'esbuild, keeping names': () => esbuild({ keepNames: true }),
  'esbuild, minifying and keeping names': () => esbuild({ minify: true, keepNames: true }),
  terser,
  'a Vite library build': vite,
  tsc,
};

test('the untouched game does all that it has code for, alike compiled and interpreted', () => {
  const outcome = play(stoa, false);
  for (const count of ['moved', 'faded', 'bites', 'killed']) assert.ok(outcome[count] > 0, count);
  assert.deepEqual(play(stoa, true), outcome);
});

for (const [tool, rewrite] of Object.entries(TOOLS)) {
  test(`the game gives the same checksum after ${tool}`, async () => {
    const code = await rewrite();
    assert.notEqual(code, source);
    const rewritten = await import(`data:text/javascript,${encodeURIComponent(code)}`);
    const expected = play(stoa, false);
    for (const interpret of [false, true])
      assert.deepEqual(rewritten.play(stoa, interpret), expected);
  });
}
