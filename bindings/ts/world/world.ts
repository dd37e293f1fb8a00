// The world: a thin front over the files that do each feature's work.
import { DISPOSE } from '../core/dispose.js';
import { checkCount, checkExact, checkOnePart } from '../core/extra-arguments.js';
import type { DocumentData } from '../features/document/read/source.js';
import {
  instantiate,
  type InstantiateOptions,
  type PrefabLibrary,
  type SceneInstance,
  spawnPrefab,
} from '../features/document/spawn/instantiate.js';
import { load, type LoadSaveOptions } from '../features/document/spawn/load.js';
import type { Overrides } from '../features/document/partial.js';
import { prefabOf } from '../features/document/prefab-of.js';
import type { Prefab } from '../features/document/prefab.js';
import { exportScene, save, type SaveOptions } from '../features/document/write/save.js';
import type { Scene } from '../features/document/scene.js';
import { Templates } from '../features/document/spawn/templates.js';
import * as abi from '../generated/exports.js';
import { createKernel, type Kernel } from '../features/kernel/kernel.js';
import type { KernelOptions } from '../features/kernel/options.js';
import type {
  KernelEach,
  KernelParams,
  KernelUse,
  NoParams,
} from '../features/kernel/scope-types.js';
import { redefine } from '../features/redefine.js';
import { Name } from '../schema/built-ins.js';
import type { AnyComponent, Part } from '../schema/component.js';
import type {
  Columns,
  Entity,
  EntityRef,
  FieldAt,
  FieldPath,
  FrozenOf,
  InputOf,
  ReadonlyColumns,
  ValueOf,
} from '../schema/inference.js';
import type { ComponentRef, Parts, RelationRef, SchemaNamed } from '../schema/names.js';
import * as snapshots from '../features/snapshot.js';
import type { SpatialOptions } from '../features/spatial/options.js';
import { createSpatialIndex, type SpatialIndex } from '../features/spatial/spatial.js';
import type { Snapshot } from '../features/snapshot.js';
import {
  type DataTerm,
  type Filter,
  type IncludeDisabled,
  isIncludeDisabled,
  type ViewTerm,
} from '../schema/terms.js';
import type { Chunk } from '../views/chunk.js';
import type { PartColumns } from '../views/view-types.js';
import { type View, Views } from '../views/view.js';
import { Commands, defer } from '../features/commands.js';
import { despawn } from '../operations/despawn.js';
import * as entities from '../operations/entities.js';
import { type Field, Fields } from '../operations/field.js';
import * as lifetime from './lifetime.js';
import { worldMatrix } from '../operations/matrices.js';
import {
  checkWorldOptions,
  clampReserve,
  type ResetOptions,
  type WorldOptions,
} from './options.js';
import { first, query } from '../operations/query.js';
import * as hierarchy from '../operations/hierarchy.js';
import type { ParentOptions } from '../operations/hierarchy.js';
import { Scheduler } from '../features/systems/scheduler.js';
import { set } from '../operations/set.js';
import * as events from '../operations/events.js';
import * as links from '../operations/relations.js';
import * as resources from '../operations/resources.js';
import { withResource } from '../features/with-resource.js';
import { WorldState } from '../state/state.js';
import type { Store } from '../state/stores.js';
import type {
  FailedRun,
  RunContextIn,
  Stage,
  SystemOptionsIn,
  SystemStat,
} from '../features/systems/system-types.js';
import type { Row, Select, Verbs, Write } from '../operations/verb-types.js';

/** What a system's `run` is given. */
// eslint-disable-next-line @typescript-eslint/no-empty-object-type
export interface RunContext<Known extends AnyComponent = AnyComponent> extends RunContextIn<
  World<Known>,
  Known
> {}

/** A system. With none of `reads`, `writes` and `streams` it has full access. */
// eslint-disable-next-line @typescript-eslint/no-empty-object-type
export interface SystemOptions<Known extends AnyComponent = AnyComponent> extends SystemOptionsIn<
  World<Known>,
  Known
> {}

