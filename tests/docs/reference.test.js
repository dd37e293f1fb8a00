// The API reference is current and complete, and shows nothing internal.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import * as stoa from 'stoa-ecs';
import { REFERENCE, referenceText } from '../../npm/reference.js';
import { findFiles, ROOT } from '../../npm/shell.js';
import { temporaryFolder } from '../support/project.js';

const page = readFileSync(REFERENCE, 'utf8');

/** The page for a module, given its text. */
function referenceOf(source) {
  const folder = temporaryFolder();
  const compilerOptions = { target: 'ES2022', lib: ['ES5'], types: [] };
  const options = {
    extends: [join(ROOT, 'typedoc.json')],
    name: 'sample',
    entryPoints: ['index.ts'],
    tsconfig: 'tsconfig.json',
  };
  writeFileSync(join(folder, 'index.ts'), source);
  writeFileSync(join(folder, 'tsconfig.json'), JSON.stringify({ compilerOptions }));
  writeFileSync(join(folder, 'typedoc.json'), JSON.stringify(options));
  return referenceText(join(folder, 'typedoc.json'));
}

test('docs/api.md is what the TSDoc gives', async () => {
  assert.ok(page === (await referenceText()), 'docs/api.md is stale. Run `npm run docs`.');
});

test('docs/api.md has every name that the package, t, math and a world have at run time', () => {
  const worldMembers = Object.getPrototypeOf(stoa.createWorld());
  const names = [stoa, stoa.t, stoa.math.f32, worldMembers].flatMap(Object.getOwnPropertyNames);
  const isListed = (name) => new RegExp(`^(#+ |\\| (<a .*?</a> )?\`)${name}\\b`, 'm').test(page);
  assert.deepEqual(
    names.filter((name) => !['constructor', 'internals'].includes(name) && !isListed(name)),
    [],
  );
});

test('an export or a public member without TSDoc is refused', async () => {
  const source = `
    export const bare = 1;
    /** A box. */
    export class Box {
      width = 0;
      /** Opens it. */
      open(): void {}
      close(): void {}
    }
    /** Some sizes. */
    export const sizes = Object.freeze({ small: 1 });`;
  await assert.rejects(
    referenceOf(source),
    /@internal: bare, sizes\.small, Box\.width, Box\.close$/,
  );
});

test('internal and private members, and the implementation of overloads, are left out', async () => {
  const text = await referenceOf(`
    /** A box. */
    export class Box {
      /** @internal */
      address = 0;
      private hidden = 0;
      #secret = 0;
      /** Opens it. */
      open(by?: number): void;
      open(by?: unknown): void {}
    }`);
  assert.match(text, /open\(by\?: number\): void;\n```\n\nOpens it\./);
  assert.doesNotMatch(text, /address|hidden|secret|unknown/);
});

test('the published declarations have no internal member', () => {
  const files = findFiles('dist', /\.d\.[cm]?ts$/);
  assert.ok(files.length > 0, 'There are no declarations. Run `npm run build`.');
  const leaking = files.filter((file) => readFileSync(join(ROOT, file)).includes('@internal'));
  assert.deepEqual(leaking, []);
});
