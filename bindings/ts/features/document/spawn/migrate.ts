// Rewrites the values that a document holds in older versions of their components. The core finds
// them, and the rest of the text passes through untouched.
import { EcsError } from '../../../core/errors.js';
import * as abi from '../../../generated/exports.js';
import type { Definition } from '../../../schema/component.js';
import type { WorldState } from '../../../state/state.js';
import { parseJson, stringify } from '../json.js';
import {
  type Format,
  parse,
  type Source,
  sourceOf,
  stageSource,
  textOfCompact,
} from '../read/source.js';

/** See `stoa_outdated`. */
interface Outdated {
  start: number;
  end: number;
  definition: Definition;
  version: number;
  entity: number;
}

const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;
const LONG_DIGITS = /\d{16}/;
const LONG_INTEGER = /^\d{16,20}$/;

function findOutdated(state: WorldState, compact: Source): Outdated[] {
  const { core, registry } = state;
  state.begin();
  core.checked.find_outdated(stageSource(core, compact), core.result);
  const first = core.word(core.result + abi.LIST_ITEMS);
  const values = Array.from({ length: core.word(core.result + abi.LIST_COUNT) }, (_, at) => {
    const address = first + at * abi.OUTDATED_SIZE;
    const start = core.word(address + abi.OUTDATED_START);
    return {
      start,
      end: start + core.word(address + abi.OUTDATED_BYTE_COUNT),
      definition: registry.at(core.word(address + abi.OUTDATED_COMPONENT)).definition,
      version: core.word(address + abi.OUTDATED_VERSION),
      entity: core.word(address + abi.OUTDATED_ENTITY),
    };
  });
  core.scratch.release();
  return values.sort((left, right) => left.start - right.start);
}

/** Gives 64-bit ids, which a JavaScript number rounds, the digits that they had in `before`. */
function restoreIds(before: string, after: string, refuse: (reason: string) => EcsError): string {
  if (!LONG_DIGITS.test(before)) return after;
  const ids = new Map<number, string>();
  for (const [token] of before.matchAll(STRING_OR_NUMBER)) {
    if (!LONG_INTEGER.test(token)) continue;
    if ((ids.get(Number(token)) ?? token) !== token) {
      throw refuse(`JavaScript cannot tell ${token} from its neighbour. Use smaller ids.`);
    }
    ids.set(Number(token), token);
  }
  return after.replace(STRING_OR_NUMBER, (token) => ids.get(Number(token)) ?? token);
}

function migrateValue({ label, bytes }: Source, outdated: Outdated): string {
  const { name, options } = outdated.definition;
  const { version = 1 } = options;
  const place = outdated.entity === 0 ? label : `${label}, entity ${outdated.entity}`;
  const refuse = (reason: string, details = {}): EcsError =>
    new EcsError(
      'ECS_DOCUMENT',
      `${place}: "${name}" is version ${outdated.version} in the file, but version ` +
        `${version} here. ${reason}`,
      { component: name, ...details },
    );
  const before = textOfCompact(bytes.subarray(outdated.start, outdated.end));
  // A value that is split is listed even if it is a null or has the component's version.
  if (before === 'null') return before;
  if (options.migrate === undefined) {
    if (outdated.version === version) return before;
    throw refuse('Give the component a migrate function, or correct "versions".');
  }
  const old = parseJson(before, place);
  let value;
  try {
    value = options.migrate(old, outdated.version);
  } catch (cause) {
    const reason = cause instanceof Error ? `: ${cause.message}` : '.';
    throw refuse(`Its migrate function threw${reason}`, { cause });
  }
  if (value === undefined) throw refuse('Its migrate function must return the new value.');
  return restoreIds(before, stringify(value, `${place}: the migrated "${name}"`), refuse);
}

/** Where the key of a value starts. A quote inside a key has a backslash before it. */
function startOfKey(bytes: Uint8Array, valueStart: number): number {
  let at = valueStart - '":'.length - 1;
  while (bytes[at] !== QUOTE || bytes[at - 1] === BACKSLASH) at--;
  return at;
}

/**
 * The same document with every value current: the text of a save, or else the compact form. It
 * runs user code, so stage after it.
 */
export function migrate(state: WorldState, format: Format, source: Source): Source {
  const compact = format === 'save' ? parse(format, source).compact : source;
  const pieces = [];
  let copied = 0;
  const values = findOutdated(state, compact);
  for (const [at, outdated] of values.entries()) {
    const { start, definition } = outdated;
    // A shared alias lists one value for each of its components, which then get a member each.
    const key = `${JSON.stringify(definition.name)}:`;
    if (start < copied) {
      pieces.push(',', key);
    } else if (values[at + 1]?.start === start) {
      const end = startOfKey(compact.bytes, start);
      pieces.push(textOfCompact(compact.bytes.subarray(copied, end)), key);
    } else {
      pieces.push(textOfCompact(compact.bytes.subarray(copied, start)));
    }
    pieces.push(migrateValue(compact, outdated));
    // The user's function may have disposed of the world.
    state.core.checkOpen();
    copied = outdated.end;
  }
  pieces.push(textOfCompact(compact.bytes.subarray(copied)));
  const text = sourceOf(pieces.join(''), source.label);
  return format === 'save' ? text : parse(format, text).compact;
}
