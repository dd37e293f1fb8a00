// Parses the project's scripts, and remembers where each file, function and string is.
import { type AnyNode, type Node, parse, type Program } from 'acorn';
import type { Files, Place } from '../protocol.js';

/** A mistake whose place is known. */
export class PlacedError extends Error {
  constructor(
    message: string,
    readonly place: Place,
  ) {
    super(message);
  }
}

/** What is known about the running project. */
export const source = {
  files: {} as Files,
  /** The name of each script, by the address that stack traces show for it. */
  namesByUrl: new Map<string, string>(),
  /** Every function, string and template, since any might be the code of a kernel. */
  snippets: [] as { file: string; start: number; text: string }[],
};

/** The line and column, from 1, of an offset into a file. */
export function placeAt(file: string, offset: number): Place {
  const lines = source.files[file].slice(0, offset).split('\n');
  return { file, line: lines.length, column: lines[lines.length - 1].length + 1 };
}

/** An error at a node of a script. */
export function errorAt(file: string, node: Node, message: string): PlacedError {
  return new PlacedError(message, placeAt(file, node.start));
}

/** Where the text that a kernel would get from a node starts and ends, if it would get any. */
function rangeOf(node: AnyNode): [number, number] | undefined {
  const { start, end } = node;
  if (node.type === 'Literal' && typeof node.value === 'string') return [start + 1, end - 1];
  // The source of a method begins with its name.
  const isMethod = node.type === 'MethodDefinition' || (node.type === 'Property' && node.method);
  const isCode = isMethod || node.type === 'TemplateElement' || node.type.includes('Function');
  return isCode ? [start, end] : undefined;
}

function noteSnippets(file: string, node: AnyNode): void {
  const range = rangeOf(node);
  if (range) {
    source.snippets.push({ file, start: range[0], text: source.files[file].slice(...range) });
  }
  for (const child of Object.values(node).flat()) {
    if (typeof child?.type === 'string') noteSnippets(file, child);
  }
}

/** Parses a script. Engines give no line for a syntax error in an imported module; this does. */
export function parseScript(file: string): Program {
  const code = source.files[file];
  try {
    const program = parse(code, { ecmaVersion: 'latest', sourceType: 'module' });
    noteSnippets(file, program);
    return program;
  } catch (error) {
    const { message, pos } = error as SyntaxError & { pos: number };
    const withoutPlace = message.replace(/ \(\d+:\d+\)$/, '');
    throw new PlacedError(`SyntaxError: ${withoutPlace}`, placeAt(file, pos));
  }
}
