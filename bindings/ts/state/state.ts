// What the features of one world share: its core, its components, and the end of each call.
import { Core, type CoreOptions } from '../core/core.js';
import { Chore } from '../core/scratch.js';
import { encodeText, mostBytes } from '../core/text.js';
import { describe, EcsError } from '../core/errors.js';
import type { Link } from './link.js';
import type { ResourceLoan } from './loan.js';
import type { CodecHost } from '../schema/codec.js';
import { FrozenCopies } from '../schema/frozen.js';
import { HostObjects } from '../schema/objects.js';
import { type Binding, Registry, type Resolver } from '../schema/registry.js';
import { Stores } from './stores.js';
import { Subscriptions } from './subscriptions.js';
import { Tables } from './tables.js';
import { claimWorldId } from './world-ids.js';

/** The entity that is no entity: the default of an entity field, and the parent of a root. */
export const NONE = 0;

/**
 * An operation goes: check and normalize the user's values (which may run their getters), then
 * resolve and stage, call the core, copy the results out, and `finish`. One that stages much calls
 * `begin` first.
 */
export class WorldState implements CodecHost {
  /** The id that the world was created with. */
  readonly id: number;
  readonly core: Core;
  readonly objects: HostObjects;
  readonly frozen: FrozenCopies;
  readonly registry: Registry;
  readonly tables: Tables;
  readonly subscriptions: Subscriptions;
  readonly stores: Stores = new Stores(this);
  /** Those of the kernels that are in use, by address. */
  readonly links = new Map<number, Link>();
  /** The resources that are lent, by component. */
  readonly loans = new Map<number, ResourceLoan>();

  /** While a `set` is staged: the handle that it will give a new key. */
  foresee: ((key: string) => number | undefined) | undefined = undefined;

  readonly resolve: Resolver = (reference) => this.registry.resolve(reference);

  /** Frees things in the core once their owners in JavaScript have been collected. */
  readonly finalizer = new FinalizationRegistry<() => void>((free) => {
    if (!this.core.disposed) free();
  });

  constructor(options: CoreOptions) {
    this.id = options.id ?? claimWorldId(this);
    this.core = new Core({ ...options, id: this.id });
    this.frozen = new FrozenCopies(this.core);
    this.objects = new HostObjects(this.core, this.frozen);
    this.registry = new Registry(this);
    this.tables = new Tables(this.core);
    this.subscriptions = new Subscriptions(this.core);
    this.core.listener = this.tables;
    options.sharing?.begin(this.core, this.links);
  }

  /** Starts staging a call. */
  begin(): void {
    this.core.scratch.begin();
  }

  /** Starts staging a call about one component, and resolves it. */
  beginWith(reference: unknown): Binding {
    this.core.scratch.begin();
    return this.registry.resolve(reference);
  }

  /** Ends a call: frees what it staged, and runs the subscriptions that it set off. */
  finish(): void {
    if (this.core.scratch.chores !== 0) this.settle();
  }

  private settle(): void {
    this.core.scratch.release();
    this.stores.touch();
    const failures = this.subscriptions.deliver();
    if (this.objects.size > 0) this.objects.collect();
    if (!this.subscriptions.active && this.objects.size === 0) {
      this.core.scratch.chores &= ~Chore.Settle;
    }
    if (failures !== undefined) throw failures[0];
  }

  /** Ends a call that may have changed the world even though it failed, such as a flush. */
  finishWith(status: number): void {
    if (status === 0) {
      this.finish();
      return;
    }
    const error = this.core.errorOf(status);
    this.core.scratch.release();
    this.stores.touch();
    // The call's own failure came first, so it is the one that is thrown.
    this.subscriptions.deliver();
    throw error;
  }

  /** The handle for a handle or a key. For anything else, a number that is never alive. */
  entity(reference: unknown): number {
    if (typeof reference === 'number') return reference;
    return typeof reference === 'string' ? this.find(reference) : NaN;
  }

  /** The same where the entity must exist, so that an unknown key is named in the error. */
  existing(reference: unknown): number {
    return typeof reference === 'number' ? reference : this.existingByKey(reference);
  }

  private existingByKey(reference: unknown): number {
    if (typeof reference === 'string') return this.keyed(reference);
    this.core.checkOpen();
    throw new EcsError(
      'ECS_DEAD_ENTITY',
      `An entity must be a handle or a key, not ${describe(reference)}.`,
    );
  }

  /** The handle of a key that must be in use, or be made by the `set` under way. */
  keyed(key: string): number {
    let entity = this.find(key);
    if (this.foresee && !this.core.exports.alive(entity)) entity = this.foresee(key) ?? entity;
    if (entity !== NONE) return entity;
    throw new EcsError(
      'ECS_DEAD_ENTITY',
      `No entity has the key ${describe(key)}. Create it with set() first.`,
    );
  }

  private find(key: string): number {
    const { core } = this;
    const address = core.scratch.peek(mostBytes(key));
    return core.exports.entity_of(address, encodeText(key, core.u8, address));
  }
}
