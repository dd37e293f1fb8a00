// The components of one world: descriptors and names, resolved to the core's ids.
import { decodeName } from '../core/text.js';
import { EcsError, wrongArgument } from '../core/errors.js';
import * as abi from '../generated/exports.js';
import { BUILT_INS } from './built-ins.js';
import { Codec, type CodecHost } from './codec.js';
import { type AnyComponent, type Definition, definitionOf } from './component.js';

/** A component in one world. */
export interface Binding {
  readonly id: number;
  readonly definition: Definition;
  readonly shortName: string;
  readonly codec: Codec;
  /** How its parts begin in a command. */
  readonly bareHead: number;
  readonly valueHead: number;
  readonly removalHead: number;
  /** The bytes that a part with a value takes there. That of a large component has no value. */
  readonly valuedSize: number;
}

/** Finds the component that a descriptor or a name stands for. */
export type Resolver = (reference: unknown) => Binding;

let latestSerial = 0;

/** Registers descriptors on first use, and remembers what the core said about each name. */
export class Registry {
  /** Changes when a component is added, which may give a name another meaning. */
  version = 0;
  private readonly serial = ++latestSerial;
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
    // A query of a full world may be the first use of a component.
    const binding =
      this.byDefinition.get(definition) ??
      this.host.core.pastTheCap(() => this.register(definition));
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

  private register(definition: Definition): Binding {
    const { core } = this.host;
    const { scratch } = core;
    const { aliases = [], transient, version = 1 } = definition.options;
    const codec = new Codec(this.host, definition.node);
    const options = scratch.allocate(abi.COMPONENT_OPTIONS_SIZE);
    core.setWord(options + abi.COMPONENT_ALIASES, scratch.names(aliases));
    core.setWord(options + abi.COMPONENT_ALIAS_COUNT, aliases.length);
    core.setWord(options + abi.COMPONENT_VERSION, version);
    core.u8[options + abi.COMPONENT_TRANSIENT] = Number(transient);
    const name = scratch.name(definition.name);
    const { linkRule } = definition;
    if (linkRule === undefined) core.checked.register(name, codec.type, options, core.result);
    else core.checked.register_relation(name, codec.type, options, linkRule, core.result);

    const id = core.word(core.result);
    if (this.byId[id] === undefined) {
      const shortName = decodeName(core.u8, core.exports.component_short_name(id));
      this.byId[id] = {
        id,
        definition,
        shortName,
        codec,
        bareHead: core.exports.part_head_of(id, abi.MODE_BARE),
        valueHead: core.exports.part_head_of(id, abi.MODE_VALUE),
        removalHead: core.exports.part_head_of(id, abi.MODE_REMOVE),
        valuedSize: abi.COMMAND_PART_VALUE + (codec.isLarge ? 0 : (codec.size + 7) & ~7),
      };
      if (id >= BUILT_INS.length) {
        this.byName.clear();
        this.version++;
      }
    }
    this.byDefinition.set(definition, this.byId[id]);
    return this.byId[id];
  }
}
