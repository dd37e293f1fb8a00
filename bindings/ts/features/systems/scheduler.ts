// Runs the systems that the core offers, and keeps the record of those that fail.
import { checkBoolean } from '../../core/arguments.js';
import { EcsError, wrongArgument } from '../../core/errors.js';
import * as abi from '../../generated/exports.js';
import type { Commands } from '../commands.js';
import { Buffers } from './buffers.js';
import { running } from './running.js';
import type { WorldState } from '../../state/state.js';
import { stageNumber, System, type SystemOptions } from './system.js';
import type { FailedRun, SystemStat } from './system-types.js';

const MOST_ERRORS = 100;

function checkDt(dt: unknown): void {
  // The core checks the range, but would see a string or undefined only after conversion.
  if (typeof dt !== 'number') throw wrongArgument('dt', 'a number', dt);
}

function quoted(names: readonly string[]): string {
  return names.map((name) => `"${name}"`).join(', ');
}

function isThenable(value: unknown): value is PromiseLike<unknown> {
  return typeof (value as Partial<PromiseLike<unknown>> | undefined)?.then === 'function';
}

/** The systems of one world. */
export class Scheduler {
  /** The latest failed runs, oldest first. */
  readonly errors: FailedRun[] = [];
  private readonly byId = new Map<number, System>();
  private readonly byName = new Map<unknown, System>();
  /** Those that may have late commands: all that exist, and removed ones whose runs go on. */
  private readonly withBuffers = new Set<System>();
  /** What the current step is to throw or, between steps, the next. */
  private readonly thrown: unknown[] = [];
  private mayHaveNewCycles = false;
  /** Whether a `fixedUpdate` system has been added, and then whether `step` has seen to that. */
  private fixedDtCheck: 'needless' | 'due' | 'done' = 'needless';

  constructor(
    private readonly state: WorldState,
    private readonly world: { commands(): Commands },
    private readonly onError: ((failure: FailedRun) => void) | undefined,
  ) {}

  /** See `World.system`. */
  add(options: SystemOptions): void {
    const system = new System(this.state, options, new Buffers(() => this.world.commands()));
    this.byId.set(system.id, system);
    this.byName.set(system.name, system);
    this.withBuffers.add(system);
    this.mayHaveNewCycles = true;
    if (options.stage === 'fixedUpdate' && this.fixedDtCheck !== 'done') this.fixedDtCheck = 'due';
  }

  /** Whether a system has been neither removed nor replaced. */
  private has(system: System): boolean {
    return this.byId.get(system.id) === system;
  }

  /** The core ignores id 0, as it does any unknown system. */
  private idOf(name: string): number {
    return this.byName.get(name)?.id ?? 0;
  }

  /** See `World.removeSystem`. */
  remove(name: string): boolean {
    this.state.core.exports.system_remove(this.idOf(name));
    this.byId.delete(this.idOf(name));
    const existed = this.byName.delete(name);
    this.state.finish();
    return existed;
  }

  /** See `World.setSystemEnabled`. */
  enable(name: string, enabled: boolean): void {
    checkBoolean('The second argument of setSystemEnabled', enabled);
    this.state.core.exports.system_enable(this.idOf(name), Number(enabled));
  }

  /** See `World.systemEnabled`. */
  isEnabled(name: string): boolean {
    return this.state.core.exports.system_enabled(this.idOf(name)) !== 0;
  }

  private listedNames(): string[] {
    return this.state.core.ids().map((id) => (this.byId.get(id) as System).name);
  }

  /** See `World.systemOrder`. */
  order(stage: unknown): string[] {
    const { core } = this.state;
    this.warnOfCycles();
    core.checked.system_order(stageNumber(stage), core.result);
    return this.listedNames();
  }

  /** See `World.stats`. */
  stats(): SystemStat[] {
    this.state.core.checkOpen();
    return Array.from(this.byId.values(), ({ name, ms }) => ({ name, ms }));
  }

  private warnOfCycles(): void {
    const { core } = this.state;
    while (this.mayHaveNewCycles) {
      core.checked.next_cycle(core.result);
      const names = this.listedNames();
      this.mayHaveNewCycles = names.length > 0;
      if (names.length > 0) {
        console.warn(
          `Stoa: the before and after of systems ${quoted(names)} ` +
            'form a cycle, so they run in the order they were added.',
        );
      }
    }
  }

  private warnOfNoFixedDt(): void {
    const { core } = this.state;
    const hasFixedDt = core.double(core.world + abi.WORLD_FIXED_DT) > 0;
    const names = hasFixedDt ? [] : this.order('fixedUpdate');
    this.fixedDtCheck = names.length > 0 ? 'done' : 'needless';
    if (names.length === 0) return;
    console.warn(
      `Stoa: this world has no fixedDt, so step() does not run fixedUpdate: ${quoted(names)}. ` +
        'Give createWorld a fixedDt, or call fixedStep().',
    );
  }

  /** Reads a number from the core's clock. */
  clock(offset: number): number {
    const { core } = this.state;
    return core.double(core.exports.clock_of() + offset);
  }

