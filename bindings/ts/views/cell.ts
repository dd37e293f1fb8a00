// Reads and writes, during a walk, the values that no typed array can show.
import { describe, EcsError } from '../core/errors.js';
import * as abi from '../generated/exports.js';
import type { Data } from '../schema/node.js';
import { Mode, normalize } from '../schema/normalize.js';
import type { Binding } from '../schema/registry.js';
import type { WorldState } from '../state/state.js';
import { holdsTargets, type Place } from '../schema/place.js';

/** A data term of a view. */
export interface DataBinding {
  readonly binding: Binding;
  readonly readOnly: boolean;
}

/** The error for a write through `read(C)`, or to the targets of a relation. */
export function refuseWrite({ binding }: DataBinding, place: Place): EcsError {
  const component = binding.definition.name;
  if (holdsTargets(binding, place)) {
    const message = `A walk cannot assign to ${place.path}. Use add(entity, ${component}(target)).`;
    return new EcsError('ECS_SHAPE', message, { component, path: place.path });
  }
  return new EcsError(
    'ECS_UNDECLARED',
    `${place.path} cannot be written through read(). Ask for "${component}" itself.`,
    { component, path: place.path },
  );
}

/** Checks a value that is assigned to a place. */
export function checkAssigned({ binding }: DataBinding, place: Place, value: unknown): Data {
  return normalize(place.codec.node, value, Mode.Part, place.path, binding.definition.name);
}

/** Converts a value that is assigned to a number, as a typed array would. */
export function convertAssigned({ binding }: DataBinding, { path }: Place, value: unknown): number {
  try {
    return +(value as string);
  } catch (cause) {
    const details = { component: binding.definition.name, path, cause };
    throw new EcsError('ECS_SHAPE', `${path} must be a number, not ${describe(value)}.`, details);
  }
}

/** Copies the entity's whole component to the scratch, through the core so that loans are met. */
function fetchComponent(state: WorldState, { id, codec }: Binding, entity: number): number {
  const { core } = state;
  state.begin();
  const value = core.scratch.allocate(codec.size);
  while (core.retries(core.exports.require(entity, id, value)));
  return value;
}

/** A frozen copy of a place's value: changing it in place would be a write that is lost. */
export function readCell(
  state: WorldState,
  term: DataBinding,
  place: Place,
  entity: number,
): unknown {
  const packed = fetchComponent(state, term.binding, entity);
  const value = place.codec.read(packed + place.packedOffset, true);
  state.core.scratch.release();
  return value;
}

/** Writes a place that lies in one column. It counts as a write to that column. */
export function writeCell(
  state: WorldState,
  term: DataBinding,
  place: Place,
  entity: number,
  value: unknown,
): void {
  if (term.readOnly) throw refuseWrite(term, place);
  const data = checkAssigned(term, place, value);
  const address = fetchComponent(state, term.binding, entity) + place.packedOffset;
  place.codec.write(address, data);
  state.core.checked.store_leaf(entity, term.binding.id, place.leaf, address - place.offset);
  state.finish();
}

/** Whether a place has parts that a cursor shows one by one. */
export function hasParts({ codec }: Place): boolean {
  return codec.kind === abi.KIND_RECORD || codec.kind === abi.KIND_ARRAY;
}
