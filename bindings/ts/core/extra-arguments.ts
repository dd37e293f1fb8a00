// Refuses arguments that a call would ignore, but not those that come of being used as a callback.
import { describe, EcsError } from './errors.js';
import { isInstance } from './instances.js';

/**
 * Throws if there are more than `count` arguments, unless `forEach` or its kin passed them. `form`
 * is the right way to write the call.
 */
export function checkExact(given: ArrayLike<unknown>, count: number, form: string): void {
  if (given.length <= count) return;
  const extra = given[count];
  if (extra === undefined || extra === null) return;
  const collection = given[Math.max(count + 1, 2)] as Partial<unknown[]> | null | undefined;
  if (typeof collection?.forEach === 'function') return;
  const message = `Argument ${count + 1}, ${describe(extra)}, would be ignored. Write ${form}.`;
  throw new EcsError('ECS_SHAPE', message);
}

/** The same, but lets through the index of `Array.from`, a listener's event and a walk's cursor. */
export function checkCount(given: ArrayLike<unknown>, count: number, form: string): void {
  if (given.length <= count) return;
  const extra = given[count];
  // No handle fits in 32 bits.
  if (typeof extra === 'number' && extra >>> 0 === extra) return;
  if (isInstance(extra) && (count === 0 ? 'target' in extra : !Object.isExtensible(extra))) return;
  checkExact(given, count, form);
}

/** The same for a call that takes one part, where a number after a bare component is its value. */
export function checkOnePart(given: ArrayLike<unknown>, call: string): void {
  const check = typeof given[0] === 'object' ? checkCount : checkExact;
  check(given, 1, `${call}(Component(value)), once for each`);
}
