// Carries a patch to a new version. A `migrate` function takes whole values, so the new patch is the
// difference that the old one makes to its result.
import { isObject } from '../../../core/arguments.js';
import * as abi from '../../../generated/exports.js';
import type { TypeNode } from '../../../schema/node.js';
import { stringify } from '../json.js';

type Fields = Record<string, unknown>;

function fieldOf(value: unknown, name: string): unknown {
  return isObject(value) && Object.hasOwn(value, name) ? value[name] : undefined;
}

function typeOfField(node: TypeNode | undefined, name: string): TypeNode | undefined {
  return node?.children[node.positions.get(name) ?? -1];
}

function mapFields(fields: Fields, map: (name: string, field: unknown) => unknown): Fields {
  const entries = Object.entries(fields).map(([name, field]) => [name, map(name, field)] as const);
  return Object.fromEntries(entries.filter(([, field]) => field !== undefined));
}

/** The old type is not known, so an object is taken for a record unless it is now a map or JSON. */
function isRecord(node: TypeNode | undefined, value: unknown): value is Fields {
  return isObject(value) && node?.kind !== abi.KIND_MAP && node?.kind !== abi.KIND_JSON;
}

function merge(node: TypeNode | undefined, base: unknown, patch: unknown): unknown {
  if (!isRecord(node, patch) || !isObject(base)) return patch;
  const merged = mapFields(patch, (name, field) =>
    merge(typeOfField(node, name), fieldOf(base, name), field),
  );
  return { ...base, ...merged };
}

/** The records of a patch without their values, which lets a function reach into them. */
function hollow(patch: unknown): unknown {
  return isObject(patch) ? mapFields(patch, (_, field) => hollow(field)) : undefined;
}

/** What differs in `after`, or has a name in the patch. Undefined if that is nothing. */
function difference(
  node: TypeNode | undefined,
  before: unknown,
  after: unknown,
  patch: unknown,
): unknown {
  if (node?.kind === abi.KIND_RECORD && isObject(after)) {
    return mapFields(after, (name, field) =>
      difference(typeOfField(node, name), fieldOf(before, name), field, fieldOf(patch, name)),
    );
  }
  const isSame = stringify(before, 'A migrated value') === stringify(after, 'A migrated value');
  return isSame && patch === undefined ? undefined : after;
}

/**
 * The new form of a patch; undefined if it changes nothing. `base` is the value that it applies to,
 * if that is of the same old version.
 */
export function migratePatch(
  node: TypeNode,
  patch: unknown,
  base: unknown,
  upgrade: (old: unknown) => unknown,
): unknown {
  if (!isRecord(node, patch)) return upgrade(patch);
  const before = upgrade(structuredClone(base ?? hollow(patch)));
  const after = upgrade(structuredClone(merge(node, base, patch)));
  return difference(node, before, after, node.kind === abi.KIND_RECORD ? patch : undefined);
}
