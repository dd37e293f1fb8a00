// What a command buffer has recorded, and how that reaches the core.
//
// Commands become bytes only when they are applied: keys mean what they mean then, and a buffer
// that is dropped holds nothing in the core.
import * as abi from '../generated/exports.js';
import { putCommand, putHead, putPart } from '../state/stream.js';
import { NONE, type WorldState } from '../state/state.js';

/** The operation of a change that is no command to the core. Its only part is a function. */
const CALL = -1;

/** Enough for long runs, and little enough to stay in the stream's own block. */
const BATCH_BYTES = abi.STREAM_BLOCK_SIZE - 1024;

/** The entries of a command. Its parts follow. */
const OPERATION = 0;
const ENTITY = 1;
const NEXT = 2;
const PARTS = 3;

/** Checked commands, in order. */
export class CommandLog {
  length = 0;
  /** It is written over each time the log is used, which saves growing it again. */
  private readonly entries: unknown[] = [undefined];
  private end = 0;
  /** Where the next part of the command that is being recorded goes. */
  private top = 0;
  /** The first command that is still to be applied. */
  private next = 0;

  constructor(private readonly state: WorldState) {}

  /** Starts a command. One that is never ended leaves no trace. */
  open(): void {
    const { entries, end } = this;
    for (let at = end; at < this.top; at++) entries[at] = undefined;
    this.top = end + PARTS;
    while (entries.length < this.top) entries.push(undefined);
  }

  /** Adds a part to the command. */
  add(part: unknown): void {
    this.entries[this.top++] = part;
  }

  /** Ends the command. */
  close(operation: number, entity: unknown): void {
    const { entries, end } = this;
    entries[end + OPERATION] = operation;
    entries[end + ENTITY] = entity;
    entries[end + NEXT] = this.top;
    this.end = this.top;
    this.length++;
  }

  /** Records a change that a function makes, and the handle that is reserved for it, if any. */
  call(change: () => unknown, reserved = NONE): void {
    this.open();
    this.add(change);
    this.close(CALL, reserved);
  }

  /** Forgets every command. */
  clear(): void {
    const { entries, top } = this;
    for (let at = 0; at < top; at++) entries[at] = undefined;
    this.length = this.end = this.top = this.next = 0;
  }

  private operationAt(command: number): number {
    return this.entries[command + OPERATION] as number;
  }

  private after(command: number): number {
    return this.entries[command + NEXT] as number;
  }

  /** Applies every command that can be, and returns what the others threw. */
  apply(): unknown[] {
    const failures = [];
    // A failure wastes the rest of its batch, so after one the batches start small again.
    let reach = this.end;
    while (this.next < this.end) {
      try {
        this.applyBefore(Math.min(this.next + reach, this.end));
        reach = Math.min(2 * reach, this.end);
      } catch (error) {
        failures.push(error);
        reach = 1;
        this.next = this.after(this.next);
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
    if (this.operationAt(next) === CALL) {
      (this.entries[next + PARTS] as () => unknown)();
      this.next = this.after(next);
      return;
    }
    let size = 0;
    let command = next;
    try {
      let previous;
      do {
        size = this.put(size, command);
        previous = this.operationAt(command);
        command = this.after(command);
      } while (command < limit && size < BATCH_BYTES && this.joins(previous, command));
    } catch (error) {
      if (command === next) throw error;
      // The failure may have let go of what was staged for those before it.
      this.applyBefore(command);
      return;
    }
    const status = core.exports.submit_each(core.scratch.stream, size, core.result);
    for (let done = core.word(core.result); done > 0; done--) this.next = this.after(this.next);
    core.retries(status);
  }

  /**
   * Whether a command may be written before the one ahead of it has been applied. Subscriptions run
   * between commands, and a despawn may take the key that a later command names.
   */
  private joins(previous: number, command: number): boolean {
    const operation = this.operationAt(command);
    if (operation === CALL || this.state.subscriptions.active) return false;
    return previous !== abi.OPERATION_DESPAWN || operation === abi.OPERATION_DESPAWN;
  }

  /** Writes a command at an offset in the stream, and returns the offset after it. */
  private put(offset: number, command: number): number {
    const { state, entries } = this;
    const operation = this.operationAt(command);
    const reference = entries[command + ENTITY];
    const mustExist = operation === abi.OPERATION_EDIT;
    const entity = mustExist ? state.existing(reference) : state.entity(reference);
    let end = offset + abi.COMMAND_PARTS;
    for (let at = command + PARTS, last = this.after(command); at < last; at++) {
      end =
        operation === abi.OPERATION_EDIT_IF_ALIVE
          ? putHead(state.core, end, state.registry.resolve(entries[at]).removalHead)
          : putPart(state, end, entries[at]);
    }
    putCommand(state.core, offset, end, operation, entity);
    return end;
  }

  /** Gives up the handles of the spawns, last first. The core ignores those that were applied. */
  unreserve(): void {
    const { core } = this.state;
    const reserved: number[] = [];
    for (let command = 0; command < this.end && !core.disposed; command = this.after(command)) {
      const operation = this.operationAt(command);
      if (operation !== abi.OPERATION_PLACE && operation !== CALL) continue;
      reserved.push(this.entries[command + ENTITY] as number);
    }
    for (const entity of reserved.reverse()) core.exports.unreserve(entity);
  }
}
