// The quick checks of small records. See pool.ts.
import type { Data, TypeNode } from '../node.js';
import { COPIES } from './checker-copies.js';
import type { Check } from './checker.js';
import { Pool } from './pool.js';

const checks = /* @__PURE__ */ new Pool(COPIES);
const NOTHING = [undefined, undefined, undefined, undefined];

const declines: Check = () => undefined;

/** A type's check for one use. Patches have their own, since only they make arrays with gaps. */
export function checkOf(node: TypeNode, use: 'part' | 'patch'): Check {
  if (!node.isSmall) return declines;
  const fields = node.children.map(({ kind, least, most }, at) => {
    return { name: node.names[at], kind, least, most };
  });
  return checks.take(use + JSON.stringify(fields), fields) ?? declines;
}

/** The data of a value, with defaults for the fields that it lacks; or undefined. */
export function checkPart(node: TypeNode, value: unknown): Data[] | undefined {
  return (node.partCheck ??= checkOf(node, 'part'))(value, node.initial as Data[]);
}

/** The same with those fields undefined. */
export function checkPatch(node: TypeNode, value: unknown): Data[] | undefined {
  return (node.patchCheck ??= checkOf(node, 'patch'))(value, NOTHING);
}
