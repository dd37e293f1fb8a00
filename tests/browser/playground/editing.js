// Edits are rerun and kept, and errors show at their line in the right editor.
import assert from 'node:assert/strict';
import { visit } from './site.js';
import { COUNTER, shared, until } from './visitor.js';

const LOADS_SCENE = `${COUNTER}world.instantiate(await loadScene('./scene.json'));`;
const scene = (entity, prefab = './box.json') => ({
  'main.js': LOADS_SCENE,
  'scene.json': `{ "version": 1,\n"prefabs": { "box": "${prefab}" },\n"entities": [\n{ "components": { "Counter": { "n": 1 } } },\n${entity}\n] }`,
  'box.json': '{ "components": {\n"Counter": { "n": 2 } } }',
});

const kernels = (...options) => ({
  'main.js':
    COUNTER + options.map((rest) => `world.kernel({ each: { c: Counter }, ${rest} });`).join('\n'),
});

const MISTAKES = [
  [{ 'main.js': 'let a;\nlet b = ;' }, /^main\.js:2:9 SyntaxError/, 'let b = ;'],
  [{ 'main.js': '\n\nnull.x;' }, /^main\.js:3:6 TypeError/, 'null.x;'],
  [{ 'main.js': "\nimport { nope } from 'stoa-ecs';" }, /^main\.js:2:10 .* no "nope"/, 'nope'],
  [{ 'main.js': "import 'stoa-ecs'; late() // last" }, /^main\.js:1:20 ReferenceError/, 'late'],
  [{ 'main.js': "\nimport 'three';" }, /^main\.js:2:8 There is no module 'three'/, 'three'],
  [
    { 'main.js': "import './a.js';", 'a.js': "\nimport './main.js';" },
    /^a\.js:2:8 .* cycle/,
    'main',
  ],
  [
    { 'main.js': "import './a.js';", 'a.js': '\nmissing();' },
    /^a\.js:2:1 ReferenceError/,
    'missing',
  ],
  [{ 'main.js': 'setTimeout(() => {\nlater(); });' }, /^main\.js:2:1 ReferenceError/, 'later'],
  [{ 'main.js': `${COUNTER}Counter({ n: -1 });` }, /^main\.js:7:1 ECS_SHAPE/, 'n: -1'],
  [{ 'main.js': `${COUNTER}play(world, () => {\nundrawn(); });` }, /^main\.js:8:1 Ref/, 'undrawn'],
  [
    {
      'main.js': `${COUNTER}world.kernel({ each: { c: Counter }, code: \`\n  c.n++\n  c.m++\` });`,
    },
    /^main\.js:9:5 ECS_KERNEL/,
    'c.m++',
  ],
  [
    { 'main.js': `${COUNTER}const code = 'c.m++';\nworld.kernel({ each: { c: Counter }, code });` },
    /^main\.js:7:17 ECS_KERNEL/,
    'c.m++',
  ],
  [kernels('code: ({ c }) => {\n  c.n++;\n\tc.m++; }'), /^main\.js:9:4 ECS_KERNEL/, 'c.m++'],
  [kernels('\ncode({ c }) { c.m++; }'), /^main\.js:8:17 ECS_KERNEL/, 'c.m++'],
  [
    {
      'main.js': `import { grow } from './a.js'; ${kernels('use: { grow }, code: (k) => k.grow(k.c)')['main.js']}`,
      'a.js': '\nexport function grow(c) {\n  c.n += step;\n}',
    },
    /^a\.js:3:10 ECS_KERNEL/,
    'step',
  ],
  // The two read alike, and only the second is wrong.
  [
    kernels('params: { by: t.u32 }, code: (k) => k.c.n += k.by', 'code: (k) => k.c.n += k.by'),
    /^main\.js:8:62 ECS_KERNEL/,
    'k.by',
  ],
  [kernels('code: `${"c.n++\\nc.n++"}\n  c.m += ${1}`'), /^main\.js:8:5 ECS_KERNEL/, 'c.m'],
  [
    {
      'main.js': "\nimport { draw, drow } from './a.js';",
      'a.js': "export * from './b.js';",
      'b.js': 'export const [{ draw }] = [{}];',
    },
    /^main\.js:2:16 '.\/a\.js' exports no "drow"/,
    'drow',
  ],
  [scene('{}', 'lost.json'), /^scene\.json:2:14 ECS_FETCH/, 'lost.json'],
  [scene('{ "name" "a" }'), /^scene\.json:5:10 ECS_PARSE/, '"name" "a"'],
  [scene('{ "components": { "Counter": {\n"n": -1 } } }'), /^scene\.json:6:1 ECS_SHAPE/, '-1'],
  [scene('{ "components": {\n"Nope": {} } }'), /^scene\.json:6:1 ECS_UNKNOWN_COMPONENT/, 'Nope'],
  [scene('{\n"parent": "nobody" }'), /^scene\.json:6:1 ECS_DOCUMENT/, 'nobody'],
  [scene('{ "prefab": "crate" }'), /^scene\.json:5:3 ECS_MISSING_PREFAB/, 'crate'],
  [
    { ...scene('{}'), 'box.json': '{ "children": [{},\n{ "prefab": "lost.json" }] }' },
    /^box\.json:2:3 ECS_FETCH/,
    'lost.json',
  ],
  [scene('{}', './lost.json'), /^scene\.json:2:14 ECS_FETCH/, 'lost.json'],
  [
    { ...scene('{ "prefab": "box" }'), 'box.json': '{ "components": {\n"Counter": { "m": 2 } } }' },
    /^box\.json:2:14 ECS_SHAPE/,
    '"m"',
  ],
];

