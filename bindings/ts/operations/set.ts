// The verb that writes: `set`.
import { checkOptions, isObject, isOrdinary } from '../core/arguments.js';
import { wrongArgument } from '../core/errors.js';
import * as abi from '../generated/exports.js';
import type { Data } from '../schema/node.js';
import { Mode, normalize } from '../schema/normalize.js';
import type { Binding, Resolver } from '../schema/registry.js';
import { withAllUnknown } from '../schema/unknown.js';
import type { WorldState } from '../state/state.js';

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
  const parts = Object.keys(components).map((name) => {
    const binding = resolve(name);
    const value = components[name];
    const { node, name: fullName } = binding.definition;
    return {
      binding,
      data: value === null ? undefined : normalize(node, value, Mode.Whole, fullName),
    };
  });
  return { id, parts };
}

function namesIn(write: unknown): string[] {
  return isObject(write) && isObject(write.components) ? Object.keys(write.components) : [];
}

function checkWrites(writes: readonly unknown[], resolve: Resolver): CheckedWrite[] {
  try {
    return Array.from(writes, (write) => checkWrite(write, resolve));
  } catch (error) {
    throw withAllUnknown(error, writes.flatMap(namesIn), resolve);
  }
}

/** See `Verbs.set`. */
export function set(state: WorldState, given: unknown, resolve: Resolver): void {
  const { core } = state;
  const writes = checkWrites(Array.isArray(given) ? given : [given], resolve);
  const stream = state.beginCommands();
  for (const { id, parts } of writes) {
    if (typeof id === 'string') stream.openKeyed(core.scratch.textRef(abi.TYPE_STRING, id));
    else stream.open(abi.OPERATION_SET, id);
    for (const { binding, data } of parts) {
      if (data === undefined) stream.head(binding.removalHead);
      else stream.value(binding, data);
    }
    stream.close();
  }
  while (core.retries(core.exports.submit_all(stream.start, stream.size)));
  state.finish();
}
