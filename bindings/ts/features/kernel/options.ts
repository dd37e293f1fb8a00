// What a kernel is made from, and its way into the core's compiler.
import { checkArray, checkBoolean, checkOptions } from '../../core/arguments.js';
import { EcsError, wrongArgument } from '../../core/errors.js';
import * as abi from '../../generated/exports.js';
import type { AnyComponent } from '../../schema/component.js';
import type { ComponentRef } from '../../schema/names.js';
import { nodeOf, type TypeNode } from '../../schema/node.js';
import { type Filter, resolveTerms, stageTerms } from '../../schema/terms.js';
import type { WorldState } from '../../state/state.js';
import { checkEach, type CheckedEach, stageEach } from '../each.js';
import type { KernelEach, KernelParams, KernelScope, KernelUse } from './scope-types.js';
import { sourceOf, stageSource } from './source.js';
import { type CheckedUse, checkUse, stageUse } from './use.js';

/** One entity at a time: in the order of a walk, or in a fresh order drawn from the world's seed. */
export type KernelOrder = 'sequential' | 'shuffled';

const ORDERS = new Map<unknown, number>([
  [undefined, abi.ORDER_TOGETHER],
  ['sequential', abi.ORDER_SEQUENTIAL],
  ['shuffled', abi.ORDER_SHUFFLED],
]);

/** What `world.kernel` takes. `code` can be a function once `Each` spells out its names. */
export interface KernelOptions<
  Known extends AnyComponent = AnyComponent,
  Params extends KernelParams = KernelParams,
  Each extends KernelEach<ComponentRef<Known>> = KernelEach<ComponentRef<Known>>,
  Use extends KernelUse = KernelUse,
> {
  /** The components of an entity, by their names in the code. It must hold all but the `optional`. */
  each: Each;
  /** Further conditions, such as `without(Frozen)`. A bare component must be held. */
  filter?: readonly (ComponentRef<Known> | Filter<ComponentRef<Known>>)[];
  /** Numbers, bools, enums and entities that are given to each run. */
  params?: Params;
  /** Constants, descriptors, indexes and functions. The code can reach nothing else outside itself. */
  use?: Use;
  /** What happens to each entity, in a subset of JavaScript. A function is compiled, never called. */
  code:
    | string
    | (string extends keyof Each
        ? never
        : (scope: NoInfer<KernelScope<Each, Params, Use, Known>>) => void);
  /** Runs one entity at a time, each seeing the writes before it. If absent, all run as if at once. */
  order?: KernelOrder;
  /** Runs the code in the interpreter, which is far slower and gives the same bits. */
  interpret?: boolean;
}

/** The options as JavaScript may give them. */
export type UncheckedOptions = { readonly [Option in keyof KernelOptions]?: unknown };

/** Options that have been checked, and copied so that no user code runs while they are staged. */
export interface CheckedOptions {
  each: CheckedEach;
  filter: unknown[];
  params: TypeNode;
  use: CheckedUse[];
  code: string;
  isFunction: boolean;
  order: number;
  interpret: boolean;
}

/** Checks the shape of the options. The core checks their meaning. */
export function checkKernelOptions(options: UncheckedOptions): CheckedOptions {
  checkOptions('kernel', options, [
    'each',
    'filter',
    'params',
    'use',
    'code',
    'order',
    'interpret',
  ]);
  const { each, filter = [], params = {}, use = {}, code, order, interpret = false } = options;
  const entries = checkEach(each);
  checkArray('filter', filter);
  const isFunction = typeof code !== 'string';
  const coreOrder = ORDERS.get(order);
  if (coreOrder === undefined) throw wrongArgument('order', '"sequential" or "shuffled"', order);
  checkBoolean('interpret', interpret);
  const record = nodeOf(params, 'params');
  if (record.kind !== abi.KIND_RECORD) {
    throw wrongArgument('params', 'an object such as { dt: t.f32 }', params);
  }
  return {
    each: entries,
    filter: [...(filter as unknown[])],
    params: record,
    use: checkUse(use),
    code: isFunction ? sourceOf('code', code, 'a string') : code,
    isFunction,
    order: coreOrder,
    interpret: interpret as boolean,
  };
}

/** A type stays in its world, so a kernel that is compiled again reuses those of its enums. */
const enumTypes = new WeakMap<WorldState, Map<string, number>>();

function enumType(state: WorldState, { names }: TypeNode): number {
  const { core } = state;
  const known = enumTypes.get(state) ?? new Map<string, number>();
  enumTypes.set(state, known);
  const key = names.join('\0');
  let type = known.get(key);
  if (type === undefined) {
    core.checked.type_enum(core.scratch.names(names), names.length, core.result);
    type = core.word(core.result);
    known.set(key, type);
  }
  return type;
}

function paramType(state: WorldState, name: string, node: TypeNode): number {
  if (node.kind === abi.KIND_ENUM) return enumType(state, node);
  // The kind of a number, a bool or an entity is also the id of its plain type.
  if (node.kind >= abi.KIND_F32 && node.kind <= abi.KIND_ENTITY) return node.kind;
  const path = `params.${name}`;
  const message = `${path} must be a number, a bool, an enum or an entity, such as t.f32.`;
  throw new EcsError('ECS_SHAPE', message, { path });
}

function stageParams(state: WorldState, { names, children }: TypeNode): number {
  const { core } = state;
  const address = core.scratch.allocate(names.length * abi.FIELD_SIZE);
  names.forEach((name, at) => {
    const item = address + at * abi.FIELD_SIZE;
    core.setWord(item + abi.FIELD_NAME, core.scratch.name(name));
    core.setWord(item + abi.FIELD_TYPE, paramType(state, name, children[at]));
  });
  return address;
}

/** Stages a `stoa_kernel_options`, and returns its address. */
export function stageKernelOptions(state: WorldState, options: CheckedOptions): number {
  const { core } = state;
  const address = core.scratch.zeroed(abi.KERNEL_OPTIONS_SIZE);
  core.setWord(address + abi.KERNEL_OPTIONS_EACH, stageEach(state, options.each));
  core.setWord(address + abi.KERNEL_OPTIONS_EACH_COUNT, options.each.length);
  const filter = resolveTerms(state.registry, options.filter);
  core.setWord(address + abi.KERNEL_OPTIONS_FILTER, stageTerms(core, filter));
  core.setWord(address + abi.KERNEL_OPTIONS_FILTER_COUNT, filter.length);
  core.setWord(address + abi.KERNEL_OPTIONS_PARAMS, stageParams(state, options.params));
  core.setWord(address + abi.KERNEL_OPTIONS_PARAM_COUNT, options.params.names.length);
  core.setWord(address + abi.KERNEL_OPTIONS_USE, stageUse(state, options.use));
  core.setWord(address + abi.KERNEL_OPTIONS_USE_COUNT, options.use.length);
  core.setWord(address + abi.KERNEL_OPTIONS_ORDER, options.order);
  core.u8[address + abi.KERNEL_OPTIONS_IS_FUNCTION] = Number(options.isFunction);
  stageSource(
    core,
    options.code,
    address + abi.KERNEL_OPTIONS_CODE,
    address + abi.KERNEL_OPTIONS_CODE_SIZE,
  );
  return address;
}
