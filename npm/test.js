// Sets up, builds, and runs every check, or only those named: `npm test -- core node`.
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { browserTools, firefoxTools, installBrowser } from './browser.js';
import { compile, configure } from './cmake.js';
import { formatC, formatScripts, lintC, lintImports, lintScripts, lintWasm } from './lint.js';
import { setUpC } from './setup.js';
import { Failure, findFiles, inParallel, main, run, runPackage } from './shell.js';
import { TOOLS } from './tools.js';

/**
 * Steps run side by side, so none may write what another reads. With `quiet`, a step returns its
 * report instead of printing it.
 * @typedef {(options: { quiet: boolean }) => Promise<string | void>} Step
 */

/**
 * @typedef {object} Check
 * @property {import('./tools.js').Tool[]} [tools]
 * @property {boolean} [needsBrowser]
 * @property {boolean} [isNative] whether it can do without the npm packages and the build
 * @property {Record<string, Step>} steps
 */

const NATIVE_TREE = 'build/native';

/** @type {Step} */
async function testCore({ quiet }) {
  const options = ['-DSTOA_TESTS=ON', '-DSTOA_SANITIZE=ON', '-DSTOA_WERROR=ON'];
  await configure(NATIVE_TREE, { options: ['-DCMAKE_BUILD_TYPE=Debug', ...options] });
  await compile(NATIVE_TREE, ['all']);
  const flags = ['--output-on-failure', '--no-tests=error', '--parallel', '2', '--timeout', '120'];
  const env = { UBSAN_OPTIONS: 'print_stacktrace=1' };
  return run('ctest', flags, { cwd: NATIVE_TREE, env, quiet });
}

/**
 * A step that runs the test files below some folders of tests/.
 * @param {string[]} folders
 * @param {number} filesAtOnce
 * @returns {Step}
 */
function nodeTests(folders, filesAtOnce = availableParallelism()) {
  return async ({ quiet }) => {
    const files = folders.flatMap((folder) => findFiles(join('tests', folder), /\.test\.js$/));
    if (files.length === 0) {
      throw new Failure(`There are no tests in tests/${folders[0]}.`);
    }
    const flags = ['--test', '--test-reporter=spec', `--test-concurrency=${filesAtOnce}`];
    return run(process.execPath, [...flags, ...files], { quiet });
  };
}

/**
 * A step that type-checks a project.
 * @param {string} folder
 * @returns {Step}
 */
function typeCheck(folder) {
  return (options) => runPackage('typescript/bin/tsc', ['--project', folder], options);
}

/**
 * The long steps that cannot be shared between cores come first, so that none is left to end alone.
 * @type {Record<string, Check>}
 */
const CHECKS = {
  // Each file starts a browser, which is itself several busy processes.
  browser: {
    tools: firefoxTools(),
    needsBrowser: true,
    steps: { tests: nodeTests(['browser'], 1) },
  },
  package: { tools: [TOOLS.git], needsBrowser: true, steps: { tests: nodeTests(['package']) } },
  node: { steps: { tests: nodeTests(['node', 'bench', 'docs']) } },
  core: { tools: [TOOLS.compiler], isNative: true, steps: { tests: testCore } },
  examples: { tools: [TOOLS.compiler], steps: { tests: nodeTests(['examples']) } },
  types: { steps: { tests: typeCheck('tests/types') } },
  lint: {
    tools: [TOOLS.clangFormat, TOOLS.clangTidy],
    steps: {
      ESLint: lintScripts,
      'clang-tidy': lintC,
      'types of the scripts': typeCheck('.'),
      Prettier: () => formatScripts({ rewrite: false }),
      'types of the demos': typeCheck('web/demos'),
      'types of the React example': typeCheck('examples/crowd'),
      'wasm warnings': lintWasm,
      imports: lintImports,
      'clang-format': () => formatC({ rewrite: false }),
    },
  },
};

/**
 * Runs a step, and prints its report and its outcome together.
 * @param {string} title
 * @param {Step} step
 * @param {{ quiet: boolean }} options
 * @returns {Promise<boolean>} whether it passed
 */
async function runStep(title, step, options) {
  console.log(`== ${title} started`);
  const start = performance.now();
  let passed = true;
  try {
    process.stdout.write((await step(options)) ?? '');
  } catch (error) {
    console.log(error instanceof Failure ? error.message : error);
    passed = false;
  }
  const seconds = Math.round((performance.now() - start) / 1000);
  console.log(`== ${title} ${passed ? 'passed' : 'FAILED'} in ${seconds} s`);
  return passed;
}

/**
 * Runs all the steps of some checks, so that one run shows every problem.
 * @param {string[]} names
 * @param {{ alone: boolean }} options whether nothing else is running
 * @returns {Promise<string[]>} the titles of the steps that failed
 */
async function runChecks(names, { alone }) {
  const steps = names.flatMap((name) =>
    Object.entries(CHECKS[name].steps).map(([part, step]) => ({ title: `${name}: ${part}`, step })),
  );
  const quiet = !alone || steps.length > 1;
  /** @type {string[]} */
  const failed = [];
  await inParallel(steps, async ({ title, step }) => {
    if (!(await runStep(title, step, { quiet }))) {
      failed.push(title);
    }
  });
  return failed;
}

await main(async () => {
  const all = Object.keys(CHECKS);
  const names = process.argv.length > 2 ? [...new Set(process.argv.slice(2))] : all;
  const unknown = names.find((name) => !all.includes(name));
  if (unknown !== undefined) {
    throw new Failure(`There is no check called "${unknown}". Choose from: ${all.join(', ')}.`);
  }
  const needsBrowser = names.some((name) => CHECKS[name].needsBrowser);
  const native = names.filter((name) => CHECKS[name].isNative);
  const others = names.filter((name) => !CHECKS[name].isNative);
  const tools = names.flatMap((name) => CHECKS[name].tools ?? []);
  if (others.length > 0) {
    tools.push(TOOLS.zopfli);
  }
  await setUpC({ tools: needsBrowser ? [...tools, ...browserTools()] : tools });

  // Installing and building leave a core idle much of the time, which the native checks take.
  const [failed] = await Promise.all([
    runChecks(native, { alone: others.length === 0 }),
    others.length > 0 && run(process.execPath, ['npm/build.js']),
  ]);
  if (needsBrowser) {
    await installBrowser();
  }
  failed.push(...(await runChecks(others, { alone: true })));
  if (failed.length > 0) {
    throw new Failure(`\nFailed: ${failed.join(', ')}`);
  }
});
