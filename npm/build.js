// Sets up and builds the package into dist/, and its validating twin into build/debug/.
//   --quick          leave out the type check and the declarations, and deflate the core less well
//   --install-hook   for npm's `prepare`: never call sudo, and build only what is published
import { parseArgs } from 'node:util';
import { bundle, emitDeclarations } from './bundle.js';
import { installPackages, setUpC } from './setup.js';
import { main } from './shell.js';
import { TOOLS } from './tools.js';
import { buildWasm } from './wasm.js';

const { values: flags } = parseArgs({
  options: { quick: { type: 'boolean' }, 'install-hook': { type: 'boolean' } },
});

/** Before version 11, `npm pack --ignore-scripts` runs `prepare` all the same. */
function isUnwanted() {
  const { npm_command: command, npm_config_ignore_scripts: ignoreScripts } = process.env;
  return command === 'pack' && ignoreScripts === 'true';
}

await main(async () => {
  if (isUnwanted()) {
    return;
  }
  const forDevelopment = !flags['install-hook'];
  await setUpC({ tools: flags.quick ? [] : [TOOLS.zopfli], maySudo: forDevelopment });
  await installPackages();
  await buildWasm({ forDevelopment });
  await bundle('dist', 'stoa', { smallest: !flags.quick });
  if (forDevelopment) {
    await bundle('build/debug', 'stoa_validating');
  }
  if (!flags.quick) {
    await emitDeclarations();
  }
});
