// Scenes and saves go out as downloads, and come in by the picker or a drop.
import assert from 'node:assert/strict';
import { visit } from './site.js';

const SCENE = '{ "version": 1, "entities": [{ "name": "guest" }] }';

async function drop({ page }, selector, text) {
  const dataTransfer = await page.evaluateHandle((content) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([content], 'dropped.json'));
    return transfer;
  }, text);
  await page.dispatchEvent(selector, 'drop', { dataTransfer });
}

visit(
  'a downloaded save brings the world back, and a bad file changes nothing',
  async (visitor) => {
    await visitor.openCounter();
    const tick = await visitor.pause();
    const { text: save } = await visitor.download('save');
    await visitor.evaluate('world.step(1); world.spawnBatch(5)');
    await visitor.pick('mine.json', save);
    await visitor.sees('#notice', 'Loaded mine.json.');
    assert.equal(
      await visitor.evaluate(`[world.size, get('counter', 'Counter').n]`),
      `[ 1, ${tick} ]`,
    );

    const before = await visitor.evaluate('world.checksum()');
    await visitor.pick('other.json', save.replace('Counter', 'Stranger'));
    await visitor.sees('#notice', /^Could not open other\.json\. ECS_UNKNOWN_COMPONENT.*Stranger/);
    await visitor.pick('photo.json', [0x89, 0x50, 0x4e, 0x47]);
    await visitor.sees('#notice', /photo\.json\. It is not valid UTF-8/);
    await visitor.pick('latin.json', Buffer.from(save.replace('""', '"café"'), 'latin1'));
    await visitor.sees('#notice', /latin\.json\. It is not valid UTF-8/);
    await visitor.pick('bare.json', Buffer.from(save, 'utf16le'));
    await visitor.sees('#notice', /bare\.json\. .* without a byte order mark/);
    await visitor.pick('short.json', SCENE.slice(0, -1));
    await visitor.sees('#notice', /short\.json\. ECS_PARSE: The scene, line 1/);
    await visitor.pick('package.json', '{ "name": "game", "version": "1.0.0" }');
    await visitor.sees('#notice', /package\.json\. It is neither/);
    assert.equal(await visitor.evaluate('world.checksum()'), before);

    await visitor.pick('wide.json', Buffer.from(`\ufeff${SCENE}`, 'utf16le'));
    await visitor.press('Add to the world');
    await visitor.sees('#notice', 'Added wide.json to the world.');
    await visitor.sees('#entities', '2');
  },
);

visit('a dropped scene becomes scene.json, and a downloaded one opens again', async (visitor) => {
  await visitor.open('bricks');
  await visitor.pause();
  await visitor.evaluate(`while (!world.first('Spark')) world.step(1 / 60)`);
  const { text: scene } = await visitor.download('scene');
  assert.match(scene, /Spark/);
  assert.equal(JSON.parse(scene).entities[0].name, 'paddle');
  await visitor.tab('Entities');
  await drop(visitor, '.cm-content', SCENE);
  await visitor.press('Use as scene.json');
  await visitor.sees('.cm-content', SCENE);
  await visitor.seesAll('[role=treeitem] b', (names) => names[0] === 'guest');
  await drop(visitor, '#stage', scene);
  await visitor.press('Use as scene.json');
  await visitor.seesAll('[role=treeitem] b', (names) => names[0] === 'paddle');
  await visitor.sees('#problem', '');

  await visitor.page.evaluate(() => {
    Storage.prototype.setItem = () => {
      throw new DOMException('Full', 'QuotaExceededError');
    };
  });
  await drop(visitor, '#stage', SCENE);
  await visitor.press('Use as scene.json');
  await visitor.sees('#notice', /a reload will lose them/);
});
