// Events: values that belong to no entity. They last for one step, or until they are received.
import type { Core } from '../core/core.js';
import * as abi from '../generated/exports.js';
import type { Codec } from '../schema/codec.js';
import type { Binding } from '../schema/registry.js';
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
  return listedValues(core, codec);
}

/** See `RunContext.receive`. */
export function receive(core: Core, { id, codec }: Binding): unknown[] {
  core.checked.receive(id, core.result);
  return listedValues(core, codec);
}

function listedValues(core: Core, codec: Codec): unknown[] {
  const first = core.word(core.result + abi.LIST_ITEMS);
  const values = new Array<unknown>(core.word(core.result + abi.LIST_COUNT));
  for (let at = 0; at < values.length; at++) values[at] = codec.read(first + at * codec.size);
  return values;
}
