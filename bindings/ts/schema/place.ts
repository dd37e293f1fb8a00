// Where each field of a component lies in a table's columns.
import * as abi from '../generated/exports.js';
import type { Codec } from './codec.js';
import { ARRAY_TYPES, type ArrayType } from './numbers.js';
import type { Binding } from './registry.js';

/** A field, or an element of an array. */
export interface Place {
  readonly name: string;
  /** From the component's name, for errors. */
  readonly path: string;
  readonly codec: Codec;
  /** Where it starts in the component's packed value. */
  readonly packedOffset: number;
  /** Its column, counting depth first; for a record outside any array, its first. */
  readonly leaf: number;
  /** Where it starts in a cell of that column, and the size of the cell. */
  readonly offset: number;
  readonly stride: number;
  /** Whether it shares its column, being inside an array. */
  readonly interleaved: boolean;
}

/** The typed array that shows a scalar, or an array of them; undefined for any other type. */
export function arrayTypeOf(codec: Codec): ArrayType | undefined {
  if (codec.kind === abi.KIND_ARRAY) return arrayTypeOf(codec.children[0]);
  if (codec.kind === abi.KIND_ENUM) return codec.size === 1 ? Uint8Array : Uint16Array;
  return ARRAY_TYPES[codec.kind];
}

/** How many columns a type has. */
export function leafCount(codec: Codec): number {
  if (codec.kind !== abi.KIND_RECORD) return Number(codec.kind !== abi.KIND_TAG);
  return codec.children.reduce((count, child) => count + leafCount(child), 0);
}

/** The fields of a record, or the elements of an array; none for any other type. */
export function childPlaces(parent: Place): Place[] {
  const { codec, path } = parent;
  const isArray = codec.kind === abi.KIND_ARRAY;
  const interleaved = parent.interleaved || isArray;
  const count = codec.kind === abi.KIND_RECORD ? codec.children.length : codec.node.length;
  let leaf = parent.leaf;
  return Array.from({ length: count }, (_, at) => {
    const child = codec.children[isArray ? 0 : at];
    const name = isArray ? String(at) : codec.node.names[at];
    const offset = isArray ? at * codec.stride : codec.offsets[at];
    const place = {
      name,
      path: isArray ? `${path}[${name}]` : `${path}.${name}`,
      codec: child,
      packedOffset: parent.packedOffset + offset,
      leaf,
      offset: interleaved ? parent.offset + offset : 0,
      stride: interleaved ? parent.stride : child.size,
      interleaved,
    };
    if (!interleaved) leaf += leafCount(child);
    return place;
  });
}

/** Whether a place has the targets of a relation, which only `add` and `remove` may change. */
export function holdsTargets({ definition }: Binding, place: Place): boolean {
  return definition.linkRule !== undefined && place.leaf === 0;
}

/** The top fields of a component. A bare scalar has one, called `value`. */
export function rootPlaces({ codec, definition }: Binding): Place[] {
  const whole = {
    name: 'value',
    path: definition.name,
    codec,
    packedOffset: 0,
    leaf: 0,
    offset: 0,
    stride: codec.size,
    interleaved: false,
  };
  return codec.kind === abi.KIND_RECORD || codec.kind === abi.KIND_TAG
    ? childPlaces(whole)
    : [whole];
}
