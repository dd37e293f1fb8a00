// Typed arrays over tables, kept true while the memory grows or the world moves.
import type { Core, MemoryListener } from '../core/core.js';
import * as abi from '../generated/exports.js';
import type { ArrayType, NumberArray } from '../schema/numbers.js';

/** A walk that is under way. */
export interface ActiveWalk {
  /** The table whose columns user code holds now, or 0. */
  readonly pinnedTable: number;
  /** Points its cursors at the current memory. */
  rebind(): void;
}

/** A table whose user still holds columns in a memory that the world has left. */
interface Loan {
  readonly table: number;
  readonly bytes: Uint8Array<ArrayBuffer>;
}

/** A table's handles as values that can be passed to a callback without allocating. */
interface Boxes {
  /** Starts with a non-number, or the engine would unbox the numbers. */
  readonly handles: unknown[];
  /** The table's churn when it was last walked, and when `handles` was last right. */
  walkedAt: number;
  validAt: number;
}

/** Boxes are kept up while at most one row in this many changes between walks. */
const STEADY_SHARE = 4;

/** The tables of one world, as JavaScript sees them. */
export class Tables implements MemoryListener {
  /** Innermost last. */
  readonly walks: ActiveWalk[] = [];
  /** The addresses of the blocks that user code has been given typed arrays over. */
  readonly shown = new Set<number>();
  /** Whether one of those has been freed, and its arrays are not yet detached. */
  private isShownFreed = false;
  private readonly loans = new Map<number, Loan>();
  private boxes: (Boxes | undefined)[] = [];

  constructor(private readonly core: Core) {}

  /** The address of one of a holding's columns. */
  columnAddress(holding: number, leaf: number): number {
    const { core } = this;
    const columns = core.word(holding + abi.HOLDING_COLUMNS);
    return core.word(columns + leaf * abi.COLUMN_SIZE + abi.COLUMN_DATA);
  }

  /** A typed array over a column whose cells take `stride` bytes, as long as the table's capacity. */
  array(Type: ArrayType, table: number, address: number, stride: number): NumberArray {
    const { core } = this;
    const buffer = this.loans.get(core.word(table + abi.TABLE_ID))?.bytes.buffer ?? core.buffer;
    const length = (core.word(table + abi.TABLE_CAPACITY) * stride) / Type.BYTES_PER_ELEMENT;
    return new Type(buffer, address, length);
  }

  /**
   * The handles of a table from index 1, or undefined while its rows are churning. A handle is too
   * large for a small integer, so passing one read from a column would allocate for every entity.
   */
  boxedHandles(table: number, entities: NumberArray): readonly unknown[] | undefined {
    const { core } = this;
    const churn = core.word(table + abi.TABLE_CHURN);
    const count = core.word(table + abi.TABLE_COUNT);
    const boxes = (this.boxes[core.word(table + abi.TABLE_ID)] ??= {
      handles: [null],
      walkedAt: 0,
      validAt: 0,
    });
    const changed = (churn - boxes.walkedAt) >>> 0;
    boxes.walkedAt = churn;
    const { handles } = boxes;
    if (boxes.validAt === churn && handles.length > count) return handles;
    if (changed * STEADY_SHARE > count) return undefined;
    for (let row = 0; row < count; row++) {
      if (row + 1 === handles.length) handles.push(entities[row]);
      else if (handles[row + 1] !== entities[row]) handles[row + 1] = entities[row];
    }
    boxes.validAt = churn;
    return handles;
  }

  /** Drops what is remembered about tables, after their ids may have changed hands. */
  forget(): void {
    this.boxes = [];
    this.core.epoch++;
  }

  moved(oldBuffer: ArrayBuffer): void {
    const { core } = this;
    for (const { pinnedTable: table } of this.walks) {
      if (table === 0 || core.u8[table + abi.TABLE_LENT] !== 0) continue;
      core.u8[table + abi.TABLE_LENT] = 1;
      this.loans.set(core.word(table + abi.TABLE_ID), { table, bytes: new Uint8Array(oldBuffer) });
    }
    this.outdateLayout();
  }

  /** A loan changes where a column is, as far as anyone who remembers its address is concerned. */
  private outdateLayout(): void {
    this.core.i32[(this.core.world + abi.WORLD_LAYOUT_VERSION) >> 2]++;
  }

  changed(): void {
    for (const walk of this.walks) walk.rebind();
  }

  exchange(id: number, address: number, size: number, push: boolean): void {
    if (id === 0) {
      this.isShownFreed ||= this.shown.has(address);
      this.detachKept();
      return;
    }
    const { bytes } = this.loans.get(id) as Loan;
    const [to, from] = push ? [bytes, this.core.u8] : [this.core.u8, bytes];
    to.set(from.subarray(address, address + size), address);
  }

  /** Takes a pin off the memory. After the last, no user code holds the columns of a lent table. */
  unpin(): void {
    if (--this.core.pins === 0 && this.loans.size > 0) this.endLoans();
    this.detachKept();
  }

  /** A column that was kept past its callback must not write to whatever gets its block next. */
  private detachKept(): void {
    const { core } = this;
    if (!this.isShownFreed || core.pins > 0) return;
    this.isShownFreed = false;
    this.shown.clear();
    core.detach(core.memory);
  }

  private endLoans(): void {
    const { core } = this;
    for (const [id, { table }] of this.loans) {
      const count = core.word(table + abi.TABLE_COUNT);
      for (let at = 0; at < core.word(table + abi.TABLE_COLUMN_COUNT); at++) {
        const column = core.word(table + abi.TABLE_COLUMNS) + at * abi.COLUMN_SIZE;
        const size = count * core.word(column + abi.COLUMN_CELL_SIZE);
        this.exchange(id, core.word(column + abi.COLUMN_DATA), size, false);
      }
      core.u8[table + abi.TABLE_LENT] = 0;
    }
    this.loans.clear();
    this.outdateLayout();
    core.epoch++;
    this.changed();
  }
}
