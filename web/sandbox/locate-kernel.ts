// Finds a kernel's mistake in the project. Its error counts lines within the function or the string
// that the library was given, so this notes what that was, and where the project spells it.
import { EcsError, World } from 'stoa-ecs';
import type { Place } from '../protocol.js';
import { offsetAt, placeAt, type Snippet, source } from './source.js';

const QUOTE_INDENT = 2;

/** For each error of a kernel, its code and the functions that it uses. */
const textsByError = new WeakMap<EcsError, string[]>();

/** Has `world.kernel` note what it was given whenever it fails. */
export function watchKernels(): void {
  const { kernel } = World.prototype;
  World.prototype.kernel = function (this: World, ...given: [{ code: unknown; use?: object }]) {
    try {
      return Reflect.apply(kernel, this, given);
    } catch (error) {
      if (error instanceof EcsError && error.code === 'ECS_KERNEL') {
        const [{ code, use = {} }] = given;
        const functions = Object.values(use).filter((value) => typeof value === 'function');
        textsByError.set(error, [code, ...functions].map(String));
      }
      throw error;
    }
  };
}

/** The offset of an error in a text, if that is the text which the error quotes over its caret. */
function offsetInText(
  { message, line = 1, column = 1 }: EcsError,
  text: string,
): number | undefined {
  const [, excerpt, caret] = message.split('\n').map((quote) => [...quote.slice(QUOTE_INDENT)]);
  if (!excerpt || !caret || column < caret.length) return undefined;
  const lines = text.split('\n');
  const characters = [...(lines[line - 1] ?? '').replaceAll('\t', ' ')];
  const quoted = characters.slice(column - caret.length).join('');
  if (!quoted.startsWith(excerpt.join(''))) return undefined;
  return [...lines.slice(0, line - 1), characters.slice(0, column - 1).join('')].join('\n').length;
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

/** The place of a kernel's error, unless several could be meant. `call` is where it was thrown. */
export function locateInKernel(error: EcsError, call: Place | undefined): Place | undefined {
  const isArgument = ({ file, callee }: Snippet) =>
    file === call?.file && callee && callee.start <= offsetAt(call) && offsetAt(call) <= callee.end;
  const found = (textsByError.get(error) ?? []).flatMap((text) => {
    const offset = offsetInText(error, text);
    if (offset === undefined) return [];
    return source.snippets.flatMap((snippet) => {
      const starts = align(snippet, text);
      return starts ? [{ snippet, place: placeIn(snippet, starts, offset) }] : [];
    });
  });
  const likeliest = found.length > 1 ? found.filter(({ snippet }) => isArgument(snippet)) : found;
  return likeliest.length === 1 ? likeliest[0].place : undefined;
}
