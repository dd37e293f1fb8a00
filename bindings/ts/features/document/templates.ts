// The decoded forms of the scenes that one world has used.
import * as abi from '../../generated/exports.js';
import type { WorldState } from '../../state/state.js';
import { isOutdated, migrateSource } from './migrate.js';
import type { Edition } from './scene.js';
import { type Source, stageSource } from './source.js';

/** A prefab's file, or the template of one that no file describes. */
export type Ingredient = Source | { readonly address: number };

/** What a scene's template depends on, apart from the world's components. */
export interface Recipe {
  /** For each name that the scene uses; `undefined` for one that is missing. */
  prefabs: (Ingredient | undefined)[];
  skipUnknown: boolean;
}

interface Template {
  address: number;
  recipe: Recipe;
}

function sameRecipe(left: Recipe, right: Recipe): boolean {
  return (
    left.skipUnknown === right.skipUnknown &&
    left.prefabs.every((prefab, at) => prefab === right.prefabs[at])
  );
}

/** Its own function, so that the closure cannot keep the owner from being collected. */
export function destroyer({ core }: WorldState, address: number): () => void {
  return () => {
    core.exports.template_destroy(address);
  };
}

/** Keeps the latest template of each scene, until the scene is collected. */
export class Templates {
  private readonly byScene = new WeakMap<Edition, Template>();

  constructor(private readonly state: WorldState) {}

  /** The address of a scene's template. It may run `migrate` functions, so stage after it. */
  of(scene: Edition, recipe: Recipe): number {
    const { core, finalizer } = this.state;
    const old = this.byScene.get(scene);
    if (old !== undefined) {
      if (sameRecipe(old.recipe, recipe) && core.exports.template_is_current(old.address) !== 0) {
        return old.address;
      }
      this.byScene.delete(scene);
      finalizer.unregister(old);
      core.exports.template_destroy(old.address);
    }
    const template = { address: this.decode(scene, recipe), recipe };
    this.byScene.set(scene, template);
    finalizer.register(scene, destroyer(this.state, template.address), template);
    return template.address;
  }

  private decode(scene: Edition, { prefabs, skipUnknown }: Recipe): number {
    const { state } = this;
    try {
      return this.decodeSources(scene, scene.source, prefabs, { skipUnknown, migrated: false });
    } catch (error) {
      if (!isOutdated(error)) throw error;
    }
    const source = migrateSource(state, 'parse_scene', scene.source);
    const current = prefabs.map((old) =>
      old === undefined || 'address' in old ? old : migrateSource(state, 'parse_prefab', old),
    );
    return this.decodeSources(scene, source, current, { skipUnknown, migrated: true });
  }

  private decodeSources(
    scene: Edition,
    compact: Source,
    prefabs: Recipe['prefabs'],
    { skipUnknown, migrated }: { skipUnknown: boolean; migrated: boolean },
  ): number {
    this.state.begin();
    const { core } = this.state;
    const { scratch } = core;
    const named = scratch.zeroed(prefabs.length * abi.NAMED_PREFAB_SIZE);
    let count = 0;
    prefabs.forEach((prefab, at) => {
      if (prefab === undefined) return;
      const address = named + count++ * abi.NAMED_PREFAB_SIZE;
      const name = scratch.textRef(abi.TYPE_STRING, scene.outline.uses[at]);
      core.setWord(address + abi.NAMED_PREFAB_NAME, name);
      if ('address' in prefab) core.setWord(address + abi.NAMED_PREFAB_READY, prefab.address);
      else stageSource(core, prefab, address + abi.NAMED_PREFAB_SOURCE);
    });
    const options = scratch.allocate(abi.DECODE_OPTIONS_SIZE);
    core.setWord(options + abi.DECODE_OPTIONS_PREFABS, named);
    core.setWord(options + abi.DECODE_OPTIONS_PREFAB_COUNT, count);
    core.u8[options + abi.DECODE_OPTIONS_SKIP_UNKNOWN] = Number(skipUnknown);
    core.u8[options + abi.DECODE_OPTIONS_MIGRATED] = Number(migrated);
    const source = stageSource(core, compact, scratch.allocate(abi.SOURCE_SIZE));
    core.checked.decode_scene(source, options, core.result);
    return core.word(core.result);
  }
}
