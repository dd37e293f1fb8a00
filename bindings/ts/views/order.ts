// A view's entities in the order of a field.
import { checkBoolean, checkOptions } from '../core/arguments.js';
import { EcsError } from '../core/errors.js';
import { findPlace } from '../operations/field.js';
import type { WorldState } from '../state/state.js';
import { hasParts } from './cell.js';

/** The options of `view.sorted`. */
export interface SortOptions {
  /** Puts the greatest first. Ties stay in ascending slot order, and NaN stays last. */
  descending?: boolean;
}

/** See `View.sorted`. */
export function sorted(
  state: WorldState,
  view: number,
  component: unknown,
  path: unknown,
  options: SortOptions,
): number[] {
  const { core } = state;
  checkOptions('sorted', options, ['descending']);
  const { descending = false } = options;
  checkBoolean('descending', descending);
  const binding = state.beginWith(component);
  const place = findPlace(binding, path);
  // The core is given an offset, which a record shares with its first field.
  if (hasParts(place)) {
    const message = `${place.path} has parts. Sort by the path of one of its numbers.`;
    throw new EcsError('ECS_SHAPE', message, { path: place.path });
  }
  core.checked.view_sorted(view, binding.id, place.packedOffset, Number(descending), core.result);
  return core.handles();
}
