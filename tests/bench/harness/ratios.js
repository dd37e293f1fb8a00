// Turns measurements into ratios. A ratio is a baseline's cost over a result's, so more is better.

export const SUBJECT = 'stoa';

/** The successful result that took the least time or bytes, if there is one. */
export function bestOf(results) {
  const measured = results.filter((result) => result.error === undefined);
  return measured.sort((left, right) => left.value - right.value)[0];
}

function ratioOf(result, baseline) {
  return baseline && result.error === undefined ? baseline.value / result.value : undefined;
}

/** The best result that `rule` allows: a name, a list of names, or a function that gives either. */
function baselineOf(result, rule, results) {
  const names = [typeof rule === 'function' ? rule(result.variant) : rule].flat();
  return bestOf(results.filter(({ variant }) => names.includes(variant)));
}

/** Stoa's per-entity path against the best peer that also makes one call per entity. */
function comparePerEntity({ bulkIdioms }, results) {
  if (bulkIdioms === undefined) {
    return undefined;
  }
  const peer = bestOf(
    results.filter(({ variant, idiom }) => variant !== SUBJECT && !bulkIdioms.includes(idiom)),
  );
  const ratioIn = (walk) => {
    const subject = bestOf(
      results.filter(({ variant, idiom }) => variant === SUBJECT && idiom === walk),
    );
    return subject && ratioOf(subject, peer);
  };
  return peer && { peer, ratio: ratioIn('each'), ratioInChunks: ratioIn('chunks') };
}

function summarizeOne({ name, kind, definition }, results) {
  const isBaseline = ({ variant }) =>
    definition.baseline === undefined ? variant !== SUBJECT : variant === definition.baseline;
  const baseline = definition.against ? undefined : bestOf(results.filter(isBaseline))?.variant;
  const against = definition.against ?? (baseline === undefined ? {} : { [baseline]: baseline });
  const rules = Object.values(against);
  const rated = results.map((result) => {
    const { variant, idiom, unit, value, samples, error } = result;
    const ratios = rules.map((rule) => ratioOf(result, baselineOf(result, rule, results)));
    return { variant, idiom, unit, value, ratio: ratios[0], ratios, samples, error };
  });
  return {
    name,
    kind,
    summary: definition.summary,
    baseline,
    comparisons: Object.keys(against),
    perEntity: comparePerEntity(definition, rated),
    results: rated,
  };
}

/**
 * Groups results by benchmark and gives each its `ratios`, one for each of the `comparisons`;
 * `ratio` is the first. The baseline is the best result that is not Stoa's, unless a study differs.
 */
export function summarize(benchmarks, results) {
  const resultsOf = ({ name }) => results.filter((result) => result.benchmark === name);
  return benchmarks
    .map((benchmark) => summarizeOne(benchmark, resultsOf(benchmark)))
    .filter((summary) => summary.results.length > 0);
}

/** Of two rounds of a case: a failure, or else the better, since other work only slows one down. */
export function keptRound(earlier, later) {
  // That slows both sides of a pair, so neither of its ratios is the truer.
  const isBetter = later.unit !== 'ratio' && later.value < earlier.value;
  return later.error !== undefined || isBetter ? later : earlier;
}
