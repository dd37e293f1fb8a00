// Plays the survivors example in Chromium, served by Vite as `npm run survivors` serves it.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { createServer } from 'vite';
import { ROOT } from '../../npm/shell.js';
import { launchBrowser } from '../support/browser.js';
import { temporaryFolder } from '../support/project.js';

async function openGame(context) {
  const server = await createServer({
    root: join(ROOT, 'examples/survivors'),
    cacheDir: temporaryFolder(),
    logLevel: 'error',
    server: { host: '127.0.0.1', port: 0, watch: null },
  });
  context.after(() => server.close());
  await server.listen();
  const browser = await launchBrowser();
  context.after(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 480, height: 360 } });
  const errors = [];
  page.on('pageerror', (error) => errors.push(error.message));
  // The test gives the frames, so that the speed of the machine makes no difference.
  await page.addInitScript(() => {
    globalThis.requestAnimationFrame = (callback) => (globalThis.nextFrame = callback);
    Object.defineProperty(navigator, 'hardwareConcurrency', { value: 2 });
  });
  await page.goto(server.resolvedUrls.local[0]);
  await page.waitForFunction(() => globalThis.nextFrame !== undefined, null, { polling: 50 });

  /** Gives frames a second apart, and returns the score and the picture. */
  const play = (frames) =>
    page.evaluate((frames) => {
      for (let frame = 0; frame < frames; frame++) {
        globalThis.now = (globalThis.now ?? 0) + 1000;
        globalThis.nextFrame(globalThis.now);
      }
      const canvas = document.querySelector('canvas');
      const score = document.querySelector('#score').textContent;
      return { score, picture: canvas.toDataURL() };
    }, frames);
  return { page, errors, play };
}

test('keys and a drag steer, slow frames are clamped, and R rewinds', async (context) => {
  const { page, errors, play } = await openGame(context);
  const start = await play(1);
  assert.equal(start.score, '0.0 s · Level 0 · Kills 0 · Gems 0');
  assert.equal(await page.locator('#threads:not(:empty)').textContent(), '2 threads');

  const replay = async () => {
    await page.keyboard.press('r');
    return play(10);
  };
  const standing = await play(10);
  assert.match(standing.score, /^0\.5 s/);
  assert.ok((await replay()).picture === standing.picture, 'The same play should look the same.');

  await page.keyboard.down('ArrowLeft');
  const byKey = await replay();
  await page.keyboard.up('ArrowLeft');
  assert.ok(byKey.picture !== standing.picture, 'The key should move the player.');

  await page.mouse.move(300, 200);
  await page.mouse.down();
  await page.mouse.move(200, 200);
  assert.ok((await replay()).picture === byKey.picture, 'The drag should do as the key did.');
  await page.mouse.up();

  assert.match((await play(76)).score, /^4\.3 s .* Kills [1-9]/);
  await page.click('#rewind');
  assert.match((await play(2)).score, /^1\.1 s/);
  assert.equal(page.workers().length, 1);
  assert.deepEqual(errors, []);
});
