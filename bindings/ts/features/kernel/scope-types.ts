// The static types of the names that a kernel declares, and of the argument that holds them.
import type { AnyComponent, SchemaOf } from '../../schema/component.js';
import type { AnyRelation } from '../../schema/relation.js';
import type { Entity, Forms, Type, ValueOf } from '../../schema/inference.js';
import type { ComponentRef, SchemaNamed } from '../../schema/names.js';
import type { DataTerm } from '../../schema/terms.js';
import type { SpatialIndex } from '../spatial/spatial.js';
import type { Point } from '../spatial/options.js';
import type { KernelBuiltIns, KernelMath } from './built-in-types.js';
import type { KernelComponent, KernelRelation, ReferenceTo } from './reference-types.js';

/** The components of the running entity, under the names that the code uses for them. */
export type KernelEach<Ref = ComponentRef> = {
  readonly [name: string]: Ref | DataTerm<Ref, boolean, boolean>;
};

/** The types of a kernel's params, by name. One with a default may be left out of `run`. */
export type KernelParams = {
  readonly [name: string]: Type<
    Forms & ({ value: number | boolean } | { value: string; column: Uint8Array | Uint16Array })
  >;
};

/** The params of a kernel that declares none. */
export type NoParams = Record<never, never>;

/** Constants, descriptors, indexes and functions, under the names that the code uses for them. */
export type KernelUse = {
  readonly [name: string]: number | boolean | AnyComponent | SpatialIndex | CallableFunction;
};

type Bound<Known, T> =
  T extends DataTerm<infer Ref, infer ReadOnly, infer Optional>
    ? ReferenceTo<SchemaNamed<Known, Ref>, ReadOnly> | (Optional extends true ? undefined : never)
    : ReferenceTo<SchemaNamed<Known, T>, false>;

/** What a search in a kernel meets. It also has the names of the index's `each`. */
export type KernelNeighbour<Each = NoParams, Known extends AnyComponent = AnyComponent> = {
  /** Its handle. */
  readonly entity: Entity;
  /** From the point to it, the short way round. */
  readonly dx: number;
  /** The same along y. */
  readonly dy: number;
  /** The same along z, or 0 in two dimensions. */
  readonly dz: number;
  /** From the point to it. */
  readonly distance: number;
  /** The same squared, which costs less. */
  readonly distanceSquared: number;
} & { readonly [Name in keyof Each]: Bound<Known, Each[Name]> };

/** A spatial index from `use`, as the code sees it. Its searches leave out the running entity. */
export interface KernelIndex<Each = NoParams, Known extends AnyComponent = AnyComponent> {
  /** The members at most `radius` from a point, for a `for … of` loop. */
  within(point: Point, radius: number): Iterable<KernelNeighbour<Each, Known>>;
  /** The nearest member, if there is one at most `max` away. */
  nearest(point: Point, max?: number): KernelNeighbour<Each, Known> | undefined;
}

/** Constants are widened, so that code which compares them compiles whatever they are set to. */
type Used<T, Known extends AnyComponent> = T extends number
  ? number
  : T extends boolean
    ? boolean
    : T extends AnyRelation<infer Name, infer S>
      ? KernelRelation<Name, S, SchemaOf<T>>
      : T extends AnyComponent<infer Name, infer S>
        ? KernelComponent<Name, S>
        : T extends SpatialIndex<infer Each>
          ? KernelIndex<Each, Known>
          : T;

/** The keys that are spelt out. An index signature hides no built-in. */
type Names<T> = string extends keyof T ? never : keyof T;

/**
 * The one argument of a kernel's `code`: the names of `each`, `params` and `use`, and the built-ins
 * that they do not hide. For code written apart, it is
 * `KernelScope<typeof each, typeof params, typeof use>`.
 */
export type KernelScope<
  Each = NoParams,
  Params = NoParams,
  Use = NoParams,
  Known extends AnyComponent = AnyComponent,
> = { readonly [Name in keyof Each]: Bound<Known, Each[Name]> } & {
  readonly [Name in keyof Params]: ValueOf<Params[Name]>;
} & { readonly [Name in keyof Use]: Used<Use[Name], Known> } & Omit<
    KernelBuiltIns & KernelMath,
    Names<Each> | Names<Params> | Names<Use>
  >;
