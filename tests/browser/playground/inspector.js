// The inspector shows the running world, and changes it.
import assert from 'node:assert/strict';
import { visit } from './site.js';
import { until } from './visitor.js';

const NAMES = '[role=treeitem] b';
const SELECTED = '[role=treeitem][aria-selected=true] b';

visit(
  'the tree scrolls and searches 500,000 entities with a screenful of rows',
  async (visitor) => {
    const { page } = visitor;
    const search = page.getByLabel('Search entities');
    await visitor.openCounter(`
    import { Name } from 'stoa-ecs';
    world.spawnBatch(499_998, component('Hay'));
    world.spawn(Name('needle'));`);
    await visitor.sees('.finder output', '500,000');
    await page.getByRole('tree').evaluate((tree) => tree.scrollTo(0, 24 * 250_000));
    await visitor.seesAll(NAMES, (names) => names[0] === '#250001' && names.length < 20);
    await page.getByRole('tree').press('End');
    await visitor.seesAll(SELECTED, ['needle']);

    for (const [text, total, first] of [
      ['NEED', '1', 'needle'],
      ['hay', '499,998', '#2'],
      ['#77', '1', '#77'],
      ['counter', '1', 'counter'],
      ['nothing', '0', undefined],
    ]) {
      await search.fill(text);
      await visitor.seesAll(NAMES, (names) => names[0] === first);
      await visitor.sees('.finder output', total);
    }

    // More rows than a browser can give their full height.
    await visitor.evaluate('void world.spawnBatch(1_000_000)');
    await visitor.tab('Entities');
    await search.fill('');
    await visitor.sees('.finder output', '1,500,000');
    await page.getByRole('tree').press('End');
    await visitor.seesAll(SELECTED, ['#1500000']);
  },
);

visit(
  'the tree of a large world keeps up with systems that leave its size alone',
  async (visitor) => {
    await visitor.openCounter(`
    world.spawnBatch(499_999, component('Hay'));
    const [first, second, third] = world.roots();
    const orders = {
      replace: () => { world.spawn(); world.despawn(second); },
      adopt: () => world.setParent(third, first),
    };
    addEventListener('keydown', ({ key }) => orders[key === 'r' ? 'replace' : 'adopt']());
    // A clock on which listing the world takes a second, so that only a wrong row can renew the list.
    const roots = world.roots.bind(world);
    let now = 0;
    performance.now = () => now;
    world.roots = () => { now += 1000; setTimeout(() => (now += 10_000)); return roots(); };`);
    await visitor.seesAll(NAMES, (names) => names[1] === '#2');
    await visitor.page.locator('#stage').press('r');
    await visitor.seesAll(NAMES, (names) => names[1] === '#3');
    await visitor.page.locator('#stage').press('a');
    await visitor.seesAll(NAMES, (names) => names[1] === '#4');
    await visitor.sees('.finder output', '499,999');
  },
);

visit('the keyboard unfolds the hierarchy', async (visitor) => {
  const { keyboard } = visitor.page;
  await visitor.open('solar');
  await visitor.sees('.finder output', '9');
  await visitor.page.getByRole('tree').focus();
  for (let row = 0; row < 3; row++) await keyboard.press('ArrowDown');
  await visitor.seesAll(SELECTED, ['Earth']);
  await keyboard.press('ArrowRight');
  await visitor.sees('.finder output', '10');
  await keyboard.press('ArrowRight');
  await visitor.seesAll('[aria-selected=true][aria-level="3"] b', ['Moon']);
  await keyboard.press('ArrowLeft');
  await keyboard.press('ArrowLeft');
  await visitor.sees('.finder output', '9');
});

visit('components and resources are edited, and a bad value is refused', async (visitor) => {
  const field = (name) => visitor.page.getByLabel(name, { exact: true });
  const enter = async (name, text) => {
    await field(name).fill(text);
    await field(name).press('Enter');
  };
  await visitor.openCounter(`
    world.add('counter', component('Mixed', { at: { x: t.f32(0.1) }, on: t.bool, list: t.list(t.u8) }));
    world.setResource(component('Level', t.u8));`);
  await visitor.pause();
  await visitor.tab('Entities');
  assert.equal(await field('Mixed.at.x').inputValue(), '0.1');
  await enter('Counter.n', '7000');
  await enter('Counter.note', '12');
  await enter('Mixed.at.x', '-2.5');
  await enter('Mixed.on', 'true');
  await enter('Mixed.list', '[1, 2]');
  await enter('Counter.n', 'many');
  await visitor.sees('#notice', /ECS_SHAPE: Counter\.n must be/);
  await until(() => field('Counter.n').inputValue(), '7000');
  await field('Counter.n').fill('13');
  await field('Counter.n').press('Escape');
  await visitor.tab('Resources');
  await enter('Level', '9');
  assert.equal(await visitor.evaluate(`first('Counter')`), '{ n: 7000, note: "12" }');
  assert.equal(
    await visitor.evaluate(`first('Mixed')`),
    '{ at: { x: -2.5 }, on: true, list: [ 1, 2 ] }',
  );
  assert.equal(await visitor.evaluate(`world.resource('Level')`), '9');

  // Escape writes neither what was typed nor a value that the world has since left behind.
  await visitor.evaluate('const lead = 7000 - world.tick');
  await visitor.press('Play');
  await visitor.tab('Entities');
  const ticksPass = async () => {
    const from = await visitor.number('#tick');
    await visitor.seesTick((tick) => tick > from + 20);
  };
  await field('Counter.n').fill('13');
  await ticksPass();
  await field('Counter.n').press('Escape');
  await ticksPass();
  assert.equal(await visitor.evaluate(`first('Counter').n - world.tick === lead`), 'true');
});

