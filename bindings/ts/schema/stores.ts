// Builds the objects of records nearly as fast as literals would, without generating code.
//
// An engine makes `object[name] = value` quick only where that line always meets the same name and
// shape. So there are many copies of the line, and each field of each shape is given its own.
import { type Store, STORES } from '../generated/stores.js';
import { setField } from './normalize.js';

const byShape = new Map<string, Store>();

/** The function that adds each of a record's fields, in turn, to an empty object. */
export function storesFor(names: readonly string[]): Store[] {
  let shape = '';
  return names.map((name) => {
    shape += `${name}\0`;
    const store = name === '__proto__' ? setField : (byShape.get(shape) ?? STORES.pop());
    if (store === undefined) return setField;
    byShape.set(shape, store);
    return store;
  });
}
