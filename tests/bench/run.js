// The benchmark's command line: runs each chosen case in a fresh process or page and prints the ratios.

import { writeFile } from 'node:fs/promises';
import { cpus } from 'node:os';
import process from 'node:process';
import { parseArgs } from 'node:util';

import { selectCases } from './harness/cases.js';
import { drawChart } from './harness/chart.js';
import { discover } from './harness/discover.js';
import { keptRound, summarize } from './harness/ratios.js';
import { formatReport, formatResult } from './harness/report.js';

const USAGE = `Usage: npm run bench -- [name ...] [options]

  name, -w, --workload name   run only these workloads or studies
  -l, --library name          run only these libraries or variants of a study
  --workloads, --studies      run only that kind
  --browser                   run in Chromium: the workloads, and the studies that can
  --chart                     draw the workloads' ratios in docs/benchmark.svg
  --rounds count              run everything that often, and keep each case's best round
  --quick                     fewer and shorter samples: same checks, rougher figures
  --json                      print JSON in place of the tables
  -h, --help                  print this

Names may be repeated or separated by commas.`;

const CHART = new URL('../../docs/benchmark.svg', import.meta.url);

function readOptions() {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      workload: { type: 'string', short: 'w', multiple: true, default: [] },
      library: { type: 'string', short: 'l', multiple: true, default: [] },
      workloads: { type: 'boolean', default: false },
      studies: { type: 'boolean', default: false },
      browser: { type: 'boolean', default: false },
      chart: { type: 'boolean', default: false },
      rounds: { type: 'string', default: '1' },
      quick: { type: 'boolean', default: false },
      json: { type: 'boolean', default: false },
      help: { type: 'boolean', short: 'h', default: false },
    },
  });
  if (values.studies && (values.workloads || values.chart)) {
    throw new Error('--studies leaves out the workloads, which --workloads and --chart need.');
  }
  if (!/^[1-9]\d*$/.test(values.rounds)) {
    throw new Error(`--rounds takes a whole number from 1, not "${values.rounds}".`);
  }
  const split = (lists) => lists.flatMap((list) => list.split(','));
  return {
    ...values,
    rounds: Number(values.rounds),
    names: split([...positionals, ...values.workload]),
    libraries: split(values.library),
    kinds: [values.workloads && 'workload', values.studies && 'study'].filter(Boolean),
  };
}

/** Runs the cases in turn. A failure is a result too, so that the rest still run. */
async function runCases(cases, { browser, quick, rounds }) {
  const { openEngine } = await import(browser ? './harness/chromium.js' : './harness/node.js');
  const engine = await openEngine();
  const results = [];
  try {
    for (let done = 0; done < rounds * cases.length; done++) {
      const index = done % cases.length;
      const result = { ...cases[index], ...(await engine.measure({ ...cases[index], quick })) };
      results[index] = keptRound(results[index] ?? result, result);
      console.error(`[${done + 1}/${rounds * cases.length}] ${formatResult(result)}`);
    }
  } finally {
    await engine.close();
  }
  return { engine: engine.name, results };
}

async function main() {
  const options = readOptions();
  if (options.help) {
    console.log(USAGE);
    return 0;
  }

  const benchmarks = (await discover()).filter(
    ({ kind, definition }) => !options.browser || kind === 'workload' || definition.browser,
  );
  const cases = selectCases(benchmarks, options);
  const { engine, results } = await runCases(cases, options);

  const report = {
    engine,
    processor: cpus()[0]?.model ?? process.arch,
    quick: options.quick,
    rounds: options.rounds,
    benchmarks: summarize(benchmarks, results),
  };
  console.log(options.json ? JSON.stringify(report, null, 2) : formatReport(report));
  if (options.chart) {
    await writeFile(CHART, drawChart(report));
    console.error('Wrote docs/benchmark.svg');
  }
  return results.some((result) => result.error !== undefined) ? 1 : 0;
}

try {
  process.exitCode = await main();
} catch (error) {
  console.error(`${error.message}\n\n${USAGE}`);
  process.exitCode = 2;
}
