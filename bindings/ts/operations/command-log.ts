// What a command buffer has recorded, and how that reaches the core.
//
// Commands become bytes only when they are applied: keys mean what they mean then, and a buffer
// that is dropped holds nothing in the core.
import * as abi from '../generated/exports.js';
import { putPart } from '../state/parts.js';
import { putCommand, putHead } from '../state/stream.js';
import type { WorldState } from '../state/state.js';
import { removeResource, setResource } from './singletons.js';

/** Operations that are no commands to the core. */
export const SET_RESOURCE = -1;
export const REMOVE_RESOURCE = -2;

/** Enough for long runs, and little enough to stay in the stream's own block. */
const BATCH_BYTES = abi.STREAM_BLOCK_SIZE - 1024;

/** Checked commands, in order. */
export class CommandLog {
  readonly operations: number[] = [];
  readonly entities: unknown[] = [];
  /** The parts of all the commands. Those of command `n` are from `bounds[n]` to `bounds[n + 1]`. */
  readonly parts: unknown[] = [];
  private readonly bounds = [0];
  /** The first command that is still to be applied. */
  private next = 0;

  constructor(private readonly state: WorldState) {}

  /** Ends a command, whose parts have been pushed. */
  record(operation: number, entity: unknown): void {
    this.operations.push(operation);
    this.entities.push(entity);
    this.bounds.push(this.parts.length);
  }

  /** Forgets the parts that were pushed for a command that is not recorded after all. */
  abandon(): void {
    this.parts.length = this.bounds[this.operations.length];
  }

  /** Applies every command that can be, and returns what the others threw. */
  apply(): unknown[] {
    const failures = [];
    while (this.next < this.operations.length) {
      try {
        this.applyBefore(this.operations.length);
      } catch (error) {
        failures.push(error);
        this.next++;
      }
      try {
        this.state.finish();
      } catch (error) {
        failures.push(error);
      }
    }
    return failures;
  }

  /** Applies some commands from `next` on. If it throws, `next` is the one that failed. */
  private applyBefore(limit: number): void {
    const { state, next } = this;
    const { core } = state;
    if (this.operations[next] < 0) {
      const change = this.operations[next] === SET_RESOURCE ? setResource : removeResource;
      change(state, this.parts[this.bounds[next]]);
      this.next++;
      return;
    }
    let size = 0;
    let end = next;
    try {
      do size = this.put(size, end++);
      while (end < limit && size < BATCH_BYTES && this.joins(end));
    } catch (error) {
      if (end === next + 1) throw error;
      // The failure may have let go of what was staged for those before it.
      this.applyBefore(end - 1);
      return;
    }
    const status = core.exports.submit_each(core.scratch.stream, size, core.result);
    this.next += core.word(core.result);
    core.retries(status);
  }

  /**
   * Whether a command may be written before the one ahead of it has been applied. Subscriptions run
   * between commands, and a despawn may take the key that a later command names.
   */
  private joins(index: number): boolean {
    const { operations, state } = this;
    if (operations[index] < 0 || state.subscriptions.active) return false;
    const afterDespawn = operations[index - 1] === abi.OPERATION_DESPAWN;
    return !afterDespawn || operations[index] === abi.OPERATION_DESPAWN;
  }

  /** Writes a command at an offset in the stream, and returns the offset after it. */
  private put(offset: number, index: number): number {
    const { state, parts, bounds } = this;
    const operation = this.operations[index];
    const reference = this.entities[index];
    const mustExist = operation === abi.OPERATION_EDIT;
    const entity = mustExist ? state.existing(reference) : state.entity(reference);
    let end = offset + abi.COMMAND_PARTS;
    for (let at = bounds[index]; at < bounds[index + 1]; at++) {
      end =
        operation === abi.OPERATION_EDIT_IF_ALIVE
          ? putHead(state.core, end, state.registry.resolve(parts[at]).removalHead)
          : putPart(state, end, parts[at]);
    }
    putCommand(state.core, offset, end, operation, entity);
    return end;
  }

  /** Gives up the handles of the spawns. The core ignores those that have been applied. */
  unreserve(): void {
    const { core } = this.state;
    for (let at = this.operations.length - 1; at >= 0 && !core.disposed; at--) {
      if (this.operations[at] !== abi.OPERATION_PLACE) continue;
      core.exports.unreserve(this.entities[at] as number);
    }
  }
}
