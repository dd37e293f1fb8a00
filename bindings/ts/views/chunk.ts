// What a walk hands out for one table: its columns as typed arrays.
import { describe, EcsError } from '../core/errors.js';
import * as abi from '../generated/exports.js';
import type { WorldState } from '../state/state.js';
import { type DataBinding, readCell, writeCell } from './cell.js';
import type { LaneSource } from './cursor.js';
import {
  arrayTypeOf,
  childPlaces,
  type NumberArray,
  type Place,
  rootPlaces,
} from '../schema/place.js';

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
      this.holdings[term] === 0 ? undefined : this.record(term, rootPlaces(binding)),
    );
    return this.columns;
  }

  private record(term: number, places: readonly Place[]): object {
    const columns = places.map((place) => [place.name, this.column(term, place)] as const);
    // Later walks get the same object, so `p.x = 0` for `p.x[i] = 0` must not replace the column.
    return Object.freeze(Object.fromEntries(columns));
  }

  private column(term: number, place: Place): object {
    if (place.codec.kind === abi.KIND_RECORD) return this.record(term, childPlaces(place));
    const Type = arrayTypeOf(place.codec);
    if (Type === undefined) return this.valueColumn(this.terms[term], place);
    return this.array({ term, leaf: place.leaf, stride: place.stride, Type });
  }

  /** Strings, lists and the like are indexed as a column is, and converted on each access. */
  private valueColumn(term: DataBinding, place: Place): object {
    const { state, chunk, entities } = this;
    const rowOf = (key: string | symbol) => {
      const row = typeof key === 'string' && /^\d+$/.test(key) ? Number(key) : Infinity;
      return row < chunk.count ? row : undefined;
    };
    return new Proxy([], {
      has: (array, key) => rowOf(key) !== undefined || key in array,
      get: (array, key): unknown => {
        const row = rowOf(key);
        if (row !== undefined) return readCell(state, term, place, entities[row]);
        return key === 'length' ? chunk.count : Reflect.get(array, key);
      },
      set: (_, key, value) => {
        const row = rowOf(key);
        if (row === undefined) {
          const message = `${place.path} has no row ${describe(key)}. Stay below chunk.count.`;
          throw new EcsError('ECS_SHAPE', message);
        }
        writeCell(state, term, place, entities[row], value);
        return true;
      },
    });
  }
}
