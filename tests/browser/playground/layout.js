// The page by keyboard, on a phone, in both themes, as a static site and from the development server.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createServer } from 'vite';
import { ROOT } from '../../../npm/shell.js';
import { temporaryFolder } from '../../support/project.js';
import { visit, VITE } from './site.js';
import { until } from './visitor.js';

const overflowOf = (page, selector) =>
  page.$eval(selector, (row) => row.scrollWidth - row.clientWidth);

visit('Tab reaches every part of the page, and nothing traps it', async (visitor) => {
  const { page } = visitor;
  await visitor.open('solar');
  await page.waitForSelector('.form input');
  const reached = [];
  while (reached.at(-1) !== 'Components' && reached.length < 40) {
    await page.keyboard.press('Tab');
    reached.push(
      await page.evaluate(() => {
        const { id, ariaLabel, labels, innerText } = document.activeElement;
        return id || ariaLabel || labels?.[0]?.innerText || innerText;
      }),
    );
  }
  assert.deepEqual(reached, [
    ...['install', 'open', 'download-scene', 'download-save', 'share', 'theme'],
    ...['Survivors', 'Particles', 'Solar system', 'Flocking', 'Bricks', 'Robot', 'Blank'],
    ...['stage', 'Speed', 'Tilt', 'pause', 'step', 'timeline'],
    ...['main.js', 'add-file', 'rename-file', 'remove-file', 'live', 'stop', 'run', 'main.js'],
    ...['Entities', 'Search entities', 'Entities', 'Components'],
  ]);
  await page.getByRole('tab', { name: 'Entities' }).press('ArrowLeft');
  await visitor.sees('#panels [aria-selected=true]:focus', 'Console');
});

visit(
  'on a phone nothing is wider than the screen, a tap plays, and a drag on the stage does not scroll',
  async (visitor) => {
    const { page } = visitor;
    await visitor.open('bricks');
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
    assert.equal(await overflowOf(page, '#gallery'), 0);
    for (const selector of ['#stage', '#editor', '#panel']) {
      const { width, height } = await page.locator(selector).boundingBox();
      assert.ok(width > 320 && height > 300, `${selector} is ${width} by ${height}`);
    }
    await page.tap('#stage');
    await until(() => visitor.evaluate(`world.resource('Game').autopilot`), 'false');

    await page.evaluate(() => scrollTo(0, 0));
    const [x, y] = await visitor.onStage(0.5, 0.9);
    const finger = await page.context().newCDPSession(page);
    const touch = (type, ...touchPoints) =>
      finger.send('Input.dispatchTouchEvent', { type, touchPoints });
    await touch('touchStart', { x, y });
    for (let moved = 30; moved <= 180; moved += 30) await touch('touchMove', { x, y: y - moved });
    await touch('touchEnd');
    assert.equal(await page.evaluate(() => scrollY), 0);
  },
  { viewport: { width: 360, height: 740 }, hasTouch: true },
);

visit('the theme follows the system, until one is chosen', async (visitor) => {
  const { page } = visitor;
  const isDark = () =>
    page.evaluate(() => parseInt(getComputedStyle(document.body).backgroundColor.slice(4)) < 128);
  await visitor.openCounter();
  assert.equal(await isDark(), false);
  await page.emulateMedia({ colorScheme: 'dark' });
  await until(isDark, true);
  await visitor.press('Dark theme');
  await page.reload();
  assert.equal(await isDark(), false);

  // The first paint comes before the modules have arrived.
  await page.emulateMedia({ colorScheme: 'light' });
  await visitor.press('Dark theme');
  await page.route('**/*.js', (route) => route.fulfill({ contentType: 'text/javascript' }));
  await page.reload();
  assert.equal(await isDark(), true);
});

visit('on a laptop each file has a whole tab, and the inspector has room', async (visitor) => {
  const { page } = visitor;
  await page.setViewportSize({ width: 1280, height: 720 });
  await visitor.open('solar');
  assert.equal(await page.title(), 'Solar system · Stoa playground');
  await visitor.prepend(' ');
  await page.waitForSelector('#reset');
  assert.equal(await overflowOf(page, '#files'), 0);
  assert.equal(await overflowOf(page, '#gallery'), 0);
  assert.ok((await page.locator('#panel').boundingBox()).height > 230);
});

visit('the site works under the content policy that its manual gives', async (visitor) => {
  const policy = [
    "default-src 'self'",
    "script-src 'self' 'unsafe-inline' 'wasm-unsafe-eval' blob:",
    'worker-src blob:',
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data:",
  ].join('; ');
  await visitor.page.route(visitor.site, async (route) => {
    const headers = { 'content-type': 'text/html', 'content-security-policy': policy };
    await route.fulfill({ response: await route.fetch(), headers });
  });
  await visitor.open('solar');
});

visit('the site carries the licences of what it bundles', async ({ site }) => {
  const read = async (path) => (await fetch(site + path)).text();
  assert.match(await read(''), /<link rel="license" href="\.\/licences\.txt">/);
  const text = await read('licences.txt');
  for (const file of [
    'LICENSE',
    'NOTICE',
    'node_modules/@codemirror/view/LICENSE',
    // One that only another library imports, one that only the worker does, and the fonts.
    'node_modules/crelt/LICENSE',
    'node_modules/acorn/LICENSE',
    'node_modules/@fontsource-variable/inter/LICENSE',
    'node_modules/@fontsource-variable/jetbrains-mono/LICENSE',
  ]) {
    assert.ok(text.includes(readFileSync(join(ROOT, file), 'utf8').trim()), file);
  }
});

visit('the development server runs the demos too, and lets them share memory', async (visitor) => {
  const server = await createServer({
    ...VITE,
    cacheDir: temporaryFolder(),
    server: { host: '127.0.0.1', port: 0, watch: null },
  });
  try {
    await server.listen();
    [visitor.site] = server.resolvedUrls.local;
    await visitor.open('solar');
    assert.equal(await visitor.evaluate('crossOriginIsolated'), 'true');
    await visitor.page.close();
  } finally {
    await server.close();
  }
});
