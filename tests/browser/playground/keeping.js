// No other tab, opened file, rewind, reset or late error loses what a visitor has made.
import assert from 'node:assert/strict';
import { visit } from './site.js';
import { COUNTER, shared, until, Visitor } from './visitor.js';

const sceneOf = (...entities) => JSON.stringify({ version: 1, entities });
const PROJECT = {
  'main.js': `${COUNTER}const level = world.instantiate(await loadScene('./scene.json'));
world.system({ name: 'look', run: () => world.require(level.entity('hero'), 'Name') });
play(world);`,
  'scene.json': sceneOf({ name: 'hero' }),
};

const stored = ({ page }) => page.evaluate(() => JSON.stringify(localStorage));

visit('a scene that the code cannot use is refused, and nothing changes', async (visitor) => {
  await visitor.open(PROJECT);
  await visitor.tab('scene.json');
  await visitor.rewrite(sceneOf({ name: 'hero' }, { name: 'mine' }));
  await visitor.sees('#entities', '3');
  await visitor.pause();
  const state = async () => [await visitor.evaluate('world.checksum()'), await stored(visitor)];
  const before = await state();
  for (const [name, text, reason] of [
    ['short', PROJECT['scene.json'].slice(0, -3), 'ECS_PARSE'],
    ['foreign', sceneOf({ components: { Paddle: {} } }), 'ECS_UNKNOWN_COMPONENT'],
    ['newer', '{"version":3}', 'ECS_DOCUMENT'],
  ]) {
    await visitor.pick(name, text);
    await visitor.sees('#notice', new RegExp(`^Could not open ${name}. ${reason}`));
  }
  await visitor.pick('heroless', sceneOf({ name: 'villain' }));
  await visitor.press('Use as scene.json');
  await visitor.sees('#notice', /^Could not open heroless. The code fails with it/);
  await visitor.pick('unwanted', sceneOf({ name: 'hero' }));
  await visitor.press('Cancel');
  assert.deepEqual(await state(), before);

  await visitor.press('Stop');
  await visitor.pick('good', sceneOf({ name: 'hero' }));
  await visitor.press('Use as scene.json');
  await visitor.sees('#entities', '2');
  await visitor.page.reload();
  await visitor.press('Undo');
  await visitor.seesFile('scene.json', /mine/);
});

visit('two tabs keep the edits of both', async (visitor) => {
  const other = new Visitor(await visitor.page.context().newPage(), visitor.site);
  try {
    await visitor.open(PROJECT);
    await other.follow(shared(PROJECT));
    await other.tab('scene.json');
    await visitor.prepend('/* first */');
    await other.prepend('/* second */');
    await other.seesFile('main.js', /first/);
    await other.prepend(' ');
    await other.page.keyboard.press('Backspace');
  } finally {
    await other.page.close();
  }
  await visitor.page.reload();
  await visitor.seesFile('scene.json', /second/);
  await visitor.seesFile('main.js', /^\/\* first/);

  await visitor.page.locator('.cm-content').focus();
  await visitor.storeUnheard({ 'main.js': '// unheard' });
  await visitor.page.keyboard.insertText(' ');
  await visitor.sees('#notice', /Another tab had changed main.js/);
  await visitor.press('Undo');
  await visitor.sees('.cm-content', '// unheard');
});

visit('one action undoes a reset of every file, even after a reload', async (visitor) => {
  const { page } = visitor;
  const seesEdits = async () => {
    await visitor.seesFile('scene.json', /^\/\* scene/);
    await visitor.seesFile('main.js', /^\/\* code/);
  };
  await visitor.open(PROJECT);
  await visitor.prepend('/* code */');
  await visitor.tab('scene.json');
  await visitor.prepend('/* scene */');
  await visitor.press('Reset');
  await visitor.sees('.cm-content', PROJECT['scene.json']);
  await page.keyboard.press('ControlOrMeta+z');
  await seesEdits();

  await visitor.press('Reset');
  await page.reload();
  await visitor.sees('.cm-content', /^import/);
  await visitor.prepend('/* newer */');
  await visitor.press('Undo');
  await visitor.press('Cancel');
  await visitor.sees('.cm-content', /^\/\* newer/);
  await visitor.press('Reset');
  await visitor.press('Undo');
  await visitor.press('Undo');
  await visitor.press('Undo anyway');
  await seesEdits();
});

