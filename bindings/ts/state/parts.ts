// Resolves parts, and lays them out as `stoa_part`s for the calls that take no commands.
import type { Core } from '../core/core.js';
import { wrongArgument } from '../core/errors.js';
import * as abi from '../generated/exports.js';
import { Part } from '../schema/component.js';
import type { Binding } from '../schema/registry.js';
import { joinLinks, LinkList } from '../schema/relation.js';
import { withAllUnknown } from '../schema/unknown.js';
import type { WorldState } from './state.js';

/** Deep enough for any real bundle, and finite for one that contains itself. */
const BUNDLE_DEPTH = 16;

/** The parts of a bundle as they were written, with nested bundles spread. */
export function spreadBundles(bundle: readonly unknown[]): unknown[] {
  return bundle.flat(BUNDLE_DEPTH);
}

function spread(bundle: readonly unknown[]): unknown[] {
  const parts = spreadBundles(bundle);
  return parts.some((part) => part instanceof LinkList) ? joinLinks(parts) : parts;
}

/** The parts of a bundle, with nested bundles spread and links joined. */
export function flatten(parts: readonly unknown[]): readonly unknown[] {
  for (let at = 0; at < parts.length; at++) {
    if (parts[at] instanceof LinkList) return joinLinks(parts.flat(BUNDLE_DEPTH));
    if (Array.isArray(parts[at])) return spread(parts);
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

/** Stages a part of `bundle` as the `stoa_part` at `address`. */
export function stagePart(
  state: WorldState,
  address: number,
  part: unknown,
  bundle?: readonly unknown[],
): void {
  const { id, codec, definition } = bindingOfPart(state, part, bundle);
  codec.checkSmall(definition.name);
  writePart(state.core, address, id, part instanceof Part ? codec.stage(part.data) : 0, false);
}

/** Stages flattened parts, and returns the address of their `stoa_part` array. */
export function stageParts(state: WorldState, parts: readonly unknown[]): number {
  const address = state.core.scratch.allocate(parts.length * abi.PART_SIZE);
  for (let at = 0; at < parts.length; at++) {
    stagePart(state, address + at * abi.PART_SIZE, parts[at], parts);
  }
  return address;
}
