// Turns ratios into text.

import { bestOf, SUBJECT } from './ratios.js';

const SUBJECT_COLUMNS = { batch: 'kernel/batch', chunks: 'chunks', each: 'per entity' };
const ABSENT = '-';

function formatNumber(value) {
  return value.toLocaleString('en-US', { maximumSignificantDigits: 3 });
}

function formatTime(ms) {
  if (ms >= 1) {
    return `${formatNumber(ms)} ms`;
  }
  return ms >= 1e-3 ? `${formatNumber(ms * 1e3)} µs` : `${formatNumber(ms * 1e6)} ns`;
}

function formatValue({ unit, value, error }) {
  if (error !== undefined) {
    return 'FAILED';
  }
  if (unit === 'ratio') {
    return formatRatio({ ratio: value });
  }
  return unit === 'bytes' ? `${formatNumber(value)} bytes` : formatTime(value);
}

function formatRatio(result) {
  if (result?.ratio === undefined) {
    return result === undefined ? ABSENT : formatValue(result);
  }
  return `${result.ratio.toFixed(result.ratio < 0.1 ? 3 : 2)}x`;
}

/** One line of progress. */
export function formatResult(result) {
  const idiom = result.idiom === undefined ? '' : ` (${result.idiom})`;
  const line = `${result.benchmark}, ${result.variant}${idiom}: ${formatValue(result)}`;
  if (result.samples === undefined) {
    return result.error === undefined ? line : `${line}: ${result.error}`;
  }
  const slowest = formatTime(Math.max(...result.samples));
  const fastest = formatTime(Math.min(...result.samples));
  return `${line}, samples from ${fastest} to ${slowest}`;
}

/** A Markdown table that also lines up in a terminal. */
function formatTable(header, rows) {
  const widthOf = (column) => Math.max(3, ...[header, ...rows].map((row) => row[column].length));
  const widths = header.map((_, column) => widthOf(column));
  const rule = widths.map((width, column) => (column === 0 ? '-' : ':').padStart(width, '-'));
  const pad = (cell, column) =>
    column === 0 ? cell.padEnd(widths[column]) : cell.padStart(widths[column]);
  return [header, rule, ...rows].map((row) => `| ${row.map(pad).join(' | ')} |`).join('\n');
}

function formatWorkloads(workloads) {
  const all = workloads.flatMap((workload) => workload.results);
  const namesOf = (results, key) => [...new Set(results.map((result) => result[key]))];
  const peers = namesOf(all, 'variant').filter((name) => name !== SUBJECT);
  const subjects = all.filter((result) => result.variant === SUBJECT);
  const order = Object.keys(SUBJECT_COLUMNS);
  const paths = namesOf(subjects, 'idiom').sort(
    (left, right) => order.indexOf(left) - order.indexOf(right),
  );

  const rows = workloads.map(({ name, baseline, results }) => {
    const of = (variant) => results.filter((result) => result.variant === variant);
    const best = bestOf(of(baseline));
    return [
      name,
      best === undefined ? ABSENT : `${baseline} ${formatValue(best)}`,
      ...peers.map((peer) => formatRatio(bestOf(of(peer)) ?? of(peer)[0])),
      ...paths.map((path) => formatRatio(of(SUBJECT).find((result) => result.idiom === path))),
    ];
  });
  const pathTitles = paths.map((path) => `Stoa ${SUBJECT_COLUMNS[path] ?? path}`);
  const table = formatTable(['workload', 'best peer', ...peers, ...pathTitles], rows);
  return `Speed against the best peer; more is faster.\n\n${table}`;
}

function formatPerEntity(workloads) {
  const rows = workloads.map(({ name, perEntity: { peer, ratio, ratioInChunks } }) => [
    name,
    `${peer.variant} ${formatValue(peer)}`,
    ...[ratioInChunks, ratio].map((value) => (value ? formatRatio({ ratio: value }) : ABSENT)),
  ]);
  const table = formatTable(['workload', 'best such peer', 'Stoa in chunks', 'Stoa in each'], rows);
  return `Speed against the best peer that also makes one call per entity.\n\n${table}`;
}

function formatStudy({ name, summary, comparisons, results }) {
  const rows = results.map((result) => [
    result.variant,
    formatValue(result),
    ...result.ratios.map((ratio) => (ratio === undefined ? ABSENT : formatRatio({ ratio }))),
  ]);
  const titles = comparisons.map((title) => `against ${title}`);
  const table = formatTable(['variant', 'measured', ...titles], rows);
  const legend = titles.length > 0 ? ' A higher ratio is better.' : '';
  return `${name}: ${summary}${legend}\n\n${table}`;
}

/** The whole report: one table for the workloads and one for each study. */
export function formatReport({ engine, processor, quick, benchmarks }) {
  const workloads = benchmarks.filter(({ kind }) => kind === 'workload');
  const perEntity = workloads.filter((workload) => workload.perEntity !== undefined);
  const studies = benchmarks.filter(({ kind }) => kind === 'study');
  return [
    `${engine} on ${processor}${quick ? ' (quick run: rough figures)' : ''}`,
    ...(workloads.length > 0 ? [formatWorkloads(workloads)] : []),
    ...(perEntity.length > 0 ? [formatPerEntity(perEntity)] : []),
    ...studies.map(formatStudy),
  ].join('\n\n');
}
