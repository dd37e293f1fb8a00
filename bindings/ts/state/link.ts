// A kernel's hold on the memory of its world, kept apart so that disposing of the world can end it.
import type { Exports } from '../generated/exports.js';

/** Runs a kernel, and returns a status. */
export type Entry = (kernel: number) => number;

/** A kernel's entry point in one instance of the core. */
export class Link {
  /** The instance that `entry` is linked to. The world can move to another. */
  exports: Exports | undefined = undefined;
  entry: Entry | undefined = undefined;

  /** The module is undefined for a kernel that is interpreted. */
  constructor(readonly module: WebAssembly.Module | undefined) {}

  /** Lets go of the instance, and with it of the memory. */
  cut(): void {
    this.exports = undefined;
    this.entry = undefined;
  }
}
