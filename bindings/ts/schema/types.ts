// `t`: the types that components are made of.
import { checkInteger, checkName } from '../core/arguments.js';
import { EcsError } from '../core/errors.js';
import { checkCount, checkExact } from '../core/extra-arguments.js';
import * as abi from '../generated/exports.js';
import type {
  CursorField,
  Entity,
  EntityRef,
  Forms,
  FrozenOf,
  InputOf,
  IsDefaulted,
  Json,
  ReadonlyJson,
  Schema,
  Type,
  ValueColumn,
  ValueOf,
  WholeOf,
} from './inference.js';
import { type Data, nodeOf, nodes, TypeNode } from './node.js';
import { Mode, normalize } from './normalize.js';
import { LEAST_BULK } from './numbers.js';

/**
 * The forms of a type whose value has no parts.
 * @see Forms
 */
export interface Simple<
  Value,
  Column,
  Defaulted extends boolean = false,
  Input = Value,
  Whole = Input,
> {
  value: Value;
  frozen: Value;
  input: Input;
  whole: Whole;
  cursor: Value;
  column: Column;
  defaulted: Defaulted;
}

/** A type that can also be called, to give it a default. */
export interface Defaultable<Value, Column> extends Type<Simple<Value, Column>> {
  /** The same type with a default, which `set` then lets you leave out. */
  (initial: Value): Type<Simple<Value, Column, true>>;
}

type ElementColumn<S> =
  S extends Type<infer Of> ? (Of['column'] extends ArrayBufferView ? Of['column'] : never) : never;

/**
 * The forms of `t.array`.
 * @see Forms
 */
export interface ArrayForms<S> {
  element: S;
  value: ValueOf<S>[];
  frozen: readonly FrozenOf<S>[];
  input: ArrayLike<InputOf<S>>;
  whole: ArrayLike<WholeOf<S>>;
  cursor: CursorField<S>[];
  column: [ElementColumn<S>] extends [never]
    ? ValueColumn<readonly FrozenOf<S>[]>
    : ElementColumn<S>;
  defaulted: IsDefaulted<S>;
}

/**
 * The forms of a list, a map or JSON, which a walk reads frozen and replaces whole.
 * @see Forms
 */
export interface Boxed<Value, Frozen, Input, Whole> {
  value: Value;
  frozen: Frozen;
  input: Input;
  whole: Whole;
  cursor: Frozen;
  column: ValueColumn<Frozen>;
  defaulted: false;
}

/** The forms of `t.list`. */
export type ListForms<S> = Boxed<
  ValueOf<S>[],
  readonly FrozenOf<S>[],
  ArrayLike<InputOf<S>>,
  ArrayLike<WholeOf<S>>
> & {
  /** The schema of an element. */
  item: S;
};

/** The forms of `t.map`. */
export type MapForms<S> = Boxed<
  Record<string, ValueOf<S>>,
  Readonly<Record<string, FrozenOf<S>>>,
  Readonly<Record<string, InputOf<S>>>,
  Readonly<Record<string, WholeOf<S>>>
>;

function publish<Of extends Forms>(node: TypeNode, token: object = {}): Type<Of> {
  nodes.set(token, node);
  return Object.freeze(token) as Type<Of>;
}

function defaultable<Value, Column>(
  kind: number,
  zero: Data,
  least = 1,
  most = 0,
): Defaultable<Value, Column> {
  const make = (initial: Data) => Object.assign(new TypeNode(kind, initial), { least, most });
  const plain = make(zero);
  const withDefault = (initial: Value, ...extra: unknown[]) => {
    checkCount([initial, ...extra], 1, 'one default');
    const node = make(normalize(plain, initial, Mode.Whole, 'The default'));
    node.defaulted = true;
    return publish(node);
  };
  return publish(plain, withDefault) as Defaultable<Value, Column>;
}

function collection<Of extends Forms>(kind: number, element: Schema, call: string): Type<Of> {
  return publish(new TypeNode(kind, []).adopt(nodeOf(element, `The element of ${call}`)));
}

