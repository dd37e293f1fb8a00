// Works out which line of which file an error is about.
import { EcsError } from 'stoa-ecs';
import type { Place } from '../protocol.js';
import { locateInDocument } from './locate-document.js';
import { locateInKernel } from './locate-kernel.js';
import { PlacedError, source } from './source.js';

/** The innermost frame of a stack that is in one of the project's scripts. */
function locateInStack(stack = ''): Place | undefined {
  for (const [, url, line, column] of stack.matchAll(/(blob:[^\s()]+):(\d+):(\d+)/g)) {
    const file = source.namesByUrl.get(url);
    if (file) return { file, line: Number(line), column: Number(column) };
  }
  return undefined;
}

/** The place of an error, if it has one. */
export function locate(error: unknown): Place | undefined {
  if (error instanceof PlacedError) return error.place;
  const call = error instanceof Error ? locateInStack(error.stack) : undefined;
  if (!(error instanceof EcsError)) return call;
  return locateInKernel(error, call) ?? locateInDocument(error) ?? call;
}
