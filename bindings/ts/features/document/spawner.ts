// Spawns prefabs, from templates that one world keeps of them.
import * as abi from '../../generated/exports.js';
import { flatten, stageParts } from '../../state/parts.js';
import type { WorldState } from '../../state/state.js';
import { compose, type Composed } from './compose.js';
import { isOutdated, migrateSource } from './migrate.js';
import { rootOf } from './prefab.js';
import { type Source, stageSource } from './source.js';
import { destroyer } from './templates.js';
import type { TreeNode } from './tree.js';

/** A template, and what it was made from. */
export interface PrefabTemplate extends Composed {
  revision: number;
  registryVersion: number;
  skipUnknown: boolean;
}

/** Keeps the latest template of each prefab, until the prefab is collected. */
export class Spawner {
  private readonly byRoot = new WeakMap<TreeNode, PrefabTemplate>();
  /** The revision at which each tree's descriptors were registered. */
  private readonly registered = new WeakMap<TreeNode, number>();

  constructor(private readonly state: WorldState) {}

  /** See `World.spawnPrefab`. */
  spawn(prefab: unknown, bundle: readonly unknown[]): number {
    const { state } = this;
    const { core } = state;
    const { address } = this.templateOf(rootOf('The prefab', prefab), false);
    const overrides = flatten(bundle);
    state.begin();
    const parts = stageParts(state, overrides);
    if (core.exports.spawn_prefab(address, parts, overrides.length, core.result) !== 0) {
      core.checked.spawn_prefab(address, parts, overrides.length, core.result);
    }
    const entity = core.double(core.result);
    state.finish();
    return entity;
  }

  /** Registers the descriptors of a tree's parts, which the names in files may then mean. */
  register(root: TreeNode): void {
    if (root.source !== undefined || this.registered.get(root) === root.revision) return;
    for (const { node } of root.places()) {
      for (const part of node.parts) {
        if (typeof part !== 'string') this.state.beginWith(part.component);
      }
    }
    this.state.core.scratch.release();
    this.registered.set(root, root.revision);
  }

  /** The template of a tree, which lasts until it is asked for again. Call it before staging. */
  templateOf(root: TreeNode, skipUnknown: boolean): PrefabTemplate {
    const known = this.byRoot.get(root);
    const isCurrent =
      known?.revision === root.revision &&
      known.registryVersion === this.state.registry.version &&
      known.skipUnknown === skipUnknown &&
      !known.usesKeys;
    return isCurrent ? known : this.renew(root, skipUnknown);
  }

  private renew(root: TreeNode, skipUnknown: boolean): PrefabTemplate {
    const { state } = this;
    this.register(root);
    const { source, revision } = root;
    const decode = (file: Source) => this.decode(file, skipUnknown);
    const { address, usesKeys } =
      source === undefined
        ? compose(state, root.places(), decode)
        : { address: decode(source), usesKeys: false };
    const old = this.byRoot.get(root);
    if (old !== undefined) {
      state.finalizer.unregister(old);
      state.core.exports.template_destroy(old.address);
    }
    const registryVersion = state.registry.version;
    const template = { address, usesKeys, revision, registryVersion, skipUnknown };
    this.byRoot.set(root, template);
    state.finalizer.register(root, destroyer(state, address), template);
    return template;
  }

  private decode(file: Source, skipUnknown: boolean): number {
    try {
      return this.decodeSource(file, skipUnknown, false);
    } catch (error) {
      if (!isOutdated(error)) throw error;
    }
    return this.decodeSource(migrateSource(this.state, 'parse_prefab', file), skipUnknown, true);
  }

  private decodeSource(file: Source, skipUnknown: boolean, migrated: boolean): number {
    const { core } = this.state;
    const { scratch } = core;
    core.checkOpen();
    scratch.begin();
    const options = scratch.zeroed(abi.DECODE_OPTIONS_SIZE);
    core.u8[options + abi.DECODE_OPTIONS_SKIP_UNKNOWN] = Number(skipUnknown);
    core.u8[options + abi.DECODE_OPTIONS_MIGRATED] = Number(migrated);
    const source = stageSource(core, file, scratch.allocate(abi.SOURCE_SIZE));
    core.checked.decode_prefab(source, options, core.result);
    const address = core.word(core.result);
    scratch.release();
    return address;
  }
}
