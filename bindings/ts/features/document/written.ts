// Parts as files hold them, and the versions that they are written with.
import { checkName } from '../../core/arguments.js';
import { describe, EcsError, wrongArgument } from '../../core/errors.js';
import * as abi from '../../generated/exports.js';
import { type Definition, definitionOf, Part } from '../../schema/component.js';
import type { Json } from '../../schema/inference.js';
import type { Data, TypeNode } from '../../schema/node.js';
import { denormalize } from '../../schema/normalize.js';
import { flatten } from '../../state/parts.js';

/** The members of a JSON object. */
export type Members = Record<string, Json>;

/** A part, or the name of a component that is to have its defaults. */
export type HeldPart = Part | string;

/** Rewrites what an entity field holds: a handle, a number in a document, a key or a name. */
export type EntityMap = (reference: number | string) => number | string;

/** Checks a bundle and keeps one part for each component, by the rules of `spawn`. */
export function distinctParts(bundle: readonly unknown[]): HeldPart[] {
  const byName = new Map<string, HeldPart>();
  for (const part of flatten(bundle)) {
    const bare = definitionOf(part);
    if (part instanceof Part) {
      byName.set(part.definition.name, part as Part);
    } else if (bare !== undefined) {
      if (byName.get(bare.name) instanceof Part) continue;
      byName.set(bare.name, new Part(bare, bare.node.initial));
    } else if (typeof part === 'string') {
      checkName('The name of a component', part);
      byName.set(part, byName.get(part) ?? part);
    } else {
      const expected = 'a component or a call of one, such as Position({ x: 1 })';
      throw wrongArgument('A part', expected, part);
    }
  }
  return [...byName.values()];
}

function contains(node: TypeNode, kind: number): boolean {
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

/** The number with the fewest digits that reads back as the same f32. */
function shortest(single: number): number {
  if (single === 0 || !Number.isFinite(single)) return single;
  for (let digits = 1; ; digits++) {
    const rounded = Number(single.toPrecision(digits));
    if (Math.fround(rounded) === single) return rounded;
  }
}

/** The entries of an object, in the order of their keys. */
export function sortedEntries<Value>(object: Readonly<Record<string, Value>>): [string, Value][] {
  return Object.entries(object).sort(([left], [right]) => (left < right ? -1 : 1));
}

function writeValue(node: TypeNode, value: unknown): Json {
  const [element] = node.children;
  const fields = value as Record<string, unknown>;
  switch (node.kind) {
    case abi.KIND_TAG:
      return {};
    case abi.KIND_F32:
    case abi.KIND_F64: {
      const wide = value as number;
      const number = node.kind === abi.KIND_F32 ? shortest(Math.fround(wide)) : wide;
      return Number.isFinite(number) ? number : String(number);
    }
    case abi.KIND_RECORD:
      return Object.fromEntries(
        node.names.map((name, at) => [name, writeValue(node.children[at], fields[name])]),
      );
    case abi.KIND_ARRAY:
    case abi.KIND_LIST:
      return (value as unknown[]).map((item) => writeValue(element, item));
    case abi.KIND_MAP:
      return Object.fromEntries(
        sortedEntries(fields).map(([key, item]) => [key, writeValue(element, item)]),
      );
    default:
      return value as Json;
  }
}

/** The definitions of those parts that files hold: all but the transient ones. */
export function savedDefinitions(parts: readonly HeldPart[]): Definition[] {
  return parts
    .flatMap((part) => (typeof part === 'string' ? [] : [part.definition]))
    .filter(({ options }) => options.transient !== true);
}

/** Throws if any of the components holds host objects. */
export function checkSaveable(definitions: readonly Definition[]): void {
  const unsaveable = definitions.filter(({ node }) => contains(node, abi.KIND_OBJECT));
  const names = [...new Set(unsaveable.map(({ name }) => name))].sort();
  if (names.length === 0) return;
  throw new EcsError(
    'ECS_UNSAVEABLE',
    `A document cannot hold the host objects of ${names.map(describe).join(', ')}. Make those ` +
      'components transient, or keep them in a prefab that is not encoded.',
    { names },
  );
}

/** The "components" of an entity with these parts. */
export function writeParts(parts: readonly HeldPart[], map: EntityMap): Members {
  const entries = parts.flatMap((part): [string, Json][] => {
    if (typeof part === 'string') return [[part, null]];
    const { name, node, options } = part.definition;
    if (options.transient === true) return [];
    return [[name, writeValue(node, denormalize(node, mapEntities(node, part.data, map)))]];
  });
  return Object.fromEntries(entries);
}

/** The members of an object of a document, whose keys may be in any case, without the nulls. */
export function membersOf(object: unknown): Members {
  const entries = Object.entries(object as Members).filter(([, value]) => value !== null);
  return Object.fromEntries(
    entries.map(([key, value]) => [key.startsWith('$') ? key : key.toLowerCase(), value]),
  );
}