visit('each kind of error is shown at its line, in its own file', async (visitor) => {
  for (const [files, expected, onLine] of MISTAKES) {
    await visitor.follow(shared(files));
    const [file] = (await visitor.sees('#problem', expected)).split(':');
    await visitor.sees('#files [aria-selected=true].flagged', file);
    await visitor.sees('.cm-line:has(.cm-lintRange-error)', (line) => line.includes(onLine));
  }
});

visit(
  'code reruns as it is typed, or only on demand, and a fix clears the error',
  async (visitor) => {
    const { page } = visitor;
    await visitor.openCounter();
    await visitor.prepend('oops;');
    await visitor.sees('#problem', /oops is not defined/);
    await visitor.rewrite(`${COUNTER}world.spawn(); play(world);`);
    await visitor.sees('#entities', '2');
    await visitor.sees('#problem', '');
    assert.equal(await page.locator('.cm-lintRange-error, .flagged').count(), 0);

    await page.getByRole('switch', { name: 'Live' }).uncheck();
    await visitor.rewrite(`${COUNTER}world.spawnBatch(2); play(world);`);
    // The old world goes on for longer than the pause in typing after which Live would rerun.
    const typedAt = Number(await visitor.evaluate('world.time'));
    await until(() => visitor.evaluate(`world.time > ${typedAt + 1} && world.size`), '2');
    await page.keyboard.press('ControlOrMeta+Enter');
    await visitor.sees('#entities', '3');
  },
);

visit('edits outlast a reload and a shared link, until they are reset', async (visitor) => {
  const { page } = visitor;
  await visitor.open('robot');
  await visitor.tab('scene.json');
  await visitor.rewrite('{ "version": 1, "entities": [{ "name": "mine" }] }');
  await visitor.sees('#entities', '2');
  await visitor.press('Share');
  await visitor.sees('#notice', /Copied a link/);
  const link = await page.evaluate(() => navigator.clipboard.readText());

  await page.goto(link);
  await page.reload();
  await visitor.sees('#title', 'A shared project');
  await visitor.seesAll('[role=treeitem] b', ['rover', 'mine']);
  await visitor.tab('scene.json');
  await visitor.rewrite('{ "version": 1, "entities": [{ "name": "theirs" }] }');
  await page.reload();
  await visitor.seesAll('[role=treeitem] b', ['rover', 'theirs']);

  await page.getByRole('link', { name: 'Robot' }).click();
  await visitor.seesAll('[role=treeitem] b', ['rover', 'mine']);
  await visitor.press('Reset');
  await visitor.sees('#entities', '14');
  await page.locator('.cm-content').press('ControlOrMeta+z');
  await visitor.sees('#entities', '2');
});
