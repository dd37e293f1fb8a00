// Runs a copy of the React example on Vite's server, and edits its files while it runs.
import assert from 'node:assert/strict';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { createServer } from 'vite';
import { ROOT } from '../../npm/shell.js';
import { launchBrowser } from '../support/browser.js';
import { temporaryFolder } from '../support/project.js';
import { until } from './playground/visitor.js';

// Inside the checkout and as deep as the example, so that it finds the same packages and settings.
mkdirSync(join(ROOT, 'build'), { recursive: true });
const root = mkdtempSync(join(ROOT, 'build/crowd-'));
cpSync(join(ROOT, 'examples/crowd'), root, { recursive: true });
const server = await createServer({
  root,
  cacheDir: temporaryFolder(),
  logLevel: 'error',
  server: { host: '127.0.0.1', port: 0 },
});
await server.listen();
const browser = await launchBrowser({ webgl: true });
after(async () => {
  await browser.close();
  await server.close();
  rmSync(root, { recursive: true });
});

const page = await browser.newPage({
  viewport: { width: 480, height: 360 },
  deviceScaleFactor: 0.5,
});
const errors = [];
page.on('pageerror', (error) => errors.push(error.message));
page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
await page.goto(server.resolvedUrls.local[0]);
await page.getByRole('heading', { name: 'Villager 1' }).waitFor();
// A reload of the page would lose these.
await page.evaluate(`import('/world.ts').then(({ world }) => {
  Object.assign(globalThis, { world, entities: world.entities(), selected: () => world.resource('Selection').unit });
})`);

const sees = (expression, expected) => until(() => page.evaluate(expression), expected);

/** Edits a file, waits for a sign of that, and checks that the world has only gone on. */
async function edit(file, before, replacement, sign) {
  const tick = await page.evaluate('world.tick');
  const text = readFileSync(join(root, file), 'utf8');
  assert.ok(text.includes(before), before);
  assert.equal(await page.evaluate(sign), false);
  writeFileSync(join(root, file), text.replace(before, replacement));
  await sees(sign, true);
  const now = await page.evaluate('world.tick');
  assert.ok(now >= tick);
  await sees('world.tick', (later) => later > now);
  assert.ok(await page.evaluate('String(world.entities()) === String(entities)'));
  assert.deepEqual(await page.evaluate('world.systemOrder()'), ['walk', 'notice', 'gather']);
  assert.deepEqual(errors, []);
}

test("the panel follows a kernel's writes, the selection and the inventory", async () => {
  const stamina = () => page.getByRole('progressbar').getAttribute('value');
  const first = await stamina();
  await until(stamina, (later) => later !== first);
  await sees(`world.count('Carries')`, (carriers) => carriers > 0);

  await page.getByRole('button', { name: 'Next' }).click();
  await page.getByRole('heading', { name: 'Villager 2' }).waitFor();
  await page.evaluate(`world.setSystemEnabled('gather', false);
    world.set({ id: selected(), components: { Carries: [{ target: entities[1], value: { count: 7 } }] } })`);
  await until(() => page.getByRole('listitem').allTextContents(), ['7 × WoodDrop']);
  await page.getByRole('button', { name: 'Drop Wood' }).click();
  await page.getByText('Carries nothing yet.').waitFor();
  await page.evaluate(`world.setSystemEnabled('gather', true)`);
});

test('an edit to a system takes effect', () =>
  edit(
    'systems.ts',
    '?? 0) + 1',
    '?? 0) + 1000',
    `world.query({ components: ['Carries'] }).some((row) => row.Carries[0].value.count >= 1000)`,
  ));

test('an edit to a kernel takes effect', () =>
  edit(
    'systems.ts',
    'if (unit.isResting) return;',
    'unit.stamina = 42; return;',
    `world.get(selected(), 'Unit').stamina === 42`,
  ));

test("an edit to a component's fields takes effect, and the others keep their values", async () => {
  const { heading } = await page.evaluate(`world.get(selected(), 'Unit')`);
  await edit(
    'components.ts',
    'heading: t.f32,',
    'luck: t.u8(7), heading: t.f32,',
    `world.get(selected(), 'Unit').luck === 7`,
  );
  assert.equal(await page.evaluate(`world.get(selected(), 'Unit').heading`), heading);
  await until(() => page.getByRole('progressbar').getAttribute('value'), '42');
});
