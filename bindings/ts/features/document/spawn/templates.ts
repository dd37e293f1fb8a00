// The templates that one world keeps of scenes and prefabs, so that it need not decode them again.
import { EcsError } from '../../../core/errors.js';
import * as abi from '../../../generated/exports.js';
import type { WorldState } from '../../../state/state.js';
import { definitionsOf } from '../parts.js';
import type { Prefab } from '../prefab.js';
import type { ParsedScene } from '../scene.js';
import { compose } from './compose.js';
import { decode, type NamedPrefab } from './decode.js';

/** A `stoa_template`, and what it was made from. */
interface Template {
  readonly address: number;
  /** What making it added to the world. */
  readonly bytes: number;
  /** NaN once it is destroyed. */
  registryVersion: number;
  readonly skipUnknown: boolean;
  /** Of a prefab: its `growth`; NaN if it holds the entity of a key, which may soon be another. */
  growth?: number;
  /** Of a scene: the prefabs that it uses. */
  prefabs?: readonly NamedPrefab[];
}

/** The share of `maxBytes` that templates may take between calls, and the most in any world. */
const SHARE = 1 / 8;
const MOST_BYTES = 128 * 2 ** 20;
/** Several go at once, since finding the oldest passes over those that have gone. */
const SHRINKAGE = 3 / 4;
/** About what the smallest template takes, in case a `migrate` freed memory while it was made. */
const LEAST_BYTES = 256;

/**
 * Keeps the latest template of each owner. An owner is collected late, and never within one task,
 * so the oldest templates go when there are too many. Ask inside `use`, and stage only after that.
 */
export class Templates {
  private readonly byOwner = new WeakMap<Prefab | ParsedScene, Template>();
  /** The oldest first. */
  private readonly kept = new Set<Template>();
  private bytes = 0;
  private readonly budget: number;
  /** The calls of `use` under way: a getter or a `migrate` may start another. */
  private users = 0;

  constructor(private readonly state: WorldState) {
    const { core } = state;
    this.budget = Math.min(core.u32[(core.world + abi.WORLD_MAX_BYTES) >> 2] * SHARE, MOST_BYTES);
  }

  /**
   * Runs `work`, during which no template is let go for its room. If it fails for lack of memory,
   * which must change nothing, it runs once more with all that room.
   */
  use<Result>(work: () => Result): Result {
    const mayRetry = this.users++ === 0 && this.bytes > 0;
    try {
      return work();
    } catch (error) {
      if (!(mayRetry && error instanceof EcsError && error.code === 'ECS_LIMIT')) throw error;
      this.shrinkTo(0);
      return work();
    } finally {
      if (--this.users === 0 && this.bytes > this.budget) this.shrinkTo(this.budget * SHRINKAGE);
    }
  }

  /** The template of a prefab, which lasts until it is asked for again. */
  ofPrefab(prefab: Prefab, skipUnknown: boolean): Template {
    const known = this.find(prefab, skipUnknown);
    const { growth } = prefab;
    if (known?.growth === growth) return known;
    this.drop(this.byOwner.get(prefab));
    this.register(prefab);
    const before = this.usedBytes;
    const { file } = prefab;
    let usesKeys = false;
    if (file !== undefined) decode(this.state, 'prefab', file, skipUnknown);
    else usesKeys = compose(this.state, prefab.root.places(), skipUnknown);
    return this.keep(prefab, before, { skipUnknown, growth: usesKeys ? NaN : growth });
  }

  /** The address of a scene's template. `used` has a prefab, if any, for each name that it uses. */
  ofScene(scene: ParsedScene, used: readonly (Prefab | undefined)[], skipUnknown: boolean): number {
    const distinct = [...new Set(used)].filter((prefab) => prefab !== undefined);
    // All first, as one prefab may name a component that another brings.
    for (const prefab of distinct) {
      if (this.find(prefab, skipUnknown)?.growth !== prefab.growth) this.register(prefab);
    }
    const ready = new Map(
      distinct.map((each) => [each, each.file ?? this.ofPrefab(each, skipUnknown)]),
    );
    const prefabs = used.flatMap((prefab, at): NamedPrefab[] => {
      const found = prefab && ready.get(prefab);
      return found ? [[scene.outline.uses[at], found]] : [];
    });
    // A template is only made when no prefab is missing, so its list is the whole one.
    const known = this.find(scene, skipUnknown);
    if (known?.prefabs?.every(([, prefab], at) => prefab === prefabs[at]?.[1]))
      return known.address;
    this.drop(this.byOwner.get(scene));
    const before = this.usedBytes;
    decode(this.state, 'scene', scene.compact, skipUnknown, prefabs);
    return this.keep(scene, before, { skipUnknown, prefabs }).address;
  }

  /** Registers the descriptors among a prefab's parts, which the names in files may then mean. */
  private register(prefab: Prefab): void {
    for (const { node } of prefab.file === undefined ? prefab.root.places() : []) {
      for (const { descriptor } of definitionsOf(node.parts)) this.state.beginWith(descriptor);
    }
    this.state.core.scratch.release();
  }

  private find(owner: Prefab | ParsedScene, skipUnknown: boolean): Template | undefined {
    const known = this.byOwner.get(owner);
    // Another component may give the names in a document other meanings.
    const isCurrent = known?.registryVersion === this.state.registry.version;
    return isCurrent && known.skipUnknown === skipUnknown ? known : undefined;
  }

  private get usedBytes(): number {
    const { core } = this.state;
    return core.word(core.world + abi.WORLD_USED_BYTES);
  }

  private shrinkTo(bytes: number): void {
    for (const template of this.kept) {
      if (this.bytes <= bytes) return;
      this.drop(template);
    }
  }

  private drop(template: Template | undefined): void {
    if (template === undefined || !this.kept.delete(template)) return;
    const { core, finalizer } = this.state;
    this.bytes -= template.bytes;
    template.registryVersion = NaN;
    finalizer.unregister(template);
    if (!core.disposed) core.exports.template_destroy(template.address);
  }

  /** Takes the template that the core has just made, before which the world had `bytesBefore`. */
  private keep(
    owner: Prefab | ParsedScene,
    bytesBefore: number,
    from: Omit<Template, 'address' | 'bytes' | 'registryVersion'>,
  ): Template {
    const { core, finalizer, registry } = this.state;
    const template = {
      address: core.word(core.result),
      bytes: Math.max(this.usedBytes - bytesBefore, LEAST_BYTES),
      registryVersion: registry.version,
      ...from,
    };
    this.byOwner.set(owner, template);
    this.kept.add(template);
    this.bytes += template.bytes;
    // Bound, as a closure could keep the owner from being collected.
    finalizer.register(owner, this.drop.bind(this, template), template);
    return template;
  }
}
