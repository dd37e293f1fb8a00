// Explicit command buffers: changes that are recorded now and made later.
import { checkFunction } from '../core/arguments.js';
import { EcsError } from '../core/errors.js';
import * as abi from '../generated/exports.js';
import type { AnyComponent, Part } from '../schema/component.js';
import type { Entity, EntityRef } from '../schema/inference.js';
import type { ComponentRef, Parts } from '../schema/names.js';
import { CommandLog, REMOVE_RESOURCE, SET_RESOURCE } from './command-log.js';
import { bindingOfPart, flatten } from '../state/parts.js';
import { NONE, type WorldState } from '../state/state.js';

/**
 * Changes that wait for `apply`, from `world.commands`, `world.defer` or a system's run. Components
 * and access are checked as they are recorded.
 */
export class Commands<Known extends AnyComponent = AnyComponent> {
  readonly #state: WorldState;
  #log: CommandLog;
  #closed = false;

  /** @internal */
  constructor(state: WorldState) {
    this.#state = state;
    this.#log = new CommandLog(state);
  }

  /** How many commands are waiting. */
  get length(): number {
    return this.#log.operations.length;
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

  /** Logs a part, or for a name its descriptor, which no later registration can change. */
  #push(part: unknown, bundle?: readonly unknown[]): void {
    const state = this.#state;
    state.begin();
    const { id, definition } = bindingOfPart(state, part, bundle);
    state.core.check(state.core.exports.check_access(id, abi.ACCESS_WRITE));
    this.#log.parts.push(typeof part === 'string' ? definition.descriptor : part);
  }

  /** Records a command with parts, or nothing of it. A spawn gets its handle once they are checked. */
  #recordBundle(operation: number, entity: unknown, bundle: readonly unknown[]): void {
    this.#checkOpen();
    const { core } = this.#state;
    const parts = flatten(bundle);
    const isSpawn = operation === abi.OPERATION_PLACE;
    try {
      for (let at = 0; at < parts.length; at++) this.#push(parts[at], parts);
      while (isSpawn && core.retries(core.exports.reserve(core.result)));
    } catch (error) {
      this.#log.abandon();
      throw error;
    }
    this.#log.record(operation, isSpawn ? core.double(core.result) : entity);
  }

  #recordRemoval(operation: number, entity: unknown, component: unknown): void {
    this.#checkOpen();
    this.#push(this.#state.beginWith(component).definition.descriptor);
    this.#log.record(operation, entity);
  }

  /** Records a spawn. The handle is not alive until the buffer is applied. */
  spawn(...parts: Parts<Known>[]): Entity {
    this.#recordBundle(abi.OPERATION_PLACE, undefined, parts);
    return this.#log.entities[this.length - 1] as Entity;
  }

  /** Records a despawn, which does nothing if the entity is dead by then. */
  despawn(entity: EntityRef): void {
    this.#checkOpen();
    this.#log.record(abi.OPERATION_DESPAWN, entity);
  }

  /** Records adding or replacing components. */
  add(entity: EntityRef, ...parts: Parts<Known>[]): void {
    this.#recordBundle(abi.OPERATION_EDIT, entity, parts);
  }

  /** Records a removal, which does nothing if the component or the entity is gone by then. */
  remove(entity: EntityRef, component: ComponentRef<Known>): void {
    this.#recordRemoval(abi.OPERATION_EDIT_IF_ALIVE, entity, component);
  }

  /** Records setting a resource. */
  setResource(part: Part | ComponentRef<Known>): void {
    this.#checkOpen();
    this.#push(part);
    this.#log.record(SET_RESOURCE, NONE);
  }

  /** Records removing a resource. */
  removeResource(component: ComponentRef<Known>): void {
    this.#recordRemoval(REMOVE_RESOURCE, NONE, component);
  }

  /** Runs the commands in order and empties the buffer. A failure is thrown after the rest ran. */
  apply(): void {
    this.#state.core.checkOpen();
    if (this.length === 0) return;
    // Subscriptions may record into this buffer, or apply it, while these run.
    const log = this.#take();
    const failures = log.apply();
    if (failures.length > 0) {
      log.unreserve();
      throw failures[0];
    }
  }

  /** Empties the buffer without running it, and gives up the handles it reserved. */
  discard(): void {
    this.#take().unreserve();
  }

  #take(): CommandLog {
    const log = this.#log;
    this.#log = new CommandLog(this.#state);
    return log;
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
