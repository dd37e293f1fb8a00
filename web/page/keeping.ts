// Keeps the editor, the project and other tabs in step, and undoes changes to whole files.
import type { Files } from '../protocol.js';
import { choose } from './choose.js';
import { byId } from './dom.js';
import type { Editor } from './editor.js';
import { notify } from './notice.js';
import type { Project } from './project.js';

function isUndoKey({ key, ctrlKey, metaKey, shiftKey, altKey, repeat }: KeyboardEvent): boolean {
  return key?.toLowerCase() === 'z' && (ctrlKey || metaKey) && !shiftKey && !altKey && !repeat;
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
    this.project.write(name, text);
    this.showButtons();
  }

  /** Makes a scene the project's scene.json. */
  replaceScene(text: string): void {
    this.show(this.project.replace('open', { 'scene.json': text }));
    this.editor.select('scene.json');
  }

  private reset(): void {
    // Said first, so that it does not hide a warning about the storage.
    notify('Back to the original. Undo brings your edits back.');
    this.show(this.project.replace('reset', this.project.original));
    byId('run').focus();
  }

  private async undo(): Promise<void> {
    const { project } = this;
    const newer = project.editedSinceReplacement.join(', ');
    const undo = { label: 'Undo anyway', effect: `Your newer edits to ${newer} are lost.` };
    if (newer && !(await choose(`You have edited ${newer} since.`, { undo }))) return;
    if (project !== this.project) return;
    notify('Your earlier files are back.');
    this.show(project.undo());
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

  /** The code is not rerun, since the world here may be one that the visitor wants to keep. */
  private followOtherTabs(): void {
    if (!this.opened) return;
    const changed = Object.entries(this.project.catchUp());
    for (const [name, text] of changed) this.editor.follow(name, text);
    this.showButtons();
    if (changed.length === 0) return;
    notify(`Another tab has changed ${changed.map(([name]) => name).join(', ')}. Run shows it.`);
  }

  private show(changed: Files): void {
    for (const [name, text] of Object.entries(changed)) this.editor.replace(name, text);
    this.showButtons();
    this.run();
  }

  private showButtons(): void {
    const { isEdited, replacement } = this.project;
    const undo = byId('undo');
    byId('reset').hidden = !isEdited;
    undo.hidden = !replacement;
    if (!replacement) return;
    undo.title = `Undo the ${replacement.action} of ${Object.keys(replacement.before).join(', ')}`;
  }
}
