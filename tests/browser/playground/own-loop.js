// A program that was written for a page runs in the playground, with its own canvas, keys and frames.
import assert from 'node:assert/strict';
import { blocksOf } from '../../support/manual.js';
import { visit } from './site.js';
import { COUNTER, shared, until } from './visitor.js';

const TUTORIAL = blocksOf('docs/tutorial.md', 'js').join('\n');

visit("the tutorial's game is played as written, paused and rewound", async (visitor) => {
  const { page } = visitor;
  const shipX = async () => Number(await visitor.evaluate(`get('player', 'Position').x`));
  await visitor.open({ 'main.js': TUTORIAL });
  await visitor.sees('#state', '');
  const start = await shipX();
  await page.locator('#stage').focus();
  await page.keyboard.down('ArrowLeft');
  await until(shipX, (x) => x < start - 10);
  await page.keyboard.up('ArrowLeft');
  await until(() => visitor.evaluate(`get('player', 'Velocity').x`), '0');

  const tick = await visitor.pause();
  const present = await visitor.picture();
  await page.getByLabel('Timeline').press('Home');
  const past = await visitor.seesTick((shown) => shown < tick);
  await until(
    () => visitor.picture(),
    (picture) => picture !== present,
  );
  assert.equal(Number(await visitor.evaluate('world.tick')), past);
  await visitor.press('Step');
  await visitor.seesTick((shown) => shown > past && shown <= past + 2);
  assert.equal(await page.textContent('#problem'), '');
});

visit('a throw pauses a loop of its own, which goes on once that is mended', async (visitor) => {
  await visitor.open({
    'main.js': `${COUNTER}requestAnimationFrame(function frame() {
  if (world.tick === 3 && !world.get('counter', Counter).note) missing();
  world.step(1);
  requestAnimationFrame(frame);
});`,
  });
  await visitor.sees('#problem', /^main\.js:8:\d+ ReferenceError/);
  await visitor.evaluate(`world.patch('counter', 'Counter', { note: 'mended' })`);
  await visitor.sees('#tick', '3');
  await visitor.press('Play');
  await visitor.seesTick((tick) => tick > 3);
  await visitor.sees('#problem', '');
});

visit(
  'frames need no world, `play` may come late, and other elements are refused',
  async (visitor) => {
    await visitor.follow(
      shared({ 'main.js': `window.requestAnimationFrame(() => document.createElement('p'));` }),
    );
    await visitor.sees('#problem', /^main\.js:1:45 TypeError: The playground has no page/);
    await visitor.open({
      'main.js': `${COUNTER}requestAnimationFrame(() => requestAnimationFrame(() => play(world)));`,
    });
    assert.equal(await visitor.page.textContent('#problem'), '');
  },
);
