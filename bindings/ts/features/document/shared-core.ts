// Scenes and prefabs belong to no world, so they borrow a core to apply its rules.
import { Core } from '../../core/core.js';

/** A memory never shrinks, so a core that has grown past this is replaced. */
const LARGEST_KEPT_MEMORY = 16 * 2 ** 20;

/** A core that is made on first use. */
export class SharedCore {
  private core: Core | undefined;

  /** Runs `work`, which may stage in the scratch, and must copy its results out. */
  use<Result>(work: (core: Core) => Result): Result {
    const core = (this.core ??= new Core());
    try {
      core.scratch.begin();
      return work(core);
    } finally {
      core.scratch.release();
      if (core.buffer.byteLength > LARGEST_KEPT_MEMORY) this.core = undefined;
    }
  }
}

/** For work that leaves nothing behind but types. */
export const sharedCore = /* @__PURE__ */ new SharedCore();
