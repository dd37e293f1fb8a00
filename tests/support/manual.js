// Takes the examples from a page of the manual, so that tests run what readers see.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../../npm/shell.js';

/** The text of each block of code in some languages, such as `js` or `ts|jsx`. */
export function blocksOf(page, languages) {
  const fenced = new RegExp(`^\`\`\`(?:${languages})\\n(.*?)^\`\`\``, 'gms');
  const text = readFileSync(join(ROOT, page), 'utf8');
  return Array.from(text.matchAll(fenced), (match) => match[1]);
}

/** The blocks whose first line is a comment with a file's name, by that name. */
export function filesOf(page) {
  const files = {};
  for (const block of blocksOf(page, '\\w+')) {
    const [, name] = /^(?:\/\/|<!--) ([\w-]+\.\w+)(?: -->)?\n/.exec(block) ?? [];
    if (name !== undefined) files[name] = block;
  }
  return files;
}
