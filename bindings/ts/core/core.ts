// One instance of the wasm core: its memory, and calls that throw.
import { EcsError, ERROR_CODES, type ErrorDetails } from './errors.js';
import * as abi from '../generated/exports.js';
import { Heap } from './heap.js';
import { coreModule } from './module.js';
import { Scratch } from './scratch.js';
import type { Sharing } from './sharing.js';
import { decodeName, decodeText } from './text.js';

const PAGE_SIZE = 65536;
const MOST_PAGES = 32768;
/** Growing in place is cheap, so small steps waste little. Moving copies everything. */
const GROWTH = 1.125;
/** A need for this share of the memory is a large block, and those grow geometrically already. */
const LARGE_SHARE = 1 / 32;
const GROWTH_WHEN_MOVING = 1.5;

/** The settings of the world inside a {@link Core}. */
export interface CoreOptions {
  id?: number;
  maxBytes?: number;
  fixedDt?: number;
  seed?: number;
  reserve?: number;
  sharing?: Sharing;
}

/** What the owner of a core does when its memory changes. */
export interface MemoryListener {
  /** The world has been copied to a new memory, and the old one is still intact. */
  moved(oldBuffer: ArrayBuffer): void;
  /** Typed arrays over the memory must be made again. */
  changed(): void;
  /** See `stoa_loan_hook`. */
  exchange(table: number, address: number, size: number, push: boolean): void;
}

type Call = (...values: number[]) => number;

/** The methods of `checked`, shared by all cores. */
const CHECKED: Record<string, unknown> = {};
for (const name of abi.STATUS_FUNCTIONS) {
  CHECKED[name] = function (this: { core: Core }, ...values: number[]): void {
    const { core } = this;
    while (core.retries((core.exports[name] as Call)(...values)));
  };
}

function disposedError(): EcsError {
  return new EcsError('ECS_STATE', 'This world has been disposed. Create a new one.');
}

const DISPOSED = new Proxy({} as abi.Exports, {
  get() {
    throw disposedError();
  },
});

/**
 * A wasm instance with one world in it.
 *
 * Growing a memory detaches its typed arrays, and writes to them then vanish. So while `pins` is
 * above zero the memory never grows: the call that needs more fails with nothing changed, the world
 * is copied to a new, larger instance, and the call is made again there. Addresses stay the same.
 * A shared memory detaches nothing, and just grows.
 */
export class Core extends Heap {
  /** The raw functions. Only a call that names one is inlined, so hot paths do: see `retries`. */
  exports: abi.Exports;
  /** The functions that return a status, made to throw. */
  readonly checked: abi.CheckedExports;
  readonly scratch: Scratch;
  /** The address of the `stoa_world`. */
  readonly world: number;
  /** Where calls put their results: 32 bytes. */
  readonly result: number;
  /** How many walks and loans have handed columns to user code. */
  pins = 0;
  listener: MemoryListener | undefined = undefined;
  /** The bytes that the call under way may fetch. */
  source: Uint8Array | undefined = undefined;
  disposed = false;
  private refusedSize = 0;
  private sharing: Sharing | undefined;

  constructor(options: CoreOptions = {}) {
    super();
    const { id = 0, maxBytes = 0, fixedDt = 0, seed = 0, reserve = 0 } = options;
    this.sharing = options.sharing;
    this.exports = this.instantiate();
    this.exports._initialize();
    this.view(this.memory.buffer);
    this.checked = Object.assign(Object.create(CHECKED) as abi.CheckedExports, { core: this });
    this.result = this.exports.host_scratch();
    const stream = this.result + abi.SCRATCH_SIZE - abi.STREAM_BLOCK_SIZE;
    this.scratch = new Scratch(this, this.result + 32, stream);
    if (this.exports.host_create(id, maxBytes, fixedDt, seed, reserve) !== 0) {
      throw new EcsError(
        'ECS_LIMIT',
        'There is no room for the world. Raise maxBytes, or lower reserve.',
      );
    }
    this.world = this.exports.host_address();
  }

  /** The current memory. It is another object after the world has moved. */
  get memory(): WebAssembly.Memory {
    return this.exports.memory;
  }

  private instantiate(): abi.Exports {
    const env = {
      grow: (size: number) => this.grow(size),
      fetch: (offset: number, place: number, size: number) => {
        this.u8.set(this.source?.subarray(offset, offset + size) ?? [], place);
      },
      exchange: (table: number, address: number, size: number, push: number) => {
        this.listener?.exchange(table, address, size, push !== 0);
      },
      // Only a world with a pool calls these.
      spread: Number,
      lock: Number,
      run: Number,
    };
    if (this.sharing) return this.sharing.instantiate(env);
    const module = coreModule();
    try {
      return new WebAssembly.Instance(module, { env }).exports as unknown as abi.Exports;
    } catch (cause) {
      throw new EcsError(
        'ECS_LIMIT',
        'The engine has no room for another WebAssembly memory. Dispose of worlds that are done.',
        { cause },
      );
    }
  }

