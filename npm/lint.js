// The formatters and linters, each over every file that it understands.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { CJSON_FOLDER } from './cjson.js';
import { compile } from './cmake.js';
import { Failure, findFiles, inParallel, ROOT, run, runPackage } from './shell.js';
import { WASM_TREE } from './wasm.js';

/** Several run at once, so each speaks only through its failure. */
const QUIET = { quiet: true };

/** @param {RegExp} pattern */
function findSources(pattern) {
  return ['src', 'bindings', 'tests', 'examples'].flatMap((folder) => findFiles(folder, pattern));
}

/** @param {{ rewrite: boolean }} options */
export async function formatC({ rewrite }) {
  const mode = rewrite ? ['-i'] : ['--dry-run', '--Werror'];
  await run('clang-format', [...mode, ...findSources(/\.[ch]$/)], QUIET);
}

/** @param {{ rewrite: boolean }} options */
export async function formatScripts({ rewrite }) {
  const mode = rewrite ? '--write' : '--check';
  await runPackage('prettier/bin/prettier.cjs', [mode, '--log-level=warn', '.'], QUIET);
}

/** Needs a build, for the types in bindings/ts/generated. */
export async function lintScripts() {
  await runPackage('eslint/bin/eslint.js', ['--max-warnings=0', '.'], QUIET);
}

/** Needs a build, for the modules in bindings/ts/generated. */
export async function lintImports() {
  const folders = ['bindings/ts', 'web/page', 'web/sandbox', 'web/typing'];
  await runPackage('dependency-cruiser/bin/dependency-cruise.mjs', folders, QUIET);
}

/**
 * The compiler flags that clang-tidy reads a file with.
 * @param {string} file
 */
function tidyFlags(file) {
  const flags = ['-std=c11', '-DSTOA_VALIDATE', '-Isrc', '-Isrc/include', '-isystem', CJSON_FOLDER];
  if (!file.startsWith('bindings')) {
    return flags;
  }
  // Only the configured tree knows where this Emscripten keeps its libc.
  const sysroot = readFileSync(join(ROOT, WASM_TREE, 'sysroot.txt'), 'utf8');
  return [...flags, '--target=wasm32-unknown-emscripten', `--sysroot=${sysroot}`];
}

/** Compiles the wasm side with warnings as errors, which a user's build must not do. Needs a build. */
export async function lintWasm() {
  await compile(WASM_TREE, ['strict']);
}

/** Runs clang-tidy on every C file, one process a core. Needs a configured wasm tree. */
export async function lintC() {
  /** @type {string[]} */
  const problems = [];
  await inParallel(findSources(/\.c$/), async (file) => {
    try {
      await run('clang-tidy', ['--quiet', file, '--', ...tidyFlags(file)], QUIET);
    } catch (error) {
      problems.push(String(error));
    }
  });
  if (problems.length > 0) {
    throw new Failure(problems.join('\n'));
  }
}
