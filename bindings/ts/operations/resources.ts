// Resources: the world's one value of a component.
import type { Core } from '../core/core.js';
import * as abi from '../generated/exports.js';
import type { Codec } from '../schema/codec.js';
import { Part } from '../schema/component.js';
import type { Data } from '../schema/node.js';
import { Mode, normalize } from '../schema/normalize.js';
import { leafCount } from '../schema/place.js';
import type { Binding } from '../schema/registry.js';
import { bindingOfPart, writePart } from '../state/parts.js';
import type { WorldState } from '../state/state.js';

/** A leaf to be written. Numbers need no staging, and have `staged` 0. */
interface Write {
  readonly codec: Codec;
  readonly leaf: number;
  readonly offset: number;
  readonly data: Data;
  readonly staged: number;
}

/** The address of a resource's packed value, or 0. */
function locate(core: Core, id: number): number {
  core.checked.resource(id, core.result);
  return core.word(core.result);
}

/** The address of the packed value of a resource that must be set. */
export function locateRequired(core: Core, id: number, access: number): number {
  while (core.retries(core.exports.require_resource(id, access, core.result)));
  return core.word(core.result);
}

/** Sets or removes a resource. `value` is an address, or 0 for a bare part. */
function submit(core: Core, id: number, value: number, remove: boolean): void {
  const part = core.scratch.allocate(abi.PART_SIZE);
  writePart(core, part, id, value, remove);
  core.checked.set_resource(part);
}

/** Lists the leaves that some data gives. Whatever can fail in writing them happens here. */
function stageWrites(
  codec: Codec,
  data: Data,
  leaf = 0,
  offset = 0,
  writes: Write[] = [],
): Write[] {
  if (data === undefined || codec.size === 0) return writes;
  if (codec.kind !== abi.KIND_RECORD) {
    const staged = codec.node.isAllNumbers ? 0 : codec.stage(data);
    writes.push({ codec, leaf, offset, data, staged });
    return writes;
  }
  let next = leaf;
  codec.children.forEach((child, at) => {
    stageWrites(child, (data as Data[])[at], next, offset + codec.offsets[at], writes);
    next += leafCount(child);
  });
  return writes;
}

/** Writes leaves in place, so that neither they nor the rest of a large resource are copied first. */
function commit({ core, loans }: WorldState, id: number, writes: readonly Write[]): void {
  const block = locateRequired(core, id, abi.ACCESS_WRITE);
  for (const { codec, leaf, offset, data, staged } of writes) {
    if (staged === 0) codec.write(block + offset, data);
    else core.checked.store_resource_leaf(id, leaf, staged);
    loans.get(id)?.push(offset, codec.size);
  }
}

/** See `World.setResource`. */
export function setResource(state: WorldState, part: unknown): void {
  const { core } = state;
  state.begin();
  const { id, codec } = bindingOfPart(state, part);
  const isValued = part instanceof Part;
  const writes = isValued && codec.isLarge ? stageWrites(codec, part.data) : undefined;
  const value = isValued && !writes ? codec.stage(part.data) : 0;
  const loan = state.loans.get(id);
  // A bare part may leave the value as it is, so that must be the latest.
  if (!isValued) loan?.pull();
  submit(core, id, value, false);
  if (writes) commit(state, id, writes);
  else loan?.push();
  state.finish();
}

/** Changes the leaves that normalized data gives, of a resource or of the part of one at a place. */
export function writeResource(
  state: WorldState,
  { id }: Binding,
  codec: Codec,
  data: Data,
  leaf?: number,
  offset?: number,
): void {
  state.begin();
  locateRequired(state.core, id, abi.ACCESS_WRITE);
  commit(state, id, stageWrites(codec, data, leaf, offset));
  state.finish();
}

/** See `World.patchResource`. */
export function patchResource(state: WorldState, component: unknown, fields: unknown): void {
  const binding = state.beginWith(component);
  const { codec, definition } = binding;
  writeResource(state, binding, codec, normalize(codec.node, fields, Mode.Patch, definition.name));
}

/** See `World.resource` and `World.requireResource`. */
export function resource(state: WorldState, component: unknown, required: boolean): unknown {
  const { core } = state;
  const { id, codec } = state.beginWith(component);
  const address = required ? locateRequired(core, id, abi.ACCESS_READ) : locate(core, id);
  if (address === 0) return undefined;
  state.loans.get(id)?.pull();
  return codec.read(address, true);
}

/** See `World.removeResource`. */
export function removeResource(state: WorldState, component: unknown): boolean {
  const { core } = state;
  const { id } = state.beginWith(component);
  const wasSet = locate(core, id) !== 0;
  submit(core, id, 0, true);
  state.finish();
  return wasSet;
}

/** See `World.resources`. */
export function resources(state: WorldState): string[] {
  const { core } = state;
  state.begin();
  core.checked.resources(core.result);
  const names = core.ids().map((id) => state.registry.at(id).definition.name);
  return names.sort();
}
