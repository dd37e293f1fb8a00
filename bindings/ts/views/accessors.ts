// The getters and setters that cursors use for numbers.
import { EcsError } from '../core/errors.js';
import * as abi from '../generated/exports.js';
import type { NumberArray } from '../schema/numbers.js';

/** Throws for something that a walk handed out, and that is used too late. */
export function refuseKept(): never {
  throw new EcsError(
    'ECS_STATE',
    'A cursor, chunk or column was used after its callback returned, as after an await. ' +
      'Copy its values in the callback, or keep the entity and use get() and patch().',
  );
}

/** Stands in for a column outside a walk, so that accessors need no test of their own. */
export const NO_COLUMN = /* @__PURE__ */ new Proxy<NumberArray>([], {
  get: refuseKept,
  set: refuseKept,
});

/** The column that a cursor field reads now. */
export class Lane {
  array = NO_COLUMN;
}

/** The row that a walk's cursors are on. */
export class Position {
  row = 0;
}

/** A getter and a setter. */
export interface Accessor {
  get(this: void): unknown;
  set(this: void, value: number): void;
}

type MakeAccessor = (lane: Lane, position: Position) => Accessor;

/**
 * The engine gathers type feedback for each function in the source. One shared pair would see every
 * kind of typed array and turn slow, so each kind has its own copy, which sees only that kind and
 * is inlined into the user's callback as a plain load or store.
 */
export const NUMBER_ACCESSORS: Record<number, MakeAccessor | undefined> = {
  [abi.KIND_F32]: (lane, position) => ({
    get: () => lane.array[position.row],
    set: (value) => void (lane.array[position.row] = value),
  }),
  [abi.KIND_F64]: (lane, position) => ({
    get: () => lane.array[position.row],
    set: (value) => void (lane.array[position.row] = value),
  }),
  [abi.KIND_I8]: (lane, position) => ({
    get: () => lane.array[position.row],
    set: (value) => void (lane.array[position.row] = value),
  }),
  [abi.KIND_U8]: (lane, position) => ({
    get: () => lane.array[position.row],
    set: (value) => void (lane.array[position.row] = value),
  }),
  [abi.KIND_I16]: (lane, position) => ({
    get: () => lane.array[position.row],
    set: (value) => void (lane.array[position.row] = value),
  }),
  [abi.KIND_U16]: (lane, position) => ({
    get: () => lane.array[position.row],
    set: (value) => void (lane.array[position.row] = value),
  }),
  [abi.KIND_I32]: (lane, position) => ({
    get: () => lane.array[position.row],
    set: (value) => void (lane.array[position.row] = value),
  }),
  [abi.KIND_U32]: (lane, position) => ({
    get: () => lane.array[position.row],
    set: (value) => void (lane.array[position.row] = value),
  }),
};

/** The accessor for a number that is the `index`th of every `stride` in its column. */
export function stridedAccessor(
  lane: Lane,
  position: Position,
  stride: number,
  index: number,
): Accessor {
  return {
    get: () => lane.array[position.row * stride + index],
    set: (value) => void (lane.array[position.row * stride + index] = value),
  };
}
