// Checks a user's value against its type and copies it into positional form.
import { isObject, isOrdinary } from '../core/arguments.js';
import { describe, EcsError } from '../core/errors.js';
import { fieldOf, isInstance, isReadable } from '../core/instances.js';
import * as abi from '../generated/exports.js';
import type { Data, TypeNode } from './node.js';
import { ARRAY_TYPES, isNumeric, LEAST_BULK, takes } from './numbers.js';
import { checkPart, checkPatch } from './small/checks.js';

/** What a missing field means. */
export const Mode = {
  /** As in a part, but an entity may be null, as a `migrate` for files would have it. */
  File: -1,
  /** It takes its default. */
  Part: 0,
  /** It takes a declared default, and is an error if it has none. An entity may be null. */
  Whole: 1,
  /** It stays `undefined`, to be left as it is. Elements are written as parts. */
  Patch: 2,
  /** It stays `undefined`, in the elements of lists and arrays too. */
  Pattern: 3,
} as const;
export type Mode = (typeof Mode)[keyof typeof Mode];

/** Thrown at the fault and given its path on the way out, so that good values build no paths. */
class Misfit extends Error {
  path = '';
}

function expected(what: string, value: unknown): Misfit {
  return new Misfit(`must be ${what}, not ${describe(value)}.`);
}

function within(error: unknown, step: string): unknown {
  if (error instanceof Misfit) error.path = step + error.path;
  return error;
}

function unknownField(node: TypeNode): Misfit {
  return new Misfit(`is not a field. The fields are: ${node.names.join(', ') || 'none'}.`);
}

function fillMissing(node: TypeNode, data: Data[], mode: Mode): void {
  for (let position = 0; position < data.length; position++) {
    if (data[position] !== undefined) continue;
    const child = node.children[position];
    if (mode === Mode.Whole && !child.defaulted && child.kind !== abi.KIND_TAG) {
      const missing = new Misfit('is missing, and has no default. Give it a value, or use patch.');
      throw within(missing, `.${node.names[position]}`);
    }
    data[position] = child.initial;
  }
}

/** The positional form of a valid value of a small record; undefined for anything else. */
function smallRecord(node: TypeNode, value: unknown, mode: Mode): Data {
  if (mode <= Mode.Part) return checkPart(node, value);
  const data = checkPatch(node, value);
  return mode === Mode.Whole && data?.includes(undefined) ? undefined : data;
}

/** Reads a plain object by the fields that it lists, so that a misspelt one is found. */
function record(node: TypeNode, value: unknown, mode: Mode): Data {
  // The constructor is far quicker to ask for than the prototype.
  if (value?.constructor !== Object && isInstance(value)) return instance(node, value, mode);
  if (!isObject(value)) throw expected('an object', value);
  const { names, children } = node;
  const data = new Array<Data>(names.length);
  let position = -1;
  let missing = names.length;
  let name = '';
  try {
    for (name in value) {
      // Fields mostly come in the order of the schema.
      position++;
      if (position === names.length || names[position] !== name) {
        position = node.positions.get(name) ?? -1;
        if (position < 0 && isInstance(value)) break;
        if (position < 0) throw unknownField(node);
      }
      const field = value[name];
      if (field === undefined) continue;
      const child = children[position];
      data[position] = takes(child, field) ? field : convert(child, field, mode);
      missing--;
    }
  } catch (error) {
    throw within(error, `.${name}`);
  }
  if (position < 0) return instance(node, value, mode);
  if (missing > 0 && mode <= Mode.Whole) fillMissing(node, data, mode);
  return data;
}

