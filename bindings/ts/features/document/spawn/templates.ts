// The templates that one world keeps of scenes and prefabs, so that it need not decode them again.
import { EcsError } from '../../../core/errors.js';
import * as abi from '../../../generated/exports.js';
import type { WorldState } from '../../../state/state.js';
import { type Finder, type Nested, resolveNesting } from '../nesting.js';
import { definitionsOf } from '../parts.js';
import type { Prefab } from '../prefab.js';
import type { Source } from '../read/source.js';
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
  /** Of a prefab: its `file`. */
  readonly file?: Source | undefined;
  /** The prefabs that it uses. */
  readonly prefabs: readonly NamedPrefab[];
}

/** What the core is given for each prefab. */
type Ready = Map<Prefab, Source | Template>;

function named(used: readonly [string, Prefab][], ready: Ready): NamedPrefab[] {
  return used.map(([name, prefab]) => [name, ready.get(prefab) as Source | Template]);
}

/** A template is only made when no prefab is missing, so its list is the whole one. */
function isMadeOf(template: Template, prefabs: readonly NamedPrefab[]): boolean {
  return template.prefabs.every(([, prefab], at) => prefab === prefabs[at]?.[1]);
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

  /** Lets every template go, unless some are in use. */
  clear(): void {
    if (this.users === 0) this.shrinkTo(0);
  }

  /** The template of a prefab that nests no other, if one is kept and current. */
  keptOf(prefab: Prefab, skipUnknown: boolean): Template | undefined {
    const known = this.find(prefab, skipUnknown);
    return known?.growth === prefab.growth && known.prefabs.length === 0 ? known : undefined;
  }

  /** The template of a prefab, which lasts until it is asked for again. */
  ofPrefab(prefab: Prefab, find: Finder): Template {
    return this.prepare([prefab], find, false, prefab).get(prefab) as Template;
  }

  /** The address of a scene's template. */
  ofScene(scene: ParsedScene, find: Finder, skipUnknown: boolean): number {
    // Without nesting, a scene that was spawned before needs no search.
    const kept = this.find(scene, skipUnknown);
    const isUnchanged = kept?.prefabs.every(([name, used]) => {
      const prefab = find(name);
      return prefab !== undefined && used === (prefab.file ?? this.keptOf(prefab, skipUnknown));
    });
    if (kept !== undefined && isUnchanged) return kept.address;
    const used = scene.outline.uses.flatMap((name): [string, Prefab][] => {
      const prefab = find(name);
      return prefab ? [[name, prefab]] : [];
    });
    const ready = this.prepare(
      used.map(([, prefab]) => prefab),
      find,
      skipUnknown,
    );
    const prefabs = named(used, ready);
    const known = this.find(scene, skipUnknown);
    if (known !== undefined && isMadeOf(known, prefabs)) return known.address;
    this.drop(this.byOwner.get(scene));
    const before = this.usedBytes;
    decode(this.state, 'scene', scene.compact, skipUnknown, prefabs);
    return this.keep(scene, before, { skipUnknown, prefabs }).address;
  }

  /** Readies some prefabs and all that they nest. A file that nests none stays one, unless `spawned`. */
  private prepare(
    roots: readonly Prefab[],
    find: Finder,
    skipUnknown: boolean,
    spawned?: Prefab,
  ): Ready {
    const resolved = resolveNesting(roots, find);
    // All first, as one prefab may name a component that another brings.
    for (const prefab of resolved.keys()) {
      if (this.find(prefab, skipUnknown)?.growth !== prefab.growth) this.register(prefab);
    }
    const ready: Ready = new Map();
    for (const [prefab, nested] of resolved) {
      const { file } = prefab;
      const staysFile = file?.uses.length === 0 && prefab !== spawned;
      ready.set(prefab, staysFile ? file : this.make(prefab, nested, ready, skipUnknown));
    }
    return ready;
  }

  private make(prefab: Prefab, nested: Nested, ready: Ready, skipUnknown: boolean): Template {
    const files = new Map([...nested].map(([file, used]) => [file, named(used, ready)]));
    const prefabs = [...files.values()].flat();
    const { file, growth } = prefab;
    const known = this.find(prefab, skipUnknown);
    if (known?.growth === growth && isMadeOf(known, prefabs)) return known;
    this.drop(this.byOwner.get(prefab));
    const before = this.usedBytes;
    let usesKeys = false;
    if (file !== undefined) decode(this.state, 'prefab', file, skipUnknown, prefabs);
    else usesKeys = compose(this.state, prefab.root.places(), files, skipUnknown);
    return this.keep(prefab, before, {
      skipUnknown,
      growth: usesKeys ? NaN : growth,
      prefabs,
      file,
    });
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
