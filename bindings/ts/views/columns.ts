// The shape in which `chunks` and `withResource` show a component.
import { describe, EcsError } from '../core/errors.js';
import * as abi from '../generated/exports.js';
import { childPlaces, type Place } from '../schema/place.js';

/** Some fields as a record with the column of each leaf. */
export function columnsOf(places: readonly Place[], columnOf: (leaf: Place) => object): object {
  const columns = places.map((place) => {
    const isRecord = place.codec.kind === abi.KIND_RECORD;
    return [
      place.name,
      isRecord ? columnsOf(childPlaces(place), columnOf) : columnOf(place),
    ] as const;
  });
  // `p.x = 0` for `p.x[i] = 0` must not replace the column.
  return Object.freeze(Object.fromEntries(columns));
}

/** The values behind a column that no typed array can show. */
export interface Cells {
  /** The field, for errors. */
  readonly path: string;
  /** How many rows there are just now. */
  readonly rows: { readonly count: number };
  read(row: number): unknown;
  write(row: number, value: unknown): void;
}

/** Strings, lists and the like are indexed as a column is, and converted on each access. */
export function valueColumn(cells: Cells): object {
  const { path, rows } = cells;
  const rowOf = (key: string | symbol) => {
    const row = typeof key === 'string' && /^\d+$/.test(key) ? Number(key) : Infinity;
    return row < rows.count ? row : undefined;
  };
  return new Proxy([], {
    has: (array, key) => rowOf(key) !== undefined || key in array,
    get: (array, key): unknown => {
      const row = rowOf(key);
      if (row !== undefined) return cells.read(row);
      return key === 'length' ? rows.count : Reflect.get(array, key);
    },
    set: (_, key, value) => {
      const row = rowOf(key);
      if (row === undefined) {
        const message = `${path} has no row ${describe(key)}. Stay below chunk.count, or at 0 in a resource.`;
        throw new EcsError('ECS_SHAPE', message);
      }
      cells.write(row, value);
      return true;
    },
  });
}
