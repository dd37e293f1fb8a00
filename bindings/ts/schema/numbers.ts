// Floats and integers: which values they take, and how they lie in memory.
import type { Heap } from '../core/heap.js';
import * as abi from '../generated/exports.js';

/** A kind, with the range of an integer. Any other kind has an empty range. */
export interface NumberType {
  readonly kind: number;
  readonly least: number;
  readonly most: number;
}

/** The constructor of a typed array. */
export interface ArrayType {
  new (buffer: ArrayBuffer, byteOffset: number, length: number): NumberArray;
  new (source: number | NumberArray): NumberArray;
  readonly BYTES_PER_ELEMENT: number;
}

/** Any typed array of numbers. */
export interface NumberArray {
  [index: number]: number;
  readonly length: number;
}

/** The typed array for each kind of scalar that has one. */
export const ARRAY_TYPES: Record<number, ArrayType | undefined> = {
  [abi.KIND_F32]: Float32Array,
  [abi.KIND_F64]: Float64Array,
  [abi.KIND_I8]: Int8Array,
  [abi.KIND_U8]: Uint8Array,
  [abi.KIND_I16]: Int16Array,
  [abi.KIND_U16]: Uint16Array,
  [abi.KIND_I32]: Int32Array,
  [abi.KIND_U32]: Uint32Array,
  [abi.KIND_BOOL]: Uint8Array,
  [abi.KIND_ENTITY]: Float64Array,
};

/** Fewer numbers than this are copied more quickly one at a time. */
export const LEAST_BULK = 64;

/** Whether a kind is a float or an integer. */
export function isNumeric(kind: number): boolean {
  return kind >= abi.KIND_F32 && kind <= abi.KIND_U32;
}

/** Whether a type is one of numbers, and a value is one of them. */
export function takes(type: NumberType, value: unknown): boolean {
  if (typeof value !== 'number') return false;
  if (type.kind === abi.KIND_F32 || type.kind === abi.KIND_F64) return true;
  return value >= type.least && value <= type.most && Number.isInteger(value);
}

// The two commonest kinds come first and alone, which keeps these small enough to be inlined.

/** Reads a number of a numeric kind. */
export function loadNumber(heap: Heap, kind: number, address: number): number {
  if (kind === abi.KIND_F32) return heap.f32[address >> 2];
  return kind === abi.KIND_I32 ? heap.i32[address >> 2] : loadOther(heap, kind, address);
}

function loadOther(heap: Heap, kind: number, address: number): number {
  if (kind === abi.KIND_F64) return heap.f64[address >> 3];
  if (kind === abi.KIND_U32) return heap.u32[address >> 2];
  if (kind === abi.KIND_U16) return heap.u16[address >> 1];
  if (kind === abi.KIND_I16) return heap.i16[address >> 1];
  return kind === abi.KIND_U8 ? heap.u8[address] : heap.i8[address];
}

/** Writes a number that the kind takes and returns 1, or for undefined only returns 0. */
export function storeNumber(heap: Heap, kind: number, address: number, value: unknown): number {
  if (value === undefined) return 0;
  if (kind === abi.KIND_F32) heap.f32[address >> 2] = value as number;
  else if (kind === abi.KIND_I32) heap.i32[address >> 2] = value as number;
  else storeOther(heap, kind, address, value as number);
  return 1;
}

function storeOther(heap: Heap, kind: number, address: number, value: number): void {
  if (kind === abi.KIND_F64) heap.f64[address >> 3] = value;
  else if (kind === abi.KIND_U32) heap.u32[address >> 2] = value;
  else if (kind >= abi.KIND_I16) heap.u16[address >> 1] = value;
  else heap.u8[address] = value;
}
