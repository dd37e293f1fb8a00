// What a project's files may be called, and how many there may be.
import * as v from 'valibot';

/** The file that is run, and so the one that every project has. */
export const MAIN = 'main.js';

/** The most files in a project, and so in a link. */
export const MOST_FILES = 32;

const LONGEST_STEM = 40;
const ENDING = /\.(js|json)$/;
const STEM = /^[\w-]+$/;

function faultInForm(name: string): string | undefined {
  if (name === '') return 'Type a name, such as enemies.js or level.json.';
  if (/[/\\]/.test(name)) return 'A project has no folders, so a name has no slash.';
  if (!ENDING.test(name)) return 'End the name with .js or .json.';
  const stem = name.replace(ENDING, '');
  if (!STEM.test(stem)) return 'Before .js or .json, use only A to Z, a to z, 0 to 9, - and _.';
  if (stem.length <= LONGEST_STEM) return undefined;
  return `Use at most ${LONGEST_STEM} characters before .js or .json.`;
}

/** A plain name. Its ending keeps it apart from those that every object has, such as `__proto__`. */
export const FILE_NAME = v.pipe(
  v.string(),
  v.check((name) => !faultInForm(name)),
);

/** A name as it was meant, if it was typed with spaces round it or as in an import. */
export function tidyName(typed: string): string {
  return typed.trim().replace(/^\.\//, '');
}

/** Why a file cannot have a name beside these others, if it cannot. */
export function faultInName(name: string, others: string[]): string | undefined {
  // Many file systems would take two such names for one.
  const twin = others.find((other) => other.toLowerCase() === name.toLowerCase());
  return twin ? `There is already a file named ${twin}.` : faultInForm(name);
}
