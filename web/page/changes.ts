// The difference between two sets of files.
import type { Files } from '../protocol.js';

/** The new text of some files, or null for one that is gone. */
export type Changes = Record<string, string | null>;

/** A file's old name and its new one. */
export interface Renaming {
  from: string;
  to: string;
}

/** A file's text, or null if there is no such file. */
export function textIn(files: Changes, name: string): string | null {
  return Object.hasOwn(files, name) ? files[name] : null;
}

/** Some files as they are in a set, with null for those that it lacks. */
export function pick(names: string[], files: Changes): Changes {
  return Object.fromEntries(names.map((name) => [name, textIn(files, name)]));
}

/** The changes that make one set of files into another. */
export function difference(old: Files, files: Files): Changes {
  const names = Object.keys({ ...old, ...files });
  const differing = names.filter((name) => textIn(old, name) !== textIn(files, name));
  return pick(differing, files);
}

/** Makes changes to a set of files, and returns it. */
export function applyTo(files: Files, changes: Changes): Files {
  for (const [name, text] of Object.entries(changes)) {
    if (text === null) delete files[name];
    else files[name] = text;
  }
  return files;
}

/** The renaming that some changes to these files amount to, if they do nothing else. */
export function renamingIn(changes: Changes, files: Files): Renaming | undefined {
  const names = Object.keys(changes);
  const from = names.find((name) => changes[name] === null);
  const to = names.find((name) => textIn(files, name) === null);
  if (names.length !== 2 || !from || !to) return undefined;
  return changes[to] === files[from] ? { from, to } : undefined;
}
