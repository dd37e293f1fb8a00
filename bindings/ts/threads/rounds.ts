// The caller's side of a job: it posts the round, works, and waits for what others have begun.
import { At, CRASHED, graceAfter, takeTasks } from './board.js';
import type { Crew } from './crew.js';

const NAP_MS = 10;
/** A longer gap between two looks is the machine's sleep or a debugger, which stop workers too. */
const LONGEST_GAP_MS = 100;
/** A worker may take this many times as long over one task as the caller did over all of its own. */
const MOST_SLOWNESS = 20;
const LAST_ROUND = 2 ** 30;

/** Runs the jobs of one pool. */
export class Rounds {
  /** Whether the caller did all the tasks of the latest job. */
  wasAlone = false;
  /** A page's main thread may not. */
  private mayWait = true;
  private hasLost = false;

  constructor(
    private readonly crew: Crew,
    private readonly patience: number,
  ) {}

  /**
   * Does the job that is on the board, with the workers that are awake or, if it `wakes`, all.
   * Returns the milliseconds that one thread would have taken, or -1 if a worker was lost.
   */
  run(work: (task: number) => void, wakes: boolean): number {
    const { board, threads } = this.crew;
    const tasks = board[At.Tasks];
    const round = (board[At.Round] % LAST_ROUND) + 1;
    for (let task = 0; task < tasks; task++) Atomics.store(board, At.Claims + task, round);
    Atomics.store(board, At.Round, round);
    if (wakes) Atomics.notify(board, At.Round);
    this.hasLost = false;
    const start = performance.now();
    let done = 0;
    let elapsed;
    try {
      done = takeTasks(board, round, 0, threads, work);
    } finally {
      elapsed = performance.now() - start;
      const grace = graceAfter(elapsed, done);
      const limit = this.patience + MOST_SLOWNESS * elapsed;
      for (let task = 0; task < tasks; task++) this.finish(At.Claims + task, round, grace, limit);
      Atomics.store(board, At.Closed, round);
    }
    if (this.hasLost) return -1;
    this.wasAlone = done === tasks;
    return done > 0 ? (elapsed * tasks) / done : performance.now() - start;
  }

  private finish(claim: number, round: number, grace: number, limit: number): void {
    const { board } = this.crew;
    // A task is still open only if one of the caller's has thrown.
    const held = Atomics.compareExchange(board, claim, round, 0);
    if (held >= 0) return;
    if (~held < CRASHED && this.crew.hands.has(~held)) {
      this.waitWhile(claim, held, grace, limit);
    }
    if (Atomics.exchange(board, claim, 0) !== 0) this.lose(~held % CRASHED);
  }

  /** Takes the lock. */
  lock(): void {
    const { board } = this.crew;
    for (let holder; (holder = Atomics.compareExchange(board, At.Lock, 0, 1)) !== 0;) {
      if (!this.waitWhile(At.Lock, holder, Infinity, this.patience)) this.lose(holder - 1);
    }
  }

  private lose(thread: number): void {
    this.hasLost = true;
    if (thread === 0) return;
    this.crew.lose(thread, 'A worker was lost: it failed or stopped answering in mid-run.');
    Atomics.compareExchange(this.crew.board, At.Lock, thread + 1, 0);
  }

  /** Spins for `grace` milliseconds, and then sleeps. False if the word has its value after `limit`. */
  private waitWhile(at: number, value: number, grace: number, limit: number): boolean {
    const { board } = this.crew;
    let waited = 0;
    for (let before = performance.now(); Atomics.load(board, at) === value;) {
      if (waited > limit) return false;
      const isUrged = waited < NAP_MS && Atomics.load(board, At.Insisting) !== 0;
      if (waited > grace && this.mayWait && !isUrged) this.nap(at, value);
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
