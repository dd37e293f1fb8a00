// The `each` of a kernel or an index: components under the names that code uses for them.
import { checkName, isOrdinary } from '../core/arguments.js';
import { wrongArgument } from '../core/errors.js';
import * as abi from '../generated/exports.js';
import { resolveTerms } from '../schema/terms.js';
import type { WorldState } from '../state/state.js';

/** Names and terms, copied so that no user code runs while they are staged. */
export type CheckedEach = [string, unknown][];

/** Checks the shape of `each`. */
export function checkEach(each: unknown): CheckedEach {
  if (!isOrdinary(each)) throw wrongArgument('each', 'an object such as { p: Position }', each);
  const entries = Object.entries(each);
  for (const [name] of entries) checkName('A name in each', name);
  return entries;
}

/** Stages an array of `stoa_binding`, and returns its address. */
export function stageEach({ core, registry }: WorldState, each: CheckedEach): number {
  const address = core.scratch.allocate(each.length * abi.BINDING_SIZE);
  each.forEach(([name, term], at) => {
    const [{ kind, binding }] = resolveTerms(registry, [term]);
    const item = address + at * abi.BINDING_SIZE;
    core.setWord(item + abi.BINDING_NAME, core.scratch.name(name));
    core.setWord(item + abi.BINDING_TERM + abi.TERM_KIND, kind);
    core.setWord(item + abi.BINDING_TERM + abi.TERM_COMPONENT, binding?.id ?? 0);
  });
  return address;
}