/** Entities, their components, and the systems that run on them. `createWorld` makes one. */
export class World<
  /* eslint-disable-next-line @typescript-eslint/ban-ts-comment */
  /** @ts-ignore Any world is also a plain `World`, whose names are checked only at run time. */
  out Known extends AnyComponent = AnyComponent,
> implements Verbs<Known> {
  readonly #state: WorldState;
  readonly #views: Views;
  readonly #fields: Fields;
  readonly #scheduler: Scheduler;
  readonly #templates: Templates;

  /** Prefabs by name, for scenes and prefabs that use one that is not passed in or their own. */
  prefabs: PrefabLibrary = {};

  /** @internal */
  constructor(options: WorldOptions<Known>) {
    checkWorldOptions(options);
    const { components = [], maxBytes, fixedDt, seed, id } = options;
    const reserve = clampReserve(options.reserve);
    const sharing = options.pool?.share();
    this.#state = new WorldState({ id, maxBytes, fixedDt, seed, reserve, sharing });
    this.#views = new Views(this.#state);
    this.#fields = new Fields(this.#state);
    this.#templates = new Templates(this.#state);
    this.#scheduler = new Scheduler(this.#state, this as World, options.onError);
    lifetime.register(this.#state, components);
  }

  /** @internal Vue wraps no object that has a tag in a proxy. */
  get [Symbol.toStringTag](): string {
    return 'World';
  }

  // Components

  /** Registers components. Returns this world, typed to know their names too. */
  register<More extends readonly AnyComponent[]>(...components: More): World<Known | More[number]> {
    lifetime.register(this.#state, components);
    return this;
  }

  /**
   * Gives a registered name a new type, defaults and options, or registers it. Fields that still
   * fit keep their values and the rest take defaults, or `migrate` decides if `version` rose.
   */
  redefine(component: AnyComponent): void {
    checkCount(arguments, 1, 'redefine(Component), once for each');
    const old = redefine(this.#state, this.#templates, component);
    if (old === undefined) return;
    this.#views.rebind();
    this.#fields.outdate(old);
    this.#state.stores.refresh();
    this.#state.finish();
  }

  // Entities

  /** Creates an entity from parts, such as `Position({ x: 1 })` or a bare `Frozen`. */
  spawn(...parts: Parts<Known>[]): Entity {
    return entities.spawn(this.#state, parts);
  }

  /** Creates `count` equal entities, all or none, and returns their handles. */
  spawnBatch(count: number, ...parts: Parts<Known>[]): Float64Array;
  /**
   * The same, and lets `fill` write the new rows as in `chunks`, before any subscriber hears of
   * them. It gets columns for each part that is no tag. If it throws, the entities are despawned.
   */
  spawnBatch<const Given extends readonly Parts<Known>[]>(
    count: number,
    ...partsAndFill: [...Given, (chunk: Chunk, ...columns: PartColumns<Known, Given>) => unknown]
  ): Float64Array;
  /** Creates one entity for each bundle, all or none, and returns their handles. */
  spawnBatch(bundles: readonly Parts<Known>[]): Float64Array;
  spawnBatch(countOrBundles: unknown, ...parts: unknown[]): Float64Array {
    return entities.spawnBatch(this.#state, countOrBundles, parts);
  }

  /** Removes an entity and its descendants. Returns false if it was not alive. */
  despawn(entity: EntityRef): boolean;
  /** Removes many, and returns how many of them were alive. Each counts once. */
  despawn(entities: ArrayLike<EntityRef>): number;
  despawn(entity: unknown): boolean | number {
    if (arguments.length > 1) checkCount(arguments, 1, 'despawn([entity, …])');
    return despawn(this.#state, entity);
  }

  /** Whether a handle or a key names a live entity of this world. */
  alive(entity: EntityRef): boolean {
    if (arguments.length > 1) checkCount(arguments, 1, 'alive(entity)');
    return hierarchy.alive(this.#state, entity);
  }

  /** Whether an entity holds a component. A dead entity holds none. */
  has(entity: EntityRef, component: ComponentRef<Known>): boolean;
  /** Whether a source has a link to a target or, without one, any link. */
  has(source: EntityRef, relation: RelationRef<Known>, target?: EntityRef): boolean;
  has(entity: EntityRef, component: unknown, target?: unknown): boolean {
    if (target !== undefined && links.isRelation(this.#state, component)) {
      if (arguments.length > 3) checkCount(arguments, 3, 'has(source, Relation, target)');
      return links.hasLink(this.#state, entity, component, target);
    }
    if (arguments.length > 2) checkCount(arguments, 2, 'has(entity, A) && has(entity, B)');
    return entities.has(this.#state, entity, component);
  }

  /**
   * Adds components, or replaces their whole values. A bare component keeps a value that is held
   * already. A dead entity is `ECS_DEAD_ENTITY`.
   */
  add(entity: EntityRef, ...parts: Parts<Known>[]): void {
    entities.add(this.#state, entity, parts);
  }

  /** Changes only the fields given. A component that is not held is `ECS_MISSING`. */
  patch<const Ref extends ComponentRef<Known>>(
    entity: EntityRef,
    component: Ref,
    fields: InputOf<SchemaNamed<Known, Ref>>,
  ): void {
    if (arguments.length > 3) checkCount(arguments, 3, 'patch(entity, Component, fields)');
    entities.patch(this.#state, entity, component, fields);
  }

  /** Removes a component, and returns whether it was held. A dead entity is `ECS_DEAD_ENTITY`. */
  remove(entity: EntityRef, component: ComponentRef<Known>): boolean;
  /** Removes the link to a target or, without one, every link. Returns whether there was any. */
  remove(source: EntityRef, relation: RelationRef<Known>, target?: EntityRef): boolean;
  remove(entity: EntityRef, component: unknown, target?: unknown): boolean {
    if (target !== undefined && links.isRelation(this.#state, component)) {
      if (arguments.length > 3) checkCount(arguments, 3, 'remove(source, Relation, target)');
      return links.removeLink(this.#state, entity, component, target);
    }
    if (arguments.length > 2) checkCount(arguments, 2, 'remove(entity, Component), once for each');
    return entities.remove(this.#state, entity, component);
  }

  /** Copies one entity's value, or throws `ECS_DEAD_ENTITY` or `ECS_MISSING`. */
  require<const Ref extends ComponentRef<Known>>(
    entity: EntityRef,
    component: Ref,
  ): ValueOf<SchemaNamed<Known, Ref>> {
    if (arguments.length > 2) checkCount(arguments, 2, 'require(entity, Component)');
    const binding = this.#state.beginWith(component);
    return entities.requirePart(this.#state, entity, binding, binding.codec, 0) as never;
  }

  /** Checked random access to one field, such as `x`, `position.x`, or a bare scalar's `value`. */
  field<const Ref extends ComponentRef<Known>, Path extends FieldPath<SchemaNamed<Known, Ref>>>(
    component: Ref,
    path: Path,
  ): Field<
    ValueOf<FieldAt<SchemaNamed<Known, Ref>, Path>>,
    InputOf<FieldAt<SchemaNamed<Known, Ref>, Path>>
  > {
    if (arguments.length > 2) checkExact(arguments, 2, 'field(Component, "position.x")');
    return this.#fields.find(component, path) as never;
  }

  /** How many entities there are. */
  get size(): number {
    return this.#state.core.exports.size();
  }

  /** How many entities hold a component, disabled or not. */
  count(component: ComponentRef<Known>): number {
    checkCount(arguments, 1, 'count(Component), or view(A, B).count');
    return hierarchy.count(this.#state, component);
  }

  /** Every entity, in ascending slot order. */
  entities(): Entity[] {
    checkCount(arguments, 0, 'entities(), or [...view(A, B)]');
    return hierarchy.list(this.#state, 'entities');
  }

  /** The descriptors of an entity's components, in the order they were registered. */
  componentsOf(entity: EntityRef): AnyComponent[] {
    checkCount(arguments, 1, 'componentsOf(entity)');
    return entities.componentsOf(this.#state, entity);
  }

  /** The key that `set` gave an entity. */
  keyOf(entity: EntityRef): string | undefined {
    if (arguments.length > 1) checkCount(arguments, 1, 'keyOf(entity)');
    return hierarchy.keyOf(this.#state, entity);
  }

  /** The live entity that has a key. */
  entityOf(key: string): Entity | undefined {
    if (arguments.length > 1) checkCount(arguments, 1, 'entityOf(key)');
    return hierarchy.entityOf(this.#state, key);
  }

  // Relations

  /** The full names of the relations that are registered, sorted. */
  relations(): string[] {
    checkCount(arguments, 0, 'relations(), or targetsOf(source, Relation)');
    return links.relations(this.#state);
  }

  /** The targets of a source, in the order they were linked. A dead one has none. */
  targetsOf(source: EntityRef, relation: RelationRef<Known>): Entity[] {
    if (arguments.length > 2) checkCount(arguments, 2, 'targetsOf(source, Relation)');
    return links.targetsOf(this.#state, source, relation);
  }

  /** The sources that link to a target and pass some filters, in ascending slot order. */
  sourcesOf(
    target: EntityRef,
    relation: RelationRef<Known>,
    ...filters: (ComponentRef<Known> | Filter<ComponentRef<Known>>)[]
  ): Entity[] {
    return links.sourcesOf(this.#state, target, relation, filters);
  }

  // The verbs

  /** Copies every entity that holds all of `components`, in ascending slot order. */
  query<
    const Required extends ComponentRef<Known>,
    const Optional extends ComponentRef<Known> = never,
  >(select: Select<Known, Required, Optional>): Row<Known, Required, NoInfer<Optional>>[] {
    checkCount(arguments, 1, 'query({ components, where })');
    return query(this.#state, select as never, this.#state.resolve) as never;
  }

  /** Copies the value on the holder with the lowest slot. */
  first<const Ref extends ComponentRef<Known>>(
    component: Ref,
    term?: IncludeDisabled,
  ): ValueOf<SchemaNamed<Known, Ref>> | undefined {
    const count = isIncludeDisabled(term) ? 2 : 1;
    checkCount(arguments, count, 'first(Component), or view(A, B).first()');
    return first(this.#state, component, term) as never;
  }

  /** Copies one entity's value, if it is alive and holds one. */
  get<const Ref extends ComponentRef<Known>>(
    entity: EntityRef,
    component: Ref,
  ): ValueOf<SchemaNamed<Known, Ref>> | undefined {
    if (arguments.length > 2) checkCount(arguments, 2, 'get(entity, Component)');
    return entities.get(this.#state, entity, component) as never;
  }

  /** Applies all the writes, or none. A string id is a key, whose entity is made on first write. */
  set(writes: Write<Known> | readonly Write<Known>[]): void {
    checkCount(arguments, 1, 'set([{ id, components }, …])');
    set(this.#state, writes, this.#state.resolve);
  }

  // Views and deferred changes

  /**
   * The entities that match some terms, such as `view(Position, read(Velocity), without(Frozen))`.
   * It is cached, so asking for it each frame is cheap.
   */
  view<const Terms extends readonly ViewTerm<Known>[]>(...terms: Terms): View<Known, Terms> {
    return this.#views.find(terms) as never;
  }

  /** Compiles code that runs on every matching entity, several at a time. Make it once and keep it. */
  kernel<
    Params extends KernelParams = NoParams,
    const Each extends KernelEach<ComponentRef<Known>> = KernelEach<ComponentRef<Known>>,
    Use extends KernelUse = NoParams,
  >(options: KernelOptions<Known, Params, Each, Use>): Kernel<Params> {
    checkCount(arguments, 1, 'kernel({ each, code })');
    return createKernel(this.#state, options);
  }

  /**
   * Makes an index of the entities that have a position, to find those near a point: from
   * JavaScript, or inside a kernel that has it in `use`. It needs no updating. Make it once and keep it.
   */
  spatial<const Each extends KernelEach<ComponentRef<Known>> = NoParams>(
    options: SpatialOptions<Known, Each>,
  ): SpatialIndex<Each> {
    checkCount(arguments, 1, 'spatial({ position, radius })');
    return createSpatialIndex(this.#state, options);
  }

  /** Queues structural changes, as a walk does, until the matching `unfreeze`. */
  freeze(): void {
    checkCount(arguments, 0, 'freeze(), and later unfreeze()');
    this.#state.core.exports.freeze();
  }

  /** Ends a `freeze`. The outermost applies what was queued. */
  unfreeze(): void {
    this.#state.finishWith(this.#state.core.exports.unfreeze());
  }

  /** Makes a buffer of changes, to apply later. */
  commands(): Commands<Known> {
    checkCount(arguments, 0, 'commands(), or defer(callback)');
    this.#state.core.checkOpen();
    return new Commands(this.#state, (prefab, overrides, root) =>
      spawnPrefab(this.#state, this.#templates, this.prefabs, prefab, overrides, root),
    );
  }

  /** Applies the commands that `record` gives when it returns, and drops them if it throws. */
  defer<Result>(record: (commands: Commands<Known>) => Result): Result {
    checkCount(arguments, 1, 'defer(callback)');
    return defer(this.commands(), record);
  }

  // Resources and events

  /** Sets a resource: the world's one value of a component, held by no entity. */
  setResource(part: Part | ComponentRef<Known>): void {
    if (arguments.length > 1) checkOnePart(arguments, 'setResource');
    resources.setResource(this.#state, part);
  }

  /** Changes only the fields given of a resource. One that is not set is `ECS_MISSING`. */
  patchResource<const Ref extends ComponentRef<Known>>(
    component: Ref,
    fields: InputOf<SchemaNamed<Known, Ref>>,
  ): void {
    checkCount(arguments, 2, 'patchResource(Component, fields)');
    resources.patchResource(this.#state, component, fields);
  }

  /** A frozen copy of a resource, if it is set. */
  resource<const Ref extends ComponentRef<Known>>(
    component: Ref,
  ): FrozenOf<SchemaNamed<Known, Ref>> | undefined {
    checkCount(arguments, 1, 'resource(Component), or setResource(Component(value))');
    return resources.resource(this.#state, component, false) as never;
  }

  /** A frozen copy of a resource, or `ECS_MISSING`. */
  requireResource<const Ref extends ComponentRef<Known>>(
    component: Ref,
  ): FrozenOf<SchemaNamed<Known, Ref>> {
    checkCount(arguments, 1, 'requireResource(Component)');
    return resources.resource(this.#state, component, true) as never;
  }

  /**
   * Lends a resource's fields as typed arrays, with no copy, and returns what the callback does. The
   * rules of a walk hold meanwhile. One that is not set is `ECS_MISSING`.
   */
  withResource<const Ref extends ComponentRef<Known>, Result>(
    component: Ref,
    callback: (columns: Columns<SchemaNamed<Known, Ref>>) => Result,
  ): Result;
  /** The same for `read(C)`, whose columns may only be read. */
  withResource<Ref extends ComponentRef<Known>, Result>(
    term: DataTerm<Ref, true, false>,
    callback: (columns: ReadonlyColumns<SchemaNamed<Known, Ref>>) => Result,
  ): Result;
  withResource(component: unknown, callback: (columns: never) => unknown): unknown {
    checkCount(arguments, 2, 'withResource(Component, callback)');
    return withResource(this.#state, component, callback);
  }

  /** Removes a resource, and returns whether it was set. */
  removeResource(component: ComponentRef<Known>): boolean {
    checkCount(arguments, 1, 'removeResource(Component), once for each');
    return resources.removeResource(this.#state, component);
  }

  /** The full names of the resources that are set, sorted. */
  resources(): string[] {
    checkCount(arguments, 0, 'resources(), or resource(Component)');
    return resources.resources(this.#state);
  }

  /** Emits an event. One emitted between steps is delivered in the next. */
  emit(part: Part | ComponentRef<Known>): void {
    if (arguments.length > 1) checkOnePart(arguments, 'emit');
    events.emit(this.#state, part);
  }

  /** Copies the events of the current or latest step, oldest first. */
  events<const Ref extends ComponentRef<Known>>(
    component: Ref,
  ): ValueOf<SchemaNamed<Known, Ref>>[] {
    checkCount(arguments, 1, 'events(Component)');
    return events.events(this.#state, component) as never;
  }

  // Stores

  /** A store of one entity's value, or of `undefined` while it has none. A key is followed. */
  watch<const Ref extends ComponentRef<Known>>(
    entity: EntityRef,
    component: Ref,
  ): Store<FrozenOf<SchemaNamed<Known, Ref>> | undefined> {
    checkCount(arguments, 2, 'watch(entity, Component).subscribe(listener)');
    return this.#state.stores.find(abi.WATCH_VALUE, this.#state.beginWith(component).id, entity);
  }

  /** A store of a resource, or of `undefined` while it is not set. */
  watchResource<const Ref extends ComponentRef<Known>>(
    component: Ref,
  ): Store<FrozenOf<SchemaNamed<Known, Ref>> | undefined> {
    checkCount(arguments, 1, 'watchResource(Component).subscribe(listener)');
    return this.#state.stores.find(abi.WATCH_RESOURCE, this.#state.beginWith(component).id);
  }

  /** A store of an entity's children, in the order they were attached. A dead one has none. */
  watchChildren(entity: EntityRef): Store<readonly Entity[]> {
    checkCount(arguments, 1, 'watchChildren(entity).subscribe(listener)');
    return this.#state.stores.find(abi.WATCH_CHILDREN, 0, entity);
  }

  // Systems and time

  /** Adds a system, which `step` runs from then on. */
  system(options: SystemOptions<Known>): void {
    checkCount(arguments, 1, 'system({ name, run }), once for each');
    this.#scheduler.add(options as never);
  }

  /** Removes a system, and returns whether there was one of that name. */
  removeSystem(name: string): boolean {
    checkCount(arguments, 1, 'removeSystem(name), once for each');
    return this.#scheduler.remove(name);
  }

  /** Turns a system on or off. It keeps its place in the order. An unknown name is ignored. */
  setSystemEnabled(name: string, enabled: boolean): void {
    checkCount(arguments, 2, 'setSystemEnabled(name, enabled)');
    this.#scheduler.enable(name, enabled);
  }

  /** Whether a system exists and is on. */
  systemEnabled(name: string): boolean {
    checkCount(arguments, 1, 'systemEnabled(name), or setSystemEnabled(name, enabled)');
    return this.#scheduler.isEnabled(name);
  }

  /** The names of a stage's systems, in the order they run. */
  systemOrder(stage: Stage = 'update'): string[] {
    checkCount(arguments, 1, 'systemOrder(stage)');
    return this.#scheduler.order(stage);
  }

  /** How long each system's latest run took, in the order they were added. */
  stats(): SystemStat[] {
    checkCount(arguments, 0, 'stats()');
    return this.#scheduler.stats();
  }

  /** The latest 100 failed runs, oldest first. */
  get errors(): readonly FailedRun[] {
    return this.#scheduler.errors;
  }

  /**
   * Runs one tick: `startup` once, the fixed steps that are due, `update` and `cleanup`. If a
   * system throws, the others still run, and then this throws, unless the world has an `onError`.
   */
  step(dt: number): void {
    checkCount(arguments, 1, 'step(dt)');
    this.#scheduler.step(abi.STEP_FULL, dt);
  }

  /** Runs one tick of only `startup` and `fixedUpdate`. */
  fixedStep(dt: number): void {
    checkCount(arguments, 1, 'fixedStep(dt)');
    this.#scheduler.step(abi.STEP_FIXED, dt);
  }

  /** Runs one stage, and moves no clock. */
  runStage(stage: Stage, dt = 0): void {
    checkCount(arguments, 2, 'runStage(stage, dt)');
    this.#scheduler.runStage(stage, dt);
  }

  /** How many steps have begun. */
  get tick(): number {
    return this.#scheduler.clock(abi.CLOCK_TICK);
  }

  /** How many runs of the `fixedUpdate` stage have begun. */
  get fixedTick(): number {
    return this.#scheduler.clock(abi.CLOCK_FIXED_TICK);
  }

  /** Simulated time: the sum of every step's `dt`. */
  get time(): number {
    return this.#scheduler.clock(abi.CLOCK_TIME);
  }

  /** How far time has gone into the next fixed step, from 0 to 1, for interpolation. */
  get alpha(): number {
    return this.#scheduler.clock(abi.CLOCK_ALPHA);
  }

  /** The next number in [0, 1) of the world's seeded sequence. */
  random(): number {
    if (arguments.length > 0) checkExact(arguments, 0, 'least + random() * (most - least)');
    return this.#state.core.exports.random();
  }

  // Hierarchy

  /** Makes `child` the last child of `parent`, or a root for `NONE`. A cycle is `ECS_CYCLE`. */
  setParent(child: EntityRef, parent: EntityRef, options?: ParentOptions): void {
    const keepWorld = arguments.length > 2 && hierarchy.keepsWorld(arguments, options);
    hierarchy.setParent(this.#state, child, parent, keepWorld);
  }

  /** The parent of an entity; undefined for a root. */
  parentOf(entity: EntityRef): Entity | undefined {
    if (arguments.length > 1)
      checkCount(arguments, 1, 'parentOf(entity), or setParent(child, parent)');
    return hierarchy.parentOf(this.#state, entity);
  }

  /** The children of an entity, in the order they were attached. */
  childrenOf(entity: EntityRef): Entity[] {
    if (arguments.length > 1) checkCount(arguments, 1, 'childrenOf(entity)');
    return hierarchy.childrenOf(this.#state, entity);
  }

  /** Every entity that has no parent, in ascending slot order. */
  roots(): Entity[] {
    checkCount(arguments, 0, 'roots()');
    return hierarchy.list(this.#state, 'roots');
  }

  /** Copies an entity under the same parent, without its children or its key. */
  clone(entity: EntityRef): Entity {
    checkCount(arguments, 1, 'add(clone(entity), ...parts)');
    return hierarchy.clone(this.#state, entity, false);
  }

  /** Copies an entity and its descendants. References among them lead to the copies. */
  cloneTree(entity: EntityRef): Entity {
    checkCount(arguments, 1, 'add(cloneTree(entity), ...parts)');
    return hierarchy.clone(this.#state, entity, true);
  }

  /** An entity's transform in the world's space: 16 floats, column-major, in `out` if given. */
  worldMatrix(entity: EntityRef, out?: Float32Array): Float32Array {
    if (arguments.length > 2) checkCount(arguments, 2, 'worldMatrix(entity, out)');
    return worldMatrix(this.#state, entity, out);
  }

  /** Computes every world matrix, and keeps them until the next step or structural change. */
  updateWorldMatrices(): void {
    this.#state.core.checked.update_world_matrices();
  }

  /** An entity's `Name`, unless it has none or an empty one. */
  nameOf(entity: EntityRef): string | undefined {
    checkCount(arguments, 1, 'nameOf(entity)');
    return (entities.get(this.#state, entity, Name) as string | undefined) || undefined;
  }

  // Prefabs

  /** Spawns a copy of a prefab, and returns its root, whose components the overrides change. */
  spawnPrefab(prefab: Prefab, ...overrides: Overrides<Known>[]): Entity {
    return spawnPrefab(this.#state, this.#templates, this.prefabs, prefab, overrides);
  }

  /** Copies an entity and its descendants into a prefab. References among them follow each copy. */
  prefabOf(entity: EntityRef): Prefab {
    checkCount(arguments, 1, 'prefabOf(entity)');
    return prefabOf(this.#state, entity);
  }

  // Scenes and saves

  /** Spawns a copy of a scene. If that fails, the world is as it was. */
  instantiate(scene: Scene, options: InstantiateOptions = {}): SceneInstance {
    checkCount(arguments, 2, 'instantiate(scene, options)');
    return instantiate(this.#state, this.#templates, this.prefabs, scene, options);
  }

  /** Captures some entities and all under them as a scene; with no arguments, every entity. */
  exportScene(...roots: EntityRef[]): Scene {
    return exportScene(this.#state, roots);
  }

  /** Every entity and resource as JSON, for `load`. Transient components are left out. */
  save(options: SaveOptions = {}): string {
    checkCount(arguments, 1, 'save(options)');
    return save(this.#state, options);
  }

  /**
   * Adds the entities and resources of a save, and returns the handles in the file's order. An
   * entity whose key is here already keeps its handle. If the load fails, the world is as it was.
   */
  load(data: DocumentData, options: LoadSaveOptions = {}): Entity[] {
    checkCount(arguments, 2, 'load(data, options)');
    return load(this.#state, data, options);
  }

  // Rollback

  /** Copies the exact state. Pass an old snapshot to overwrite it and reuse its storage. */
  snapshot(into?: Snapshot): Snapshot {
    checkCount(arguments, 1, 'snapshot(into)');
    return snapshots.snapshot(this.#state, into);
  }

  /** Brings back a state, from a snapshot or its bytes. Discard the handles issued since. */
  restore(source: Snapshot | Uint8Array | ArrayBuffer): void {
    checkCount(arguments, 1, 'restore(snapshot)');
    snapshots.restore(this.#state, source);
  }

  /** A hash of the state, equal for equal states in any engine. */
  checksum(): string {
    checkCount(arguments, 0, 'checksum(), or snapshot.checksum()');
    return snapshots.checksum(this.#state);
  }

  /** Bytes that take a world from the snapshot's state to this one. Their size follows the change. */
  diff(base: Snapshot): Uint8Array {
    checkCount(arguments, 1, 'diff(snapshot), which compares it with the world');
    return snapshots.diff(this.#state, base);
  }

  /** Applies a diff. A world that is not in the state it was made from is `ECS_STATE`. */
  applyDiff(diff: Uint8Array | ArrayBuffer): void {
    checkCount(arguments, 1, 'applyDiff(bytes), once for each');
    snapshots.applyDiff(this.#state, diff);
  }

  // Memory and lifetime

  /** The bytes held by tables, spare capacity included. */
  get bytes(): number {
    return this.#state.core.exports.table_bytes();
  }

  /** Shrinks tables to fit, and frees the empty ones and the decoded scenes and prefabs. */
  trim(): void {
    this.#templates.clear();
    this.#state.core.checked.trim();
    this.#state.tables.forget();
    this.#state.frozen.clear();
  }

  /** Despawns every entity. */
  clear(): void {
    checkCount(arguments, 0, 'clear(), or view(A, B).despawn()');
    this.#state.core.checked.clear();
    this.#state.finish();
  }

  /** Clears entities, resources, events, the clock and the random state. `startup` runs again. */
  reset(options?: ResetOptions): void {
    checkCount(arguments, 1, 'reset({ seed })');
    lifetime.reset(this.#state, this.#scheduler, options);
  }

  /** Runs every exit subscription, and lets the memory go. Later calls are `ECS_STATE`. */
  dispose(): void {
    // It is often a callback, of anything, so only what may be an entity is looked at.
    if (typeof arguments[0] === 'number') checkCount(arguments, 0, 'dispose(), or despawn(entity)');
    lifetime.dispose(this.#state, this.#views);
  }

  /** Whether `dispose` has been called. */
  get disposed(): boolean {
    return this.#state.core.disposed;
  }

  /** Lets `using` dispose of the world. */
  [DISPOSE](): void {
    this.dispose();
  }
}

/** Creates a world. It is ready at once: nothing is fetched, and nothing needs awaiting. */
export function createWorld<Known extends AnyComponent = AnyComponent>(
  options: WorldOptions<Known> = {},
): World<Known> {
  checkCount(arguments, 1, 'createWorld({ components })');
  return new World(options);
}
