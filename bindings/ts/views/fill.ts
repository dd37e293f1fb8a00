// Hands the rows of a new batch to a callback, as `chunks` would.
import { EcsError } from '../core/errors.js';
import * as abi from '../generated/exports.js';
import { Part } from '../schema/component.js';
import type { NumberArray } from '../schema/numbers.js';
import { arrayTypeOf, type Place, rootPlaces } from '../schema/place.js';
import type { Binding } from '../schema/registry.js';
import { bindingOfPart, flatten, spreadBundles, stageParts } from '../state/parts.js';
import type { WorldState } from '../state/state.js';
import type { ActiveWalk } from '../state/tables.js';
import { refuseKept } from './accessors.js';
import { checkAssigned } from './cell.js';
import { columnsOf, valueColumn } from './columns.js';

/** The last argument of `spawnBatch`. */
export type Fill = (chunk: unknown, ...columns: unknown[]) => unknown;

/** A `stoa_batch` that has begun. */
class Batch implements ActiveWalk {
  /** 0 if the spawns are queued. */
  readonly pinnedTable: number;
  readonly entities: Float64Array;
  /** By address: the columns of queued spawns, copied out so that the memory is free to grow. */
  private readonly copies = new Map<number, Uint8Array<ArrayBuffer>>();
  private isOver = false;

  constructor(
    private readonly state: WorldState,
    private readonly address: number,
    readonly count: number,
  ) {
    const { core, tables } = state;
    const first = core.exports.batch_entities(address) >> 3;
    this.entities = core.f64.slice(first, first + count);
    this.pinnedTable = core.exports.batch_table(address);
    tables.walks.push(this);
    core.pins++;
  }

  rebind(): void {
    // It has no cursors.
  }

  /** What the callback is given for a leaf. */
  column(binding: Binding, place: Place): NumberArray | object {
    const { core, tables } = this.state;
    const address = core.exports.batch_column(this.address, binding.id, place.leaf);
    const Type = arrayTypeOf(place.codec);
    if (address === 0 || Type === undefined) return this.valueColumn(binding, place);
    const size = this.count * place.stride;
    const length = size / Type.BYTES_PER_ELEMENT;
    if (this.pinnedTable !== 0) {
      const holding = core.exports.holding_of(this.pinnedTable, binding.id);
      tables.shown.add(tables.columnAddress(holding, place.leaf));
      return new Type(core.buffer, address, length);
    }
    const copy = this.copies.get(address) ?? core.u8.slice(address, address + size);
    this.copies.set(address, copy);
    return new Type(copy.buffer, 0, length);
  }

  private valueColumn(binding: Binding, place: Place): object {
    const { state, address } = this;
    const { core } = state;
    const begin = () => (this.isOver ? refuseKept() : state.begin());
    return valueColumn({
      path: place.path,
      rows: this,
      read(row) {
        begin();
        const value = core.scratch.allocate(binding.codec.size);
        const entity = core.double(core.exports.batch_entities(address) + row * 8);
        core.checked.draft(entity, binding.id, value);
        const copy = place.codec.read(value + place.packedOffset, true);
        core.scratch.release();
        return copy;
      },
      write(row, value) {
        const data = checkAssigned({ binding, readOnly: false }, place, value);
        begin();
        core.checked.batch_store(address, row, binding.id, place.leaf, place.codec.stage(data));
        state.finish();
      },
    });
  }

  /** Keeps the entities or despawns them, and returns the status. */
  end(isFilled: boolean): number {
    const { core, tables } = this.state;
    this.isOver = true;
    tables.walks.pop();
    tables.unpin();
    if (!isFilled) return core.exports.batch_abandon(this.address);
    // A copy that was transferred has nothing to give back.
    for (const [address, copy] of this.copies) if (copy.length > 0) core.u8.set(copy, address);
    return core.exports.batch_end(this.address);
  }
}

/** See `World.spawnBatch`. The count is above 0. */
export function spawnFilled(
  state: WorldState,
  count: number,
  bundle: readonly unknown[],
  fill: Fill,
): Float64Array {
  const { core } = state;
  const given = spreadBundles(bundle);
  const parts = flatten(given);
  const bindings = given
    .map((part) => bindingOfPart(state, part, given))
    .filter(({ codec }) => codec.kind !== abi.KIND_TAG);
  core.checkOpen();
  state.begin();
  core.checked.batch_begin(stageParts(state, parts), parts.length, count, core.result);
  const batch = new Batch(state, core.word(core.result), count);
  try {
    core.scratch.release();
    const columns = bindings.map((binding) =>
      columnsOf(rootPlaces(binding), (place) => batch.column(binding, place)),
    );
    const result = fill({ count, entities: batch.entities.slice() }, ...columns);
    if (spreadBundles([result]).some((part) => part instanceof Part)) {
      throw new EcsError(
        'ECS_SHAPE',
        'The parts that this callback returns would be ignored. ' +
          'Write to its columns, or use spawnBatch(bundles).',
      );
    }
  } catch (error) {
    try {
      state.finishWith(batch.end(false));
    } catch {
      // As in a walk, whatever the flush or a subscription threw gives way to `error`.
    }
    throw error;
  }
  state.finishWith(batch.end(true));
  return batch.entities;
}
