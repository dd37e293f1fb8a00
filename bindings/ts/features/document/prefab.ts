// Prefabs: trees of components that belong to no world.
import { wrongArgument } from '../../core/errors.js';
import { checkCount, checkExact } from '../../core/extra-arguments.js';
import type { Parts } from '../../schema/names.js';
import { mergeParts } from './parts.js';
import { type PrefabFile, PrefabNode, treeOfFile } from './prefab-tree.js';
import { type DocumentData, parse, type Source, sourceOf, valueOf } from './read/source.js';
import { encodePrefab } from './write/prefab.js';

const byNode = new WeakMap<PrefabNode, Prefab>();

/** Components, and children that are prefabs. Spawn copies of it with `world.spawnPrefab`. */
export class Prefab {
  readonly #file: PrefabFile | undefined;
  #root: PrefabNode | undefined;
  #sources: { growth: number; files: PrefabFile[] } | undefined;

  /** @internal */
  constructor(from: PrefabNode | PrefabFile) {
    if (from instanceof PrefabNode) this.#adopt(from);
    else this.#file = from;
  }

  #adopt(root: PrefabNode): PrefabNode {
    byNode.set(root, this);
    return (this.#root = root);
  }

  /** @internal That of a file is made on first use, since spawning it as it is needs none. */
  get root(): PrefabNode {
    return this.#root ?? this.#adopt(treeOfFile(this.#file as PrefabFile));
  }

  /** @internal How many entities `child` has added to it, at any depth. */
  get growth(): number {
    return this.#root === undefined ? 0 : this.#root.size - this.#root.originalSize;
  }

  /** @internal The file that says all there is to say of it, if there is one. */
  get file(): PrefabFile | undefined {
    return this.growth === 0 ? this.#file : undefined;
  }

  /** @internal Those that any of its entities were read from. */
  get files(): PrefabFile[] {
    const { file } = this;
    if (file !== undefined) return [file];
    const { growth } = this;
    if (this.#sources?.growth !== growth) {
      const files = new Set(this.root.places().flatMap(({ node }) => node.written?.file ?? []));
      this.#sources = { growth, files: [...files] };
    }
    return this.#sources.files;
  }

  /** @internal Tells it from plain data. */
  get [Symbol.toStringTag](): string {
    return 'Prefab';
  }

  /** A copy of the root's values by full name; those of a parsed prefab are as in its file. */
  get components(): Record<string, unknown> {
    const { written, parts } = this.root;
    if (written !== undefined) return structuredClone(written.members.components ?? {}) as never;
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
    this.root.add(prefabs.map((child) => checkPrefab('A child', child).root));
    return this;
  }

  /** The text of a prefab file, without transient components. A live handle is written as none. */
  encode(): string {
    checkExact(arguments, 0, 'encode()');
    return encodePrefab(this.root);
  }
}

/** Returns an argument that must be a prefab. */
export function checkPrefab(name: string, value: unknown): Prefab {
  if (value instanceof Prefab) return value;
  throw wrongArgument(name, 'the result of prefab(), parsePrefab() or `await loadPrefab()`', value);
}

/** Makes a prefab of one entity, to which `child` adds others. */
export function prefab(...parts: Parts[]): Prefab {
  return new Prefab(new PrefabNode(mergeParts(parts)));
}

/** Reads the text of a prefab. */
export function readPrefab(text: Source): Prefab {
  const { compact, outline } = parse('prefab', text);
  const uses = outline.bytes.length > 0 ? (valueOf(outline) as string[]) : [];
  return new Prefab({ ...compact, uses });
}

/** Reads a prefab. Its components are checked when a world uses it. */
export function parsePrefab(data: DocumentData): Prefab {
  checkCount(arguments, 1, 'parsePrefab(data)');
  return readPrefab(sourceOf(data, 'The prefab'));
}
