// Spawning, despawning, and the components of one entity.
import { checkInteger } from '../core/arguments.js';
import * as abi from '../generated/exports.js';
import type { Codec } from '../schema/codec.js';
import type { AnyComponent } from '../schema/component.js';
import type { Data } from '../schema/node.js';
import { Mode, normalize } from '../schema/normalize.js';
import type { Binding } from '../schema/registry.js';
import { appendCommand, appendRemoval, flatten } from '../state/parts.js';
import { NONE, type WorldState } from '../state/state.js';

/** Past this a count would wrap on its way to the core, which refuses far less. */
const MOST = 2 ** 31 - 1;

/** Submits one command, and tells whether it despawned its entity or changed what that holds. */
function submit(state: WorldState, command: number): boolean {
  const { core } = state;
  while (core.retries(core.exports.submit(command)));
  const outcome = core.u8[command + abi.COMMAND_OUTCOME] !== 0;
  state.finish();
  return outcome;
}

/** See `World.spawn`. */
export function spawn(state: WorldState, bundle: readonly unknown[]): number {
  const { core } = state;
  const parts = flatten(bundle);
  state.beginCommands();
  const command = appendCommand(state, abi.OPERATION_SPAWN, NONE, parts);
  while (core.retries(core.exports.submit(command)));
  const entity = core.double(command + abi.COMMAND_ENTITY);
  state.finish();
  return entity;
}

function spawnCopies(state: WorldState, count: number, bundle: readonly unknown[]): Float64Array {
  const { core } = state;
  const parts = flatten(bundle);
  state.beginCommands();
  const command = appendCommand(state, abi.OPERATION_SPAWN, NONE, parts);
  while (core.retries(core.exports.submit_copies(command, Math.min(count, MOST), core.result)));
  return core.packedHandles();
}

function spawnEach(
  state: WorldState,
  bundles: readonly unknown[],
  shared: readonly unknown[],
): Float64Array {
  const { core } = state;
  const count = bundles.length;
  // The core refuses such a count, with no need to write the commands first.
  if (count > abi.MAX_ENTITIES) return spawnCopies(state, count, []);
  const stream = state.beginCommands();
  for (let at = 0; at < count; at++) {
    appendCommand(state, abi.OPERATION_SPAWN, NONE, flatten([bundles[at], shared]));
  }
  core.checked.submit_all(stream.start, stream.size);
  const entities = new Float64Array(count);
  for (let at = 0, command = stream.start; at < count; at++) {
    entities[at] = core.double(command + abi.COMMAND_ENTITY);
    command += core.word(command + abi.COMMAND_SIZE);
  }
  return entities;
}

/** See `World.spawnBatch`. */
export function spawnBatch(
  state: WorldState,
  countOrBundles: unknown,
  shared: readonly unknown[],
): Float64Array {
  const isList = Array.isArray(countOrBundles);
  if (!isList) checkInteger('The count of spawnBatch', countOrBundles, 0);
  const entities = isList
    ? spawnEach(state, countOrBundles, shared)
    : spawnCopies(state, countOrBundles as number, shared);
  state.finish();
  return entities;
}

/** See `World.despawn`. */
export function despawn(state: WorldState, reference: unknown): boolean {
  const stream = state.beginCommands();
  stream.open(abi.OPERATION_DESPAWN, state.entity(reference));
  return submit(state, stream.close());
}

/** See `World.add`. */
export function add(state: WorldState, reference: unknown, bundle: readonly unknown[]): void {
  const parts = flatten(bundle);
  state.beginCommands();
  submit(state, appendCommand(state, abi.OPERATION_EDIT, state.existing(reference), parts));
}

/** See `World.remove`. */
export function remove(state: WorldState, reference: unknown, component: unknown): boolean {
  state.beginCommands();
  const binding = state.registry.resolve(component);
  const entity = state.existing(reference);
  return submit(state, appendRemoval(state, abi.OPERATION_EDIT, entity, binding));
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
  while (core.retries(core.exports.draft(entity, id, value)));
  codec.write(value + offset, data);
  while (core.retries(core.exports.update(entity, id, value)));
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
  while (core.retries(core.exports.get(entity, id, 0, core.result)));
  core.scratch.release();
  return core.u8[core.result] !== 0;
}

/** See `World.get`. */
export function get(state: WorldState, reference: unknown, component: unknown): unknown {
  const { core } = state;
  const { id, codec } = state.beginWith(component);
  const entity = state.entity(reference);
  const address = core.scratch.allocate(codec.size);
  while (core.retries(core.exports.get(entity, id, address, core.result)));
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
  while (core.retries(core.exports.require(entity, id, address)));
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
