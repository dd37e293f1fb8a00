// What the studies of kernels share. A row is one entity's numbers, in a flat record.

import { mapValues, times } from './data.js';

const CHECKED_STEPS = 3;
/** An f32 and an f64 can fall on either side of a threshold, and then take different branches. */
const STRAY_SHARE = 1 / 500;
/** The share of the rows after which each further table begins. */
const TABLE_STARTS = [0.41003, 0.70009, 0.88018, 0.97021];

/** Spawns `partsOf(row)` for each row, in order, into tables that end partway through a vector. */
export function spawnRows({ component }, world, rows, partsOf) {
  const tags = TABLE_STARTS.map((_, index) => component(`Kind${index}`));
  return rows.map((row, index) => {
    const passed = tags.filter((_, table) => index >= TABLE_STARTS[table] * rows.length);
    return world.spawn(...partsOf(row), ...passed);
  });
}

/** A function that gives the entities as rows. No two of the components may share a field's name. */
export function entityReader(world, entities, components) {
  const rowOf = (entity) => Object.assign({}, ...components.map((each) => world.get(entity, each)));
  return () => entities.map(rowOf);
}

/** One typed array for each field of the rows: a `Float32Array`, unless `types` names another. */
export function columnsOf(rows, types = {}) {
  return mapValues(rows[0], (_, field) =>
    (types[field] ?? Float32Array).from(rows, (row) => row[field]),
  );
}

/** A function that gives the columns as rows. */
export function columnReader(columns) {
  const [{ length }] = Object.values(columns);
  return () => times(length, (index) => mapValues(columns, (column) => column[index]));
}

function isNear(actual, expected) {
  return Object.entries(expected).every(
    ([field, value]) => Math.abs(actual[field] - value) <= 1e-3 + 1e-6 * Math.abs(value),
  );
}

/**
 * A study's variant, whose `step` must do to every row of `read()` what `advance(row, index)` does.
 * Each comparison starts from the variant's own state, so that rounding errors do not pile up.
 */
export function checkedAgainst(advance, step, read) {
  function check() {
    for (let done = 0; done < CHECKED_STEPS; done++) {
      const expected = read();
      step();
      expected.forEach(advance);
      const strays = read().filter((row, index) => !isNear(row, expected[index])).length;
      if (strays > STRAY_SHARE * expected.length) {
        throw new Error(`Wrong result: ${strays} of ${expected.length} rows differ.`);
      }
    }
  }
  return { step, check };
}
