// Underlines type errors. They are kept apart from CodeMirror's diagnostics, which are a run's errors.
import { StateEffect } from '@codemirror/state';
import {
  Decoration,
  type DecorationSet,
  type EditorView,
  ViewPlugin,
  type ViewUpdate,
} from '@codemirror/view';
import type { Files } from '../../protocol.js';
import type { Mistake } from '../../typing/protocol.js';
import { difference } from '../changes.js';
import { isServiceRunning, type Script } from './service.js';

const TYPING_PAUSE_MS = 400;
/** Nothing tells a view that another file has changed, as it can from another tab. */
const WATCH_MS = 500;

const setMarks = StateEffect.define<DecorationSet>();

function marksOf(mistakes: Mistake[]): DecorationSet {
  const ranges = mistakes.flatMap(({ from, to, message }) => {
    const mark = Decoration.mark({ class: 'type-error', message });
    // Something that is missing has no width, so the character before it is marked.
    return to > 0 ? [mark.range(Math.min(from, to - 1), to)] : [];
  });
  return Decoration.set(ranges, true);
}

/** Lives only while its file is shown, so no mark outlasts edits to the other files. */
class Checker {
  marks = Decoration.none;
  private checked: Files = {};
  private editedAt = -Infinity;
  private timer: number;
  private isShown = true;

  constructor(
    private readonly view: EditorView,
    private readonly script: Script,
  ) {
    this.timer = window.setTimeout(() => this.watch());
  }

  update({ changes, docChanged, transactions }: ViewUpdate): void {
    if (docChanged) {
      this.editedAt = performance.now();
      // An edit that is undone leaves the same files, but has taken marks away.
      this.checked = {};
      const filter = (from: number, to: number) => !changes.touchesRange(from, to);
      this.marks = this.marks.update({ filter }).map(changes);
    }
    for (const effect of transactions.flatMap(({ effects }) => effects)) {
      if (effect.is(setMarks)) this.marks = effect.value;
    }
  }

  destroy(): void {
    this.isShown = false;
    clearTimeout(this.timer);
  }

  /** One check at a time, so that a slow one builds no queue. */
  private async watch(): Promise<void> {
    const pauseLeft = this.editedAt + TYPING_PAUSE_MS - performance.now();
    if (pauseLeft <= 0 && isServiceRunning()) await this.check();
    if (!this.isShown) return;
    this.timer = window.setTimeout(() => this.watch(), pauseLeft > 0 ? pauseLeft : WATCH_MS);
  }

  private async check(): Promise<void> {
    const files = this.script.readFiles();
    if (Object.keys(difference(this.checked, files)).length === 0) return;
    this.checked = files;
    const { doc } = this.view.state;
    const mistakes = await this.script.ask(doc, 'mistakes');
    if (!this.isShown || this.view.state.doc !== doc) return;
    this.view.dispatch({ effects: setMarks.of(marksOf(mistakes ?? [])) });
  }
}

/** Checks the script that it is made `of`, whenever the project has changed. */
export const checker = ViewPlugin.fromClass(Checker, { decorations: ({ marks }) => marks });

/** The type errors that are marked on the character at an offset. */
export function mistakesAt(view: EditorView, offset: number): Mistake[] {
  const found: Mistake[] = [];
  view.plugin(checker)?.marks.between(offset, offset, (from, to, { spec }) => {
    if (offset < to) found.push({ from, to, message: spec.message });
  });
  return found;
}
