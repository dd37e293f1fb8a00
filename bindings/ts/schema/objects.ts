// The host objects that a world holds, each under a ref that the core counts.
import type { Core } from '../core/core.js';
import { Chore } from '../core/scratch.js';
import type { FrozenCopies } from './frozen.js';

/** Keeps an object alive for as long as the core holds its ref. */
export class HostObjects {
  private readonly byRef = new Map<number, object>();
  private readonly refs = new Map<object, number>();

  constructor(
    private readonly core: Core,
    private readonly frozen: FrozenCopies,
  ) {}

  /** How many objects are held. */
  get size(): number {
    return this.byRef.size;
  }

  /** The ref of an object, which lasts until the scratch is released. */
  stage(object: object | null): number {
    if (object === null) return 0;
    const { core } = this;
    // An object that the core has let go of must not be found under its old ref.
    this.collect();
    core.scratch.chores |= Chore.Release | Chore.Settle;
    let ref = this.refs.get(object);
    if (ref === undefined) {
      core.checked.make_object(core.result);
      ref = core.word(core.result);
      this.byRef.set(ref, object);
      this.refs.set(object, ref);
    } else {
      core.checked.hold(ref);
    }
    return ref;
  }

  /** The object under a ref. */
  get(ref: number): object | null {
    return this.byRef.get(ref) ?? null;
  }

  /** Lets go of the objects that the core has. */
  collect(): void {
    for (let ref; (ref = this.core.exports.next_released_object()) !== 0;) {
      this.refs.delete(this.byRef.get(ref) as object);
      this.byRef.delete(ref);
      // A copy of a list would keep it alive.
      this.frozen.clear();
    }
  }

  /** Lets go of all of them. */
  clear(): void {
    this.byRef.clear();
    this.refs.clear();
    this.frozen.clear();
  }
}
