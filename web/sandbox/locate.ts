// Works out which line of which file an error is about.
import { EcsError } from 'stoa-ecs';
import type { Place } from '../protocol.js';
import { locateInDocuments } from './locate-document.js';
import { placeAt, PlacedError, source } from './source.js';

const QUOTE_INDENT = 2;

/** The innermost frame of a stack that is in one of the project's scripts. */
function locateInStack(stack = ''): Place | undefined {
  for (const [, url, line, column] of stack.matchAll(/(blob:[^\s()]+):(\d+):(\d+)/g)) {
    const file = source.namesByUrl.get(url);
    if (file) return { file, line: Number(line), column: Number(column) };
  }
  return undefined;
}

/**
 * A kernel's error counts lines within one function or string, and quotes the line over a caret.
 * That gives the place, unless two pieces of code read alike there.
 */
function locateInKernel({ message, line = 1, column = 1 }: EcsError): Place | undefined {
  const [, excerpt, caret] = message.split('\n').map((text) => [...text.slice(QUOTE_INDENT)]);
  if (!excerpt || !caret) return undefined;
  const places = new Map<string, Place>();
  for (const { file, start, text } of source.snippets) {
    const lines = text.split('\n');
    const characters = [...(lines[line - 1] ?? '').replaceAll('\t', ' ')];
    const quoted = characters.slice(column - caret.length).join('');
    if (column < caret.length || !quoted.startsWith(excerpt.join(''))) continue;
    const before = [...lines.slice(0, line - 1), characters.slice(0, column - 1).join('')];
    const offset = start + before.join('\n').length;
    places.set(`${file}:${offset}`, placeAt(file, offset));
  }
  return places.size === 1 ? [...places.values()][0] : undefined;
}

/** The place of an error, if it has one. */
export function locate(error: unknown): Place | undefined {
  if (error instanceof PlacedError) return error.place;
  if (error instanceof EcsError) {
    const place = error.code === 'ECS_KERNEL' ? locateInKernel(error) : locateInDocuments(error);
    if (place) return place;
  }
  return error instanceof Error ? locateInStack(error.stack) : undefined;
}
