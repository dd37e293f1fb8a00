// The parts that a prefab or a scene is given in code, where there is no world to resolve them.
import { checkName } from '../../core/arguments.js';
import { wrongArgument } from '../../core/errors.js';
import * as abi from '../../generated/exports.js';
import { type Definition, definitionOf, Part } from '../../schema/component.js';
import type { Data, TypeNode } from '../../schema/node.js';
import { flatten, writePart } from '../../state/parts.js';
import { defaultPart, withoutRepeats } from './links.js';
import { overlay, PartialPart } from './partial.js';
import { sharedCore } from './shared-core.js';

/** A part, or the name of a component that is to have its defaults. */
export type HeldPart = Part | string;

/** Rewrites what an entity field holds: a handle, a number in a document, a key or a name. */
export type EntityMap = (reference: number | string) => number | string;

function nameOf(part: unknown): string {
  if (typeof part === 'string') {
    checkName('The name of a component', part);
    return part;
  }
  const definition = part instanceof Part ? part.definition : definitionOf(part);
  if (definition !== undefined) return definition.name;
  throw wrongArgument('A part', 'a component or a call of one, such as Position({ x: 1 })', part);
}

/** Asks the core which of several parts for one component gives the value, if any does. */
function winnerOf(rivals: readonly unknown[]): Part | undefined {
  return sharedCore.use((core) => {
    // The choice is the same for any component and value, so each part's address is its value.
    const first = core.scratch.allocate(rivals.length * abi.PART_SIZE);
    rivals.forEach((rival, at) => {
      const address = first + at * abi.PART_SIZE;
      writePart(
        core,
        address,
        abi.COMPONENT_OF_NUMBERS,
        rival instanceof Part ? address : 0,
        false,
      );
    });
    const [items, count] = [core.result + abi.LIST_ITEMS, core.result + abi.LIST_COUNT];
    core.setWord(items, first);
    core.setWord(count, rivals.length);
    core.checked.parts_check(items, count);
    const value = core.word(core.word(items) + abi.PART_VALUE);
    return value === 0 ? undefined : (rivals[(value - first) / abi.PART_SIZE] as Part);
  });
}

/** Checks a bundle, and keeps one part for each component as `spawn` would. */
export function mergeParts(bundle: readonly unknown[]): HeldPart[] {
  const byName = new Map<string, unknown>();
  for (const part of flatten(bundle)) {
    const name = nameOf(part);
    const earlier = byName.get(name);
    const winner = earlier === undefined ? part : winnerOf([earlier, part]);
    // Of two bare ones, a descriptor says more than a name.
    byName.set(name, winner ?? (typeof earlier === 'string' ? part : earlier));
  }
  return [...byName.values()].map((part) => {
    if (part instanceof Part) return withoutRepeats(part as Part);
    const bare = definitionOf(part);
    return bare === undefined ? (part as string) : defaultPart(bare);
  });
}

/** The same for overrides. The partials are those that no later part replaces. */
export function mergeOverrides(bundle: readonly unknown[]): [HeldPart[], PartialPart[]] {
  const parts: unknown[] = [];
  const partials = new Map<string, PartialPart>();
  for (const part of flatten(bundle)) {
    if (!(part instanceof PartialPart)) {
      if (part instanceof Part) partials.delete(nameOf(part));
      parts.push(part);
      continue;
    }
    const { definition, data } = part;
    const { name, node } = definition;
    partials.set(name, new PartialPart(definition, overlay(node, partials.get(name)?.data, data)));
  }
  return [mergeParts(parts), [...partials.values()]];
}

/** The components that some parts describe. A name describes none. */
export function definitionsOf(parts: readonly (HeldPart | PartialPart)[]): Definition[] {
  return parts.flatMap((part) => (typeof part === 'string' ? [] : [part.definition]));
}

/** Whether a type has a field of some kind, at any depth. */
export function contains(node: TypeNode, kind: number): boolean {
  return node.kind === kind || node.children.some((child) => contains(child, kind));
}

/** A copy of a part's data with every entity field rewritten, at any depth. */
export function mapEntities(node: TypeNode, data: Data, map: EntityMap): Data {
  if (node.kind === abi.KIND_ENTITY) return map(data as number | string);
  if (!contains(node, abi.KIND_ENTITY)) return data;
  return (data as Data[]).map((item, at) => {
    if (node.kind === abi.KIND_MAP && at % 2 === 0) return item;
    return mapEntities(node.children[node.kind === abi.KIND_RECORD ? at : 0], item, map);
  });
}

/** Whether an entity field holds a number in a document. Handles are far larger. */
export function isNumbered(reference: number | string): reference is number {
  return typeof reference === 'number' && reference >= 1 && reference <= abi.MAX_PREFAB_SIZE;
}