visit('links are shown in both directions, and can be followed', async (visitor) => {
  const ends = (label) => `ul[aria-label="${label}"] li`;
  await visitor.openCounter(`import { Name, relation } from 'stoa-ecs';
    const Holds = relation('Holds', { count: t.u8 });
    const gold = world.spawn(Name('<i>gold</i>'));
    world.add('counter', Holds(gold, { count: 5 }), Holds(world.spawn()));
    world.spawnBatch(60, relation('Wants', undefined, { exclusive: true })(gold));`);
  await visitor.seesAll(ends('Targets of Holds'), ['<i>gold</i>{ count: 5 }', '#3{ count: 0 }']);
  await visitor.press('<i>gold</i>');
  await visitor.seesAll(SELECTED, ['<i>gold</i>']);
  await visitor.seesAll(ends('Sources of Holds'), ['counter']);
  await visitor.sees('.links:has-text("Wants") > small', 'and 10 more');

  await visitor.evaluate(`world.despawn('counter')`);
  await visitor.tab('Entities');
  await visitor.seesAll('.links h3', ['← Wants']);
});

visit('tables, events, timings, switches and failed runs are shown', async (visitor) => {
  const { page } = visitor;
  await visitor.openCounter(`const Ping = component('Ping', t.u32);
    world.spawnBatch(1200, Counter, component('Tag'));
    world.system({ name: 'ping', run: ({ tick }) => tick === 1 && world.emit(Ping(42)) });
    world.system({ name: 'slow', run() { for (const end = performance.now() + 2; performance.now() < end; ); } });
    world.system({ name: 'fail', runIf: () => world.size > 1201, run() { throw new Error('Too many'); } });`);
  await visitor.tab('Tables');
  await visitor.seesAll('.list[aria-label=Tables] .row', ['CounterTag1,200 rows', 'Counter1 row']);
  await visitor.tab('Events');
  await visitor.seesAll('.list[aria-label=Events] .row', ['tick 1Ping42']);

  await visitor.tab('Systems');
  await visitor.sees('.row:has-text("slow") .figure', (figure) => parseFloat(figure) >= 1.9);
  await page.getByRole('switch', { name: 'count' }).uncheck();
  await visitor.sees('.list[aria-label=Systems] .figure', 'off');
  const counts = `first('Counter').n < (world.step(0.1), first('Counter').n)`;
  assert.equal(await visitor.evaluate(counts), 'false');
  await visitor.tab('Systems');
  await page.getByRole('switch', { name: 'count' }).check();
  assert.equal(await visitor.evaluate(counts), 'true');

  await visitor.evaluate('world.spawn()');
  await visitor.sees('#fps', 'paused');
  await visitor.tab('Errors');
  await visitor.sees('.list .failure', /^fail, tick \d+main\.js:11:\d+ Error: Too many$/);
  await page.locator('.list .problem').click();
  await page.waitForSelector('.cm-focused');
});

visit('the console has all five verbs', async (visitor) => {
  await visitor.openCounter();
  await visitor.pause();
  assert.equal(await visitor.evaluate(`since('Counter')`), '[]');
  await visitor.evaluate(`set({ id: 'new', components: { Counter: { n: 5, note: 'hi' } } });`);
  assert.equal(await visitor.evaluate(`get('new', 'Counter')`), '{ n: 5, note: "hi" }');
  assert.equal(await visitor.evaluate(`first('Counter').note`), '""');
  const ids = `query({ components: ['Counter'] }).map((row) => row.id)`;
  assert.equal(await visitor.evaluate(ids), '[ "counter", "new" ]');
  await visitor.press('Step');
  assert.equal(await visitor.evaluate(`since('Counter')[0].value.n`), '5');
  assert.match(await visitor.evaluate(`first('Nope')`), /^ECS_UNKNOWN_COMPONENT/);
  await visitor.page.keyboard.press('ArrowUp');
  assert.equal(await visitor.page.getByLabel('Console input').inputValue(), `first('Nope')`);
});

visit('the console keeps variables, and answers with the last expression', async (visitor) => {
  await visitor.openCounter();
  for (const [code, answer] of [
    ['let a = 1; function twice(n) { return n * 2 }', 'undefined'],
    ['a += 2; twice(a); // six', '6'],
    ['const { size: a } = await world', 'undefined'],
    ['{ a, b: new Set([2]) }', '{ a: 1, b: Set [ 2 ] }'],
    ['new Map([[1, 2]])', 'Map [ [ 1, 2 ] ]'],
    ['if (a) a = 5; else a = 6; a', '5'],
    ['const performance = 1, first = 2', 'undefined'],
    ['[performance, first, typeof globalThis.performance.now]', '[ 1, 2, "function" ]'],
    ['1 +', 'SyntaxError: Unexpected token (1:3)'],
  ]) {
    assert.equal(await visitor.evaluate(code), answer);
  }
});
