// Plays the three.js example in Chromium, served by Vite as `npm run game` serves it.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { createServer } from 'vite';
import { ROOT } from '../../npm/shell.js';
import { launchBrowser } from '../support/browser.js';
import { temporaryFolder } from '../support/project.js';

let server;
let browser;

before(async () => {
  server = await createServer({
    root: join(ROOT, 'examples/three-game'),
    cacheDir: temporaryFolder(),
    logLevel: 'error',
    server: { host: '127.0.0.1', port: 0, watch: null },
  });
  await server.listen();
  browser = await launchBrowser({ webgl: true });
});

after(async () => {
  await browser?.close();
  await server?.close();
});

/** A small page, since it is drawn in software. `errors` gathers all that it logs or throws. */
async function newPage(context) {
  const page = await browser.newPage({
    viewport: { width: 480, height: 360 },
    deviceScaleFactor: 0.5,
  });
  context.after(() => page.close());
  const errors = [];
  page.on('pageerror', (error) => errors.push(error.message));
  page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
  const sees = (id, hasText) => page.locator(id, { hasText }).waitFor();
  return { page, errors, sees, open: () => page.goto(server.resolvedUrls.local[0]) };
}

/** Counts pixels of the gems' gold and the player's blue. */
function countPixels(page) {
  return page.evaluate(async () => {
    // A WebGL canvas can be read only in the frame that draws it, and a resize asks for one.
    dispatchEvent(new Event('resize'));
    await new Promise(requestAnimationFrame);
    const view = document.querySelector('canvas');
    const copy = new OffscreenCanvas(view.width, view.height).getContext('2d');
    copy.drawImage(view, 0, 0);
    const { data } = copy.getImageData(0, 0, view.width, view.height);
    const counts = { gold: 0, blue: 0 };
    for (let at = 0; at < data.length; at += 4) {
      const [red, green, blue] = data.subarray(at, at + 3);
      if (red > 150 && green > 120 && blue < 90) counts.gold++;
      if (red < 110 && green > 170 && blue > 190) counts.blue++;
    }
    return counts;
  });
}

test('the game is drawn, played, saved and loaded', async (context) => {
  const { page, errors, sees, open } = await newPage(context);
  await open();
  await sees('#gems', '0 / 12');
  const { gold, blue } = await countPixels(page);
  assert.ok(gold > 10 && blue > 10, `${gold} gold and ${blue} blue pixels`);
  await page.click('#load');
  await sees('#message', 'no saved game');

  // Two gems lie straight ahead, and then a pillar, so it does not matter how long the key is held.
  await page.focus('#save');
  await page.keyboard.down('ArrowUp');
  await sees('#gems', '2 / 12');
  await page.keyboard.up('ArrowUp');
  await page.keyboard.press('Enter');
  await sees('#message', 'Saved');

  await page.reload();
  await sees('#gems', '0 / 12');
  await page.click('#load');
  await sees('#gems', '2 / 12');

  await page.evaluate(() => localStorage.setItem('gem-run', '{ "version": 1, <b>'));
  await page.click('#load');
  await sees('#message', /Could not load: .*line 1/);
  assert.equal(await page.textContent('#gems'), '2 / 12');

  await page.click('#restart');
  await sees('#gems', '0 / 12');
  await page.mouse.move(240, 200);
  await page.mouse.down();
  await page.mouse.move(240, 140);
  await sees('#gems', /[12] \/ 12/);
  assert.deepEqual(errors, []);
});

test('a prefab that cannot be read is named on the page', async (context) => {
  const { page, errors, sees, open } = await newPage(context);
  await page.route('**/gem.json', (route) => route.fulfill({ body: '{ "components": ' }));
  await open();
  await sees('#message', /Could not start: .*gem\.json/);
  assert.deepEqual(errors, []);
});
