// Builds the fuzz targets with Clang and runs them side by side: `npm run fuzz -- 60 save diff`.
import { join } from 'node:path';
import { compile, configure } from './cmake.js';
import { setUpC } from './setup.js';
import { Failure, findProgram, main, ROOT, run } from './shell.js';

const TREE = 'build/fuzz';
const TARGETS = ['scene', 'prefab', 'save', 'kernel', 'snapshot', 'diff'];

/**
 * Runs one target on its corpus, which grows from run to run.
 * @param {string} name
 * @param {string} seconds
 * @returns {Promise<boolean>} whether it found nothing
 */
async function fuzz(name, seconds) {
  const limits = [`-max_total_time=${seconds}`, '-max_len=4096', '-len_control=0', '-timeout=20'];
  const flags = ['-mutate_depth=2', '-verbosity=0', '-print_final_stats=1'];
  const files = [`-artifact_prefix=${TREE}/${name}-`, `${TREE}/corpus/${name}`];
  try {
    const program = join(ROOT, TREE, `fuzz_${name}`);
    const output = await run(program, [...limits, ...flags, ...files], { quiet: true });
    console.log(`${name}: no fault in ${/executed_units: (\d+)/.exec(output)?.[1]} inputs`);
    return true;
  } catch (error) {
    console.error(`${name}: ${String(error)}`);
    return false;
  }
}

await main(async () => {
  const [seconds = '600', ...chosen] = process.argv.slice(2);
  if (!/^[1-9]\d*$/.test(seconds) || chosen.some((name) => !TARGETS.includes(name))) {
    throw new Failure(`Give a number of seconds, and then any of: ${TARGETS.join(', ')}.`);
  }
  if (!findProgram('clang')) {
    throw new Failure('Fuzzing needs Clang and its sanitizer runtime. Install them first.');
  }
  await setUpC();
  const options = ['-DCMAKE_C_COMPILER=clang', '-DCMAKE_BUILD_TYPE=RelWithDebInfo'];
  await configure(TREE, { options: [...options, '-DSTOA_FUZZ=ON'] });
  await compile(TREE, ['all']);
  const names = chosen.length > 0 ? chosen : TARGETS;
  const results = await Promise.all(names.map((name) => fuzz(name, seconds)));
  if (results.includes(false)) {
    throw new Failure(`The input of each fault is in ${TREE}.`);
  }
});
