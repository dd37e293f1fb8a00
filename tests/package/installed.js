// One project that has installed the packed tarball, shared by all the tests of the package.
import assert from 'node:assert/strict';
import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ROOT, run } from '../../npm/shell.js';
import { assertExampleRows, createProject, packTarball } from '../support/project.js';

/** The path of the tarball. */
export const tarball = await packTarball();

/** The project's folder, with the example and the files of ./project. */
export const project = await createProject(tarball);
cpSync(new URL('project', import.meta.url), project, { recursive: true });

/** The text of a file of the project. */
export function read(file) {
  return readFileSync(join(project, file), 'utf8');
}

/** Adds a file to the project. */
export function write(file, contents) {
  mkdirSync(dirname(join(project, file)), { recursive: true });
  writeFileSync(join(project, file), contents);
}

/** Runs Node in the project, and returns all that it printed, warnings included. */
export function runNode(...args) {
  return run(process.execPath, args, { cwd: project, quiet: true, env: { FORCE_COLOR: '0' } });
}

/** With this, Node resolves and loads as it did before 20.19. */
export const WITHOUT_REQUIRE_ESM = process.features.require_module
  ? ['--no-experimental-require-module']
  : [];

/** Runs a CommonJS script and parses what it prints, so that any warning fails the test. */
export async function evaluate(script, flags = []) {
  write('script.cjs', `const print = (value) => console.log(JSON.stringify(value));\n${script}`);
  const output = await runNode(...flags, 'script.cjs');
  assert.match(output, /^.*\n$/);
  return JSON.parse(output);
}

/** Runs a script of one of the checkout's development dependencies in the project. */
export function runTool(script, ...args) {
  return runNode(join(ROOT, 'node_modules', script), ...args);
}

/** Checks what game.js gave, and whether its kernel was compiled or interpreted. */
export function assertPlayed(result, { compiled = true } = {}) {
  assertExampleRows(result.rows);
  assert.equal(result.compiled, compiled);
}
