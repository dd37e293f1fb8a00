// Explicit command buffers: changes that are recorded now and made later.
import { checkFunction } from '../core/arguments.js';
import { EcsError } from '../core/errors.js';
import { ACCESS_WRITE } from '../generated/exports.js';
import type { AnyComponent, Part } from '../schema/component.js';
import type { Entity, EntityRef } from '../schema/inference.js';
import type { ComponentRef, Parts } from '../schema/names.js';
import { add, despawn, remove } from './entities.js';
import { bindingOfPart, flatten, stageParts } from '../state/parts.js';
import { removeResource, setResource } from './singletons.js';
import type { WorldState } from '../state/state.js';

/**
 * Changes that wait for `apply`, from `world.commands`, `world.defer` or a system's run. Components
 * and access are checked as they are recorded.
 */
export class Commands<Known extends AnyComponent = AnyComponent> {
  readonly #state: WorldState;
  #recorded: (() => void)[] = [];
  #reserved: Entity[] = [];
  #closed = false;

  /** @internal */
  constructor(state: WorldState) {
    this.#state = state;
  }

  /** How many commands are waiting. */
  get length(): number {
    return this.#recorded.length;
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

  /** Returns the part, or for a name its descriptor, which no later registration can change. */
  #checkPart(part: unknown, bundle?: readonly unknown[]): unknown {
    const state = this.#state;
    state.begin();
    const { id, definition } = bindingOfPart(state, part, bundle);
    state.core.checked.check_access(id, ACCESS_WRITE);
    return typeof part === 'string' ? definition.descriptor : part;
  }

  #checkComponent(component: unknown): unknown {
    return this.#checkPart(this.#state.beginWith(component).definition.descriptor);
  }

  /** Records a spawn. The handle is not alive until the buffer is applied. */
  spawn(...parts: Parts<Known>[]): Entity {
    this.#checkOpen();
    const state = this.#state;
    const { core } = state;
    const checked = flatten(parts).map((part) => this.#checkPart(part, parts));
    core.checked.reserve(core.result);
    const entity = core.double(core.result);
    this.#reserved.push(entity);
    this.#recorded.push(() => {
      state.begin();
      core.checked.spawn_reserved(entity, stageParts(state, checked), checked.length);
      state.finish();
    });
    return entity;
  }

  /** Records a despawn, which does nothing if the entity is dead by then. */
  despawn(entity: EntityRef): void {
    this.#checkOpen();
    this.#recorded.push(() => despawn(this.#state, entity));
  }

  /** Records adding or replacing components. */
  add(entity: EntityRef, ...parts: Parts<Known>[]): void {
    this.#checkOpen();
    const checked = flatten(parts).map((part) => this.#checkPart(part, parts));
    this.#recorded.push(() => {
      add(this.#state, entity, checked);
    });
  }

  /** Records a removal, which does nothing if the component or the entity is gone by then. */
  remove(entity: EntityRef, component: ComponentRef<Known>): void {
    this.#checkOpen();
    const state = this.#state;
    const checked = this.#checkComponent(component);
    this.#recorded.push(() => {
      state.begin();
      if (state.core.exports.alive(state.entity(entity))) remove(state, entity, checked);
    });
  }

  /** Records setting a resource. */
  setResource(part: Part | ComponentRef<Known>): void {
    this.#checkOpen();
    const checked = this.#checkPart(part);
    this.#recorded.push(() => {
      setResource(this.#state, checked);
    });
  }

  /** Records removing a resource. */
  removeResource(component: ComponentRef<Known>): void {
    this.#checkOpen();
    const checked = this.#checkComponent(component);
    this.#recorded.push(() => removeResource(this.#state, checked));
  }

  /** Runs the commands in order and empties the buffer. A failure is thrown after the rest ran. */
  apply(): void {
    this.#state.core.checkOpen();
    if (this.#recorded.length === 0) return;
    // Subscriptions may record into this buffer, or apply it, while these run.
    const recorded = this.#recorded;
    const reserved = this.#reserved;
    this.#recorded = [];
    this.#reserved = [];
    const failures = [];
    for (const command of recorded) {
      try {
        command();
      } catch (error) {
        failures.push(error);
      }
    }
    if (failures.length > 0) {
      this.#unreserve(reserved);
      throw failures[0];
    }
  }

  /** Empties the buffer without running it, and gives up the handles it reserved. */
  discard(): void {
    this.#unreserve(this.#reserved);
    this.#recorded = [];
    this.#reserved = [];
  }

  /** The core ignores the handles that have been spawned. */
  #unreserve(entities: readonly Entity[]): void {
    const { core } = this.#state;
    if (core.disposed) return;
    for (let at = entities.length - 1; at >= 0; at--) core.exports.unreserve(entities[at]);
  }
}

/** See `World.defer`. */
export function defer<Known extends AnyComponent, Result>(
  state: WorldState,
  record: (commands: Commands<Known>) => Result,
): Result {
  state.core.checkOpen();
  checkFunction('The argument of defer', record);
  const commands = new Commands<Known>(state);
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
