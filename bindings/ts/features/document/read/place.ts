// Gives errors the places that only this side knows: where one document leads to another.
import { EcsError } from '../../../core/errors.js';
import { type Members, membersOf } from '../json.js';
import { type Source, valueOf } from './source.js';

/** A part of a document. */
export interface DocumentPlace {
  document: string;
  pointer: string;
}

/** The entry of a scene's "prefabs" that has a name. */
export function placeOfPrefab(document: string, name: string): DocumentPlace {
  return { document, pointer: `/prefabs/${name.replaceAll('~', '~0').replaceAll('/', '~1')}` };
}

function pointerToUse(node: unknown, name: string): string | undefined {
  const { prefab, children = [] } = membersOf(node);
  if (prefab === name) return '/prefab';
  for (const [at, child] of (children as Members[]).entries()) {
    const pointer = pointerToUse(child, name);
    if (pointer !== undefined) return `/children/${at}${pointer}`;
  }
  return undefined;
}

/** Where the file of a prefab first nests another. */
export function placeOfUse(file: Source, name: string): DocumentPlace {
  return { document: file.label, pointer: pointerToUse(valueOf(file), name) ?? '' };
}

/** Gives a failure to fetch a file the place that asked for it, unless a file nearer to it has. */
export function placeFetch(error: unknown, place: () => DocumentPlace): unknown {
  const isUnplaced = error instanceof EcsError && error.code === 'ECS_FETCH' && !error.document;
  return isUnplaced ? Object.assign(error, place()) : error;
}
