// Which system is running, in any world, for the ambient `ecs`.
import type { Verbs } from '../../operations/verb-types.js';

interface Running {
  ecs: Verbs | undefined;
}

const KEY = Symbol.for('stoa-ecs.running');

/**
 * The verbs of the system that is running now. There is one global `ecs`, so every entry point,
 * format and copy of the package shares this.
 */
export const running = ((globalThis as { [KEY]?: Running })[KEY] ??= { ecs: undefined });
