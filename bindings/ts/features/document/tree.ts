// The tree behind a prefab. Trees share their branches, and no walk here recurses.
import { EcsError } from '../../core/errors.js';
import * as abi from '../../generated/exports.js';
import { type Source, valueOf } from './source.js';
import { type HeldPart, type Members, membersOf } from './written.js';

/** A file or a live tree that nodes came from. Their entity fields hold their numbers in it. */
export interface Origin {
  /** Absent for a live tree. */
  readonly source?: Source;
}

/** Where some nodes of one origin are in a tree. See `stoa_renumbering`. */
export interface Renumbering {
  readonly first: number;
  readonly numbers: number[];
}

/** The nodes that some entity numbers count: those of a file, or of a child with a "version". */
export interface Scope {
  readonly first: number;
  readonly outer?: Scope;
  size: number;
}

/** One use of a node in a tree. */
export interface Place {
  readonly node: TreeNode;
  /** The number of its parent, from 1; 0 for the root. */
  readonly parent: number;
  /** Absent for a node built in code, whose entity fields count in the whole tree. */
  readonly renumbering: Renumbering | undefined;
}

/** Counts the edits to all trees, so that a node can tell when to look for one below it. */
let clock = 0;

/** One entity of a prefab. */
export class TreeNode {
  /** The versions that the values from its file are written in. */
  versions: Members = {};
  /** What the entity numbers from its file count. */
  scope: Scope | undefined;
  /** Its members but for "children", if it is from a file. */
  #written: Members | undefined;
  #children: TreeNode[] | undefined;
  /** How many of its first children are from its own origin. */
  #nativeCount = 0;
  #isChild = false;
  #revision = 0;
  #size = 1;
  #measuredAt = -1;

  constructor(
    readonly parts: readonly HeldPart[],
    readonly origin?: Origin,
    readonly number = 1,
  ) {
    if (this.#fileBelow === undefined) this.#children = [];
  }

  get #fileBelow(): Source | undefined {
    return this.number === 1 ? this.origin?.source : undefined;
  }

  /** The file that says all there is to say of this tree, if there is one. */
  get source(): Source | undefined {
    return this.revision === 0 ? this.#fileBelow : undefined;
  }

  /** Its members in its file, but for "children". */
  get written(): Members | undefined {
    if (this.#children === undefined) this.#expand();
    return this.#written;
  }

  get children(): readonly TreeNode[] {
    return this.#children ?? this.#expand();
  }

  /** Rises whenever this tree changes, at any depth. */
  get revision(): number {
    if (this.#measuredAt !== clock) this.#measure();
    return this.#revision;
  }

  /** Makes the nodes of a file, which spawning it as it is does not need. */
  #expand(): TreeNode[] {
    const origin = this.origin as Origin;
    const root = membersOf(valueOf(origin.source as Source));
    const waiting: [Members, TreeNode | undefined][] = [[root, undefined]];
    for (let number = 1, next; (next = waiting.pop()) !== undefined; number++) {
      const [{ children = [], ...written }, parent] = next;
      const node = parent === undefined ? this : new TreeNode([], origin, number);
      node.versions = (written.versions ?? parent?.versions ?? {}) as Members;
      const outer = parent?.scope;
      const isInner = written.version !== undefined;
      node.scope = outer === undefined || isInner ? { first: number, outer, size: 0 } : outer;
      for (let scope: Scope | undefined = node.scope; scope; scope = scope.outer) scope.size++;
      node.#written = written;
      node.#children = [];
      parent?.addNative(node);
      for (const child of (children as Members[]).reverse()) waiting.push([membersOf(child), node]);
    }
    this.#measuredAt = -1;
    return this.#children as TreeNode[];
  }

  /** Brings the revision and the size up to date, visiting each shared branch once. */
  #measure(): void {
    const waiting: TreeNode[] = [this];
    while (waiting.length > 0) {
      const before = waiting.length;
      const node = waiting[before - 1];
      const children = node.#children ?? [];
      for (const child of children) {
        if (child.#measuredAt !== clock) waiting.push(child);
      }
      if (waiting.length > before) continue;
      waiting.pop();
      node.#size = 1;
      for (const child of children) {
        node.#size += child.#size;
        node.#revision = Math.max(node.#revision, child.#revision);
      }
      node.#measuredAt = clock;
    }
  }

  #isUnder(roots: readonly TreeNode[]): boolean {
    // This keeps building a chain from its tip linear.
    if (!this.#isChild) return roots.includes(this);
    const reached = new Set(roots);
    for (const node of reached) {
      for (const child of node.#children ?? []) reached.add(child);
    }
    return reached.has(this);
  }

  /** Adds a child from the same origin, while that is being read. */
  addNative(child: TreeNode): void {
    (this.#children as TreeNode[]).push(child);
    this.#nativeCount++;
    child.#isChild = true;
  }

  /** Adds children, all or none. */
  add(added: readonly TreeNode[]): void {
    if (this.#isUnder(added)) {
      throw new EcsError(
        'ECS_CYCLE',
        'A prefab cannot be inside itself. Add another as the child.',
      );
    }
    const children = this.#children ?? this.#expand();
    for (const child of added) {
      if (child.#children === undefined) child.#expand();
      child.#isChild = true;
      children.push(child);
    }
    this.#revision = ++clock;
  }

  /** Every entity of the tree, each before its children. */
  places(): Place[] {
    if (this.#children === undefined) this.#expand();
    if (this.#measuredAt !== clock) this.#measure();
    if (this.#size > abi.MAX_PREFAB_SIZE) {
      const most = `${abi.MAX_PREFAB_SIZE} entities that a world can hold`;
      throw new EcsError('ECS_LIMIT', `The prefab makes more than the ${most}. Split it.`);
    }
    const places: Place[] = [];
    const waiting = [this.#placed(0)];
    for (let place; (place = waiting.pop()) !== undefined;) {
      const { node, renumbering } = place;
      const parent = places.push(place);
      renumbering?.numbers.push(parent);
      for (let at = node.children.length - 1; at >= 0; at--) {
        const child = node.children[at];
        const isNative = at < node.#nativeCount;
        waiting.push(isNative ? { node: child, parent, renumbering } : child.#placed(parent));
      }
    }
    return places;
  }

  #placed(parent: number): Place {
    return { node: this, parent, renumbering: this.origin && { first: this.number, numbers: [] } };
  }
}

/** The number in the whole tree that a number at some place means; 0 if it is outside. */
export function renumber({ renumbering }: Place, number: number): number {
  if (renumbering === undefined) return number;
  return renumbering.numbers[number - renumbering.first] ?? 0;
}
