// The static types of the names that every kernel has.
import type { AnyComponent, Part } from '../../schema/component.js';
import type { Entity } from '../../schema/inference.js';
import type { KernelReference } from './reference-types.js';

/** A part, a bare descriptor, or an array literal of these. */
export type KernelParts = Part | AnyComponent | readonly KernelParts[];

/** What a kernel has of `Math` without the prefix. */
export type KernelMath = Pick<
  Math,
  | 'PI'
  | 'abs'
  | 'min'
  | 'max'
  | 'floor'
  | 'ceil'
  | 'round'
  | 'trunc'
  | 'sign'
  | 'sqrt'
  | 'hypot'
  | 'sin'
  | 'cos'
  | 'tan'
  | 'asin'
  | 'acos'
  | 'atan'
  | 'atan2'
  | 'exp'
  | 'log'
  | 'pow'
  | 'imul'
  | 'fround'
>;

/** The names that a kernel's code has besides its own and those of `KernelMath`. */
export interface KernelBuiltIns {
  /** The running entity. */
  readonly self: Entity;
  /** The entity that is no entity. */
  readonly NONE: Entity;
  /** An f32 from 0 up to, but not including, 1, which follows from the world's seed. */
  readonly random: () => number;
  /** `x`, kept from `low` to `high`. */
  readonly clamp: (x: number, low: number, high: number) => number;
  /** `from` at a share of 0, `to` at a share of 1, and on the line through them otherwise. */
  readonly mix: (from: number, to: number, share: number) => number;
  /** Adds to the total that `run` returns under a name. */
  readonly sum: (name: string, value: number | boolean) => void;
  /** Offers a value for the smallest, which `run` returns under a name. */
  readonly least: (name: string, value: number | boolean) => void;
  /** Offers a value for the largest, which `run` returns under a name. */
  readonly most: (name: string, value: number | boolean) => void;
  /** Puts the running entity among the kernel's `entities(name)`. */
  readonly collect: (name: string) => void;
  /** An entity's component, or `undefined` if it is dead or lacks it. */
  readonly at: <C extends AnyComponent>(
    entity: Entity,
    component: C,
  ) => KernelReference<C> | undefined;
  /** Whether an entity exists. */
  readonly alive: (entity: Entity) => boolean;
  /** Whether an entity exists and holds a component. */
  readonly has: (entity: Entity, component: AnyComponent) => boolean;
  /** An entity's parent, or `NONE` if it is a root or dead. */
  readonly parentOf: (entity: Entity) => Entity;
  /** A resource. A run without it is `ECS_MISSING`, before anything changes. */
  readonly resource: <C extends AnyComponent>(component: C) => KernelReference<C>;
  /** Creates an entity when the run ends. */
  readonly spawn: (...parts: KernelParts[]) => void;
  /** Emits an event when the run ends. */
  readonly emit: (part: Part | AnyComponent) => void;
  /** Despawns an entity, or the running one. On a dead one, it does nothing. */
  readonly despawn: (entity?: Entity) => void;
  /** Adds to an entity, or to the running one, when the run ends. */
  readonly add: (...what: [part: KernelParts] | [entity: Entity, part: KernelParts]) => void;
  /** Removes from an entity, or from the running one, when the run ends. */
  readonly remove: (
    ...what: [component: AnyComponent] | [entity: Entity, component: AnyComponent]
  ) => void;
}
