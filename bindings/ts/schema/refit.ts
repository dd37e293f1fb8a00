// Carries a value over to another type, keeping the parts that still fit.
import * as abi from '../generated/exports.js';
import type { Data, TypeNode } from './node.js';
import { Mode, normalize } from './normalize.js';
import { isNumeric, takes } from './numbers.js';

/** Kinds whose values look alike have one family. A handle is no number, nor an object a record. */
function familyOf({ kind }: TypeNode): number {
  if (isNumeric(kind)) return abi.KIND_F64;
  if (kind === abi.KIND_ENUM) return abi.KIND_STRING;
  if (kind === abi.KIND_MAP) return abi.KIND_RECORD;
  return kind === abi.KIND_ARRAY ? abi.KIND_LIST : kind;
}

/** The data in the type `to` for a value of the type `from`. What does not fit takes its default. */
export function refit(from: TypeNode | undefined, to: TypeNode, value: unknown): Data {
  if (from === undefined || value === undefined) return to.initial;
  const parts = value as Record<string, unknown>;
  const refitElement = (element: unknown) => refit(from.children[0], to.children[0], element);
  const family = familyOf(to);
  // An error costs far more than a value does, so the usual misfits are found without one.
  if (family !== familyOf(from) && family !== abi.KIND_JSON && from.kind !== abi.KIND_JSON) {
    return to.initial;
  }
  if (family === abi.KIND_F64) return takes(to, value) ? value : to.initial;
  if (to.kind === abi.KIND_ENUM) return to.positions.get(value as string) ?? to.initial;
  if (family === abi.KIND_LIST && from.kind !== abi.KIND_JSON) {
    const length = to.length || (value as unknown[]).length;
    return Array.from({ length }, (_, at) => refitElement(parts[at]));
  }
  if (from.kind === to.kind && to.kind === abi.KIND_RECORD) {
    return to.names.map((name, at) =>
      refit(from.children[from.positions.get(name) ?? -1], to.children[at], parts[name]),
    );
  }
  if (from.kind === to.kind && to.kind === abi.KIND_MAP) {
    return Object.entries(parts).flatMap(([key, element]) => [key, refitElement(element)]);
  }
  try {
    return normalize(to, value, Mode.Part, '');
  } catch {
    return to.initial;
  }
}
