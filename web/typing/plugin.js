// Builds the worker that holds TypeScript. Vite's own way with workers is slow on so large a library.
import { fileURLToPath } from 'node:url';
import { bundleScript } from '../bundle-script.js';
import { refreshDeclarations } from './declarations.js';
import { gatherEnvironment } from './environment.js';

const FOLDER = fileURLToPath(new URL('.', import.meta.url));
const MODULE = 'virtual:typing-worker';
const RESOLVED = `\0${MODULE}`;
const FILE_NAME = 'typing-worker.js';

/** The worker as one script with its declarations, and the files that went into its code. */
async function bundleWorker() {
  await refreshDeclarations();
  const [{ text, inputs }, environment] = await Promise.all([
    bundleScript(FOLDER, 'worker.ts'),
    // While esbuild works in its own process.
    Promise.resolve().then(gatherEnvironment),
  ]);
  return { source: `const ENVIRONMENT = ${JSON.stringify(environment)};\n${text}`, inputs };
}

/**
 * Gives the worker's address as `virtual:typing-worker`. The development server builds the worker
 * whenever it is fetched, so that it follows the package and does not delay the page.
 * @param {Set<string>} embedded Gains each file that goes into the worker.
 * @returns {import('vite').Plugin}
 */
export function typingWorker(embedded) {
  return {
    name: 'typing-worker',
    resolveId: (id) => (id === MODULE ? RESOLVED : undefined),
    async load(id) {
      if (id !== RESOLVED) {
        return undefined;
      }
      if (this.environment.mode === 'dev') {
        return `export default new URL('/${FILE_NAME}', location.href).href;`;
      }
      const { source, inputs } = await bundleWorker();
      for (const input of inputs) embedded.add(input);
      const asset = this.emitFile({ type: 'asset', name: FILE_NAME, source });
      return `export default import.meta.ROLLUP_FILE_URL_${asset};`;
    },
    configureServer({ middlewares }) {
      middlewares.use(`/${FILE_NAME}`, (_, response, next) => {
        bundleWorker().then(({ source }) => {
          response.writeHead(200, { 'content-type': 'text/javascript' }).end(source);
        }, next);
      });
    },
  };
}
