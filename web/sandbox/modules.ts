// Runs the project's scripts as real modules, with their imports pointed at blobs.
import type { ExportNamedDeclaration, ImportDeclaration, Literal, Node } from 'acorn';
import * as stoa from 'stoa-ecs';
import 'stoa-ecs/ambient';
import type { Files } from '../protocol.js';
import { recordingComponent } from './events.js';
import { recordingCreateWorld } from './loop.js';
import { exportedBy, nameOf } from './names.js';
import * as playground from './playground.js';
import { errorAt, parseScript, source } from './source.js';
import { recordingCreatePool } from './threads.js';

const PACKAGES = new Map<string, object>([
  ['stoa-ecs', { ...stoa, component: recordingComponent, createWorld: recordingCreateWorld }],
  ['stoa-ecs/ambient', {}],
  ['stoa-ecs/threads', { createPool: recordingCreatePool }],
  ['playground', playground],
]);

/** What blobs need from this script, which they can reach only through a global. */
const shared: object[] = [];
Object.defineProperty(globalThis, Symbol.for('shared'), { value: shared });

/** A declaration, for a module, of a constant for each property of an object. */
export function declare(values: object): string {
  const index = shared.push(values) - 1;
  return `const { ${Object.keys(values).join(', ')} } = globalThis[Symbol.for('shared')][${index}];`;
}

/** An address from which the code can be imported. */
export function moduleUrl(code: string): string {
  return URL.createObjectURL(new Blob([code], { type: 'text/javascript' }));
}

interface Module {
  url: string;
  exports: string[];
}

/** Each script; undefined while its own imports are being linked. */
const linked = new Map<string, Module | undefined>();

/** Engines give no line for a name that is not exported; this does. */
function checkNames(
  file: string,
  statement: ImportDeclaration | ExportNamedDeclaration,
  { exports }: Module,
): void {
  for (const specifier of statement.specifiers) {
    if (specifier.type === 'ImportNamespaceSpecifier') continue;
    let name = 'default';
    if (specifier.type === 'ImportSpecifier') name = nameOf(specifier.imported);
    if (specifier.type === 'ExportSpecifier') name = nameOf(specifier.local);
    if (!exports.includes(name)) {
      throw errorAt(file, specifier, `${statement.source?.raw} exports no "${name}".`);
    }
  }
}

function resolve(file: string, specifier: Literal): Module {
  const values = PACKAGES.get(String(specifier.value));
  if (values) return { url: moduleUrl(`export ${declare(values)}`), exports: Object.keys(values) };
  const name = String(specifier.value).replace(/^\.\//, '');
  if (!name.endsWith('.js') || !Object.hasOwn(source.files, name)) {
    const choices = [...PACKAGES.keys()].join(', ');
    const cure = `Import ${choices} or a script of this project.`;
    throw errorAt(file, specifier, `There is no module ${specifier.raw}. ${cure}`);
  }
  if (linked.has(name) && !linked.get(name)) {
    throw errorAt(file, specifier, `${file} and ${name} import each other. Break the cycle.`);
  }
  return linked.get(name) ?? link(name);
}

/** Imports are hoisted, so one can move to the end, where its new address shifts no line or column. */
function redirect(code: string, { start, end }: Node, specifier: Node, url: string): string {
  const moved =
    code.slice(start, specifier.start) + JSON.stringify(url) + code.slice(specifier.end, end);
  const gap = `;${code.slice(start + 1, end).replace(/./g, ' ')}`;
  return `${code.slice(0, start)}${gap}${code.slice(end)}\n;${moved}`;
}

function link(file: string): Module {
  linked.set(file, undefined);
  let code = source.files[file];
  const exports: string[] = [];
  for (const statement of parseScript(file).body) {
    if (!('source' in statement) || !statement.source) {
      exports.push(...exportedBy(statement));
      continue;
    }
    const from = resolve(file, statement.source);
    if (statement.type !== 'ExportAllDeclaration') checkNames(file, statement, from);
    exports.push(...exportedBy(statement, from.exports));
    code = redirect(code, statement, statement.source, from.url);
  }
  const module = { url: moduleUrl(code), exports };
  linked.set(file, module);
  source.namesByUrl.set(module.url, file);
  return module;
}

/** Runs main.js to its end. */
export async function runProject(files: Files): Promise<void> {
  source.files = files;
  // V8 keeps ten frames, which can all be the library's.
  Error.stackTraceLimit = 50;
  await import(link('main.js').url);
}
