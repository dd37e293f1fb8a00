// Files are added, renamed and removed, and none of that loses work.
import assert from 'node:assert/strict';
import { visit } from './site.js';
import { COUNTER, shared, until, Visitor } from './visitor.js';

const PROJECT = {
  'main.js': `import './a.js'; ${COUNTER}play(world);`,
  'a.js': '// a',
  'b.json': '{}',
};

const seesTabs = (visitor, ...names) => visitor.seesAll('#files [role=tab]', names);
const seesShown = (visitor, name) => visitor.sees('#files [aria-selected=true]', name);

/** Types over what is selected in the question that is open, and accepts. */
async function answer({ page }, text) {
  await page.keyboard.insertText(text);
  await page.keyboard.press('Enter');
}

async function add(visitor, name, text) {
  await visitor.press('Add a file');
  await answer(visitor, name);
  if (text) await visitor.page.keyboard.insertText(text);
}

async function rename(visitor, name, stem) {
  await visitor.tab(name);
  await visitor.press(`Rename ${name}`);
  await answer(visitor, stem);
}

async function remove(visitor, name) {
  await visitor.tab(name);
  await visitor.press(`Remove ${name}`);
}

visit('a new file is imported or fetched at once, and a bad name is explained', async (visitor) => {
  const { page } = visitor;
  await visitor.follow(
    shared({
      'main.js': `import { count } from './__proto__.js'; ${COUNTER}
await (await fetch('./constructor.json')).json();
world.spawnBatch(count);
play(world);`,
    }),
  );
  await visitor.press('Add a file');
  for (const [name, reason] of [
    [' ', /^Type a name/],
    ['__proto__', /^End the name with \.js or \.json/],
    ['lib/a.js', /no folders/],
    ['<b>.js', /use only A to Z/],
    [`${'a'.repeat(41)}.js`, /at most 40/],
    ['./MAIN.js', 'There is already a file named main.js.'],
  ]) {
    await page.getByLabel('File name').fill(name);
    await page.keyboard.press('Enter');
    await visitor.sees('dialog [role=alert]', reason);
  }
  await page.keyboard.press('Escape');
  await add(visitor, ' ./__proto__.js ', 'export const count = 2;');
  await add(visitor, 'constructor.json');
  await visitor.sees('#entities', '3');
  await seesTabs(visitor, 'main.js', '__proto__.js', 'constructor.json');
});

visit('keys rename and remove any file but main.js, and undo that', async (visitor) => {
  const { keyboard } = visitor.page;
  await visitor.follow(shared(PROJECT));
  await visitor.tab('main.js');
  await keyboard.press('Delete');
  await keyboard.press('F2');
  await visitor.sees('#notice', /cannot be renamed or removed/);
  assert.ok(await visitor.page.getByRole('button', { name: 'Remove main.js' }).isDisabled());

  await keyboard.press('ArrowRight');
  await keyboard.press('F2');
  await answer(visitor, 'A');
  await visitor.sees('#problem', /^main\.js:1:8 There is no module '\.\/a\.js'/);
  await visitor.sees('#files :focus', 'A.js');
  await keyboard.press('Delete');
  await seesTabs(visitor, 'main.js', 'b.json');
  await visitor.sees('#files :focus', 'b.json');
  await keyboard.press('ControlOrMeta+z');
  await seesShown(visitor, 'A.js');

  await visitor.prepend('/* newer */');
  await visitor.page.reload();
  await seesTabs(visitor, 'main.js', 'b.json', 'A.js');
  await keyboard.press('ControlOrMeta+z');
  await seesTabs(visitor, 'main.js', 'a.js', 'b.json');
  await visitor.seesFile('a.js', '/* newer */// a');
  await visitor.running();
});

visit('a changed set of files outlasts a reload, a reset and a link', async (visitor) => {
  const { page } = visitor;
  const seesChanged = async () => {
    await seesTabs(visitor, 'main.js', 'mine.js', 'c.json');
    await visitor.seesFile('mine.js', '// mine');
  };
  await visitor.follow(shared(PROJECT));
  await add(visitor, 'mine.js', '// mine');
  await rename(visitor, 'b.json', 'c');
  await remove(visitor, 'a.js');
  await page.reload();
  await seesChanged();
  await visitor.press('Reset');
  await seesTabs(visitor, 'main.js', 'a.js', 'b.json');
  await page.reload();
  await visitor.press('Undo');
  await seesChanged();

  // Undo would put the removed file over this one.
  await add(visitor, 'a.js', '// another');
  await visitor.press('Undo');
  await visitor.press('Cancel');
  await visitor.sees('.cm-content', '// another');
  await visitor.press('Remove a.js');
  await visitor.press('Share');
  await visitor.sees('#notice', /Copied a link/);
  await page.goto(await page.evaluate(() => navigator.clipboard.readText()));
  await page.waitForSelector('#reset', { state: 'hidden' });
  await seesChanged();
});

