// Checks on arguments that the core never sees, or would see only after a silent conversion.
import { EcsError, wrongArgument } from './errors.js';
import { isInstance, isInstanceWith } from './instances.js';

/** Whether a value is an object with fields, as opposed to an array, null or a primitive. */
export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** A Map, a Date or a promise has no fields to find, and would pass for an empty object. */
export function isOrdinary(value: unknown): value is Record<string, unknown> {
  return Object.prototype.toString.call(value) === '[object Object]';
}

/** The same bytes as a `Uint8Array`. Those that were transferred to a worker are none. */
export function asBytes(source: ArrayBuffer | ArrayBufferView): Uint8Array {
  const isView = ArrayBuffer.isView(source);
  if ((isView ? source.buffer : source).byteLength === 0) return new Uint8Array(0);
  if (!isView) return new Uint8Array(source);
  return new Uint8Array(source.buffer, source.byteOffset, source.byteLength);
}

/** Throws unless `options` is an object with only the `known` keys, so that a typo is no no-op. */
export function checkOptions(call: string, options: unknown, known: readonly string[]): void {
  if (!isOrdinary(options))
    throw wrongArgument(`The options of ${call}`, 'a plain object', options);
  for (const key in options) {
    if (!known.includes(key)) {
      throw new EcsError(
        'ECS_SHAPE',
        `${call} has no option "${key}". Its options are: ${known.join(', ')}.`,
      );
    }
  }
}

/** The same for a vector, which may also be of a class that has some of the `axes`, and more. */
export function checkVector(name: string, vector: unknown, axes: readonly string[]): void {
  if (!isInstance(vector)) checkOptions(name, vector, axes);
  else if (!isInstanceWith(vector, axes)) throw lacksFields(name, axes, vector);
}

/** The error for an instance that has none of the fields that are looked for. */
export function lacksFields(name: string, fields: readonly string[], value: unknown): EcsError {
  return wrongArgument(name, `an object with some of the fields ${fields.join(', ')}`, value);
}

/** Throws unless `value` is a function. */
export function checkFunction(name: string, value: unknown): void {
  if (typeof value !== 'function') throw wrongArgument(name, 'a function', value);
}

/** Throws unless `value` is true or false. */
export function checkBoolean(name: string, value: unknown): void {
  if (typeof value !== 'boolean') throw wrongArgument(name, 'true or false', value);
}

/** Throws unless `value` is an array. */
export function checkArray(name: string, value: unknown): void {
  if (!Array.isArray(value)) throw wrongArgument(name, 'an array', value);
}

/** Throws unless `value` is a whole number from `least` to `most`. */
export function checkInteger(name: string, value: unknown, least: number, most = Infinity): void {
  if (typeof value !== 'number' || !Number.isInteger(value) || value < least || value > most) {
    const range = most === Infinity ? `of at least ${least}` : `from ${least} to ${most}`;
    throw wrongArgument(name, `a whole number ${range}`, value);
  }
}

/** Throws unless `value` can be a name in the core, where a zero byte would end it. */
export function checkName(name: string, value: unknown): asserts value is string {
  if (typeof value !== 'string' || value === '' || value.includes('\0')) {
    throw wrongArgument(name, 'a non-empty string without NUL characters', value);
  }
}
