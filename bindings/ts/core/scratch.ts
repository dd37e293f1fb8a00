// Space in the wasm memory for the arguments of one call.
import { EcsError } from './errors.js';
import type { Heap } from './heap.js';
import * as abi from '../generated/exports.js';
import { encodeText, mostBytes } from './text.js';

const LARGEST_BLOCK = 2 ** 31 - 2 ** 20;

/**
 * The flags of `Scratch.chores`. `Settle` is for subscriptions and host objects, and `Watch` for
 * stores that have heard of everything so far.
 */
export const Chore = { Release: 1, Settle: 2, Watch: 4 } as const;

/** What a scratch needs of the `Core` that owns it. */
interface Owner extends Heap {
  readonly exports: abi.Exports;
  readonly result: number;
  makeRoom(): boolean;
  retries(status: number): boolean;
}

/**
 * A bump allocator. An operation stages its arguments, calls the core, and then calls `release`. No
 * user code may run in between, as it would stage over them. `begin` first saves borrowing a block.
 */
export class Scratch {
  /** What the end of a call has to do, in one number so that finding nothing is one test. */
  chores = 0;
  /** The address of the call's commands, or its one value. They lie apart from what else is staged. */
  stream: number;
  private streamRoom: number = abi.STREAM_BLOCK_SIZE;
  private top: number;
  private limit: number;
  /** Borrowed from the allocator when the fixed block is full. */
  private readonly blocks: number[] = [];

  constructor(
    private readonly core: Owner,
    private readonly start: number,
    private readonly end: number,
  ) {
    this.top = start;
    this.limit = end;
    this.stream = end;
  }

  /** Forgets what was staged before. */
  begin(): void {
    this.top = this.start;
    this.limit = this.end;
  }

  /** Returns the address of `size` bytes, aligned to 8, with anything in them. */
  allocate(size: number): number {
    if (size > this.limit - this.top) this.addBlock(size);
    const address = this.top;
    this.top += (size + 7) & ~7;
    return address;
  }

  /** The same for bytes that are needed only until the next are staged. */
  peek(size: number): number {
    this.top = this.allocate(size);
    return this.top;
  }

  /** Returns the address of `size` zeroed bytes. */
  zeroed(size: number): number {
    const address = this.allocate(size);
    this.core.u8.fill(0, address, address + size);
    return address;
  }

  /** Makes `stream` hold at least `size` bytes, keeping what is there, and returns it. */
  streamOf(size: number): number {
    if (size > this.streamRoom) this.growStream(size);
    return this.stream;
  }

  private growStream(size: number): void {
    const room = Math.max(size, 2 * this.streamRoom);
    const block = this.borrow(room);
    this.core.u8.copyWithin(block, this.stream, this.stream + this.streamRoom);
    this.stream = block;
    this.streamRoom = room;
  }

  private addBlock(needed: number): void {
    // Blocks grow, so that a large batch takes few of them.
    const spare = (this.end - this.start) * 2 ** Math.min(this.blocks.length, 8);
    const size = Math.ceil(Math.max(needed, spare) / 8) * 8;
    this.top = this.borrow(size);
    this.limit = this.top + size;
  }

  private borrow(size: number): number {
    const { core } = this;
    let block = 0;
    if (size <= LARGEST_BLOCK) {
      do {
        block = core.exports.host_allocate(size);
      } while (block === 0 && core.makeRoom());
    }
    if (block === 0) {
      this.release();
      throw new EcsError(
        'ECS_LIMIT',
        `There is no memory for ${size} bytes of arguments. Pass less at a time.`,
      );
    }
    this.blocks.push(block);
    this.chores |= Chore.Release;
    return block;
  }

  /** Stages a string that ends in a zero byte, and returns its address. */
  name(text: string): number {
    const address = this.allocate(mostBytes(text) + 1);
    const { u8 } = this.core;
    u8[address + encodeText(text, u8, address)] = 0;
    return address;
  }

  /** Stages an array of such strings. */
  names(texts: readonly string[]): number {
    const address = this.allocate(texts.length * 4);
    texts.forEach((text, index) => {
      this.core.setWord(address + index * 4, this.name(text));
    });
    return address;
  }

  /** Makes a ref of `type` from staged content. It lasts until `release`. */
  ref(type: number, content: number, size: number): number {
    const { core } = this;
    this.chores |= Chore.Release;
    while (core.retries(core.exports.make(type, content, size, core.result)));
    return core.word(core.result);
  }

  /** Makes a ref of a string `type`. */
  textRef(type: number, text: string): number {
    const address = this.peek(mostBytes(text));
    return this.ref(type, address, encodeText(text, this.core.u8, address));
  }

  /** Frees the borrowed blocks, and the refs that the call did not keep. */
  release(): void {
    if (this.chores !== 0) this.releaseHeld();
  }

  private releaseHeld(): void {
    if ((this.chores & Chore.Release) === 0) return;
    this.chores &= ~Chore.Release;
    const { exports } = this.core;
    exports.release_temporaries();
    while (this.blocks.length > 0) exports.host_release(this.blocks.pop() as number);
    this.stream = this.end;
    this.streamRoom = abi.STREAM_BLOCK_SIZE;
    this.begin();
  }
}
