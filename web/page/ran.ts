// The files as they were run, which is what the places of errors count in, and the edits since.
import { ChangeSet, type EditorState, type Text } from '@codemirror/state';
import type { Place } from '../protocol.js';

/** The word at a place, or the nearest that the text has. */
export function rangeAt(text: Text, place: Place): { from: number; to: number } {
  const line = text.line(Math.max(1, Math.min(place.line, text.lines)));
  const column = Math.max(0, Math.min(place.column, line.length) - 1);
  const word = /^("[^"]*"|\w+|.?)/.exec(line.text.slice(column))?.[0] ?? '';
  return { from: line.from + column, to: line.from + column + word.length };
}

/** How far the editor has moved on from one run. */
export class Ran {
  private readonly files = new Map<string, { doc: Text; changes: ChangeSet }>();
  private hasReplacedFile = false;

  constructor(states: Map<string, EditorState> = new Map()) {
    for (const [name, { doc }] of states) {
      this.files.set(name, { doc, changes: ChangeSet.empty(doc.length) });
    }
  }

  /** Takes in an edit. */
  noteEdit(name: string, changes: ChangeSet): void {
    const file = this.files.get(name);
    if (file && !changes.empty) file.changes = file.changes.compose(changes);
  }

  /** Takes in that a file has been added, removed or replaced whole. */
  noteReplacement(name: string): void {
    this.files.delete(name);
    this.hasReplacedFile = true;
  }

  /** Whether anything has changed since the run. */
  get isBehind(): boolean {
    return this.hasReplacedFile || [...this.files.values()].some(({ changes }) => !changes.empty);
  }

  /** Where a place of the run is in the present text of its file. */
  placeIn(text: Text, place: Place): Place {
    const file = this.files.get(place.file);
    if (!file || file.changes.empty) return place;
    const offset = file.changes.mapPos(rangeAt(file.doc, place).from, 1);
    const line = text.lineAt(offset);
    return { file: place.file, line: line.number, column: offset - line.from + 1 };
  }
}
