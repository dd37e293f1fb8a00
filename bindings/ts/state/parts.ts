// Lays out parts as the core takes them.
import type { Core } from '../core/core.js';
import { wrongArgument } from '../core/errors.js';
import * as abi from '../generated/exports.js';
import { Part } from '../schema/component.js';
import type { Binding } from '../schema/registry.js';
import { withAllUnknown } from '../schema/unknown.js';
import type { WorldState } from './state.js';

/** Deep enough for any real bundle, and finite for one that contains itself. */
const BUNDLE_DEPTH = 16;

/** The parts of a bundle, with nested bundles spread. */
export function flatten(parts: readonly unknown[]): readonly unknown[] {
  for (let at = 0; at < parts.length; at++) {
    if (Array.isArray(parts[at])) return parts.flat(BUNDLE_DEPTH);
  }
  return parts;
}

function bindingOfName(state: WorldState, name: string, bundle: readonly unknown[]): Binding {
  try {
    return state.registry.resolve(name);
  } catch (error) {
    throw withAllUnknown(error, [name, ...bundle.flat(BUNDLE_DEPTH)], state.resolve);
  }
}

/** The component of a part or a bare component. An error lists the unknown names of `bundle` too. */
export function bindingOfPart(
  state: WorldState,
  part: unknown,
  bundle?: readonly unknown[],
): Binding {
  if (part instanceof Part) return state.registry.bind(part.definition);
  if (typeof part === 'function') return state.registry.resolve(part);
  if (typeof part === 'string') return bindingOfName(state, part, bundle ?? []);
  throw wrongArgument('A part', 'a component or a call of one, such as Position({ x: 1 })', part);
}

/** Fills in a `stoa_part`. `value` is an address, or 0 for a bare part. */
export function writePart(
  core: Core,
  address: number,
  component: number,
  value: number,
  remove: boolean,
): void {
  const { i32 } = core;
  i32[(address + abi.PART_COMPONENT) >> 2] = component;
  i32[(address + abi.PART_VALUE) >> 2] = value;
  i32[(address + abi.PART_REMOVE) >> 2] = remove ? 1 : 0;
}

/** Stages flattened parts, and returns the address of their `stoa_part` array. */
export function stageParts(state: WorldState, parts: readonly unknown[]): number {
  const { core } = state;
  const address = core.scratch.allocate(parts.length * abi.PART_SIZE);
  for (let at = 0; at < parts.length; at++) {
    const part = parts[at];
    const { id, codec } = bindingOfPart(state, part, parts);
    const value = part instanceof Part ? codec.stage(part.data) : 0;
    writePart(core, address + at * abi.PART_SIZE, id, value, false);
  }
  return address;
}

/** Stages the one part that takes a component away. */
export function stageRemoval(core: Core, component: number): number {
  const address = core.scratch.allocate(abi.PART_SIZE);
  writePart(core, address, component, 0, true);
  return address;
}

/** Adds a part, or a bare component, of `bundle` to the command that is being written. */
export function appendPart(state: WorldState, part: unknown, bundle?: readonly unknown[]): void {
  if (part instanceof Part) state.stream.value(state.registry.bind(part.definition), part.data);
  else state.stream.head(bindingOfPart(state, part, bundle).bareHead);
}

/** Writes a command of flattened parts, and returns its address. */
export function appendCommand(
  state: WorldState,
  operation: number,
  entity: number,
  parts: readonly unknown[],
): number {
  state.stream.open(operation, entity);
  for (let at = 0; at < parts.length; at++) appendPart(state, parts[at], parts);
  return state.stream.close();
}

/** Writes an edit that takes a component away, and returns its address. */
export function appendRemoval(
  { stream }: WorldState,
  operation: number,
  entity: number,
  binding: Binding,
): number {
  stream.open(operation, entity);
  stream.head(binding.removalHead);
  return stream.close();
}
