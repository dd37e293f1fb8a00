// Rewrites the values that a document holds in older versions of their components. The core finds
// them, and the rest of the text passes through untouched.
import { EcsError } from '../../core/errors.js';
import * as abi from '../../generated/exports.js';
import type { Definition } from '../../schema/component.js';
import type { WorldState } from '../../state/state.js';
import { stringify } from './data.js';
import { parse, type Source, stageSource, textOfCompact, valueOfText } from './source.js';

/** See `stoa_outdated`. */
interface Outdated {
  start: number;
  end: number;
  definition: Definition;
  version: number;
  entity: number;
}

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;
const LONG_DIGITS = /\d{16}/;
const LONG_INTEGER = /^\d{16,20}$/;

/** Whether a decode failed because a component's version in the document is not the world's. */
export function isOutdated(error: unknown): boolean {
  return (
    error instanceof EcsError && error.code === 'ECS_DOCUMENT' && error.component !== undefined
  );
}

function findOutdated(state: WorldState, compact: Source): Outdated[] {
  const { core, registry } = state;
  state.begin();
  const source = stageSource(core, compact, core.scratch.allocate(abi.SOURCE_SIZE));
  core.checked.find_outdated(source, core.result);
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
  const place = outdated.entity === 0 ? label : `${label}, entity ${outdated.entity}`;
  const refuse = (reason: string, details = {}): EcsError =>
    new EcsError(
      'ECS_DOCUMENT',
      `${place}: "${name}" is version ${outdated.version} in the file, but version ` +
        `${options.version} here. ${reason}`,
      { component: name, ...details },
    );
  if (options.migrate === undefined) {
    throw refuse('Give the component a migrate function, or correct "versions".');
  }
  const before = textOfCompact(bytes.subarray(outdated.start, outdated.end));
  const old = valueOfText(before, place);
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

/** The text of a compact document with every value current. It runs user code: stage after it. */
export function migrateText(state: WorldState, compact: Source): string {
  const pieces = [];
  let copied = 0;
  for (const outdated of findOutdated(state, compact)) {
    pieces.push(textOfCompact(compact.bytes.subarray(copied, outdated.start)));
    pieces.push(migrateValue(compact, outdated));
    // The user's function may have disposed of the world.
    state.core.checkOpen();
    copied = outdated.end;
  }
  pieces.push(textOfCompact(compact.bytes.subarray(copied)));
  return pieces.join('');
}

/** The same for a scene or a prefab, in compact form again. */
export function migrateSource(
  state: WorldState,
  call: 'parse_scene' | 'parse_prefab',
  compact: Source,
): Source {
  return parse(call, migrateText(state, compact), compact.label).compact;
}