/** The types of components and their fields. Call a number, bool or string to give it a default. */
export const t = Object.freeze({
  /** A 32-bit float. */
  f32: defaultable<number, Float32Array>(abi.KIND_F32, 0),
  /** A 64-bit float. */
  f64: defaultable<number, Float64Array>(abi.KIND_F64, 0),
  /** An integer from -128 to 127. */
  i8: defaultable<number, Int8Array>(abi.KIND_I8, 0, -(2 ** 7), 2 ** 7 - 1),
  /** An integer from 0 to 255. */
  u8: defaultable<number, Uint8Array>(abi.KIND_U8, 0, 0, 2 ** 8 - 1),
  /** An integer from -32,768 to 32,767. */
  i16: defaultable<number, Int16Array>(abi.KIND_I16, 0, -(2 ** 15), 2 ** 15 - 1),
  /** An integer from 0 to 65,535. */
  u16: defaultable<number, Uint16Array>(abi.KIND_U16, 0, 0, 2 ** 16 - 1),
  /** A signed 32-bit integer. */
  i32: defaultable<number, Int32Array>(abi.KIND_I32, 0, -(2 ** 31), 2 ** 31 - 1),
  /** An unsigned 32-bit integer. */
  u32: defaultable<number, Uint32Array>(abi.KIND_U32, 0, 0, 2 ** 32 - 1),
  /** True or false. Its column holds 1 or 0. */
  bool: defaultable<boolean, Uint8Array>(abi.KIND_BOOL, 0),
  /** Any text. */
  string: defaultable<string, ValueColumn<string>>(abi.KIND_STRING, ''),
  /** A handle, or `NONE`. Loading, instantiating and cloning rewrite it. */
  entity: publish<Simple<Entity, Float64Array, false, EntityRef, EntityRef | null>>(
    new TypeNode(abi.KIND_ENTITY, 0),
  ),
  /** Any JSON value. The keys of its objects come back sorted. */
  json: publish<Boxed<Json, ReadonlyJson, ReadonlyJson, ReadonlyJson>>(
    new TypeNode(abi.KIND_JSON, null),
  ),

  /** One of the names; the first is the default. Its column holds their positions. */
  enum<const Name extends string>(...names: Name[]): Type<Simple<Name, Uint8Array | Uint16Array>> {
    for (const name of names) checkName('A name of t.enum', name);
    const node = new TypeNode(abi.KIND_ENUM, 0).name(names);
    if (names.length === 0 || node.positions.size < names.length) {
      throw new EcsError('ECS_SHAPE', 't.enum needs at least one name, and each only once.');
    }
    return publish(node);
  },

  /** Exactly `length` elements, interleaved in one column. In a resource, millions of numbers fit. */
  array<S extends Schema>(element: S, length: number): Type<ArrayForms<S>> {
    checkExact(arguments, 2, 't.array(type, length), nested for more dimensions');
    const child = nodeOf(element, 'The element of t.array');
    checkInteger('The length of t.array', length, 1);
    const most = child.isAllNumbers ? abi.MAX_ARRAY_LENGTH : abi.MAX_VALUE_SIZE;
    if (length > most) {
      const message = `An array of ${length} is too long: the most is ${most}. Split it, or use t.list.`;
      throw new EcsError('ECS_LIMIT', message);
    }
    const count = child.isAllNumbers && length >= LEAST_BULK ? 1 : length;
    const node = new TypeNode(abi.KIND_ARRAY, new Array<Data>(count).fill(child.initial));
    node.adopt(child);
    node.length = length;
    node.defaulted = child.defaulted;
    return publish<never>(node);
  },

  /** Any number of elements. A walk reads it frozen: assign a new array to change it. */
  list<S extends Schema>(element: S): Type<ListForms<S>> {
    checkExact(arguments, 1, 't.list(type), or t.array(type, length)');
    return collection(abi.KIND_LIST, element, 't.list');
  },

  /** Elements under string keys, as a plain object. Its keys come back sorted. */
  map<S extends Schema>(element: S): Type<MapForms<S>> {
    checkExact(arguments, 1, 't.map(type of the values): keys are strings');
    return collection(abi.KIND_MAP, element, 't.map');
  },

  /** An object of the host, held by reference and released on removal. It is null until given. */
  object<T extends object = object>(): Type<Simple<T, ValueColumn<T>, false, T | null>> {
    // A class may be given as a note to the reader. Anything else looks like a default.
    if (typeof arguments[0] !== 'function') checkExact(arguments, 0, 't.object()');
    return publish(new TypeNode(abi.KIND_OBJECT, null));
  },
});
