// Snapshots of the recent past, within a budget of memory and of time.
import type { Snapshot, World } from 'stoa-ecs';

const BUDGET_BYTES = 128 * 2 ** 20;
/** The past that is kept. A larger world is copied less often, and reaches as far back. */
const SPAN_TICKS = 600;
/** The most of the clock that recording may take. */
const SHARE_OF_TIME = 0.03;
/** Snapshots between two measurements of their size, which cost as much as a few snapshots. */
const MEASURE_EVERY = 32;

interface Moment {
  tick: number;
  snapshot: Snapshot;
  bytes: number;
}

/** The past of one world. */
export class Timeline {
  private readonly moments: Moment[] = [];
  /** Where the world has been wound back to; undefined in the present. */
  private position: number | undefined;
  /** The checksum of the world as it was wound back. */
  private restored: ReturnType<World['checksum']> | undefined;
  private bytes = 0;
  private size = { bytes: 0, tableBytes: -1, uses: 0 };
  /** What must pass before the next snapshot. */
  private wait = { steps: 0, until: 0 };

  constructor(private readonly world: World) {}

  /** Makes the moment that the world was wound back to the present. */
  dropFuture(): void {
    if (this.position === undefined) return;
    for (const { bytes } of this.moments.splice(this.position + 1)) this.bytes -= bytes;
    this.position = undefined;
    this.wait.steps = 0;
  }

  /** Called when the world may have been edited. An edit that the checksum shows drops the future. */
  noteChange(): void {
    if (this.position !== undefined && this.world.checksum() !== this.restored) this.dropFuture();
  }

  /** Called after each step. Stepping from the past drops the future that had been. */
  record(): void {
    this.dropFuture();
    if (--this.wait.steps > 0 || performance.now() < this.wait.until) return;
    const start = performance.now();
    this.capture();
    this.makeRoom(0);
    this.wait = {
      steps: (SPAN_TICKS * this.size.bytes) / BUDGET_BYTES,
      until: start + (performance.now() - start) / SHARE_OF_TIME,
    };
  }

  /** Drops the oldest moments until there is room, and returns a snapshot that can be reused. */
  private makeRoom(bytes: number): Snapshot | undefined {
    let dropped: Moment | undefined;
    const { moments } = this;
    while (moments.length > 0) {
      if (moments.length <= SPAN_TICKS && this.bytes + bytes <= BUDGET_BYTES) break;
      dropped = moments.shift() as Moment;
      this.bytes -= dropped.bytes;
    }
    return dropped?.snapshot;
  }

  private capture(): void {
    const { world } = this;
    if (world.bytes > BUDGET_BYTES) {
      // The present cannot be kept, so the past goes too: there would be no way back from it.
      this.makeRoom(Infinity);
      return;
    }
    const snapshot = world.snapshot(this.makeRoom(this.size.bytes));
    if (this.size.tableBytes !== world.bytes || ++this.size.uses === MEASURE_EVERY) {
      this.size = { bytes: snapshot.toBytes().length, tableBytes: world.bytes, uses: 0 };
    }
    this.moments.push({ tick: world.tick, snapshot, bytes: this.size.bytes });
    this.bytes += this.size.bytes;
  }

  /** Whether the world has moved on since the latest snapshot, and so has a position of its own. */
  private get isAhead(): boolean {
    return this.position === undefined && this.moments.at(-1)?.tick !== this.world.tick;
  }

  /** Restores the moment at a position. */
  seek(position: number): void {
    const { moments } = this;
    if (this.position === undefined) {
      // The present is kept first, with any edits made to it, so that scrubbing can come back.
      if (!this.isAhead) this.bytes -= moments.pop()?.bytes ?? 0;
      this.capture();
    }
    if (moments.length === 0) return;
    const last = moments.length - 1;
    this.world.restore(moments[Math.min(position, last)].snapshot);
    this.position = position < last ? position : undefined;
    this.restored = this.world.checksum();
  }

  /** How many positions there are, which one the world is at, and the memory that they take. */
  get status(): { length: number; position: number; bytes: number } {
    const length = this.moments.length + Number(this.isAhead);
    return { length, position: this.position ?? length - 1, bytes: this.bytes };
  }
}
