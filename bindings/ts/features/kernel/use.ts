// A kernel's `use`: the constants, components, indexes and functions that its code needs.
import { checkName, isOrdinary } from '../../core/arguments.js';
import { wrongArgument } from '../../core/errors.js';
import * as abi from '../../generated/exports.js';
import { type Definition, definitionOf } from '../../schema/component.js';
import type { WorldState } from '../../state/state.js';
import { SpatialIndex } from '../spatial/spatial.js';
import { sourceOf, stageSource } from './source.js';

/** One entry, copied so that no user code runs while it is staged. */
export interface CheckedUse {
  name: string;
  kind: number;
  number?: number;
  definition?: Definition;
  index?: SpatialIndex;
  source?: string;
  alias?: string;
}

function checkEntry([name, value]: [string, unknown]): CheckedUse {
  checkName('A name in use', name);
  if (typeof value === 'number' || typeof value === 'boolean') {
    return { name, kind: abi.USE_KIND_NUMBER, number: Number(value) };
  }
  if (value instanceof SpatialIndex) return { name, kind: abi.USE_KIND_SPATIAL, index: value };
  const definition = definitionOf(value);
  if (definition) return { name, kind: abi.USE_KIND_COMPONENT, definition };
  const source = sourceOf(`use.${name}`, value, 'a number, a bool, a component, an index');
  // A minifier renames a function and the calls to it, but not its key in `use`.
  const alias = (value as { name: unknown }).name;
  const isIdentifier = typeof alias === 'string' && /^[a-z_$][\w$]*$/i.test(alias);
  return { name, kind: abi.USE_KIND_FUNCTION, source, alias: isIdentifier ? alias : undefined };
}

/** Checks the shape of `use`. */
export function checkUse(use: unknown): CheckedUse[] {
  if (!isOrdinary(use)) throw wrongArgument('use', 'an object such as { SPEED: 30 }', use);
  return Object.entries(use).map(checkEntry);
}

/** Stages an array of `stoa_use`, and returns its address. */
export function stageUse(state: WorldState, use: CheckedUse[]): number {
  const { core, registry } = state;
  const address = core.scratch.zeroed(use.length * abi.USE_SIZE);
  use.forEach(({ name, kind, number = 0, definition, index, source, alias }, at) => {
    const item = address + at * abi.USE_SIZE;
    core.setWord(item + abi.USE_NAME, core.scratch.name(name));
    core.setWord(item + abi.USE_KIND, kind);
    core.f64[(item + abi.USE_NUMBER) >>> 3] = number;
    if (definition) core.setWord(item + abi.USE_COMPONENT, registry.bind(definition).id);
    if (index) core.setWord(item + abi.USE_SPATIAL, SpatialIndex.addressIn(index, state));
    if (source) stageSource(core, source, item + abi.USE_CODE, item + abi.USE_CODE_SIZE);
    if (alias) core.setWord(item + abi.USE_ALIAS, core.scratch.name(alias));
  });
  return address;
}