  /** Grows a memory to at least `size` bytes, with room to spare if there is any. */
  private enlarge(memory: WebAssembly.Memory, size: number, factor: number): boolean {
    const least = Math.ceil(size / PAGE_SIZE);
    const ample = Math.min(Math.ceil((this.buffer.byteLength * factor) / PAGE_SIZE), MOST_PAGES);
    for (const pages of [Math.max(least, ample), least]) {
      try {
        memory.grow(pages - memory.buffer.byteLength / PAGE_SIZE);
        return true;
      } catch {
        // The engine refused this size; the core reports it if the least one fails too.
      }
    }
    return false;
  }

  private grow(size: number): boolean {
    if (this.pins > 0 && !this.sharing) {
      this.refusedSize = size;
      return false;
    }
    const isLarge = size > this.buffer.byteLength * (1 + LARGE_SHARE);
    if (!this.enlarge(this.memory, size, isLarge ? 1 : GROWTH)) return false;
    this.refresh(this.memory);
    return true;
  }

  override refresh(memory: WebAssembly.Memory): void {
    super.refresh(memory);
    this.listener?.changed();
  }

  /** Moves the world to a larger memory if a pin has just kept this one from growing. */
  makeRoom(): boolean {
    const size = this.refusedSize;
    if (size === 0) return false;
    this.refusedSize = 0;
    const exports = this.instantiate();
    if (!this.enlarge(exports.memory, size, GROWTH_WHEN_MOVING)) return false;
    const oldBuffer = this.buffer;
    new Uint8Array(exports.memory.buffer).set(this.u8);
    this.exports = exports;
    this.view(exports.memory.buffer);
    this.listener?.moved(oldBuffer);
    this.listener?.changed();
    return true;
  }

  /** The error for a status that a call has just returned. */
  errorOf(status: number): EcsError {
    const error = this.exports.last_error();
    const details: ErrorDetails = {};
    const component = this.exports.component_name(this.word(error + abi.ERROR_COMPONENT));
    if (component !== 0) details.component = decodeName(this.u8, component);
    if (this.word(error + abi.ERROR_LINE) !== 0) {
      details.line = this.word(error + abi.ERROR_LINE);
      details.column = this.word(error + abi.ERROR_COLUMN);
    }
    const path = decodeName(this.u8, error + abi.ERROR_PATH);
    if (path !== '') details.path = path;
    const label = this.word(error + abi.ERROR_DOCUMENT);
    if (label !== 0) details.document = decodeName(this.u8, label);
    if (label !== 0 && details.line === undefined) {
      details.pointer = decodeName(this.u8, error + abi.ERROR_POINTER);
    }
    const namesSize = this.word(error + abi.ERROR_NAMES_SIZE);
    if (namesSize > 0) {
      const names = decodeText(this.u8, this.word(error + abi.ERROR_NAMES), namesSize - 1);
      details.names = names.split('\0');
    }
    const message = decodeName(this.u8, error + abi.ERROR_MESSAGE);
    return new EcsError(ERROR_CODES[status - 1], message, details);
  }

  /** Throws if a call failed, after letting go of what was staged for it. */
  check(status: number): void {
    if (status === 0) return;
    const error = this.errorOf(status);
    this.scratch.release();
    throw error;
  }

  /**
   * Takes the status of a call: `while (core.retries(core.exports.call()));`. It is true if the call
   * lacked only memory, which it now has. Any other failure throws.
   */
  retries(status: number): boolean {
    return status !== 0 && this.recover(status);
  }

  private recover(status: number): boolean {
    if (status !== abi.ERROR_LIMIT || !this.makeRoom()) this.check(status);
    return true;
  }

  /** Does work with `maxBytes` waived, as inspecting a full world needs. It runs no user code. */
  pastTheCap<Result>(work: () => Result): Result {
    const overdraft = this.world + abi.WORLD_OVERDRAFT;
    this.setWord(overdraft, this.word(overdraft) + 1);
    try {
      return work();
    } finally {
      this.setWord(overdraft, this.word(overdraft) - 1);
    }
  }

  /** Throws if the world is gone. Every call into the core does so too. */
  checkOpen(): void {
    if (this.disposed) throw disposedError();
  }

  /** A copy of the handles in the `stoa_list` at `address`. */
  handles(address = this.result): number[] {
    const first = this.word(address + abi.LIST_ITEMS) >> 3;
    const count = this.word(address + abi.LIST_COUNT);
    const { f64 } = this;
    const handles = new Array<number>(count);
    for (let at = 0; at < count; at++) handles[at] = f64[first + at];
    return handles;
  }

  /** The same as a typed array, which is far quicker for many. */
  packedHandles(): Float64Array {
    const first = this.word(this.result + abi.LIST_ITEMS) >> 3;
    return this.f64.slice(first, first + this.word(this.result + abi.LIST_COUNT));
  }

  /** A copy of the 32-bit ids in the `stoa_list` at `address`. */
  ids(address = this.result): number[] {
    const first = this.word(address + abi.LIST_ITEMS) >> 2;
    return Array.from(this.i32.subarray(first, first + this.word(address + abi.LIST_COUNT)));
  }

  /** The text of a string ref. */
  textOf(ref: number): string {
    if (ref === 0) return '';
    return decodeText(this.u8, this.exports.ref_content(ref), this.exports.ref_size(ref));
  }

  /** Lets the instance and its memory go. */
  dispose(): void {
    this.disposed = true;
    this.sharing?.end();
    this.sharing = undefined;
    this.exports = DISPOSED;
    this.view(new ArrayBuffer(0));
  }
}
