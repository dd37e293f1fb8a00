// Spawns a copy of a scene or a prefab in a world.
import {
  checkBoolean,
  checkOptions,
  checkVector,
  isObject,
  isOrdinary,
} from '../../../core/arguments.js';
import { describe, wrongArgument } from '../../../core/errors.js';
import { checkCount } from '../../../core/extra-arguments.js';
import * as abi from '../../../generated/exports.js';
import type { Entity, EntityRef } from '../../../schema/inference.js';
import { despawn } from '../../../operations/despawn.js';
import { NONE, type WorldState } from '../../../state/state.js';
import { flatten, stagePart, writePart } from '../../../state/parts.js';
import type { Finder } from '../nesting.js';
import { PartialPart } from '../partial.js';
import { checkPrefab, Prefab } from '../prefab.js';
import { type ParsedScene, Scene } from '../scene.js';
import type { Templates } from './templates.js';

/** Prefabs, under the names that scenes and other prefabs use. */
export type PrefabLibrary = Record<string, Prefab>;

/** The options of `world.instantiate`. */
export interface InstantiateOptions {
  /** Looked in first, before the scene's own prefabs and then `world.prefabs`. */
  prefabs?: Readonly<PrefabLibrary>;
  /** The entity that the roots go under. */
  parent?: EntityRef;
  /** Added to the position in each root's `Transform` or `Transform2`. */
  offset?: { readonly x?: number; readonly y?: number; readonly z?: number };
  /** Leaves out unknown components and fields instead of failing. */
  skipUnknown?: boolean;
}

/** One copy of a scene in a world. */
export interface SceneInstance {
  /** The entities that have no parent in the scene. */
  readonly roots: Entity[];
  /** Every entity: the scene's in its order, then the children of their prefabs. */
  readonly spawned: Entity[];
  /** The entity that has this name in the scene. */
  entity(name: string): Entity | undefined;
  /** Despawns those of the entities that are still alive, and their descendants. */
  despawn(): void;
}

const AXES = ['x', 'y', 'z'] as const;

function offsetOf({ offset = {} }: InstantiateOptions): number[] {
  checkVector('The offset of instantiate', offset, AXES);
  return AXES.map((axis) => {
    const { [axis]: distance = 0 } = offset;
    if (Number.isFinite(distance)) return distance;
    throw wrongArgument(`offset.${axis}`, 'a finite number', distance);
  });
}

function checkLibrary(name: string, library: unknown): asserts library is Record<string, unknown> {
  // `import * as prefabs` gives an object with a tag, but with no prototype.
  if (isOrdinary(library) || (isObject(library) && Object.getPrototypeOf(library) === null)) return;
  throw wrongArgument(name, 'a plain object of prefabs by name', library);
}

function lookUp(library: unknown, libraryName: string, name: string): Prefab | undefined {
  checkLibrary(libraryName, library);
  const prefab = Object.hasOwn(library, name) ? library[name] : undefined;
  if (prefab === undefined || prefab instanceof Prefab) return prefab;
  const expected = 'a prefab, such as prefab() or parsePrefab() returns';
  throw wrongArgument(`${libraryName}[${describe(name)}]`, expected, prefab);
}

function finderOf(library: PrefabLibrary): Finder {
  return (name, fetched) => fetched ?? lookUp(library, 'world.prefabs', name);
}

function templateOf(
  templates: Templates,
  scene: ParsedScene,
  find: Finder,
  skipUnknown: boolean,
): number {
  try {
    return templates.ofScene(scene, find, skipUnknown);
  } catch (error) {
    throw scene.place(error);
  }
}

/** See `World.instantiate`. */
export function instantiate(
  state: WorldState,
  templates: Templates,
  library: PrefabLibrary,
  scene: Scene,
  options: InstantiateOptions,
): SceneInstance {
  if (!(scene instanceof Scene)) {
    const expected = 'the result of createScene(), parseScene() or `await loadScene()`';
    throw wrongArgument('The scene', expected, scene);
  }
  checkOptions('instantiate', options, ['prefabs', 'parent', 'offset', 'skipUnknown']);
  const { prefabs: given = {}, parent = NONE, skipUnknown = false } = options;
  checkLibrary('prefabs', given);
  checkBoolean('skipUnknown', skipUnknown);
  const offset = offsetOf(options);
  const { parsed } = scene;
  const find: Finder = (name, fetched) =>
    lookUp(given, 'prefabs', name) ??
    fetched ??
    scene.prefabs.get(name) ??
    lookUp(library, 'world.prefabs', name);

  const { core } = state;
  core.checkOpen();
  for (const { descriptor } of scene.definitions) state.beginWith(descriptor);
  const spawned = templates.use(() => {
    const template = templateOf(templates, parsed, find, skipUnknown);
    state.begin();
    const placement = core.scratch.allocate(abi.PLACEMENT_SIZE);
    core.setDouble(placement + abi.PLACEMENT_PARENT, state.existing(parent));
    core.f64.set(offset, (placement + abi.PLACEMENT_OFFSET) >> 3);
    core.checked.instantiate(template, placement, core.result);
    return core.handles();
  });
  state.finish();

  return {
    spawned: [...spawned],
    roots: spawned.filter((_, at) => parsed.outline.parents[at] === 0),
    entity: (name) => spawned[parsed.numberOf(name) - 1],
    despawn() {
      checkCount(arguments, 0, 'instance.despawn() for all, or world.despawn(entity)');
      despawn(state, spawned);
    },
  };
}

/** Stages flattened overrides as `stoa_part`s. A partial becomes the whole value that it makes. */
function stageOverrides(
  state: WorldState,
  template: number,
  overrides: readonly unknown[],
): number {
  const { core } = state;
  const first = core.scratch.allocate(overrides.length * abi.PART_SIZE);
  for (let at = 0; at < overrides.length; at++) {
    const part = overrides[at];
    const address = first + at * abi.PART_SIZE;
    if (!(part instanceof PartialPart)) {
      stagePart(state, address, part, overrides);
      continue;
    }
    const { id, codec, definition } = state.registry.bind(part.definition);
    codec.checkSmall(definition.name);
    const value = core.scratch.zeroed(codec.size);
    core.checked.prefab_draft(template, first, at, id, value);
    codec.write(value, part.data);
    writePart(core, address, id, value, false);
  }
  return first;
}

/** See `World.spawnPrefab`. The root takes the handle that is `reserved`, if there is one. */
export function spawnPrefab(
  state: WorldState,
  templates: Templates,
  library: PrefabLibrary,
  prefab: unknown,
  bundle: readonly unknown[],
  reserved?: Entity,
): Entity {
  const { core } = state;
  const entity = templates.use(() => {
    const checked = checkPrefab('The prefab', prefab);
    const { address } =
      templates.keptOf(checked, false) ?? templates.ofPrefab(checked, finderOf(library));
    const overrides = flatten(bundle);
    state.begin();
    const parts = stageOverrides(state, address, overrides);
    if (reserved !== undefined) {
      core.checked.spawn_prefab_reserved(reserved, address, parts, overrides.length);
      return reserved;
    }
    while (core.retries(core.exports.spawn_prefab(address, parts, overrides.length, core.result)));
    return core.double(core.result);
  });
  state.finish();
  return entity;
}
