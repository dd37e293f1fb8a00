// JSON as documents hold it: like `JSON.parse` and `JSON.stringify`, but nothing changes in silence.
import { describe, EcsError } from '../../core/errors.js';
import * as abi from '../../generated/exports.js';
import type { Json } from '../../schema/inference.js';

/** The members of a JSON object. */
export type Members = Record<string, Json>;

const MAY_OVERFLOW = /\d[eE]\+?\d{3}|\d{200}/;

/** What kind of object a value is, such as `Map`, from whichever realm it comes. */
export function tagOf(value: unknown): string {
  return Object.prototype.toString.call(value).slice('[object '.length, -1);
}

/** One line that keeps -0, NaN and the infinities. `space` goes where a person would put one. */
export function stringify(value: unknown, label: string, space = '', depth = 0): string {
  if (typeof value === 'number') {
    if (!Number.isFinite(value)) return `"${value}"`;
    return Object.is(value, -0) ? '-0' : String(value);
  }
  if (typeof value === 'string' || typeof value === 'boolean') return JSON.stringify(value);
  if (value === null || value === undefined) return 'null';
  if (depth >= abi.MAX_DEPTH) {
    throw new EcsError(
      'ECS_LIMIT',
      `${label} nests deeper than ${abi.MAX_DEPTH} levels, or contains itself. Flatten it.`,
    );
  }
  const inner = (item: unknown) => stringify(item, label, space, depth + 1);
  if (Array.isArray(value) || (ArrayBuffer.isView(value) && 'length' in value)) {
    return `[${Array.from(value as ArrayLike<unknown>, inner).join(`,${space}`)}]`;
  }
  if (tagOf(value) !== 'Object') {
    const found = typeof value === 'object' ? `a ${tagOf(value)}` : describe(value);
    throw new EcsError('ECS_SHAPE', `${label} holds ${found}, which is not JSON. Use plain data.`);
  }
  const members = Object.entries(value)
    .filter(([, member]) => member !== undefined)
    .map(([key, member]) => `${space}${JSON.stringify(key)}:${space}${inner(member)}`);
  return members.length === 0 ? '{}' : `{${members.join()}${space}}`;
}

/** Refuses a number that `JSON.parse` would turn into an infinity. */
export function parseJson(text: string, label: string): unknown {
  if (!MAY_OVERFLOW.test(text)) return JSON.parse(text);
  return JSON.parse(text, (key, value: unknown) => {
    if (typeof value !== 'number' || Number.isFinite(value)) return value;
    throw new EcsError(
      'ECS_SHAPE',
      `${label}: the number at ${describe(key)} is too large for an f64. Make it smaller.`,
    );
  });
}

/** The members of an object of a document, whose keys may be in any case, without the nulls. */
export function membersOf(object: unknown): Members {
  const entries = Object.entries(object as Members).filter(([, value]) => value !== null);
  return Object.fromEntries(
    entries.map(([key, value]) => [key.startsWith('$') ? key : key.toLowerCase(), value]),
  );
}

/** Orders entries by their keys. */
export function byKey([left]: [string, unknown], [right]: [string, unknown]): number {
  return left < right ? -1 : 1;
}
