// A demo or a shared project, with the visitor's edits to it.
import type { Files } from '../protocol.js';
import { applyTo, type Changes, difference, pick, type Renaming, textIn } from './changes.js';
import { type Replacement, StoredEdits } from './edits.js';
import { MAIN } from './file-names.js';
import { DEMOS, filesOf } from './gallery.js';
import { notify, notifyFailure } from './notice.js';
import { SHARE_PREFIX, unpack } from './share.js';

const SHARED = {
  title: 'A shared project',
  hint: 'Someone else wrote this code. It runs in a sandbox.',
};
const FIRST_FILES = [MAIN, 'scene.json'];

function warnUnless(isStored: boolean): void {
  if (isStored) return;
  notify('This browser would not store your edits, so a reload will lose them.', 'failure');
}

/** Edits are stored under the address's fragment, so a link never touches those to a demo. */
export class Project {
  readonly files: Files;
  private readonly stored: StoredEdits;
  /** Each file as the storage had it, when this tab last read or wrote it. */
  private readonly seen: Files;

  constructor(
    readonly id: string,
    readonly caption: { title: string; hint: string },
    readonly original: Files,
  ) {
    this.stored = new StoredEdits(id);
    this.files = { ...original };
    this.seen = { ...original };
    this.catchUp();
  }

  /** The names of the files, in the order of their tabs. */
  get names(): string[] {
    const names = new Set([...FIRST_FILES, ...Object.keys({ ...this.original, ...this.files })]);
    return [...names].filter((name) => name in this.files);
  }

  /** The changes that lead back to the original files. */
  get backToOriginal(): Changes {
    return difference(this.files, this.original);
  }

  /** What `undo` would take back. */
  get replacement(): Replacement | undefined {
    return this.stored.replacements.at(-1);
  }

  /** The files whose edits `undo` would lose. A renamed file takes its edits back with it. */
  get editedSinceReplacement(): string[] {
    const { replacement } = this;
    if (!replacement) return [];
    const left =
      replacement.action === 'renaming' ? { [replacement.from]: null } : replacement.after;
    return this.differing(left).filter((name) => name in this.files);
  }

  private differing(changes: Changes): string[] {
    return Object.keys(changes).filter((name) => changes[name] !== textIn(this.files, name));
  }

  private readStored(): Files {
    return applyTo({ ...this.original }, this.stored.changes);
  }

  /** Takes in what other tabs have stored, and returns it. An edit that is only here stays. */
  catchUp(): Changes {
    const latest = this.readStored();
    const onlyHere = difference(this.seen, this.files);
    const names = Object.keys(difference(this.files, latest)).filter((name) => !(name in onlyHere));
    const changes = pick(names, latest);
    applyTo(this.files, changes);
    applyTo(this.seen, changes);
    return changes;
  }

  /** Changes files, and stores them at once. Another tab's text that this covers is kept for `undo`. */
  write(changes: Changes): void {
    const theirs = this.readStored();
    applyTo(this.files, changes);
    const merged = applyTo({ ...theirs }, changes);
    const isStored = this.stored.putChanges(difference(this.original, merged));
    warnUnless(isStored);
    if (!isStored) return;
    for (const [name, text] of Object.entries(changes)) {
      const covered = textIn(theirs, name);
      const known = [text, textIn(this.seen, name), textIn(this.original, name)];
      if (covered === null || known.includes(covered)) continue;
      notify(`Another tab had changed ${name}. Undo brings its text back.`, 'failure');
      this.keep({ action: 'overwrite', before: { [name]: covered }, after: { [name]: text } });
    }
    applyTo(this.seen, changes);
  }

  private keep(replacement: Replacement): void {
    warnUnless(this.stored.putReplacements([...this.stored.replacements, replacement]));
  }

  /** Changes whole files as one step that can be undone, and returns the changes that did anything. */
  replace(action: Exclude<Replacement['action'], 'renaming'>, changes: Changes): Changes {
    const names = this.differing(changes);
    if (names.length === 0) return {};
    const before = pick(names, this.files);
    const after = pick(names, changes);
    this.write(after);
    this.keep({ action, before, after });
    return after;
  }

  private moving({ from, to }: Renaming): Changes {
    return from in this.files ? { [from]: null, [to]: this.files[from] } : {};
  }

  /** Renames a file as a step that can be undone, and returns the changes. */
  rename(renaming: Renaming): Changes {
    const changes = this.moving(renaming);
    this.write(changes);
    this.keep({ action: 'renaming', ...renaming });
    return changes;
  }

  /** Takes back the latest replacement, and returns the changes. */
  undo(): Changes {
    const { replacements } = this.stored;
    const latest = replacements.pop();
    if (!latest) return {};
    const back =
      latest.action === 'renaming'
        ? this.moving({ from: latest.to, to: latest.from })
        : latest.before;
    const changes = pick(this.differing(back), back);
    // First, to make room for the files.
    this.stored.putReplacements(replacements);
    this.write(changes);
    return changes;
  }
}

/** Kept, so that edits outlast a change of demo even where nothing can be stored. */
const opened = new Map<string, Project>();

async function open(fragment: string): Promise<Project> {
  if (fragment.startsWith(SHARE_PREFIX)) {
    const files = await unpack(fragment).catch(notifyFailure);
    if (files) return opened.get(fragment) ?? new Project(fragment, SHARED, files);
  }
  const demo = DEMOS.find(({ id }) => id === fragment) ?? DEMOS[0];
  return opened.get(demo.id) ?? new Project(demo.id, demo, filesOf(demo.id));
}

/** The project that a fragment names, or else the first demo. */
export async function openProject(fragment: string): Promise<Project> {
  const project = await open(fragment);
  opened.set(project.id, project);
  return project;
}
