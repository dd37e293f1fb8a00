// The static types of the names that a kernel declares, and of the argument that holds them.
import type { AnyComponent } from '../../schema/component.js';
import type { Forms, Type, ValueOf } from '../../schema/inference.js';
import type { ComponentRef, SchemaNamed } from '../../schema/names.js';
import type { DataTerm } from '../../schema/terms.js';
import type { KernelBuiltIns, KernelMath } from './built-in-types.js';
import type { KernelComponent, ReferenceTo } from './reference-types.js';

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

/** Constants, descriptors and functions, under the names that the code uses for them. */
export type KernelUse = {
  readonly [name: string]: number | boolean | AnyComponent | CallableFunction;
};

type Bound<Known, T> =
  T extends DataTerm<infer Ref, infer ReadOnly, infer Optional>
    ? ReferenceTo<SchemaNamed<Known, Ref>, ReadOnly> | (Optional extends true ? undefined : never)
    : ReferenceTo<SchemaNamed<Known, T>, false>;

/** Constants are widened, so that code which compares them compiles whatever they are set to. */
type Used<T> = T extends number
  ? number
  : T extends boolean
    ? boolean
    : T extends AnyComponent<infer Name, infer S>
      ? KernelComponent<Name, S>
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
} & { readonly [Name in keyof Use]: Used<Use[Name]> } & Omit<
    KernelBuiltIns & KernelMath,
    Names<Each> | Names<Params> | Names<Use>
  >;
