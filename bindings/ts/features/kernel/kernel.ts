// Kernels: instantiates the module that the core compiles, and runs it.
import { checkName } from '../../core/arguments.js';
import type { Core } from '../../core/core.js';
import { DISPOSE } from '../../core/dispose.js';
import { decodeName } from '../../core/text.js';
import { EcsError } from '../../core/errors.js';
import { checkCount } from '../../core/extra-arguments.js';
import type { IsDefaulted, ValueOf } from '../../schema/inference.js';
import type { TypeNode } from '../../schema/node.js';
import type { WorldState } from '../../state/state.js';
import { type Entry, Link } from '../../state/link.js';
import {
  type CheckedOptions,
  checkKernelOptions,
  stageKernelOptions,
  type UncheckedOptions,
} from './options.js';
import { readParams } from './params.js';
import type { CheckedUse } from './use.js';
import type { KernelParams, NoParams } from './scope-types.js';

/** The checker finds `valueOf` and its kin on an object that leaves them out. */
type Inherited<Name> = Name extends keyof typeof Object.prototype
  ? (typeof Object.prototype)[Name]
  : never;

/** The values of a kernel's params, by name. Those with a default may be left out. */
type ParamValues<Params> = {
  readonly [Name in keyof Params as IsDefaulted<Params[Name]> extends true ? never : Name]: ValueOf<
    Params[Name]
  >;
} & { readonly [Name in keyof Params]?: ValueOf<Params[Name]> | Inherited<Name> };

type RunArguments<Params> = keyof Params extends never
  ? [params?: Record<string, never>]
  : NoParams extends ParamValues<Params>
    ? [params?: ParamValues<Params>]
    : [params: ParamValues<Params>];

/** The results of a run's `sum`, `least` and `most`, by name. */
export type Reductions = Readonly<Record<string, number>>;

const NO_REDUCTIONS: Reductions = Object.freeze({});

/** Undefined where the engine refuses, as under a policy that forbids compiling bytes. */
function compileModule(core: Core, address: number): WebAssembly.Module | undefined {
  const start = core.exports.kernel_module(address);
  const size = core.exports.kernel_module_size(address);
  try {
    return new WebAssembly.Module(core.u8.slice(start, start + size));
  } catch {
    return undefined;
  }
}

function reductionNames(core: Core, address: number): string[] {
  return Array.from({ length: core.exports.kernel_reduction_count(address) }, (_, index) =>
    decodeName(core.u8, core.exports.kernel_reduction_name(address, index)),
  );
}

/** Made apart from the kernel, so that the closure does not keep it from being collected. */
function destroyer({ core, links }: WorldState, address: number, use: CheckedUse[]): () => void {
  return () => {
    // Until now, this has kept the indexes in it from being collected.
    use.length = 0;
    links.delete(address);
    core.exports.kernel_destroy(address);
  };
}

/** Code compiled to WebAssembly SIMD by `world.kernel`. Call `run` from a system. */
export class Kernel<Params extends KernelParams = NoParams> {
  readonly #state: WorldState;
  readonly #reductions: string[];
  readonly #params: TypeNode;
  /** Params wait here until all are read, since a getter among them could do anything. */
  readonly #values: Float64Array;
  /** Where the core wants them, counted in doubles. */
  readonly #firstParam: number;
  /** The `stoa_kernel`, or 0 once it is disposed. */
  #address: number;
  readonly #link: Link;

