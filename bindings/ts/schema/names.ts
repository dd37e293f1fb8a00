// How the type checker resolves a component's name, by the same rules as the core.
import type { BuiltIn } from './built-ins.js';
import type { AnyComponent, Part, SchemaOf } from './component.js';
import type { AnyRelation } from './relation.js';

type LastSegment<Name extends string> = Name extends `${string}/${infer Rest}`
  ? LastSegment<Rest>
  : Name;

/** The name that a query row shows a descriptor under. */
export type ShortName<Name extends string> =
  LastSegment<Name> extends 'id' | 'entity' | 'meta' ? Name : LastSegment<Name>;

/** The full and short names of the components `Known`, and of the built-in ones. */
export type NameOf<Known extends AnyComponent> =
  (Known | BuiltIn)['name'] | ShortName<(Known | BuiltIn)['name']>;

/** A component's descriptor, full name or short name. */
export type ComponentRef<Known extends AnyComponent = AnyComponent> = AnyComponent | NameOf<Known>;

type RelationName<Known> = Known extends AnyRelation
  ? Known['name'] | ShortName<Known['name']>
  : AnyComponent extends Known
    ? string
    : never;

/** A relation's descriptor, full name or short name. */
export type RelationRef<Known extends AnyComponent = AnyComponent> =
  AnyRelation | RelationName<Known>;

type ByFullName<Known, Name> = Known extends AnyComponent
  ? Name extends Known['name']
    ? Known
    : never
  : never;

type ByShortName<Known, Name> = Known extends AnyComponent
  ? Name extends ShortName<Known['name']>
    ? Known
    : never
  : never;

type Otherwise<First, Second> = [First] extends [never] ? Second : First;

/** The schema of the component that `Ref` names among `Known`. */
export type SchemaNamed<Known, Ref> = SchemaOf<
  Ref extends AnyComponent
    ? Ref
    : Otherwise<
        ByFullName<Known, Ref>,
        Otherwise<
          ByFullName<BuiltIn, Ref>,
          Otherwise<ByShortName<Known, Ref>, ByShortName<BuiltIn, Ref>>
        >
      >
>;

/** A part, a bare component, or an array of these: a bundle. */
export type Parts<Known extends AnyComponent = AnyComponent> =
  Part | ComponentRef<Known> | readonly Parts<Known>[];
