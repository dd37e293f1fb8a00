// World matrices, copied out of the core.
import type { Core } from '../core/core.js';
import { EcsError, wrongArgument } from '../core/errors.js';
import * as abi from '../generated/exports.js';
import type { WorldState } from '../state/state.js';

const FLOATS = 16;

function checkTarget(out: unknown): asserts out is Float32Array {
  if (!(out instanceof Float32Array)) throw wrongArgument('The target', 'a Float32Array', out);
}

function copyOut(core: Core, address: number, count: number, out: Float32Array): void {
  if (out.length < count * FLOATS) {
    throw new EcsError(
      'ECS_SHAPE',
      `The target has room for ${out.length} floats. Pass one of at least ${count * FLOATS}.`,
    );
  }
  out.set(core.f32.subarray(address >> 2, (address >> 2) + count * FLOATS));
}

/** See `World.worldMatrix`. */
export function worldMatrix(
  state: WorldState,
  reference: unknown,
  out: unknown = new Float32Array(FLOATS),
): Float32Array {
  const { core } = state;
  checkTarget(out);
  state.begin();
  const address = core.scratch.allocate(FLOATS * 4);
  core.checked.world_matrix(state.existing(reference), address);
  copyOut(core, address, 1, out);
  return out;
}

/** See `View.writeMatrices`. */
export function writeMatrices(core: Core, view: number, out: unknown): number {
  checkTarget(out);
  core.checked.view_matrices(view, core.result);
  const count = core.word(core.result + abi.LIST_COUNT);
  copyOut(core, core.word(core.result + abi.LIST_ITEMS), count, out);
  return count;
}
