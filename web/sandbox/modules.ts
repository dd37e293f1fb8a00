// Runs the project's scripts as real modules, with their imports pointed at blobs.
import type { ImportDeclaration, Literal } from 'acorn';
import * as stoa from 'stoa-ecs';
import 'stoa-ecs/ambient';
import type { Files } from '../protocol.js';
import { recordingComponent } from './events.js';
import * as playground from './playground.js';
import { errorAt, parseScript, source } from './source.js';
import { recordingCreatePool } from './threads.js';

const PACKAGES = new Map<string, object>([
  ['stoa-ecs', { ...stoa, component: recordingComponent }],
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

/** The address of each script; undefined while its own imports are being linked. */
const linked = new Map<string, string | undefined>();

function checkNames(file: string, declaration: ImportDeclaration, exported: object): void {
  for (const specifier of declaration.specifiers) {
    if (specifier.type === 'ImportNamespaceSpecifier') continue;
    const imported = specifier.type === 'ImportSpecifier' ? specifier.imported : undefined;
    const name = imported?.type === 'Identifier' ? imported.name : (imported?.value ?? 'default');
    if (!Object.hasOwn(exported, String(name))) {
      throw errorAt(file, specifier, `${declaration.source.raw} exports no "${name}".`);
    }
  }
}

function resolve(file: string, specifier: Literal): string {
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

function link(file: string): string {
  linked.set(file, undefined);
  let code = source.files[file];
  // From the end, so that earlier offsets stay true. No line moves.
  for (const statement of parseScript(file).body.reverse()) {
    if (!('source' in statement) || !statement.source) continue;
    const { start, end, value } = statement.source;
    const exported = PACKAGES.get(String(value));
    if (exported && statement.type === 'ImportDeclaration') checkNames(file, statement, exported);
    const url = exported
      ? moduleUrl(`export ${declare(exported)}`)
      : resolve(file, statement.source);
    code = code.slice(0, start) + JSON.stringify(url) + code.slice(end);
  }
  const url = moduleUrl(code);
  linked.set(file, url);
  source.namesByUrl.set(url, file);
  return url;
}

/** Runs main.js to its end. */
export async function runProject(files: Files): Promise<void> {
  source.files = files;
  // V8 keeps ten frames, which can all be the library's.
  Error.stackTraceLimit = 50;
  await import(link('main.js'));
}
