// Writes the tree of a prefab as a file.
import { describe, EcsError } from '../../../core/errors.js';
import * as abi from '../../../generated/exports.js';
import type { Json } from '../../../schema/inference.js';
import type { Members } from '../json.js';
import { isNumbered } from '../parts.js';
import { type Place, type PrefabNode, renumber, type Scope, type Written } from '../prefab-tree.js';
import { savedDefinitions, writeComponents, writesLink } from './components.js';
import { layOut } from './layout.js';
import { Versions } from './versions.js';

/** Each level takes an object and an array, and the values at the bottom need room too. */
const DEEPEST = abi.MAX_DEPTH / 2 - 8;

const WITHOUT_REFERENCES = ['stoa/Transform', 'stoa/Transform2'];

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
function copyMembers(place: Place, written: Written, scope: Scope): Members {
  const members: Members = { components: {}, ...written.members };
  const values = [members.components, members.patch ?? {}].flatMap((object) =>
    Object.entries(object as Members),
  );
  for (const [name, value] of values) {
    for (const number of WITHOUT_REFERENCES.includes(name) ? [] : numbersIn(value)) {
      const target = resolve(written.scope, number);
      if (target === 0 || renumber(place, target) === resolve(scope, number)) continue;
      throw cannotRenumber(
        `its entities have moved since it was parsed, and only a world knows whether the ` +
          `${number} in ${describe(name)} refers to one`,
      );
    }
  }
  // A "version" on a child makes its numbers count from that child, as they did in its own file.
  if (place.node.number === 1 && place.parent !== 0) members.version ??= 1;
  return members;
}

function writeReference(place: Place, scope: Scope, total: number, to: number | string): number {
  const target = isNumbered(to) ? renumber(place, to) : 0;
  if (target === 0 || target > total) return 0;
  const number = target - scope.first + 1;
  if (resolve(scope, number) === target) return number;
  throw cannotRenumber(`a child of a parsed prefab refers to entity ${target}, outside of that`);
}

/** See `Prefab.encode`. */
export function encodePrefab(root: PrefabNode): string {
  const places = root.places();
  const definitions = savedDefinitions(places.flatMap(({ node }) => node.parts));
  const current = new Versions().add(definitions).written() ?? {};
  // By number: what each node hands down to its children. The root's parent is number 0.
  const whole = { first: 1, size: places.length };
  const parents = [{ children: [] as Members[], depth: 0, scope: whole, versions: {} }];
  places.forEach((place, at) => {
    const { written, parts, number, size } = place.node;
    const parent = parents[place.parent];
    if (parent.depth === DEEPEST) {
      const message = `A prefab file nests at most ${DEEPEST} entities deep.`;
      throw new EcsError('ECS_LIMIT', `${message} Spawn it and use exportScene.`);
    }
    const scope = written?.scope.first === number ? { first: at + 1, size } : parent.scope;
    const map = (to: number | string) => writeReference(place, scope, places.length, to);
    const members: Members = written
      ? copyMembers(place, written, scope)
      : { components: writeComponents(parts, map) };
    const versions = written?.versions ?? current;
    const isInherited = JSON.stringify(versions) === JSON.stringify(parent.versions);
    const children: Members[] = [];
    members.versions = isInherited ? null : versions;
    members.children = size > 1 ? children : null;
    parent.children.push(members);
    const hasLinks = parts.some((part) => writesLink(part, map));
    if (hasLinks || members.prefab !== undefined || members.version === 2)
      parents[0].children[0].version = 2;
    parents.push({ children, depth: parent.depth + 1, scope, versions });
  });
  return layOut('prefab', parents[0].children[0]);
}
