// Lends the fields of a resource as columns of one row.
import { checkFunction } from '../core/arguments.js';
import * as abi from '../generated/exports.js';
import { locateRequired, writeResource } from '../operations/resources.js';
import { arrayTypeOf, type Place, rootPlaces } from '../schema/place.js';
import { checkCurrent } from '../schema/registry.js';
import { Term } from '../schema/terms.js';
import { ResourceLoan } from '../state/loan.js';
import type { WorldState } from '../state/state.js';
import { checkAssigned, type DataBinding, refuseWrite } from '../views/cell.js';
import { columnsOf, valueColumn } from '../views/columns.js';

const madeByMemory = new WeakMap<Uint8Array, { address: number; columns: object }[]>();

function columnOf(state: WorldState, term: DataBinding, loan: ResourceLoan, place: Place): object {
  const { codec, packedOffset } = place;
  const { binding } = term;
  const Type = arrayTypeOf(codec);
  if (Type !== undefined) {
    const length = codec.size / Type.BYTES_PER_ELEMENT;
    return new Type(loan.bytes.buffer, loan.address + packedOffset, length);
  }
  // Only the core writes these values, so its copy of them is always the latest.
  return valueColumn({
    path: place.path,
    rows: { count: 1 },
    read() {
      checkCurrent(binding);
      const address = locateRequired(state.core, binding.id, abi.ACCESS_READ);
      return codec.read(address + packedOffset, true);
    },
    write(_, value) {
      if (term.readOnly) throw refuseWrite(term, place);
      const data = checkAssigned(term, place, value);
      checkCurrent(binding);
      writeResource(state, binding, codec, data, place.leaf, packedOffset);
    },
  });
}

/** Columns cost far more to make than to lend, so they last while the memory and the block do. */
function columnsFor(state: WorldState, term: DataBinding, loan: ResourceLoan): object {
  const { address, bytes } = loan;
  const known = madeByMemory.get(bytes) ?? [];
  const at = 2 * term.binding.id + Number(term.readOnly);
  if (known[at]?.address !== address) {
    const places = rootPlaces(term.binding);
    const columns = columnsOf(places, (place) => columnOf(state, term, loan, place));
    state.tables.shown.add(address);
    known[at] = { address, columns };
    madeByMemory.set(bytes, known);
  }
  return known[at].columns;
}

/** See `World.withResource`. */
export function withResource(
  state: WorldState,
  given: unknown,
  callback: (columns: never) => unknown,
): unknown {
  const { core, loans } = state;
  checkFunction('The callback of withResource', callback);
  const readOnly = given instanceof Term && given.kind === abi.TERM_READ;
  const binding = state.beginWith(readOnly ? given.references[0] : given);
  const { id, codec } = binding;
  const access = readOnly ? abi.ACCESS_READ : abi.ACCESS_WRITE;
  while (core.retries(core.exports.lend_resource(id, access, core.result)));
  // An outer loan may be in a memory that the world has left, and both must show the same bytes.
  const outer = loans.get(id);
  const loan = outer ?? new ResourceLoan(core, core.word(core.result), codec.size);
  loans.set(id, loan);
  core.pins++;
  const end = () => {
    if (outer === undefined) {
      loan.pull();
      loans.delete(id);
    }
    state.tables.unpin();
    state.finishWith(core.exports.return_resource());
  };
  let result;
  try {
    result = callback(columnsFor(state, { binding, readOnly }, loan) as never);
  } catch (error) {
    try {
      end();
    } catch {
      // As in a walk, whatever the flush or a subscription threw gives way to `error`.
    }
    throw error;
  }
  end();
  return result;
}
