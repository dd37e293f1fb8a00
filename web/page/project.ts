// A demo or a shared project, with the visitor's edits to it.
import type { Files } from '../protocol.js';
import { type Replacement, StoredEdits } from './edits.js';
import { DEMOS, filesOf } from './gallery.js';
import { notify, notifyFailure } from './notice.js';
import { SHARE_PREFIX, unpack } from './share.js';

const SHARED = {
  title: 'A shared project',
  hint: 'Someone else wrote this code. It runs in a sandbox.',
};
const FIRST_FILES = ['main.js', 'scene.json'];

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
    const names = new Set([...FIRST_FILES, ...Object.keys(this.files)]);
    return [...names].filter((name) => name in this.files);
  }

  /** Whether any file differs from its original. */
  get isEdited(): boolean {
    return this.differing(this.original).length > 0;
  }

  /** What `undo` would take back. */
  get replacement(): Replacement | undefined {
    return this.stored.replacements.at(-1);
  }

  /** The files whose edits `undo` would lose. */
  get editedSinceReplacement(): string[] {
    return this.differing(this.replacement?.after ?? {});
  }

  private differing(others: Files): string[] {
    return this.names.filter((name) => name in others && others[name] !== this.files[name]);
  }

  private pick(names: string[], from: Files): Files {
    return Object.fromEntries(names.map((name) => [name, from[name]]));
  }

  /** Takes in what other tabs have stored, and returns it. An edit that is only here stays. */
  catchUp(): Files {
    const latest = { ...this.original, ...this.stored.files };
    const names = this.differing(latest).filter((name) => this.files[name] === this.seen[name]);
    const changed = this.pick(names, latest);
    Object.assign(this.files, changed);
    Object.assign(this.seen, changed);
    return changed;
  }

  /** Changes a file, and stores it at once. Another tab's text that it covers is kept for `undo`. */
  write(name: string, text: string): void {
    const theirs = this.stored.files[name];
    this.files[name] = text;
    const isStored = this.stored.put(name, text === this.original[name] ? undefined : text);
    warnUnless(isStored);
    if (!isStored) return;
    if (theirs !== undefined && theirs !== this.seen[name] && theirs !== text) {
      notify(`Another tab had changed ${name}. Undo brings its text back.`, 'failure');
      this.keep({ action: 'overwrite', before: { [name]: theirs }, after: { [name]: text } });
    }
    this.seen[name] = text;
  }

  private keep(replacement: Replacement): void {
    warnUnless(this.stored.putReplacements([...this.stored.replacements, replacement]));
  }

  private writeAll(files: Files): Files {
    const changed = this.pick(this.differing(files), files);
    for (const [name, text] of Object.entries(changed)) this.write(name, text);
    return changed;
  }

  /** Changes whole files as one step that can be undone, and returns those that differed. */
  replace(action: Replacement['action'], files: Files): Files {
    const before = this.pick(this.differing(files), this.files);
    const after = this.writeAll(files);
    if (Object.keys(after).length > 0) this.keep({ action, before, after });
    return after;
  }

  /** Takes back the latest replacement, and returns the files that changed. */
  undo(): Files {
    const { replacements } = this.stored;
    const before = replacements.at(-1)?.before ?? {};
    // First, to make room for the files.
    this.stored.putReplacements(replacements.slice(0, -1));
    return this.writeAll(before);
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
