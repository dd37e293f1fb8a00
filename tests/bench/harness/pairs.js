// What the studies of neighbours share: timing the same steps, and checking them by every pair.

import { expectNear } from './expect.js';

const CHECKED_ROWS = 100;
/** A neighbour on the very rim can be inside for an f32 and outside for an f64. */
const MOST_STRAYS = 1;

/** A `reset` and a `read` for a side that keeps its state in these columns. */
export function stateOfColumns(columns) {
  const start = structuredClone(columns);
  return {
    reset: () => Object.keys(columns).forEach((field) => columns[field].set(start[field])),
    read: () => structuredClone(columns),
  };
}

/** The same for a world. No two of the components may share a field's name. */
export function stateOfWorld({ read }, world, components) {
  const start = world.snapshot();
  const view = world.view(...components.map((component) => read(component)));
  function readColumns() {
    const columns = {};
    let offset = 0;
    view.chunks(({ count }, ...parts) => {
      for (const [field, values] of parts.flatMap(Object.entries)) {
        columns[field] ??= new Float32Array(view.count);
        columns[field].set(values.subarray(0, count), offset);
      }
      offset += count;
    });
    return columns;
  }
  return { reset: () => world.restore(start), read: readColumns };
}

function isNear(columns, row, expected) {
  return Object.entries(expected).every(
    ([field, value]) => Math.abs(columns[field][row] - value) <= 2e-5 + 2e-7 * Math.abs(value),
  );
}

/**
 * A study's variant that times `steps` calls of `advance`, always from the same start, since density
 * drifts. `expectedRow(columns, row)` works out what a call does to one row, without any index.
 */
export function checkedByPairs({ advance, reset, read }, steps, expectedRow) {
  function check() {
    reset();
    let before = read();
    for (let done = 0; done < steps; done++) {
      advance();
      const after = read();
      let strays = 0;
      for (let index = 0; index < CHECKED_ROWS; index++) {
        const row = Math.floor((index * (after.x.length - 1)) / (CHECKED_ROWS - 1));
        if (!isNear(after, row, expectedRow(before, row))) strays++;
      }
      expectNear(strays, 0, MOST_STRAYS, 'the number of rows that differ');
      before = after;
    }
  }
  function step() {
    for (let done = 0; done < steps; done++) advance();
  }
  return { step, reset, per: steps, check };
}
