// The tree behind a prefab. Trees share their branches, and may be of any depth.
import { EcsError } from '../../core/errors.js';
import * as abi from '../../generated/exports.js';
import { type Members, membersOf } from './json.js';
import type { HeldPart } from './parts.js';
import { type Source, valueOf } from './read/source.js';

/** The nodes that some entity numbers count: those of a file, or of a child with a "version". */
export interface Scope {
  readonly first: number;
  size: number;
}

/** The compact form of a prefab, and the prefabs that it nests. */
export interface PrefabFile extends Source {
  /** Their names or URLs. */
  readonly uses: readonly string[];
}

/** A node as its file has it. */
export interface Written {
  readonly file: PrefabFile;
  /** All but "children". */
  readonly members: Members;
  /** Its own, or else its parent's. */
  readonly versions: Members;
  readonly scope: Scope;
}

/** Where the nodes that were read or copied together are in a tree. See `stoa_renumbering`. */
export interface Renumbering {
  readonly first: number;
  readonly numbers: number[];
}

/** One use of a node in a tree. */
export interface Place {
  readonly node: PrefabNode;
  /** The number of its parent, from 1; 0 for the root. */
  readonly parent: number;
  /** Absent for a node built in code, whose entity fields count in the whole tree. */
  readonly renumbering: Renumbering | undefined;
}

/** Counts the edits to all trees, so that a node can tell when to look for one below it. */
let clock = 0;

/** One entity of a prefab. */
export class PrefabNode {
  /** Of its tree when it was made. Trees only grow, so any edit shows in `size`. */
  readonly originalSize: number;
  /** How many of its first children were read or copied with it. */
  readonly #originalCount: number;
  #isChild = false;
  #size: number;
  #measuredAt = -1;

  /** `number` is its place in the file or the live tree that it is from, if it is from one. */
  constructor(
    readonly parts: readonly HeldPart[],
    readonly children: PrefabNode[] = [],
    readonly number = 0,
    readonly written?: Written,
  ) {
    for (const child of children) child.#isChild = true;
    this.#originalCount = children.length;
    this.originalSize = children.reduce((size, child) => size + child.originalSize, 1);
    this.#size = this.originalSize;
  }

  /** How many entities its tree makes. */
  get size(): number {
    if (this.#measuredAt !== clock) this.#measure();
    return this.#size;
  }

  /** Visits each shared branch once, children first. */
  #measure(): void {
    const waiting: PrefabNode[] = [this];
    while (waiting.length > 0) {
      const before = waiting.length;
      const node = waiting[before - 1];
      for (const child of node.children) {
        if (child.#measuredAt !== clock) waiting.push(child);
      }
      if (waiting.length > before) continue;
      waiting.pop();
      node.#size = node.children.reduce((size, child) => size + child.#size, 1);
      node.#measuredAt = clock;
    }
  }

  #isUnder(roots: readonly PrefabNode[]): boolean {
    // This keeps building a chain from its tip linear.
    if (!this.#isChild) return roots.includes(this);
    const reached = new Set(roots);
    for (const node of reached) {
      for (const child of node.children) reached.add(child);
    }
    return reached.has(this);
  }

  /** Adds children, all or none. */
  add(added: readonly PrefabNode[]): void {
    if (this.#isUnder(added)) {
      const message = 'A prefab cannot be inside itself. Add another as the child.';
      throw new EcsError('ECS_CYCLE', message);
    }
    for (const child of added) {
      child.#isChild = true;
      this.children.push(child);
    }
    clock++;
  }

  /** Every entity of the tree, each before its children. */
  places(): Place[] {
    if (this.size > abi.MAX_PREFAB_SIZE) {
      const most = `${abi.MAX_PREFAB_SIZE} entities that a world can hold`;
      throw new EcsError('ECS_LIMIT', `The prefab makes more than the ${most}. Split it.`);
    }
    const places: Place[] = [];
    const waiting = [this.#placeUnder(0)];
    for (let place; (place = waiting.pop()) !== undefined;) {
      const { node, renumbering } = place;
      const parent = places.push(place);
      renumbering?.numbers.push(parent);
      for (let at = node.children.length - 1; at >= 0; at--) {
        const child = node.children[at];
        const isOriginal = at < node.#originalCount;
        waiting.push(isOriginal ? { node: child, parent, renumbering } : child.#placeUnder(parent));
      }
    }
    return places;
  }

  #placeUnder(parent: number): Place {
    const renumbering = this.number === 0 ? undefined : { first: this.number, numbers: [] };
    return { node: this, parent, renumbering };
  }
}

/** The number in the whole tree that a number at some place means; 0 if it is outside. */
export function renumber({ renumbering }: Place, number: number): number {
  if (renumbering === undefined) return number;
  return renumbering.numbers[number - renumbering.first] ?? 0;
}

/** The tree of a compact prefab. The parser has bounded its depth, so this may recurse. */
export function treeOfFile(file: PrefabFile): PrefabNode {
  let count = 0;
  const read = (object: unknown, outer?: Written): PrefabNode => {
    const { children = [], ...members } = membersOf(object);
    const number = ++count;
    const isFile = outer === undefined || members.version !== undefined;
    const scope = isFile ? { first: number, size: 0 } : outer.scope;
    const versions = (members.versions ?? outer?.versions ?? {}) as Members;
    const written = { file, members, versions, scope };
    const nodes = (children as Members[]).map((child) => read(child, written));
    scope.size = count - scope.first + 1;
    return new PrefabNode([], nodes, number, written);
  };
  return read(valueOf(file));
}
