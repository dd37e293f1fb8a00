// The shared words through which a pool's threads take tasks.
//
// The caller posts a job as a round, with a claim for each task, and takes tasks as the workers do.
// So it waits only for tasks that have been begun, and never for a worker to come.
import { MAX_TASKS, MAX_THREADS } from '../generated/exports.js';

/** Positions on the board. */
export const enum At {
  Round,
  /** The address of the `stoa_job`. */
  Job,
  Tasks,
  /** The ids of the world, and of the kernel or 0. */
  World,
  Kernel,
  /** The size of the world's memory, which any thread may grow while it has the lock. */
  Pages,
  /** The latest round that the caller has seen to its end. */
  Closed,
  /** A bit for each worker that wants the caller awake, and a 0 to rest on. See vigil.ts. */
  Insisting,
  Rest,
  /** The thread that has it, plus one. It starts a cache line. */
  Lock = 16,
  /** By thread: how many messages it has been sent. */
  Mail = 32,
  /** By thread: the id of its worker, negated until that has started; or 0 if it has none. */
  Started = Mail + 64,
  /** By task: the round while it is open, 0 once it is done, and else `~thread`. */
  Claims = Started + 64,
}

/** Taken from a claim whose task has thrown. */
export const CRASHED = MAX_THREADS;

const PAGE_SIZE = 65536;

/**
 * The milliseconds within which another thread should end its task, given one's own tasks. If it
 * does not, it has lost its core, perhaps to the very thread that waits, which must then sleep.
 */
export function graceAfter(elapsed: number, done: number): number {
  return 0.02 + (3 * elapsed) / Math.max(done, 1);
}

/** Makes a board. */
export function createBoard(): Int32Array {
  return new Int32Array(new SharedArrayBuffer(4 * (At.Claims + MAX_TASKS)));
}

/**
 * Does the tasks that this thread can claim, and returns how many. It begins with a part of its
 * own, whose rows are then still in its cache in the next run, and goes on from the others' ends.
 */
export function takeTasks(
  board: Int32Array,
  round: number,
  thread: number,
  threads: number,
  work: (task: number) => void,
): number {
  const tasks = board[At.Tasks];
  const first = Math.floor((thread * tasks) / threads);
  const own = Math.floor(((thread + 1) * tasks) / threads) - first;
  let done = 0;
  for (let turn = 0; turn < tasks; turn++) {
    const task = turn < own ? first + turn : (first + tasks + own - 1 - turn) % tasks;
    const claim = At.Claims + task;
    if (Atomics.compareExchange(board, claim, round, ~thread) !== round) continue;
    let outcome = ~thread - CRASHED;
    try {
      work(task);
      outcome = 0;
    } finally {
      // The claim is no longer this thread's if it has been given up for lost.
      Atomics.compareExchange(board, claim, ~thread, outcome);
      if (thread > 0) Atomics.notify(board, claim);
    }
    done++;
  }
  return done;
}

/** A shared memory as one thread knows it. An engine tells of growth by others only in its own time. */
export class SharedMemory {
  private pages = 0;

  constructor(
    readonly memory: WebAssembly.Memory,
    private readonly board: Int32Array,
  ) {}

  /** Learns of growth by other threads, and returns whether there was any. */
  catchUp(): boolean {
    if (Atomics.load(this.board, At.Pages) <= this.pages) return false;
    this.pages = this.memory.grow(0);
    return true;
  }

  /** Tells the others of growth by this one. */
  publish(): void {
    this.pages = this.memory.buffer.byteLength / PAGE_SIZE;
    Atomics.store(this.board, At.Pages, this.pages);
  }

  /** Gives up the lock, once the next to take it can learn of any growth. */
  unlock(): void {
    this.publish();
    Atomics.store(this.board, At.Lock, 0);
  }

  /** Grows it to at least `size` bytes, for a worker. */
  grow(size: number): boolean {
    try {
      this.memory.grow(Math.max(Math.ceil(size / PAGE_SIZE) - this.memory.grow(0), 0));
      return true;
    } catch {
      return false;
    }
  }
}
