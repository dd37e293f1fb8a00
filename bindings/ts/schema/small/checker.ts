// Checks a small record of numbers. See pool.ts.
import { isObject } from '../../core/arguments.js';
import { type NumberType, takes } from '../numbers.js';

/** A field of such a record. */
export interface NumberField extends NumberType {
  readonly name: string;
}

/**
 * Returns the positional form of a value, with `missing` for the fields that it lacks. For anything
 * but an object of some valid fields it returns undefined, and the general check says why.
 */
export type Check = (value: unknown, missing: readonly unknown[]) => unknown[] | undefined;

/** Makes the check of some fields. */
export function checker(fields: readonly NumberField[]): Check {
  const count = fields.length;
  const [a, b = a, c = a, d = a] = fields;
  return (value, missing) => {
    if (!isObject(value)) return;
    let isEmpty = true;
    for (const name in value) {
      if (name !== a.name && name !== b.name && name !== c.name && name !== d.name) return;
      isEmpty = false;
    }
    if (isEmpty) return;
    // A field that was not listed may still be there, as a getter.
    let first = value[a.name];
    if (first === undefined) first = missing[0];
    else if (!takes(a, first)) return;
    if (count === 1) return [first];
    let second = value[b.name];
    if (second === undefined) second = missing[1];
    else if (!takes(b, second)) return;
    if (count === 2) return [first, second];
    let third = value[c.name];
    if (third === undefined) third = missing[2];
    else if (!takes(c, third)) return;
    if (count === 3) return [first, second, third];
    let fourth = value[d.name];
    if (fourth === undefined) fourth = missing[3];
    else if (!takes(d, fourth)) return;
    return [first, second, third, fourth];
  };
}
