// A resource whose fields user code holds as typed arrays, kept true if the world moves.
import type { Core } from '../core/core.js';

/** After a move the user goes on with the old memory, so that has the resource's working copy. */
export class ResourceLoan {
  /** The memory as it was when the resource was lent. */
  readonly bytes: Uint8Array<ArrayBuffer>;

  constructor(
    private readonly core: Core,
    readonly address: number,
    private readonly size: number,
  ) {
    this.bytes = core.u8;
  }

  /** Brings the core's value up to date with the user's. */
  pull(): void {
    this.copy(this.core.u8, this.bytes, this.address, this.size);
  }

  /** Hands the user bytes that have just been written in the core. */
  push(offset = 0, size = this.size): void {
    this.copy(this.bytes, this.core.u8, this.address + offset, size);
  }

  private copy(to: Uint8Array, from: Uint8Array, address: number, size: number): void {
    if (to !== from) to.set(from.subarray(address, address + size), address);
  }
}
