// Keeps the editor, the project and other tabs in step, and undoes changes to whole files.
import { type Changes, type Renaming, renamingIn } from './changes.js';
import { choose } from './choose.js';
import { byId } from './dom.js';
import type { Editor } from './editor.js';
import type { Replacement } from './edits.js';
import { notify } from './notice.js';
import type { Project } from './project.js';

function isUndoKey({ key, ctrlKey, metaKey, shiftKey, altKey, repeat }: KeyboardEvent): boolean {
  return key?.toLowerCase() === 'z' && (ctrlKey || metaKey) && !shiftKey && !altKey && !repeat;
}

function describe(replacement: Replacement): string {
  if (replacement.action === 'renaming')
    return `renaming of ${replacement.from} to ${replacement.to}`;
  return `${replacement.action} of ${Object.keys(replacement.before).join(', ')}`;
}

function newsOf(changes: Changes, renaming: Renaming | undefined): string {
  if (renaming) return `renamed ${renaming.from} to ${renaming.to}.`;
  const names = Object.keys(changes);
  const removed = names.filter((name) => changes[name] === null);
  if (removed.length > 0) return `removed ${removed.join(', ')}. Undo takes that back.`;
  return `changed ${names.join(', ')}. Run shows it.`;
}

/** The open project, and everything but typing that changes its files. */
export class Keeper {
  private opened: Project | undefined;

  constructor(
    private readonly editor: Editor,
    private readonly run: () => void,
  ) {
    byId('reset').onclick = () => this.reset();
    byId('undo').onclick = () => this.undo();
    addEventListener('keydown', (event) => this.onKey(event), { capture: true });
    // A page that was frozen, or left and come back to, has heard nothing of the storage.
    for (const type of ['storage', 'pageshow', 'focus']) {
      addEventListener(type, () => this.followOtherTabs());
    }
  }

  /** The project in the editor. */
  get project(): Project {
    return this.opened as Project;
  }

  /** Shows a project. */
  open(project: Project): void {
    this.opened = project;
    project.catchUp();
    this.editor.open(project);
    this.showButtons();
  }

  /** Takes in what has been typed. */
  write(name: string, text: string): void {
    this.project.write({ [name]: text });
    this.showButtons();
  }

  /** Makes a scene the project's scene.json. */
  replaceScene(text: string): void {
    this.show(this.project.replace('open', { 'scene.json': text }));
    this.editor.select('scene.json');
  }

  /** Adds a file. */
  add(name: string, text: string): void {
    this.write(name, text);
    this.editor.replace({ [name]: text }, this.project.names);
  }

  /** Renames a file, and reruns. */
  rename(renaming: Renaming): void {
    notify(`${renaming.from} is now ${renaming.to}.`);
    this.show(this.project.rename(renaming));
  }

  /** Removes a file, and reruns. */
  remove(name: string): void {
    this.followOtherTabs();
    notify(`Removed ${name}. Undo brings it back.`);
    this.show(this.project.replace('removal', { [name]: null }));
  }

  private reset(): void {
    this.followOtherTabs();
    // Said first, so that it does not hide a warning about the storage.
    notify('Back to the original. Undo brings your edits back.');
    this.show(this.project.replace('reset', this.project.backToOriginal));
    byId('run').focus();
  }

  private async undo(): Promise<void> {
    this.followOtherTabs();
    const { project, editor } = this;
    const newer = project.editedSinceReplacement.join(', ');
    const undo = { label: 'Undo anyway', effect: `Your newer edits to ${newer} are lost.` };
    if (newer && !(await choose(`You have edited ${newer} since.`, { undo }))) return;
    if (project !== this.project || !project.replacement) return;
    notify('Your earlier files are back.');
    const isRemoval = project.replacement.action === 'removal';
    const changes = project.undo();
    this.show(changes);
    if (isRemoval) Object.keys(changes).forEach((name) => editor.select(name));
    if (document.activeElement?.matches('body, [hidden]')) byId('run').focus();
  }

  /** Typing, in the editor or in a field, is undone before any replacement is. */
  private onKey(event: KeyboardEvent): void {
    if (!isUndoKey(event) || !this.opened?.replacement || this.editor.takesUndo) return;
    if (document.activeElement?.matches('input:read-write, dialog *')) return;
    if (this.project.editedSinceReplacement.length > 0) return;
    event.preventDefault();
    event.stopPropagation();
    void this.undo();
  }

  /** Takes in what other tabs have stored. No rerun, since the visitor may want to keep this world. */
  followOtherTabs(): void {
    if (!this.opened) return;
    const old = { ...this.project.files };
    const changes = this.project.catchUp();
    this.showButtons();
    if (Object.keys(changes).length === 0) return;
    this.editor.follow(changes, this.project.names);
    notify(`Another tab has ${newsOf(changes, renamingIn(changes, old))}`);
  }

  private show(changes: Changes): void {
    this.editor.replace(changes, this.project.names);
    this.showButtons();
    this.run();
  }

  private showButtons(): void {
    const { backToOriginal, replacement } = this.project;
    const undo = byId('undo');
    byId('reset').hidden = Object.keys(backToOriginal).length === 0;
    undo.hidden = !replacement;
    if (replacement) undo.title = `Undo the ${describe(replacement)}`;
  }
}
