// Builds, serves and opens pages of the installed project, each bundler with its default settings.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { after } from 'node:test';
import { build as esbuild } from 'esbuild';
import * as vite from 'vite';
import webpack from 'webpack';
import { launchBrowser, openPage } from '../support/browser.js';
import { serveFolder } from '../support/server.js';
import { project, read, write } from './installed.js';

export const STRICT = {
  'content-security-policy': "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'",
};
export const PACKAGE = '/node_modules/stoa-ecs/dist';

const IMPORTS = {
  'stoa-ecs': `${PACKAGE}/index.js`,
  'stoa-ecs/ambient': `${PACKAGE}/ambient.js`,
  'stoa-ecs/threads': `${PACKAGE}/threads.js`,
};
export const IMPORT_MAP = `<script type="importmap">${JSON.stringify({ imports: IMPORTS })}</script>`;

write('favicon.ico', '');
write('public/favicon.ico', '');
write('public/level.json', read('level.json'));

/** Copies modules to plain/, where they name the package by its path and need no import map. */
export function writePlain(...files) {
  for (const file of files) {
    write(
      `plain/${file}`,
      read(file).replace(/'(stoa-ecs[\w/]*)'/g, (_, name) => `'${IMPORTS[name]}'`),
    );
  }
}

/** Writes a page that runs one script, and returns its name. */
export function writePage(name, script, { type = 'module', head = '' } = {}) {
  write(name, `<!doctype html>${head}<script type="${type}" src="${script}"></script>`);
  return name;
}

/** Serves a folder until the test ends, and returns its URL. */
export async function serve(context, headers, folder = '.') {
  const server = await serveFolder(join(project, folder), headers);
  context.after(server.close);
  return server.url;
}

/** Settings for Vite that fail the test if it warns. */
function viteSettings(context) {
  const problems = [];
  const record = (message) => problems.push(message);
  context.after(() => assert.deepEqual(problems, []));
  const logger = { ...vite.createLogger('silent'), warn: record, warnOnce: record, error: record };
  return { root: project, logLevel: 'warn', customLogger: logger };
}

// Each of these makes a page of a script, serves it with some headers, and returns its URL.

export async function withViteServer(context, script, headers) {
  const page = writePage('index.html', `/${script}`);
  const server = await vite.createServer({
    ...viteSettings(context),
    server: { host: '127.0.0.1', port: 0, headers },
  });
  context.after(() => server.close());
  await server.listen();
  return server.resolvedUrls.local[0] + page;
}

export async function withVite(context, script, headers) {
  writePage('index.html', `/${script}`);
  await vite.build(viteSettings(context));
  return serve(context, headers, 'dist');
}

export async function withWebpack(context, script, headers, more = {}) {
  const stats = await new Promise((resolve, reject) => {
    const options = { mode: 'production', context: project, entry: `./${script}` };
    const output = { path: join(project, 'webpack') };
    // webpack advises against any bundle over 244 KiB. The size has a test of its own.
    const performance = { hints: false };
    webpack({ ...options, output, performance, ...more }, (error, stats) =>
      error ? reject(error) : resolve(stats),
    );
  });
  assert.deepEqual([...stats.compilation.errors, ...stats.compilation.warnings], []);
  const page = writePage('webpack.html', '/webpack/main.js', { type: 'text/javascript' });
  return (await serve(context, headers)) + page;
}

export async function withEsbuild(context, script, headers, format) {
  const files = { absWorkingDir: project, entryPoints: [script], outdir: format };
  const { warnings } = await esbuild({ ...files, bundle: true, minify: true, format });
  assert.deepEqual(warnings, []);
  const type = format === 'esm' ? 'module' : 'text/javascript';
  const page = writePage('esbuild.html', `/${format}/${script}`, { type });
  return (await serve(context, headers)) + page;
}

let launched;
after(async () => (await launched)?.close());

/** The `result` that a page's script leaves. The page may log no warning or error but these. */
export async function resultOf(url, expected = []) {
  const { page, errors } = await openPage(await (launched ??= launchBrowser()), url);
  try {
    const result = await page.evaluate(() => globalThis.result);
    const complaints = (await page.consoleMessages())
      .filter((message) => ['warning', 'error'].includes(message.type()))
      .map((message) => message.text())
      .filter((text) => !expected.some((pattern) => pattern.test(text)));
    assert.deepEqual([...errors, ...complaints], []);
    return result;
  } finally {
    await page.close();
  }
}

/** The `result` of a module, given its text, in a page with no bundler. */
export async function resultOfModule(context, text, headers, expected) {
  write('plain/module.js', text);
  const url = await serve(context, headers);
  return resultOf(url + writePage('module.html', '/plain/module.js'), expected);
}
