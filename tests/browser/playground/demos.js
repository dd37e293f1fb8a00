// Each demo moves, and does what its caption says.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../../../npm/shell.js';
import { visit, visitIsolated } from './site.js';
import { until } from './visitor.js';

const sourceOf = (file) => readFileSync(join(ROOT, 'web/demos', file), 'utf8');

/** Three different pictures, since two could be a blank canvas and then a still one. */
async function assertMoves(visitor) {
  const pictures = new Set();
  await until(async () => pictures.add(await visitor.picture()).size, 3);
  assert.equal(await visitor.page.textContent('#problem'), '');
  assert.equal(await visitor.page.locator('.console .log').count(), 0);
}

visit('survivors comes first, and its loops do the work of its kernels', async (visitor) => {
  const { page } = visitor;
  const enemies = async () => Number(await visitor.evaluate(`world.count('Enemy')`));
  await visitor.open('');
  await assertMoves(visitor);
  await visitor.seesAll('#timings span', (names) => names.length === 15 && names.includes('steer'));
  await page.getByLabel('Enemies').fill('30000');
  await until(enemies, (count) => count > 29_000 && count <= 30_000);
  await page.getByLabel('Enemies').fill('5000');
  await until(enemies, (count) => count > 4_000 && count <= 5_000);

  await visitor.pause();
  await visitor.evaluate(`
    const start = world.snapshot();
    globalThis.stepFromStart = () => {
      world.restore(start);
      world.fixedStep(1 / 60);
      return Array.from(world.view('Enemy')).flatMap((enemy) =>
        ['Position', 'Velocity', 'Enemy', 'Status'].flatMap((name) => Object.values(world.get(enemy, name))));
    };
    globalThis.byKernels = stepFromStart();`);
  await page.getByRole('radio', { name: 'JavaScript' }).check();
  const apart = await visitor.evaluate(
    'stepFromStart().reduce((most, value, at) => Math.max(most, Math.abs(value - byKernels[at])), 0)',
  );
  // JavaScript rounds less often, so only the same engine would give the very same bits.
  assert.ok(Number(apart) > 0 && Number(apart) < 0.001, apart);

  const place = `world.get(world.view('Player').first(), 'Position').x`;
  const before = Number(await visitor.evaluate(place));
  await page.locator('#stage').focus();
  await page.keyboard.down('ArrowLeft');
  assert.ok(Number(await visitor.evaluate(`world.fixedStep(1 / 60), ${place}`)) < before);

  // The player comes back from a file with a new handle.
  await visitor.pick('save', (await visitor.download('save')).text);
  await visitor.sees('#notice', 'Loaded save.');
  assert.equal(await visitor.evaluate('world.fixedStep(1 / 60)'), 'undefined');
  assert.equal(await page.textContent('#problem'), '');
});

visit('500,000 particles move, and the kernel and the loop do the same work', async (visitor) => {
  const { page } = visitor;
  await visitor.open('particles');
  await visitor.sees('#entities', '500,000');
  await assertMoves(visitor);
  await visitor.seesAll('#timings span', ['Kernel', 'JS loop']);
  for (const figure of await page.locator('#timings b').allTextContents()) {
    assert.ok(parseFloat(figure) > 0, figure);
  }

  await visitor.pause();
  await visitor.evaluate(`
    while (world.tick < 16) world.step(1 / 60);
    const start = world.snapshot();
    globalThis.stepFromStart = () => {
      world.restore(start);
      world.step(0.1);
      let all;
      world.view('Position').chunks(({ count }, p) => (all = [p.x.slice(0, count), p.y.slice(0, count)]));
      return all;
    };
    globalThis.byKernel = stepFromStart();`);
  await visitor.seesAll('#timings .current span', ['Kernel']);
  await page.getByRole('radio', { name: 'JS loop' }).check();
  // A particle whose age is within rounding of the limit may be reborn a step apart.
  const apart = await visitor.evaluate(`stepFromStart()
    .flatMap((column, axis) => [...column.filter((at, row) => !(Math.abs(at - byKernel[axis][row]) < 0.01))])
    .length`);
  assert.ok(Number(apart) <= 4, apart);
  await visitor.seesAll('#timings .current span', ['JS loop']);
});

visit(
  'the solar system comes from a scene with prefabs, and moons follow planets',
  async (visitor) => {
    await visitor.open('solar');
    // As Firefox does, once the canvas has a context.
    await visitor.evaluate(
      `OffscreenCanvas.prototype.getContext = () => { throw new Error('Asked again'); }`,
    );
    await assertMoves(visitor);
    await visitor.tab('Entities');
    await visitor.page.getByLabel('Search entities').fill('jupiter');
    await visitor.seesAll('[role=treeitem] b', ['Jupiter']);
    const distances = `world.childrenOf(selected).map((moon) => {
    const [a, b] = [world.worldMatrix(moon), world.worldMatrix(selected)];
    return Math.round(Math.hypot(a[12] - b[12], a[13] - b[13]));
  })`;
    assert.equal(await visitor.evaluate(distances), '[ 48, 62 ]');

    await visitor.page.getByLabel('Speed').fill('0');
    const angle = `get(selected, 'Orbit').angle`;
    assert.equal(await visitor.evaluate(`${angle} === (world.step(1), ${angle})`), 'true');
  },
);

