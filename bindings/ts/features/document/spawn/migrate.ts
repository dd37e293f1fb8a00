// Rewrites the values that a document holds in older versions of their components. The core finds
// them, and the rest of the text passes through untouched.
import { EcsError } from '../../../core/errors.js';
import * as abi from '../../../generated/exports.js';
import type { Definition } from '../../../schema/component.js';
import type { WorldState } from '../../../state/state.js';
import { type Members, membersOf, parseJson, stringify } from '../json.js';
import {
  type Format,
  parse,
  type Source,
  sourceOf,
  stageSource,
  textOfCompact,
  valueOf,
} from '../read/source.js';
import { migratePatch } from './migrate-patch.js';

/** See `stoa_outdated`. */
interface Outdated {
  start: number;
  end: number;
  definition: Definition;
  version: number;
  entity: number;
  isPatch: boolean;
}

/** Finds the compact file of a prefab that a document uses, if it has one. */
type FileFinder = (name: unknown) => Source | undefined;

const COMMA = 0x2c;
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
    const entity = core.word(address + abi.OUTDATED_ENTITY);
    return {
      start,
      end: start + core.word(address + abi.OUTDATED_BYTE_COUNT),
      definition: registry.at(core.word(address + abi.OUTDATED_COMPONENT)).definition,
      version: core.word(address + abi.OUTDATED_VERSION),
      entity: entity & ~abi.IN_PATCH,
      isPatch: entity >= abi.IN_PATCH,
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

/** The entities of a scene, or the nodes of a prefab, in the order of their numbers. */
function entitiesOf(object: unknown): Members[] {
  const members = membersOf(object);
  const { entities, children = [] } = members;
  if (entities !== undefined) return (entities as Members[]).map(membersOf);
  return [members, ...(children as Members[]).flatMap(entitiesOf)];
}

/** Makes a function that gives the value that a patch applies to, if that is of its version too. */
function baseFinder(state: WorldState, compact: Source, values: Outdated[], fileOf: FileFinder) {
  const byFile = new Map<Source, Map<string, Outdated>>();
  const keyOf = (entity: number, { definition, version }: Outdated) =>
    [entity, definition.name, version].join();
  function find(file: Source, key: string): unknown {
    if (!byFile.has(file)) {
      const found = file === compact ? values : findOutdated(state, file);
      const wholes = found.filter(({ isPatch }) => !isPatch);
      byFile.set(file, new Map(wholes.map((each) => [keyOf(each.entity, each), each])));
    }
    const value = byFile.get(file)?.get(key);
    return value && valueOf({ ...file, bytes: file.bytes.subarray(value.start, value.end) });
  }
  let entities: Members[] | undefined;
  return (patch: Outdated): unknown => {
    entities ??= entitiesOf(valueOf(compact));
    const file = fileOf(entities[patch.entity - 1].prefab);
    return find(compact, keyOf(patch.entity, patch)) ?? (file && find(file, keyOf(1, patch)));
  };
}

/** The new text of a value; empty for a patch that no longer changes anything. */
function migrateValue({ label, bytes }: Source, outdated: Outdated, base: unknown): string {
  const { name, node, options } = outdated.definition;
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
  const { migrate } = options;
  if (migrate === undefined) {
    if (outdated.version === version) return before;
    throw refuse('Give the component a migrate function, or correct "versions".');
  }
  const isBare = outdated.isPatch && base === undefined;
  const upgrade = (old: unknown): unknown => {
    let value;
    try {
      value = migrate(old, outdated.version);
    } catch (cause) {
      const reason = cause instanceof Error ? `: ${cause.message}` : '.';
      const input = isBare ? ' on a patch, which lacks fields' : '';
      throw refuse(`Its migrate function threw${input}${reason}`, { cause });
    }
    // A scalar that comes from a field which a patch lacks is undefined.
    if (value !== undefined || (isBare && node.kind !== abi.KIND_RECORD)) return value;
    throw refuse('Its migrate function must return the new value.');
  };
  const old = parseJson(before, place);
  const value = outdated.isPatch ? migratePatch(node, old, base, upgrade) : upgrade(old);
  if (value === undefined) return '';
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
export function migrate(
  state: WorldState,
  format: Format,
  source: Source,
  fileOf: FileFinder = () => undefined,
): Source {
  const compact = format === 'save' ? parse(format, source).compact : source;
  const { bytes } = compact;
  const pieces = [];
  let copied = 0;
  const values = findOutdated(state, compact);
  const baseOf = baseFinder(state, compact, values, fileOf);
  let members: string[] = [];
  for (const [at, outdated] of values.entries()) {
    const { start, end, definition, isPatch } = outdated;
    const value = migrateValue(compact, outdated, isPatch ? baseOf(outdated) : undefined);
    // The user's function may have disposed of the world.
    state.core.checkOpen();
    // A shared alias lists one value for each of its components, which then get a member each.
    const isLast = values[at + 1]?.start !== start;
    const isSplit = !isLast || values[at - 1]?.start === start;
    const keyStart = startOfKey(bytes, start);
    const key = isSplit
      ? `${JSON.stringify(definition.name)}:`
      : textOfCompact(bytes.subarray(keyStart, start));
    if (value !== '') members.push(key + value);
    if (!isLast) continue;
    pieces.push(textOfCompact(bytes.subarray(copied, keyStart)), members.join());
    // A member that goes takes its comma along. The parser passes over one that is left trailing.
    copied = members.length === 0 && bytes[end] === COMMA ? end + 1 : end;
    members = [];
  }
  pieces.push(textOfCompact(bytes.subarray(copied)));
  const text = sourceOf(pieces.join(''), source.label);
  return format === 'save' ? text : parse(format, text).compact;
}
