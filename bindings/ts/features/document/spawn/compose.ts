// Makes a template of a prefab that was built or changed in code.
import * as abi from '../../../generated/exports.js';
import { Part } from '../../../schema/component.js';
import { stageParts } from '../../../state/parts.js';
import type { WorldState } from '../../../state/state.js';
import { type EntityMap, isNumbered, mapEntities } from '../parts.js';
import { type Place, renumber, type Renumbering } from '../prefab-tree.js';
import type { Source } from '../read/source.js';
import { decode, type NamedPrefab } from './decode.js';

function stageRenumbering({ core }: WorldState, { first, numbers }: Renumbering): number {
  const items = core.scratch.allocate(numbers.length * Uint32Array.BYTES_PER_ELEMENT);
  core.u32.set(numbers, items >> 2);
  const address = core.scratch.allocate(abi.RENUMBERING_SIZE);
  core.setWord(address + abi.RENUMBERING_FIRST, first);
  core.setWord(address + abi.RENUMBERING_NUMBERS, items);
  core.setWord(address + abi.RENUMBERING_COUNT, numbers.length);
  return address;
}

/** Writes the `stoa_prefab_node`s, and tells whether any of their parts holds a key. */
function stageNodes(
  state: WorldState,
  nodes: number,
  places: readonly Place[],
  templates: ReadonlyMap<Source, number>,
): boolean {
  const { core } = state;
  const staged = new Map<Renumbering, number>();
  let usesKeys = false;
  places.forEach((place, at) => {
    const { node, parent, renumbering } = place;
    const address = nodes + at * abi.PREFAB_NODE_SIZE;
    core.setWord(address + abi.PREFAB_NODE_PARENT, parent);
    if (node.written !== undefined && renumbering !== undefined) {
      staged.set(renumbering, staged.get(renumbering) ?? stageRenumbering(state, renumbering));
      core.setWord(address + abi.PREFAB_NODE_SOURCE, templates.get(node.written.file) as number);
      core.setWord(address + abi.PREFAB_NODE_SOURCE_NUMBER, node.number);
      core.setWord(address + abi.PREFAB_NODE_RENUMBERING, staged.get(renumbering) as number);
      return;
    }
    const map: EntityMap = (to) => {
      usesKeys ||= typeof to === 'string';
      return isNumbered(to) ? core.exports.prefab_reference(renumber(place, to)) : to;
    };
    const parts = node.parts.map((part) => {
      if (!(part instanceof Part)) return part;
      return new Part(part.definition, mapEntities(part.definition.node, part.data, map));
    });
    core.setWord(address + abi.PREFAB_NODE_PARTS, stageParts(state, parts));
    core.setWord(address + abi.PREFAB_NODE_PART_COUNT, parts.length);
  });
  return usesKeys;
}

/** Leaves a template in `core.result`, and tells whether it holds the entity of a key. */
export function compose(
  state: WorldState,
  places: readonly Place[],
  files: ReadonlyMap<Source, readonly NamedPrefab[]>,
  skipUnknown: boolean,
): boolean {
  const { core } = state;
  const templates = new Map<Source, number>();
  try {
    for (const [file, nested] of files) {
      decode(state, 'prefab', file, skipUnknown, nested);
      templates.set(file, core.word(core.result));
    }
    state.begin();
    const nodes = core.scratch.zeroed(places.length * abi.PREFAB_NODE_SIZE);
    const usesKeys = stageNodes(state, nodes, places, templates);
    core.checked.prefab_compose(nodes, places.length, core.result);
    return usesKeys;
  } finally {
    core.scratch.release();
    for (const address of templates.values()) core.exports.template_destroy(address);
  }
}