  /** Runs a tick: `abi.STEP_FULL` or `abi.STEP_FIXED`. */
  step(kind: number, dt: number): void {
    checkDt(dt);
    this.warnOfCycles();
    if (this.fixedDtCheck === 'due' && kind === abi.STEP_FULL) this.warnOfNoFixedDt();
    const { core } = this.state;
    while (core.retries(core.exports.step_begin(kind, dt)));
    this.runOffered();
  }

  /** See `World.runStage`. */
  runStage(stage: unknown, dt: number): void {
    checkDt(dt);
    this.warnOfCycles();
    this.state.core.checked.stage_begin(stageNumber(stage), dt);
    this.runOffered();
  }

  private runOffered(): void {
    const { core } = this.state;
    const tick = this.clock(abi.CLOCK_TICK);
    try {
      this.applyLateCommands(tick);
      for (;;) {
        core.check(core.exports.step_next(core.result));
        const system = this.byId.get(core.word(core.result + abi.RUN_SYSTEM));
        if (system === undefined) break;
        try {
          this.run(system, core.double(core.result + abi.RUN_DT), tick);
        } catch (error) {
          this.thaw();
          this.report(system, tick, error);
        }
      }
    } finally {
      core.exports.step_abandon();
    }
    try {
      this.state.finish();
    } catch (error) {
      this.thrown.unshift(error);
    }
    const thrown = this.state.stores.tell(
      this.thrown.length > 0 ? this.thrown.splice(0) : undefined,
    );
    if (thrown !== undefined) throw thrown[0];
  }

  /** Applies what was recorded after the run that the buffer was given to had returned. */
  private applyLateCommands(tick: number): void {
    const { core } = this.state;
    for (const system of this.withBuffers) {
      for (const commands of system.buffers.all) {
        if (commands.length === 0) continue;
        try {
          core.exports.run_resume(system.id);
          commands.apply();
          core.exports.run_end();
        } catch (error) {
          core.exports.run_end();
          this.report(system, tick, error);
        }
      }
      if (!this.has(system) && !system.buffers.areInUse) this.withBuffers.delete(system);
    }
  }

  /** Drops those that wait, for a world that starts again. */
  dropLateCommands(): void {
    for (const { buffers } of this.withBuffers) {
      for (const commands of buffers.all) commands.discard();
    }
  }

  private run(system: System, dt: number, tick: number): void {
    const { world } = this;
    const { core } = this.state;
    const { run, runIf, ecs, since, receive, buffers } = system;
    if (runIf !== undefined) {
      const isDue = runIf(world);
      this.checkThawed(system);
      // If `runIf` removed or replaced the system, the core no longer knows what it declared.
      if (!isDue || !this.has(system)) return;
    }

    const fixedTick = core.double(core.world + abi.WORLD_CLOCK + abi.CLOCK_FIXED_TICK);
    const outer = running.ecs;
    const commands = buffers.take();
    const start = performance.now();
    let isOver = true;
    core.exports.run_begin();
    system.running = true;
    running.ecs = ecs;
    try {
      const result = run({ ecs, since, receive, dt, tick, fixedTick, world, commands });
      if (isThenable(result)) {
        isOver = false;
        void this.follow(system, tick, commands, result);
      }
      this.checkThawed(system);
      commands.apply();
    } catch (error) {
      commands.discard();
      throw error;
    } finally {
      if (isOver) buffers.giveBack(commands);
      running.ecs = outer;
      system.running = false;
      core.exports.run_end();
      system.ms = performance.now() - start;
    }
  }

  /** Waits for the rest of a run that returned a promise. */
  private async follow(
    system: System,
    tick: number,
    commands: Commands,
    rest: PromiseLike<unknown>,
  ): Promise<void> {
    try {
      await rest;
    } catch (error) {
      commands.discard();
      this.report(system, tick, error);
    }
    system.buffers.giveBack(commands);
  }

  /** No step begins in a freeze, so any that is open belongs to the latest run. */
  private get isFrozen(): boolean {
    const { core } = this.state;
    return core.word(core.world + abi.WORLD_FREEZES) > 0;
  }

  private checkThawed({ name }: System): void {
    if (!this.isFrozen) return;
    throw new EcsError(
      'ECS_STATE',
      `System "${name}" called freeze() and returned without unfreeze(). Call them in pairs.`,
    );
  }

  /** Ends the freezes that a failed run left open, which would refuse every later step. */
  private thaw(): void {
    while (this.isFrozen) {
      try {
        this.state.finishWith(this.state.core.exports.unfreeze());
      } catch {
        // The run's own error came first, and is the one reported.
      }
    }
  }

  /** Records a failure, and whatever a step should throw for it. */
  private report(system: System, tick: number, error: unknown): void {
    const { component, code } = error instanceof EcsError ? error : ({} as Partial<EcsError>);
    const failure = { system: system.name, tick, component, code, error };
    if (this.errors.push(failure) > MOST_ERRORS) this.errors.shift();
    try {
      if (this.onError === undefined) this.thrown.push(error);
      else this.onError(failure);
    } catch (handlerError) {
      this.thrown.push(handlerError);
    }
  }
}
