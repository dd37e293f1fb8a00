// Spawning, despawning, and the components of one entity.
//
// The calls that games make by the thousand try the raw export first. A call that fails has changed
// nothing, so making it again through `checked` either finds more memory or throws.
import { checkInteger } from '../core/arguments.js';
import * as abi from '../generated/exports.js';
import type { Codec } from '../schema/codec.js';
import type { AnyComponent } from '../schema/component.js';
import type { Data } from '../schema/node.js';
import { Mode, normalize } from '../schema/normalize.js';
import type { Binding } from '../schema/registry.js';
import { flatten, stageParts, writeWrite } from '../state/parts.js';
import { NONE, type WorldState } from '../state/state.js';

/** Past this a count would wrap on its way to the core, which refuses far less. */
const MOST = 2 ** 31 - 1;

/** See `World.spawn`. */
export function spawn(state: WorldState, ...bundle: unknown[]): number {
  const { core } = state;
  const parts = flatten(bundle);
  state.begin();
  const address = stageParts(state, parts);
  if (core.exports.spawn(address, parts.length, core.result) !== 0) {
    core.checked.spawn(address, parts.length, core.result);
  }
  const entity = core.double(core.result);
  state.finish();
  return entity;
}

/** See `World.spawnBatch`. */
export function spawnBatch(
  state: WorldState,
  countOrBundles: unknown,
  shared: readonly unknown[],
): Float64Array {
  const { core } = state;
  state.begin();
  if (Array.isArray(countOrBundles)) {
    const count = countOrBundles.length;
    // The core refuses such a count, with no need to stage the bundles first.
    if (count > abi.MAX_ENTITIES)
      core.checked.spawn_batch(0, 0, Math.min(count, MOST), core.result);
    const writes = core.scratch.allocate(count * abi.WRITE_SIZE);
    for (let at = 0; at < count; at++) {
      const parts = flatten([countOrBundles[at], shared]);
      const address = stageParts(state, parts);
      writeWrite(core, writes + at * abi.WRITE_SIZE, NONE, 0, address, parts.length);
    }
    core.checked.spawn_each(writes, count, core.result);
  } else {
    checkInteger('The count of spawnBatch', countOrBundles, 0);
    const count = Math.min(countOrBundles as number, MOST);
    const parts = flatten(shared);
    core.checked.spawn_batch(stageParts(state, parts), parts.length, count, core.result);
  }
  const entities = core.packedHandles();
  state.finish();
  return entities;
}

/** See `World.despawn`. */
export function despawn(state: WorldState, reference: unknown): boolean {
  const { core } = state;
  state.begin();
  const entity = state.entity(reference);
  if (core.exports.despawn(entity, core.result) !== 0) core.checked.despawn(entity, core.result);
  const wasAlive = core.u8[core.result] !== 0;
  state.finish();
  return wasAlive;
}

/** See `World.add`. */
export function add(state: WorldState, reference: unknown, ...bundle: unknown[]): void {
  const { core } = state;
  const parts = flatten(bundle);
  state.begin();
  const entity = state.existing(reference);
  const address = stageParts(state, parts);
  if (core.exports.edit(entity, address, parts.length) !== 0) {
    core.checked.edit(entity, address, parts.length);
  }
  state.finish();
}

/** See `World.remove`. */
export function remove(state: WorldState, reference: unknown, component: unknown): boolean {
  const { core } = state;
  const { id } = state.beginWith(component);
  const entity = state.existing(reference);
  if (core.exports.remove(entity, id, core.result) !== 0) {
    core.checked.remove(entity, id, core.result);
  }
  const wasHeld = core.u8[core.result] !== 0;
  state.finish();
  return wasHeld;
}

/** Writes normalized data over part of a component: the type of `codec`, at `offset`. */
export function update(
  state: WorldState,
  reference: unknown,
  { id, codec: whole }: Binding,
  codec: Codec,
  offset: number,
  data: Data,
): void {
  const { core } = state;
  state.begin();
  const entity = state.existing(reference);
  const value = core.scratch.allocate(whole.size);
  if (core.exports.draft(entity, id, value) !== 0) core.checked.draft(entity, id, value);
  codec.write(value + offset, data);
  if (core.exports.update(entity, id, value) !== 0) core.checked.update(entity, id, value);
  state.finish();
}

/** See `World.patch`. */
export function patch(
  state: WorldState,
  reference: unknown,
  component: unknown,
  fields: unknown,
): void {
  const binding = state.beginWith(component);
  const data = normalize(binding.codec.node, fields, Mode.Patch, binding.definition.name);
  update(state, reference, binding, binding.codec, 0, data);
}

/** See `World.has`. */
export function has(state: WorldState, reference: unknown, component: unknown): boolean {
  const { core } = state;
  const { id } = state.beginWith(component);
  const entity = state.entity(reference);
  if (core.exports.get(entity, id, 0, core.result) !== 0) {
    core.checked.get(entity, id, 0, core.result);
  }
  core.scratch.release();
  return core.u8[core.result] !== 0;
}

/** See `World.get`. */
export function get(state: WorldState, reference: unknown, component: unknown): unknown {
  const { core } = state;
  const { id, codec } = state.beginWith(component);
  const entity = state.entity(reference);
  const address = core.scratch.allocate(codec.size);
  if (core.exports.get(entity, id, address, core.result) !== 0) {
    core.checked.get(entity, id, address, core.result);
  }
  const value = core.u8[core.result] !== 0 ? codec.read(address) : undefined;
  core.scratch.release();
  return value;
}

/** Reads part of a component that must be held: the type of `codec`, at `offset`. */
export function requirePart(
  state: WorldState,
  reference: unknown,
  { id, codec: whole }: Binding,
  codec: Codec,
  offset: number,
): unknown {
  const { core } = state;
  state.begin();
  const entity = state.existing(reference);
  const address = core.scratch.allocate(whole.size);
  if (core.exports.require(entity, id, address) !== 0) core.checked.require(entity, id, address);
  const value = codec.read(address + offset);
  core.scratch.release();
  return value;
}

/** See `World.componentsOf`. */
export function componentsOf(state: WorldState, reference: unknown): AnyComponent[] {
  const { core } = state;
  state.begin();
  core.checked.components_of(state.entity(reference), core.result);
  return core.ids().map((id) => state.registry.at(id).definition.descriptor);
}
