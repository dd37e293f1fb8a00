// Measures cases in headless Chromium, each case in a fresh page served on loopback.

import { writeFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';

import { build } from 'esbuild';

import { launchBrowser } from '../../support/browser.js';
import { serveFolder } from '../../support/server.js';
import { mapValues } from './data.js';

const ROOT = new URL('../../../', import.meta.url);
const OUTPUT = 'build/bench/';
const CASE_TIMEOUT_MS = 300_000;

/** What the studies and the files in libraries/ import. */
const SPECIFIERS = {
  bitecs: 'bitecs',
  flatbush: 'flatbush',
  kdbush: 'kdbush',
  koota: 'koota',
  miniplex: 'miniplex',
  oecs: '@oasys/oecs',
  piecs: 'piecs/dist/index.mjs',
  stoa: 'stoa-ecs',
  threads: 'stoa-ecs/threads',
};

// Only an isolated page gets a fine clock.
const ISOLATION = {
  'cross-origin-opener-policy': 'same-origin',
  'cross-origin-embedder-policy': 'require-corp',
};

/** Bundles the libraries alone, so that the timed loops are the very files that Node runs. */
async function writePage() {
  await build({
    absWorkingDir: fileURLToPath(ROOT),
    entryPoints: SPECIFIERS,
    outdir: OUTPUT,
    bundle: true,
    format: 'esm',
    // Both entry points of Stoa must have the one copy of it.
    splitting: true,
    define: { 'process.env.NODE_ENV': '"production"' },
  });
  const files = mapValues(SPECIFIERS, (specifier, name) => [specifier, `./${name}.js`]);
  const map = JSON.stringify({ imports: Object.fromEntries(Object.values(files)) });
  const page = `<!doctype html><title>Benchmark</title><script type="importmap">${map}</script>`;
  await writeFile(new URL(`${OUTPUT}index.html`, ROOT), page);
}

async function measureInPage(browser, origin, chosen) {
  // Each page has its own context, and so its own process and compiled code.
  const page = await browser.newPage();
  const timer = setTimeout(() => page.close(), CASE_TIMEOUT_MS);
  try {
    await page.goto(origin + OUTPUT);
    const served = { ...chosen, url: origin + chosen.url.slice(ROOT.href.length) };
    return await page.evaluate(async (given) => {
      const { measureCase } = await import('/tests/bench/harness/measure.js');
      return measureCase(given);
    }, served);
  } catch (error) {
    return { error: error.message };
  } finally {
    clearTimeout(timer);
    await page.close();
  }
}

/** Returns the engine's `name`, `measure(case)` and `close()`. */
export async function openEngine() {
  await writePage();
  const browser = await launchBrowser();
  const server = await serveFolder(fileURLToPath(ROOT), ISOLATION);
  return {
    name: `Chromium ${browser.version()}`,
    measure: (chosen) => measureInPage(browser, server.url, chosen),
    async close() {
      server.close();
      await browser.close();
    },
  };
}
