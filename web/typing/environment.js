// Gathers, at build time, the settings and the declarations that a project is checked against.
import { readdirSync, readFileSync } from 'node:fs';
import { basename, join, posix } from 'node:path';
import ts from 'typescript';
import { ROOT } from '../../npm/shell.js';

const DIST = join(ROOT, 'dist');
const PLAYGROUND = 'web/sandbox/playground';
/** The entries of the package that the sandbox has, and their files in dist. */
const ENTRIES = {
  'stoa-ecs': 'index.d.ts',
  'stoa-ecs/ambient': 'ambient.d.ts',
  'stoa-ecs/threads': 'threads.d.ts',
};

/** @typedef {[path: string, text: string]} File */

/** The settings that the demos are checked with, less what is about this repository or Node. */
function demoOptions() {
  const folder = join(ROOT, 'web/demos');
  const { config } = ts.readConfigFile(join(folder, 'tsconfig.json'), ts.sys.readFile);
  const { options } = ts.parseJsonConfigFileContent(config, ts.sys, folder);
  return { ...options, types: [], rootDirs: undefined, paths: undefined, pathsBasePath: undefined };
}

/** @returns {File[]} */
function packageDeclarations() {
  const types = readdirSync(join(DIST, 'types'), { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith('.d.ts'))
    .map((file) => `types/${file.replaceAll('\\', '/')}`);
  return [...Object.values(ENTRIES), ...types].map((file) => [
    `/dist/${file}`,
    readFileSync(join(DIST, file), 'utf8'),
  ]);
}

/**
 * The declarations of the module `playground`, and of the modules that those mention.
 * @param {ts.Program} program
 * @returns {File[]}
 */
function playgroundDeclarations(program) {
  const modules = new Set([PLAYGROUND]);
  /** @type {File[]} */
  const files = [];
  for (const module of modules) {
    const source = program.getSourceFile(join(ROOT, `${module}.ts`));
    let text = '';
    if (source) program.emit(source, (_, emitted) => (text = emitted));
    if (!text) throw new Error(`The declarations of ${module}.ts could not be generated.`);
    files.push([`/${module}.d.ts`, text]);
    for (const { fileName } of ts.preProcessFile(text).importedFiles) {
      if (fileName.startsWith('.')) modules.add(posix.join(module, '..', fileName).slice(0, -3));
    }
  }
  return files;
}

/**
 * The files of TypeScript's own library that the settings lead to.
 * @param {ts.Program} program
 * @returns {File[]}
 */
function libraryDeclarations(program) {
  return program
    .getSourceFiles()
    .filter((source) => program.isSourceFileDefaultLibrary(source))
    .map(({ fileName, text }) => [`/lib/${basename(fileName)}`, text]);
}

/**
 * Needs the package to have been built.
 * @returns {import('./protocol.js').Environment}
 */
export function gatherEnvironment() {
  const options = demoOptions();
  const host = ts.createCompilerHost(options);
  // Comments are copied as text, and parsing those of the DOM is slow.
  host.jsDocParsingMode = ts.JSDocParsingMode.ParseNone;
  const emitting = {
    ...options,
    noEmit: false,
    noCheck: true,
    strictNullChecks: true,
    declaration: true,
    emitDeclarationOnly: true,
  };
  const program = ts.createProgram([join(ROOT, `${PLAYGROUND}.ts`)], emitting, host);
  const paths = Object.entries(ENTRIES).map(([name, file]) => [name, [`/dist/${file}`]]);
  return {
    options: {
      ...options,
      paths: { ...Object.fromEntries(paths), playground: [`/${PLAYGROUND}.d.ts`] },
    },
    files: Object.fromEntries([
      ['/package.json', '{ "type": "module" }'],
      ...libraryDeclarations(program),
      ...packageDeclarations(),
      ...playgroundDeclarations(program),
    ]),
  };
}
