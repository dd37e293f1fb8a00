// Evaluates what is typed into the console, with the verbs in scope.
import { parse, type Program } from 'acorn';
import type { World } from 'stoa-ecs';
import type { Requests } from '../protocol.js';
import { format } from './format.js';
import { declare, moduleUrl } from './modules.js';
import { declaredBy } from './names.js';
import { since } from './writes.js';

/** The variables that are globals, which lets later lines assign to them. */
const globals = new Set<string>();
/** Those whose names the worker or the console uses. Only later lines see them, as constants. */
const shadows: Record<string, unknown> = {};

const SYNTAX = { ecmaVersion: 'latest', sourceType: 'module' } as const;

/** A module that exports what the code declares, and by default the value of its last expression. */
function exportAll(code: string, { body }: Program): string {
  const statements = body.map((statement) => {
    const text = code.slice(statement.start, statement.end);
    if (/^(Variable|Function|Class)Declaration$/.test(statement.type)) return `export ${text}`;
    if (statement.type !== 'ExpressionStatement' || statement !== body.at(-1)) return text;
    return `export default (${text.replace(/;$/, '')})`;
  });
  return statements.join(';\n');
}

/** Runs some statements, keeps their variables for later ones, and returns the result as text. */
export async function evaluate(world: World, request: Requests['evaluate']): Promise<string> {
  const scope = {
    world,
    selected: request.selected,
    query: world.query.bind(world),
    first: world.first.bind(world),
    get: world.get.bind(world),
    set: world.set.bind(world),
    since: (name: string) => since(world, name),
  };
  // As in a browser's console, braces around the whole are an object and not a block.
  const code = /^\{.*\}$/s.test(request.code) ? `(${request.code})` : request.code;
  const program = parse(code, SYNTAX);
  const given: Record<string, unknown> = { ...scope, ecs: scope, ...shadows };
  const isTaken = (name: string) => name in scope || name === 'ecs' || name in globalThis;
  for (const name of program.body.flatMap(declaredBy)) delete given[name];
  const url = moduleUrl(declare(given) + exportAll(code, program));
  try {
    const { default: result, ...declared } = await import(url);
    for (const [name, value] of Object.entries(declared)) {
      if (!isTaken(name)) globals.add(name);
      Object.assign(globals.has(name) ? globalThis : shadows, { [name]: value });
    }
    return format(result);
  } finally {
    URL.revokeObjectURL(url);
  }
}
