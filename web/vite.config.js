// Serves and builds the playground.
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { defineConfig } from 'vite';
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
      const { outputFiles, metafile } = await build({
        absWorkingDir: WEB,
        entryPoints: [id.slice(0, -SUFFIX.length)],
        bundle: true,
        minify: true,
        metafile: true,
        write: false,
        target: 'es2022',
        logLevel: 'error',
      });
      for (const input of Object.keys(metafile.inputs)) {
        this.addWatchFile(WEB + input);
        embedded.add(WEB + input);
      }
      return `export default ${JSON.stringify(outputFiles[0].text)};`;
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
