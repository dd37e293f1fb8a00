// The static types of what a view's callbacks receive.
import type { Part } from '../schema/component.js';
import type {
  Columns,
  Cursor,
  ReadonlyColumns,
  ReadonlyCursor,
  ValueOf,
} from '../schema/inference.js';
import type { SchemaNamed } from '../schema/names.js';
import type { DataTerm, Term } from '../schema/terms.js';

interface Presentations<S, ReadOnly> {
  cursor: ReadOnly extends true ? ReadonlyCursor<S> : Cursor<S>;
  columns: ReadOnly extends true ? ReadonlyColumns<S> : Columns<S>;
  value: ValueOf<S>;
}

/** The ways in which a data term reaches a callback. */
export type Presentation = keyof Presentations<unknown, false>;

type Presented<S, ReadOnly, Optional, As extends Presentation> = [S] extends [undefined]
  ? []
  : [Presentations<S, ReadOnly>[As] | (Optional extends true ? undefined : never)];

type ArgumentOf<Known, T, As extends Presentation> =
  T extends DataTerm<infer Ref, infer ReadOnly, infer Optional>
    ? Presented<SchemaNamed<Known, Ref>, ReadOnly, Optional, As>
    : T extends Term
      ? []
      : Presented<SchemaNamed<Known, T>, false, false, As>;

/** One argument for each data term. Tags and filters give none. */
export type DataArguments<
  Known,
  Terms extends readonly unknown[],
  As extends Presentation,
  Done extends unknown[] = [],
> = Terms extends readonly [infer First, ...infer Rest]
  ? DataArguments<Known, Rest, As, [...Done, ...ArgumentOf<Known, First, As>]>
  : Terms extends readonly []
    ? Done
    : [...Done, ...unknown[]];

type ColumnsOfPart<Known, Given> = Given extends readonly unknown[]
  ? PartColumns<Known, Given>
  : Presented<
      Given extends Part<string, unknown, infer S> ? S : SchemaNamed<Known, Given>,
      false,
      false,
      'columns'
    >;

/** The columns of each part of a batch, with bundles spread. Tags give none. */
export type PartColumns<Known, Given extends readonly unknown[]> = Given extends readonly [
  infer First,
  ...infer Rest,
]
  ? [...ColumnsOfPart<Known, First>, ...PartColumns<Known, Rest>]
  : Given extends readonly []
    ? []
    : unknown[];