visit('two tabs share their files, and one brings back what the other removes', async (visitor) => {
  const other = new Visitor(await visitor.page.context().newPage(), visitor.site);
  try {
    await visitor.follow(shared(PROJECT));
    await other.follow(shared(PROJECT));
    await other.press('Add a file');
    await add(visitor, 'first.js', '// first');
    await seesTabs(other, 'main.js', 'a.js', 'b.json', 'first.js');
    await answer(other, 'first.js');
    await other.sees('dialog [role=alert]', /already a file/);
    await other.press('Cancel');

    await other.tab('first.js');
    await other.prepend('/* second */');
    await visitor.sees('.cm-content', /second/);
    await rename(visitor, 'first.js', 'both');
    await seesShown(other, 'both.js');
    await other.page.locator('.cm-content').focus();
    await visitor.press('Remove both.js');
    await other.sees('#notice', /^Another tab has removed both\.js/);
    await other.page.keyboard.type('stray');
    await other.sees('.cm-content', '{}');
    await other.press('Undo');
    await visitor.seesFile('both.js', '/* second */// first');
  } finally {
    await other.page.close();
  }
});

visit('a plain record of edits opens, and one that was missed is not lost', async (visitor) => {
  const { page } = visitor;
  await visitor.follow(shared(PROJECT));
  await visitor.storeUnheard({ 'a.js': '// old' });
  await page.reload();
  await visitor.seesFile('a.js', '// old');

  await visitor.storeUnheard({ 'a.js': '// missed' });
  await visitor.press('Remove a.js');
  await visitor.press('Undo');
  await visitor.sees('.cm-content', '// missed');

  await page.locator('.cm-content').press('End');
  await visitor.storeUnheard({ 'a.js': null, 'theirs.js': '' });
  await page.keyboard.insertText('!');
  await page.reload();
  await seesTabs(visitor, 'main.js', 'a.js', 'b.json', 'theirs.js');
  await visitor.seesFile('a.js', '// missed!');
});

visit(
  'a full project shows each tab and button whole, and a finger changes its files',
  async (visitor) => {
    const { page } = visitor;
    const tap = (name) => page.getByRole('button', { name, exact: true }).tap();
    const names = Array.from({ length: 31 }, (_, at) => `${'W'.repeat(at + 8)}${at}.js`);
    await visitor.follow(
      shared(Object.fromEntries(['main.js', ...names].map((name) => [name, '']))),
    );
    await tap('Add a file');
    await visitor.sees('#notice', /holds 32 files/);
    await page.getByRole('tab', { name: names[30] }).tap();
    await tap(`Remove ${names[30]}`);
    await tap(`Rename ${names[29]}`);
    await page.keyboard.insertText('short');
    await tap('Rename');
    await seesShown(visitor, 'short.js');

    const listCutOff = () =>
      page.$eval('.code .bar', (bar) => {
        const isWithin = (node, frame) => {
          const [inner, outer] = [node.getBoundingClientRect(), frame.getBoundingClientRect()];
          const sides = [outer.left - inner.left, inner.right - outer.right];
          return Math.max(...sides, outer.top - inner.top, inner.bottom - outer.bottom) < 1;
        };
        const buttons = [...bar.querySelectorAll('.actions button')];
        const cutOff = buttons.filter((button) => !isWithin(button, bar));
        for (const tab of bar.querySelectorAll('[role=tab]')) {
          tab.click();
          const isWhole = isWithin(tab, tab.parentElement) && tab.scrollWidth <= tab.clientWidth;
          if (!isWhole) cutOff.push(tab);
        }
        return cutOff.map((node) => node.id || node.textContent);
      });
    for (const width of [360, 1280]) {
      await page.setViewportSize({ width, height: 720 });
      await until(listCutOff, []);
      assert.ok((await page.locator('#editor').boundingBox()).height > 240);
    }
  },
  { viewport: { width: 360, height: 720 }, hasTouch: true },
);
