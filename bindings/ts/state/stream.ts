// Writes commands as the core takes them: see src/world/command.h.
import type { Core } from '../core/core.js';
import * as abi from '../generated/exports.js';
import type { Data } from '../schema/node.js';
import type { Binding } from '../schema/registry.js';

/**
 * The commands of one call. They must be contiguous while the strings and lists in their values are
 * staged, so they start in a block of their own, and move to the scratch if they outgrow it.
 */
export class CommandStream {
  /** The address of the first command. Writing may change it. */
  start: number;
  private top: number;
  private limit: number;
  /** The address of the command that is being written. */
  private command: number;

  constructor(private readonly core: Core) {
    this.start = this.top = this.limit = this.command = core.streamBlock;
  }

  /** The bytes written. */
  get size(): number {
    return this.top - this.start;
  }

  /** Forgets what was written before. */
  begin(): void {
    this.start = this.top = this.core.streamBlock;
    this.limit = this.start + abi.STREAM_BLOCK_SIZE;
  }

  /** Starts a command. */
  open(operation: number, entity: number): void {
    const command = this.take(abi.COMMAND_PARTS);
    const { core } = this;
    this.command = command;
    core.f64[(command + abi.COMMAND_ENTITY) >> 3] = entity;
    // The outcome is in the same word, and starts at 0.
    core.i32[(command + abi.COMMAND_OPERATION) >> 2] = operation;
  }

  /** Starts a set of the entity that has a key, given as its ref. */
  openKeyed(key: number): void {
    this.open(abi.OPERATION_SET_BY_KEY, 0);
    this.core.setWord(this.command + abi.COMMAND_ENTITY, key);
  }

  /** Adds a part with normalized data. */
  value({ valueHead, codec }: Binding, data: Data): void {
    const part = this.take(abi.COMMAND_PART_VALUE + ((codec.size + 7) & ~7));
    this.core.i32[part >> 2] = valueHead;
    codec.writeWhole(part + abi.COMMAND_PART_VALUE, data);
  }

  /** Adds a part that is only a head: a binding's `bareHead` or `removalHead`. */
  head(head: number): void {
    const part = this.take(abi.COMMAND_PART_VALUE);
    this.core.i32[part >> 2] = head;
  }

  /** Ends the command, and returns its address. */
  close(): number {
    const { command } = this;
    this.core.i32[(command + abi.COMMAND_SIZE) >> 2] = this.top - command;
    return command;
  }

  private take(size: number): number {
    if (size > this.limit - this.top) this.grow(size);
    const address = this.top;
    this.top = address + size;
    return address;
  }

  private grow(extra: number): void {
    const capacity = 2 * this.size + extra;
    const start = this.core.scratch.allocate(capacity);
    this.core.u8.copyWithin(start, this.start, this.top);
    this.command += start - this.start;
    this.top += start - this.start;
    this.start = start;
    this.limit = start + capacity;
  }
}
