// The demos and their controls at the edges: held keys, a game's end, goals out of reach, reruns.
import assert from 'node:assert/strict';
import { visit } from './site.js';
import { COUNTER, until } from './visitor.js';

const steps = (count) => `for (let i = 0; i < ${count}; i++) world.step(1 / 60);`;

visit('Bricks starts from nothing at a new press, and never at a held one', async (visitor) => {
  const { keyboard } = visitor.page;
  const after = (count, value) => visitor.evaluate(`${steps(count)} ${value}`);
  const game = `(({ score, lives, autopilot }) => [score, lives, autopilot])(world.resource('Game'))`;
  const hold = async (key) => {
    await visitor.page.evaluate(() => document.activeElement.blur());
    await keyboard.down(key);
  };
  await visitor.open('bricks');
  await visitor.pause();

  // The autopilot's ball is about to smash a brick, and the stage has never had the focus.
  await visitor.evaluate(`world.patch(world.view('Ball').first(), 'Position',
    world.get(world.view('Brick').first(), 'Position'))`);
  await hold('ArrowLeft');
  assert.equal(await after(2, game), '[ 0, 3, false ]');

  await visitor.evaluate(`world.patchResource('Game', { score: 70, lives: 1 });
    world.patch(world.view('Ball').first(), 'Position', { y: 500 })`);
  assert.equal(await after(120, game), '[ 70, 0, false ]');
  await keyboard.up('ArrowLeft');
  await until(() => after(1, `world.resource('Game').wasPressed`), 'false');
  await hold('ArrowRight');
  assert.equal(await after(1, game), '[ 0, 3, false ]');
  await keyboard.up('ArrowRight');

  await visitor.evaluate(`world.patch(world.view('Ball').first(), 'Position', { x: 0, y: -75 });
    world.view('Brick').despawn()`);
  assert.equal(await after(3, game), '[ 0, 3, false ]');
  assert.equal(await visitor.evaluate(`world.count('Brick')`), '46');
});

visit('the rover gives up a goal inside a pillar', async (visitor) => {
  await visitor.open('robot');
  await visitor.pause();
  const [middle] = await visitor.onStage(0.5, 0.5);
  const { y, width, height } = await visitor.page.locator('#stage').boundingBox();
  const scale = Math.min(width / 1000, height / 750);
  await visitor.page.mouse.move(middle - 90 * scale, y + height / 2 - 90 * scale);
  await visitor.page.mouse.down();
  const isInPillar = `Math.hypot(first('goal').x + 90, first('goal').y + 90) < 10`;
  assert.equal(await visitor.evaluate(`${steps(1)} ${isInPillar}`), 'true');
  await visitor.page.mouse.up();
  await until(() => visitor.evaluate(`${steps(300)} ${isInPillar}`), 'false');
});

visit('controls show and keep their settings, until the code changes them', async (visitor) => {
  const source = (first, run) => `${COUNTER}
    import { choice, slider } from 'playground';
    const [size, side] = [slider('Size', 0, 5000, ${first}), choice('Side', 'left', 'right')];
    world.spawnBatch(${run} - 1, Counter);
    globalThis.settings = () => [size.value, side.value].join();
    globalThis.atStart = settings();
    play(world);`;
  const settings = () => visitor.evaluate('settings()');
  await visitor.open({ 'main.js': source(10, 1) });
  await visitor.sees('.slider b', '10');
  await visitor.page.getByLabel('Size').fill('2500');
  await visitor.page.getByRole('radio', { name: 'right' }).check();
  await visitor.sees('.slider b', '2,500');

  await visitor.rewrite(source(10, 2));
  await visitor.sees('#entities', '2');
  assert.match(await visitor.evaluate('atStart'), /2500,right/);
  await visitor.sees('.slider b', '2,500');
  await visitor.rewrite(source(20, 3));
  await visitor.sees('#entities', '3');
  await until(settings, /20,right/);
});

visit(
  'after a click on a control the arrows steer, and after Tab they work it',
  async (visitor) => {
    const { page } = visitor;
    await visitor.openCounter(`import { choice, slider } from 'playground';
    slider('Size', 0, 100);
    choice('Side', 'left', 'right');
    globalThis.presses = 0;
    addEventListener('keydown', () => presses++);`);
    const right = page.getByRole('radio', { name: 'right' });
    for (const control of [right, page.getByLabel('Size')]) {
      await control.click();
      await page.waitForSelector('#stage:focus');
    }
    await page.keyboard.press('Tab');
    await page.keyboard.press('End');
    await visitor.sees('.slider b', '100');
    await page.getByRole('switch', { name: 'Live' }).click();
    await page.keyboard.press('ArrowLeft');
    assert.equal(await visitor.evaluate('presses'), '1');
  },
);
