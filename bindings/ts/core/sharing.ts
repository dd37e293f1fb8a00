// What a world needs of a pool. The pool itself is in stoa-ecs/threads, which few programs import.
import type { Exports } from '../generated/exports.js';
import type { Heap } from './heap.js';

/** A kernel, as a pool runs it. */
export interface SharedKernel {
  readonly module: WebAssembly.Module | undefined;
  readonly entry: ((kernel: number) => number) | undefined;
}

/** One world's use of a pool. */
export interface Sharing {
  /** Makes the core's instance, on shared memory. `env` has its imports, but for those of threads. */
  instantiate(env: object): Exports;
  /** Hears that the world has been made. `kernels` has those in use, by address. */
  begin(heap: Heap, kernels: ReadonlyMap<number, SharedKernel>): void;
  /** Hears that it has been disposed of. */
  end(): void;
}

/** Workers that run large kernels together with the caller. Pass it to `createWorld`. */
export interface Pool {
  /** How many threads there are to do the work, the caller among them. */
  readonly threads: number;
  /** Why there are fewer than were asked for, and what to do about it. */
  readonly reason: string | undefined;
  /** Resolves when each worker has started or failed to. Nothing has to wait for this. */
  readonly started: Promise<void>;
  /** Ends the workers. The pool's worlds go on alone. Twice is safe. */
  dispose(): void;
  /** @internal Undefined if the pool has no workers. */
  share(): Sharing | undefined;
}
