// The options of a world.
import { checkArray, checkFunction, checkInteger, checkOptions } from '../core/arguments.js';
import { wrongArgument } from '../core/errors.js';
import { isInstance } from '../core/instances.js';
import type { Pool } from '../core/sharing.js';
import { MAX_ENTITIES, MAX_SHARED_ID } from '../generated/exports.js';
import type { AnyComponent } from '../schema/component.js';
import type { FailedRun } from '../features/systems/system-types.js';

/** The options of `createWorld`. */
export interface WorldOptions<Known extends AnyComponent = AnyComponent> {
  /** Components to register. Their names are then known to the type checker too. */
  components?: readonly Known[];
  /** How many entities to make room for at once. */
  reserve?: number;
  /** A cap on the memory that the world allocates. Passing it is `ECS_LIMIT`. */
  maxBytes?: number;
  /** The length of a fixed step. Without it, `step` skips the `fixedUpdate` stage. */
  fixedDt?: number;
  /** Gets each failed run, which `step` then does not throw. */
  onError?: (failure: FailedRun) => void;
  /** From 1 to 255. Worlds with the same id issue the same handles: network peers, replicas. */
  id?: number;
  /** The seed of `random`; 0 if absent. */
  seed?: number;
  /** From `createPool` in `stoa-ecs/threads`: large runs of kernels are spread over its threads. */
  pool?: Pool;
}

const OPTIONS = ['components', 'reserve', 'maxBytes', 'fixedDt', 'onError', 'id', 'seed', 'pool'];

/** Throws unless the options are valid. */
export function checkWorldOptions(options: WorldOptions): void {
  checkOptions('createWorld', options, OPTIONS);
  const { components = [], reserve = 0, maxBytes, fixedDt, onError, id, seed = 0 } = options;
  checkArray('components', components);
  checkInteger('reserve', reserve, 0);
  if (maxBytes !== undefined && maxBytes !== Infinity) checkInteger('maxBytes', maxBytes, 1);
  if (fixedDt !== undefined && !(Number.isFinite(fixedDt) && fixedDt > 0)) {
    throw wrongArgument('fixedDt', 'a finite number above 0', fixedDt);
  }
  if (onError !== undefined) checkFunction('onError', onError);
  if (id !== undefined) checkInteger('id', id, 1, MAX_SHARED_ID);
  checkSeed(seed);
  const { pool } = options;
  if (pool !== undefined && typeof pool?.share !== 'function') {
    throw wrongArgument('pool', 'the result of `await createPool()`', pool);
  }
}

function checkSeed(seed: number): void {
  if (!Number.isFinite(seed)) throw wrongArgument('seed', 'a finite number', seed);
}

/** The options of `reset`. */
export interface ResetOptions {
  /** Replaces the world's seed, for this and later resets. */
  seed?: number;
}

/** The new seed, if there is one. As a listener, `reset` is given an event in place of options. */
export function seedOfReset(options: ResetOptions = {}): number | undefined {
  if (isInstance(options) && 'target' in options) return undefined;
  checkOptions('reset', options, ['seed']);
  const { seed } = options;
  if (seed !== undefined) checkSeed(seed);
  return seed;
}

/** Any reserve past the limit is refused alike, and must not wrap on its way to the core. */
export function clampReserve(reserve = 0): number {
  return Math.min(reserve, MAX_ENTITIES + 1);
}
