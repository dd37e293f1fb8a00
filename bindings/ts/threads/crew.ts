// A pool's workers: starting them, telling them of worlds and kernels, and losing them.
import { At, createBoard } from './board.js';
import type { Launcher, Port } from './launch.js';
import type { Message } from './messages.js';

/** A worker never collects garbage while it waits, so it is replaced once it holds this much. */
const MOST_DEAD_BYTES = 64 << 20;
/** What a dead world counts for at the least, since each also takes much address space. */
const LEAST_WORLD_BYTES = 4 << 20;
/** The kernels of one world that a worker keeps. Past this it starts afresh. */
const MOST_KERNELS = 256;

/** One worker. */
interface Hand {
  readonly thread: number;
  readonly port: Port;
  /** The ids of the worlds that it knows, and of their kernels. */
  readonly worlds: Map<number, Set<number>>;
  deadBytes: number;
}

/** What a worker must know to help with a job. */
export interface Briefing {
  readonly world: number;
  readonly memory: WebAssembly.Memory;
  stackOf(thread: number): number;
}

/** The workers of one pool. */
export class Crew {
  readonly board = createBoard();
  /** By thread. */
  readonly hands = new Map<number, Hand>();
  /** Resolves when no worker is still starting. */
  readonly started: Promise<void>;
  /** What last went wrong with a worker. */
  failure: string | undefined = undefined;
  private readonly starting = new Set<number>();
  private latestId = 0;
  private onStarted = () => {};

  constructor(
    private readonly core: WebAssembly.Module,
    /** Those that were asked for, the caller among them. */
    readonly threads: number,
    private readonly launchers: Launcher[],
    private readonly mayRest: boolean,
  ) {
    this.started = new Promise((resolve) => (this.onStarted = resolve));
    for (let thread = 1; thread < threads; thread++) this.starting.add(thread);
    for (let thread = 1; thread < threads; thread++) this.hire(thread, launchers);
  }

  private hire(thread: number, [launch, ...others]: Launcher[]): void {
    let hand: Hand | undefined;
    const failed = (cause: unknown) => {
      if (this.hands.get(thread) !== hand) return;
      const hasStarted = Atomics.load(this.board, At.Started + thread) > 0;
      if (hasStarted || others.length === 0) {
        this.lose(
          thread,
          `A worker ${hasStarted ? 'was lost' : 'could not start'}: ${String(cause)}`,
        );
        return;
      }
      this.dismiss(thread);
      this.hire(thread, others);
    };
    try {
      const port = launch({ started: () => this.settle(thread), failed });
      hand = { thread, port, worlds: new Map(), deadBytes: 0 };
      this.hands.set(thread, hand);
      const { board, core, threads, mayRest } = this;
      const id = ++this.latestId;
      Atomics.store(board, At.Started + thread, -id);
      this.send(hand, { board, core, id, thread, threads, mayRest });
    } catch (error) {
      failed(error);
    }
  }

  private settle(thread: number): void {
    this.starting.delete(thread);
    if (this.starting.size === 0) this.onStarted();
  }

  private send({ thread, port }: Hand, message: Message): void {
    port.postMessage(message);
    Atomics.add(this.board, At.Mail + thread, 1);
  }

  private dismiss(thread: number): void {
    this.hands.get(thread)?.port.terminate();
    this.hands.delete(thread);
    Atomics.store(this.board, At.Mail + thread, 0);
    Atomics.store(this.board, At.Started + thread, 0);
    Atomics.and(this.board, At.Insisting, ~(1 << thread));
  }

  /** Ends a worker for good. */
  lose(thread: number, failure: string | undefined): void {
    this.failure = failure;
    this.dismiss(thread);
    this.settle(thread);
  }

  /** Tells each worker what it does not yet know of a job. */
  brief(briefing: Briefing, kernel: number, module: WebAssembly.Module | undefined): void {
    const { world, memory } = briefing;
    for (const hand of this.hands.values()) {
      let kernels = hand.worlds.get(world);
      if (kernels === undefined || kernels.size === MOST_KERNELS) {
        hand.worlds.set(world, (kernels = new Set()));
        this.send(hand, { world, memory, stack: briefing.stackOf(hand.thread) });
      }
      if (module !== undefined && !kernels.has(kernel)) {
        kernels.add(kernel);
        this.send(hand, { world, kernel, module });
      }
    }
  }

  /** Hears that a world with so many bytes has gone. */
  forget(world: number, bytes: number): void {
    for (const hand of [...this.hands.values()]) {
      if (hand.worlds.delete(world)) hand.deadBytes += Math.max(bytes, LEAST_WORLD_BYTES);
      if (hand.deadBytes < MOST_DEAD_BYTES) continue;
      this.dismiss(hand.thread);
      this.hire(hand.thread, this.launchers);
    }
  }
}
