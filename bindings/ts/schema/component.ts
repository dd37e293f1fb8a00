// Component descriptors, and the parts that they make. Neither belongs to a world.
import {
  checkArray,
  checkBoolean,
  checkFunction,
  checkInteger,
  checkName,
  checkOptions,
} from '../core/arguments.js';
import { checkCount } from '../core/extra-arguments.js';
import type { InputOf, Schema, ValueOf } from './inference.js';
import { type Data, nodeOf, TAG, type TypeNode } from './node.js';
import { denormalize, Mode, normalize } from './normalize.js';
import { checkOf } from './small/checks.js';

/** The options of `component`, which decide how files hold it. */
export interface ComponentOptions {
  /** Other names accepted in files. */
  aliases?: readonly string[];
  /** Leaves the component out of saves, exports and checksums. */
  transient?: boolean;
  /** The version that files are written with; 1 if absent. */
  version?: number;
  /** Turns a value from an older file, as JSON, into one of the current version. */
  migrate?(this: void, value: unknown, fromVersion: number): unknown;
}

/** What the wrapper knows about a descriptor. */
export class Definition {
  /** The registry that used it last, and its id there. Numbers, so that no world is kept alive. */
  cachedRegistry = 0;
  cachedId = 0;

  constructor(
    readonly name: string,
    readonly node: TypeNode,
    readonly options: ComponentOptions,
    readonly descriptor: AnyComponent,
    /** Of a relation: its `stoa_link_rule`. */
    readonly linkRule?: number,
  ) {}
}

declare const schema: unique symbol;

/** Any descriptor. `S` is its schema, or `undefined` for a tag. */
export interface AnyComponent<Name extends string = string, S = unknown> {
  /** The full name. */
  readonly name: Name;
  readonly [schema]: [S];
  /** @internal */
  readonly definition: Definition;
}

/** A descriptor. Call it to make a part; missing fields take their defaults. */
export interface Component<Name extends string = string, S = unknown> extends AnyComponent<
  Name,
  S
> {
  /** Checks a value, and returns it as a part. A bad one is `ECS_SHAPE`. */
  (value?: InputOf<S>): Part<Name, ValueOf<S>, S>;
}

/** The schema of a descriptor. */
export type SchemaOf<C> = C extends AnyComponent<string, infer S> ? S : never;

/** The value of a component: `Value<typeof Position>`. */
export type Value<C> = ValueOf<SchemaOf<C>>;

/** A checked value of one component, ready for any world. */
export class Part<Name extends string = string, Held = unknown, S = unknown> {
  declare readonly [schema]?: [S];
  /** @internal */
  readonly definition: Definition;
  /** @internal */
  readonly data: Data;

  /** @internal */
  constructor(definition: Definition, data: Data) {
    this.definition = definition;
    this.data = data;
  }

  /** @internal Tells it from a value. */
  get [Symbol.toStringTag](): string {
    return 'Part';
  }

  /** The descriptor that made this part. */
  get component(): AnyComponent<Name> {
    return this.definition.descriptor as AnyComponent<Name>;
  }

  /** A copy of the value. */
  get value(): Held {
    return denormalize(this.definition.node, this.data) as Held;
  }
}

/** The names in `ComponentOptions`. */
export const COMPONENT_OPTIONS = ['aliases', 'transient', 'version', 'migrate'];

/** A copy of the options, with their defaults. */
export function checkComponentOptions(options: ComponentOptions): ComponentOptions {
  checkOptions('component', options, COMPONENT_OPTIONS);
  const { aliases = [], transient = false, version = 1 } = options;
  checkArray('aliases', aliases);
  for (const alias of aliases) checkName('An alias', alias);
  checkBoolean('transient', transient);
  checkInteger('version', version, 1, 2 ** 31 - 1);
  if (options.migrate !== undefined) checkFunction('migrate', options.migrate);
  return { ...options, aliases: [...aliases], transient, version };
}

/**
 * Describes a component, such as `component('Position', { x: t.f32, y: t.f32 })`. With no type it
 * is a tag. The part of `name` after its last slash is its short name. The descriptor belongs to no
 * world, and registers itself in each that uses it.
 */
export function component<const Name extends string, S extends Schema | undefined = undefined>(
  name: Name,
  type?: S,
  options: ComponentOptions = {},
): Component<Name, S> {
  checkCount(arguments, 3, 'component(name, type, options)');
  checkName('The name of a component', name);
  const node = type === undefined ? TAG : nodeOf(type, name);
  // As constants of the descriptor, these are inlined where it is called.
  const check = checkOf(node, 'part');
  const { initial } = node;
  // A computed key names the function without making its other properties slow.
  const { [name]: make } = {
    [name]: (value?: unknown, extra?: unknown, collection?: unknown) => {
      if (extra !== undefined) checkCount([value, extra, collection], 1, `${name}(value)`);
      if (value === undefined) return new Part(definition, initial);
      const data = check(value, initial as Data[]) ?? normalize(node, value, Mode.Part, name);
      return new Part(definition, data);
    },
  };
  const descriptor = make as unknown as Component<Name, S>;
  const definition = new Definition(name, node, checkComponentOptions(options), descriptor);
  return Object.assign(descriptor, { definition, toString: () => name });
}

/** The definition behind a descriptor, or undefined for any other value. */
export function definitionOf(value: unknown): Definition | undefined {
  if (typeof value !== 'function') return undefined;
  const { definition } = value as Partial<AnyComponent>;
  return definition instanceof Definition ? definition : undefined;
}
