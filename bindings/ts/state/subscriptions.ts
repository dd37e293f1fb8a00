// Calls the functions that subscribed to views, for each notice that the core has queued.
import { checkArray, checkOptions } from '../core/arguments.js';
import type { Core } from '../core/core.js';
import { wrongArgument } from '../core/errors.js';
import { Chore } from '../core/scratch.js';
import * as abi from '../generated/exports.js';
import type { Codec } from '../schema/codec.js';

/** Why an entity entered a view. `add` is any edit that began the match. */
export type EnterReason = 'spawn' | 'add' | 'restore';

/** The options of `onEnter`. */
export interface EnterOptions {
  /** Fires only for these. An entity that a clone, a prefab or a file makes counts as `spawn`. */
  reasons?: readonly EnterReason[];
}

/** Why an entity left a view. `remove` is any edit that ended the match. */
export type ExitReason = 'despawn' | 'remove' | 'clear' | 'restore';

/** The options of `onExit`. */
export interface ExitOptions {
  /** Fires only for these. Disposing of the world counts as `clear`. */
  reasons?: readonly ExitReason[];
}

const ENTER_REASONS = new Map<unknown, number>([
  ['spawn', abi.ON_ENTER_SPAWN],
  ['add', abi.ON_ENTER_ADD],
  ['restore', abi.ON_ENTER_RESTORE],
]);

const EXIT_REASONS = new Map<unknown, number>([
  ['despawn', abi.ON_DESPAWN],
  ['remove', abi.ON_REMOVE],
  ['clear', abi.ON_CLEAR],
  ['restore', abi.ON_RESTORE],
]);

function flagsOf(reasons: readonly unknown[], known: ReadonlyMap<unknown, number>): number {
  checkArray('reasons', reasons);
  let events = 0;
  for (const reason of reasons) {
    const event = known.get(reason);
    if (!event) throw wrongArgument('A reason', `one of ${[...known.keys()].join(', ')}`, reason);
    events |= event;
  }
  return events;
}

/** The core's flags for the options of `onEnter`. */
export function enterEvents(options: EnterOptions): number {
  checkOptions('onEnter', options, ['reasons']);
  return options.reasons === undefined ? abi.ON_ENTER : flagsOf(options.reasons, ENTER_REASONS);
}

/** The core's flags for the options of `onExit`. */
export function exitEvents(options: ExitOptions): number {
  checkOptions('onExit', options, ['reasons']);
  return options.reasons === undefined ? abi.ON_EXIT : flagsOf(options.reasons, EXIT_REASONS);
}

type Listener = (entity: number, ...values: unknown[]) => unknown;

interface Subscription {
  readonly listener: Listener;
  /** Of the cells that follow each of its notices. */
  readonly codecs: readonly Codec[];
}

/** The subscriptions of one world. */
export class Subscriptions {
  /** Whether there are any. */
  active = false;
  private readonly byId = new Map<number, Subscription>();
  private delivering = false;

  constructor(private readonly core: Core) {}

  /** Subscribes, and returns the function that ends the subscription. */
  add(view: number, events: number, listener: Listener, codecs: readonly Codec[]): () => void {
    const { core } = this;
    core.checked.subscribe(view, events, core.result);
    const id = core.word(core.result);
    this.byId.set(id, { listener, codecs });
    this.active = true;
    core.scratch.chores |= Chore.Settle;
    return () => {
      if (this.byId.delete(id)) core.exports.unsubscribe(id);
      this.active = this.byId.size > 0;
    };
  }

  /**
   * Delivers every queued notice, and returns what the listeners threw, if anything. Changes that
   * listeners make join the end of the same queue: each subscription sees transitions in the order
   * they happened, and a chain of any length needs no stack.
   */
  deliver(evenIfDelivering = false): unknown[] | undefined {
    const { core } = this;
    const wasDelivering = this.delivering;
    if (wasDelivering && !evenIfDelivering) return undefined;
    if (core.word(core.world + abi.WORLD_NOTICE_BYTES) === 0) return undefined;
    this.delivering = true;
    // A listener is not the code of the system that set it off.
    core.exports.suspend_access(1);
    let failures: unknown[] | undefined;
    for (let notice; !core.disposed && (notice = core.exports.next_notice()) !== 0;) {
      try {
        this.notify(notice);
      } catch (error) {
        (failures ??= []).push(error);
      }
    }
    if (!core.disposed) core.exports.suspend_access(0);
    this.delivering = wasDelivering;
    return failures;
  }

  private notify(notice: number): void {
    const { core } = this;
    const id = core.word(notice + abi.NOTICE_SUBSCRIPTION);
    const { listener, codecs } = this.byId.get(id) as Subscription;
    const entity = core.double(notice + abi.NOTICE_ENTITY);
    const values = [];
    let cell = notice + abi.NOTICE_CELLS;
    for (const codec of codecs) {
      const held = core.word(cell + abi.CELL_HELD) !== 0;
      values.push(held ? codec.read(cell + abi.CELL_VALUE) : undefined);
      cell += core.word(cell + abi.CELL_SIZE);
    }
    listener(entity, ...values);
  }

  /** Forgets every subscription. */
  clear(): void {
    this.byId.clear();
    this.active = false;
  }
}
