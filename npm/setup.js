// Gets a checkout ready to build. Like all that it imports, it needs nothing but Node.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fetchCjson, needsCjson } from './cjson.js';
import { ROOT, run } from './shell.js';
import { installTools, TOOLS } from './tools.js';

/** Whether every dev dependency is installed at the version in the lock file. */
function hasPackages() {
  /** @param {string} path */
  const read = (path) => JSON.parse(readFileSync(join(ROOT, path), 'utf8'));
  const locked = read('package-lock.json').packages;
  return Object.keys(read('package.json').devDependencies).every((name) => {
    const folder = `node_modules/${name}`;
    const manifest = `${folder}/package.json`;
    return existsSync(join(ROOT, manifest)) && read(manifest).version === locked[folder]?.version;
  });
}

/** Installs the dev dependencies, unless they are there. */
export async function installPackages() {
  if (hasPackages()) {
    return;
  }
  console.error('Installing the npm packages in package-lock.json');
  // Without scripts, `prepare` does not start a second build. The other flags undo settings that
  // an outer npm command passes down through the environment.
  await run('npm', ['ci', '--ignore-scripts', '--include=dev', '--no-dry-run', '--no-global']);
}

/**
 * Installs whatever compiling the C lacks, and says so. With nothing missing it starts no program.
 * @param {{ tools?: import('./tools.js').Tool[], maySudo?: boolean }} [options] `tools` are
 *   installed along with the build's own
 */
export async function setUpC({ tools = [], maySudo = true } = {}) {
  const fetching = needsCjson();
  const buildTools = [TOOLS.cmake, TOOLS.builder, TOOLS.emscripten];
  const fetchTools = fetching ? [TOOLS.sourceUnpacker] : [];
  await installTools([...buildTools, ...fetchTools, ...tools], maySudo);
  if (fetching) {
    await fetchCjson();
  }
}
