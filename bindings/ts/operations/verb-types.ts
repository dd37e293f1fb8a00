// The static types of the verbs.
import type { AnyComponent } from '../schema/component.js';
import type { Entity, EntityRef, InputOf, ValueOf, WholeOf } from '../schema/inference.js';
import type { ComponentRef, NameOf, SchemaNamed, ShortName } from '../schema/names.js';
import type { IncludeDisabled } from '../schema/terms.js';

/** When a value was last written. */
export interface Meta {
  /** Simulated time: the sum of every `dt` so far. */
  at: number;
  /** A world-wide change number that only rises. */
  rev: number;
}

/** The name that a row shows a component under. */
export type RowKey<Ref> = Ref extends AnyComponent ? ShortName<Ref['name']> : Ref & string;

/** What `query` asks for. */
export interface Select<Known extends AnyComponent, Required, Optional> {
  /** All of these must be held. They decide the rows. `includeDisabled()` may be among them. */
  components: readonly (Required | IncludeDisabled)[];
  /** Read when held. */
  optional?: readonly Optional[];
  /** None of these may be held. */
  without?: readonly ComponentRef<Known>[];
  /** Values to match: a record on the fields given, a list element for element, the rest exactly. */
  where?: NoInfer<
    { readonly [Name in NameOf<Known>]?: InputOf<SchemaNamed<Known, Name>> } & {
      readonly [Ref in Required | Optional as RowKey<Ref>]?: InputOf<SchemaNamed<Known, Ref>>;
    }
  >;
}

/** A copy of one entity. Changing it changes nothing. */
export type Row<Known, Required, Optional = never> = {
  /** The entity's key if it has one, else its handle. */
  id: EntityRef;
  /** The handle. */
  entity: Entity;
  /** When each value was written. */
  meta: { [Ref in Required as RowKey<Ref>]: Meta } & { [Ref in Optional as RowKey<Ref>]?: Meta };
} & { [Ref in Required as RowKey<Ref>]: ValueOf<SchemaNamed<Known, Ref>> } & {
  [Ref in Optional as RowKey<Ref>]: ValueOf<SchemaNamed<Known, Ref>> | undefined;
};

/** One entity's share of a `set`. */
export interface Write<Known extends AnyComponent = AnyComponent> {
  /** A handle, or a key whose entity is created on first write. */
  id: EntityRef;
  /** A value writes, `null` removes, and the rest is untouched. */
  components: { readonly [Name in NameOf<Known>]?: WholeOf<SchemaNamed<Known, Name>> | null };
}

/** One write that `since` reports. */
export interface Written<Value> extends Meta {
  /** The entity's key if it had one, else its handle. */
  entity: EntityRef;
  /** The handle. */
  handle: Entity;
  /** A copy of what was written. */
  value: Value;
}

/** The verbs, as the world and each system's `ecs` have them. */
export interface Verbs<Known extends AnyComponent = AnyComponent> {
  /** Copies every entity that holds all of `components`, in ascending slot order. */
  query<
    const Required extends ComponentRef<Known>,
    const Optional extends ComponentRef<Known> = never,
  >(
    select: Select<Known, Required, Optional>,
  ): Row<Known, Required, NoInfer<Optional>>[];
  /** Copies the value on the holder with the lowest slot. */
  first<const Ref extends ComponentRef<Known>>(
    component: Ref,
    term?: IncludeDisabled,
  ): ValueOf<SchemaNamed<Known, Ref>> | undefined;
  /** Copies one entity's value, if it is alive and holds one. */
  get<const Ref extends ComponentRef<Known>>(
    entity: EntityRef,
    component: Ref,
  ): ValueOf<SchemaNamed<Known, Ref>> | undefined;
  /** Applies all the writes, or none. Entity fields may name keys that the same call creates. */
  set(writes: Write<Known> | readonly Write<Known>[]): void;
}
