// The calls that name one link, or follow links either way.
import { describe, EcsError } from '../core/errors.js';
import * as abi from '../generated/exports.js';
import type { Data } from '../schema/node.js';
import type { Link } from '../schema/relation.js';
import { resolveTerms, stageTerms } from '../schema/terms.js';
import type { WorldState } from '../state/state.js';

const HANDLE_BYTES = 8;

/** Whether a component is a relation, whose `has` and `remove` take a target. */
export function isRelation(state: WorldState, component: unknown): boolean {
  return state.registry.resolve(component).definition.linkRule !== undefined;
}

/** Refuses what would pass for a target that is dead. */
export function checkTarget(target: unknown): void {
  if (typeof target === 'number' || typeof target === 'string') return;
  const message = `A target must be a handle or a key, not ${describe(target)}. Leave it out to mean any.`;
  throw new EcsError('ECS_SHAPE', message);
}

/** Adds a part that is one link, unless the core needs a command for it. */
export function addLink(state: WorldState, source: number, part: Link): boolean {
  const { core } = state;
  const { id, codec: whole } = state.registry.bind(part.definition);
  const isList = whole.kind === abi.KIND_LIST;
  const data = part.data as Data[];
  if (isList && data.length !== 1) return false;
  const codec = isList ? whole.children[0] : whole;
  const link = isList ? (data[0] as Data[]) : data;
  const address = core.scratch.streamOf(codec.size);
  const isBare = codec.size === HANDLE_BYTES && typeof link[0] === 'number';
  if (isBare) core.f64[address >> 3] = link[0] as number;
  else codec.writeWhole(address, link);
  if (core.exports.host_link(core.world, source, id, address) === 0) return false;
  state.finish();
  return true;
}

/** See `World.has`. */
export function hasLink(
  state: WorldState,
  source: unknown,
  relation: unknown,
  target: unknown,
): boolean {
  checkTarget(target);
  const { core } = state;
  const { id } = state.beginWith(relation);
  const from = state.entity(source);
  const to = state.entity(target);
  core.check(core.exports.has_link(from, id, to, core.result));
  core.scratch.release();
  return core.u8[core.result] !== 0;
}

/** See `World.remove`. */
export function removeLink(
  state: WorldState,
  source: unknown,
  relation: unknown,
  target: unknown,
): boolean {
  checkTarget(target);
  const { core } = state;
  const { id } = state.beginWith(relation);
  const from = state.existing(source);
  const to = state.entity(target);
  while (core.retries(core.exports.remove_link(from, id, to, core.result)));
  const hadLink = core.u8[core.result] !== 0;
  state.finish();
  return hadLink;
}

/** See `World.relations`. */
export function relations({ core, registry }: WorldState): string[] {
  core.checkOpen();
  const definitions = registry.bindings.map(({ definition }) => definition);
  return definitions
    .filter(({ linkRule }) => linkRule !== undefined)
    .map(({ name }) => name)
    .sort();
}

/** See `World.targetsOf`. */
export function targetsOf(state: WorldState, source: unknown, relation: unknown): number[] {
  const { core } = state;
  const { id } = state.beginWith(relation);
  const from = state.entity(source);
  while (core.retries(core.exports.targets_of(from, id, core.result)));
  core.scratch.release();
  return core.handles();
}

/** See `World.sourcesOf`. */
export function sourcesOf(
  state: WorldState,
  target: unknown,
  relation: unknown,
  filters: readonly unknown[],
): number[] {
  const { core } = state;
  const { id } = state.beginWith(relation);
  const to = state.entity(target);
  const terms = filters.length > 0 ? resolveTerms(state.registry, filters, abi.TERM_HAVING) : [];
  const staged = terms.length > 0 ? stageTerms(core, terms) : 0;
  while (core.retries(core.exports.sources_of(to, id, staged, terms.length, core.result)));
  core.scratch.release();
  return core.handles();
}