  /** @internal */
  constructor(state: WorldState, address: number, { params, use, interpret }: CheckedOptions) {
    const { core } = state;
    this.#state = state;
    this.#address = address;
    this.#link = new Link(interpret ? undefined : compileModule(core, address));
    this.#reductions = reductionNames(core, address);
    this.#params = params;
    this.#values = new Float64Array(params.names.length);
    this.#firstParam = core.exports.kernel_params(address) >> 3;
    state.links.set(address, this.#link);
    state.finalizer.register(this, destroyer(state, address, use), this);
  }

  /** @internal Vue wraps no object that has a tag in a proxy. */
  get [Symbol.toStringTag](): string {
    return 'Kernel';
  }

  /** Whether the code runs as WebAssembly SIMD. If not, the interpreter gives the same bits. */
  get compiled(): boolean {
    return this.#link.module !== undefined;
  }

  /**
   * Runs the code on every matching entity, and returns its reductions. Not allowed during a walk
   * or a freeze.
   */
  run(...params: RunArguments<Params>): Reductions;
  run(params?: unknown): Reductions {
    if (arguments.length > 1) checkCount(arguments, 1, 'run({ name: value, … })');
    const state = this.#state;
    const { core } = state;
    const values = this.#values;
    if (params !== undefined || values.length > 0) readParams(this.#params, values, params);
    const link = this.#link;
    if (link.exports !== core.exports) this.#connect();
    for (let at = 0; at < values.length; at++) core.f64[this.#firstParam + at] = values[at];
    const status = (link.entry as Entry)(this.#address);
    // Read first, since a subscriber may run this kernel again.
    const reductions = this.#reductions.length === 0 ? NO_REDUCTIONS : this.#readReductions();
    state.finishWith(status);
    return reductions;
  }

  /**
   * The entities that the latest run collected under a name, in the order of a walk. For a `least`
   * or a `most`, its winner, or nothing if no row took part.
   */
  entities(name: string): Float64Array {
    checkCount(arguments, 1, 'entities(name)');
    checkName('The name given to entities', name);
    const { core } = this.#state;
    this.#checkUsable();
    core.checked.kernel_entities(this.#address, core.scratch.name(name), core.result);
    const entities = core.packedHandles();
    core.scratch.release();
    return entities;
  }

  #readReductions(): Reductions {
    const { exports } = this.#state.core;
    const names = this.#reductions;
    const reductions: Record<string, number> = {};
    for (let index = 0; index < names.length; index++) {
      reductions[names[index]] = exports.kernel_reduction(this.#address, index);
    }
    return reductions;
  }

  #checkUsable(): void {
    this.#state.core.checkOpen();
    if (this.#address === 0) {
      throw new EcsError('ECS_STATE', 'This kernel has been disposed. Create a new one.');
    }
  }

  #connect(): void {
    const { core } = this.#state;
    this.#checkUsable();
    const imports = { core: core.exports as unknown as WebAssembly.ModuleImports };
    this.#link.entry = this.#link.module
      ? (new WebAssembly.Instance(this.#link.module, imports).exports.run as Entry)
      : (address) => core.exports.kernel_interpret(address);
    this.#link.exports = core.exports;
  }

  /** Frees the kernel now, without waiting for it to be collected. Twice is safe. */
  dispose(): void {
    const { core, finalizer, links } = this.#state;
    if (!core.disposed) core.exports.kernel_destroy(this.#address);
    finalizer.unregister(this);
    links.delete(this.#address);
    this.#address = 0;
    this.#link.cut();
  }

  /** Lets `using` dispose of the kernel. */
  [DISPOSE](): void {
    this.dispose();
  }
}

/** Gives a mistake in a kernel the text that its line counts in. */
function withSource(error: unknown, { code, use }: CheckedOptions): unknown {
  if (!(error instanceof EcsError) || error.line === undefined) return error;
  const used = use.find(({ name }) => error.path === `use.${name}`);
  return Object.assign(error, { source: used?.source ?? code });
}

/** Compiles a kernel in a world. */
export function createKernel<Params extends KernelParams>(
  state: WorldState,
  options: UncheckedOptions,
): Kernel<Params> {
  const checked = checkKernelOptions(options);
  const { core } = state;
  state.begin();
  try {
    core.checked.kernel_create(stageKernelOptions(state, checked), core.result);
  } catch (error) {
    throw withSource(error, checked);
  }
  const address = core.word(core.result);
  core.scratch.release();
  return new Kernel(state, address, checked);
}
