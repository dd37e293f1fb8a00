// Gives each small record code of its own, without generating any at run time.
//
// An engine specialises a function for what it has met, and code that meets every component stays
// several times slower than code written for one. So the build puts many copies of `checker.ts` and
// `packer.ts` in the bundle. A copy is used for one record, whose fields then count as constants.
// When the copies run out, or a record is larger, the general loops do the same work.

/** The most fields of a small record. */
export const SMALL_RECORD = 4;

/** Hands out the copies of a function, one for each key. */
export class Pool<Make extends (...values: never[]) => unknown> {
  private readonly made = new Map<string, unknown>();

  constructor(private readonly copies: readonly Make[]) {}

  /** What a copy made for this key, from these arguments; undefined if there is none left. */
  take(key: string, ...values: Parameters<Make>): ReturnType<Make> | undefined {
    const { made, copies } = this;
    if (!made.has(key) && made.size < copies.length) made.set(key, copies[made.size](...values));
    return made.get(key) as ReturnType<Make> | undefined;
  }
}
