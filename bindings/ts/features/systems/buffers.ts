// The command buffers of one system. A run that awaits keeps its own until it has settled, so that
// its failure drops no other run's commands.
import type { Commands } from '../commands.js';

/** Lends buffers to a system's runs, and uses them again. */
export class Buffers {
  /** Every one that a run has been given. Its code may have kept it, and record later. */
  readonly all: Commands[] = [];
  private readonly idle: Commands[] = [];

  constructor(private readonly makeCommands: () => Commands) {}

  /** Whether a run has yet to settle, or has left commands. */
  get areInUse(): boolean {
    return this.idle.length < this.all.length || this.all.some(({ length }) => length > 0);
  }

  /** A buffer for a run. */
  take(): Commands {
    if (this.idle.length === 0) {
      this.idle.push(this.makeCommands());
      this.all.push(this.idle[0]);
    }
    return this.idle.pop() as Commands;
  }

  /** Takes back that of a run that is over. */
  giveBack(commands: Commands): void {
    this.idle.push(commands);
  }
}
