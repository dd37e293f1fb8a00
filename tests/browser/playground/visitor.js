// The things that a person does on the playground's page.
import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { deflateSync } from 'node:zlib';

const PATIENCE_MS = 30_000;

/** A small project: one entity, whose `Counter.n` counts the steps. It takes lines 1 to 6. */
export const COUNTER = `import { component, createWorld, loadScene, t } from 'stoa-ecs';
import { play } from 'playground';
const Counter = component('Counter', { n: t.u32, note: t.string });
const world = createWorld({ components: [Counter] });
world.set({ id: 'counter', components: { Counter: { n: 0, note: '' } } });
world.system({ name: 'count', run: () => world.view(Counter).each((_, counter) => counter.n++) });
`;

/** The fragment of a shared link to some files. */
export function shared(files) {
  return `share=${deflateSync(JSON.stringify(files)).toString('base64url')}`;
}

/** Reads until the result is as expected: a pattern, a predicate, or an equal value. */
export async function until(read, expected) {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    const actual = await read();
    try {
      if (expected instanceof RegExp) assert.match(actual, expected);
      else if (typeof expected === 'function') assert.ok(expected(actual), `Still ${actual}`);
      else assert.deepEqual(actual, expected);
      return actual;
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
    await sleep(25);
  }
}

/** One person with one tab. */
export class Visitor {
  /** A pattern for the console errors that a test provokes on purpose. */
  expectedError;

  constructor(page, site) {
    this.page = page;
    this.site = site;
  }

  /** Follows a link, whatever comes of it. */
  async follow(fragment) {
    await this.page.goto(`${this.site}#${fragment}`);
  }

  /** Opens a demo, or some files, and waits for the world to step. */
  async open(project) {
    await this.follow(typeof project === 'string' ? project : shared(project));
    await this.running();
  }

  /** Opens the counter, with more code before it is played. */
  openCounter(more = '', files = {}) {
    return this.open({ 'main.js': `${COUNTER}${more}\nplay(world);`, ...files });
  }

  running() {
    return this.seesTick((tick) => tick > 0);
  }

  async number(selector) {
    return Number((await this.page.textContent(selector)).replaceAll(',', ''));
  }

  /** Waits for an element's text. */
  sees(selector, expected) {
    return until(() => this.page.textContent(selector), expected);
  }

  /** Waits for the texts of all the elements that match. */
  seesAll(selector, expected) {
    return until(() => this.page.locator(selector).allTextContents(), expected);
  }

  /** Waits for the tick that the page shows. */
  seesTick(expected) {
    return until(() => this.number('#tick'), expected);
  }

  press(name) {
    return this.page.getByRole('button', { name, exact: true }).click();
  }

  tab(name) {
    return this.page.getByRole('tab', { name }).click();
  }

  /** Pauses, and returns the tick. */
  async pause() {
    await this.press('Pause');
    const tick = Number(await this.evaluate('world.tick'));
    await this.seesTick(tick);
    await this.sees('#fps', 'paused');
    return tick;
  }

  /** Types into the console, and returns the answer. */
  async evaluate(code) {
    const answers = this.page.locator('.console .result, .console .thrown');
    const before = await answers.count();
    const input = this.page.getByLabel('Console input');
    if (!(await input.isVisible())) await this.tab('Console');
    await input.fill(code);
    await input.press('Enter');
    await until(() => answers.count(), before + 1);
    return answers.last().textContent();
  }

  /** Types at the start of the file that is shown. */
  async prepend(text) {
    await this.page.locator('.cm-content').press('ControlOrMeta+Home');
    await this.page.keyboard.insertText(text);
  }

  /** Replaces the file that is shown. */
  async rewrite(text) {
    await this.page.locator('.cm-content').press('ControlOrMeta+a');
    await this.page.keyboard.insertText(text);
  }

  /** Shows a file, and waits for its text. */
  async seesFile(name, expected) {
    await this.tab(name);
    await this.sees('.cm-content', expected);
  }

  /** Stores edits that the page misses, since it hears nothing of its own writes. */
  storeUnheard(edits) {
    return this.page.evaluate(
      (text) => localStorage.setItem(`stoa-playground:edits:${location.hash.slice(1)}`, text),
      JSON.stringify(edits),
    );
  }

  /** Downloads a scene or a save, and returns its name and its text. */
  async download(kind) {
    const [file] = await Promise.all([
      this.page.waitForEvent('download'),
      this.press(`Download ${kind}`),
    ]);
    return { name: file.suggestedFilename(), text: await readFile(await file.path(), 'utf8') };
  }

  /** Opens a file through the picker. */
  async pick(name, content) {
    const [chooser] = await Promise.all([
      this.page.waitForEvent('filechooser'),
      this.press('Open'),
    ]);
    await chooser.setFiles({ name, mimeType: 'application/json', buffer: Buffer.from(content) });
  }

  /** A place on the page, from shares of the stage's width and height. */
  async onStage(across, down) {
    const { x, y, width, height } = await this.page.locator('#stage').boundingBox();
    return [x + width * across, y + height * down];
  }

  /** The middle of the stage, where nothing lies over the canvas. */
  async picture() {
    const [[x, y], [right, bottom]] = [await this.onStage(0.1, 0.3), await this.onStage(0.9, 0.8)];
    const clip = { x, y, width: right - x, height: bottom - y };
    return (await this.page.screenshot({ clip })).toString('base64');
  }
}
