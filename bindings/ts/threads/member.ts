// One world of a pool: its shared memory, and the imports through which its core spreads work.
import type { Heap } from '../core/heap.js';
import type { SharedKernel, Sharing } from '../core/sharing.js';
import type { Exports } from '../generated/exports.js';
import { At, SharedMemory } from './board.js';
import type { Briefing, Crew } from './crew.js';
import type { Rounds } from './rounds.js';
import type { SharedCore } from './shared-core.js';

const MOST_PAGES = 32768;
/** Tasks do not recurse. */
const STACK_BYTES = 64 << 10;
const STACK_ALIGNMENT = 16;
/** A smaller job would be over before a sleeping worker came. */
const WAKING_THRESHOLDS = 4;

/** What the worlds of a pool have in common. */
export interface Commons {
  readonly core: SharedCore;
  readonly crew: Crew;
  readonly rounds: Rounds;
  /** In microseconds. */
  readonly threshold: number;
}

let latestId = 0;
const kernelIds = new WeakMap<WebAssembly.Module, number>();

function idOf(module: WebAssembly.Module | undefined): number {
  if (module === undefined) return 0;
  if (!kernelIds.has(module)) kernelIds.set(module, ++latestId);
  return kernelIds.get(module) as number;
}

/** Workers would otherwise keep the memory of a world that was dropped without `dispose`. */
const dropped = /* @__PURE__ */ new FinalizationRegistry<() => void>((forget) => forget());

/** Made apart from the member, so that the closure does not keep it from being collected. */
function forgetter(crew: Crew, world: number, memory: WebAssembly.Memory): () => void {
  return () => crew.forget(world, memory.buffer.byteLength);
}

/** The part of a world that is its pool's. */
export class Member implements Sharing, Briefing {
  readonly world = ++latestId;
  readonly memory: WebAssembly.Memory;
  private readonly shared: SharedMemory;
  private exports!: Exports;
  private heap!: Heap;
  private kernels!: ReadonlyMap<number, SharedKernel>;
  private kernel: SharedKernel | undefined = undefined;
  private stacks = 0;

  constructor(private readonly commons: Commons) {
    const { core, crew } = commons;
    this.memory = new WebAssembly.Memory({
      initial: core.initialPages,
      maximum: MOST_PAGES,
      shared: true,
    });
    this.shared = new SharedMemory(this.memory, crew.board);
    const heap = new Uint8Array(this.memory.buffer);
    for (const { address, bytes } of core.data) heap.set(bytes, address);
  }

  instantiate(given: object): Exports {
    const env = {
      ...given,
      memory: this.memory,
      spread: this.spread.bind(this),
      lock: (isHeld: number) => (isHeld ? this.lock() : this.shared.unlock()),
      run: (share: number) => this.kernel?.entry?.(share),
    };
    const { exports } = new WebAssembly.Instance(this.commons.core.module, { env });
    return (this.exports = exports as unknown as Exports);
  }

  begin(heap: Heap, kernels: ReadonlyMap<number, SharedKernel>): void {
    const { crew, threshold } = this.commons;
    this.heap = heap;
    this.kernels = kernels;
    this.stacks = this.exports.host_allocate((crew.threads - 1) * STACK_BYTES);
    this.exports.host_set_threads(this.stacks === 0 ? 1 : crew.threads, 1000 * threshold);
    dropped.register(this, forgetter(crew, this.world, this.memory), this);
  }

  end(): void {
    dropped.unregister(this);
    this.commons.crew.forget(this.world, this.memory.buffer.byteLength);
  }

  stackOf(thread: number): number {
    return (this.stacks + thread * STACK_BYTES) & -STACK_ALIGNMENT;
  }

  /** Takes and returns the `time` of a `stoa_job`. */
  private spread(job: number, tasks: number, address: number, expected: number): number {
    const { crew, rounds, threshold } = this.commons;
    const { board } = crew;
    // With no workers left the caller does these tasks, and makes no more.
    if (crew.hands.size === 0) this.exports.host_set_threads(1, 0);
    this.kernel = this.kernels.get(address);
    const kernel = idOf(this.kernel?.module);
    crew.brief(this, kernel, this.kernel?.module);
    board[At.Job] = job;
    board[At.Tasks] = tasks;
    board[At.World] = this.world;
    board[At.Kernel] = kernel;
    this.shared.publish();
    const least = 1000 * threshold;
    const waking = WAKING_THRESHOLDS * least;
    const work = (task: number) => this.exports.host_work(job, task, 0);
    const time = 1e6 * rounds.run(work, expected >= waking);
    this.catchUp();
    return rounds.wasAlone && time >= least && time < waking ? 0 : time;
  }

  private catchUp(): void {
    if (this.shared.catchUp()) this.heap.refresh(this.memory);
  }

  private lock(): void {
    this.commons.rounds.lock();
    this.catchUp();
  }
}
