// The verb that writes: `set`.
import { checkOptions, isObject, isOrdinary } from '../core/arguments.js';
import type { Core } from '../core/core.js';
import { wrongArgument } from '../core/errors.js';
import * as abi from '../generated/exports.js';
import type { Data } from '../schema/node.js';
import { Mode, normalize } from '../schema/normalize.js';
import type { Binding, Resolver } from '../schema/registry.js';
import { withAllUnknown } from '../schema/unknown.js';
import { NONE, type WorldState } from '../state/state.js';
import { putCommand, putHead, putValue } from '../state/stream.js';

interface CheckedWrite {
  id: number | string;
  /** Undefined data removes the component. */
  parts: { binding: Binding; data: Data }[];
}

const WRITE_FIELDS = ['id', 'components'];

function checkWrite(write: unknown, resolve: Resolver): CheckedWrite {
  checkOptions('set', write, WRITE_FIELDS);
  const { id, components } = write as Record<string, unknown>;
  if (typeof id !== 'number' && (typeof id !== 'string' || id === '')) {
    throw wrongArgument('The id of a write', 'a handle or a non-empty key', id);
  }
  if (!isOrdinary(components)) {
    throw wrongArgument('The components of a write', 'a plain object', components);
  }
  const parts = [];
  for (const name in components) {
    if (!Object.prototype.hasOwnProperty.call(components, name)) continue;
    const value = components[name];
    const binding = resolve(name);
    const { node, name: fullName } = binding.definition;
    const data = value === null ? undefined : normalize(node, value, Mode.Whole, fullName);
    parts.push({ binding, data });
  }
  return { id, parts };
}

function namesIn(write: unknown): string[] {
  return isObject(write) && isObject(write.components) ? Object.keys(write.components) : [];
}

function checkWrites(writes: readonly unknown[], resolve: Resolver): CheckedWrite[] {
  try {
    const checked = [];
    for (const write of writes) checked.push(checkWrite(write, resolve));
    return checked;
  } catch (error) {
    throw withAllUnknown(error, writes.flatMap(namesIn), resolve);
  }
}

function putWrite(core: Core, offset: number, { id, parts }: CheckedWrite): number {
  let end = offset + abi.COMMAND_PARTS;
  for (const { binding, data } of parts) {
    end =
      data === undefined
        ? putHead(core, end, binding.removalHead)
        : putValue(core, end, binding, data);
  }
  if (typeof id === 'string') {
    const command = putCommand(core, offset, end, abi.OPERATION_SET_BY_KEY, NONE);
    core.setWord(command + abi.COMMAND_ENTITY, core.scratch.textRef(abi.TYPE_STRING, id));
  } else {
    putCommand(core, offset, end, abi.OPERATION_SET, id);
  }
  return end;
}

function alive(state: WorldState, key: string): boolean {
  // Looking a key up may move the world, and `exports` with it.
  const entity = state.entity(key);
  return Boolean(state.core.exports.alive(entity));
}

/** The handle that each new key will get. Values are interned as they are staged, so need it first. */
function handlesOfNewKeys(
  state: WorldState,
  writes: readonly CheckedWrite[],
): Map<unknown, number> {
  const { core } = state;
  const ids = new Set(writes.map(({ id }) => id));
  // A key whose entity was despawned in this walk is new as well.
  const keys = [...ids].filter((id) => typeof id === 'string' && !alive(state, id));
  const handles = core.scratch.allocate(8 * keys.length);
  core.checked.transaction_foresee(keys.length, handles);
  return new Map(keys.map((key, at) => [key, core.double(handles + 8 * at)]));
}

/** Writes the stream, and returns its size. */
function putWrites(state: WorldState, writes: readonly CheckedWrite[]): number {
  let handles: Map<unknown, number> | undefined;
  state.foresee = (key) => (handles ??= handlesOfNewKeys(state, writes)).get(key);
  try {
    let size = 0;
    for (const write of writes) size = putWrite(state.core, size, write);
    return size;
  } finally {
    state.foresee = undefined;
  }
}

/** See `Verbs.set`. */
export function set(state: WorldState, given: unknown, resolve: Resolver): void {
  const { core } = state;
  const writes = checkWrites(Array.isArray(given) ? given : [given], resolve);
  const size = putWrites(state, writes);
  while (core.retries(core.exports.submit_all(core.scratch.stream, size)));
  state.finish();
}
