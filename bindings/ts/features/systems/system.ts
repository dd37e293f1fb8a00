// One system: its declaration to the core, and the verbs that it is handed.
import {
  checkArray,
  checkBoolean,
  checkFunction,
  checkName,
  checkOptions,
} from '../../core/arguments.js';
import type { Core } from '../../core/core.js';
import { EcsError, wrongArgument } from '../../core/errors.js';
import { checkCount } from '../../core/extra-arguments.js';
import * as abi from '../../generated/exports.js';
import type { Binding } from '../../schema/registry.js';
import { isIncludeDisabled } from '../../schema/terms.js';
import { withAllUnknown } from '../../schema/unknown.js';
import { get } from '../../operations/entities.js';
import { receive } from '../../operations/events.js';
import { first, query, since } from '../../operations/query.js';
import { set } from '../../operations/set.js';
import type { WorldState } from '../../state/state.js';
import type { Buffers } from './buffers.js';
import type { RunContextIn, SystemOptionsIn } from './system-types.js';
import type { Verbs } from '../../operations/verb-types.js';

const STAGES = new Map<unknown, number>([
  ['startup', abi.STAGE_STARTUP],
  ['fixedUpdate', abi.STAGE_FIXED_UPDATE],
  ['update', abi.STAGE_UPDATE],
  ['cleanup', abi.STAGE_CLEANUP],
]);

/** The options that limit a system to what it declares. */
const LIMITS = [
  ['reads', abi.ACCESS_READ],
  ['writes', abi.ACCESS_WRITE],
  ['streams', abi.ACCESS_STREAM],
] as const;

const GRANTS = [...LIMITS, ['receives', abi.ACCESS_RECEIVE]] as const;

const OPTIONS = [
  'name',
  'replace',
  'stage',
  'before',
  'after',
  'runIf',
  'reads',
  'writes',
  'streams',
  'receives',
  'run',
];

/** The core's number for a stage. */
export function stageNumber(stage: unknown): number {
  const number = STAGES.get(stage);
  if (number !== undefined) return number;
  throw wrongArgument('A stage', `one of ${[...STAGES.keys()].join(', ')}`, stage);
}

function checkLabels(option: string, labels: readonly string[] = []): readonly string[] {
  checkArray(option, labels);
  for (const label of labels) checkName(`A name in ${option}`, label);
  return labels;
}

/** The options of a system in any world. */
export type SystemOptions = SystemOptionsIn<unknown>;
type RunContext = RunContextIn<unknown>;

/** A system of one world. */
export class System {
  readonly id: number;
  readonly name: string;
  readonly run: SystemOptions['run'];
  readonly runIf: SystemOptions['runIf'];
  readonly ecs: Verbs;
  readonly since: RunContext['since'];
  readonly receive: RunContext['receive'];
  /** How long its latest run took. */
  ms = 0;
  running = false;
  private readonly restricted: boolean;
  /** The names it declared keep their meaning, whatever is registered later. */
  private readonly declared = new Map<unknown, number>();

  constructor(
    private readonly state: WorldState,
    options: SystemOptions,
    readonly buffers: Buffers,
  ) {
    checkOptions('system', options, OPTIONS);
    checkName('The name of a system', options.name);
    checkFunction(`The run of system "${options.name}"`, options.run);
    if (options.runIf !== undefined) checkFunction('runIf', options.runIf);
    this.name = options.name;
    // Taken now, so that the caller may reuse or change its options.
    this.run = options.run;
    this.runIf = options.runIf;
    this.restricted = LIMITS.some(([option]) => options[option] !== undefined);
    try {
      this.id = this.declare(options);
    } catch (error) {
      const references = GRANTS.flatMap(([option]) => options[option] ?? []);
      throw withAllUnknown(error, references, this.resolve);
    }
    this.ecs = this.makeVerbs();
    this.since = this.makeReader('since', since) as RunContext['since'];
    this.receive = this.makeReader('receive', receive) as RunContext['receive'];
  }

