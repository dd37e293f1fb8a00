// Stores: frozen copies for a user interface, and the subscribers who hear when they differ.
import { checkFunction } from '../core/arguments.js';
import type { Core } from '../core/core.js';
import { Chore } from '../core/scratch.js';
import * as abi from '../generated/exports.js';
import type { Registry } from '../schema/registry.js';
import type { ResourceLoan } from './loan.js';

/** Something that is watched, in the form that Svelte and `useSyncExternalStore` take. */
export interface Store<Value> {
  /** The current value, frozen. It is the same object until the value differs. */
  readonly get: () => Value;
  /**
   * Calls `listener` now, and after each change: once at the end of a step, or in a microtask
   * between steps. Returns the function that unsubscribes.
   */
  readonly subscribe: (listener: (value: Value) => unknown) => () => void;
}

/** What stores need from their world. */
interface Host {
  readonly core: Core;
  readonly registry: Registry;
  readonly loans: ReadonlyMap<number, ResourceLoan>;
  readonly finalizer: FinalizationRegistry<() => void>;
}

/** One of a list that listeners may change while it is gone through. */
interface Subscriber {
  /** Undefined once it has unsubscribed. */
  listener: ((value: unknown) => unknown) | undefined;
  /** The version that it heard last. Equal numbers may have had another between them. */
  heard: number;
  previous: Subscriber | undefined;
  next: Subscriber | undefined;
}

const NO_ENTITIES = /* @__PURE__ */ Object.freeze([]);

/** The state behind one store. */
class Watcher {
  private first: Subscriber | undefined = undefined;
  private last: Subscriber | undefined = undefined;
  /** See `Stores.follow`. */
  private label = 0;
  readonly store: Store<unknown>;
  private readonly core: Core;
  /** The address of the `stoa_watched`. */
  private readonly copy: number;
  private readonly empty: unknown;
  private value: unknown;
  private version = 0;

  constructor(
    private readonly stores: Stores,
    private readonly address: number,
    private readonly kind: number,
    private readonly component: number,
  ) {
    this.core = stores.host.core;
    this.copy = this.core.exports.watcher_copy(address);
    const none = kind === abi.WATCH_COUNT ? 0 : NO_ENTITIES;
    this.value = this.empty = kind < abi.WATCH_CHILDREN ? undefined : none;
    this.store = Object.freeze({ get: this.get.bind(this), subscribe: this.subscribe.bind(this) });
  }

  private get(): unknown {
    const { core } = this;
    if (!core.disposed) {
      if (this.kind === abi.WATCH_RESOURCE) this.stores.host.loans.get(this.component)?.pull();
      while (core.retries(core.exports.watcher_update(this.address)));
    }
    return this.current();
  }

  /** The value of the core's copy. */
  private current(): unknown {
    const { core } = this;
    if (core.disposed) {
      if (this.value !== this.empty) this.version++;
      return (this.value = this.empty);
    }
    const version = core.word(this.copy + abi.WATCHED_VERSION);
    if (version !== this.version) {
      this.value = this.read(this.copy + abi.WATCHED_LIST);
      this.version = version;
    }
    return this.value;
  }

  private read(list: number): unknown {
    const { core, kind } = this;
    if (core.word(list + abi.LIST_COUNT) === 0) return this.empty;
    const items = core.word(list + abi.LIST_ITEMS);
    if (kind < abi.WATCH_CHILDREN) {
      return this.stores.host.registry.at(this.component).codec.read(items, true);
    }
    return kind === abi.WATCH_COUNT ? core.word(items) : Object.freeze(core.handles(list));
  }

  private subscribe(listener: (value: unknown) => unknown): () => void {
    checkFunction('The listener of subscribe', listener);
    const value = this.get();
    const { last } = this;
    const subscriber: Subscriber = {
      listener,
      heard: this.version,
      previous: last,
      next: undefined,
    };
    if (last) {
      last.next = subscriber;
    } else {
      this.label = this.stores.follow(this, this.address);
      this.first = subscriber;
    }
    this.last = subscriber;
    const unsubscribe = () => {
      if (subscriber.listener) this.unsubscribe(subscriber);
    };
    try {
      listener(value);
    } catch (error) {
      // The caller is given no way to do so.
      unsubscribe();
      throw error;
    }
    return unsubscribe;
  }

  private unsubscribe(subscriber: Subscriber): void {
    const { previous, next } = subscriber;
    subscriber.listener = undefined;
    if (previous) previous.next = next;
    else this.first = next;
    if (next) next.previous = previous;
    else this.last = previous;
    if (!this.first) this.stores.unfollow(this.label, this.address);
  }

  /** Calls the subscribers that are behind, and adds what they throw to `failures`. */
  tell(failures: unknown[]): void {
    for (let subscriber = this.first; subscriber; subscriber = subscriber.next) {
      const value = this.current();
      if (subscriber.heard === this.version) continue;
      subscriber.heard = this.version;
      const { listener } = subscriber;
      try {
        listener?.(value);
      } catch (error) {
        failures.push(error);
      }
    }
  }
}

