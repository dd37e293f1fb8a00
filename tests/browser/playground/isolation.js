// Code can be stopped, and reaches neither the page nor the network.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { visit, visitIsolated } from './site.js';
import { COUNTER, shared } from './visitor.js';

visit('Stop ends the worker, and an endless loop is noticed and loses no edit', async (visitor) => {
  const { page } = visitor;
  await visitor.openCounter();
  const [worker] = page.workers();
  await Promise.all([worker.waitForEvent('close'), visitor.press('Stop')]);
  await visitor.prepend('for (;;);');
  await visitor.sees('#state', /not responding/);
  await visitor.press('Download save');
  await visitor.sees('#notice', /until the code responds/);
  await page.reload();
  await visitor.sees('.cm-line', /^for \(;;\);import/);
  await visitor.press('Stop');
  await visitor.sees('#state', /^Stopped/);
  await visitor.sees('.cm-line', /^for \(;;\);import/);
  await visitor.prepend('if (false) ');
  await visitor.running();
  await visitor.sees('#state', '');
});

async function assertConfined(visitor) {
  let requests = 0;
  const server = createServer((_, response) => {
    requests++;
    response.writeHead(200, { 'access-control-allow-origin': '*' }).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${server.address().port}/`;
  visitor.expectedError = new RegExp(`Content Security Policy|Requested ${url}`);
  try {
    await visitor.openCounter();
    const globals = '[origin, typeof document.cookie, typeof localStorage, typeof parent].join()';
    assert.equal(await visitor.evaluate(globals), '"null,undefined,undefined,undefined"');
    assert.match(await visitor.evaluate(`indexedDB.open('any')`), /^SecurityError/);
    assert.match(await visitor.evaluate(`await fetch('${url}')`), /has no network/);
    for (const attempt of [
      `await WorkerGlobalScope.prototype.fetch.call(self, '${url}')`,
      `await import('${url}')`,
      `importScripts('${url}')`,
    ]) {
      assert.match(await visitor.evaluate(attempt), /^(Type|Network)Error/);
    }
    const inner = `fetch('${url}').catch((error) => postMessage([origin, error.name].join()))`;
    const fromOwnWorker = `await new Promise((resolve) => {
      const worker = new Worker(URL.createObjectURL(new Blob([${JSON.stringify(inner)}])));
      worker.onmessage = ({ data }) => resolve(data);
    })`;
    assert.equal(await visitor.evaluate(fromOwnWorker), '"null,TypeError"');
    assert.equal(requests, 0);
  } finally {
    server.close();
  }
}

visit('shared code has no origin, storage, page or network', assertConfined);
visitIsolated('it has none where it can share memory either', assertConfined);

visit('a forged or unasked message ends the run, and the page goes on', async (visitor) => {
  for (const forgery of [
    'send.call(this, { ...message, reply: { problems: "<b>" } })',
    'for (let i = 0; i < 1000; i++) send.call(this, message)',
  ]) {
    await visitor.page.goto('about:blank');
    await visitor.openCounter(`globalThis.forge = () => {
      const send = MessagePort.prototype.postMessage;
      MessagePort.prototype.postMessage = function (message) { ${forgery} };
    };`);
    await visitor.evaluate('void setTimeout(forge)');
    await visitor.sees('#state', /^Stopped/);
    await visitor.sees('#notice', /makes no sense/);
    await visitor.press('Run');
    await visitor.running();
    await visitor.follow('robot');
    await visitor.sees('#entities', '14');
  }
});

visit('names and strings stay text everywhere', async (visitor) => {
  const { page } = visitor;
  const markup = '<img src=x class=injected>';
  const entities = [{ name: markup, components: { Counter: { note: markup } } }];
  await visitor.openCounter(
    `import { choice, measure } from 'playground';
     const markup = '${markup}';
     const Marked = component(markup, t.string);
     world.instantiate(await loadScene('./scene.json'));
     world.spawn(Marked);
     world.setResource(Marked(markup));
     choice(markup, markup);
     measure(markup, () => console.log(markup));
     world.system({ name: markup, run: () => world.emit(Marked(markup)) });
     Promise.reject(new Error(markup));`,
    { 'scene.json': JSON.stringify({ version: 1, entities }) },
  );
  await page.getByRole('treeitem').nth(1).click();
  await page.waitForFunction(
    (text) => [...document.querySelectorAll('.form input')].some(({ value }) => value === text),
    markup,
  );
  const hasMarkup = (text) => text.includes(markup);
  for (const name of [
    'Entities',
    'Systems',
    'Tables',
    'Resources',
    'Events',
    'Errors',
    'Console',
  ]) {
    await visitor.tab(name);
    await visitor.sees('#panel > :not([hidden])', hasMarkup);
  }
  for (const selector of ['#controls', '#timings', '#problem'])
    await visitor.sees(selector, hasMarkup);
  assert.equal(await page.locator('.injected').count(), 0);
});

visit('a damaged or oversized link is refused', async (visitor) => {
  // Each refusal falls back on the first demo, which is costly to start unless it is emptied.
  await visitor.follow('survivors');
  await visitor.sees('#title', 'One against thousands');
  await visitor.rewrite('');
  for (const fragment of [
    shared({ 'main.js': COUNTER }).slice(0, -20),
    shared({ 'main.js': ' '.repeat(3e6) }),
    shared({ 'main.js': '', '../up.js': '' }),
    shared({ 'other.js': '' }),
    'share=%%%',
  ]) {
    await visitor.page.locator('#notice').evaluate((notice) => notice.replaceChildren());
    await visitor.follow(fragment);
    await visitor.sees('#notice', /This link is cut short, damaged or too large/);
    await visitor.sees('#title', 'One against thousands');
  }
  await visitor.page.reload();
  await visitor.sees('#notice', /This link is cut short/);
  await visitor.sees('#title', 'One against thousands');
});
