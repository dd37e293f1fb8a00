// The editor completes names and marks type errors, with TypeScript fetched when it is first needed.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../../../npm/shell.js';
import { blocksOf } from '../../support/manual.js';
import { visit, visitTyped } from './site.js';

const MARKUP = '<img src=x class=injected>';
const MOVERS = `import { component, createWorld, read, t } from 'stoa-ecs';
import { play } from 'playground';
const Position = component('Position', { x: t.f32, y: t.f32 });
const world = createWorld({ components: [Position] });
play(world);
`;
const KERNEL = 'world.kernel({ each: { p: Position }, params: { dt: t.f32 }, code: ';
const POLICY = [
  "default-src 'none'",
  "script-src 'self' 'unsafe-inline' 'wasm-unsafe-eval' blob:",
  'worker-src blob:',
  "style-src 'self' 'unsafe-inline'",
  "img-src 'self' data:",
  "font-src 'self'",
].join('; ');

const isWorker = (request) => request.url().includes('typing-worker');

/** Rests the pointer on an element, and waits for the tooltip. */
async function pointAt(visitor, locator, expected) {
  await visitor.page.mouse.move(0, 0);
  await visitor.seesAll('.cm-tooltip-hover', []);
  await locator.hover();
  await visitor.sees('.cm-tooltip-hover', expected);
}

/** Makes `before` and `after` the text around the caret, and asks for the list. */
async function suggest(visitor, before, after = '') {
  const { keyboard } = visitor.page;
  await visitor.rewrite(`${MOVERS}${before}\n${after}`);
  await keyboard.press('Home');
  await keyboard.press('ArrowLeft');
  await keyboard.press('Control+Space');
}

/** CodeMirror has a list ignore keys for its first 75 ms, and shows no sign of when they end. */
async function pressEnterInList(page) {
  await page.waitForTimeout(100);
  await page.keyboard.press('Enter');
}

function seesOffered(visitor, ...names) {
  return visitor.seesAll('.cm-completionLabel', (all) => names.every((name) => all.includes(name)));
}

visitTyped('names are completed, under the policy that the manual gives', async (visitor) => {
  const { page } = visitor;
  const lastLines = async (count) =>
    (await page.locator('.cm-line').allTextContents()).slice(-count);
  await page.route(visitor.site, async (route) => {
    const headers = { 'content-type': 'text/html', 'content-security-policy': POLICY };
    await route.fulfill({ response: await route.fetch(), headers });
  });
  let fetches = 0;
  page.on('request', (request) => isWorker(request) && fetches++);
  await visitor.open({ 'main.js': MOVERS, 'other.js': '', 'level.json': '{}' });
  await page.getByLabel('Live').uncheck();
  await visitor.tab('level.json');
  await visitor.prepend(' ');
  await visitor.tab('main.js');
  await page.locator('.cm-line').first().hover();
  assert.equal(await visitor.evaluate('world.size'), '0');
  assert.equal(fetches, 0);

  await page.locator('.cm-content').press('ControlOrMeta+End');
  await page.keyboard.type('world.');
  await seesOffered(visitor, 'spawn', 'kernel', 'view');
  await page.keyboard.type('kern');
  await visitor.sees('.cm-completionInfo pre', /^\(method\) World\.kernel<.{0,300}$/s);
  await visitor.sees('.cm-completionInfo p', /^Compiles code/);
  await pressEnterInList(page);
  assert.deepEqual(await lastLines(1), ['world.kernel']);

  await page.keyboard.type(';world.size');
  await seesOffered(visitor, 'size');
  await visitor.sees('.cm-completionInfo pre', /size: number/);
  await pressEnterInList(page);
  assert.deepEqual(await lastLines(2), ['world.kernel;world.size', '']);

  await suggest(visitor, `${KERNEL}({ p, dt }) => { p.`, '} });');
  await visitor.seesAll('.cm-completionLabel', ['x', 'y']);
  await page.keyboard.press('Escape');
  await visitor.seesAll('.cm-completionLabel', []);
  for (const [before, after, ...names] of [
    [`${KERNEL}({ p, `, '}) => {} });', 'dt', 'clamp', 'random', 'sqrt'],
    ['createWorld({ ', '});', 'components', 'seed'],
    ['import { ', "} from 'stoa-ecs/threads';", 'createPool'],
    ['import { ', "} from 'playground';", 'slider', 'stage'],
    ["import 'stoa-ecs/ambient'; ecs.", '', 'get'],
    ["import './", '', 'other.js'],
  ]) {
    await suggest(visitor, before, after);
    await seesOffered(visitor, ...names);
  }
  await page.keyboard.press('Tab');
  assert.equal(await page.locator('.cm-content:focus').count(), 0);

  // A list that has been asked for can arrive once a JSON file is shown.
  await visitor.rewrite(`${MOVERS}world`);
  await page.evaluate(() => {
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (request) {
      post.call(this, request);
      if (request.question !== 'suggest') return;
      globalThis.answered = new Promise((resolve) =>
        this.addEventListener('message', () => resolve()),
      );
      queueMicrotask(() => document.querySelector('#files :last-child').click());
    };
  });
  await page.keyboard.type('.');
  await visitor.sees('#files [aria-selected=true]', 'level.json');
  // CodeMirror takes a list in 50 ms after it comes, and shows no sign of that here.
  await page.evaluate(() => globalThis.answered);
  await page.waitForTimeout(150);
  await visitor.sees('.cm-content', ' {}');
  await visitor.seesAll('.cm-tooltip', []);
  assert.equal(fetches, 1);
});