/** The stores of one world. Each thing has one, which lasts while it is held or subscribed to. */
export class Stores {
  private readonly byTarget = new Map<string, WeakRef<Watcher>>();
  /** Those that have subscribers, by label. No label is 0. */
  private readonly followed: (Watcher | undefined)[] = [undefined];
  private readonly vacantLabels: number[] = [];
  private isQueued = false;

  constructor(readonly host: Host) {}

  /** The store of an `abi.WATCH_` kind. `subject` is a component's id or a view's address. */
  find(kind: number, subject: number, entity?: unknown): Store<never> {
    const { core, finalizer } = this.host;
    core.checkOpen();
    const key = typeof entity === 'string' ? entity : '';
    const handle = typeof entity === 'number' ? entity : 0;
    const name = `${kind} ${subject} ${handle} ${key}`;
    let watcher = this.byTarget.get(name)?.deref();
    if (watcher === undefined) {
      const address = core.pastTheCap(() => create(core, kind, subject, handle, key));
      watcher = new Watcher(this, address, kind, subject);
      this.byTarget.set(name, new WeakRef(watcher));
      finalizer.register(watcher, this.destroyer(name, address));
    }
    core.scratch.release();
    return watcher.store as Store<never>;
  }

  /** Made apart from the watcher, so that the closure does not keep it alive. */
  private destroyer(name: string, address: number): () => void {
    return () => {
      if (!this.byTarget.get(name)?.deref()) this.byTarget.delete(name);
      this.host.core.exports.watcher_destroy(address);
    };
  }

  private get hasSubscribers(): boolean {
    return this.followed.length > this.vacantLabels.length + 1;
  }

  /** Starts looking at a watcher after each change, and returns the label that the core has for it. */
  follow(watcher: Watcher, address: number): number {
    const { core } = this.host;
    const label = this.vacantLabels.at(-1) ?? this.followed.length;
    if (!core.disposed) core.checked.watcher_follow(address, label);
    // While others are followed the flag is set already, or else a change waits to be told.
    if (!this.hasSubscribers) core.scratch.chores |= Chore.Watch;
    this.vacantLabels.pop();
    this.followed[label] = watcher;
    return label;
  }

  /** Stops doing so. */
  unfollow(label: number, address: number): void {
    const { core } = this.host;
    if (!core.disposed) core.exports.watcher_follow(address, 0);
    this.followed[label] = undefined;
    this.vacantLabels.push(label);
  }

  /** After a `redefine`, which a listener may call: a `tell` under way must find no old copy. */
  refresh(): void {
    for (const watcher of this.followed) watcher?.store.get();
  }

  /** Takes note that the world may have changed. Only the first call after a `tell` does anything. */
  touch(): void {
    const { scratch } = this.host.core;
    if ((scratch.chores & Chore.Watch) === 0) return;
    scratch.chores &= ~Chore.Watch;
    if (this.isQueued) return;
    this.isQueued = true;
    queueMicrotask(() => {
      this.isQueued = false;
      const failures = this.tell(undefined);
      if (failures !== undefined) throw failures[0];
    });
  }

  /** Calls the subscribers of all that differs. Returns earlier failures and theirs, if any. */
  tell(earlier: unknown[] | undefined): unknown[] | undefined {
    const { core } = this.host;
    if (!this.hasSubscribers || core.scratch.chores & Chore.Watch) return earlier;
    core.scratch.chores |= Chore.Watch;
    const failures = earlier ?? [];
    for (const watcher of core.disposed ? this.followed : this.poll()) watcher?.tell(failures);
    return failures.length > 0 ? failures : undefined;
  }

  /** The watchers that have changed. */
  private poll(): (Watcher | undefined)[] {
    const { core } = this.host;
    core.checked.watchers_poll(core.result);
    const first = core.word(core.result + abi.LIST_ITEMS) >> 2;
    const changed = new Array<Watcher | undefined>(core.word(core.result + abi.LIST_COUNT));
    for (let at = 0; at < changed.length; at++) changed[at] = this.followed[core.i32[first + at]];
    return changed;
  }
}

function create(core: Core, kind: number, subject: number, handle: number, key: string): number {
  const { scratch } = core;
  scratch.begin();
  const target = scratch.allocate(abi.WATCH_TARGET_SIZE);
  core.setDouble(target + abi.WATCH_TARGET_ENTITY, handle);
  core.setWord(target + abi.WATCH_TARGET_KEY, scratch.textRef(abi.TYPE_STRING, key));
  core.setWord(target + abi.WATCH_TARGET_KIND, kind);
  core.setWord(target + abi.WATCH_TARGET_COMPONENT, subject);
  core.setWord(target + abi.WATCH_TARGET_VIEW, subject);
  core.checked.watcher_create(target, core.result);
  return core.word(core.result);
}
