// Despawning one entity, or many.
import { checkInteger } from '../core/arguments.js';
import { classOf, wrongArgument } from '../core/errors.js';
import type { WorldState } from '../state/state.js';

/** Far more than a world holds, and few enough for an engine to copy. */
const MOST_DESPAWNED = 2 ** 25;

/** Refuses a collection, a row or a component, which would pass for an entity that is dead. */
export function checkDespawned(reference: unknown): void {
  const given = Object(reference) as object;
  if (given !== reference) return;
  if ([Symbol.iterator, 'length', 'entity', 'definition'].some((key) => key in given)) {
    const expected = 'one handle or key, or an array or a Float64Array of them';
    throw wrongArgument('The argument of despawn', expected, reference);
  }
}

/** Whether the argument of `despawn` is many entities. No other typed array can hold a handle. */
export function isMany(given: unknown): given is readonly unknown[] | Float64Array {
  if (ArrayBuffer.isView(given)) return classOf(given) === 'Float64Array';
  // The cursor of an array inherits from Array without being one.
  return Array.isArray(given) || given instanceof Array;
}

/** A checked copy of many entities. */
export function listDespawned(given: ArrayLike<unknown>): unknown[] {
  checkInteger('The length of the argument of despawn', given.length, 0, MOST_DESPAWNED);
  const references = Array.from(given);
  for (const each of references) if (typeof each !== 'number') checkDespawned(each);
  return references;
}

function despawnEach(state: WorldState, given: readonly unknown[] | Float64Array): number {
  const { core } = state;
  core.checkOpen();
  state.begin();
  const handles = ArrayBuffer.isView(given)
    ? given
    : listDespawned(given).map((reference) => state.entity(reference));
  const address = core.scratch.allocate(handles.length * 8);
  // An array that was transferred is empty, and cannot be read.
  if (handles.length > 0) core.f64.set(handles, address >> 3);
  core.checked.despawn_each(address, handles.length, core.result);
  const wereAlive = core.word(core.result);
  state.finish();
  return wereAlive;
}

/** See `World.despawn`. */
export function despawn(state: WorldState, reference: unknown): boolean | number {
  if (typeof reference !== 'number') {
    if (isMany(reference)) return despawnEach(state, reference);
    checkDespawned(reference);
  }
  const { core } = state;
  const entity = state.entity(reference);
  let outcome;
  while ((outcome = core.exports.host_despawn(core.world, core.scratch.stream, entity)) < 0) {
    core.retries(-outcome);
  }
  state.finish();
  return outcome > 0;
}
