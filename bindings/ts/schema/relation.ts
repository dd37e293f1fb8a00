// Relation descriptors. A relation is a component whose value is a link, or a list of them.
import { checkBoolean, checkName, checkOptions } from '../core/arguments.js';
import { EcsError, wrongArgument } from '../core/errors.js';
import { checkCount } from '../core/extra-arguments.js';
import * as abi from '../generated/exports.js';
import {
  type AnyComponent,
  checkComponentOptions,
  COMPONENT_OPTIONS,
  type ComponentOptions,
  Definition,
  Part,
} from './component.js';
import type {
  Entity,
  EntityRef,
  InputOf,
  ReadonlyTypedColumn,
  Schema,
  Type,
  ValueOf,
} from './inference.js';
import { type Data, nodeOf, TAG, TypeNode } from './node.js';
import { Mode, normalize } from './normalize.js';
import { type ListForms, type Simple, t } from './types.js';

/** The options of `relation`. */
export interface RelationOptions<Exclusive extends boolean = boolean> extends ComponentOptions {
  /** Whether a source has at most one target, so that a new one replaces the old. */
  exclusive?: Exclusive;
  /** What goes when a target is despawned: its links (`remove`, if absent) or their sources. */
  onTargetDespawn?: 'remove' | 'despawn';
}

/** The forms of a link's target, which a walk may only read. */
export type TargetForms = Simple<Entity, ReadonlyTypedColumn<Float64Array>, false, EntityRef>;

/** The schema of one link, whose value has the schema `S`. */
export type LinkSchema<S> = {
  /** The entity that it leads to. */
  readonly target: Type<TargetForms>;
  /** Its own data. */
  readonly value: S;
};

/** The schema of what a source holds. */
export type RelationSchema<S, Exclusive> = Exclusive extends true
  ? LinkSchema<S>
  : Type<ListForms<LinkSchema<S>>>;

declare const linked: unique symbol;

/** Any descriptor from `relation`. `S` is the schema of a link's value. */
export interface AnyRelation<Name extends string = string, S = unknown> extends AnyComponent<Name> {
  readonly [linked]: [S];
}

/** A relation's descriptor. Call it to make a part that is one link. */
export type Relation<
  Name extends string = string,
  S = unknown,
  Exclusive extends boolean = boolean,
> = AnyComponent<Name, RelationSchema<S, Exclusive>> & {
  readonly [linked]: [S];
  /** Checks a link, and returns it as a part. Missing fields of its value take their defaults. */
  (
    target: EntityRef,
    value?: InputOf<S>,
  ): Part<Name, ValueOf<RelationSchema<S, Exclusive>>, RelationSchema<S, Exclusive>>;
};

/** A part of a relation. */
export class Link extends Part {}

/** One with a list of links. Those of one relation in a bundle add up. */
export class LinkList extends Link {}

/** A flat bundle, with one part for each relation that is not exclusive. */
export function joinLinks(parts: readonly unknown[]): unknown[] {
  const linksByName = new Map<string, Data[]>();
  return parts.flatMap((part) => {
    if (!(part instanceof LinkList)) return [part];
    const { definition } = part;
    const earlier = linksByName.get(definition.name);
    const links = earlier ?? [];
    for (const link of part.data as Data[]) links.push(link);
    linksByName.set(definition.name, links);
    return earlier ? [] : [new LinkList(definition, links)];
  });
}

const RULES = new Map<unknown, number>([
  ['remove', abi.REMOVE_LINK],
  ['despawn', abi.DESPAWN_SOURCE],
]);

function linkNode(value: TypeNode): TypeNode {
  const target = nodeOf(t.entity, 'target');
  const node = new TypeNode(abi.KIND_RECORD, [target.initial, value.initial]);
  return node.name(['target', 'value']).adopt(target).adopt(value);
}

/**
 * Describes links from entities to others, such as `relation('Holds', { count: t.u16 })`. With no
 * type, a link's value reads as `true`. Links never split tables, and never dangle.
 */
export function relation<
  const Name extends string,
  S extends Schema | undefined = undefined,
  Exclusive extends boolean = false,
>(name: Name, type?: S, options: RelationOptions<Exclusive> = {}): Relation<Name, S, Exclusive> {
  checkCount(arguments, 3, 'relation(name, type, options)');
  checkName('The name of a relation', name);
  checkOptions('relation', options, [...COMPONENT_OPTIONS, 'exclusive', 'onTargetDespawn']);
  const { exclusive = false, onTargetDespawn = 'remove', ...rest } = options;
  checkBoolean('exclusive', exclusive);
  const rule = RULES.get(onTargetDespawn);
  if (rule === undefined)
    throw wrongArgument('onTargetDespawn', 'remove or despawn', onTargetDespawn);
  const valueNode = type === undefined ? TAG : nodeOf(type, name);
  const link = linkNode(valueNode);
  const node = exclusive ? link : new TypeNode(abi.KIND_LIST, []).adopt(link);
  const form = type === undefined ? `${name}(target)` : `${name}(target, value)`;

  function checkLink(target: unknown, value: unknown): Data {
    if (target === undefined) {
      throw new EcsError('ECS_SHAPE', `The relation "${name}" needs a target. Write ${form}.`);
    }
    if (!Number.isSafeInteger(target)) return normalize(link, { target, value }, Mode.Part, name);
    if (value === undefined) return [target, valueNode.initial];
    return [target, normalize(valueNode, value, Mode.Part, `${name}.value`, name)];
  }

  // A computed key names the function without making its other properties slow.
  const { [name]: make } = {
    [name]: (target?: unknown, value?: unknown, extra?: unknown) => {
      // `targets.map(Relation)` passes an index and the array.
      const isCallback =
        extra !== undefined && (extra as unknown[] | null)?.[value as number] === target;
      if (extra !== undefined && !isCallback) checkCount([target, value, extra], 2, form);
      const data = checkLink(target, isCallback ? undefined : value);
      return exclusive ? new Link(definition, data) : new LinkList(definition, [data]);
    },
  };
  const descriptor = make as unknown as Relation<Name, S, Exclusive>;
  const definition = new Definition(name, node, checkComponentOptions(rest), descriptor, rule);
  return Object.assign(descriptor, { definition, toString: () => name });
}
