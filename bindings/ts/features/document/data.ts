// Turns whatever a user passes as a document into the bytes of its text.
import { asBytes } from '../../core/arguments.js';
import { describe, EcsError, wrongArgument } from '../../core/errors.js';
import * as abi from '../../generated/exports.js';

/** A document as text, as bytes, or parsed already, such as a bundler's JSON import. */
export type DocumentData = string | ArrayBuffer | ArrayBufferView | object;

const LONE_SURROGATE = /\p{Surrogate}/gu;

/** For the objects that are most often mistaken for a document. */
const CURES = new Map([
  ['Scene', 'It is parsed already: pass it to world.instantiate, or call encode() for its text.'],
  ['Prefab', 'It is parsed already: pass it to world.spawnPrefab, or call encode() for its text.'],
  ['Promise', 'Await it first.'],
]);

function tagOf(value: unknown): string {
  return Object.prototype.toString.call(value).slice('[object '.length, -1);
}

/** Like `JSON.stringify`, but keeps -0, NaN and the infinities, and refuses what it would drop. */
export function stringify(value: unknown, label: string, depth = 0): string {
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
  if (Array.isArray(value)) {
    return `[${Array.from(value, (item) => stringify(item, label, depth + 1)).join()}]`;
  }
  if (tagOf(value) !== 'Object') {
    const found = typeof value === 'object' ? `a ${tagOf(value)}` : describe(value);
    throw new EcsError('ECS_SHAPE', `${label} holds ${found}, which is not JSON. Use plain data.`);
  }
  const members = Object.entries(value)
    .filter(([, member]) => member !== undefined)
    .map(([key, member]) => `${JSON.stringify(key)}:${stringify(member, label, depth + 1)}`);
  return `{${members.join()}}`;
}

function textOf(data: unknown, label: string): string {
  if (typeof data === 'string') {
    if ((data as { isWellFormed?(): boolean }).isWellFormed?.()) return data;
    // The encoder would replace a lone surrogate, but keeps its escape.
    return data.replace(LONE_SURROGATE, (unit) => JSON.stringify(unit).slice(1, -1));
  }
  const cure = CURES.get(tagOf(data));
  if (cure !== undefined) {
    throw new EcsError('ECS_SHAPE', `${label} must be JSON, not a ${tagOf(data)}. ${cure}`);
  }
  // `await import('./level.json')` gives a module around the document.
  if (tagOf(data) === 'Module') return stringify((data as { default: unknown }).default, label, 0);
  if (typeof data === 'object' && data !== null) return stringify(data, label, 0);
  throw wrongArgument(label, 'JSON text, its bytes or a parsed object', data);
}

/** The bytes of a document's text. */
export function bytesOf(data: unknown, label: string): Uint8Array {
  if (ArrayBuffer.isView(data) || tagOf(data) === 'ArrayBuffer')
    return asBytes(data as ArrayBuffer);
  return new TextEncoder().encode(textOf(data, label));
}
