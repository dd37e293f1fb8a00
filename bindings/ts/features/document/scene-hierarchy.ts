// The parents of a scene's entities while it is edited, and the order in which they were attached.
import type { Core } from '../../core/core.js';
import { EcsError } from '../../core/errors.js';
import * as abi from '../../generated/exports.js';
import { NONE } from '../../state/state.js';
import { SharedCore } from './shared-core.js';

/** The hierarchy of a scene's file, by number. */
export interface Links {
  /** That of each entity; 0 for a root. */
  readonly parents: readonly number[];
  /** All that have a parent, in attach order. Absent if that is the file's order. */
  readonly children?: readonly number[];
}

/** Nothing in it is despawned: it goes once it has been replaced, with the last scene to use it. */
const hierarchyCore = /* @__PURE__ */ new SharedCore();

/** A bare entity for each of a scene's, so that parents follow the rules of a world. */
export class Hierarchy {
  private readonly core: Core = hierarchyCore.use((core) => core);
  private readonly handles = [NONE];
  private readonly numbers = new Map<number, number>();

  constructor({ parents, children = parents.map((_, at) => at + 1) }: Links) {
    for (const child of children) {
      if (parents[child - 1] !== 0) this.setParent(child, parents[child - 1]);
    }
  }

  /** See `Scene.setParent`. */
  setParent(child: number, parent: number): void {
    const { core, handles } = this;
    while (handles.length <= Math.max(child, parent)) {
      core.checked.spawn(0, 0, core.result);
      const handle = core.double(core.result);
      this.numbers.set(handle, handles.length);
      handles.push(handle);
    }
    const status = core.exports.set_parent(handles[child], handles[parent]);
    if (status === abi.ERROR_CYCLE) {
      const message = `Entity ${child} of the scene would be under itself. Choose another parent.`;
      throw new EcsError('ECS_CYCLE', message);
    }
    core.check(status);
  }

  /** The "$siblings" to write: the children of each parent whose order is not the file's. */
  siblings(): number[] | null {
    const { core, numbers } = this;
    const listed = [...numbers.keys()].flatMap((parent) => {
      core.checked.children_of(parent, core.result);
      const children = core.handles().map((child) => numbers.get(child) as number);
      return children.some((child, at) => child > children[at + 1]) ? children : [];
    });
    return listed.length > 0 ? listed : null;
  }
}
