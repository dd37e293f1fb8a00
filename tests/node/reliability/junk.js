// The junk that is passed to every call, and the marks that say which of it an argument takes.
import { makeFixture, stoa } from './fixture.js';

const foreign = makeFixture(2);
const disposed = makeFixture(3);
disposed.World.dispose();

function circular() {
  const object = {};
  object.self = object;
  return object;
}

function orphanedSnapshot() {
  const { World, Snapshot } = makeFixture(3);
  World.dispose();
  return Snapshot;
}

function transferred() {
  const bytes = new Uint8Array(64);
  structuredClone(bytes.buffer, { transfer: [bytes.buffer] });
  return bytes;
}

/** Each makes its junk for a fixture. The first word of a name is its group. */
export const JUNK = {
  undefined: () => undefined,
  null: () => null,
  boolean: () => true,
  nonfinite: () => NaN,
  'nonfinite infinity': () => Infinity,
  zero: () => 0,
  negative: () => -1,
  fraction: () => 1.5,
  'negative handle': ({ entity }) => -entity,
  'whole handle not yet issued': ({ entity }) => entity + 2 ** 32,
  'whole past 31 bits': () => 2 ** 31,
  'whole that wraps to 1': () => 2 ** 32 + 1,
  'whole stale handle': ({ stale }) => stale,
  'whole foreign handle': () => foreign.entity,
  'whole handle of a disposed world': () => disposed.entity,
  'huge number': () => 1e300,
  'huge unsafe integer': () => 2 ** 53,
  empty: () => '',
  text: () => 'junk',
  'text of a handle': ({ entity }) => String(entity),
  'text that objects inherit': () => '__proto__',
  'text with a lone surrogate': () => 'a\ud800',
  'text that is long': () => 'x'.repeat(70_000),
  nul: () => 'Position\0',
  symbol: () => Symbol('junk'),
  bigint: () => 1n,
  function: () => () => {},
  blank: () => ({}),
  'blank without a prototype': () => Object.create(null),
  record: () => ({ junk: 'junk' }),
  array: () => [],
  'nested junk': () => [undefined],
  circular,
  'instance of Map': () => new Map([['x', 1]]),
  'instance of Date': () => new Date(0),
  'instance of Promise': () => Promise.resolve(),
  'foreign world': () => foreign.World,
  'foreign view': () => foreign.View,
  'blank kernel': () => foreign.Kernel,
  'foreign disposed world': () => disposed.World,
  bytes: () => new Uint8Array([1, 2, 3]),
  'bytes that were transferred': transferred,
  'transferred buffer': () => transferred().buffer,
  snapshot: () => foreign.World.snapshot(),
  'snapshot of a disposed world': orphanedSnapshot,
  scene: () => stoa.createScene(),
  prefab: () => stoa.prefab(),
  rival: () => stoa.component('Position', { z: stoa.t.u8 }),
};

class Marked {
  constructor(value, groups, miss) {
    Object.assign(this, { value, groups, miss });
  }
}

/** A valid value, in a place that also takes the junk of some groups, as words in a string. */
export function or(value, groups) {
  return new Marked(value, groups.split(' '));
}

/**
 * A valid value, in a place where any junk finds nothing: the call gives `answer`, and no change.
 * `answers` has those that differ, by group.
 */
export function sought(value, answer, answers = {}) {
  return new Marked(value, [], { answer, answers });
}

function isContainer(value) {
  return Array.isArray(value) || value?.constructor === Object;
}

/** Every place in some arguments, at any depth: its path, and what its mark says. */
export function placesIn(container, path = []) {
  return Object.entries(container).flatMap(([key, item]) => {
    const { value, groups, miss } = item instanceof Marked ? item : { value: item, groups: [] };
    const place = { path: [...path, key], groups, miss };
    return [place, ...(isContainer(value) ? placesIn(value, place.path) : [])];
  });
}

/** A copy without marks, with `junk` at `path` if that is given. */
export function fill(item, path, junk) {
  if (path?.length === 0) return junk;
  const value = item instanceof Marked ? item.value : item;
  if (!isContainer(value)) return value;
  const entries = Object.entries(value).map(([key, member]) => [
    key,
    fill(member, path?.[0] === key ? path.slice(1) : undefined, junk),
  ]);
  return Array.isArray(value) ? entries.map(([, member]) => member) : Object.fromEntries(entries);
}
