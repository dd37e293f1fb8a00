// Writes the licences of all that the static site bundles into one file beside its page.
import { readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { ROOT } from '../npm/shell.js';

const FILE_NAME = 'licences.txt';
const LEGAL_FILE = /^(licen[cs]e|(thirdparty)?notice|copying)/i;
const RULE = '='.repeat(80);

/**
 * The folder of the package that a file is from. Whatever was not installed is Stoa's own.
 * @param {string} file
 */
function packageOf(file) {
  return /^.*[\\/]node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/.exec(file)?.[0] ?? ROOT;
}

/**
 * A package's name and version, and then its licence and notices.
 * @param {string} folder
 */
function sectionOf(folder) {
  const read = (/** @type {string} */ file) => readFileSync(join(folder, file), 'utf8').trim();
  const { name, version } = JSON.parse(read('package.json'));
  const files = readdirSync(folder).filter((file) => LEGAL_FILE.test(file));
  if (files.length === 0) {
    throw new Error(`The playground bundles ${name}, which has no licence file to go with it.`);
  }
  return [`${RULE}\n${name} ${version}\n${RULE}`, ...files.map(read)].join('\n\n');
}

/**
 * Vite's own `build.license` misses the fonts, NOTICE, and the scripts that are bundled apart.
 * @param {Set<string>} embedded The sources of those scripts, complete once the modules are loaded.
 * @returns {import('vite').Plugin}
 */
export function licences(embedded) {
  let root = '';
  return {
    name: 'licences',
    apply: 'build',
    configResolved(config) {
      root = config.root;
    },
    transformIndexHtml: () => [{ tag: 'link', attrs: { rel: 'license', href: `./${FILE_NAME}` } }],
    generateBundle(_, bundle) {
      const sources = Object.values(bundle).flatMap((output) =>
        output.type === 'chunk' ? output.moduleIds : output.originalFileNames,
      );
      const folders = [...sources, ...embedded].map((file) => packageOf(resolve(root, file)));
      const sections = [...new Set(folders)].sort().map(sectionOf);
      // A host may name no charset, and then only a byte order mark keeps a © legible.
      const source = `\ufeff${sections.join('\n\n')}\n`;
      this.emitFile({ type: 'asset', fileName: FILE_NAME, source });
    },
  };
}