visit('a change to a world that has been wound back holds', async (visitor) => {
  const timeline = visitor.page.getByLabel('Timeline');
  const note = () => visitor.evaluate(`get('counter', 'Counter').note`);
  async function goAwayAndBack(tick) {
    await timeline.press('Home');
    await visitor.seesTick((earlier) => earlier < tick);
    await timeline.press('End');
    await visitor.seesTick(tick);
  }
  await visitor.openCounter(
    `world.setResource(component('Aside', { n: t.u32 }, { transient: true }));`,
  );
  await until(
    () => visitor.page.getAttribute('#timeline', 'max'),
    (last) => last > 4,
  );
  const tick = await visitor.pause();
  const { text } = await visitor.download('save');
  await goAwayAndBack(tick);
  await visitor.tab('Entities');
  await visitor.page.getByRole('treeitem').click();
  await visitor.page.getByLabel('Counter.note').fill('typed');
  await visitor.page.keyboard.press('Enter');
  await goAwayAndBack(tick);
  assert.match(await note(), /typed/);

  // No checksum shows a change to what is transient.
  await visitor.evaluate(`world.patchResource('Aside', { n: 1 })`);
  await goAwayAndBack(tick);
  assert.equal(await visitor.evaluate(`world.resource('Aside').n`), '1');
  await timeline.press('ArrowLeft');
  const before = await visitor.seesTick((now) => now < tick);
  await visitor.tab('Resources');
  await visitor.page.getByLabel('Aside.n').fill('2');
  await visitor.page.keyboard.press('Enter');
  await goAwayAndBack(before);
  assert.equal(await visitor.evaluate(`world.resource('Aside').n`), '2');

  await timeline.press('ArrowLeft');
  const earlier = await visitor.seesTick((now) => now < before);
  await visitor.pick('save', text.replace('"note":""', '"note":"saved"'));
  await visitor.sees('#notice', 'Loaded save.');
  await goAwayAndBack(earlier);
  assert.match(await note(), /saved/);
});

visit('a late error leaves the caret in its file', async (visitor) => {
  await visitor.openCounter(
    `import { check } from './late.js'; import { pointer } from 'playground';
world.system({ name: 'late', run: () => check(pointer.over) });`,
    { 'late.js': 'export const check = (isDue) => isDue && missing();' },
  );
  await visitor.page.locator('.cm-content').press('ControlOrMeta+Enter');
  await visitor.page.mouse.move(...(await visitor.onStage(0.5, 0.5)), { steps: 2 });
  await visitor.sees('#problem', /^late\.js/);
  await visitor.sees('#files .flagged', 'late.js');
  await visitor.sees('#files [aria-selected=true]', 'main.js');
});

visit(
  'a downloaded scene opens as the world that it was, with keys and resources',
  async (visitor) => {
    const summary = `JSON.stringify([world.size, world.nameOf(world.parentOf(world.entityOf('counter'))),
    get('counter', 'Counter'), get('twin', 'Counter').note, world.resource('Counter').n])`;
    await visitor.openCounter(`import { Name } from 'stoa-ecs';
world.spawnBatch(3);
world.set({ id: 'twin', components: { Counter: { n: 0, note: 'twin' } } });
world.setParent(world.entityOf('counter'), world.spawn(Name('holder')));
world.setResource(Counter({ n: 70 }));`);
    await visitor.pause();
    const before = await visitor.evaluate(summary);
    assert.match(before, /6,.*holder.*twin.*70/);
    const { name, text } = await visitor.download('scene');
    assert.equal(name, 'shared-scene.json');
    await visitor.evaluate(`world.step(1); world.patchResource('Counter', { n: 0 })`);
    await visitor.pick(name, text);
    await visitor.press('Replace the world');
    await visitor.sees('#notice', /^Loaded/);
    assert.equal(await visitor.evaluate(summary), before);
    await visitor.pick(name, text);
    await visitor.press('Add to the world');
    await visitor.sees('#entities', '12');
  },
);
