// Prefabs that name other prefabs: fetching those, and finding which each name means.
import { describe, EcsError } from '../../core/errors.js';
import * as abi from '../../generated/exports.js';
import type { PrefabFile } from './prefab-tree.js';
import { type Prefab, readPrefab } from './prefab.js';
import { type DocumentUrl, type Download, type LoadOptions, runLoad } from './read/download.js';
import { isUrl, relativeTo } from './read/location.js';
import { placeFetch, placeOfUse } from './read/place.js';

/** Finds the prefab of a name. `fetched` is the one that a load found under it. */
export type Finder = (name: string, fetched?: Prefab) => Prefab | undefined;

/** The prefabs that each file of a prefab nests, by name. Those that are missing are left out. */
export type Nested = Map<PrefabFile, [name: string, prefab: Prefab][]>;

/** By file, since a relative URL means another prefab in each folder. */
const fetchedByFile = new WeakMap<PrefabFile, Map<string, Prefab>>();

function checkDepth({ label }: PrefabFile, depth: number): void {
  if (depth <= abi.MAX_DEPTH) return;
  throw new EcsError('ECS_LIMIT', `${label}: the prefab nests too deeply. Flatten it.`);
}

/** Some prefabs and all that they nest, each after those that it needs. A cycle throws. */
export function resolveNesting(roots: readonly Prefab[], find: Finder): Map<Prefab, Nested> {
  const resolved = new Map<Prefab, Nested>();
  const chain: Prefab[] = [];
  const names: string[] = [];
  function visit(prefab: Prefab): void {
    if (resolved.has(prefab)) return;
    const nested: Nested = new Map();
    chain.push(prefab);
    for (const file of prefab.files) {
      checkDepth(file, names.length);
      const found = file.uses.flatMap((name): [string, Prefab][] => {
        const inner = find(name, fetchedByFile.get(file)?.get(name));
        if (inner === undefined) return [];
        if (chain.includes(inner)) {
          const cycle = [name, ...names.slice(chain.indexOf(inner)), name];
          const path = cycle.map(describe).join(' > ');
          const message = `${file.label}: a prefab contains itself: ${path}. Break the cycle.`;
          throw new EcsError('ECS_DOCUMENT', message, { names: cycle, ...placeOfUse(file, name) });
        }
        names.push(name);
        visit(inner);
        names.pop();
        return [[name, inner]];
      });
      nested.set(file, found);
    }
    chain.pop();
    resolved.set(prefab, nested);
  }
  roots.forEach(visit);
  return resolved;
}

/** Fetches the prefabs of one load, each once and all in parallel. */
export class PrefabFetcher {
  private readonly byUrl = new Map<string, Promise<Prefab>>();
  private readonly prefabs: Prefab[] = [];

  constructor(private readonly download: (from: DocumentUrl) => Promise<Download>) {}

  /** The prefab at a URL in a file. What it nests has arrived only once the first call is done. */
  async fetch(from: Download, reference: string, depth = 0): Promise<Prefab> {
    const url = relativeTo(from.url, reference, from.label);
    const known = this.byUrl.get(url.href);
    // Waiting for what it nests too would never end in a cycle.
    if (known !== undefined) return known;
    const arrival = this.download(url);
    const read = arrival.then(readPrefab);
    this.byUrl.set(url.href, read);
    return this.complete(await read, await arrival, depth);
  }

  /** Fetches what a prefab in a file nests by URL. */
  async complete(prefab: Prefab, from: Download, depth = 0): Promise<Prefab> {
    const file = prefab.file as PrefabFile;
    checkDepth(file, depth);
    this.prefabs.push(prefab);
    const fetches = file.uses.filter(isUrl).map(async (reference) => {
      try {
        return [reference, await this.fetch(from, reference, depth + 1)] as const;
      } catch (error) {
        throw placeFetch(error, () => placeOfUse(file, reference));
      }
    });
    fetchedByFile.set(file, new Map(await Promise.all(fetches)));
    return prefab;
  }

  /** Reads the file that a load starts from, and all that it nests. */
  start(from: Download): Promise<Prefab> {
    const prefab = readPrefab(from);
    this.byUrl.set(from.url, Promise.resolve(prefab));
    return this.complete(prefab, from);
  }

  /** Refuses a cycle of URLs, once all have arrived. */
  check(): void {
    resolveNesting(this.prefabs, (_, fetched) => fetched);
  }
}

/** Fetches and reads a prefab, and those that it nests by URL. A cycle is `ECS_DOCUMENT`. */
export function loadPrefab(url: DocumentUrl, options: LoadOptions = {}): Promise<Prefab> {
  return runLoad('loadPrefab', options, async (download) => {
    const fetcher = new PrefabFetcher(download);
    const prefab = await fetcher.start(await download(url));
    fetcher.check();
    return prefab;
  });
}
