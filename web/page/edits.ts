// What is stored of a project: its edited files, and the ways back from changes to whole files.
import * as v from 'valibot';
import type { Changes } from './changes.js';
import { FILE_NAME, MOST_FILES } from './file-names.js';
import { recall, remember } from './storage.js';

/** Enough to bring back every file of a project, if they were removed one by one. */
const MOST_REPLACEMENTS = MOST_FILES;
/** Older ones than these are kept only while all are short, so as to leave room for edits. */
const LEAST_REPLACEMENTS = 10;
const SHORT_LENGTH = 500_000;

const CHANGES = v.record(FILE_NAME, v.nullable(v.string()));

const REPLACEMENT = v.variant('action', [
  v.object({
    action: v.picklist(['reset', 'open', 'overwrite', 'removal']),
    before: CHANGES,
    after: CHANGES,
  }),
  v.object({ action: v.literal('renaming'), from: FILE_NAME, to: FILE_NAME }),
]);

/** Some files before and after something replaced them whole, or the two names of one. */
export type Replacement = v.InferOutput<typeof REPLACEMENT>;

/** Every tab shares the storage, so each change starts from what is there now. */
export class StoredEdits {
  /** The replacements, for as long as the browser will not store them. */
  private unstored: Replacement[] | undefined;

  constructor(private readonly id: string) {}

  /** How the files differ from the originals. */
  get changes(): Changes {
    const stored = recall(`edits:${this.id}`);
    return v.is(CHANGES, stored) ? stored : {};
  }

  /** Stores these in one write, so that no tab sees half of a renaming. Returns whether that worked. */
  putChanges(changes: Changes): boolean {
    return remember(`edits:${this.id}`, Object.keys(changes).length > 0 ? changes : undefined);
  }

  /** What can be undone, oldest first. */
  get replacements(): Replacement[] {
    const stored = this.unstored ?? recall(`undo:${this.id}`);
    return v.is(v.array(REPLACEMENT), stored) ? stored : [];
  }

  /** Stores the latest of these. Returns whether that worked. */
  putReplacements(all: Replacement[]): boolean {
    const latest = all.slice(-MOST_REPLACEMENTS);
    while (latest.length > LEAST_REPLACEMENTS && JSON.stringify(latest).length > SHORT_LENGTH) {
      latest.shift();
    }
    const isStored = remember(`undo:${this.id}`, latest.length > 0 ? latest : undefined);
    this.unstored = isStored ? undefined : latest;
    return isStored;
  }
}
