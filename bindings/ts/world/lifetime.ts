// Setting a world up with its components, resetting it, and disposing of it.
import { wrongArgument } from '../core/errors.js';
import type { Scheduler } from '../features/systems/scheduler.js';
import { definitionOf } from '../schema/component.js';
import type { Views } from '../views/view.js';
import { releaseWorldId } from '../state/world-ids.js';
import type { WorldState } from '../state/state.js';
import { type ResetOptions, seedOfReset } from './options.js';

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

/** See `World.reset`. */
export function reset(state: WorldState, scheduler: Scheduler, options?: ResetOptions): void {
  const { core } = state;
  state.begin();
  core.checked.check_between_steps(core.scratch.name('reset'));
  const seed = seedOfReset(options);
  // First, so that the handles that they reserved are issued again in order.
  scheduler.dropLateCommands();
  core.checked.reset();
  if (seed !== undefined) core.exports.reseed(seed);
  state.finish();
}

/** Listeners may spawn again whatever exits, so `dispose` follows them only this far. */
const MOST_ROUNDS = 64;
const MOST_GROWTH = 16;
const SMALL_WORLD = 4096;

/** Clears the world until its listeners spawn no more, and returns what they threw. */
function clearForGood({ core, subscriptions }: WorldState): unknown[] {
  let failures: unknown[] = [];
  let exitsLeft = MOST_GROWTH * (core.exports.size() + SMALL_WORLD);
  core.checked.clear();
  for (let round = 1; ; round++) {
    failures = failures.concat(subscriptions.deliver(true) ?? []);
    if (core.disposed || core.exports.size() === 0) return failures;
    exitsLeft -= core.exports.size();
    if (round === MOST_ROUNDS || exitsLeft < 0 || core.exports.clear() !== 0) {
      console.warn('Stoa: exit listeners kept spawning during dispose, so the last get no exit.');
      return failures;
    }
  }
}

/** See `World.dispose`. */
export function dispose(state: WorldState, views: Views): void {
  const { core, subscriptions } = state;
  if (core.disposed) return;
  state.begin();
  core.checked.check_between_steps(core.scratch.name('dispose'));
  const failures = subscriptions.active ? clearForGood(state) : [];
  releaseWorldId(state.id, state);
  subscriptions.clear();
  state.objects.clear();
  state.tables.forget();
  views.forget();
  for (const link of state.links.values()) link.cut();
  core.dispose();
  state.stores.touch();
  if (failures.length > 0) {
    throw new AggregateError(failures, 'The world is disposed, but some exit subscriptions threw.');
  }
}
