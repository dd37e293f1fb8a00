// Adds a save to a world.
import { checkBoolean, checkOptions } from '../../core/arguments.js';
import { EcsError } from '../../core/errors.js';
import * as abi from '../../generated/exports.js';
import type { Entity } from '../../schema/inference.js';
import type { WorldState } from '../../state/state.js';
import type { DocumentData } from './data.js';
import { isOutdated, migrateText } from './migrate.js';
import { Prefab } from './prefab.js';
import { Scene } from './scene.js';
import { parse, type Source, sourceOf, stageSource } from './source.js';

/** The options of `world.load`. */
export interface LoadSaveOptions {
  /** Leaves out unknown components, resources and fields instead of failing. */
  skipUnknown?: boolean;
}

const LABEL = 'The save';

function add(state: WorldState, text: Source, skipUnknown: boolean, migrated: boolean): Entity[] {
  const { core } = state;
  state.begin();
  const options = core.scratch.zeroed(abi.DECODE_OPTIONS_SIZE);
  core.u8[options + abi.DECODE_OPTIONS_SKIP_UNKNOWN] = Number(skipUnknown);
  core.u8[options + abi.DECODE_OPTIONS_MIGRATED] = Number(migrated);
  const source = stageSource(core, text, core.scratch.allocate(abi.SOURCE_SIZE));
  core.checked.load(source, options, core.result);
  return core.handles();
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
  const text = sourceOf(data, LABEL);
  state.core.checkOpen();
  let entities;
  try {
    entities = add(state, text, skipUnknown, false);
  } catch (error) {
    if (!isOutdated(error)) throw error;
    const migrated = migrateText(state, parse('parse_save', text.bytes, LABEL).compact);
    entities = add(state, sourceOf(migrated, LABEL), skipUnknown, true);
  }
  state.finish();
  return entities;
}
