// Measures one case and checks its results, in any JavaScript engine.

const FULL = { warmUpMs: 300, sampleMs: 60, sampleCount: 11 };
const QUICK = { warmUpMs: 100, sampleMs: 20, sampleCount: 5 };
const REPLAYED_STEPS = 3;
const FEWEST_SAMPLES = 3;

/** The middle value, or the mean of the middle two. */
export function median(values) {
  const sorted = [...values].sort((left, right) => left - right);
  const middle = (sorted.length - 1) / 2;
  return (sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2;
}

/** A side of a pair may replace this, to leave a part of each step out. */
let untimedMs = () => 0;
const now = () => performance.now() - untimedMs();

/** Milliseconds that `count` steps take. The clock is read outside the loop, as it is not free. */
function timeSteps(step, count) {
  const start = now();
  for (let index = 0; index < count; index++) {
    step();
  }
  return now() - start;
}

/** The same for long steps that each need an untimed `reset` first. */
function timeAfterResets(step, count, reset) {
  let elapsedMs = 0;
  for (let index = 0; index < count; index++) {
    reset();
    elapsedMs += timeSteps(step, 1);
  }
  return elapsedMs;
}

/** Warms `step` up and samples it. `steps` counts every call, for the check that follows. */
function sample(step, { warmUpMs, sampleMs, sampleCount }, reset) {
  const time = reset === undefined ? timeSteps : timeAfterResets;
  let steps = 0;
  let batch = 1;
  let spentMs = 0;
  while (spentMs < warmUpMs) {
    const elapsedMs = time(step, batch, reset);
    steps += batch;
    spentMs += elapsedMs;
    // Aim at one sample's length, but grow gently: a coarse clock may have read zero.
    batch = Math.ceil(batch * Math.min(4, sampleMs / elapsedMs));
  }

  const samples = [];
  // Steps that outlast a sample get fewer samples, which keeps the whole run short.
  const deadline = performance.now() + 2 * sampleMs * sampleCount;
  const hasTime = () => samples.length < FEWEST_SAMPLES || performance.now() < deadline;
  while (samples.length < sampleCount && hasTime()) {
    samples.push(time(step, batch, reset) / batch);
    steps += batch;
  }
  return { unit: 'ms', value: median(samples), samples, steps };
}

function prepare(workload, createStore, idiom) {
  const store = createStore(workload.schema, workload.capacity);
  const population = workload.populate(store);
  const phases = [idiom(store, population)].flat();
  return { store, population, phases };
}

function joinPhases(phases) {
  if (phases.length === 1) {
    return phases[0];
  }
  return () => {
    for (const phase of phases) {
      phase();
    }
  };
}

/**
 * Times one idiom of a workload, and throws if it leaves a wrong state.
 *
 * The end state alone can hide skipped work (two swaps cancel), so the first steps are replayed in
 * a second world and checked after every phase. That comes last, because a second set of closures
 * and the check's own queries would slow the timed code.
 */
export function measureWorkload(workload, createStore, idiom, effort) {
  const timed = prepare(workload, createStore, idiom);
  const result = sample(joinPhases(timed.phases), effort);
  workload.check(timed.store, timed.population, result.steps * timed.phases.length);
  if (workload.replay === false) {
    return result;
  }

  const { store, population, phases } = prepare(workload, createStore, idiom);
  for (let done = 0; done < REPLAYED_STEPS * phases.length; done++) {
    phases[done % phases.length]();
    workload.check(store, population, done + 1);
  }
  return result;
}

/**
 * How many times as fast the second of two variants is. A shared machine can halve its speed from
 * one process to the next, so they take turns in one, and the figure is the median of the turns.
 */
async function measurePair(variants, effort, host) {
  const sides = [];
  for (const variant of variants) sides.push({ ...(await variant(host)), steps: 0 });
  const timeOf = (side, warmUpMs) => {
    untimedMs = side.untimedMs ?? (() => 0);
    const turn = { warmUpMs, sampleMs: effort.sampleMs / 3, sampleCount: 3 };
    const { value, steps } = sample(side.step, turn, side.reset);
    side.steps += steps;
    return value;
  };
  for (const side of sides) timeOf(side, effort.warmUpMs);
  const ratios = Array.from({ length: 2 * effort.sampleCount - 1 }, () => {
    const [first, second] = sides.map((side) => timeOf(side, effort.sampleMs / 3));
    return first / second;
  });
  for (const { check, steps } of sides) await check(steps);
  return { unit: 'ratio', value: median(ratios) };
}

async function measureStudy(study, variant, effort, host) {
  if (study.unit === 'pair') return measurePair(variant, effort, host);
  const startMs = performance.now();
  const { step, reset, per = 1, bytes, check } = await variant(host);
  const elapsedMs = performance.now() - startMs;
  if (study.unit === 'time') {
    const { unit, value, samples, steps } = sample(step, effort, reset);
    await check(steps);
    return { unit, value: value / per, samples: samples.map((each) => each / per), steps };
  }
  await check();
  return study.unit === 'cold' ? { unit: 'ms', value: elapsedMs } : { unit: 'bytes', value: bytes };
}

/**
 * Loads and measures a case from `selectCases`. `host` holds what only the engine can give to a
 * study, such as `usedBytes()`. Returns `{ unit, value }`: milliseconds a step, or bytes.
 */
export async function measureCase({ kind, url, variant, idiom, quick }, host) {
  const { default: definition } = await import(url);
  const effort = quick ? QUICK : FULL;
  if (kind === 'study') {
    return measureStudy(definition, definition.variants[variant], effort, host);
  }
  const { createStore } = await import(`../libraries/${variant}.js`);
  return measureWorkload(definition, createStore, definition.variants[variant][idiom], effort);
}
