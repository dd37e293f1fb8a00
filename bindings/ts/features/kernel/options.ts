// What a kernel is made from, and its way into the core's compiler.
import {
  checkArray,
  checkBoolean,
  checkName,
  checkOptions,
  isOrdinary,
} from '../../core/arguments.js';
import { encodeText, mostBytes } from '../../core/text.js';
import { EcsError, wrongArgument } from '../../core/errors.js';
import * as abi from '../../generated/exports.js';
import type { AnyComponent } from '../../schema/component.js';
import type { Forms, Type } from '../../schema/inference.js';
import type { ComponentRef } from '../../schema/names.js';
import { nodeOf, type TypeNode } from '../../schema/node.js';
import { type DataTerm, type Filter, resolveTerms, stageTerms } from '../../schema/terms.js';
import type { WorldState } from '../../state/state.js';

/** The types of a kernel's params, by name. One with a default may be left out of `run`. */
export type KernelParams = {
  readonly [name: string]: Type<
    Forms & ({ input: number | boolean } | { value: string; column: Uint8Array | Uint16Array })
  >;
};

/** What `world.kernel` takes. */
export interface KernelOptions<
  Known extends AnyComponent = AnyComponent,
  Params extends KernelParams = KernelParams,
> {
  /** The components that an entity must hold, under the names that the code uses for them. */
  each: {
    readonly [name: string]: ComponentRef<Known> | DataTerm<ComponentRef<Known>, true, false>;
  };
  /** Further conditions, such as `without(Frozen)`. A bare component must be held. */
  filter?: readonly (ComponentRef<Known> | Filter<ComponentRef<Known>>)[];
  /** Numbers, bools and enums that are given to each run. */
  params?: Params;
  /** What happens to each entity, in a subset of JavaScript. */
  code: string;
  /** Runs the code in the interpreter, which is far slower and gives the same bits. */
  interpret?: boolean;
}

/** Options that have been checked, and copied so that no user code runs while they are staged. */
export interface CheckedOptions {
  each: [string, unknown][];
  filter: unknown[];
  params: TypeNode;
  code: string;
  interpret: boolean;
}

/** Checks the shape of the options. The core checks their meaning. */
export function checkKernelOptions<Known extends AnyComponent>(
  options: KernelOptions<Known>,
): CheckedOptions {
  checkOptions('kernel', options, ['each', 'filter', 'params', 'code', 'interpret']);
  const { each, filter = [], params = {}, code, interpret = false } = options;
  if (!isOrdinary(each)) throw wrongArgument('each', 'an object such as { p: Position }', each);
  checkArray('filter', filter);
  if (typeof code !== 'string') throw wrongArgument('code', 'a string', code);
  checkBoolean('interpret', interpret);
  const record = nodeOf(params, 'params');
  if (record.kind !== abi.KIND_RECORD) {
    throw wrongArgument('params', 'an object such as { dt: t.f32 }', params);
  }
  const entries = Object.entries(each);
  for (const [name] of entries) checkName('A name in each', name);
  return { each: entries, filter: [...filter], params: record, code, interpret };
}

function stageEach({ core, registry }: WorldState, each: CheckedOptions['each']): number {
  const address = core.scratch.allocate(each.length * abi.BINDING_SIZE);
  each.forEach(([name, term], at) => {
    const [{ kind, binding }] = resolveTerms(registry, [term]);
    const item = address + at * abi.BINDING_SIZE;
    core.setWord(item + abi.BINDING_NAME, core.scratch.name(name));
    core.setWord(item + abi.BINDING_TERM + abi.TERM_KIND, kind);
    core.setWord(item + abi.BINDING_TERM + abi.TERM_COMPONENT, binding?.id ?? 0);
  });
  return address;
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
  // The kind of a number or a bool is also the id of its plain type.
  if (node.kind >= abi.KIND_F32 && node.kind <= abi.KIND_BOOL) return node.kind;
  const path = `params.${name}`;
  const message = `${path} must be a number, a bool or an enum, such as t.f32.`;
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
  const code = core.scratch.allocate(mostBytes(options.code));
  core.setWord(address + abi.KERNEL_OPTIONS_CODE, code);
  core.setWord(address + abi.KERNEL_OPTIONS_CODE_SIZE, encodeText(options.code, core.u8, code));
  return address;
}
