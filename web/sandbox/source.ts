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

/** A function, a string or a template, any of which might be the code of a kernel. */
export interface Snippet {
  file: string;
  /** Its text as written and as it reads. A template has a piece on each side of a `${…}`. */
  pieces: { start: number; raw: string; value: string }[];
  /** What is called by the innermost call around it. */
  callee?: Node;
}

/** What is known about the running project. */
export const source = {
  files: {} as Files,
  /** The name of each script, by the address that stack traces show for it. */
  namesByUrl: new Map<string, string>(),
  snippets: [] as Snippet[],
};

/** The line and column, from 1, of an offset into a file. */
export function placeAt(file: string, offset: number): Place {
  const lines = source.files[file].slice(0, offset).split('\n');
  return { file, line: lines.length, column: lines[lines.length - 1].length + 1 };
}

/** The offset into its file of a place. */
export function offsetAt({ file, line, column }: Place): number {
  const before = source.files[file].split('\n').slice(0, line - 1);
  return before.reduce((sum, text) => sum + text.length + 1, column - 1);
}

/** An error at a node of a script. */
export function errorAt(file: string, node: Node, message: string): PlacedError {
  return new PlacedError(message, placeAt(file, node.start));
}

/** The text that a kernel would get from a node, if it would get any. */
function piecesOf(code: string, node: AnyNode): Snippet['pieces'] {
  const { start, end } = node;
  if (node.type === 'TemplateLiteral') {
    return node.quasis.map((quasi) => ({
      start: quasi.start,
      raw: code.slice(quasi.start, quasi.end),
      value: quasi.value.cooked ?? '',
    }));
  }
  if (node.type === 'Literal' && typeof node.value === 'string') {
    return [{ start: start + 1, raw: code.slice(start + 1, end - 1), value: node.value }];
  }
  // The source of a method begins with its name.
  const isMethod = node.type === 'MethodDefinition' || (node.type === 'Property' && node.method);
  if (!isMethod && !node.type.includes('Function')) return [];
  const raw = code.slice(start, end);
  return [{ start, raw, value: raw }];
}

function noteSnippets(file: string, node: AnyNode, outerCallee?: Node): void {
  const callee = node.type === 'CallExpression' ? node.callee : outerCallee;
  const pieces = piecesOf(source.files[file], node);
  if (pieces.some(({ value }) => value !== '')) source.snippets.push({ file, pieces, callee });
  for (const child of Object.values(node).flat()) {
    if (typeof child?.type === 'string') noteSnippets(file, child, callee);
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