/** Reads an object by the names of the fields, since getters are not listed and much else is. */
function instance(node: TypeNode, value: Record<string, unknown>, mode: Mode): Data {
  if (!isReadable(value)) throw expected('an object with fields', value);
  const { names, children } = node;
  const data = names.map((name, at) => {
    const field = fieldOf(value, name);
    try {
      return field === undefined ? field : convert(children[at], field, mode);
    } catch (error) {
      throw within(error, `.${name}`);
    }
  });
  const isEmpty = names.length > 0 && data.every((field) => field === undefined);
  if (isEmpty && (isInstance(value) || !isOrdinary(value))) {
    throw expected(`an object with some of the fields ${names.join(', ')}`, value);
  }
  // The `rotation` of a three.js object has three of a quaternion's fields, with other meanings.
  if (value.isEuler === true && names.includes('w')) throw expected('a quaternion', value);
  if (mode <= Mode.Whole) fillMissing(node, data, mode);
  return data;
}

function elements(node: TypeNode, value: unknown, mode: Mode): Data {
  // The cursor of an array inherits from Array without being one.
  const listLike = Array.isArray(value) || value instanceof Array || ArrayBuffer.isView(value);
  const items = value as ArrayLike<unknown>;
  if (!listLike || items.length === undefined) throw expected('an array', value);
  if (node.kind === abi.KIND_ARRAY && items.length !== node.length) {
    throw new Misfit(`must have ${node.length} elements, not ${items.length}.`);
  }
  const child = node.children[0];
  const { length } = items;
  const Type = length >= LEAST_BULK && isNumeric(child.kind) ? ARRAY_TYPES[child.kind] : undefined;
  if (Type !== undefined && items instanceof Type) return new Type(items);
  // A typed array would round the f32s in a part's `value`, so it is only for what must be compact.
  const data: Record<number, Data> =
    Type && node.length > abi.MAX_VALUE_SIZE ? new Type(length) : [];
  let at = 0;
  try {
    for (; at < length; at++) {
      const item = items[at];
      data[at] = takes(child, item) ? item : convert(child, item, mode);
    }
  } catch (error) {
    throw within(error, `[${at}]`);
  }
  return data;
}

/** With no schema to name them, the getters of a class would pass for an empty object. */
function hasGetters(value: unknown): boolean {
  if (!isInstance(value)) return false;
  const prototype: unknown = Object.getPrototypeOf(value);
  const properties = Object.values(Object.getOwnPropertyDescriptors(prototype));
  return properties.some((property) => 'get' in property) || hasGetters(prototype);
}

/** The keys and converted values of an object, in turn. */
function entries(value: unknown, convertValue: (value: unknown) => Data): Data[] {
  if (!isOrdinary(value)) throw expected('a plain object', value);
  const keys = Object.keys(value);
  if (keys.length === 0 && hasGetters(value)) throw expected('a plain object', value);
  const data: Data[] = [];
  for (const key of keys) {
    try {
      data.push(key, convertValue(value[key]));
    } catch (error) {
      throw within(error, `[${describe(key)}]`);
    }
  }
  return data;
}

/** The positional form of a JSON object, told apart from an array by its class. */
export class JsonEntries {
  constructor(readonly entries: Data[]) {}
}

function json(value: unknown, depth: number): Data {
  if (value === null || typeof value === 'string' || typeof value === 'boolean') return value;
  if (Number.isFinite(value)) return value;
  if (typeof value !== 'object') throw expected('a JSON value', value);
  if (depth === abi.MAX_DEPTH) {
    throw new EcsError(
      'ECS_LIMIT',
      `A JSON value is circular, or nests deeper than ${abi.MAX_DEPTH} levels. Flatten it.`,
    );
  }
  if (!Array.isArray(value)) return new JsonEntries(entries(value, (at) => json(at, depth + 1)));
  const data: Data[] = [];
  try {
    for (const element of value) data.push(json(element, depth + 1));
  } catch (error) {
    throw within(error, `[${data.length}]`);
  }
  return data;
}

function convert(node: TypeNode, value: unknown, mode: Mode): Data {
  if (node.kind !== abi.KIND_RECORD) return convertOther(node, value, mode);
  return smallRecord(node, value, mode) ?? record(node, value, mode);
}

