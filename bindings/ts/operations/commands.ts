// Explicit command buffers: changes that are recorded now and made later.
import { checkFunction } from '../core/arguments.js';
import { EcsError } from '../core/errors.js';
import { checkCount, checkOnePart } from '../core/extra-arguments.js';
import * as abi from '../generated/exports.js';
import type { AnyComponent, Part } from '../schema/component.js';
import type { Entity, EntityRef } from '../schema/inference.js';
import type { ComponentRef, Parts } from '../schema/names.js';
import { CommandLog, REMOVE_RESOURCE, SET_RESOURCE } from './command-log.js';
import { checkDespawned } from './entities.js';
import { bindingOfPart, flatten } from '../state/parts.js';
import { NONE, type WorldState } from '../state/state.js';

/**
 * Changes that wait for `apply`, from `world.commands`, `world.defer` or a system's run. Components
 * and access are checked as they are recorded.
 */
export class Commands<Known extends AnyComponent = AnyComponent> {
  readonly #state: WorldState;
  #log: CommandLog;
  /** A log that has been applied, for the next turn. */
  #spare: CommandLog | undefined = undefined;
  #closed = false;

  /** @internal */
  constructor(state: WorldState) {
    this.#state = state;
    this.#log = new CommandLog(state);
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

  /** Logs a part, or for a name its descriptor, which no later registration can change. */
  #addPart(part: unknown, bundle?: readonly unknown[]): void {
    const { core } = this.#state;
    const { id, definition } = bindingOfPart(this.#state, part, bundle);
    // With no restricted system running, there is nothing to ask.
    if (core.word(core.world + abi.WORLD_RESTRICTION) !== 0) {
      core.check(core.exports.check_access(id, abi.ACCESS_WRITE));
    }
    this.#log.add(typeof part === 'string' ? definition.descriptor : part);
  }

  #openWith(bundle: readonly unknown[]): void {
    this.#checkOpen();
    const parts = flatten(bundle);
    this.#log.open();
    for (let at = 0; at < parts.length; at++) this.#addPart(parts[at], parts);
  }

  #recordOne(operation: number, entity: unknown, part: unknown): void {
    this.#log.open();
    this.#addPart(part);
    this.#log.close(operation, entity);
  }

  #descriptorOf(component: unknown): unknown {
    return this.#state.beginWith(component).definition.descriptor;
  }

  /** Records a spawn. The handle is not alive until the buffer is applied. */
  spawn(...parts: Parts<Known>[]): Entity {
    const { core } = this.#state;
    this.#openWith(parts);
    while (core.retries(core.exports.reserve(core.result)));
    const entity = core.double(core.result);
    this.#log.close(abi.OPERATION_PLACE, entity);
    return entity;
  }

  /** Records a despawn, which does nothing if the entity is dead by then. */
  despawn(entity: EntityRef): void {
    if (arguments.length > 1) checkCount(arguments, 1, 'despawn(entity), once for each');
    this.#checkOpen();
    if (typeof entity !== 'number') checkDespawned(entity);
    this.#log.open();
    this.#log.close(abi.OPERATION_DESPAWN, entity);
  }

  /** Records adding or replacing components. */
  add(entity: EntityRef, ...parts: Parts<Known>[]): void {
    this.#openWith(parts);
    this.#log.close(abi.OPERATION_EDIT, entity);
  }

  /** Records a removal, which does nothing if the component or the entity is gone by then. */
  remove(entity: EntityRef, component: ComponentRef<Known>): void {
    if (arguments.length > 2) checkCount(arguments, 2, 'remove(entity, Component), once for each');
    this.#checkOpen();
    this.#recordOne(abi.OPERATION_EDIT_IF_ALIVE, entity, this.#descriptorOf(component));
  }

  /** Records setting a resource. */
  setResource(part: Part | ComponentRef<Known>): void {
    checkOnePart(arguments, 'setResource');
    this.#checkOpen();
    this.#recordOne(SET_RESOURCE, NONE, part);
  }

  /** Records removing a resource. */
  removeResource(component: ComponentRef<Known>): void {
    checkCount(arguments, 1, 'removeResource(Component), once for each');
    this.#checkOpen();
    this.#recordOne(REMOVE_RESOURCE, NONE, this.#descriptorOf(component));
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
