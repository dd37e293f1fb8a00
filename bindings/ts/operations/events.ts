// Events: values that belong to no entity, and last for one step.
import * as abi from '../generated/exports.js';
import { stagePart } from '../state/parts.js';
import type { WorldState } from '../state/state.js';

/** See `World.emit`. */
export function emit(state: WorldState, part: unknown): void {
  const { core } = state;
  state.begin();
  const address = core.scratch.allocate(abi.PART_SIZE);
  stagePart(state, address, part);
  while (core.retries(core.exports.emit(address)));
  state.finish();
}

/** See `World.events`. */
export function events(state: WorldState, component: unknown): unknown[] {
  const { core } = state;
  const { id, codec } = state.beginWith(component);
  core.checked.events(id, core.result);
  const first = core.word(core.result + abi.LIST_ITEMS);
  const values = new Array<unknown>(core.word(core.result + abi.LIST_COUNT));
  for (let at = 0; at < values.length; at++) values[at] = codec.read(first + at * codec.size);
  return values;
}
