// Builds the schemas and repeatable data that benchmarks share.

const ARRAY_TYPES = { f32: Float32Array, i32: Int32Array };

/** An array of `make(index)` for each index below `count`. */
export function times(count, make) {
  return Array.from({ length: count }, (_, index) => make(index));
}

/** An object with `convert(value, key)` in place of each value. */
export function mapValues(object, convert) {
  const entries = Object.entries(object).map(([key, value]) => [key, convert(value, key)]);
  return Object.fromEntries(entries);
}

/** A schema in which each named component has one i32 field, `value`. */
export function integerSchema(names) {
  return Object.fromEntries(names.map((name) => [name, { value: 'i32' }]));
}

/** One typed array a field, for the libraries that leave storage to their user. */
export function createColumns(fields, capacity) {
  return mapValues(fields, (type) => new ARRAY_TYPES[type](capacity));
}

/** What an i32 holds after it is doubled `count` times. */
export function doubled(value, count) {
  return count < 32 ? value << count : 0;
}

/** A function that draws a number from `low` up to `high`, the same ones in every run. */
export function createDice() {
  let state = 1;
  return (low, high) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return low + (state / 2 ** 32) * (high - low);
  };
}

/** The indices below `count` in a random order that is the same in every run. */
export function shuffledIndices(count) {
  const indices = times(count, (index) => index);
  const between = createDice();
  for (let last = count - 1; last > 0; last--) {
    const other = Math.floor(between(0, last + 1));
    [indices[last], indices[other]] = [indices[other], indices[last]];
  }
  return indices;
}
