// The components of one world: descriptors and names, resolved to the core's ids.
import type { Core } from '../core/core.js';
import { decodeName } from '../core/text.js';
import { EcsError, wrongArgument } from '../core/errors.js';
import * as abi from '../generated/exports.js';
import { BUILT_INS } from './built-ins.js';
import { Codec, type CodecHost } from './codec.js';
import {
  type AnyComponent,
  type ComponentOptions,
  type Definition,
  definitionOf,
} from './component.js';

/** A component in one world. */
export interface Binding {
  readonly id: number;
  /** The latest of its type that the world has met. */
  definition: Definition;
  readonly shortName: string;
  readonly codec: Codec;
  /** How its parts begin in a command. */
  readonly bareHead: number;
  readonly valueHead: number;
  readonly removalHead: number;
  /** The bytes that a part with a value takes there. That of a large component has no value. */
  readonly valuedSize: number;
  /** Whether `redefine` has put another in its place. */
  isOutdated: boolean;
}

/** Refuses a binding that was kept past a `redefine`. */
export function checkCurrent({ isOutdated, definition: { name } }: Binding): void {
  if (!isOutdated) return;
  const message = `"${name}" has been redefined since this was made. Make a new one.`;
  throw new EcsError('ECS_STATE', message, { component: name });
}

/** Stages a `stoa_component_options`, and returns its address. */
export function stageOptions(core: Core, options: ComponentOptions): number {
  const { aliases = [], transient, version = 1 } = options;
  const address = core.scratch.allocate(abi.COMPONENT_OPTIONS_SIZE);
  core.setWord(address + abi.COMPONENT_ALIASES, core.scratch.names(aliases));
  core.setWord(address + abi.COMPONENT_ALIAS_COUNT, aliases.length);
  core.setWord(address + abi.COMPONENT_VERSION, version);
  core.u8[address + abi.COMPONENT_TRANSIENT] = Number(transient);
  return address;
}

function optionsDiffer(left: ComponentOptions, right: ComponentOptions): boolean {
  return left.migrate !== right.migrate || JSON.stringify(left) !== JSON.stringify(right);
}

/** Finds the component that a descriptor or a name stands for. */
export type Resolver = (reference: unknown) => Binding;

let latestSerial = 0;

/** Registers descriptors on first use, and remembers what the core said about each name. */
export class Registry {
  /** Changes when a component is added or changed, which may give a name another meaning. */
  version = 0;
  private serial = ++latestSerial;
  private readonly byId: Binding[] = [];
  private readonly byDefinition = new WeakMap<Definition, Binding>();
  private readonly byName = new Map<string, Binding>();

  constructor(private readonly host: CodecHost) {}

  /** Every component that has been used so far. */
  get bindings(): Binding[] {
    return Object.values(this.byId);
  }

  /** The component with an id from the core. This may stage in the scratch. */
  at(id: number): Binding {
    return this.byId[id] ?? this.bind(BUILT_INS[id].definition);
  }

  /** The component that a descriptor or a name stands for. This may stage in the scratch. */
  resolve(reference: unknown): Binding {
    if (typeof reference !== 'function') return this.resolveAnew(reference);
    const { definition } = reference as Partial<AnyComponent>;
    // Only this registry's own definitions have its serial.
    return definition?.cachedRegistry === this.serial
      ? this.byId[definition.cachedId]
      : this.resolveAnew(reference);
  }

  private resolveAnew(reference: unknown): Binding {
    const definition = definitionOf(reference);
    if (definition !== undefined) return this.bind(definition);
    if (typeof reference !== 'string') {
      throw wrongArgument('A component', 'its descriptor or its name', reference);
    }
    return this.byName.get(reference) ?? this.lookUp(reference);
  }

  /** The component of a definition, registered if it is new here. */
  bind(definition: Definition): Binding {
    return definition.cachedRegistry === this.serial
      ? this.byId[definition.cachedId]
      : this.bindAnew(definition);
  }

  private bindAnew(definition: Definition): Binding {
    const known = this.byDefinition.get(definition);
    // One from before a `redefine` needs its type checked again, but its options have had their turn.
    const binding =
      known?.isOutdated === false
        ? known
        : this.register(definition, known && this.byId[known.id].definition);
    definition.cachedRegistry = this.serial;
    definition.cachedId = binding.id;
    return binding;
  }

  private lookUp(name: string): Binding {
    const { core } = this.host;
    if (name.includes('\0')) {
      const message = 'No component has a NUL character in its name. Check the spelling.';
      throw new EcsError('ECS_UNKNOWN_COMPONENT', message, { names: [name] });
    }
    core.checked.lookup(core.scratch.name(name), core.result);
    const binding = this.at(core.word(core.result));
    this.byName.set(name, binding);
    return binding;
  }

  /** The component with a full name, if it is registered. */
  named(name: string): Binding | undefined {
    const builtIn = BUILT_INS.findIndex((descriptor) => descriptor.name === name);
    if (builtIn >= 0) return this.at(builtIn);
    return this.bindings.find(({ definition }) => definition.name === name);
  }

  /** Registers a definition. If its name has that type already, the options of `latest` take effect. */
  register(definition: Definition, latest = definition): Binding {
    const { core } = this.host;
    const { name, node, linkRule } = definition;
    const { options } = latest;
    // A query of a full world may be the first use of a component.
    const codec = core.pastTheCap(() => {
      const made = new Codec(this.host, node);
      const given = [core.scratch.name(name), made.type, stageOptions(core, options)] as const;
      if (linkRule === undefined) core.checked.register(...given, core.result);
      else core.checked.register_relation(...given, linkRule, core.result);
      return made;
    });
    const id = core.word(core.result);
    const binding = this.byId[id] ?? this.add(id, definition, codec);
    if (id >= BUILT_INS.length) {
      if (optionsDiffer(binding.definition.options, options)) this.version++;
      binding.definition = latest;
    }
    this.byDefinition.set(definition, binding);
    return binding;
  }

  /** Takes in the new type that the core has given a component. */
  rebind(old: Binding, definition: Definition, codec: Codec): void {
    old.isOutdated = true;
    // No definition may go straight to its id any more.
    this.serial = ++latestSerial;
    this.byDefinition.set(definition, this.add(old.id, definition, codec));
  }

  private add(id: number, definition: Definition, codec: Codec): Binding {
    const { core } = this.host;
    this.byId[id] = {
      id,
      definition,
      shortName: decodeName(core.u8, core.exports.component_short_name(id)),
      codec,
      bareHead: core.exports.part_head_of(id, abi.MODE_BARE),
      valueHead: core.exports.part_head_of(id, abi.MODE_VALUE),
      removalHead: core.exports.part_head_of(id, abi.MODE_REMOVE),
      valuedSize: abi.COMMAND_PART_VALUE + (codec.isLarge ? 0 : (codec.size + 7) & ~7),
      isOutdated: false,
    };
    if (id >= BUILT_INS.length) {
      this.byName.clear();
      this.version++;
    }
    return this.byId[id];
  }
}
