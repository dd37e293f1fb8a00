// The entities of a scene in a form that can be read and edited.
import { describe, EcsError, wrongArgument } from '../../core/errors.js';
import type { Definition } from '../../schema/component.js';
import type { ReadonlyJson } from '../../schema/inference.js';
import { NONE } from '../../state/state.js';
import { type Members, membersOf } from './json.js';
import { type EntityMap, isNumbered, mergeOverrides, mergeParts } from './parts.js';
import { type Source, valueOf } from './read/source.js';
import { Hierarchy, type Links } from './scene-hierarchy.js';
import { savedDefinitions, writeComponents, writePatch, writesLink } from './write/components.js';
import { Versions } from './write/versions.js';

/** An entity of a scene, as its file has it. */
export interface SceneEntity {
  /** Unique in the scene. It becomes the entity's `Name`. */
  readonly name?: string;
  /** Another entity's number, from 1, or its name. */
  readonly parent?: number | string;
  /** The name of the prefab that `components` and `patch` override. */
  readonly prefab?: string;
  /** Values as JSON, by component name. */
  readonly components?: { readonly [name: string]: ReadonlyJson };
  /** The fields to change of the prefab's components, by component name. */
  readonly patch?: { readonly [name: string]: ReadonlyJson };
}

function deepFreeze<Value>(value: Value): Value {
  if (typeof value !== 'object' || value === null || Object.isFrozen(value)) return value;
  Object.values(value).forEach(deepFreeze);
  return Object.freeze(value);
}

/** The components that take the scene's "versions", of an entity or an inline prefab. */
function componentNames(entity: unknown): string[] {
  if (typeof entity === 'string') return [];
  const { versions, components, patch, children = [] } = membersOf(entity);
  if (versions !== undefined) return [];
  return Object.keys({ ...(components as Members), ...(patch as Members) }).concat(
    (children as Members[]).flatMap(componentNames),
  );
}

const keepInner: EntityMap = (to) => (typeof to === 'string' || isNumbered(to) ? to : NONE);

/** Each edit is checked at once, so that the scene is always valid. */
export class SceneEditor {
  /** The components of the parts that were added, which register themselves. */
  readonly definitions = new Set<Definition>();
  private readonly members: Members;
  private readonly entities: Members[];
  private readonly versions: Versions;
  private readonly names: Set<unknown>;
  private hierarchy: Hierarchy | undefined;
  private shown: readonly SceneEntity[] | undefined;

  constructor(
    compact: Source,
    private readonly linksInFile: Links,
  ) {
    this.members = membersOf(valueOf(compact));
    const { entities = [], prefabs = {}, versions } = this.members;
    this.entities = (entities as Members[]).map(membersOf);
    this.members.entities = this.entities;
    this.names = new Set(this.entities.map(({ name }) => name));
    const used = [...this.entities, ...Object.values(prefabs as Members)].flatMap(componentNames);
    this.versions = new Versions(versions as Members | undefined, used);
  }

  /** See `Scene.entities`. */
  get frozenEntities(): readonly SceneEntity[] {
    return (this.shown ??= deepFreeze([...this.entities]));
  }

  /** The whole document, with the name and properties that it was read with. */
  get document(): Members {
    const order = this.hierarchy && { $siblings: this.hierarchy.siblings() };
    return { ...this.members, ...order, versions: this.versions.written() };
  }

  /** Appends an entity, and returns its number. */
  add(name: unknown, prefab: string | null, bundle: readonly unknown[]): number {
    if (typeof name !== 'string') {
      throw wrongArgument("The entity's name", "a string, or '' for none", name);
    }
    if (name !== '' && this.names.has(name)) {
      const message = `The scene has an entity named ${describe(name)} already. Rename one.`;
      throw new EcsError('ECS_DOCUMENT', message);
    }
    const [parts, partials = []] = prefab === null ? [mergeParts(bundle)] : mergeOverrides(bundle);
    const definitions = savedDefinitions([...parts, ...partials]);
    const components = writeComponents(parts, keepInner, prefab !== null);
    const patch = writePatch(partials, keepInner);
    this.versions.add(definitions);
    if (patch !== null || parts.some((part) => writesLink(part, keepInner)))
      this.members.version = 2;
    for (const definition of definitions) this.definitions.add(definition);
    this.names.add(name);
    this.shown = undefined;
    return this.entities.push(membersOf({ name: name || null, prefab, components, patch }));
  }

  /** See `Scene.setParent`. */
  setParent(child: number, parent: number): void {
    this.checkNumber('child', child, 1);
    this.checkNumber('parent', parent, 0);
    this.hierarchy ??= new Hierarchy(this.linksInFile);
    this.hierarchy.setParent(child, parent);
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
