// Views: the fast path to the entities that match some terms.
import { checkFunction } from '../core/arguments.js';
import { checkCount, checkExact } from '../core/extra-arguments.js';
import * as abi from '../generated/exports.js';
import type { Codec } from '../schema/codec.js';
import type { AnyComponent } from '../schema/component.js';
import type { Entity, EntityRef, FieldPath } from '../schema/inference.js';
import type { ComponentRef, Parts, SchemaNamed } from '../schema/names.js';
import { writeMatrices } from '../operations/matrices.js';
import { putBundle, putCommand, putHead } from '../state/stream.js';
import { NONE, type WorldState } from '../state/state.js';
import type { Store } from '../state/stores.js';
import { ChangeReader } from './changes.js';
import type { Chunk } from './chunk.js';
import {
  enterEvents,
  type EnterOptions,
  exitEvents,
  type ExitOptions,
} from '../state/subscriptions.js';
import { type ResolvedTerm, resolveTerms, stageTerms } from '../schema/terms.js';
import { sorted, type SortOptions } from './order.js';
import type { DataArguments } from './view-types.js';
import { Walker } from './walker.js';

type Callback = (...values: unknown[]) => unknown;

/** The entities that match some terms. Changing the world during a walk is always safe. */
export class View<
  Known extends AnyComponent = AnyComponent,
  Terms extends readonly unknown[] = readonly unknown[],
