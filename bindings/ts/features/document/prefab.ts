// Prefabs: trees of components that belong to no world.
import { wrongArgument } from '../../core/errors.js';
import type { Parts } from '../../schema/names.js';
import type { DocumentData } from './data.js';
import { download, type DocumentUrl, type LoadOptions, Progress } from './download.js';
import { encodePrefab } from './encode-prefab.js';
import { parse } from './source.js';
import { TreeNode } from './tree.js';
import { distinctParts } from './written.js';

const byNode = new WeakMap<TreeNode, Prefab>();

/** Components, and children that are prefabs. Spawn copies of it with `world.spawnPrefab`. */
export class Prefab {
  /** @internal */
  readonly root: TreeNode;

  /** @internal */
  constructor(root: TreeNode) {
    this.root = root;
    byNode.set(root, this);
  }

  /** @internal Tells it from plain data. */
  get [Symbol.toStringTag](): string {
    return 'Prefab';
  }

  /** A copy of the root's values by full name; those of a parsed prefab are as in its file. */
  get components(): Record<string, unknown> {
    const { written, parts } = this.root;
    if (written !== undefined) return structuredClone(written.components ?? {}) as never;
    return Object.fromEntries(
      parts.map((part) =>
        typeof part === 'string' ? [part, null] : [part.definition.name, part.value],
      ),
    );
  }

  /** The root's children, in a new array. */
  get children(): Prefab[] {
    return this.root.children.map((node) => byNode.get(node) ?? new Prefab(node));
  }

  /** Adds children, and returns this prefab. One that is or contains this is `ECS_CYCLE`. */
  child(...prefabs: Prefab[]): this {
    this.root.add(prefabs.map((child) => rootOf('A child', child)));
    return this;
  }

  /** The text of a prefab file, without transient components. A live handle is written as none. */
  encode(): string {
    return encodePrefab(this.root);
  }
}

/** The tree of an argument that must be a prefab. */
export function rootOf(name: string, value: unknown): TreeNode {
  if (value instanceof Prefab) return value.root;
  throw wrongArgument(name, 'the result of prefab(), parsePrefab() or `await loadPrefab()`', value);
}

/** Makes a prefab of one entity, to which `child` adds others. */
export function prefab(...parts: Parts[]): Prefab {
  return new Prefab(new TreeNode(distinctParts(parts)));
}

/** Reads a prefab that messages call `label`. */
export function readPrefab(data: unknown, label: string): Prefab {
  return new Prefab(new TreeNode([], { source: parse('parse_prefab', data, label).compact }));
}

/** Reads a prefab. Its components are checked when a world uses it. */
export function parsePrefab(data: DocumentData): Prefab {
  return readPrefab(data, 'The prefab');
}

/** Fetches and reads a prefab as part of a load. */
export async function fetchPrefab(url: DocumentUrl, progress: Progress): Promise<Prefab> {
  const { bytes, label } = await download(url, progress);
  return readPrefab(bytes, label);
}

/** Fetches and reads a prefab. */
export async function loadPrefab(url: DocumentUrl, options: LoadOptions = {}): Promise<Prefab> {
  const progress = new Progress('loadPrefab', options);
  return progress.run(() => fetchPrefab(url, progress));
}
