// Finds and runs programs for the other scripts, and reports their failures in one line.
import { spawn } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** The root of the checkout. Programs run there unless told otherwise. */
export const ROOT = fileURLToPath(new URL('..', import.meta.url));

const WINDOWS = process.platform === 'win32';

/** A failure whose message says it all, so that no stack is printed. */
export class Failure extends Error {}

/**
 * The full path of the first of these programs that is on PATH.
 * @param {...string} names
 */
export function findProgram(...names) {
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  const suffixes = WINDOWS ? ['.exe', '.bat', '.cmd'] : [''];
  return names
    .flatMap((name) => suffixes.map((suffix) => name + suffix))
    .flatMap((file) => folders.map((folder) => join(folder, file)))
    .find((path) => existsSync(path));
}

/**
 * The files below a folder of the checkout whose names match, relative to the root.
 * @param {string} folder
 * @param {RegExp} pattern
 */
export function findFiles(folder, pattern) {
  if (!existsSync(join(ROOT, folder))) {
    return [];
  }
  return readdirSync(join(ROOT, folder), { recursive: true, encoding: 'utf8' })
    .filter((file) => pattern.test(file) && !file.includes('node_modules'))
    .map((file) => join(folder, file))
    .sort();
}

/**
 * Runs a program to its end. With `quiet`, its output appears only in the failure's message.
 * @param {string} program
 * @param {string[]} args
 * @param {{ cwd?: string, env?: NodeJS.ProcessEnv, quiet?: boolean }} [options]
 * @returns {Promise<string>} the output, if `quiet`
 */
export function run(program, args, { cwd = ROOT, env = {}, quiet = false } = {}) {
  // npm and emcmake are batch files on Windows, and only a shell starts those.
  const shell = WINDOWS && /\.(bat|cmd)$/.test(findProgram(program) ?? '');
  const child = spawn(program, shell ? args.map((arg) => `"${arg}"`) : args, {
    cwd,
    shell,
    env: { ...process.env, ...env },
    stdio: quiet ? ['ignore', 'pipe', 'pipe'] : 'inherit',
  });
  let output = '';
  for (const stream of [child.stdout, child.stderr]) {
    stream?.setEncoding('utf8').on('data', (text) => {
      output += String(text);
    });
  }
  return new Promise((resolve, reject) => {
    child.on('error', (error) => {
      reject(new Failure(`Could not start ${program}: ${error.message}`));
    });
    child.on('close', (status, signal) => {
      if (status === 0) {
        resolve(output);
        return;
      }
      const command = [program, ...args.slice(0, 4)].join(' ');
      reject(new Failure(`${output}Failed (${signal ?? status}): ${command}`));
    });
  });
}

/**
 * Runs a script from node_modules with the Node that runs this one. Installing Emscripten can put
 * an older `node` on PATH.
 * @param {string} script
 * @param {string[]} args
 * @param {{ quiet?: boolean }} [options]
 */
export function runPackage(script, args, options) {
  // Compilers and linters make much short-lived garbage, and are quicker with more room for it.
  const engine = '--max-semi-space-size=128';
  return run(process.execPath, [engine, join('node_modules', script), ...args], options);
}

/**
 * Works through the items in order, on as many at a time as there are cores.
 * @template Item
 * @param {Item[]} items
 * @param {(item: Item) => Promise<void>} work
 */
export async function inParallel(items, work) {
  const remaining = items.values();
  async function takeTurns() {
    for (const item of remaining) {
      await work(item);
    }
  }
  await Promise.all(Array.from({ length: availableParallelism() }, takeTurns));
}

/**
 * Runs the body of a script, turning a Failure into its message and a failing exit status.
 * @param {() => Promise<void>} body
 */
export async function main(body) {
  try {
    await body();
  } catch (error) {
    if (!(error instanceof Failure)) {
      throw error;
    }
    console.error(error.message);
    process.exitCode = 1;
  }
}