  private makeReader(call: string, read: (core: Core, binding: Binding) => unknown[]): unknown {
    const form = `${call}(Component), once for each`;
    return (...given: unknown[]) => {
      checkCount(given, 1, form);
      this.checkRunning(call);
      this.state.begin();
      return read(this.state.core, this.resolve(given[0]));
    };
  }

  private declare(options: SystemOptions): number {
    const { state } = this;
    const { core } = state;
    const { scratch } = core;
    const stage = stageNumber(options.stage === undefined ? 'update' : options.stage);
    const { replace = false } = options;
    checkBoolean('replace', replace);
    const before = checkLabels('before', options.before);
    const after = checkLabels('after', options.after);
    const grants = GRANTS.flatMap(([option, access]) => {
      const { [option]: components = [] } = options;
      checkArray(option, components);
      return Array.from(components, (component) => {
        const binding = state.beginWith(component);
        if (typeof component === 'string') this.declared.set(component, binding.id);
        return { id: binding.id, access };
      });
    });

    state.begin();
    const staged = scratch.allocate(grants.length * abi.GRANT_SIZE);
    grants.forEach(({ id, access }, at) => {
      core.setWord(staged + at * abi.GRANT_SIZE + abi.GRANT_COMPONENT, id);
      core.setWord(staged + at * abi.GRANT_SIZE + abi.GRANT_ACCESS, access);
    });
    const address = scratch.allocate(abi.SYSTEM_SIZE);
    core.setWord(address + abi.SYSTEM_NAME, scratch.name(this.name));
    core.setWord(address + abi.SYSTEM_BEFORE, scratch.names(before));
    core.setWord(address + abi.SYSTEM_BEFORE_COUNT, before.length);
    core.setWord(address + abi.SYSTEM_AFTER, scratch.names(after));
    core.setWord(address + abi.SYSTEM_AFTER_COUNT, after.length);
    core.setWord(address + abi.SYSTEM_GRANTS, staged);
    core.setWord(address + abi.SYSTEM_GRANT_COUNT, grants.length);
    core.setWord(address + abi.SYSTEM_STAGE, stage);
    core.u8[address + abi.SYSTEM_RESTRICTED] = Number(this.restricted);
    core.checked[replace ? 'system_replace' : 'system_add'](address, core.result);
    scratch.release();
    return core.word(core.result);
  }

  private readonly resolve = (reference: unknown): Binding => {
    const { registry } = this.state;
    const id = this.declared.get(reference);
    return id === undefined ? registry.resolve(reference) : registry.at(id);
  };

  private checkRunning(what: string): void {
    if (this.running) return;
    throw new EcsError(
      'ECS_STATE',
      `The ${what} of system "${this.name}" works only while that system runs, ` +
        'and not after an await. Call it before, or use the world.',
    );
  }

  private makeVerbs(): Verbs {
    const { state, resolve } = this;
    // Outside its run the core would apply no limits, or another system's.
    const enter = () => {
      if (this.restricted) this.checkRunning('ecs');
      state.begin();
      return state;
    };
    const descriptorOf = (component: unknown) => resolve(component).definition.descriptor;
    const verbs = {
      query(select: never) {
        checkCount(arguments, 1, 'query({ components, where })');
        return query(enter(), select, resolve);
      },
      first(component: unknown, term: unknown) {
        checkCount(arguments, isIncludeDisabled(term) ? 2 : 1, 'first(Component)');
        return first(enter(), descriptorOf(component), term);
      },
      get(entity: unknown, component: unknown) {
        if (arguments.length > 2) checkCount(arguments, 2, 'get(entity, Component)');
        return get(enter(), entity, descriptorOf(component));
      },
      set(writes: unknown) {
        checkCount(arguments, 1, 'set([{ id, components }, …])');
        set(enter(), writes, resolve);
      },
    };
    return Object.freeze(verbs) as Verbs;
  }
}
