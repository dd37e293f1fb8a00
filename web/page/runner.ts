// Starts and stops the project, and keeps the page in step with how it is doing.
import type { Files, Problem, Status } from '../protocol.js';
import { byId, setText } from './dom.js';
import type { Editor } from './editor.js';
import { createHud, settings } from './hud.js';
import type { Inspector } from './inspector/inspector.js';
import { oneAtATime } from './pacing.js';
import { problemButton } from './problem.js';
import type { Sandbox } from './sandbox.js';
import { createTransport } from './transport.js';

const POLL_MS = 100;
const WORLD_INPUTS = '#controls input, #panel .form input, #panel [role=switch]';

const STATES = {
  starting: '',
  running: '',
  failed: 'An error stopped the code. See the editor.',
  idle: 'The code has ended without calling play(world, draw).',
  stuck: 'The code is not responding. Press Stop, or edit it: nothing is lost.',
  busy: 'Working on the file…',
  stopped: 'Stopped. Press Run to start again.',
};

function isUnderWay(status: Status | undefined): boolean {
  return status?.playing ? status.playing.tick > 0 || status.playing.paused : !!status?.settled;
}

/** The life of a run. */
export class Runner {
  private readonly showHud: (status?: Status) => void;
  private readonly showTransport: (playing?: Status['playing']) => void;
  private status: Status | undefined;
  private shownProblems = '';
  private mayMoveEditor = false;

  constructor(
    private readonly sandbox: Sandbox,
    private readonly editor: Editor,
    private readonly inspector: Inspector,
  ) {
    this.showHud = createHud(sandbox);
    this.showTransport = createTransport(sandbox);
    const poll = oneAtATime(() => this.poll());
    setInterval(() => {
      poll();
      this.showState();
    }, POLL_MS);
  }

  /** Runs the files afresh. While the visitor is `typing`, an error does not move the editor. */
  run(files: Files, { typing = false } = {}): void {
    this.mayMoveEditor = !typing;
    this.sandbox.start(files, settings);
    this.editor.noteRun();
    this.status = undefined;
    this.inspector.restart();
    this.showProblems([]);
    this.showTransport();
    this.showState();
  }

  /** Ends the run. */
  stop(): void {
    this.sandbox.stop();
    this.showState();
  }

  private async poll(): Promise<void> {
    const status = await this.sandbox.ask('status').catch(() => undefined);
    if (!status) return;
    // The last run's controls stay until there are new ones, or the stage would jump at each edit.
    if (isUnderWay(status)) {
      if (!isUnderWay(this.status)) this.showHud();
      this.showHud(status);
    }
    this.status = status;
    this.showTransport(status.playing);
    this.showProblems(status.problems);
    this.showState();
    this.inspector.follow(status);
  }

  private get state(): keyof typeof STATES {
    const { sandbox, status } = this;
    if (!sandbox.isRunning) return 'stopped';
    if (!sandbox.isResponding) return sandbox.isBusyWithFile ? 'busy' : 'stuck';
    if (status?.playing)
      return status.playing.paused && status.playing.failed ? 'failed' : 'running';
    if (status?.problems.length) return 'failed';
    if (status?.showing) return 'running';
    return status?.settled ? 'idle' : 'starting';
  }

  private showState(): void {
    const { state } = this;
    document.body.dataset.state = state;
    setText(byId('state'), STATES[state]);
    if (state !== 'stopped') return;
    this.showTransport();
    // The next run makes these afresh.
    for (const input of document.querySelectorAll<HTMLInputElement>(WORLD_INPUTS))
      input.disabled = true;
  }

  private showProblems(problems: Problem[]): void {
    const key = JSON.stringify([
      problems,
      problems.map(({ place }) => place && this.editor.placeNow(place)),
    ]);
    if (key === this.shownProblems) return;
    this.shownProblems = key;
    this.editor.mark(problems);
    const [first] = problems;
    byId('problem').replaceChildren(...(first ? [problemButton(first, this.editor)] : []));
    if (!first?.place || !this.mayMoveEditor) return;
    this.mayMoveEditor = false;
    // Typing must land where the visitor left the caret, however late the error comes.
    if (!this.editor.isInUse) this.editor.reveal(first.place, { focus: false });
  }
}
