// The static types of systems. `Host` is the world that they are handed, which a later layer defines.
import type { ErrorCode } from '../../core/errors.js';
import type { AnyComponent } from '../../schema/component.js';
import type { ValueOf } from '../../schema/inference.js';
import type { ComponentRef, SchemaNamed } from '../../schema/names.js';
import type { Commands } from '../commands.js';
import type { Verbs, Written } from '../../operations/verb-types.js';

/** When in a step a system runs. */
export type Stage = 'startup' | 'fixedUpdate' | 'update' | 'cleanup';

/** What a system's `run` is given. */
export interface RunContextIn<Host, Known extends AnyComponent = AnyComponent> {
  /** The verbs, limited to what the system declared. */
  readonly ecs: Verbs<Known>;
  /** Every write to a streamed component since this system last ran, oldest first. */
  since<const Ref extends ComponentRef<Known>>(
    this: void,
    component: Ref,
  ): Written<ValueOf<SchemaNamed<Known, Ref>>>[];
  /** Every event of a component in `receives` emitted since this system last ran, oldest first. */
  receive<const Ref extends ComponentRef<Known>>(
    this: void,
    component: Ref,
  ): ValueOf<SchemaNamed<Known, Ref>>[];
  /** The length of this step, or of the fixed step. */
  readonly dt: number;
  /** The number of this step, from 1. */
  readonly tick: number;
  /** How many fixed steps have begun: in `fixedUpdate`, the number of this one, from 1. */
  readonly fixedTick: number;
  /** The world. What the system declared limits it too. */
  readonly world: Host;
  /** Applied when the run returns, and dropped if it throws. Later ones wait for the next step. */
  readonly commands: Commands<Known>;
}

/** A system. With none of `reads`, `writes` and `streams` it has full access. */
export interface SystemOptionsIn<Host, Known extends AnyComponent = AnyComponent> {
  /** Unique in the world. `before`, `after` and the world's calls refer to it. */
  name: string;
  /** Swaps any system of this name, keeping its place, its backlogs and whether it is on. */
  replace?: boolean;
  /** When in a step it runs; `update` if absent. */
  stage?: Stage;
  /** Systems of the same stage that this one must precede. Unknown names are ignored. */
  before?: readonly string[];
  /** Systems of the same stage that this one must follow. */
  after?: readonly string[];
  /** Skips the system whenever it returns false. */
  runIf?(this: void, world: Host): boolean;
  /** Components that it may read. */
  reads?: readonly ComponentRef<Known>[];
  /** Components that it may read and write. */
  writes?: readonly ComponentRef<Known>[];
  /** Components that it may read, and whose writes `since` reports. */
  streams?: readonly ComponentRef<Known>[];
  /** Components whose events `receive` reports. By itself this limits no access. */
  receives?: readonly ComponentRef<Known>[];
  /** The work. A throw or a rejection fails this run, and the other systems still run. */
  run(this: void, context: RunContextIn<Host, Known>): unknown;
}

/** The record of a run that threw. */
export interface FailedRun {
  /** The system's name. */
  system: string;
  /** The step that it failed in. */
  tick: number;
  /** The full name of the component concerned, if the error names one. */
  component: string | undefined;
  /** The code, if the error is an `EcsError`. */
  code: ErrorCode | undefined;
  /** What was thrown. */
  error: unknown;
}

/** How long a system's latest run took. */
export interface SystemStat {
  /** The system's name. */
  name: string;
  /** Milliseconds of real time. */
  ms: number;
}
