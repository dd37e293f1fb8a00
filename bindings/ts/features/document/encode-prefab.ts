// Writes the tree of a prefab as a file.
import { describe, EcsError } from '../../core/errors.js';
import * as abi from '../../generated/exports.js';
import type { Json } from '../../schema/inference.js';
import { prefabText } from './layout.js';
import { type Place, renumber, type Scope, type TreeNode } from './tree.js';
import { VersionTable } from './version-table.js';
import {
  checkSaveable,
  isNumbered,
  type Members,
  savedDefinitions,
  writeParts,
} from './written.js';

/** Each level takes an object and an array, and the values at the bottom need room too. */
const DEEPEST = abi.MAX_DEPTH / 2 - 8;

const WITHOUT_REFERENCES = ['stoa/Transform', 'stoa/Transform2'];

/** The "versions" of the nodes that have parts. */
function currentVersions(places: readonly Place[]): Members {
  const definitions = [...new Set(places.flatMap(({ node }) => savedDefinitions(node.parts)))];
  checkSaveable(definitions);
  const table = new VersionTable();
  table.addCurrent(definitions);
  return table.written() ?? {};
}

/** For each place, the nodes that its entity numbers will count when the file is read. */
function scopesOf(places: readonly Place[]): Scope[] {
  const sizes = places.map(() => 1);
  for (let at = places.length - 1; at > 0; at--) sizes[places[at].parent - 1] += sizes[at];
  const scopes: Scope[] = [];
  places.forEach(({ node, parent }, at) => {
    const isOwn = parent === 0 || node.scope?.first === node.number;
    scopes.push(isOwn ? { first: at + 1, size: sizes[at] } : scopes[parent - 1]);
  });
  return scopes;
}

/** The number in the whole tree that a number means in a scope; 0 if it is outside. */
function resolve({ first, size }: Scope, number: number): number {
  return Number.isInteger(number) && number >= 1 && number <= size ? first + number - 1 : 0;
}

function cannotRenumber(reason: string): EcsError {
  return new EcsError(
    'ECS_DOCUMENT',
    `The prefab cannot be written as it is: ${reason}. Encode ` +
      'world.prefabOf(world.spawnPrefab(prefab)) instead.',
  );
}

function numbersIn(value: Json): number[] {
  if (typeof value === 'number') return [value];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(numbersIn) : [];
}

/** Only a world knows which numbers of a file are references, so none may change its meaning. */
function checkNumbers(place: Place, components: Members, before: Scope, after: Scope): void {
  for (const [name, value] of Object.entries(components)) {
    if (WITHOUT_REFERENCES.includes(name)) continue;
    for (const number of numbersIn(value)) {
      const target = resolve(before, number);
      if (target === 0 || renumber(place, target) === resolve(after, number)) continue;
      throw cannotRenumber(
        `its entities have moved since it was parsed, and only a world knows whether the ` +
          `${number} in ${describe(name)} refers to one`,
      );
    }
  }
}

function writeReference(place: Place, scope: Scope, total: number, to: number | string): number {
  const target = isNumbered(to) ? renumber(place, to) : 0;
  if (target === 0 || target > total) return 0;
  const number = target - scope.first + 1;
  if (resolve(scope, number) === target) return number;
  throw cannotRenumber(`a child of a parsed prefab refers to entity ${target}, outside of that`);
}

function writeNode(place: Place, scope: Scope, total: number): Members {
  const { written, parts, number, scope: before } = place.node;
  if (written === undefined || before === undefined) {
    return { components: writeParts(parts, (to) => writeReference(place, scope, total, to)) };
  }
  checkNumbers(place, (written.components ?? {}) as Members, before, scope);
  // A "version" on a child makes its numbers count from that child, as they did in its own file.
  const isInnerFile = number === 1 && place.parent !== 0;
  return { components: {}, ...written, ...(isInnerFile && { version: 1 }) };
}

/** See `Prefab.encode`. */
export function encodePrefab(root: TreeNode): string {
  const places = root.places();
  const current = currentVersions(places);
  const scopes = scopesOf(places);
  const nodes: Members[] = [];
  const depths = [0];
  const versionTexts = ['{}'];
  for (const place of places) {
    const depth = depths[place.parent] + 1;
    if (depth > DEEPEST) {
      throw new EcsError(
        'ECS_LIMIT',
        `A prefab file nests at most ${DEEPEST} entities deep. Spawn it and use exportScene.`,
      );
    }
    // A child that has no "versions" takes its parent's.
    const versions = place.node.written === undefined ? current : place.node.versions;
    versionTexts.push(JSON.stringify(versions));
    const isInherited = versionTexts.at(-1) === versionTexts[place.parent];
    const members = writeNode(place, scopes[nodes.length], places.length);
    const node = { ...members, versions: isInherited ? null : versions };
    if (place.parent !== 0) ((nodes[place.parent - 1].children ??= []) as Members[]).push(node);
    nodes.push(node);
    depths.push(depth);
  }
  return prefabText(nodes[0]);
}
