// The loops behind `each` and `chunks`.
import { checkFunction } from '../core/arguments.js';
import type { Core } from '../core/core.js';
import * as abi from '../generated/exports.js';
import type { WorldState } from '../state/state.js';
import { NO_COLUMN } from './accessors.js';
import type { DataBinding } from './cell.js';
import { TableView } from './chunk.js';
import { CursorSet } from './cursor.js';
import type { ActiveWalk } from '../state/tables.js';

/** Return this from the callback of `each` or `chunks` to end the walk. */
export const STOP: unique symbol = Symbol('STOP');

type Callback = (first: unknown, ...data: unknown[]) => unknown;

/** Spreading an array costs more than the callback itself, so the usual counts are spelt out. */
function call(callback: Callback, first: unknown, data: readonly unknown[]): unknown {
  switch (data.length) {
    case 0:
      return callback(first);
    case 1:
      return callback(first, data[0]);
    case 2:
      return callback(first, data[0], data[1]);
    case 3:
      return callback(first, data[0], data[1], data[2]);
    case 4:
      return callback(first, data[0], data[1], data[2], data[3]);
    default:
      return callback(first, ...data);
  }
}

/** The state of one walk over a view. A view keeps one for each depth of nesting. */
class Walk implements ActiveWalk {
  pinnedTable = 0;
  /** The position in the view of the table that the cursors are on, or -1. */
  index = -1;
  cursors: CursorSet | undefined = undefined;
  /** The cursors, with undefined for the optional terms that the table lacks. */
  readonly data: unknown[] = [];

  constructor(private readonly walker: Walker) {}

  rebind(): void {
    if (this.cursors === undefined || this.index < 0) return;
    const { lanes, sources, cursors, entities } = this.cursors;
    const table = this.walker.tableAt(this.index);
    const arrays = table.arrays ?? table.makeArrays(sources);
    for (let at = 0; at < arrays.length; at++) lanes[at].array = arrays[at] ?? NO_COLUMN;
    for (let at = 0; at < cursors.length; at++) {
      this.data[at] = table.holdings[at] === 0 ? undefined : cursors[at];
    }
    entities.array = table.entities;
  }
}

/** Walks one view. */
export class Walker {
  private readonly core: Core;
  private walks: Walk[] = [];
  private depth = 0;
  /** By position in the view, and by address. */
  private tables: (TableView | undefined)[] = [];
  private readonly tablesByAddress = new Map<number, TableView>();
  private layoutVersion = -1;
  private epoch = -1;

  constructor(
    private readonly state: WorldState,
    private readonly view: number,
    private readonly terms: readonly DataBinding[],
  ) {
    this.core = state.core;
  }

  /** The table at a position in the view, over the current memory. */
  tableAt(index: number): TableView {
    const { core } = this;
    if (this.epoch !== core.epoch) {
      this.epoch = core.epoch;
      this.tables = [];
      this.tablesByAddress.clear();
    }
    return this.tables[index] ?? this.findTable(index);
  }

  private findTable(index: number): TableView {
    const { core } = this;
    const table = core.word(core.word(this.view + abi.VIEW_TABLES) + index * 4);
    const version = core.word(table + abi.TABLE_VERSION);
    let known = this.tablesByAddress.get(table);
    if (known?.version !== version) known = new TableView(this.state, this.terms, table, version);
    this.tablesByAddress.set(table, known);
    this.tables[index] = known;
    return known;
  }

  private begin(callback: unknown): Walk {
    const { core, view } = this;
    checkFunction('The callback of a walk', callback);
    while (core.retries(core.exports.walk_begin(view)));
    // No table is made, moved or freed until the walk ends.
    const layoutVersion = core.word(core.world + abi.WORLD_LAYOUT_VERSION);
    if (this.layoutVersion !== layoutVersion) {
      this.layoutVersion = layoutVersion;
      this.tables = [];
    }
    const walk = (this.walks[this.depth++] ??= new Walk(this));
    this.state.tables.walks.push(walk);
    return walk;
  }

  private end(): void {
    this.depth--;
    this.state.tables.walks.pop();
    this.state.finishWith(this.core.exports.walk_end(this.view));
  }

  /** Ends a walk whose callback threw. That error came first, so it is the one passed on. */
  private endAfter(error: unknown): unknown {
    try {
      this.end();
    } catch {
      // Whatever the flush or a subscription threw gives way to `error`.
    }
    return error;
  }

  /** See `View.each`. */
  each(callback: Callback): void {
    const walk = this.begin(callback);
    try {
      this.eachTable(walk, callback);
    } catch (error) {
      throw this.endAfter(error);
    }
    this.end();
  }

  private eachTable(walk: Walk, callback: Callback): void {
    const { core } = this;
    const cursors = (walk.cursors ??= new CursorSet(this.state, this.terms));
    const tables = core.word(this.view + abi.VIEW_TABLES);
    const tableCount = core.word(this.view + abi.VIEW_TABLE_COUNT);
    try {
      for (let index = 0; index < tableCount; index++) {
        const table = core.word(tables + index * 4);
        const count = core.word(table + abi.TABLE_COUNT);
        if (count === 0) continue;
        walk.index = index;
        walk.rebind();
        const boxed = this.state.tables.boxedHandles(table, cursors.entities.array);
        if (!eachRow(callback, cursors, walk.data, count, boxed)) return;
      }
    } finally {
      walk.index = -1;
      cursors.close();
    }
  }

  /** See `View.chunks`. */
  chunks(callback: Callback): void {
    const walk = this.begin(callback);
    this.core.pins++;
    try {
      this.eachChunk(walk, callback);
    } catch (error) {
      this.unpin(walk);
      throw this.endAfter(error);
    }
    this.unpin(walk);
    this.end();
  }

  private unpin(walk: Walk): void {
    walk.pinnedTable = 0;
    this.state.tables.unpin();
  }

  private eachChunk(walk: Walk, callback: Callback): void {
    const { core } = this;
    const tables = core.word(this.view + abi.VIEW_TABLES);
    const tableCount = core.word(this.view + abi.VIEW_TABLE_COUNT);
    for (let index = 0; index < tableCount; index++) {
      const address = core.word(tables + index * 4);
      const count = core.word(address + abi.TABLE_COUNT);
      if (count === 0) continue;
      const table = this.tableAt(index);
      walk.pinnedTable = address;
      const chunk = table.visit(this.depth, count);
      if (call(callback, chunk, table.columns ?? table.makeColumns()) === STOP) return;
    }
  }

  /** Lets go of every typed array, and with them of the memory. */
  forget(): void {
    this.walks = [];
    this.tables = [];
    this.tablesByAddress.clear();
  }
}

/** Returns false if the callback stopped the walk. */
function eachRow(
  callback: Callback,
  { position, entities }: CursorSet,
  data: readonly unknown[],
  count: number,
  boxed: readonly unknown[] | undefined,
): boolean {
  const [first, second] = [data[0], data[1]];
  const { length } = data;
  const stop: unknown = STOP;
  for (let row = 0; row < count; row++) {
    position.row = row;
    const entity = boxed === undefined ? entities.array[row] : boxed[row + 1];
    let result;
    if (length === 1) result = callback(entity, first);
    else if (length === 2) result = callback(entity, first, second);
    else result = call(callback, entity, data);
    if (result === stop) return false;
  }
  return true;
}
