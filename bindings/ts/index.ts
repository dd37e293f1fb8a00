// The public face of stoa-ecs.
export { init } from './features/init.js';
/** @internal */
export { internals } from './core/internals.js';
export type { Pool } from './core/sharing.js';
export * from './features/document/index.js';
export { EcsError, type ErrorCode } from './core/errors.js';
export type * from './features/kernel/index.js';
export type { Point, SpatialOptions } from './features/spatial/options.js';
export type { SpatialIndex } from './features/spatial/spatial.js';
export { math, type MathFunctions } from './features/math.js';
export { Disabled, Name, Transform, Transform2 } from './schema/built-ins.js';
export { component } from './schema/component.js';
export type {
  AnyComponent,
  Component,
  ComponentOptions,
  Part,
  SchemaOf,
  Value,
} from './schema/component.js';
export type {
  Columns,
  Cursor,
  Entity,
  EntityRef,
  Forms,
  InputOf,
  Json,
  ReadonlyColumns,
  ReadonlyCursor,
  ReadonlyJson,
  Schema,
  Type,
  ValueColumn,
  ValueOf,
} from './schema/inference.js';
export type { ComponentRef, Parts, RelationRef } from './schema/names.js';
export { relation } from './schema/relation.js';
export type {
  AnyRelation,
  LinkSchema,
  Relation,
  RelationOptions,
  RelationSchema,
  TargetForms,
} from './schema/relation.js';
export { t } from './schema/types.js';
export type {
  ArrayForms,
  Boxed,
  Defaultable,
  ListForms,
  MapForms,
  Simple,
} from './schema/types.js';
export type { Snapshot } from './features/snapshot.js';
export type { ChangeReader, Changes } from './views/changes.js';
export type { Chunk } from './views/chunk.js';
export type { EnterOptions, EnterReason, ExitOptions, ExitReason } from './state/subscriptions.js';
export {
  anyOf,
  exactly,
  having,
  includeDisabled,
  optional,
  read,
  without,
} from './schema/terms.js';
export type { DataTerm, Filter, IncludeDisabled, Term, ViewTerm } from './schema/terms.js';
export type { SortOptions } from './views/order.js';
export type { View } from './views/view.js';
export { STOP } from './views/walker.js';
export type { Commands } from './features/commands.js';
export type { Field } from './operations/field.js';
export type { ParentOptions } from './operations/hierarchy.js';
export type { ResetOptions, WorldOptions } from './world/options.js';
export type { Store } from './state/stores.js';
export { NONE } from './state/state.js';
export type { FailedRun, Stage, SystemStat } from './features/systems/system-types.js';
export type { Meta, Row, Select, Verbs, Write, Written } from './operations/verb-types.js';
export { createWorld, type RunContext, type SystemOptions, type World } from './world/world.js';
