// Brings the package's declarations up to date. The quick build leaves them out, or as they were.
import { statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { emitDeclarations } from '../../npm/bundle.js';
import { findFiles, ROOT } from '../../npm/shell.js';

/** @type {Promise<void> | undefined} */
let emitting;

function areStale() {
  const written = statSync(join(ROOT, 'dist/index.d.ts'), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const sources = findFiles('bindings/ts', /\.ts$/);
  return sources.some((file) => statSync(resolve(ROOT, file)).mtimeMs > written);
}

/** Writes nothing after a full build, when tests may be reading dist. */
export async function refreshDeclarations() {
  if (areStale()) emitting ??= emitDeclarations().finally(() => (emitting = undefined));
  await emitting;
}
