// Serves and builds the playground.
import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vite';
import { bundleScript } from './bundle-script.js';
import { licences } from './licences.js';
import { typingWorker } from './typing/plugin.js';

const WEB = fileURLToPath(new URL('.', import.meta.url));
const SUFFIX = '?script';

/**
 * Imports `file?script` as the text of one bundled script. The sandbox can fetch nothing, so the
 * page has to hand it its code.
 * @param {Set<string>} embedded Gains each file that goes into such a script.
 * @returns {import('vite').Plugin}
 */
function scriptsAsText(embedded) {
  return {
    name: 'scripts-as-text',
    enforce: 'pre',
    async load(id) {
      if (!id.endsWith(SUFFIX)) {
        return undefined;
      }
      const { text, inputs } = await bundleScript(WEB, id.slice(0, -SUFFIX.length));
      for (const input of inputs) {
        this.addWatchFile(input);
        embedded.add(input);
      }
      return `export default ${JSON.stringify(text)};`;
    },
  };
}

/** @type {Set<string>} */
const embedded = new Set();

export default defineConfig({
  root: WEB,
  base: './',
  // The default is shared with `npm run game`, and each server would clear the other's files.
  cacheDir: '../node_modules/.vite-playground',
  plugins: [scriptsAsText(embedded), typingWorker(embedded), licences(embedded)],
  // These let a project's pool share memory. Without them it has one thread.
  server: {
    headers: {
      'Cross-Origin-Opener-Policy': 'same-origin',
      'Cross-Origin-Embedder-Policy': 'require-corp',
    },
  },
  build: {
    outDir: '../build/playground',
    emptyOutDir: true,
    chunkSizeWarningLimit: 1000,
    modulePreload: false,
  },
});
