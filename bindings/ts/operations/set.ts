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

/** See `Verbs.set`. */
export function set(state: WorldState, given: unknown, resolve: Resolver): void {
  const { core } = state;
  const writes = checkWrites(Array.isArray(given) ? given : [given], resolve);
  let size = 0;
  for (const write of writes) size = putWrite(core, size, write);
  while (core.retries(core.exports.submit_all(core.scratch.stream, size)));
  state.finish();
}
