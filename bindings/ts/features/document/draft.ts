// The entities of a scene in a form that can be read and edited.
import { describe, EcsError, wrongArgument } from '../../core/errors.js';
import type { Definition } from '../../schema/component.js';
import type { ReadonlyJson } from '../../schema/inference.js';
import { type Source, valueOf } from './source.js';
import { VersionTable } from './version-table.js';
import {
  checkSaveable,
  distinctParts,
  isNumbered,
  type Members,
  membersOf,
  savedDefinitions,
  writeParts,
} from './written.js';

/** An entity of a scene, as its file has it. */
export interface SceneEntity {
  /** Unique in the scene. It becomes the entity's `Name`. */
  readonly name?: string;
  /** Another entity's number, from 1, or its name. */
  readonly parent?: number | string;
  /** The name of the prefab that `components` override. */
  readonly prefab?: string;
  /** Values as JSON, by component name. */
  readonly components?: { readonly [name: string]: ReadonlyJson };
}

function deepFreeze<Value>(value: Value): Value {
  if (typeof value !== 'object' || value === null || Object.isFrozen(value)) return value;
  Object.values(value).forEach(deepFreeze);
  return Object.freeze(value);
}

/** The entities of inline prefabs that have no "versions" of their own, and so take the scene's. */
function inheritingNodes(prefabs: Members): Members[] {
  const nodes = [];
  const waiting = Object.values(prefabs).filter((prefab) => typeof prefab !== 'string');
  while (waiting.length > 0) {
    const node = membersOf(waiting.pop());
    if (node.versions !== undefined) continue;
    nodes.push(node);
    for (const child of (node.children ?? []) as Members[]) waiting.push(child);
  }
  return nodes;
}

/** Each edit is checked at once, so that a draft is always a valid scene. */
export class Draft {
  /** The components of the parts that were added, which register themselves. */
  readonly definitions = new Set<Definition>();
  private readonly members: Members;
  private readonly entities: Members[];
  private readonly versions = new VersionTable();
  private readonly names: Set<string>;
  private readonly parents: number[];
  /** Those that are or have been parents. No other entity can close a cycle. */
  private readonly branches: Set<number>;
  private shown: readonly SceneEntity[] | undefined;

  constructor(source: Source, names: readonly string[], parents: readonly number[]) {
    const { entities = [], ...members } = membersOf(valueOf(source));
    this.members = members;
    this.entities = (entities as Members[]).map(membersOf);
    this.names = new Set(names);
    this.parents = [...parents];
    this.branches = new Set(parents);
    const inline = inheritingNodes((members.prefabs ?? {}) as Members);
    const written = [...this.entities, ...inline].map(
      ({ components = {} }) => components as Members,
    );
    this.versions.addWritten(written, members.versions as Members | undefined);
  }

  /** See `Scene.entities`. */
  get frozenEntities(): readonly SceneEntity[] {
    return (this.shown ??= deepFreeze([...this.entities]));
  }

  /** The whole document, with the name and properties that it was read with. */
  get document(): Members {
    return { ...this.members, versions: this.versions.written() ?? null, entities: this.entities };
  }

  /** Appends an entity, and returns its number. */
  add(name: unknown, prefab: string | undefined, bundle: readonly unknown[]): number {
    if (typeof name !== 'string') {
      throw wrongArgument("The entity's name", "a string, or '' for none", name);
    }
    if (name !== '' && this.names.has(name)) {
      const message = `The scene has an entity named ${describe(name)} already. Rename one.`;
      throw new EcsError('ECS_DOCUMENT', message);
    }
    const parts = distinctParts(bundle);
    const definitions = savedDefinitions(parts);
    checkSaveable(definitions);
    this.versions.addCurrent(definitions);

    const entity: Members = {};
    if (name !== '') entity.name = name;
    if (prefab !== undefined) entity.prefab = prefab;
    entity.components = writeParts(parts, (to) =>
      typeof to === 'string' || isNumbered(to) ? to : 0,
    );
    for (const definition of definitions) this.definitions.add(definition);
    this.names.add(name);
    this.parents.push(0);
    this.shown = undefined;
    return this.entities.push(entity);
  }

  /** See `Scene.setParent`. */
  setParent(child: number, parent: number): void {
    this.checkNumber('child', child, 1);
    this.checkNumber('parent', parent, 0);
    let above = parent;
    while (this.branches.has(child) && above !== 0 && above !== child) {
      above = this.parents[above - 1];
    }
    if (above === child) {
      const message = `Entity ${child} of the scene would be under itself. Choose another parent.`;
      throw new EcsError('ECS_CYCLE', message);
    }
    this.parents[child - 1] = parent;
    this.branches.add(parent);
    this.entities[child - 1] = membersOf({ ...this.entities[child - 1], parent: parent || null });
    this.shown = undefined;
  }

  private checkNumber(role: string, number: number, least: number): void {
    const most = this.entities.length;
    if (Number.isInteger(number) && number >= least && number <= most) return;
    throw new EcsError(
      'ECS_DOCUMENT',
      `The ${role} ${describe(number)} is not in the scene. Give a number from ${least} to ${most}.`,
    );
  }
}
