// Setting a world up with its components, and disposing of it.
import { wrongArgument } from '../core/errors.js';
import { definitionOf } from '../schema/component.js';
import type { Views } from '../views/view.js';
import { releaseWorldId } from '../state/world-ids.js';
import type { WorldState } from '../state/state.js';

/** See `World.register`. */
export function register(state: WorldState, components: readonly unknown[]): void {
  state.core.checkOpen();
  for (const component of components.flat()) {
    if (definitionOf(component) === undefined) {
      throw wrongArgument('A component to register', 'a descriptor from component()', component);
    }
    state.beginWith(component);
    state.core.scratch.release();
  }
}

/** See `World.dispose`. */
export function dispose(state: WorldState, views: Views): void {
  const { core, subscriptions } = state;
  if (core.disposed) return;
  state.begin();
  core.checked.check_between_steps(core.scratch.name('dispose'));
  let failures: unknown[] | undefined;
  if (subscriptions.active) {
    core.checked.clear();
    failures = subscriptions.deliver(true);
  }
  releaseWorldId(state.id, state);
  subscriptions.clear();
  state.objects.clear();
  state.tables.forget();
  views.forget();
  for (const link of state.links) link.cut();
  core.dispose();
  if (failures !== undefined) {
    throw new AggregateError(failures, 'The world is disposed, but some exit subscriptions threw.');
  }
}
