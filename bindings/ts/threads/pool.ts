// Making a pool, or saying why there can be none.
import { builtIn, isNode } from '../core/node.js';
import type { Pool, Sharing } from '../core/sharing.js';
import { MAX_THREADS } from '../generated/exports.js';
// The bundle leaves this import as it is, so that there is one core and one class of errors.
import { internals } from '../index.js';
import { Crew } from './crew.js';
import { findLaunchers, keepAliveUntil } from './launch.js';
import { type Commons, Member } from './member.js';
import { Rounds } from './rounds.js';
import { compileShared, type SharedCore } from './shared-core.js';

/** The options of `createPool`. */
export interface PoolOptions {
  /** How many, from 1 to 64, the caller among them; by default, as many as there are cores. */
  threads?: number;
  /** Work that takes one thread fewer microseconds than this stays on the caller; 100 if absent. */
  threshold?: number;
  /** The milliseconds that a run waits for a silent worker before it fails; 5,000 if absent. */
  patience?: number;
}

const NOT_ISOLATED =
  'This page cannot share memory with workers. Serve it over HTTPS or from localhost, with the ' +
  'headers "Cross-Origin-Opener-Policy: same-origin" and ' +
  '"Cross-Origin-Embedder-Policy: require-corp".';

const NO_COMPILING =
  "Threads need to compile WebAssembly from bytes. Allow 'wasm-unsafe-eval' in the " +
  'Content-Security-Policy.';

class WorkerPool implements Pool {
  readonly #commons: Commons | undefined;
  #reason: string | undefined;

  constructor(commons: Commons | undefined, reason?: string) {
    this.#commons = commons;
    this.#reason = reason;
  }

  /** @internal Vue wraps no object that has a tag in a proxy. */
  get [Symbol.toStringTag](): string {
    return 'Pool';
  }

  get threads(): number {
    return 1 + (this.#commons?.crew.hands.size ?? 0);
  }

  get reason(): string | undefined {
    return this.#reason ?? this.#commons?.crew.failure;
  }

  get started(): Promise<void> {
    return keepAliveUntil(this.#commons?.crew.started ?? Promise.resolve());
  }

  dispose(): void {
    const crew = this.#commons?.crew;
    for (const thread of crew?.hands.keys() ?? []) crew?.lose(thread, undefined);
    this.#reason = 'The pool has been disposed.';
  }

  share(): Sharing | undefined {
    try {
      return this.threads > 1 ? new Member(this.#commons as Commons) : undefined;
    } catch (error) {
      // Some phones refuse to reserve a shared memory, and a world is better off alone than unmade.
      this.#reason = `A world could not have a shared memory, and runs alone: ${String(error)}`;
      return undefined;
    }
  }
}

async function coreCount(): Promise<number> {
  const cores = isNode()
    ? (await builtIn<{ availableParallelism(): number }>('node:os')).availableParallelism()
    : (globalThis as Partial<typeof globalThis>).navigator?.hardwareConcurrency;
  return Math.min(cores ?? 1, MAX_THREADS);
}

function checkAmount(name: string, amount: number): void {
  if (typeof amount !== 'number' || !(amount >= 0)) {
    throw internals.wrongArgument(name, 'a number that is 0 or more', amount);
  }
}

const NO_BYTES = 'init was given a compiled module, which cannot share memory. Give it a URL.';

let compiled: Promise<SharedCore> | undefined;

/**
 * Starts workers, without waiting for them. Where memory cannot be shared, the pool has one thread
 * and its `reason` says why. Results are the same with any pool, or none.
 */
export async function createPool(options: PoolOptions = {}): Promise<Pool> {
  internals.checkOptions('createPool', options, ['threads', 'threshold', 'patience']);
  const { threads = await coreCount(), threshold = 100, patience = 5000 } = options;
  internals.checkInteger('threads', threads, 1, MAX_THREADS);
  checkAmount('threshold', threshold);
  checkAmount('patience', patience);
  const isIsolated =
    typeof SharedArrayBuffer === 'function' && globalThis.crossOriginIsolated !== false;
  if (!isIsolated) return new WorkerPool(undefined, NOT_ISOLATED);
  if (threads === 1) return new WorkerPool(undefined);
  if (compiled === undefined) {
    const bytes = internals.bytesToShare();
    if (bytes === undefined) return new WorkerPool(undefined, NO_BYTES);
    compiled = compileShared(bytes);
  }
  const core = await compiled.catch(() => undefined);
  if (core === undefined) return new WorkerPool(undefined, NO_COMPILING);
  const crew = new Crew(core.module, threads, await findLaunchers(), threshold > 0);
  return new WorkerPool({ core, crew, rounds: new Rounds(crew, patience), threshold });
}
