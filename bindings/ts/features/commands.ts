// Explicit command buffers: changes that are recorded now and made later.
import { checkFunction } from '../core/arguments.js';
import { EcsError } from '../core/errors.js';
import { checkCount, checkOnePart } from '../core/extra-arguments.js';
import * as abi from '../generated/exports.js';
import type { AnyComponent, Part } from '../schema/component.js';
import type { Entity, EntityRef, InputOf } from '../schema/inference.js';
import type { ComponentRef, Parts, RelationRef, SchemaNamed } from '../schema/names.js';
import { Mode, normalize } from '../schema/normalize.js';
import { checkCurrent } from '../schema/registry.js';
import { CommandLog } from '../operations/command-log.js';
import { checkDespawned, despawn, isMany, listDespawned } from '../operations/despawn.js';
import { update } from '../operations/entities.js';
import { emit } from '../operations/events.js';
import { alive, keepsWorld, type ParentOptions, setParent } from '../operations/hierarchy.js';
import { checkTarget, isRelation, removeLink } from '../operations/relations.js';
import { removeResource, setResource } from '../operations/resources.js';
import { bindingOfPart, flatten } from '../state/parts.js';
import type { WorldState } from '../state/state.js';
import { type Overrides, PartialPart } from './document/partial.js';
import { checkPrefab, type Prefab } from './document/prefab.js';

/** Spawns a prefab in a buffer's world, under a handle that is reserved. */
export type PrefabSpawner = (prefab: Prefab, overrides: readonly unknown[], root: Entity) => void;

/**
 * Changes that wait for `apply`, from `world.commands`, `world.defer` or a system's run. Components
 * and access are checked as they are recorded.
 */
export class Commands<Known extends AnyComponent = AnyComponent> {
  readonly #state: WorldState;
  readonly #spawnPrefab: PrefabSpawner;
  #log: CommandLog;
  /** A log that has been applied, for the next turn. */
  #spare: CommandLog | undefined = undefined;
  #closed = false;

  /** @internal */
  constructor(state: WorldState, spawnPrefab: PrefabSpawner) {
    this.#state = state;
    this.#spawnPrefab = spawnPrefab;
    this.#log = new CommandLog(state);
  }

  /** @internal Vue wraps no object that has a tag in a proxy. */
  get [Symbol.toStringTag](): string {
    return 'Commands';
  }

  /** How many commands are waiting. */
  get length(): number {
    return this.#log.length;
  }

  /** @internal */
  close(): void {
    this.#closed = true;
  }

  #checkOpen(): void {
    this.#state.core.checkOpen();
    if (!this.#closed) return;
    throw new EcsError(
      'ECS_STATE',
      'The callback of defer has returned, so this command would never be applied. ' +
        'To record across an await, use world.commands() and apply().',
    );
  }

  /** Checks a part. For a name it gives the descriptor, which no later registration can change. */
  #checkPart(part: unknown, bundle?: readonly unknown[]): unknown {
    const { core } = this.#state;
    const { id, definition } = bindingOfPart(this.#state, part, bundle);
    // With no restricted system running, there is nothing to ask.
    if (core.word(core.world + abi.WORLD_RESTRICTION) !== 0) {
      core.check(core.exports.check_access(id, abi.ACCESS_WRITE));
    }
    return typeof part === 'string' ? definition.descriptor : part;
  }

