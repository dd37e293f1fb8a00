// What a walk hands out for one table: its columns as typed arrays.
import * as abi from '../generated/exports.js';
import type { NumberArray } from '../schema/numbers.js';
import type { WorldState } from '../state/state.js';
import { refuseKept } from './accessors.js';
import { type DataBinding, readCell, writeCell } from './cell.js';
import { columnsOf, valueColumn } from './columns.js';
import type { LaneSource } from './cursor.js';
import { arrayTypeOf, holdsTargets, type Place, rootPlaces } from '../schema/place.js';

/** One table of a view. */
export interface Chunk {
  /** How many rows it has. Columns may be longer. */
  readonly count: number;
  /** The handle of each row, `count` in all. It is a copy, which the next walk may reuse. */
  readonly entities: ArrayLike<number> & Iterable<number>;
}

/** Copies the handles when a callback first asks, so that nothing done to them reaches the world. */
class TableChunk implements Chunk {
  count = 0;
  declare readonly entities: Float64Array;
  readonly #table: TableView;
  #handles: Float64Array | undefined = undefined;
  #room: Float64Array | undefined = undefined;
  /** The rows in use of the column and of the room. Making these costs more than a short copy. */
  #spans: { from: Float64Array; to: Float64Array } | undefined = undefined;

  /** Each chunk has it as its own, so that spreading works. */
  static readonly #entities = {
    enumerable: true,
    get(this: TableChunk) {
      return this.#handles ?? this.#copy();
    },
  };

  constructor(table: TableView) {
    this.#table = table;
    Object.defineProperty(this, 'entities', TableChunk.#entities);
  }

  /** Readies the chunk for a callback. */
  open(count: number): this {
    this.count = count;
    this.#handles = undefined;
    return this;
  }

  #copy(): Float64Array {
    const { count } = this.#table;
    const column = this.#table.walkedEntities();
    // The user may have transferred the last copy, which leaves it empty.
    if (this.#spans?.to.length !== count) {
      if (!this.#room?.length) this.#room = new Float64Array(column.length);
      this.#spans = { from: column.subarray(0, count), to: this.#room.subarray(0, count) };
    }
    const { from, to } = this.#spans;
    to.set(from);
    return (this.#handles = to);
  }
}

/** One table as one view sees it. It lasts until the table's columns or the memory move. */
export class TableView {
  readonly entities: NumberArray;
  /** How many rows it had when `chunks` last came to it. */
  count = 0;
  /** By depth, since walks that nest must not share a copy of the handles. */
  private readonly chunks: (TableChunk | undefined)[] = [];
  /** The address of each data term's holding; 0 where an optional one is absent. */
  readonly holdings: readonly number[];
  /** The arguments of a `chunks` callback after the first; made when first needed. */
  columns: unknown[] | undefined = undefined;
  /** The array for each lane of the view's cursors; made when first needed. */
  arrays: (NumberArray | undefined)[] | undefined = undefined;
  /** Targets are shown as copies, since a write to their column would make a link dangle. */
  private targets: { copy: Float64Array; column: Float64Array }[] | undefined = undefined;

  constructor(
    private readonly state: WorldState,
    private readonly terms: readonly DataBinding[],
    readonly table: number,
    readonly version: number,
  ) {
    const { core, tables } = state;
    this.entities = tables.array(Float64Array, table, core.word(table + abi.TABLE_ENTITIES), 8);
    this.holdings = terms.map(({ binding }) => core.exports.holding_of(table, binding.id));
  }

  /** The chunk for a callback that is about to run. */
  visit(depth: number, count: number): Chunk {
    this.count = count;
    if (this.targets !== undefined) this.copyTargets();
    return (this.chunks[depth - 1] ??= new TableChunk(this)).open(count);
  }

  private copyTargets(): void {
    for (const { copy, column } of this.targets ?? []) copy.set(column.subarray(0, this.count));
  }

  /** The world's own column of handles, which is only known to be right while a walk is on it. */
  walkedEntities(): Float64Array {
    const { core, tables } = this.state;
    const isWalked = tables.walks.some((walk) => walk.pinnedTable === this.table);
    const isCurrent = isWalked && core.word(this.table + abi.TABLE_VERSION) === this.version;
    return isCurrent && this.entities.length > 0 ? (this.entities as Float64Array) : refuseKept();
  }

  private array({ term, leaf, stride, Type }: LaneSource): NumberArray {
    const { tables } = this.state;
    return tables.array(Type, this.table, tables.columnAddress(this.holdings[term], leaf), stride);
  }

  /** Fills in `arrays`. */
  makeArrays(sources: readonly LaneSource[]): (NumberArray | undefined)[] {
    this.arrays = sources.map((source) =>
      this.holdings[source.term] === 0 ? undefined : this.array(source),
    );
    return this.arrays;
  }

  /** Fills in `columns`. */
  makeColumns(): unknown[] {
    this.columns = this.terms.map(({ binding }, term) =>
      this.holdings[term] === 0
        ? undefined
        : columnsOf(rootPlaces(binding), (place) => this.column(term, place)),
    );
    return this.columns;
  }

  private column(term: number, place: Place): object {
    const Type = arrayTypeOf(place.codec);
    const { state, terms } = this;
    const { leaf, stride } = place;
    if (Type !== undefined && holdsTargets(terms[term].binding, place)) {
      const column = this.array({ term, leaf, stride, Type }) as Float64Array;
      const copy = column.slice();
      (this.targets ??= []).push({ copy, column });
      return copy;
    }
    if (Type !== undefined) {
      state.tables.shown.add(state.tables.columnAddress(this.holdings[term], leaf));
      return this.array({ term, leaf, stride, Type });
    }
    return valueColumn({
      path: place.path,
      rows: this,
      read: (row) => readCell(state, terms[term], place, this.walkedEntities()[row]),
      write: (row, value) =>
        writeCell(state, terms[term], place, this.walkedEntities()[row], value),
    });
  }
}
