// Carries a value over to another type, keeping the parts that still fit.
import * as abi from '../generated/exports.js';
import type { Data, TypeNode } from './node.js';
import { Mode, normalize } from './normalize.js';

function isSequence({ kind }: TypeNode): boolean {
  return kind === abi.KIND_ARRAY || kind === abi.KIND_LIST;
}

/** A handle would pass for a number, and any record for a host object. */
function isOpaque({ kind }: TypeNode): boolean {
  return kind === abi.KIND_ENTITY || kind === abi.KIND_OBJECT;
}

/** The data in the type `to` for a value of the type `from`. What does not fit takes its default. */
export function refit(from: TypeNode | undefined, to: TypeNode, value: unknown): Data {
  if (from === undefined || value === undefined) return to.initial;
  const parts = value as Record<string, unknown>;
  const refitElement = (element: unknown) => refit(from.children[0], to.children[0], element);
  if (isSequence(from) && isSequence(to)) {
    const length = to.length || (value as unknown[]).length;
    return Array.from({ length }, (_, at) => refitElement(parts[at]));
  }
  if (from.kind !== to.kind) {
    if (isOpaque(from) || isOpaque(to)) return to.initial;
  } else if (to.kind === abi.KIND_RECORD) {
    return to.names.map((name, at) =>
      refit(from.children[from.positions.get(name) ?? -1], to.children[at], parts[name]),
    );
  } else if (to.kind === abi.KIND_MAP) {
    return Object.entries(parts).flatMap(([key, element]) => [key, refitElement(element)]);
  }
  try {
    return normalize(to, value, Mode.Part, '');
  } catch {
    return to.initial;
  }
}
