// The caller's side of a job: it posts the round, works, and waits for what others have begun.
import { At, CRASHED, takeTasks } from './board.js';
import type { Crew } from './crew.js';

/** A wait that is longer than this means that the worker has lost its core, and needs this one. */
const SPIN_MS = 2;
const NAP_MS = 10;
/** A longer gap between two looks is the machine's sleep or a debugger, which stop workers too. */
const LONGEST_GAP_MS = 100;
/** A worker may take this many times as long over one task as the caller did over all of its own. */
const MOST_SLOWNESS = 20;
const LAST_ROUND = 2 ** 30;

/** Runs the jobs of one pool. */
export class Rounds {
  /** A page's main thread may not. */
  private mayWait = true;
  private hasLost = false;

  constructor(
    private readonly crew: Crew,
    private readonly patience: number,
  ) {}

  /**
   * Does the job that is on the board. Returns the milliseconds that one thread would have taken:
   * 0 if the workers left nothing to judge by, and -1 if one was lost.
   */
  run(work: (task: number) => void): number {
    const { board, threads } = this.crew;
    const tasks = board[At.Tasks];
    const round = (board[At.Round] % LAST_ROUND) + 1;
    for (let task = 0; task < tasks; task++) Atomics.store(board, At.Claims + task, round);
    Atomics.store(board, At.Round, round);
    Atomics.notify(board, At.Round);
    this.hasLost = false;
    const start = performance.now();
    let done, elapsed;
    try {
      done = takeTasks(board, round, 0, threads, work);
    } finally {
      elapsed = performance.now() - start;
      for (let task = 0; task < tasks; task++) this.finish(At.Claims + task, round, elapsed);
    }
    if (this.hasLost) return -1;
    return done > 0 ? (elapsed * tasks) / done : 0;
  }

  private finish(claim: number, round: number, elapsed: number): void {
    const { board } = this.crew;
    // A task is still open only if one of the caller's has thrown.
    const held = Atomics.compareExchange(board, claim, round, 0);
    if (held >= 0) return;
    if (~held < CRASHED && this.crew.hands.has(~held)) {
      this.waitWhile(claim, held, this.patience + MOST_SLOWNESS * elapsed);
    }
    if (Atomics.exchange(board, claim, 0) !== 0) this.lose(~held % CRASHED);
  }

  /** Takes the lock. */
  lock(): void {
    const { board } = this.crew;
    for (let holder; (holder = Atomics.compareExchange(board, At.Lock, 0, 1)) !== 0;) {
      if (!this.waitWhile(At.Lock, holder, this.patience, false)) this.lose(holder - 1);
    }
  }

  private lose(thread: number): void {
    this.hasLost = true;
    if (thread === 0) return;
    this.crew.lose(thread, 'A worker was lost: it failed or stopped answering in mid-run.');
    Atomics.compareExchange(this.crew.board, At.Lock, thread + 1, 0);
  }

  /** Returns false if the word still has its value after `limit` milliseconds. */
  private waitWhile(at: number, value: number, limit: number, isNotified = true): boolean {
    const { board } = this.crew;
    let waited = 0;
    for (let before = performance.now(); Atomics.load(board, at) === value;) {
      if (waited > limit) return false;
      if (waited > SPIN_MS && isNotified && this.mayWait) this.nap(at, value);
      const now = performance.now();
      waited += Math.min(now - before, LONGEST_GAP_MS);
      before = now;
    }
    return true;
  }

  private nap(at: number, value: number): void {
    try {
      Atomics.wait(this.crew.board, at, value, NAP_MS);
    } catch {
      this.mayWait = false;
    }
  }
}
