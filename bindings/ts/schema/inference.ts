// The static types that follow from a schema. Nothing here exists at run time.

/** A handle: a plain number that names one entity of one world, and never any other. */
export type Entity = number;

/** An entity's handle, or its string key. */
export type EntityRef = Entity | string;

/** Any JSON value. */
export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };

/** A JSON value that is only read. */
export type ReadonlyJson =
  | null
  | boolean
  | number
  | string
  | readonly ReadonlyJson[]
  | { readonly [key: string]: ReadonlyJson };

/** The forms that values of one type take. They exist only for the type checker. */
export interface Forms {
  /** A copy that is read from the world. */
  value: unknown;
  /** A value that must not be changed. */
  frozen: unknown;
  /** What is written, where missing fields are allowed. */
  input: unknown;
  /** What `set` takes. */
  whole: unknown;
  /** What a cursor shows. */
  cursor: unknown;
  /** What a chunk shows. */
  column: unknown;
  /** Whether `set` lets the field be left out. */
  defaulted: boolean;
}

declare const forms: unique symbol;

/** The type of a component or a field, made with `t`. */
export interface Type<Of extends Forms = Forms> {
  readonly [forms]: Of;
}

/** A type, or a record of them. */
export type Schema = Type | { readonly [field: string]: Schema };

type Flatten<T> = { [Key in keyof T]: T[Key] } & {};

/** The value that a schema describes. A tag has the schema `undefined`. */
export type ValueOf<S> = unknown extends S
  ? unknown
  : S extends Type<infer Of>
    ? Of['value']
    : S extends undefined
      ? true
      : { -readonly [Field in keyof S]: ValueOf<S[Field]> };

/** The value that a schema describes, read-only at every depth. */
export type FrozenOf<S> = unknown extends S
  ? unknown
  : S extends Type<infer Of>
    ? Of['frozen']
    : S extends undefined
      ? true
      : { readonly [Field in keyof S]: FrozenOf<S[Field]> };

/** A value in which any field may be missing. */
export type InputOf<S> = unknown extends S
  ? unknown
  : S extends Type<infer Of>
    ? Of['input']
    : S extends undefined
      ? true
      : { readonly [Field in keyof S]?: InputOf<S[Field]> };

type Defaulted = Type<Forms & { defaulted: true }> | { readonly [field: string]: Defaulted };

/** Whether every field of a schema has a declared default. */
export type IsDefaulted<S> =
  S extends Type<infer Of> ? Of['defaulted'] : S extends Defaulted ? true : false;

type WholeRecord<S> = Flatten<
  {
    readonly [Field in keyof S as IsDefaulted<S[Field]> extends true ? never : Field]: WholeOf<
      S[Field]
    >;
  } & { readonly [Field in keyof S]?: WholeOf<S[Field]> }
>;

/** A value in which only fields with a declared default may be missing. */
export type WholeOf<S> = unknown extends S
  ? unknown
  : S extends Type<infer Of>
    ? Of['whole']
    : S extends undefined
      ? true
      : WholeRecord<S>;

/** A field as a cursor shows it. */
export type CursorField<S> = unknown extends S
  ? unknown
  : S extends Type<infer Of>
    ? Of['cursor']
    : { -readonly [Field in keyof S]: CursorField<S[Field]> };

type ColumnField<S> = unknown extends S
  ? unknown
  : S extends Type<infer Of>
    ? Of['column']
    : { readonly [Field in keyof S]: ColumnField<S[Field]> };

/** A typed array that may only be read. WebGL takes it as it is, and `slice` gives a copy. */
export interface ReadonlyTypedColumn<Copy>
  extends ArrayLike<number>, Iterable<number>, ArrayBufferView {
  subarray(begin?: number, end?: number): ReadonlyTypedColumn<Copy>;
  slice(begin?: number, end?: number): Copy;
}

/** A column that may only be read. */
export type ReadonlyColumn<Column> = Column extends ArrayBufferView
  ? ReadonlyTypedColumn<Column>
  : Column extends ArrayLike<infer Element>
    ? ArrayLike<Element> & Iterable<Element>
    : ArrayLike<unknown> & Iterable<unknown>;

/** A column of values that no typed array can show. */
export interface ValueColumn<Element> extends Iterable<Element> {
  /** How many rows can be indexed. Stop at `chunk.count`. */
  readonly length: number;
  /** Converts the value on each access. To change one, assign a new value. */
  [row: number]: Element;
}

type ReadonlyColumnField<S> =
  S extends Type<infer Of>
    ? ReadonlyColumn<Of['column']>
    : { readonly [Field in keyof S]: ReadonlyColumnField<S[Field]> };

/** A bare scalar is walked as a record whose one field is called `value`. */
export type AsRecord<S> = S extends Type ? { value: S } : S;

/** One row of a component, in place. */
export type Cursor<S> = CursorField<AsRecord<S>>;

/** One row of a component that may only be read. */
export type ReadonlyCursor<S> = FrozenOf<AsRecord<S>>;

/** The columns of a component in one table. */
export type Columns<S> = ColumnField<AsRecord<S>>;

/** Columns that may only be read. */
export type ReadonlyColumns<S> = ReadonlyColumnField<AsRecord<S>>;

type ElementPath<S> =
  S extends Type<infer Of> ? (Of extends { element: infer Element } ? Element : never) : never;

/** Paths are spelt out to this depth, which keeps the checker's work finite. */
type PathDepth = [0, 0, 0, 0, 0, 0];

type PathsBelow<S, Left = PathDepth> = Left extends [0, ...infer Deeper]
  ? S extends Type
    ? | ''
      | ([ElementPath<S>] extends [never]
          ? never
          : `.${number}${PathsBelow<ElementPath<S>, Deeper>}`)
    : | ''
      | { [Field in keyof S & string]: `.${Field}${PathsBelow<S[Field], Deeper>}` }[keyof S &
          string]
  : string;

type WithoutDot<Path> = Path extends `.${infer Rest}` ? Rest : never;

/** The paths to a component's fields, such as `position`, `position.x` or `matrix.12`. */
export type FieldPath<S> = unknown extends S ? string : WithoutDot<PathsBelow<AsRecord<S>>>;

type Step<S, Name> = S extends Type ? ElementPath<S> : S[Name & keyof S];

type Follow<S, Path, Left = PathDepth> = Left extends [0, ...infer Deeper]
  ? Path extends `${infer Name}.${infer Rest}`
    ? Follow<Step<S, Name>, Rest, Deeper>
    : Step<S, Path>
  : unknown;

/** The schema at the end of a path. */
export type FieldAt<S, Path> = unknown extends S ? unknown : Follow<AsRecord<S>, Path>;
