// Frozen copies of long lists, maps and JSON values, kept so that each access need not make one.
import type { Core } from '../core/core.js';
import * as abi from '../generated/exports.js';

/** A shorter value is copied as quickly as it is found. */
const LEAST_BYTES = 32;
/** When the copies stand for more of the core's bytes than this, they are all dropped. */
const MOST_BYTES = 2 ** 22;

interface Copy {
  readonly serial: number;
  readonly size: number;
  readonly value: unknown;
}

/** What a copy is made by. */
interface Reader {
  readRef(ref: number, frozen: boolean): unknown;
}

/** The value behind a ref never changes, so a copy is good for as long as the ref is. */
export class FrozenCopies {
  private readonly byRef = new Map<number, Copy>();
  private bytes = 0;

  constructor(private readonly core: Core) {}

  /** The frozen copy of the value behind a ref. */
  of(ref: number, reader: Reader): unknown {
    const { core } = this;
    const size = core.exports.ref_size(ref);
    if (size < LEAST_BYTES) return reader.readRef(ref, true);
    const serial = core.word(core.exports.ref_content(ref) - abi.BLOB_SERIAL_BEHIND);
    const known = this.byRef.get(ref);
    if (known?.serial === serial) return known.value;
    const value = reader.readRef(ref, true);
    this.bytes -= this.byRef.get(ref)?.size ?? 0;
    if (this.bytes + size > MOST_BYTES) this.clear();
    this.byRef.set(ref, { serial, size, value });
    this.bytes += size;
    return value;
  }

  /** Drops every copy. */
  clear(): void {
    this.byRef.clear();
    this.bytes = 0;
  }
}
