// The templates that one world keeps of scenes and prefabs, so that it decodes each only once.
import type { WorldState } from '../../../state/state.js';
import { definitionsOf } from '../parts.js';
import type { Prefab } from '../prefab.js';
import type { ParsedScene } from '../scene.js';
import { compose } from './compose.js';
import { decode, type NamedPrefab } from './decode.js';

/** A `stoa_template`, and what it was made from. */
interface Template {
  readonly address: number;
  readonly registryVersion: number;
  readonly skipUnknown: boolean;
  /** Of a prefab: its `growth`; NaN if it holds the entity of a key, which may soon be another. */
  growth?: number;
  /** Of a scene: the prefabs that it uses. */
  prefabs?: readonly NamedPrefab[];
}

/** Its own function, so that the closure cannot keep the owner from being collected. */
function destroyer({ core }: WorldState, address: number): () => void {
  return () => core.exports.template_destroy(address);
}

/** Keeps the latest template of each owner until that is collected. Stage only after asking. */
export class Templates {
  private readonly byOwner = new WeakMap<Prefab | ParsedScene, Template>();

  constructor(private readonly state: WorldState) {}

  /** The template of a prefab, which lasts until it is asked for again. */
  ofPrefab(prefab: Prefab, skipUnknown: boolean): Template {
    const known = this.find(prefab, skipUnknown);
    const { growth } = prefab;
    if (known?.growth === growth) return known;
    this.drop(prefab);
    this.register(prefab);
    const { file } = prefab;
    let usesKeys = false;
    if (file !== undefined) decode(this.state, 'prefab', file, skipUnknown);
    else usesKeys = compose(this.state, prefab.root.places(), skipUnknown);
    return this.keep(prefab, { skipUnknown, growth: usesKeys ? NaN : growth });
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
    this.drop(scene);
    decode(this.state, 'scene', scene.compact, skipUnknown, prefabs);
    return this.keep(scene, { skipUnknown, prefabs }).address;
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

  private drop(owner: Prefab | ParsedScene): void {
    const old = this.byOwner.get(owner);
    if (old === undefined) return;
    this.byOwner.delete(owner);
    this.state.finalizer.unregister(old);
    this.state.core.exports.template_destroy(old.address);
  }

  /** Takes the template that the core has just made. */
  private keep(
    owner: Prefab | ParsedScene,
    from: Omit<Template, 'address' | 'registryVersion'>,
  ): Template {
    const { core, finalizer, registry } = this.state;
    const template = {
      address: core.word(core.result),
      registryVersion: registry.version,
      ...from,
    };
    this.byOwner.set(owner, template);
    finalizer.register(owner, destroyer(this.state, template.address), template);
    return template;
  }
}