  #checkComponent(component: unknown): unknown {
    return this.#checkPart(this.#state.beginWith(component).definition.descriptor);
  }

  #openWith(bundle: readonly unknown[]): void {
    this.#checkOpen();
    const parts = flatten(bundle);
    this.#log.open();
    for (let at = 0; at < parts.length; at++) this.#log.add(this.#checkPart(parts[at], parts));
  }

  #reserve(): Entity {
    const { core } = this.#state;
    while (core.retries(core.exports.reserve(core.result)));
    return core.double(core.result);
  }

  /** Records a spawn. The handle is not alive until the buffer is applied. */
  spawn(...parts: Parts<Known>[]): Entity {
    this.#openWith(parts);
    const entity = this.#reserve();
    this.#log.close(abi.OPERATION_PLACE, entity);
    return entity;
  }

  /** The same for a copy of a prefab, which is read when it is applied. Returns the root. */
  spawnPrefab(prefab: Prefab, ...overrides: Overrides<Known>[]): Entity {
    this.#checkOpen();
    checkPrefab('The prefab', prefab);
    const checked = flatten(overrides).map((part, _, parts) => {
      if (!(part instanceof PartialPart)) return this.#checkPart(part, parts);
      this.#checkPart(part.definition.descriptor);
      return part;
    });
    const root = this.#reserve();
    this.#log.call(() => this.#spawnPrefab(prefab, checked, root), root);
    return root;
  }

  /** Records a despawn of one entity or many, which does nothing to those that are dead by then. */
  despawn(entity: EntityRef | ArrayLike<EntityRef>): void {
    if (arguments.length > 1) checkCount(arguments, 1, 'despawn([entity, …])');
    this.#checkOpen();
    if (typeof entity !== 'number' && isMany(entity)) {
      this.#log.call(despawn.bind(undefined, this.#state, listDespawned(entity)));
      return;
    }
    if (typeof entity !== 'number') checkDespawned(entity);
    this.#log.open();
    this.#log.close(abi.OPERATION_DESPAWN, entity);
  }

  /** Records adding or replacing components. */
  add(entity: EntityRef, ...parts: Parts<Known>[]): void {
    this.#openWith(parts);
    this.#log.close(abi.OPERATION_EDIT, entity);
  }

  /** Records a change of some fields. The others keep the values that they have by then. */
  patch<const Ref extends ComponentRef<Known>>(
    entity: EntityRef,
    component: Ref,
    fields: InputOf<SchemaNamed<Known, Ref>>,
  ): void {
    if (arguments.length > 3) checkCount(arguments, 3, 'patch(entity, Component, fields)');
    this.#checkOpen();
    const binding = this.#state.registry.resolve(this.#checkComponent(component));
    const { codec, definition } = binding;
    codec.checkSmall(definition.name);
    const data = normalize(codec.node, fields, Mode.Patch, definition.name);
    this.#log.call(() => {
      checkCurrent(binding);
      update(this.#state, entity, binding, codec, 0, data);
    });
  }

  /** Records a removal, which does nothing if the component or the entity is gone by then. */
  remove(entity: EntityRef, component: ComponentRef<Known>): void;
  /** The same for the link to a target or, without one, for every link. */
  remove(source: EntityRef, relation: RelationRef<Known>, target?: EntityRef): void;
  remove(entity: EntityRef, component: unknown, target?: unknown): void {
    this.#checkOpen();
    const descriptor = this.#checkComponent(component);
    if (target !== undefined && isRelation(this.#state, descriptor)) {
      checkCount(arguments, 3, 'remove(source, Relation, target)');
      this.#removeLink(entity, descriptor, target);
      return;
    }
    if (arguments.length > 2) checkCount(arguments, 2, 'remove(entity, Component), once for each');
    this.#log.open();
    this.#log.add(descriptor);
    this.#log.close(abi.OPERATION_EDIT_IF_ALIVE, entity);
  }

  #removeLink(source: unknown, relation: unknown, target: unknown): void {
    const state = this.#state;
    checkTarget(target);
    this.#log.call(() => alive(state, source) && removeLink(state, source, relation, target));
  }

  /** Records a change of parent. With `keepWorld`, the child stays where it is by then. */
  setParent(child: EntityRef, parent: EntityRef, options?: ParentOptions): void {
    const keepWorld = arguments.length > 2 && keepsWorld(arguments, options);
    this.#checkOpen();
    this.#log.call(() => setParent(this.#state, child, parent, keepWorld));
  }

  /** Records emitting an event. */
  emit(part: Part | ComponentRef<Known>): void {
    checkOnePart(arguments, 'emit');
    this.#checkOpen();
    const checked = this.#checkPart(part);
    this.#log.call(() => emit(this.#state, checked));
  }

  /** Records setting a resource. */
  setResource(part: Part | ComponentRef<Known>): void {
    checkOnePart(arguments, 'setResource');
    this.#checkOpen();
    const checked = this.#checkPart(part);
    this.#log.call(() => setResource(this.#state, checked));
  }

  /** Records removing a resource. */
  removeResource(component: ComponentRef<Known>): void {
    checkCount(arguments, 1, 'removeResource(Component), once for each');
    this.#checkOpen();
    const descriptor = this.#checkComponent(component);
    this.#log.call(() => removeResource(this.#state, descriptor));
  }

  /** Runs the commands in order and empties the buffer. A failure is thrown after the rest ran. */
  apply(): void {
    this.#state.core.checkOpen();
    if (this.length === 0) return;
    // Subscriptions may record into this buffer, or apply it, while these run.
    const log = this.#log;
    this.#log = this.#spare ?? new CommandLog(this.#state);
    this.#spare = undefined;
    const failures = log.apply();
    if (failures.length > 0) log.unreserve();
    log.clear();
    this.#spare = log;
    if (failures.length > 0) throw failures[0];
  }

  /** Empties the buffer without running it, and gives up the handles it reserved. */
  discard(): void {
    this.#log.unreserve();
    this.#log.clear();
  }
}

/** See `World.defer`. */
export function defer<Known extends AnyComponent, Result>(
  commands: Commands<Known>,
  record: (commands: Commands<Known>) => Result,
): Result {
  checkFunction('The argument of defer', record);
  let result;
  try {
    result = record(commands);
  } catch (error) {
    commands.discard();
    throw error;
  } finally {
    commands.close();
  }
  commands.apply();
  return result;
}
