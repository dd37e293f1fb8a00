// Runs the epidemic from the command line, as its user does.
import assert from 'node:assert/strict';
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { createWorld } from 'stoa-ecs';
import { startEpidemic, summarise } from '../../examples/simulation/epidemic.js';
import { readOptions } from '../../examples/simulation/options.js';
import { ROOT } from '../../npm/shell.js';
import { temporaryFolder } from '../support/project.js';

const MAIN = join(ROOT, 'examples/simulation/main.js');
const SMALL = '--people 2000 --spread 3 --seed 5';

function simulate(line, cwd = ROOT) {
  const args = [MAIN, ...line.split(' ').filter(Boolean)];
  return new Promise((resolve) => {
    execFile(process.execPath, args, { cwd }, (error, stdout, stderr) => {
      resolve({ status: error ? error.code : 0, stdout, stderr });
    });
  });
}

function runUnbroken(scenario) {
  const world = startEpidemic({ people: 2000, spread: 3, seed: 5, ...scenario });
  while (world.tick < scenario.days) world.step(1);
  return summarise(world);
}

async function assertRefused(line, folder, message) {
  const { status, stdout, stderr } = await simulate(line, folder);
  assert.deepEqual([status, stdout], [1, '']);
  assert.match(stderr, message);
  assert.doesNotMatch(stderr, /^\s+at /m);
}

test('with no options there is an outbreak, and plain lines of progress in a pipe', async () => {
  const { status, stdout, stderr } = await simulate('');
  assert.equal(status, 0);
  // In a well-mixed town, a spread of 1.8 reaches 73%.
  const share = Number(/cases \(([\d.]+)%\) by day 240, 0 still ill/.exec(stdout)[1]);
  assert.ok(share > 60 && share < 76, stdout);
  assert.equal(stderr, [1, 60, 120, 180, 240].map((day) => `${day} of 240 days\n`).join(''));
});

test('an illness that does not spread ends with its first cases', () => {
  const { cases, stillIll } = runUnbroken({ spread: 0, days: 100 });
  assert.deepEqual([cases, stillIll], [2, 0]);
});

test('the illness reaches those nearby, also across the edge of the town', () => {
  const width = 20;
  // At this spread every meeting infects.
  const world = startEpidemic({ people: 4000, days: 1, spread: 50, seed: 1 });
  const town = Array.from(world.entities());
  // The first cases are among these.
  const ill = town.slice(0, 200);
  for (const person of ill) world.patch(person, 'Health', { state: 'ill' });
  world.step(1);

  const sources = ill.map((person) => world.get(person, 'Place'));
  const across = (gap) => gap - Math.round(gap / width) * width;
  const nearTheIll = (shorten) =>
    town.filter((person) => {
      const { x, y } = world.get(person, 'Place');
      const distanceTo = (source) => Math.hypot(shorten(source.x - x), shorten(source.y - y));
      return sources.some((source) => distanceTo(source) <= Math.sqrt(1 / Math.PI));
    });
  const cases = town.filter((person) => world.get(person, 'Health').state !== 'well');
  assert.deepEqual(cases, nearTheIll(across));
  assert.ok(cases.length > nearTheIll((gap) => gap).length);
});

test('--help explains the options', async () => {
  const { status, stdout } = await simulate('--help');
  assert.equal(status, 0);
  assert.match(stdout, /^Usage: .*--people N.*--sweep N.*--threads N/ms);
});

test('a bad option is refused by name', async () => {
  await assertRefused('--peple 5', ROOT, /Unknown option '--peple'.*--help/s);
  for (const [line, message] of [
    ['--people many', /--people must be a whole number from 100 to \d+, not "many"/],
    ['--days 1.5', /--days must be a whole number/],
    ['--spread=-1', /--spread must be a number from 0/],
    ['--seed=', /--seed must be/],
    ['--sweep 0', /--sweep must be/],
    ['--threads 65', /--threads must be a whole number from 1 to 64/],
    ['--checkpoint=', /--checkpoint needs the name of a file/],
    ['--resume', /--resume needs --checkpoint/],
    ['--workers 2', /--workers needs --sweep/],
    ['--checkpoint run --resume --seed 2', /--seed cannot go with --resume/],
    ['--checkpoint run --sweep 2', /--checkpoint cannot go with --sweep/],
  ]) {
    assert.throws(() => readOptions(line.split(' ')), message);
  }
});