> {
  /** @internal */
  readonly state: WorldState;
  /** @internal */
  readonly address: number;
  /** @internal */
  walker!: Walker;
  readonly #terms: readonly ResolvedTerm[];
  /** Of the data terms. Subscriptions share this array. */
  readonly #codecs: Codec[] = [];

  /** @internal */
  constructor(state: WorldState, terms: readonly ResolvedTerm[]) {
    const { core } = state;
    core.checked.view_of(stageTerms(core, terms), terms.length, core.result);
    this.state = state;
    this.address = core.word(core.result);
    this.#terms = terms;
    View.bind(this as View);
    core.scratch.release();
  }

  /** @internal Gives a view the present types of its components. */
  static bind(view: View): void {
    const { state } = view;
    const data = view.#terms.flatMap(({ kind, binding: first }) => {
      if (!first || kind > abi.TERM_OPTIONAL_READ) return [];
      const binding = state.registry.at(first.id);
      if (binding.codec.kind === abi.KIND_TAG) return [];
      return { binding, readOnly: kind === abi.TERM_READ || kind === abi.TERM_OPTIONAL_READ };
    });
    view.#codecs.splice(0, Infinity, ...data.map(({ binding }) => binding.codec));
    view.walker = new Walker(state, view.address, data);
  }

  /** @internal Vue wraps no object that has a tag in a proxy. */
  get [Symbol.toStringTag](): string {
    return 'View';
  }

  /**
   * Calls back for each entity, with a cursor for each data term. Cursors read and write in place,
   * and are valid only in the call. Structural changes wait for the end. Return `STOP` to stop.
   */
  each(
    callback: (entity: Entity, ...cursors: DataArguments<Known, Terms, 'cursor'>) => unknown,
  ): void {
    checkCount(arguments, 1, 'each(callback)');
    this.walker.each(callback as Callback);
  }

  /**
   * Calls back for each non-empty table, with the columns of each data term, valid only in the
   * call. Loop up to `chunk.count`. Structural changes wait for the end. Return `STOP` to stop.
   */
  chunks(
    callback: (chunk: Chunk, ...columns: DataArguments<Known, Terms, 'columns'>) => unknown,
  ): void {
    checkCount(arguments, 1, 'chunks(callback)');
    this.walker.chunks(callback as Callback);
  }

  /** How many entities match. */
  get count(): number {
    const { core } = this.state;
    core.check(core.exports.view_count(this.address, core.result));
    return core.word(core.result);
  }

  /** The first entity in walk order. */
  first(): Entity | undefined {
    checkCount(arguments, 0, 'world.view(A, B).first()');
    const { core } = this.state;
    core.check(core.exports.view_first(this.address, core.result));
    const entity = core.double(core.result);
    return entity === NONE ? undefined : entity;
  }

  /** Whether an entity matches. */
  matches(entity: EntityRef): boolean {
    if (arguments.length > 1) checkCount(arguments, 1, 'matches(entity)');
    const { state } = this;
    const { core } = state;
    state.begin();
    // Looking a key up may move the world, and `exports` with it.
    const handle = state.entity(entity);
    core.scratch.release();
    core.check(core.exports.view_matches(this.address, handle, core.result));
    return core.u8[core.result] !== 0;
  }

  /** Goes over a copy of the handles, skipping those that die meanwhile. This is not a walk. */
  *[Symbol.iterator](): Iterator<Entity> {
    const { core } = this.state;
    core.checked.view_entities(this.address, core.result);
    for (const entity of core.packedHandles()) {
      if (core.exports.alive(entity)) yield entity;
    }
  }

  /**
   * The entities in the order of a number, bool or enum field, such as `y` or `position.y`. Ties are
   * in slot order. NaNs, and entities that lack the component, come last.
   */
  sorted<const Ref extends ComponentRef<Known>>(
    component: Ref,
    path: FieldPath<SchemaNamed<Known, Ref>>,
    options: SortOptions = {},
  ): Entity[] {
    checkCount(arguments, 3, 'sorted(Component, "position.y", { descending })');
    return sorted(this.state, this.address, component, path, options);
  }

  /** The entities in a random order, which takes one draw of the world's seeded sequence. */
  shuffled(): Entity[] {
    checkExact(arguments, 0, 'shuffled(), with the seed in createWorld or reset');
    const { core } = this.state;
    core.checked.view_shuffled(this.address, core.result);
    return core.handles();
  }

  /** Adds or replaces components on every entity, a table at a time. */
  add(...parts: Parts<Known>[]): void {
    this.#edit(putBundle(this.state, 0, parts));
  }

  /** Removes a component from every entity, a table at a time. */
  remove(component: ComponentRef<Known>): void {
    checkCount(arguments, 1, 'view.remove(Component), once for each');
    const { core, registry } = this.state;
    this.#edit(putHead(core, abi.COMMAND_PARTS, registry.resolve(component).removalHead));
  }

  #edit(size: number): void {
    const { core } = this.state;
    const edit = putCommand(core, 0, size, abi.OPERATION_EDIT, NONE);
    while (core.retries(core.exports.submit_to_view(this.address, edit)));
    this.state.finish();
  }

  /** Despawns every entity and its descendants, a table at a time. */
  despawn(): void {
    checkCount(arguments, 0, 'view.despawn() for all, or world.despawn(entity)');
    this.state.core.checked.view_despawn(this.address);
    this.state.finish();
  }

  /** Fills `out` with each entity's world matrix, 16 floats in walk order. Returns the count. */
  writeMatrices(out: Float32Array): number {
    checkExact(arguments, 1, 'writeMatrices(out), with a subarray for an offset');
    return writeMatrices(this.state.core, this.address, out);
  }

  /**
   * Calls back after an entity comes to match, but not for those that match already. Returns the
   * function that unsubscribes.
   */
  onEnter(listener: (entity: Entity) => unknown, options: EnterOptions = {}): () => void {
    checkCount(arguments, 2, 'onEnter(listener, options)');
    checkFunction('The listener of onEnter', listener);
    return this.state.subscriptions.add(this.address, enterEvents(options), listener, []);
  }

  /**
   * Calls back after an entity stops matching, with copies of its last values. Returns the function
   * that unsubscribes.
   */
  onExit(
    listener: (entity: Entity, ...values: DataArguments<Known, Terms, 'value'>) => unknown,
    options: ExitOptions = {},
  ): () => void {
    checkCount(arguments, 2, 'onExit(listener, options)');
    checkFunction('The listener of onExit', listener);
    const events = exitEvents(options);
    // A bound `despawn` would refuse the values, as arguments that it ignores.
    const isDespawn = listener.name === 'bound despawn' && listener.length === 1;
    const codecs = isDespawn ? [] : this.#codecs;
    return this.state.subscriptions.add(this.address, events, listener as Callback, codecs);
  }

  /** Makes a reader that tells which entities came, changed and went since it last looked. */
  changes(): ChangeReader {
    checkCount(arguments, 0, 'world.view(A, B).changes()');
    return new ChangeReader(this.state, this.address);
  }

  /** A store of the entities that match, in ascending slot order. */
  watch(): Store<readonly Entity[]> {
    checkCount(arguments, 0, 'view.watch().subscribe(listener)');
    return this.state.stores.find(abi.WATCH_MEMBERS, this.address);
  }

  /** A store of how many entities match. It copies no handles. */
  watchCount(): Store<number> {
    checkCount(arguments, 0, 'view.watchCount().subscribe(listener)');
    return this.state.stores.find(abi.WATCH_COUNT, this.address);
  }
}

/** A node of a trie over resolved terms. */
interface Branch {
  view?: View;
  next?: Map<number, Branch>;
}

/** The views of one world, each made once. */
export class Views {
  private readonly root: Branch = {};
  private readonly all: View[] = [];

  constructor(private readonly state: WorldState) {}

  /** See `World.view`. */
  find(terms: readonly unknown[]): View {
    const { state } = this;
    state.core.checkOpen();
    state.begin();
    const resolved = resolveTerms(state.registry, terms);
    let branch = this.root;
    for (const { kind, binding } of resolved) {
      const key = (binding?.id ?? 0) * (abi.TERM_INCLUDE_DISABLED + 1) + kind;
      const next = (branch.next ??= new Map<number, Branch>());
      if (!next.has(key)) next.set(key, {});
      branch = next.get(key) as Branch;
    }
    if (branch.view === undefined) {
      branch.view = new View(state, resolved);
      this.all.push(branch.view);
    }
    return branch.view;
  }

  /** Follows a `redefine`. */
  rebind(): void {
    for (const view of this.all) View.bind(view);
  }

  /** Lets go of every typed array, and with them of the memory. */
  forget(): void {
    for (const view of this.all) view.walker.forget();
  }
}
