// Turns the tree of a prefab into a template of one world.
import * as abi from '../../generated/exports.js';
import { Part } from '../../schema/component.js';
import { stageParts } from '../../state/parts.js';
import type { WorldState } from '../../state/state.js';
import type { Source } from './source.js';
import { type Place, renumber, type Renumbering } from './tree.js';
import { isNumbered, mapEntities } from './written.js';

/** A template, which its receiver must destroy. */
export interface Composed {
  address: number;
  /** Whether it holds the entity of a key, which may be another by the next spawn. */
  usesKeys: boolean;
}

function stageRenumbering({ core }: WorldState, { first, numbers }: Renumbering): number {
  const items = core.scratch.allocate(numbers.length * Uint32Array.BYTES_PER_ELEMENT);
  core.u32.set(numbers, items >> 2);
  const address = core.scratch.allocate(abi.RENUMBERING_SIZE);
  core.setWord(address + abi.RENUMBERING_FIRST, first);
  core.setWord(address + abi.RENUMBERING_NUMBERS, items);
  core.setWord(address + abi.RENUMBERING_COUNT, numbers.length);
  return address;
}

function resolvedParts({ core }: WorldState, place: Place, composed: Composed): unknown[] {
  return place.node.parts.map((part) => {
    if (typeof part === 'string') return part;
    const data = mapEntities(part.definition.node, part.data, (reference) => {
      composed.usesKeys ||= typeof reference === 'string';
      if (!isNumbered(reference)) return reference;
      return core.exports.prefab_reference(renumber(place, reference));
    });
    return new Part(part.definition, data);
  });
}

function stageAndCompose(
  state: WorldState,
  places: readonly Place[],
  files: ReadonlyMap<Source | undefined, number>,
): Composed {
  const { core } = state;
  const composed = { address: 0, usesKeys: false };
  const staged = new Map<Renumbering, number>();
  state.begin();
  const nodes = core.scratch.zeroed(places.length * abi.PREFAB_NODE_SIZE);
  places.forEach((place, at) => {
    const { node, parent, renumbering } = place;
    const address = nodes + at * abi.PREFAB_NODE_SIZE;
    const file = files.get(node.origin?.source);
    core.setWord(address + abi.PREFAB_NODE_PARENT, parent);
    if (file === undefined || renumbering === undefined) {
      const parts = stageParts(state, resolvedParts(state, place, composed));
      core.setWord(address + abi.PREFAB_NODE_PARTS, parts);
      core.setWord(address + abi.PREFAB_NODE_PART_COUNT, node.parts.length);
      return;
    }
    const numbers = staged.get(renumbering) ?? stageRenumbering(state, renumbering);
    staged.set(renumbering, numbers);
    core.setWord(address + abi.PREFAB_NODE_SOURCE, file);
    core.setWord(address + abi.PREFAB_NODE_SOURCE_NUMBER, node.number);
    core.setWord(address + abi.PREFAB_NODE_RENUMBERING, numbers);
  });
  core.checked.prefab_compose(nodes, places.length, core.result);
  composed.address = core.word(core.result);
  return composed;
}

/** Composes a template. `decode` makes one of each file that some of the nodes are from. */
export function compose(
  state: WorldState,
  places: readonly Place[],
  decode: (source: Source) => number,
): Composed {
  const files = new Map<Source, number>();
  try {
    for (const { node } of places) {
      const source = node.origin?.source;
      if (source !== undefined && !files.has(source)) files.set(source, decode(source));
    }
    return stageAndCompose(state, places, files);
  } finally {
    state.core.scratch.release();
    for (const address of files.values()) state.core.exports.template_destroy(address);
  }
}
