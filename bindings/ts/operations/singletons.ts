// Values that belong to no entity: resources and events.
import { EcsError } from '../core/errors.js';
import * as abi from '../generated/exports.js';
import { Mode, normalize } from '../schema/normalize.js';
import type { Binding } from '../schema/registry.js';
import { stagePart, stageParts, stageRemoval, writePart } from '../state/parts.js';
import type { WorldState } from '../state/state.js';

/** The address of a resource's packed value, or 0. */
function locate({ core }: WorldState, { id }: Binding): number {
  core.checked.resource(id, core.result);
  return core.word(core.result);
}

function locateRequired(state: WorldState, binding: Binding): number {
  const address = locate(state, binding);
  if (address !== 0) return address;
  const component = binding.definition.name;
  throw new EcsError(
    'ECS_MISSING',
    `There is no resource "${component}". Call setResource first.`,
    {
      component,
    },
  );
}

/** See `World.setResource`. */
export function setResource(state: WorldState, part: unknown): void {
  state.begin();
  state.core.checked.set_resource(stageParts(state, [part]));
  state.finish();
}

/** See `World.patchResource`. */
export function patchResource(state: WorldState, component: unknown, fields: unknown): void {
  const { core } = state;
  const binding = state.beginWith(component);
  const { id, codec, definition } = binding;
  const data = normalize(codec.node, fields, Mode.Patch, definition.name);
  const held = locateRequired(state, binding);
  state.begin();
  const part = core.scratch.allocate(abi.PART_SIZE);
  const value = core.scratch.allocate(codec.size);
  core.u8.copyWithin(value, held, held + codec.size);
  codec.write(value, data);
  writePart(core, part, id, value, false);
  core.checked.set_resource(part);
  state.finish();
}

/** See `World.resource` and `World.requireResource`. */
export function resource(state: WorldState, component: unknown, required: boolean): unknown {
  const binding = state.beginWith(component);
  const address = required ? locateRequired(state, binding) : locate(state, binding);
  return address === 0 ? undefined : binding.codec.read(address, true);
}

/** See `World.removeResource`. */
export function removeResource(state: WorldState, component: unknown): boolean {
  const binding = state.beginWith(component);
  const wasSet = locate(state, binding) !== 0;
  state.core.checked.set_resource(stageRemoval(state.core, binding.id));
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
