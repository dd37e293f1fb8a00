// Sets up, builds, and runs every check, or only those named: `npm test -- core node`.
import { join } from 'node:path';
import { browserTools, installBrowser } from './browser.js';
import { compile, configure } from './cmake.js';
import { formatC, formatScripts, lintC, lintImports, lintScripts, lintWasm } from './lint.js';
import { setUp } from './setup.js';
import { Failure, findFiles, main, run, runPackage } from './shell.js';
import { TOOLS } from './tools.js';

/** @typedef {{ tools: import('./tools.js').Tool[], steps: (() => Promise<unknown>)[] }} Check */

const NATIVE_TREE = 'build/native';

async function testCore() {
  const options = ['-DSTOA_TESTS=ON', '-DSTOA_SANITIZE=ON', '-DSTOA_WERROR=ON'];
  await configure(NATIVE_TREE, { options: ['-DCMAKE_BUILD_TYPE=Debug', ...options] });
  await compile(NATIVE_TREE, ['all']);
  const flags = ['--output-on-failure', '--no-tests=error', '--parallel', '2', '--timeout', '120'];
  await run('ctest', flags, { cwd: NATIVE_TREE, env: { UBSAN_OPTIONS: 'print_stacktrace=1' } });
}

/**
 * A step that runs the test files below some folders of tests/.
 * @param {...string} folders
 */
function nodeTests(...folders) {
  return async () => {
    const files = folders.flatMap((folder) => findFiles(join('tests', folder), /\.test\.js$/));
    if (files.length === 0) {
      throw new Failure(`There are no tests in tests/${folders[0]}.`);
    }
    await run(process.execPath, ['--test', '--test-reporter=spec', ...files]);
  };
}

/**
 * A step that type-checks a project.
 * @param {string} folder
 */
function typeCheck(folder) {
  return () => runPackage('typescript/bin/tsc', ['--project', folder]);
}

/** @type {Record<string, Check>} */
const CHECKS = {
  lint: {
    tools: [TOOLS.clangFormat, TOOLS.clangTidy],
    steps: [
      () => formatC({ rewrite: false }),
      () => formatScripts({ rewrite: false }),
      lintWasm,
      lintC,
      lintScripts,
      lintImports,
      typeCheck('.'),
      typeCheck('web/demos'),
    ],
  },
  core: { tools: [TOOLS.compiler], steps: [testCore] },
  node: { tools: [], steps: [nodeTests('node', 'bench', 'docs')] },
  examples: { tools: [TOOLS.compiler], steps: [nodeTests('examples')] },
  types: { tools: [], steps: [typeCheck('tests/types')] },
  package: { tools: [TOOLS.git, ...browserTools()], steps: [installBrowser, nodeTests('package')] },
  browser: { tools: browserTools(), steps: [installBrowser, nodeTests('browser')] },
};

/**
 * Runs all the steps of a check, so that one run shows every problem.
 * @param {string} name
 * @returns {Promise<boolean>} whether it passed
 */
async function runCheck(name) {
  console.log(`\n== ${name}`);
  const start = performance.now();
  let passed = true;
  for (const step of CHECKS[name].steps) {
    await step().catch((error) => {
      console.error(error instanceof Failure ? error.message : error);
      passed = false;
    });
  }
  const seconds = Math.round((performance.now() - start) / 1000);
  console.log(`== ${name} ${passed ? 'passed' : 'FAILED'} in ${seconds} s`);
  return passed;
}

await main(async () => {
  const all = Object.keys(CHECKS);
  const names = process.argv.length > 2 ? process.argv.slice(2) : all;
  const unknown = names.find((name) => !all.includes(name));
  if (unknown !== undefined) {
    throw new Failure(`There is no check called "${unknown}". Choose from: ${all.join(', ')}.`);
  }

  await setUp({ tools: names.flatMap((name) => CHECKS[name].tools) });
  if (names.some((name) => name !== 'core')) {
    await run(process.execPath, ['npm/build.js']);
  }
  const failed = [];
  for (const name of names) {
    if (!(await runCheck(name))) {
      failed.push(name);
    }
  }
  if (failed.length > 0) {
    throw new Failure(`\nFailed: ${failed.join(', ')}`);
  }
});
