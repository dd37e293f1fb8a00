// The entity tree as one flat list, of which the page asks for a screenful at a time.
import { type Entity, includeDisabled, Name, type World } from 'stoa-ecs';
import type { Reply, Requests, TreeRow } from '../protocol.js';

/** A handle's low 23 bits are its slot: the short number that tells unnamed entities apart. */
const SLOTS = 2 ** 23;
const DEEPEST_INDENT = 12;
/** How many times as long as it took to make, a list is kept if the world's size changes or not. */
const KEEP = { changed: 30, unchanged: 1000 };

/** The names of an entity's components, without the prefix of the built-in ones. */
export function componentNames(world: World, entity: Entity): string[] {
  return world.componentsOf(entity).map(({ name }) => name.replace(/^stoa\//, ''));
}

/** What a live entity is called. */
export function labelOf(world: World, entity: Entity): string {
  return world.nameOf(entity) ?? world.keyOf(entity) ?? `#${entity % SLOTS}`;
}

/** Listing 500,000 entities takes a few frames, so the list is kept between requests. */
export class Tree {
  private list: Entity[] = [];
  private made: { key: string; size: number; time: number; cost: number } | undefined;

  constructor(private readonly world: World) {}

  /** Has the next request list the entities afresh. */
  forget(): void {
    this.made = undefined;
  }

  /** Some rows of the tree, or of the entities that match a search. */
  page({ search, expanded, start, count }: Requests['tree']): Reply<'tree'> {
    const { world, made } = this;
    const key = JSON.stringify([search, expanded]);
    const now = performance.now();
    const keep = made?.size === world.size ? KEEP.unchanged : KEEP.changed;
    if (made?.key !== key || now - made.time >= made.cost * keep) {
      this.list = search ? this.find(search.toLowerCase()) : this.unfold(new Set(expanded));
      this.made = { key, size: world.size, time: now, cost: performance.now() - now };
    }
    const rows = this.list.slice(start, start + count).map((entity) => this.row(entity, !search));
    return { total: this.list.length, rows };
  }

  private unfold(expanded: Set<Entity>): Entity[] {
    const roots = this.world.roots();
    if (expanded.size === 0) return roots;
    const list: Entity[] = [];
    const pending = roots.reverse();
    for (let entity = pending.pop(); entity !== undefined; entity = pending.pop()) {
      list.push(entity);
      if (!expanded.has(entity)) continue;
      for (const child of this.world.childrenOf(entity).reverse()) pending.push(child);
    }
    return list;
  }

  /** `#12` finds that slot. Other text finds part of a name, a key or a component's name. */
  private find(search: string): Entity[] {
    const { world } = this;
    const slot = /^#\d+$/.test(search) ? Number(search.slice(1)) : undefined;
    const matches = (text: string | undefined) => text?.toLowerCase().includes(search);
    const found: Entity[] = [];
    world.view(includeDisabled()).chunks(({ count, entities }) => {
      const wholeTable = componentNames(world, entities[0]).some(matches);
      const named = world.has(entities[0], Name);
      const test = (entity: Entity) =>
        slot === undefined
          ? wholeTable || matches(world.keyOf(entity)) || (named && matches(world.nameOf(entity)))
          : entity % SLOTS === slot;
      for (let row = 0; row < count; row++) {
        if (test(entities[row])) found.push(entities[row]);
      }
    });
    return found;
  }

  private row(entity: Entity, nested: boolean): TreeRow {
    const { world } = this;
    if (!world.alive(entity)) {
      return { entity, label: `#${entity % SLOTS}`, detail: 'despawned', depth: 0, children: 0 };
    }
    let depth = 0;
    let parent = nested ? world.parentOf(entity) : undefined;
    for (; parent !== undefined && depth < DEEPEST_INDENT; parent = world.parentOf(parent)) depth++;
    const names = componentNames(world, entity).filter((name) => name !== 'Name');
    return {
      entity,
      label: labelOf(world, entity),
      detail: names.join(' '),
      depth,
      children: nested ? world.childrenOf(entity).length : 0,
    };
  }
}
