// Marks, messages, logs and controls show what is so now, and not what was.
import assert from 'node:assert/strict';
import { visit } from './site.js';
import { COUNTER, shared, until } from './visitor.js';

visit(
  'an error follows edits and leaves the caret in view, and Live runs them',
  async (visitor) => {
    const { page } = visitor;
    const live = page.getByRole('switch', { name: 'Live' });
    await visitor.openCounter('\n'.repeat(60));
    await live.uncheck();
    await page.locator('.cm-content').press('ControlOrMeta+End');
    await page.keyboard.type('\noops');
    await live.check();
    await page.locator('.cm-content').focus();
    await visitor.sees('#problem', /^main\.js:69:1 /);
    const bottomOf = (selector) =>
      page
        .locator(selector)
        .last()
        .evaluate((node) => node.getBoundingClientRect().bottom);
    await until(
      async () => (await bottomOf('.cm-line')) - (await bottomOf('#editor')),
      (covered) => covered <= 1,
    );

    await live.uncheck();
    await visitor.prepend('\n\n');
    await visitor.sees('#problem', /^main\.js:71:1 /);
    await page.click('#problem button');
    await visitor.sees('.cm-lintRange-error', 'oops');
  },
);

visit('an error and a refusal go once they are mended, and Stop ends editing', async (visitor) => {
  const { page } = visitor;
  const write = async (field, text) => {
    await page.getByLabel(field, { exact: true }).fill(text);
    await page.keyboard.press('Enter');
  };
  await visitor.open({
    'main.js': `${COUNTER}import { paint, slider } from 'playground';
slider('Size', 0, 1);
play(world, () => world.get('counter', Counter).note === 'bad' ? missing() : paint('red', 'blue'));`,
  });
  await page.getByRole('treeitem').click();
  await write('Counter.note', 'bad');
  await visitor.sees('#state', /^An error stopped/);
  await write('Counter.n', '-1');
  await visitor.sees('#notice', /ECS_SHAPE/);
  await write('Counter.note', 'good');
  await visitor.sees('#problem', '');
  assert.equal(await page.textContent('#notice'), '');
  await visitor.sees('#state', '');

  await visitor.press('Stop');
  assert.ok(await page.getByLabel('Counter.note').isDisabled());
  assert.ok(await page.getByLabel('Size').isDisabled());
  const canvases = () => page.frames()[1].locator('canvas').count();
  await visitor.follow(shared({ 'main.js': 'broken(' }));
  await visitor.sees('#problem', /SyntaxError/);
  assert.equal(await canvases(), 1, 'The last picture is still under the new canvas');
});

visit(
  'a rewind or a save leaves no writes or events behind, and slow files are no hang',
  async (visitor) => {
    await visitor.openCounter(`const Ping = component('Ping');
world.system({ name: 'ping', run() { world.emit(Ping); world.patch('counter', Counter, { note: 'x' }); } });`);
    await visitor.pause();
    await visitor.evaluate(`since('Counter')`);
    await visitor.press('Step');
    await visitor.page.getByLabel('Timeline').press('Home');
    assert.equal(await visitor.evaluate(`since('Counter')`), '[]');

    await visitor.press('Step');
    await visitor.evaluate(`const save = world.save.bind(world);
    world.save = () => { for (const end = Date.now() + 3400; Date.now() < end; ); return save(); }`);
    const [{ text }] = await Promise.all([
      visitor.download('save'),
      visitor.sees('#state', /^Working on the file/),
    ]);
    await visitor.tab('Events');
    await visitor.seesAll('.list[aria-label=Events] .row', (rows) => rows.length > 0);
    await visitor.pick('save', text);
    await visitor.seesAll('.list[aria-label=Events] .row', []);
  },
);
