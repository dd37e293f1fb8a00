// The source text of a kernel and of its functions, which are compiled and never called.
import type { Core } from '../../core/core.js';
import { describe, EcsError } from '../../core/errors.js';
import { encodeText, mostBytes } from '../../core/text.js';

/** The text of a function, whatever its own `toString` says. `path` names it in errors. */
export function sourceOf(path: string, value: unknown, expected: string): string {
  const source = typeof value === 'function' ? Function.prototype.toString.call(value) : '';
  if (source !== '' && !/\{\s*\[native code\]\s*\}\s*$/.test(source)) return source;
  const actual = source === '' ? describe(value) : 'a native or bound one, which has no source';
  throw new EcsError('ECS_SHAPE', `${path} must be ${expected} or a function, not ${actual}.`, {
    path,
  });
}

/** Stages source text, and writes its address and its size in bytes to two fields. */
export function stageSource(
  core: Core,
  source: string,
  codeField: number,
  sizeField: number,
): void {
  const code = core.scratch.allocate(mostBytes(source));
  core.setWord(codeField, code);
  core.setWord(sizeField, encodeText(source, core.u8, code));
}
