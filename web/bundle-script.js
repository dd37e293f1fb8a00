// Bundles a script that runs apart from the page, in the sandbox or in a worker.
import { join } from 'node:path';
import { build } from 'esbuild';

/**
 * The script as one text, and the paths of the files that went into it.
 * @param {string} folder that `entry` is relative to
 * @param {string} entry
 */
export async function bundleScript(folder, entry) {
  const { outputFiles, metafile } = await build({
    absWorkingDir: folder,
    entryPoints: [entry],
    bundle: true,
    minify: true,
    metafile: true,
    write: false,
    target: 'es2022',
    logLevel: 'error',
  });
  const inputs = Object.keys(metafile.inputs)
    .filter((input) => !input.startsWith('(disabled):'))
    .map((input) => join(folder, input));
  return { text: outputFiles[0].text, inputs };
}
