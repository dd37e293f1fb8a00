// Spawning, and the components of one entity.
import { checkInteger } from '../core/arguments.js';
import { wrongArgument } from '../core/errors.js';
import * as abi from '../generated/exports.js';
import type { Codec } from '../schema/codec.js';
import { type AnyComponent, definitionOf, Part } from '../schema/component.js';
import type { Data } from '../schema/node.js';
import { Mode, normalize } from '../schema/normalize.js';
import type { Binding } from '../schema/registry.js';
import { Link } from '../schema/relation.js';
import { checkPatch } from '../schema/small/checks.js';
import type { Packer } from '../schema/small/packer.js';
import { addLink } from './relations.js';
import { flatten } from '../state/parts.js';
import { putBundle, putCommand, putOnlyValue, putPart } from '../state/stream.js';
import { NONE, type WorldState } from '../state/state.js';
import { type Fill, spawnFilled } from '../views/fill.js';

/** Past this a count would wrap on its way to the core, which refuses far less. */
const MOST = 2 ** 31 - 1;

/** Whether an argument is one part or descriptor, which needs no loop and so no array. */
function isSingle(part: unknown): boolean {
  return typeof part === 'function' || part instanceof Part;
}

/** See `World.spawn`. */
export function spawn(state: WorldState, bundle: readonly unknown[]): number {
  const { core } = state;
  const size =
    bundle.length === 1 && isSingle(bundle[0])
      ? putPart(state, abi.COMMAND_PARTS, bundle[0])
      : putBundle(state, 0, bundle);
  let outcome;
  while ((outcome = core.exports.host_spawn(core.world, core.scratch.stream, size)) < 0) {
    core.retries(-outcome);
  }
  const entity = core.double(core.scratch.stream + abi.COMMAND_ENTITY);
  state.finish();
  return entity;
}

function spawnCopies(state: WorldState, count: number, bundle: readonly unknown[]): Float64Array {
  const { core } = state;
  const command = putCommand(core, 0, putBundle(state, 0, bundle), abi.OPERATION_SPAWN, NONE);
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
  // Reading the lists may run a user's getters, so it is over before the stream is written.
  const lists = [];
  for (let at = 0; at < count; at++) lists.push(flatten([bundles[at], shared]));
  let size = 0;
  for (const parts of lists) {
    const end = putBundle(state, size, parts);
    putCommand(core, size, end, abi.OPERATION_SPAWN, NONE);
    size = end;
  }
  core.checked.submit_all(core.scratch.stream, size);
  const entities = new Float64Array(count);
  for (let at = 0, command = core.scratch.stream; at < count; at++) {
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
  const last = shared.at(-1);
  if (typeof last === 'function' && definitionOf(last) === undefined) {
    if (isList)
      throw wrongArgument('With a callback, the first argument', 'a count', countOrBundles);
    const count = Math.min(countOrBundles as number, MOST);
    const parts = shared.slice(0, -1);
    return count > 0 ? spawnFilled(state, count, parts, last as Fill) : spawnBatch(state, 0, parts);
  }
  const entities = isList
    ? spawnEach(state, countOrBundles, shared)
    : spawnCopies(state, countOrBundles as number, shared);
  state.finish();
  return entities;
}

/** Submits an edit of one part, and tells whether it changed which components are held. */
function editOne(state: WorldState, entity: number, head: number): boolean {
  const { core } = state;
  let outcome;
  while (
    (outcome = core.exports.host_edit_one(core.world, core.scratch.stream, entity, head)) < 0
  ) {
    core.retries(-outcome);
  }
  state.finish();
  return outcome > 0;
}

function editMany(state: WorldState, entity: number, bundle: readonly unknown[]): void {
  const { core } = state;
  const size = putBundle(state, 0, bundle);
  let outcome;
  while ((outcome = core.exports.host_edit(core.world, core.scratch.stream, entity, size)) < 0) {
    core.retries(-outcome);
  }
  state.finish();
}

/** See `World.add`. */
export function add(state: WorldState, reference: unknown, bundle: readonly unknown[]): void {
  const entity = state.existing(reference);
  const part = bundle[0];
  if (bundle.length !== 1 || !isSingle(part)) {
    editMany(state, entity, bundle);
    return;
  }
  const { core, registry } = state;
  if (part instanceof Link && addLink(state, entity, part)) return;
  const head =
    typeof part === 'function'
      ? registry.resolve(part).bareHead
      : putOnlyValue(core, registry.bind((part as Part).definition), (part as Part).data);
  editOne(state, entity, head);
}

/** See `World.remove`. */
export function remove(state: WorldState, reference: unknown, component: unknown): boolean {
  const { removalHead } = state.registry.resolve(component);
  return editOne(state, state.existing(reference), removalHead);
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
  const { core } = state;
  const binding = state.registry.resolve(component);
  const { packer, node } = binding.codec;
  const data = packer === undefined ? undefined : checkPatch(node, fields);
  if (data === undefined) {
    patchAny(state, reference, binding, fields);
    return;
  }
  const entity = state.existing(reference);
  patchLeaves(state, entity, binding.id, (packer as Packer).write(core, core.scratch.stream, data));
}

/** Writes the leaves whose bits are set, from the value in the stream's block. */
function patchLeaves(state: WorldState, entity: number, id: number, leaves: number): void {
  const { core } = state;
  const { world, scratch } = core;
  while (core.retries(core.exports.shortcut_patch(world, entity, id, scratch.stream, leaves)));
  state.finish();
}

function patchAny(state: WorldState, reference: unknown, binding: Binding, fields: unknown): void {
  const { id, codec, definition } = binding;
  codec.checkSmall(definition.name);
  const data = normalize(codec.node, fields, Mode.Patch, definition.name);
  if (!codec.isFlat) {
    update(state, reference, binding, codec, 0, data);
    return;
  }
  const entity = state.existing(reference);
  patchLeaves(state, entity, id, codec.write(state.core.scratch.stream, data));
}

/** Whether an entity holds a component. Its value is copied to `address`, unless that is 0. */
function fetch(state: WorldState, reference: unknown, id: number, address: number): boolean {
  const { core } = state;
  // Looking a key up may move the world, and `exports` with it.
  const entity = state.entity(reference);
  const held = core.exports.host_get(core.world, entity, id, address);
  if (held < 0) core.check(-held);
  return held > 0;
}

/** See `World.has`. */
export function has(state: WorldState, reference: unknown, component: unknown): boolean {
  const held = fetch(state, reference, state.registry.resolve(component).id, 0);
  state.core.scratch.release();
  return held;
}

/** See `World.get`. */
export function get(state: WorldState, reference: unknown, component: unknown): unknown {
  const { scratch } = state.core;
  const { id, codec, definition } = state.registry.resolve(component);
  codec.checkSmall(definition.name);
  const address = scratch.streamOf(codec.size);
  const value = fetch(state, reference, id, address) ? codec.read(address) : undefined;
  scratch.release();
  return value;
}

/** Reads part of a component that must be held: the type of `codec`, at `offset`. */
export function requirePart(
  state: WorldState,
  reference: unknown,
  { id, codec: whole, definition }: Binding,
  codec: Codec,
  offset: number,
): unknown {
  const { core } = state;
  state.begin();
  whole.checkSmall(definition.name);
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