test('a run resumed in mid-outbreak equals an unbroken one', async () => {
  const folder = temporaryFolder();
  const first = await simulate(`${SMALL} --days 20 --checkpoint run`, folder);
  assert.match(first.stdout, /by day 20, [1-9]\d+ still ill/);
  const resumed = await simulate('--days 50 --checkpoint run --resume', folder);
  assert.equal(resumed.stdout, (await simulate(`${SMALL} --days 50`)).stdout);
  assert.deepEqual(readdirSync(folder), ['run']);

  await assertRefused('--days 49 --checkpoint run --resume', folder, /already at day 50/);
});

test('Ctrl-C writes a checkpoint of the day that it stopped on', async () => {
  const folder = temporaryFolder();
  const line = `${SMALL} --days 1000000 --every 1000000 --checkpoint run`;
  const child = spawn(process.execPath, [MAIN, ...line.split(' ')], { cwd: folder });
  let stderr = '';
  child.stderr.on('data', (text) => (stderr += text));
  child.stderr.once('data', () => child.kill('SIGINT'));
  assert.deepEqual(await once(child, 'close'), [130, null]);

  const day = Number(/Stopped after day (\d+)\. .*--resume/.exec(stderr)[1]);
  const resumed = await simulate(`--days ${day + 20} --checkpoint run --resume`, folder);
  assert.ok(resumed.stderr.startsWith(`${day + 1} of `), resumed.stderr);
  assert.ok(resumed.stdout.includes(runUnbroken({ days: day + 20 }).checksum), resumed.stdout);
});

test('a checkpoint that cannot be used is refused, and left as it was', async () => {
  const folder = temporaryFolder();
  const whole = startEpidemic({ people: 100, days: 1, spread: 1, seed: 1 }).snapshot().toBytes();
  const cut = Buffer.from(whole.subarray(0, -1));
  writeFileSync(join(folder, 'cut'), cut);
  writeFileSync(join(folder, 'foreign'), createWorld().snapshot().toBytes());
  await Promise.all([
    assertRefused('--checkpoint cut --resume', folder, /Cannot resume from cut: it is damaged/),
    assertRefused('--checkpoint foreign --resume', folder, /foreign: .*some other program/),
    assertRefused('--checkpoint absent --resume', folder, /absent: .*no such file/),
    assertRefused('--checkpoint cut', folder, /cut exists\. Add --resume/),
    assertRefused('--checkpoint absent/run', folder, /^Cannot write absent\/run: /),
  ]);
  assert.deepEqual(readFileSync(join(folder, 'cut')), cut);
  assert.deepEqual(readdirSync(folder).sort(), ['cut', 'foreign']);
});

test('any number of threads gives the same checksum, in a sweep and across a checkpoint', async () => {
  const folder = temporaryFolder();
  const town = '--people 30000 --spread 9 --seed 5';
  const { checksum } = runUnbroken({ people: 30_000, spread: 9, days: 20 });
  await simulate(`${town} --days 10 --threads 2 --checkpoint run`, folder);
  for (const line of [
    '--days 20 --threads 3 --checkpoint run --resume',
    `${town} --days 20 --threads 1`,
    `${town} --days 20 --threads 2 --sweep 2`,
  ]) {
    const { status, stdout } = await simulate(line, folder);
    assert.equal(status, 0);
    assert.ok(stdout.includes(checksum), `${line}\n${stdout}`);
  }
});

test('the cores go to the threads of one run, or to the runs of a sweep', () => {
  const cores = availableParallelism();
  const split = (line) => {
    const { workers, threads } = readOptions(line.split(' '));
    return [workers, threads];
  };
  assert.equal(readOptions([]).threads, Math.min(cores, 64));
  assert.deepEqual(split('--sweep 9'), [cores, 1]);
  assert.deepEqual(split('--sweep 9 --threads 2'), [Math.max(cores >> 1, 1), 2]);
  assert.deepEqual(split('--sweep 9 --threads 2 --workers 5'), [5, 2]);
});

test('a sweep gives each seed the result that it has alone', async () => {
  const { status, stdout } = await simulate(
    '--people 2000 --days 120 --seed 1 --sweep 8 --workers 2',
  );
  assert.equal(status, 0);
  const alone = [1, 2, 3, 4, 5, 6, 7, 8].map((seed) =>
    runUnbroken({ seed, spread: 1.8, days: 120 }),
  );
  assert.deepEqual(
    [...stdout.matchAll(/^ +(\d+) {2}([\da-f]{16})/gm)].map((row) => [Number(row[1]), row[2]]),
    alone.map(({ seed, checksum }) => [seed, checksum]),
  );
  const outbreaks = alone.filter(({ cases }) => cases >= 200).length;
  assert.ok(outbreaks > 0 && outbreaks < 8, 'The seed should decide the outcome.');
  assert.ok(stdout.includes(`It took off in ${outbreaks} of 8 runs.`), stdout);
});
