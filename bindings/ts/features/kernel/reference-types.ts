// The static types of components as a kernel's code sees them.
import type { AnyComponent, Part, SchemaOf } from '../../schema/component.js';
import type { Entity, Type, ValueOf } from '../../schema/inference.js';

/** A fixed array in a kernel. An index out of range reads 0 and writes nothing. */
export interface KernelArray<Element> extends Iterable<Element> {
  /** How many elements there are. */
  readonly length: number;
  [index: number]: Element;
}

/** A list in a kernel, or a fixed array that may only be read. An index out of range reads 0. */
export interface ReadonlyKernelArray<Element> extends Iterable<Element> {
  /** How many elements there are. */
  readonly length: number;
  readonly [index: number]: Element;
}

/** What a kernel can make of a schema. Strings, maps, JSON and objects are hidden from it. */
type KindOf<S> =
  S extends Type<infer Of>
    ? Of extends { element: infer Element }
      ? Holding<Element, 'array'>
      : Of extends { item: infer Item }
        ? Holding<Item, 'list'>
        : Of['column'] extends ArrayBufferView
          ? 'scalar'
          : 'hidden'
    : S extends undefined
      ? 'hidden'
      : 'record';

type Holding<Element, Kind> = KindOf<Element> extends 'hidden' ? 'hidden' : Kind;

/** `Field`, if it is of one of these kinds. */
type Only<S, Field extends keyof S, Kinds> = KindOf<S[Field]> extends Kinds ? Field : never;

type Flatten<T> = { [Key in keyof T]: T[Key] } & {};

type Readable<S> =
  S extends Type<infer Of>
    ? Of extends { element: infer Element } | { item: infer Element }
      ? ReadonlyKernelArray<Readable<Element>>
      : Of['value']
    : {
        readonly [
          Field in keyof S as Only<S, Field, 'scalar' | 'record' | 'array' | 'list'>
        ]: Readable<S[Field]>;
      };

/** An array is written an element at a time, and a list not at all. */
type Writable<S> =
  S extends Type<infer Of>
    ? Of extends { element: infer Element }
      ? KernelArray<Writable<Element>>
      : Readable<S>
    : Flatten<
        {
          -readonly [Field in keyof S as Only<S, Field, 'scalar' | 'record'>]: Writable<S[Field]>;
        } & { readonly [Field in keyof S as Only<S, Field, 'array' | 'list'>]: Writable<S[Field]> }
      >;

type Shown<S, ReadOnly> = ReadOnly extends true ? Readable<S> : Writable<S>;

/** A reference to a value of the schema `S`. A tag's has no fields. */
export type ReferenceTo<S, ReadOnly> = unknown extends S
  ? unknown
  : S extends undefined
    ? object
    : S extends Type
      ? Shown<{ value: S }, ReadOnly> &
          (KindOf<S> extends 'array' | 'list' ? Shown<S, ReadOnly> : unknown)
      : Shown<S, ReadOnly>;

/**
 * A component of one entity, or a resource, in a kernel: `KernelReference<typeof Position>`. A bare
 * scalar is its `value`. Strings, maps, JSON and objects are left out.
 */
export type KernelReference<C extends AnyComponent> = ReferenceTo<SchemaOf<C>, false>;

/** The same for a component that may only be read. */
export type ReadonlyKernelReference<C extends AnyComponent> = ReferenceTo<SchemaOf<C>, true>;

/** What the code may put in a part. */
type PartInput<S> = unknown extends S
  ? unknown
  : S extends undefined
    ? true
    : KindOf<S> extends 'hidden' | 'list'
      ? never
      : S extends Type<infer Of>
        ? Of extends { element: infer Element }
          ? readonly PartInput<Element>[]
          : Of['value']
        : { readonly [Field in keyof S]?: PartInput<S[Field]> };

/** A descriptor from `use`, as the code sees it. */
export interface KernelComponent<Name extends string = string, S = unknown> extends AnyComponent<
  Name,
  S
> {
  /** Makes a part from numbers, bools, enums and handles. Other fields take their defaults. */
  (value?: PartInput<S>): Part<Name, ValueOf<S>>;
}

/** A relation from `use`, as the code sees it. `Held` is the schema of what a source holds. */
export interface KernelRelation<
  Name extends string = string,
  S = unknown,
  Held = unknown,
> extends AnyComponent<Name, Held> {
  /** Makes a part that is one link. One to a dead target is left out. */
  (target: Entity, value?: PartInput<S>): Part<Name, ValueOf<Held>>;
}
