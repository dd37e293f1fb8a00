// The links in the parts of a scene or a prefab.
import { EcsError } from '../../core/errors.js';
import * as abi from '../../generated/exports.js';
import { type Definition, Part } from '../../schema/component.js';
import type { Data } from '../../schema/node.js';

/** The data of one link. */
export type Link = readonly [target: number | string, value: Data];

/** Whether a component is a relation that is not exclusive. */
export function hasManyLinks({ linkRule, node }: Definition): boolean {
  return linkRule !== undefined && node.kind === abi.KIND_LIST;
}

/** The links in a part; none unless it is of a relation. */
export function linksOf({ definition, data }: Pick<Part, 'definition' | 'data'>): readonly Link[] {
  if (definition.linkRule === undefined) return [];
  return (hasManyLinks(definition) ? data : [data]) as Link[];
}

/** A part with each target once, in its first place and with its last value. */
export function withoutRepeats(part: Part): Part {
  return hasManyLinks(part.definition)
    ? new Part(part.definition, [...new Map(linksOf(part))])
    : part;
}

/** The part for a bare component. */
export function defaultPart(definition: Definition): Part {
  const { name, node, linkRule } = definition;
  if (linkRule === undefined) return new Part(definition, node.initial);
  const message = `The relation "${name}" needs a target. Write ${name}(target).`;
  throw new EcsError('ECS_SHAPE', message, { component: name });
}
