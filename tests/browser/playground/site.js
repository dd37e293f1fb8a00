// Builds the playground, serves it under a sub-path with no special headers and with those that
// isolate it, and gives each test a fresh visitor.
import assert from 'node:assert/strict';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { build } from 'vite';
import { ROOT } from '../../../npm/shell.js';
import { launchBrowser } from '../../support/browser.js';
import { temporaryFolder } from '../../support/project.js';
import { ISOLATED, serveFolder } from '../../support/server.js';
import { Visitor } from './visitor.js';

const PATH = 'some/where/';
/** Only this copy of the site has the worker for types, which takes over a second to start. */
const TYPED_PATH = 'some/types/';
const TYPING_WORKER = /typing-worker/;
const DESKTOP = {
  viewport: { width: 1280, height: 800 },
  // Everything is drawn in software, at a cost for each pixel.
  deviceScaleFactor: 0.5,
  permissions: ['clipboard-read', 'clipboard-write'],
};

/** The settings of Vite that the npm scripts use. */
export const VITE = { configFile: join(ROOT, 'web/vite.config.js'), logLevel: 'error' };

let started;

async function start() {
  const folder = temporaryFolder();
  await build({ ...VITE, build: { outDir: join(folder, TYPED_PATH) } });
  cpSync(join(folder, TYPED_PATH), join(folder, PATH), {
    recursive: true,
    filter: (file) => !TYPING_WORKER.test(file),
  });
  const browser = await launchBrowser({ webgl: true });
  const desktop = await browser.newContext(DESKTOP);
  // An idle tab keeps the window open, where there is one. Chromium is slow to make another.
  await desktop.newPage();
  const servers = {
    plain: await serveFolder(folder),
    isolated: await serveFolder(folder, ISOLATED),
  };
  return { browser, desktop, servers };
}

after(async () => {
  const { browser, servers = {} } = (await started) ?? {};
  await browser?.close();
  for (const server of Object.values(servers)) server.close();
});

/** A tab that finds nothing stored. That is quicker than a new profile for each test. */
async function freshTab(context, url) {
  const page = await context.newPage();
  const session = await context.newCDPSession(page);
  await session.send('Storage.clearDataForOrigin', {
    origin: new URL(url).origin,
    storageTypes: 'local_storage',
  });
  return page;
}

/** A test that fails on any console error, and on any request that leaves the site. */
export function visit(name, body, device, host = 'plain', path = PATH) {
  test(name, async () => {
    const { browser, desktop, servers } = await (started ??= start());
    const server = servers[host];
    const page = await (device
      ? browser.newPage({ ...DESKTOP, ...device })
      : freshTab(desktop, server.url));
    const visitor = new Visitor(page, server.url + path);
    const faults = [];
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
    page.on('request', (request) => {
      const url = request.url();
      if (/^http/.test(url) && !url.startsWith(visitor.site)) faults.push(`Requested ${url}`);
    });
    try {
      await body(visitor);
      assert.deepEqual(
        faults.filter((fault) => !visitor.expectedError?.test(fault)),
        [],
      );
    } finally {
      await page.close();
    }
  });
}

/** The same, on a page that can share memory with workers. */
export function visitIsolated(name, body) {
  visit(name, body, undefined, 'isolated');
}

/** The same, on a site whose editor can fetch TypeScript. */
export function visitTyped(name, body) {
  visit(name, body, undefined, 'isolated', TYPED_PATH);
}
