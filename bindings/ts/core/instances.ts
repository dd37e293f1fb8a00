// Objects of a class, such as a maths library's vectors, whose fields are asked for by name.
import { classOf } from './errors.js';

/** What these hold is not in fields, even if one is called `size`, `length` or `value`. */
const CONTAINER = /^(Map|Set|Promise|Part|Array|\w+\d(Clamped)?Array)$/;

/** Whether a value is an object that no literal made, in this realm or another. */
export function isInstance(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && classOf(value) !== undefined;
}

/** Whether an instance is one whose fields may be read. */
export function isReadable(instance: object): boolean {
  return !CONTAINER.test(classOf(instance) ?? '');
}

/** A field, which may be a getter. The methods that an object inherits are no fields. */
export function fieldOf(object: Record<string, unknown>, name: string): unknown {
  const field = object[name];
  const isMachinery = typeof field === 'function' || name === '__proto__';
  return isMachinery && !Object.hasOwn(object, name) ? undefined : field;
}

/** Whether a value is an instance with one of these fields. Its other properties are its own affair. */
export function isInstanceWith(value: unknown, names: readonly string[]): boolean {
  if (!isInstance(value) || !isReadable(value)) return false;
  return names.some((name) => fieldOf(value, name) !== undefined);
}
