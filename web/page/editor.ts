// The editor of a project's files, with each error marked at its line.
import { autocompletion } from '@codemirror/autocomplete';
import { undoDepth } from '@codemirror/commands';
import { type Diagnostic, setDiagnostics } from '@codemirror/lint';
import {
  type ChangeSet,
  type ChangeSpec,
  EditorState,
  Transaction,
  type TransactionSpec,
} from '@codemirror/state';
import { EditorView } from '@codemirror/view';
import type { Files, Place, Problem } from '../protocol.js';
import { type Changes, renamingIn } from './changes.js';
import { byId } from './dom.js';
import { setupFor } from './editor-setup.js';
import type { Project } from './project.js';
import { Ran, rangeAt } from './ran.js';
import { Tabs } from './tabs.js';

/** The one change that makes a text into another, leaving their common start and end alone. */
function changeBetween(old: string, text: string): ChangeSpec {
  const shorter = Math.min(old.length, text.length);
  let from = 0;
  while (from < shorter && old[from] === text[from]) from++;
  let tail = 0;
  while (tail < shorter - from && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
  return { from, to: old.length - tail, insert: text.slice(from, text.length - tail) };
}

/** One view over a state for each file, so that each keeps its own undo history. */
export class Editor {
  /** Hears of each file that comes into view. */
  onShow: ((name: string) => void) | undefined;
  private readonly view = new EditorView({ parent: byId('editor') });
  private readonly tabs = new Tabs(byId('files'), byId('editor'), (name) => this.show(name));
  private states = new Map<string, EditorState>();
  private ran = new Ran();
  private current = '';
  private height = 0;

  constructor(private readonly onEdit: (name: string, text: string) => void) {
    new ResizeObserver(() => this.uncoverCaret()).observe(this.view.scrollDOM);
  }

  /** Shows a project's files. */
  open({ names, files }: Project): void {
    this.states = new Map(names.map((name) => [name, this.createState(name, files[name])]));
    this.ran = new Ran();
    this.tabs.show(names);
  }

  private get files(): Files {
    return Object.fromEntries([...this.states].map(([name, { doc }]) => [name, doc.toString()]));
  }

  private createState(name: string, doc: string): EditorState {
    const listener = EditorView.updateListener.of(
      ({ state, changes, docChanged, transactions }) => {
        this.keep(name, state, changes);
        const isRemote = transactions.some((change) => change.annotation(Transaction.remote));
        if (docChanged && !isRemote) this.onEdit(name, state.doc.toString());
      },
    );
    // A script's completion can finish once another file is shown, and throws if that has none.
    const extensions = [setupFor(name, () => this.files), autocompletion(), listener];
    return EditorState.create({ doc, extensions });
  }

  private keep(name: string, state: EditorState, changes: ChangeSet): void {
    this.states.set(name, state);
    this.ran.noteEdit(name, changes);
  }

  /** An error's box takes its room from the editor, and must not take the line being typed. */
  private uncoverCaret(): void {
    const { view } = this;
    const { bottom, height } = view.scrollDOM.getBoundingClientRect();
    const lost = this.height - height;
    this.height = height;
    const caret = view.documentTop + view.lineBlockAt(view.state.selection.main.head).bottom;
    if (this.isInUse && caret > bottom && caret <= bottom + lost + view.defaultLineHeight) {
      view.scrollDOM.scrollBy(0, caret - bottom);
    }
  }

  private show(name: string): void {
    const state = this.states.get(name) as EditorState;
    this.current = name;
    this.view.setState(state);
    // Not by scrollIntoView, which on a phone would scroll the page away from the stage.
    this.view.scrollDOM.scrollTo(0, this.view.lineBlockAt(state.selection.main.head).top - 100);
    this.onShow?.(name);
  }

  private change(name: string, describe: (state: EditorState) => TransactionSpec): void {
    const state = this.states.get(name) as EditorState;
    const transaction = state.update(describe(state));
    if (name === this.current) this.view.dispatch(transaction);
    else this.keep(name, transaction.state, transaction.changes);
  }

  /** Whether the keyboard is in a file, or on the files' tabs. */
  get isInUse(): boolean {
    return document.activeElement?.matches('#editor *, #files *') ?? false;
  }

  /** Whether the keyboard is in a file that has typing to undo. */
  get takesUndo(): boolean {
    return this.view.dom.contains(document.activeElement) && undoDepth(this.view.state) > 0;
  }

  /** The name of the file in view. */
  get shown(): string {
    return this.current;
  }

  /** Puts the keyboard on the tab of the file in view. */
  focusTab(): void {
    this.tabs.focus();
  }

  /** Shows a file. */
  select(name: string): void {
    this.tabs.select(name);
  }

  /** Adds, removes and replaces files, which start with no history. `names` are all that then remain. */
  replace(changes: Changes, names: string[]): void {
    const { current, isInUse } = this;
    const renaming = renamingIn(changes, this.files);
    for (const [name, text] of Object.entries(changes)) {
      if (text === null) this.states.delete(name);
      else this.states.set(name, this.createState(name, text));
      this.ran.noteReplacement(name);
    }
    const neighbour = names[Math.min(this.tabs.place, names.length - 1)];
    this.tabs.list(names);
    if (!(current in changes)) return;
    const isGone = changes[current] === null;
    this.select(isGone ? (renaming?.to ?? neighbour) : current);
    // Typing that was meant for one file must not land in another.
    if (isGone && isInUse) this.focusTab();
  }

  /** Takes in another tab's changes. A file that stays keeps its caret and its history. */
  follow(changes: Changes, names: string[]): void {
    const whole: Changes = {};
    for (const [name, text] of Object.entries(changes)) {
      if (text === null || !this.states.has(name)) {
        whole[name] = text;
        continue;
      }
      this.change(name, (state) => ({
        changes: changeBetween(state.doc.toString(), state.toText(text).toString()),
        annotations: [Transaction.remote.of(true), Transaction.addToHistory.of(false)],
      }));
    }
    this.replace(whole, names);
  }

  /** To be called when the files are run as they now are. */
  noteRun(): void {
    this.ran = new Ran(this.states);
  }

  /** Whether the files have changed since the last run. */
  get isAheadOfRun(): boolean {
    return this.ran.isBehind;
  }

  /** Where edits have moved a place of the running code to. */
  placeNow(place: Place): Place {
    const state = this.states.get(place.file);
    return state ? this.ran.placeIn(state.doc, place) : place;
  }

  /** Marks these errors, and no others. */
  mark(problems: Problem[]): void {
    for (const [name, { doc }] of this.states) {
      const diagnostics = problems.flatMap(({ message, place }): Diagnostic[] =>
        place?.file === name
          ? [{ ...rangeAt(doc, this.placeNow(place)), severity: 'error', message }]
          : [],
      );
      this.change(name, (state) => setDiagnostics(state, diagnostics));
    }
    this.tabs.flag(problems.map(({ place }) => place?.file ?? ''));
  }

  /** Brings a place into view, and with `focus` puts the cursor there. */
  reveal(place: Place, { focus }: { focus: boolean }): void {
    if (!this.states.has(place.file)) return;
    if (place.file !== this.current) this.tabs.select(place.file);
    const { from } = rangeAt(this.view.state.doc, this.placeNow(place));
    this.view.dispatch({
      effects: EditorView.scrollIntoView(from, { y: 'center' }),
      selection: focus ? { anchor: from } : undefined,
    });
    if (focus) this.view.focus();
  }
}
