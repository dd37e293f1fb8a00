// The "versions" of a document that is put together from files and from parts.
import { describe, EcsError } from '../../core/errors.js';
import type { Definition } from '../../schema/component.js';
import { type Members, sortedEntries } from './written.js';

function shortName(name: string): string {
  return name.slice(name.lastIndexOf('/') + 1);
}

function conflict(name: string, held: number, added: number): EcsError {
  return new EcsError(
    'ECS_DOCUMENT',
    `One document cannot hold ${describe(name)} at both version ${held} and version ${added}. ` +
      'Migrate the older first: spawn it in a world, and use exportScene or prefabOf.',
    { component: name },
  );
}

/** A document has one version for each component, so values of two versions are refused. */
export class VersionTable {
  /** By the name that the document uses, those at version 1 included. */
  private readonly used = new Map<string, number>();
  private readonly declared = new Map<string, number>();

  /** Notes the "components" of entities from one file, and that file's "versions". */
  addWritten(components: readonly Members[], versions: Members = {}): void {
    const declared = new Map(Object.entries(versions as Record<string, number>));
    const byShortName = new Map([...declared].map(([name, version]) => [shortName(name), version]));
    for (const name of new Set(components.flatMap((held) => Object.keys(held)))) {
      const version = declared.get(name) ?? byShortName.get(name) ?? 1;
      const held = this.used.get(name) ?? version;
      if (held !== version) throw conflict(name, held, version);
      this.used.set(name, version);
    }
    for (const [name, version] of declared) this.declared.set(name, version);
  }

  /** Notes components that are written at their current versions, all or none. */
  addCurrent(definitions: readonly Definition[]): void {
    for (const { name, options } of definitions) {
      const { aliases = [], version = 1 } = options;
      for (const written of [name, shortName(name), ...aliases]) {
        const used = this.used.get(written);
        if (used === undefined) continue;
        const held = this.declared.get(name) ?? used;
        if (held !== version) throw conflict(name, held, version);
      }
    }
    for (const { name, options } of definitions) {
      this.used.set(name, options.version ?? 1);
      this.declared.set(name, options.version ?? 1);
    }
  }

  /** The member to write, unless every version is 1. */
  written(): Members | undefined {
    const later = sortedEntries(Object.fromEntries(this.declared)).filter(([, at]) => at !== 1);
    return later.length > 0 ? Object.fromEntries(later) : undefined;
  }
}
