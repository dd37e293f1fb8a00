// Copies a live tree into a prefab.
import { describe, EcsError } from '../../core/errors.js';
import * as abi from '../../generated/exports.js';
import { alive, childrenOf } from '../../operations/hierarchy.js';
import { Part } from '../../schema/component.js';
import { Mode, normalize } from '../../schema/normalize.js';
import type { WorldState } from '../../state/state.js';
import { type EntityMap, mapEntities } from './parts.js';
import { PrefabNode } from './prefab-tree.js';
import { Prefab } from './prefab.js';

function partsOf({ core, registry }: WorldState, entity: number, map: EntityMap): Part[] {
  core.checked.parts_to_copy(entity, core.result);
  const first = core.word(core.result + abi.LIST_ITEMS);
  return Array.from({ length: core.word(core.result + abi.LIST_COUNT) }, (_, at) => {
    const part = first + at * abi.PART_SIZE;
    const { codec, definition } = registry.at(core.word(part + abi.PART_COMPONENT));
    const { node, name } = definition;
    const data = normalize(node, codec.read(core.word(part + abi.PART_VALUE)), Mode.Part, name);
    return new Part(definition, mapEntities(node, data, map));
  });
}

/** See `World.prefabOf`. */
export function prefabOf(state: WorldState, reference: unknown): Prefab {
  state.begin();
  const root = state.existing(reference);
  if (!alive(state, root)) {
    const message = `Entity ${describe(root)} is not alive. Check it with alive() first.`;
    throw new EcsError('ECS_DEAD_ENTITY', message);
  }
  const numbers = new Map<number | string, number>();
  const tree: { entity: number; childCount: number }[] = [];
  const waiting = [root];
  for (let entity; (entity = waiting.pop()) !== undefined;) {
    const children = childrenOf(state, entity);
    numbers.set(entity, tree.push({ entity, childCount: children.length }));
    for (const child of children.reverse()) waiting.push(child);
  }

  const parts = tree.map(({ entity }) => partsOf(state, entity, (to) => numbers.get(to) ?? to));
  // Going backwards, a node's children are the latest that have no parent yet.
  const orphans: PrefabNode[] = [];
  for (let at = tree.length - 1; at >= 0; at--) {
    const children = orphans.splice(orphans.length - tree[at].childCount).reverse();
    orphans.push(new PrefabNode(parts[at], children, at + 1));
  }
  return new Prefab(orphans[0]);
}
