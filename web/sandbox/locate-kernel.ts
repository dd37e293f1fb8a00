// Finds a kernel's mistake in the project. Its error has the text of the function or the string that
// is at fault and a line in that, which leaves only the question of where the project spells it.
import type { EcsError } from 'stoa-ecs';
import type { Place } from '../protocol.js';
import { offsetAt, placeAt, type Snippet, source } from './source.js';

/** The library counts columns in whole characters. */
function offsetInText(text: string, { line = 1, column = 1 }: EcsError): number {
  const lines = text.split('\n');
  const start = [...(lines[line - 1] ?? '')].slice(0, column - 1).join('');
  return [...lines.slice(0, line - 1), start].join('\n').length;
}

/** Where each piece of a snippet starts in a text, if the snippet can have made that text. */
function align({ pieces }: Snippet, text: string): number[] | undefined {
  const starts: number[] = [];
  let end = 0;
  for (const [at, { value }] of pieces.entries()) {
    const isLast = at === pieces.length - 1;
    const start = isLast ? text.length - value.length : text.indexOf(value, end);
    if (start < end || (at === 0 && start > 0) || !text.startsWith(value, start)) return undefined;
    starts.push(start);
    end = start + value.length;
  }
  return starts;
}

/** A mistake in what a `${…}` gave is placed at that. */
function placeIn({ file, pieces }: Snippet, starts: number[], offset: number): Place {
  const at = starts.filter((start) => start <= offset).length - 1;
  const { start, raw, value } = pieces[at];
  const within = offset - starts[at];
  if (raw === value) return placeAt(file, start + Math.min(within, raw.length));
  const characters = raw.match(/\\(x..|u\w{4}|.)|\r?[^]/gs) ?? [];
  return placeAt(file, start + characters.slice(0, within).join('').length);
}

/** Whether a snippet is among the arguments of the call at a place. */
function isArgumentAt({ file, callee }: Snippet, call: Place | undefined): boolean {
  if (file !== call?.file || !callee) return false;
  const offset = offsetAt(call);
  return callee.start <= offset && offset <= callee.end;
}

/** The place of a kernel's error, unless several could be meant. `call` is where it was thrown. */
export function locateInKernel(error: EcsError, call: Place | undefined): Place | undefined {
  const text = error.source;
  if (text === undefined) return undefined;
  const found = source.snippets.flatMap((snippet) => {
    const starts = align(snippet, text);
    return starts ? [{ snippet, starts }] : [];
  });
  const likeliest =
    found.length > 1 ? found.filter(({ snippet }) => isArgumentAt(snippet, call)) : found;
  if (likeliest.length !== 1) return undefined;
  const [{ snippet, starts }] = likeliest;
  return placeIn(snippet, starts, offsetInText(text, error));
}
