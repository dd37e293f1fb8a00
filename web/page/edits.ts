// What is stored of a project: its edited files, and the ways back from changes to whole files.
import * as v from 'valibot';
import type { Files } from '../protocol.js';
import { FILES } from './share.js';
import { recall, remember } from './storage.js';

const MOST_REPLACEMENTS = 10;

const REPLACEMENT = v.object({
  action: v.picklist(['reset', 'open', 'overwrite']),
  before: FILES,
  after: FILES,
});

/** Some files, as they were before and after something replaced them whole. */
export type Replacement = v.InferOutput<typeof REPLACEMENT>;

/** Every tab shares the storage, so each change starts from what is there now. */
export class StoredEdits {
  /** The replacements, for as long as the browser will not store them. */
  private unstored: Replacement[] | undefined;

  constructor(private readonly id: string) {}

  /** The files that differ from their originals. */
  get files(): Files {
    const stored = recall(`edits:${this.id}`);
    return v.is(FILES, stored) ? stored : {};
  }

  /** Stores one file, or forgets it for undefined. Returns whether that worked. */
  put(name: string, text: string | undefined): boolean {
    const entries = Object.entries({ ...this.files, [name]: text });
    const edits = entries.filter(([, edit]) => edit !== undefined);
    return remember(`edits:${this.id}`, edits.length > 0 ? Object.fromEntries(edits) : undefined);
  }

  /** What can be undone, oldest first. */
  get replacements(): Replacement[] {
    const stored = this.unstored ?? recall(`undo:${this.id}`);
    return v.is(v.array(REPLACEMENT), stored) ? stored : [];
  }

  /** Stores the latest of these. Returns whether that worked. */
  putReplacements(all: Replacement[]): boolean {
    const latest = all.slice(-MOST_REPLACEMENTS);
    const isStored = remember(`undo:${this.id}`, latest.length > 0 ? latest : undefined);
    this.unstored = isStored ? undefined : latest;
    return isStored;
  }
}
