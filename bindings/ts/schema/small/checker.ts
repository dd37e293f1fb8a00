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
    let given = 0;
    for (const name in value) {
      if (name === a.name) given |= 1;
      else if (name === b.name) given |= 2;
      else if (name === c.name) given |= 4;
      else if (name === d.name) given |= 8;
      else return;
    }
    const first = given & 1 ? value[a.name] : missing[0];
    if (given === 0 || (given & 1 && !takes(a, first))) return;
    if (count === 1) return [first];
    const second = given & 2 ? value[b.name] : missing[1];
    if (given & 2 && !takes(b, second)) return;
    if (count === 2) return [first, second];
    const third = given & 4 ? value[c.name] : missing[2];
    if (given & 4 && !takes(c, third)) return;
    if (count === 3) return [first, second, third];
    const fourth = given & 8 ? value[d.name] : missing[3];
    if (given & 8 && !takes(d, fourth)) return;
    return [first, second, third, fourth];
  };
}
