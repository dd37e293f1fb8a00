// The links that lead from an entity and to it.
import type { Entity, World } from 'stoa-ecs';
import type { Links } from '../protocol.js';
import { format } from './format.js';
import { labelOf } from './tree.js';

/** The most that are listed of one relation in one direction. */
const MOST_SHOWN = 50;

/** One group for each relation and direction that has any links. */
export function linksOf(world: World, entity: Entity): Links {
  const describe = (other: Entity, value: unknown = true) => ({
    entity: other,
    label: labelOf(world, other),
    value: value === true ? '' : format(value),
  });
  const groups = world.relations().flatMap((relation) => {
    const held = [world.get(entity, relation) ?? []].flat() as { target: Entity; value: unknown }[];
    const sources = world.sourcesOf(entity, relation);
    return [
      {
        relation,
        isIncoming: false,
        total: held.length,
        ends: held.slice(0, MOST_SHOWN).map(({ target, value }) => describe(target, value)),
      },
      {
        relation,
        isIncoming: true,
        total: sources.length,
        ends: sources.slice(0, MOST_SHOWN).map((source) => describe(source)),
      },
    ];
  });
  return groups.filter(({ total }) => total > 0);
}
