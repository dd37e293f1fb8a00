// The "versions" of a document that is put together from a file and from parts.
import { describe, EcsError } from '../../../core/errors.js';
import type { Definition } from '../../../schema/component.js';
import { byKey, type Members } from '../json.js';

function shortName(name: string): string {
  return name.slice(name.lastIndexOf('/') + 1);
}

/** A document has one version for each component, so values of two versions are refused. */
export class Versions {
  private readonly declared: Map<string, number>;
  /** By the name that the document uses, those at version 1 included. */
  private readonly used = new Map<string, number>();

  /** Starts from the "versions" of a file, and the names of the components that they apply to. */
  constructor(versions: Members = {}, names: readonly string[] = []) {
    const declared = Object.entries(versions as Record<string, number>);
    const byShortName = new Map(declared.map(([name, version]) => [shortName(name), version]));
    this.declared = new Map(declared);
    for (const name of names) {
      this.used.set(name, this.declared.get(name) ?? byShortName.get(name) ?? 1);
    }
  }

  /** Notes components that are written at their current versions, all or none. */
  add(definitions: readonly Definition[]): this {
    for (const { name, options } of definitions) {
      const { aliases = [], version = 1 } = options;
      for (const written of [name, shortName(name), ...aliases]) {
        const held = this.declared.get(name) ?? this.used.get(written);
        if (!this.used.has(written) || held === version) continue;
        throw new EcsError(
          'ECS_DOCUMENT',
          `One document cannot hold ${describe(name)} at both version ${held} and version ` +
            `${version}. Migrate the older first: spawn it in a world, and use exportScene or ` +
            'prefabOf.',
          { component: name },
        );
      }
    }
    for (const { name, options } of definitions) {
      this.used.set(name, options.version ?? 1);
      this.declared.set(name, options.version ?? 1);
    }
    return this;
  }

  /** The member to write; null if every version is 1. */
  written(): Members | null {
    const later = [...this.declared].filter(([, version]) => version !== 1);
    return later.length > 0 ? Object.fromEntries(later.sort(byKey)) : null;
  }
}
