// The entity tree as one flat list, of which the page asks for a screenful at a time.
import { type Entity, includeDisabled, Name, type World } from 'stoa-ecs';
import type { Reply, Requests, TreeRow } from '../protocol.js';

/** A handle's low 23 bits are its slot: the short number that tells unnamed entities apart. */
const SLOTS = 2 ** 23;
const DEEPEST_INDENT = 12;
/** How many times as long as it took to make, a list is kept. */
const KEEP = { least: 8, most: 200 };

/** The names of an entity's components, without the prefix of the built-in ones. */
export function componentNames(world: World, entity: Entity): string[] {
  return world.componentsOf(entity).map(({ name }) => name.replace(/^stoa\//, ''));
}

/** What a live entity is called. */
export function labelOf(world: World, entity: Entity): string {
  return world.nameOf(entity) ?? world.keyOf(entity) ?? `#${entity % SLOTS}`;
}

/** The entity of each row. */
interface Listing {
  entities: Entity[];
  /** Where the children of each unfolded entity are: from `start` to before `end`, with theirs. */
  branches: { parent: Entity; start: number; end: number }[];
}

/** Listing 500,000 entities takes a frame or so, so the list is kept while it looks right. */
export class Tree {
  private listing: Listing = { entities: [], branches: [] };
  private made: { key: string; size: number; time: number; cost: number } | undefined;

  constructor(private readonly world: World) {}

  /** Has the next request list the entities afresh. */
  forget(): void {
    this.made = undefined;
  }

  /** Some rows of the tree, or of the entities that match a search. */
  page(request: Requests['tree']): Reply<'tree'> {
    const { search, expanded, start, count } = request;
    const key = JSON.stringify([search, expanded]);
    const now = performance.now();
    if (this.made?.key !== key || this.isDue(now, request)) {
      this.listing = { entities: search ? this.find(search.toLowerCase()) : [], branches: [] };
      if (!search) this.unfold(undefined, expanded);
      this.made = { key, size: this.world.size, time: now, cost: performance.now() - now };
    }
    const { entities } = this.listing;
    const rows = entities.slice(start, start + count).map((entity) => this.row(entity, !search));
    return { total: entities.length, rows };
  }

  private isDue(now: number, request: Requests['tree']): boolean {
    const { size, time, cost } = this.made as NonNullable<Tree['made']>;
    if (now - time < cost * KEEP.least) return false;
    return now - time >= cost * KEEP.most || size !== this.world.size || this.looksWrong(request);
  }

  /** Whether any of the rows that are asked for has gone, or is under another parent. */
  private looksWrong({ search, start, count }: Requests['tree']): boolean {
    const { world, listing } = this;
    return listing.entities.slice(start, start + count).some((entity, at) => {
      if (!world.alive(entity)) return true;
      // Inner branches are listed first.
      const branch = listing.branches.find(
        (rows) => rows.start <= start + at && start + at < rows.end,
      );
      return !search && world.parentOf(entity) !== branch?.parent;
    });
  }

  /** Lists the children of an entity, or the roots, each followed by its own if it is unfolded. */
  private unfold(parent: Entity | undefined, expanded: Entity[]): void {
    const { world, listing } = this;
    const siblings = parent === undefined ? world.roots() : world.childrenOf(parent);
    const open = expanded.filter(
      (entity) => world.alive(entity) && world.parentOf(entity) === parent,
    );
    const start = listing.entities.length;
    let listed = 0;
    for (const at of open.map((entity) => siblings.indexOf(entity)).sort((a, b) => a - b)) {
      listing.entities = listing.entities.concat(siblings.slice(listed, at + 1));
      listed = at + 1;
      this.unfold(siblings[at], expanded);
    }
    listing.entities = listing.entities.concat(siblings.slice(listed));
    if (parent !== undefined)
      listing.branches.push({ parent, start, end: listing.entities.length });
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
