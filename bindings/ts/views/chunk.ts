// What a walk hands out for one table: its columns as typed arrays.
import * as abi from '../generated/exports.js';
import type { NumberArray } from '../schema/numbers.js';
import type { WorldState } from '../state/state.js';
import { type DataBinding, readCell, writeCell } from './cell.js';
import { columnsOf, valueColumn } from './columns.js';
import type { LaneSource } from './cursor.js';
import { arrayTypeOf, type Place, rootPlaces } from '../schema/place.js';

/** One table of a view. */
export interface Chunk {
  /** How many rows it has. Columns may be longer. */
  readonly count: number;
  /** The handle of each row. This is the world's own column: never sort it or write to it. */
  readonly entities: ArrayLike<number> & Iterable<number>;
}

/** One table as one view sees it. It lasts until the table's columns or the memory move. */
export class TableView {
  readonly entities: NumberArray;
  readonly chunk: { count: number; readonly entities: NumberArray };
  /** The address of each data term's holding; 0 where an optional one is absent. */
  readonly holdings: readonly number[];
  /** The arguments of a `chunks` callback after the first; made when first needed. */
  columns: unknown[] | undefined = undefined;
  /** The array for each lane of the view's cursors; made when first needed. */
  arrays: (NumberArray | undefined)[] | undefined = undefined;

  constructor(
    private readonly state: WorldState,
    private readonly terms: readonly DataBinding[],
    readonly table: number,
    readonly version: number,
  ) {
    const { core, tables } = state;
    this.entities = tables.array(Float64Array, table, core.word(table + abi.TABLE_ENTITIES), 8);
    this.chunk = { count: 0, entities: this.entities };
    this.holdings = terms.map(({ binding }) => core.exports.holding_of(table, binding.id));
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
    if (Type !== undefined)
      return this.array({ term, leaf: place.leaf, stride: place.stride, Type });
    const { state, terms, entities } = this;
    return valueColumn({
      path: place.path,
      rows: this.chunk,
      read: (row) => readCell(state, terms[term], place, entities[row]),
      write: (row, value) => writeCell(state, terms[term], place, entities[row], value),
    });
  }
}