function convertOther(node: TypeNode, value: unknown, mode: Mode): Data {
  if (takes(node, value)) return value;
  switch (node.kind) {
    case abi.KIND_F32:
    case abi.KIND_F64:
      throw expected('a number', value);
    case abi.KIND_TAG:
      if (value === true || (isOrdinary(value) && Object.keys(value).length === 0)) return true;
      throw expected('true, as it is a tag', value);
    case abi.KIND_BOOL:
      if (typeof value === 'boolean') return Number(value);
      throw expected('true or false', value);
    case abi.KIND_STRING:
      if (typeof value === 'string') return value;
      throw expected('a string', value);
    case abi.KIND_ENUM:
      if (node.positions.has(value as string)) return node.positions.get(value as string);
      throw expected(`one of ${node.names.map(describe).join(', ')}`, value);
    case abi.KIND_ENTITY:
      if (typeof value === 'string') return value;
      if (value === null && (mode === Mode.Whole || mode === Mode.File)) return 0;
      if (Number.isSafeInteger(value) && (value as number) >= 0) return Math.abs(value as number);
      throw expected('an entity, its key, or NONE', value);
    case abi.KIND_OBJECT:
      if (typeof value === 'object' || typeof value === 'function') return value;
      throw expected('an object', value);
    case abi.KIND_JSON:
      return json(value, 0);
    case abi.KIND_ARRAY:
    case abi.KIND_LIST:
      return elements(node, value, mode === Mode.Patch ? Mode.Part : mode);
    case abi.KIND_MAP:
      return entries(value, (element) =>
        convert(node.children[0], element, mode <= Mode.Whole ? mode : Mode.Part),
      );
    default:
      throw expected(`a whole number from ${node.least} to ${node.most}`, value);
  }
}

/** Checks and copies a value. An error names the path from `root`, which is `component` or in it. */
export function normalize(
  node: TypeNode,
  value: unknown,
  mode: Mode,
  root: string,
  component = root,
): Data {
  try {
    return convert(node, value, mode);
  } catch (error) {
    throw explain(error, root, component);
  }
}

function explain(error: unknown, root: string, component: string): unknown {
  if (!(error instanceof Misfit)) return error;
  const path = root + error.path;
  return new EcsError('ECS_SHAPE', `${path} ${error.message}`, { path, component });
}

/** Sets a field even if it is called `__proto__`. */
export function setField(object: Record<string, unknown>, key: string, value: unknown): void {
  if (key === '__proto__') {
    Object.defineProperty(object, key, {
      value,
      writable: true,
      enumerable: true,
      configurable: true,
    });
  } else {
    object[key] = value;
  }
}

function fromEntries(data: Data[], restore: (data: Data) => unknown): unknown {
  const object = {};
  for (let at = 0; at < data.length; at += 2) {
    setField(object, data[at] as string, restore(data[at + 1]));
  }
  return object;
}

function fromJson(data: Data): unknown {
  if (data instanceof JsonEntries) return fromEntries(data.entries, fromJson);
  return Array.isArray(data) ? data.map(fromJson) : data;
}

/** The value that a part's data stands for. */
export function denormalize(node: TypeNode, data: Data): unknown {
  const restoreElement = (element: Data) => denormalize(node.children[0], element);
  switch (node.kind) {
    case abi.KIND_BOOL:
      return data !== 0;
    case abi.KIND_ENUM:
      return node.names[data as number];
    case abi.KIND_JSON:
      return fromJson(data);
    case abi.KIND_ARRAY:
    case abi.KIND_LIST: {
      const items = data as Data[];
      const length = node.length || items.length;
      return Array.from({ length }, (_, at) => restoreElement(items[at % items.length]));
    }
    case abi.KIND_MAP:
      return fromEntries(data as Data[], restoreElement);
    case abi.KIND_RECORD:
      return Object.fromEntries(
        node.names.map((name, at) => [name, denormalize(node.children[at], (data as Data[])[at])]),
      );
    default:
      return data;
  }
}
