// Adds a save to a world.
import { checkBoolean, checkOptions } from '../../../core/arguments.js';
import { EcsError } from '../../../core/errors.js';
import type { Entity } from '../../../schema/inference.js';
import type { WorldState } from '../../../state/state.js';
import { Prefab } from '../prefab.js';
import { type DocumentData, sourceOf } from '../read/source.js';
import { Scene } from '../scene.js';
import { decode } from './decode.js';

/** The options of `world.load`. */
export interface LoadSaveOptions {
  /** Leaves out unknown components, resources and fields instead of failing. */
  skipUnknown?: boolean;
}

/** See `World.load`. */
export function load(state: WorldState, data: DocumentData, options: LoadSaveOptions): Entity[] {
  checkOptions('load', options, ['skipUnknown']);
  const { skipUnknown = false } = options;
  checkBoolean('skipUnknown', skipUnknown);
  if (data instanceof Scene || data instanceof Prefab) {
    throw new EcsError(
      'ECS_SHAPE',
      'load takes a save. Give a scene to instantiate, and a prefab to spawnPrefab.',
    );
  }
  decode(state, 'save', sourceOf(data, 'The save'), skipUnknown);
  const entities = state.core.handles();
  state.finish();
  return entities;
}
