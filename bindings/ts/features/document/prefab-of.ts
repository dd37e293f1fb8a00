// Copies a live tree into a prefab.
import { describe, EcsError } from '../../core/errors.js';
import { Part } from '../../schema/component.js';
import { Mode, normalize } from '../../schema/normalize.js';
import { componentsOf, get } from '../../operations/entities.js';
import { alive, childrenOf } from '../../operations/hierarchy.js';
import type { WorldState } from '../../state/state.js';
import { Prefab } from './prefab.js';
import { type Origin, TreeNode } from './tree.js';
import { type EntityMap, mapEntities } from './written.js';

function partsOf(state: WorldState, entity: number, map: EntityMap): Part[] {
  return componentsOf(state, entity).map((component) => {
    const { definition } = component;
    const { node, name } = definition;
    const data = normalize(node, get(state, entity, component), Mode.Part, name);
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
  const parents: number[] = [];
  const waiting = [{ entity: root, parent: 0 }];
  for (let next; (next = waiting.pop()) !== undefined;) {
    const parent = parents.push(next.parent);
    numbers.set(next.entity, parent);
    for (const entity of childrenOf(state, next.entity).reverse()) waiting.push({ entity, parent });
  }

  const origin: Origin = {};
  const nodes: TreeNode[] = [];
  const map: EntityMap = (entity) => numbers.get(entity) ?? entity;
  for (const [entity, number] of numbers) {
    const node = new TreeNode(partsOf(state, entity as number, map), origin, number);
    if (number > 1) nodes[parents[number - 1] - 1].addNative(node);
    nodes.push(node);
  }
  return new Prefab(nodes[0]);
}
