// When a worker stays awake, and when it gets out of the way.
//
// A thread that spins while it shares a core with the caller slows the caller. But a scheduler
// parts two threads only when both have wanted one core for a while. So a worker that keeps finding
// the caller held up insists for a moment, and if that does not help, rests.
import { At, graceAfter } from './board.js';

/** Waking takes longer than many a job, so a worker stays up for twice as long as its last took. */
const AWAKE_MS = { least: 1, most: 8 };
const CROWDED_ROUNDS = 4;
const INSISTING_MS = 80;
const RESTING_MS = 2000;

/** One worker's waiting. */
export class Vigil {
  private bedtime = 0;
  private crowdedRounds = 0;
  /** 0 unless it is insisting. */
  private insistsUntil = 0;

  constructor(
    private readonly board: Int32Array,
    private readonly thread: number,
    private readonly mayRest: boolean,
  ) {}

  /** Hears that the worker has done some tasks of a round, which it began at a time. */
  afterTasks(round: number, done: number, begun: number): void {
    const now = performance.now();
    if (this.isClosedBy(round, now + graceAfter(now - begun, done))) {
      const awake = Math.min(Math.max(2 * (now - begun), AWAKE_MS.least), AWAKE_MS.most);
      this.bedtime = Math.max(this.bedtime, now + awake);
      this.crowdedRounds = 0;
    } else if (++this.crowdedRounds === CROWDED_ROUNDS && this.insistsUntil === 0) {
      this.insistsUntil = now + INSISTING_MS;
      Atomics.or(this.board, At.Insisting, 1 << this.thread);
    } else {
      this.bedtime = 0;
    }
  }

  private isClosedBy(round: number, deadline: number): boolean {
    const { board } = this;
    while (Atomics.load(board, At.Closed) !== round && Atomics.load(board, At.Round) === round) {
      if (performance.now() > deadline) return false;
    }
    return true;
  }

  /** Returns when there is a later round. */
  awaitNext(round: number): void {
    const { board } = this;
    const bedtime = Math.max(this.bedtime, this.insistsUntil);
    while (Atomics.load(board, At.Round) === round && performance.now() < bedtime);
    if (this.insistsUntil > 0 && performance.now() >= this.insistsUntil) this.stopInsisting();
    Atomics.wait(board, At.Round, round);
  }

  private stopInsisting(): void {
    Atomics.and(this.board, At.Insisting, ~(1 << this.thread));
    this.insistsUntil = 0;
    if (this.mayRest && this.crowdedRounds > 2 * CROWDED_ROUNDS) {
      Atomics.wait(this.board, At.Rest, 0, RESTING_MS);
    }
    this.crowdedRounds = 0;
  }
}
