// Proves that the benchmark notices skipped work and computes its ratios rightly. Nothing here
// depends on how fast anything is.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { selectCases } from './harness/cases.js';
import { drawChart } from './harness/chart.js';
import { discover } from './harness/discover.js';
import { checkedAgainst } from './harness/kernels.js';
import { measureWorkload, median } from './harness/measure.js';
import { keptRound, summarize } from './harness/ratios.js';
import { createStore } from './libraries/piecs.js';

const BRIEF = { warmUpMs: 1, sampleMs: 1, sampleCount: 1 };
const benchmarks = await discover();

for (const { name, kind, definition } of benchmarks) {
  // The largest workload is the code of a smaller one, and takes seconds to fill.
  if (
    kind !== 'workload' ||
    definition.capacity > 100_000 ||
    definition.variants.piecs === undefined
  ) {
    continue;
  }
  test(`${name} accepts a library that does the work and refuses one that skips it`, () => {
    const [honest] = Object.values(definition.variants.piecs);
    const idle = (...given) => [honest(...given)].flat().map(() => () => undefined);
    assert.ok(measureWorkload(definition, createStore, honest, BRIEF).steps > 0);
    assert.throws(() => measureWorkload(definition, createStore, idle, BRIEF), /Wrong result/);
  });
}

test('a study of kernels accepts a side that does the work and refuses one that skips it', () => {
  const rows = [{ x: 1 }, { x: 2 }];
  const advance = (row) => (row.x += 0.01);
  const checkOf = (step) => checkedAgainst(advance, step, () => structuredClone(rows)).check;
  assert.doesNotThrow(checkOf(() => rows.forEach(advance)));
  assert.throws(
    checkOf(() => advance(rows[0])),
    /Wrong result/,
  );
});

test('ratios are against the fastest peer that passed its check', () => {
  const results = [
    { variant: 'slow', value: 8 },
    { variant: 'fast', value: 4 },
    { variant: 'broken', error: 'Wrong result' },
    { variant: 'stoa', value: 1 },
  ].map((result) => ({ benchmark: 'move', ...result }));
  const [summary] = summarize([{ name: 'move', definition: {} }], results);
  assert.equal(summary.baseline, 'fast');
  assert.deepEqual(
    summary.results.map(({ ratio }) => ratio),
    [0.5, 1, undefined, 4],
  );
});

const CHURN = [
  { variant: 'bulk', idiom: 'whole tables', value: 2 },
  { variant: 'single', idiom: 'calls', value: 6 },
  { variant: 'stoa', idiom: 'batch', value: 0.5 },
  { variant: 'stoa', idiom: 'each', value: 4 },
].map((result) => ({ benchmark: 'churn', ...result }));

function summarizeChurn(results) {
  const definition = { bulkIdioms: ['whole tables'] };
  return summarize([{ name: 'churn', kind: 'workload', definition }], results);
}

test('the per-entity comparison leaves out whole-table idioms', () => {
  const [{ perEntity }] = summarizeChurn(CHURN);
  assert.equal(perEntity.peer.variant, 'single');
  assert.equal(perEntity.ratio, 1.5);
});

test('a study compares with a name, the best of a list, or a partner of each variant', () => {
  const results = Object.entries({ a: 8, b: 4, c: 1 }).map(([variant, value]) => {
    return { benchmark: 'study', variant, value };
  });
  const against = { one: 'a', best: ['a', 'b'], partner: (name) => (name === 'c' ? 'b' : name) };
  const [summary] = summarize([{ name: 'study', definition: { against } }], results);
  assert.deepEqual(summary.results[2].ratios, [8, 4, 4]);
});

test("the chart's bars are logarithmic, and it refuses a run with a failure or no peer", () => {
  const draw = (results) =>
    drawChart({ engine: 'A <b>', processor: 'C', benchmarks: summarizeChurn(results) });
  const chart = draw(CHURN);
  const widthOf = (path) => Number(chart.match(`class="bar ${path}"[^>]* width="([^"]+)"`)[1]);
  assert.equal(Math.round(widthOf('batch') / widthOf('each')), 2);
  assert.ok(!chart.includes('<b>'));
  assert.throws(() => draw(CHURN.slice(2)), /needs/);
  assert.throws(() => draw([...CHURN, { ...CHURN[0], error: 'Wrong result' }]), /failed/);
});

test('rounds keep the best figure, and never hide a failure', () => {
  const failure = { error: 'Wrong result' };
  assert.deepEqual([{ value: 3 }, { value: 1 }, { value: 2 }].reduce(keptRound), { value: 1 });
  assert.equal([{ value: 3 }, failure, { value: 1 }].reduce(keptRound), failure);
});

test('the median ignores an outlier', () => {
  assert.equal(median([100, 2, 10]), 10);
  assert.equal(median([1, 100, 2, 4]), 3);
});

test('filters keep the named cases, and an unknown name lists the choices', () => {
  const cases = selectCases(benchmarks, { names: ['move_100k'], libraries: ['stoa'] });
  assert.deepEqual(
    cases.map(({ idiom }) => idiom),
    ['batch', 'chunks', 'each'],
  );
  assert.throws(() => selectCases(benchmarks, { names: ['move'], libraries: [] }), /move_100k/);
});
