// Turns whatever a user passes as a document into bytes, and has the core parse them.
import { asBytes } from '../../../core/arguments.js';
import type { Core } from '../../../core/core.js';
import { EcsError, wrongArgument } from '../../../core/errors.js';
import { decodeText } from '../../../core/text.js';
import * as abi from '../../../generated/exports.js';
import { parseJson, stringify, tagOf } from '../json.js';
import { sharedCore } from '../shared-core.js';

/** A document as text, as bytes, or parsed already, such as a bundler's JSON import. */
export type DocumentData = string | ArrayBuffer | ArrayBufferView | object;

/** The kinds of document. */
export type Format = 'scene' | 'prefab' | 'save';

/** The bytes of a document, and what messages call it. */
export interface Source {
  readonly label: string;
  readonly bytes: Uint8Array;
}

const LONE_SURROGATE = /\p{Surrogate}/gu;

/** For the objects that are most often mistaken for a document. */
const CURES = new Map([
  ['Scene', 'It is parsed already: pass it to world.instantiate, or call encode() for its text.'],
  ['Prefab', 'It is parsed already: pass it to world.spawnPrefab, or call encode() for its text.'],
  ['Promise', 'Await it first.'],
]);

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
  if (tagOf(data) === 'Module') return stringify((data as { default: unknown }).default, label);
  if (typeof data === 'object' && data !== null) return stringify(data, label);
  throw wrongArgument(label, 'JSON text, its bytes or a parsed object', data);
}

/** The text of whatever a user passes as a document. */
export function sourceOf(data: unknown, label: string): Source {
  const isBytes = ArrayBuffer.isView(data) || tagOf(data) === 'ArrayBuffer';
  const bytes = isBytes
    ? asBytes(data as ArrayBuffer)
    : new TextEncoder().encode(textOf(data, label));
  // The core checks this too, but only after the bytes have been copied in.
  if (bytes.length > abi.MAX_DOCUMENT_SIZE) {
    const message = `${label} is larger than ${abi.MAX_DOCUMENT_SIZE} bytes. Split it.`;
    throw new EcsError('ECS_LIMIT', message);
  }
  return { label, bytes };
}

/** Writes a `stoa_source`, and returns its address. */
export function stageSource(
  core: Core,
  { label, bytes }: Source,
  address = core.scratch.allocate(abi.SOURCE_SIZE),
): number {
  const content = core.scratch.allocate(bytes.length);
  core.u8.set(bytes, content);
  core.setWord(address + abi.SOURCE_LABEL, core.scratch.name(label));
  core.setWord(address + abi.SOURCE_BYTES, content);
  core.setWord(address + abi.SOURCE_BYTE_COUNT, bytes.length);
  return address;
}

/** The bytes in the `stoa_list` at `address`, which last until the next call. */
export function listedBytes(core: Core, address = core.result): Uint8Array {
  const start = core.word(address + abi.LIST_ITEMS);
  return core.u8.subarray(start, start + core.word(address + abi.LIST_COUNT));
}

/** Checks a document's syntax and structure. See `stoa_parsed`. */
export function parse(format: Format, text: Source): { compact: Source; outline: Source } {
  const { label } = text;
  return sharedCore.use((core) => {
    core.checked[`parse_${format}`](stageSource(core, text), core.result);
    return {
      compact: { label, bytes: listedBytes(core, core.result + abi.PARSED_COMPACT).slice() },
      outline: { label, bytes: listedBytes(core, core.result + abi.PARSED_OUTLINE).slice() },
    };
  });
}

/** The compact form, in which a NUL is not escaped, as ordinary JSON. */
export function textOfCompact(compact: Uint8Array): string {
  return decodeText(compact, 0, compact.length).replaceAll('\0', '\\u0000');
}

/** The value of JSON that the core has written. */
export function valueOf({ bytes, label }: Source): unknown {
  return parseJson(textOfCompact(bytes), label);
}
