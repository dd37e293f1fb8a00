// Questions about entities as such: whether they live, their keys, their parents and children.
import { checkBoolean, checkOptions, isObject } from '../core/arguments.js';
import { checkCount } from '../core/extra-arguments.js';
import { isInstance } from '../core/instances.js';
import { NONE, type WorldState } from '../state/state.js';

/** Resolves an entity for a call that stages nothing else. */
function resolve(state: WorldState, reference: unknown): number {
  state.begin();
  const entity = state.entity(reference);
  state.core.scratch.release();
  return entity;
}

/** See `World.alive`. */
export function alive(state: WorldState, reference: unknown): boolean {
  const entity = resolve(state, reference);
  return state.core.exports.alive(entity) !== 0;
}

/** See `World.count`. */
export function count(state: WorldState, component: unknown): number {
  const { core } = state;
  core.checked.count(state.beginWith(component).id, core.result);
  return core.word(core.result);
}

/** See `World.entities` and `World.roots`. */
export function list({ core }: WorldState, which: 'entities' | 'roots'): number[] {
  core.checked[which](core.result);
  return core.handles();
}

/** See `World.keyOf`. */
export function keyOf(state: WorldState, reference: unknown): string | undefined {
  const entity = resolve(state, reference);
  const key = state.core.exports.key_of(entity);
  return key === 0 ? undefined : state.core.textOf(key);
}

/** See `World.entityOf`. */
export function entityOf(state: WorldState, key: unknown): number | undefined {
  const entity = resolve(state, key);
  return alive(state, entity) ? entity : undefined;
}

/** The options of `setParent`. */
export interface ParentOptions {
  /** Rewrites the child's `Transform` or `Transform2`, so that it stays where it is in the world. */
  keepWorld?: boolean;
}

/** Whether the arguments of a `setParent` ask to keep the child where it is. */
export function keepsWorld(given: ArrayLike<unknown>, options: ParentOptions | undefined): boolean {
  const hasOptions = isObject(options) && !isInstance(options);
  checkCount(given, hasOptions ? 3 : 2, 'setParent(child, parent, { keepWorld })');
  if (!hasOptions) return false;
  checkOptions('setParent', options, ['keepWorld']);
  const { keepWorld = false } = options as ParentOptions;
  checkBoolean('keepWorld', keepWorld);
  return keepWorld;
}

/** See `World.setParent`. */
export function setParent(
  state: WorldState,
  child: unknown,
  parent: unknown,
  keepWorld: boolean,
): void {
  const { checked } = state.core;
  state.begin();
  if (keepWorld) checked.set_parent_keeping_world(state.existing(child), state.existing(parent));
  else checked.set_parent(state.existing(child), state.existing(parent));
  state.finish();
}

/** See `World.parentOf`. */
export function parentOf(state: WorldState, reference: unknown): number | undefined {
  const entity = resolve(state, reference);
  const parent = state.core.exports.parent_of(entity);
  return parent === NONE ? undefined : parent;
}

/** See `World.childrenOf`. */
export function childrenOf(state: WorldState, reference: unknown): number[] {
  const { core } = state;
  core.checked.children_of(resolve(state, reference), core.result);
  return core.handles();
}

/** See `World.clone` and `World.cloneTree`. */
export function clone(state: WorldState, reference: unknown, withDescendants: boolean): number {
  const { core } = state;
  state.begin();
  core.checked.clone(state.existing(reference), Number(withDescendants), core.result);
  const copy = core.double(core.result);
  state.finish();
  return copy;
}
