// Writes commands as the core takes them: see src/world/command.h.
//
// Places in the stream are offsets, since it moves when it grows. A command's parts are written
// first, from `COMMAND_PARTS` bytes after its start.
import type { Core } from '../core/core.js';
import * as abi from '../generated/exports.js';
import { Part } from '../schema/component.js';
import type { Data } from '../schema/node.js';
import type { Binding } from '../schema/registry.js';
import { LinkList } from '../schema/relation.js';
import { bindingOfPart, flatten } from './parts.js';
import type { WorldState } from './state.js';

function putData(part: number, { codec, valuedSize }: Binding, data: Data): void {
  if (valuedSize > abi.COMMAND_PART_VALUE) codec.writeWhole(part + abi.COMMAND_PART_VALUE, data);
}

/** Writes a part with normalized data, and returns the offset after it. */
export function putValue(core: Core, offset: number, binding: Binding, data: Data): number {
  const end = offset + binding.valuedSize;
  const part = core.scratch.streamOf(end) + offset;
  core.i32[part >> 2] = binding.valueHead;
  putData(part, binding, data);
  return end;
}

/** The same for a part that is only a head: a binding's `bareHead` or `removalHead`. */
export function putHead(core: Core, offset: number, head: number): number {
  const end = offset + abi.COMMAND_PART_VALUE;
  const part = core.scratch.streamOf(end) + offset;
  core.i32[part >> 2] = head;
  return end;
}

/** Completes the command from `offset` to `end`, and returns its address. */
export function putCommand(
  core: Core,
  offset: number,
  end: number,
  operation: number,
  entity: number,
): number {
  const command = core.scratch.streamOf(end) + offset;
  core.f64[(command + abi.COMMAND_ENTITY) >> 3] = entity;
  core.i32[(command + abi.COMMAND_SIZE) >> 2] = end - offset;
  // The outcome is in the same word, and starts at 0.
  core.i32[(command + abi.COMMAND_OPERATION) >> 2] = operation;
  return command;
}

/** Writes the value of a command's only part, and returns the head that goes with it. */
export function putOnlyValue(core: Core, binding: Binding, data: Data): number {
  const command = core.scratch.streamOf(abi.COMMAND_PARTS + binding.valuedSize);
  putData(command + abi.COMMAND_PARTS, binding, data);
  return binding.valueHead;
}

/** Writes a part, or a bare component, to the stream. Returns the offset after it. */
export function putPart(state: WorldState, offset: number, part: unknown): number {
  return part instanceof Part
    ? putValue(state.core, offset, state.registry.bind(part.definition), part.data)
    : putHead(state.core, offset, bindingOfPart(state, part).bareHead);
}

/** Writes a bundle as the parts of the command at `command`. Returns the offset after them. */
export function putBundle(state: WorldState, command: number, bundle: readonly unknown[]): number {
  let end = command + abi.COMMAND_PARTS;
  for (let at = 0; at < bundle.length; at++) {
    const part = bundle[at];
    if (typeof part === 'string' || Array.isArray(part) || part instanceof LinkList) {
      return putSpread(state, command, bundle);
    }
    end = putPart(state, end, part);
  }
  return end;
}

/** Starts again, since spreading may run a user's getters, and they may use the stream. */
function putSpread(state: WorldState, command: number, bundle: readonly unknown[]): number {
  const parts = flatten(bundle);
  let end = command + abi.COMMAND_PARTS;
  for (const part of parts) {
    end =
      typeof part === 'string'
        ? putHead(state.core, end, bindingOfPart(state, part, parts).bareHead)
        : putPart(state, end, part);
  }
  return end;
}