visitIsolated('50,000 birds fly with their neighbours', async (visitor) => {
  await visitor.open('flock');
  await assertMoves(visitor);
  await visitor.pause();
  assert.equal(await visitor.number('#entities'), 50_000);
  const cores = await visitor.page.evaluate(() => Math.min(navigator.hardwareConcurrency, 64));
  await visitor.sees('#threads', new RegExp(`^${cores} thread`));

  // From random headings, only finding its neighbours can make a bird fly their way.
  const agreement = `((index) => {
    const heading = (bird) => {
      const { x, y } = world.get(bird, 'Velocity');
      return Math.atan2(y, x);
    };
    const agreements = Array.from(world.entities()).slice(0, 500).flatMap((bird) =>
      Array.from(index.within(world.get(bird, 'Position'), 4))
        .filter((other) => other !== bird)
        .map((other) => Math.cos(heading(bird) - heading(other))));
    return agreements.reduce((sum, value) => sum + value) / agreements.length;
  })(world.spatial({ position: 'Position', radius: 4 }))`;
  await visitor.evaluate(`world.view('Velocity').each((_, velocity) => {
    velocity.x = world.random() - 0.5;
    velocity.y = world.random() - 0.5;
  })`);
  const before = Number(await visitor.evaluate(agreement));
  await visitor.evaluate('for (let i = 0; i < 40; i++) world.step(1 / 30)');
  const after = Number(await visitor.evaluate(agreement));
  assert.ok(before < 0.2 && after > 0.5, `The agreement went from ${before} to ${after}`);
});

visit('the game is played with keys or the pointer, scores, and ends', async (visitor) => {
  const { page } = visitor;
  const paddle = async () => Number(await visitor.evaluate(`first('Paddle').x`));
  await visitor.open('bricks');
  await assertMoves(visitor);
  await page.locator('#stage').press('ArrowLeft');
  await until(() => visitor.evaluate(`world.resource('Game').autopilot`), 'false');
  const before = await paddle();
  await page.locator('#stage').press('ArrowLeft');
  await until(paddle, (x) => x < before || x === -380);

  await page.mouse.move(...(await visitor.onStage(0.99, 0.5)));
  await until(paddle, 380);
  await visitor.evaluate(
    `world.patch(world.view('Paddle').first(), 'Paddle', { reach: 0.001 });
     for (let i = 0; i < 20000 && world.resource('Game').lives; i++) world.step(1 / 60)`,
  );
  assert.match(await visitor.evaluate(`world.resource('Game')`), /score: [1-9]\d+,\s+lives: 0/);
});

visit('the rover goes where it is sent, by systems that declare their access', async (visitor) => {
  await visitor.open('robot');
  await assertMoves(visitor);
  await visitor.pause();
  await visitor.page.mouse.move(...(await visitor.onStage(0.5, 0.5)));
  await visitor.page.mouse.down();
  const nearest = await visitor.evaluate(`Math.min(...Array.from({ length: 600 }, () => {
    world.step(1 / 60);
    return Math.hypot(first('pose').x, first('pose').y);
  }))`);
  await visitor.page.mouse.up();
  assert.ok(Number(nearest) < 25, nearest);
  assert.equal(await visitor.evaluate(`get('rover', 'track').length > 10`), 'true');

  const source = sourceOf('robot/main.js');
  await visitor.rewrite(source.replace("writes: ['lidar']", 'writes: []'));
  await visitor.sees('#problem', /^main\.js:\d+:\d+ ECS_UNDECLARED.*lidar/);
});

visit('the blank project is one file that draws, and its edits are kept', async (visitor) => {
  await visitor.open('blank');
  await assertMoves(visitor);
  await visitor.seesAll('#files [role=tab]', ['main.js']);
  assert.equal((await visitor.download('scene')).name, 'blank-scene.json');
  await visitor.rewrite(`${sourceOf('blank/main.js')}world.spawn();`);
  await visitor.page.reload();
  await visitor.sees('#entities', '2');
  await visitor.press('Reset');
  await visitor.sees('#entities', '1');
});

visitIsolated(
  'particles in shared memory are drawn by WebGL, and without it still move',
  async (visitor) => {
    const names = ['main.js', 'draw.js', 'loop.js', 'plot.js'];
    const files = Object.fromEntries(names.map((name) => [name, sourceOf(`particles/${name}`)]));
    const main = files['main.js'].replace('500_000', '20_000');
    await visitor.open({ ...files, 'main.js': main, 'plot.js': 'export const plot = () => {};' });
    await assertMoves(visitor);

    // A canvas that has one kind of context refuses any other.
    await visitor.page.goto('about:blank');
    const draw = `stage.canvas.getContext('2d');\n${files['draw.js']}`;
    await visitor.open({ ...files, 'main.js': main, 'draw.js': draw });
    await assertMoves(visitor);
  },
);
