// The verbs that read: `query`, `first` and `since`.
import { checkArray, checkOptions, isObject, isOrdinary } from '../core/arguments.js';
import type { Core } from '../core/core.js';
import { EcsError, wrongArgument } from '../core/errors.js';
import * as abi from '../generated/exports.js';
import type { Binding, Resolver } from '../schema/registry.js';
import { withAllUnknown } from '../schema/unknown.js';
import { isIncludeDisabled, type ResolvedTerm, stageTerms } from '../schema/terms.js';
import { get } from './entities.js';
import type { WorldState } from '../state/state.js';
import type { Meta, Select, Written } from './verb-types.js';
import { conditionsOf, stageConditions } from './where.js';

type AnySelect = Select<never, unknown, unknown>;
type Fields = Record<string, unknown>;

/** A component that rows show, and the name they show it under. */
interface Shown extends ResolvedTerm {
  readonly name: string;
  readonly binding: Binding;
}

const INCLUDE_DISABLED: ResolvedTerm = { kind: abi.TERM_INCLUDE_DISABLED, binding: undefined };

function readMeta(core: Core, cell: number): Meta {
  const stamp = cell + abi.CELL_STAMP;
  return { at: core.double(stamp + abi.STAMP_AT), rev: core.double(stamp + abi.STAMP_REVISION) };
}

function readId(core: Core, row: number, entity: number): number | string {
  const key = core.word(row + abi.ROW_KEY);
  return key === 0 ? entity : core.textOf(key);
}

function resolveShown(resolve: Resolver, references: readonly unknown[], kind: number): Shown[] {
  return Array.from(references, (reference) => {
    const binding = resolve(reference);
    return { kind, binding, name: typeof reference === 'string' ? reference : binding.shortName };
  });
}

function checkDistinctNames(shown: readonly Shown[]): void {
  for (const { name, binding } of shown) {
    const rival = shown.find((other) => other.name === name && other.binding !== binding);
    if (rival) {
      throw new EcsError(
        'ECS_AMBIGUOUS',
        `A row cannot show both "${binding.definition.name}" and ` +
          `"${rival.binding.definition.name}" as "${name}". Ask for them by their full names.`,
      );
    }
  }
}

function readRows(core: Core, shown: readonly Shown[]): Fields[] {
  const blanks = (terms: readonly Shown[]) =>
    Object.fromEntries(terms.map(({ name }) => [name, undefined]));
  const rowTemplate: Fields = { id: undefined, entity: undefined, ...blanks(shown), meta: null };
  const metaTemplate = blanks(shown.filter(({ kind }) => kind === abi.TERM_READ));

  const rows = new Array<Fields>(core.word(core.result + abi.LIST_COUNT));
  let address = core.word(core.result + abi.LIST_ITEMS);
  for (let index = 0; index < rows.length; index++) {
    const row = { ...rowTemplate };
    const meta: Fields = { ...metaTemplate };
    const entity = core.double(address + abi.ROW_ENTITY);
    row.id = readId(core, address, entity);
    row.entity = entity;
    row.meta = meta;
    address += abi.ROW_CELLS;
    for (let at = 0; at < shown.length; at++) {
      if (core.word(address + abi.CELL_HELD) !== 0) {
        const { name, binding } = shown[at];
        row[name] = binding.codec.read(address + abi.CELL_VALUE);
        meta[name] = readMeta(core, address);
      }
      address += core.word(address + abi.CELL_SIZE);
    }
    rows[index] = row;
  }
  return rows;
}

/** See `Verbs.query`. */
export function query(state: WorldState, select: AnySelect, resolve: Resolver): unknown[] {
  try {
    return selectRows(state, select, resolve);
  } catch (error) {
    if (!isObject(select)) throw error;
    const references = [select.components, select.optional, select.without].flat();
    throw withAllUnknown(error, references, resolve);
  }
}

function selectRows(state: WorldState, select: AnySelect, resolve: Resolver): unknown[] {
  checkOptions('query', select, ['components', 'optional', 'without', 'where']);
  const { components, optional = [], without = [], where = {} } = select;
  checkArray('components', components);
  checkArray('optional', optional);
  checkArray('without', without);
  if (!isOrdinary(where)) throw wrongArgument('where', 'a plain object', where);
  const { core } = state;
  state.begin();
  // Copied first, since `filter` would pass over a hole.
  const required = Array.from(components).filter((entry) => !isIncludeDisabled(entry));
  const shown = [
    ...resolveShown(resolve, required, abi.TERM_READ),
    ...resolveShown(resolve, optional, abi.TERM_OPTIONAL_READ),
  ];
  checkDistinctNames(shown);
  const terms: ResolvedTerm[] = [...shown];
  if (required.length < components.length) terms.push(INCLUDE_DISABLED);
  for (const reference of without) {
    terms.push({ kind: abi.TERM_WITHOUT, binding: resolve(reference) });
  }
  const conditions = Object.entries(where).flatMap(([name, pattern]) => {
    // The name that a row uses wins, even if it would be ambiguous in the world at large.
    const binding = shown.find((term) => term.name === name)?.binding ?? resolve(name);
    terms.push({ kind: abi.TERM_HAVING, binding });
    return conditionsOf(binding, pattern);
  });

  state.begin();
  const stagedTerms = stageTerms(core, terms);
  const stagedConditions = core.pastTheCap(() => stageConditions(core, conditions));
  core.checked.query(stagedTerms, terms.length, stagedConditions, conditions.length, core.result);
  const rows = readRows(core, shown);
  state.finish();
  return rows;
}

/** See `Verbs.first`. */
export function first(state: WorldState, component: unknown, term: unknown): unknown {
  const { core } = state;
  const binding = state.beginWith(component);
  if (isIncludeDisabled(term)) {
    const terms = [{ kind: abi.TERM_HAVING, binding }, INCLUDE_DISABLED];
    core.checked.view_of(stageTerms(core, terms), terms.length, core.result);
    core.checked.view_lowest(core.word(core.result), core.result);
  } else {
    core.checked.first(binding.id, core.result);
  }
  return get(state, core.double(core.result), component);
}

/** See `RunContext.since`. */
export function since(core: Core, { id, codec }: Binding): Written<unknown>[] {
  core.checked.since(id, core.result);
  const writes = new Array<Written<unknown>>(core.word(core.result + abi.LIST_COUNT));
  let row = core.word(core.result + abi.LIST_ITEMS);
  for (let index = 0; index < writes.length; index++) {
    const handle = core.double(row + abi.ROW_ENTITY);
    const cell = row + abi.ROW_CELLS;
    const { at, rev } = readMeta(core, cell);
    const value = codec.read(cell + abi.CELL_VALUE);
    writes[index] = { entity: readId(core, row, handle), handle, value, at, rev };
    row += core.word(row + abi.ROW_SIZE);
  }
  return writes;
}
