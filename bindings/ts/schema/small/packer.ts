// Reads and writes the packed value of a small record of numbers. See pool.ts.
import type { Heap } from '../../core/heap.js';
import { loadNumber, storeNumber } from '../numbers.js';

/** A field of such a record. */
export interface PackedField {
  readonly name: string;
  readonly kind: number;
  readonly offset: number;
}

/** The same as the methods of `Codec`. */
export interface Packer {
  readonly read: (heap: Heap, address: number) => Record<string, unknown>;
  readonly write: (heap: Heap, address: number, data: readonly unknown[]) => number;
}

/** Makes the functions for some fields. */
export function packer(fields: readonly PackedField[]): Packer {
  const count = fields.length;
  const [a, b, c, d] = fields;
  return {
    read(heap, address) {
      const value: Record<string, unknown> = {};
      value[a.name] = loadNumber(heap, a.kind, address + a.offset);
      if (count > 1) value[b.name] = loadNumber(heap, b.kind, address + b.offset);
      if (count > 2) value[c.name] = loadNumber(heap, c.kind, address + c.offset);
      if (count > 3) value[d.name] = loadNumber(heap, d.kind, address + d.offset);
      return value;
    },
    write(heap, address, data) {
      let given = storeNumber(heap, a.kind, address + a.offset, data[0]);
      if (count > 1) given |= storeNumber(heap, b.kind, address + b.offset, data[1]) << 1;
      if (count > 2) given |= storeNumber(heap, c.kind, address + c.offset, data[2]) << 2;
      if (count > 3) given |= storeNumber(heap, d.kind, address + d.offset, data[3]) << 3;
      return given;
    },
  };
}
