// Installs the programs that are missing from PATH, through apt.
import { existsSync, readFileSync } from 'node:fs';
import { Failure, findProgram, run } from './shell.js';

/** @typedef {{ programs: string[], packages: string[] }} Tool Any one of `programs` will do. */

/** @satisfies {Record<string, Tool>} */
export const TOOLS = {
  cmake: { programs: ['cmake'], packages: ['cmake'] },
  builder: { programs: ['ninja', 'make'], packages: ['ninja-build'] },
  emscripten: { programs: ['emcmake'], packages: ['emscripten'] },
  zopfli: { programs: ['zopfli'], packages: ['zopfli'] },
  sourceUnpacker: { programs: ['dpkg-source'], packages: ['dpkg-dev'] },
  compiler: { programs: ['gcc'], packages: ['gcc', 'libc6-dev'] },
  clangFormat: { programs: ['clang-format'], packages: ['clang-format'] },
  clangTidy: { programs: ['clang-tidy'], packages: ['clang-tidy'] },
  git: { programs: ['git'], packages: ['git'] },
  // The whole browser draws its own toolbars even when headless, and takes twice as long.
  chromium: { programs: ['chromium-headless-shell'], packages: ['chromium-headless-shell'] },
  firefox: { programs: ['firefox-esr'], packages: ['firefox-esr'] },
};

/**
 * A field of /etc/os-release.
 * @param {string} name
 */
export function systemRelease(name) {
  const text = existsSync('/etc/os-release') ? readFileSync('/etc/os-release', 'utf8') : '';
  return new RegExp(`^${name}="?([^"\n]+)`, 'm').exec(text)?.[1];
}

/**
 * Makes sure that the tools are on PATH.
 * @param {Tool[]} tools
 * @param {boolean} maySudo false in an install hook, where nobody expects a password prompt
 */
export async function installTools(tools, maySudo) {
  const missing = tools.filter((tool) => !findProgram(...tool.programs));
  if (missing.length === 0) {
    return;
  }
  const names = missing.map((tool) => tool.programs.join(' or ')).join(', ');
  if (!findProgram('apt-get')) {
    throw new Failure(`Stoa needs these programs on PATH: ${names}. Install them and try again.`);
  }

  const packages = missing.flatMap((tool) => tool.packages);
  const install = ['install', '-y', '--no-install-recommends', '--no-remove', ...packages];
  const isRoot = process.getuid?.() === 0;
  if (!isRoot && !(maySudo && findProgram('sudo'))) {
    throw new Failure(
      `Stoa needs ${names}. Run this line, then try again:\n\n` +
        `  sudo apt-get update && sudo apt-get ${install.join(' ')}\n`,
    );
  }

  console.error(`Installing with ${isRoot ? '' : 'sudo '}apt-get: ${packages.join(', ')}`);
  /** @param {string[]} args */
  const apt = (args) => {
    const command = ['DEBIAN_FRONTEND=noninteractive', 'apt-get', '-q', ...args];
    return isRoot ? run('env', command) : run('sudo', ['env', ...command]);
  };
  // One unreachable repository fails the update, though the others may have all we need.
  await apt(['update']).catch(() => {
    console.error('Some package lists could not be updated; trying with the others.');
  });
  await apt(['-o', 'DPkg::Lock::Timeout=120', ...install]);
}
