// Change readers.
import type { Core } from '../core/core.js';
import { DISPOSE } from '../core/dispose.js';
import { EcsError } from '../core/errors.js';
import * as abi from '../generated/exports.js';
import type { Entity } from '../schema/inference.js';
import type { WorldState } from '../state/state.js';

/** How a view differs from when it was last read. */
export interface Changes {
  /** Entities that match now and did not then. */
  added: Entity[];
  /** Entities that matched both times, with a data term whose value differs. */
  changed: Entity[];
  /** Entities that matched then and do not now. */
  removed: Entity[];
}

/** Made outside the reader, so that the closure does not keep it alive. */
function destroyer(core: Core, address: number): () => void {
  return () => {
    core.exports.reader_destroy(address);
  };
}

/** Follows a view. Each reader keeps its own copy of the view's values. */
export class ChangeReader {
  readonly #state: WorldState;
  #address: number;

  /** @internal */
  constructor(state: WorldState, view: number) {
    const { core } = state;
    core.checked.reader_create(view, core.result);
    this.#state = state;
    this.#address = core.word(core.result);
    // A reader that is dropped would otherwise keep its components watched for ever.
    state.finalizer.register(this, destroyer(core, this.#address), this);
  }

  /** @internal Vue wraps no object that has a tag in a proxy. */
  get [Symbol.toStringTag](): string {
    return 'ChangeReader';
  }

  /** The net changes since the last read, or since the reader was made. */
  read(): Changes {
    const { core } = this.#state;
    if (this.#address === 0) {
      throw new EcsError('ECS_STATE', 'This reader has been disposed. Call changes() again.');
    }
    core.checked.reader_read(this.#address, core.result);
    const changes = {
      added: core.handles(core.result + abi.CHANGES_ADDED),
      changed: core.handles(core.result + abi.CHANGES_CHANGED),
      removed: core.handles(core.result + abi.CHANGES_REMOVED),
    };
    this.#state.finish();
    return changes;
  }

  /** Stops following the view, and frees the copy. Twice is safe. */
  dispose(): void {
    const { core } = this.#state;
    if (this.#address === 0 || core.disposed) return;
    this.#state.finalizer.unregister(this);
    core.exports.reader_destroy(this.#address);
    this.#address = 0;
    this.#state.finish();
  }

  /** Lets `using` dispose of the reader. */
  [DISPOSE](): void {
    this.dispose();
  }
}
