// Steps and draws a world each frame, and pauses, steps and rewinds it on request.
import type { World } from 'stoa-ecs';
import type { Status } from '../protocol.js';
import { EventLog } from './events.js';
import { messageOf, report, withdraw } from './journal.js';
import type { Program } from './programs.js';
import { Timeline } from './timeline.js';
import { Tree } from './tree.js';
import { forgetWrites } from './writes.js';

const SINGLE_STEP = 1 / 60;
/** After a slow frame or a hidden tab, the world slows down instead of leaping. */
const LONGEST_STEP = 1 / 20;
const FPS_WINDOW_MS = 500;

/** The world that is on the stage, and what is kept about it. */
export class Player {
  readonly timeline: Timeline;
  readonly events: EventLog;
  readonly tree: Tree;
  paused = false;
  /** What stepping and drawing have thrown since each last went well. */
  private readonly failures = { step: new Set<string>(), draw: new Set<string>() };
  private isDrawn = false;
  private previousFrame: number | undefined;
  private window = { start: performance.now(), frames: 0 };
  private fps = 0;

  constructor(
    readonly world: World,
    private readonly program: Program,
  ) {
    this.timeline = new Timeline(world);
    this.events = new EventLog(world);
    this.tree = new Tree(world);
  }

  /** Does the work of one frame, which began at a time in milliseconds. */
  frame(now: number): void {
    const dt = Math.min((now - (this.previousFrame ?? now)) / 1000, LONGEST_STEP);
    this.previousFrame = now;
    if (!this.paused) this.step(dt > 0 ? dt : SINGLE_STEP);
    if (!this.isDrawn) this.guard(this.failures.draw, this.program.draw);
    this.isDrawn = true;

    this.window.frames++;
    if (now - this.window.start >= FPS_WINDOW_MS) {
      this.fps = (this.window.frames * 1000) / (now - this.window.start);
      this.window = { start: now, frames: 0 };
    }
  }

  /** A throw pauses the world, so that it can be inspected as it was. It stands until the work goes well. */
  private guard(failures: Set<string>, work: () => unknown): void {
    try {
      work();
      if (failures.size > 0) withdraw(failures);
      failures.clear();
    } catch (error) {
      this.paused = true;
      failures.add(messageOf(error));
      report(error);
    }
  }

  /** Runs one tick. */
  step(dt = SINGLE_STEP): void {
    this.guard(this.failures.step, () => {
      this.program.advance(dt, () => {
        this.events.collect();
        this.timeline.record();
      });
    });
    this.redraw();
  }

  /** Pauses at a position of the timeline. */
  seek(position: number): void {
    this.paused = true;
    this.timeline.seek(position);
    forgetWrites();
    this.tree.forget();
    this.redraw();
  }

  /** Has the next frame drawn, even in a pause. */
  redraw(): void {
    this.isDrawn = false;
  }

  /** Does work, other than a step, that may change the world. */
  async change<Result>(work: (world: World) => Result | Promise<Result>): Promise<Result> {
    try {
      return await work(this.world);
    } finally {
      this.tree.forget();
      this.redraw();
      this.timeline.noteChange();
    }
  }

  /** Does work that changes the world unless it throws, if only in what a checksum leaves out. */
  async write(work: (world: World) => unknown): Promise<void> {
    await this.change(work);
    this.timeline.dropFuture();
  }

  /** Forgets what has happened, once a file has replaced the world that it happened to. */
  forgetPast(): void {
    this.events.clear();
    forgetWrites();
  }

  /** What the page shows under the stage. */
  get status(): Status['playing'] {
    const { paused, fps, world, timeline, failures } = this;
    const failed = failures.step.size + failures.draw.size > 0;
    try {
      return {
        paused,
        failed,
        fps,
        tick: world.tick,
        entities: world.size,
        timeline: timeline.status,
      };
    } catch (error) {
      // The project has disposed of its world.
      report(error);
      return undefined;
    }
  }
}
