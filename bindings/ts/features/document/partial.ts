// Overrides that change only some fields of a prefab's component.
import { EcsError, wrongArgument } from '../../core/errors.js';
import { checkCount } from '../../core/extra-arguments.js';
import * as abi from '../../generated/exports.js';
import {
  type AnyComponent,
  type Definition,
  definitionOf,
  type SchemaOf,
} from '../../schema/component.js';
import type { InputOf } from '../../schema/inference.js';
import type { Parts } from '../../schema/names.js';
import type { Data, TypeNode } from '../../schema/node.js';
import { Mode, normalize } from '../../schema/normalize.js';
import { hasManyLinks } from './links.js';

declare const isPartial: unique symbol;

/** Some checked fields of one component, from `partial`. */
export class PartialPart {
  declare readonly [isPartial]: true;
  /** @internal */
  readonly definition: Definition;
  /** @internal The fields that were not given are undefined. */
  readonly data: Data;

  /** @internal */
  constructor(definition: Definition, data: Data) {
    this.definition = definition;
    this.data = data;
  }

  /** @internal Names it where only a part will do. */
  get [Symbol.toStringTag](): string {
    return 'partial() override';
  }
}

/** What changes the root of a prefab: a part, a `partial`, or an array of these. */
export type Overrides<Known extends AnyComponent = AnyComponent> =
  Parts<Known> | PartialPart | readonly Overrides<Known>[];

/**
 * An override for `spawnPrefab` or `addPrefab` that changes only the fields given, as `patch` does.
 * A prefab that lacks the component is `ECS_MISSING`.
 */
export function partial<C extends AnyComponent>(
  component: C,
  fields: InputOf<SchemaOf<C>>,
): PartialPart {
  checkCount(arguments, 2, 'partial(Component, fields)');
  const definition = definitionOf(component);
  if (definition === undefined)
    throw wrongArgument('The component of partial', 'a descriptor', component);
  const { node, name } = definition;
  if (hasManyLinks(definition)) {
    const message = `"${name}" has many links, so a partial cannot say which. Give them all.`;
    throw new EcsError('ECS_SHAPE', message, { component: name });
  }
  return new PartialPart(definition, normalize(node, fields, Mode.Patch, name));
}

/** The data that some fields make of other data. Both may lack fields. */
export function overlay(node: TypeNode, base: Data, fields: Data): Data {
  if (fields === undefined) return base;
  if (base === undefined || node.kind !== abi.KIND_RECORD) return fields;
  return node.children.map((child, at) =>
    overlay(child, (base as Data[])[at], (fields as Data[])[at]),
  );
}