visitTyped('type errors are marked beside those of a run, and follow edits', async (visitor) => {
  const { page } = visitor;
  const marks = page.locator('.type-error');
  await visitor.open({
    'main.js': `import { speed } from './speed.js'; ${MOVERS}speed.toFixed();
world.view(read(Position)).each((_, position) => { position.y = 1; });
const later = () => Position({ x: 'a' });
${KERNEL}\n({ p }) => { p.z = 1; } });`,
    'speed.js': `/** Fast, or \`${MARKUP}\`. ${MARKUP} */\nexport const speed = 1;`,
  });
  await page.locator('.cm-content').focus();
  await visitor.seesAll('.type-error', ['y', 'x', 'z']);
  await visitor.seesAll('.cm-lintRange-error', ['z']);
  await pointAt(visitor, marks.nth(2), /Property 'z' does not exist.*ECS_KERNEL/s);
  await pointAt(
    visitor,
    page.locator('.cm-line .call', { hasText: 'play' }),
    /World.*Puts a world/s,
  );
  // The line that a run has marked is the only one that is tinted.
  assert.equal(await page.locator('.cm-line:has(.cm-lintRange)').count(), 1);

  await visitor.prepend('speed;\n');
  assert.deepEqual(await marks.allTextContents(), ['y', 'x', 'z']);
  await page.mouse.move(0, 0);
  await page
    .locator('.cm-line')
    .first()
    .hover({ position: { x: 20, y: 8 } });
  await visitor.sees('.type-description p', `Fast, or ${MARKUP}. ${MARKUP}`);
  assert.equal(await page.locator('.injected').count(), 0);

  await page.mouse.move(0, 0);
  await page.keyboard.press('ControlOrMeta+End');
  for (let left = 'z = 1; } });'.length; left > 0; left--) await page.keyboard.press('ArrowLeft');
  await visitor.sees('.type-message', /^Property 'z' does not exist/);
  await page.keyboard.press('Tab');
  await visitor.seesAll('.type-message', []);

  await visitor.tab('speed.js');
  await visitor.rewrite("export const speed = 'fast';");
  await visitor.tab('main.js');
  await visitor.seesAll('.type-error', ['toFixed', 'y', 'x', 'z']);
  await visitor.press('Reset');
  await visitor.seesAll('.type-error', ['y', 'x', 'z']);

  await visitor.rewrite(`${MOVERS}if (!world) Position({ x: 'a' });\nworld.spawn(Position);`);
  await visitor.seesAll('.type-error', ['x']);
  await visitor.sees('#entities', '1');
  await visitor.seesAll('.cm-lintRange', []);
});

/** The scripts in some folders of the repository. */
function scriptsIn(...folders) {
  const entries = folders.flatMap((folder) =>
    readdirSync(join(ROOT, folder))
      .filter((name) => name.endsWith('.js') && name !== 'vite.config.js')
      .map((name) => [name, readFileSync(join(ROOT, folder, name), 'utf8')]),
  );
  return Object.fromEntries(entries);
}

function projectsToCheck() {
  const projects = { tutorial: { 'main.js': blocksOf('docs/tutorial.md', 'js').join('\n') } };
  for (const entry of readdirSync(join(ROOT, 'web/demos'), { withFileTypes: true })) {
    const borrowed = entry.name === 'survivors' ? ['examples/survivors'] : [];
    if (entry.isDirectory())
      projects[entry.name] = scriptsIn(...borrowed, `web/demos/${entry.name}`);
  }
  return projects;
}

// The editor renders only the lines in view, so this asks the site's worker itself.
visitTyped('the tutorial and the demos have no type errors', async (visitor) => {
  const { page } = visitor;
  await visitor.openCounter();
  await page.evaluate(() => {
    globalThis.Worker = class extends Worker {
      constructor(...given) {
        super(...given);
        globalThis.typing ??= this;
      }
    };
  });
  await visitor.prepend('missing;');
  await visitor.seesAll('.type-error', ['missing']);
  await visitor.press('Stop');
  for (const [project, files] of Object.entries(projectsToCheck())) {
    for (const script of Object.keys(files)) {
      const mistakes = await page.evaluate(
        (request) =>
          new Promise((resolve) => {
            globalThis.typing.onmessage = ({ data }) => resolve(data.answer);
            globalThis.typing.postMessage(request);
          }),
        { files, question: 'mistakes', given: [script] },
      );
      assert.deepEqual({ project, script, mistakes }, { project, script, mistakes: [] });
    }
  }
});

visit('editing goes on where TypeScript cannot be fetched', async (visitor) => {
  const { page } = visitor;
  await visitor.open({ 'main.js': MOVERS });
  const [response] = await Promise.all([
    page.waitForResponse(isWorker),
    page.locator('.cm-content').press('ControlOrMeta+End'),
  ]);
  assert.equal(response.status(), 404);
  await page.keyboard.type('world.\nspawn(Position);');
  await visitor.sees('#entities', '1');
  await visitor.seesAll('.type-error, .cm-tooltip', []);
});

visit('the site carries the licence and the notices of TypeScript', async ({ site }) => {
  const text = await (await fetch(`${site}licences.txt`)).text();
  for (const file of ['LICENSE.txt', 'ThirdPartyNoticeText.txt']) {
    const notice = readFileSync(join(ROOT, 'node_modules/typescript', file), 'utf8');
    assert.ok(text.includes(notice.trim()), file);
  }
});
