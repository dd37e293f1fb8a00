// Documents on their way into a core, and the one core that parses them for every world.
import { Core } from '../../core/core.js';
import { decodeText } from '../../core/text.js';
import { describe, EcsError } from '../../core/errors.js';
import * as abi from '../../generated/exports.js';
import { bytesOf } from './data.js';

/** The bytes of a document, and what messages call it. */
export interface Source {
  readonly label: string;
  readonly bytes: Uint8Array;
}

/** A memory never shrinks, so a parser that has grown past this is replaced. */
const LARGEST_KEPT_MEMORY = 16 * 2 ** 20;

const MAY_OVERFLOW = /\d[eE]\+?\d{3}|\d{200}/;

let parser: Core | undefined;

/** The text of whatever a user passes as a document. */
export function sourceOf(data: unknown, label: string): Source {
  const bytes = bytesOf(data, label);
  // The core checks this too, but only after the bytes have been copied in.
  if (bytes.length > abi.MAX_DOCUMENT_SIZE) {
    throw new EcsError(
      'ECS_LIMIT',
      `${label} is larger than ${abi.MAX_DOCUMENT_SIZE} bytes. Split it.`,
    );
  }
  return { label, bytes };
}

/** Writes a `stoa_source` at `address`, and returns that. */
export function stageSource(core: Core, { label, bytes }: Source, address: number): number {
  const content = core.scratch.allocate(bytes.length);
  core.u8.set(bytes, content);
  core.setWord(address + abi.SOURCE_LABEL, core.scratch.name(label));
  core.setWord(address + abi.SOURCE_BYTES, content);
  core.setWord(address + abi.SOURCE_BYTE_COUNT, bytes.length);
  return address;
}

function copyList(core: Core, list: number): Uint8Array {
  const start = core.word(list + abi.LIST_ITEMS);
  return core.u8.slice(start, start + core.word(list + abi.LIST_COUNT));
}

/** Checks a document's syntax and structure. See `stoa_parsed`. */
export function parse(
  call: 'parse_scene' | 'parse_prefab' | 'parse_save',
  data: unknown,
  label: string,
): { compact: Source; outline: Uint8Array } {
  const source = sourceOf(data, label);
  const core = (parser ??= new Core());
  try {
    core.scratch.begin();
    const text = stageSource(core, source, core.scratch.allocate(abi.SOURCE_SIZE));
    core.checked[call](text, core.result);
    return {
      compact: { label, bytes: copyList(core, core.result + abi.PARSED_COMPACT) },
      outline: copyList(core, core.result + abi.PARSED_OUTLINE),
    };
  } finally {
    core.scratch.release();
    if (core.buffer.byteLength > LARGEST_KEPT_MEMORY) parser = undefined;
  }
}

/** The JSON that the core writes, in which a NUL is not escaped, as ordinary JSON. */
export function textOfCompact(compact: Uint8Array): string {
  return decodeText(compact, 0, compact.length).replaceAll('\0', '\\u0000');
}

/** Like `JSON.parse`, but refuses a number that it would turn into an infinity. */
export function valueOfText(text: string, label: string): unknown {
  if (!MAY_OVERFLOW.test(text)) return JSON.parse(text);
  return JSON.parse(text, (key, value: unknown) => {
    if (typeof value !== 'number' || Number.isFinite(value)) return value;
    throw new EcsError(
      'ECS_SHAPE',
      `${label}: the number at ${describe(key)} is too large for an f64. Make it smaller.`,
    );
  });
}

/** The value of the JSON that the core writes. */
export function valueOf({ bytes, label }: Source): unknown {
  return valueOfText(textOfCompact(bytes), label);
}
