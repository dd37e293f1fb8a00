// Shows TypeScript a project's scripts and the declarations as one file system, all in memory.
import ts from 'typescript';
import type { Files } from '../protocol.js';
import type { Environment } from './protocol.js';

const FOLDER = '/project';

/** Where TypeScript finds a script. */
export function pathOf(script: string): string {
  return `${FOLDER}/${script}`;
}

/** A language service, and the way to give it the project's current files. */
export function createProject({ options, files: declarations }: Environment): {
  service: ts.LanguageService;
  update(files: Files): void;
} {
  let scripts = new Map<string, string>();
  const readFile = (path: string): string | undefined => scripts.get(path) ?? declarations[path];
  const service = ts.createLanguageService({
    getCompilationSettings: () => options,
    getCurrentDirectory: () => FOLDER,
    getDefaultLibFileName: () => '/lib/lib.d.ts',
    getScriptFileNames: () => [...scripts.keys()],
    // A text is its own version, even if its file is removed and made again.
    getScriptVersion: (path) => scripts.get(path) ?? '',
    getScriptSnapshot(path) {
      const text = readFile(path);
      return text === undefined ? undefined : ts.ScriptSnapshot.fromString(text);
    },
    readFile,
    fileExists: (path) => readFile(path) !== undefined,
    readDirectory: (folder) => (folder.replace(/\/$/, '') === FOLDER ? [...scripts.keys()] : []),
  });
  return {
    service,
    update(files) {
      const entries = Object.entries(files).filter(([name]) => name.endsWith('.js'));
      scripts = new Map(entries.map(([name, text]) => [pathOf(name), text]));
    },
  };
}
