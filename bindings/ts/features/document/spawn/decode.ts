// Has the core decode a document against one world's components, migrating it first if it must.
import { EcsError } from '../../../core/errors.js';
import * as abi from '../../../generated/exports.js';
import type { WorldState } from '../../../state/state.js';
import { type Format, type Source, stageSource } from '../read/source.js';
import { migrate } from './migrate.js';

/** A template, and the file that has its root, if one does. */
interface Ready {
  readonly address: number;
  readonly file?: Source | undefined;
}

/** A name that a document uses, with the prefab's file, or its template if that takes more. */
export type NamedPrefab = readonly [name: string, prefab: Source | Ready];

const CALLS = { scene: 'decode_scene', prefab: 'decode_prefab', save: 'load' } as const;

function stageOptions({ core }: WorldState, prefabs: readonly NamedPrefab[]): number {
  const first = core.scratch.zeroed(prefabs.length * abi.NAMED_PREFAB_SIZE);
  prefabs.forEach(([name, prefab], at) => {
    const address = first + at * abi.NAMED_PREFAB_SIZE;
    core.setWord(address + abi.NAMED_PREFAB_NAME, core.scratch.textRef(abi.TYPE_STRING, name));
    if ('address' in prefab) core.setWord(address + abi.NAMED_PREFAB_READY, prefab.address);
    else stageSource(core, prefab, address + abi.NAMED_PREFAB_SOURCE);
  });
  const options = core.scratch.allocate(abi.DECODE_OPTIONS_SIZE);
  core.setWord(options + abi.DECODE_OPTIONS_PREFABS, first);
  core.setWord(options + abi.DECODE_OPTIONS_PREFAB_COUNT, prefabs.length);
  return options;
}

/** Leaves a template, or the entities of a save, in `core.result`. It may run user code. */
export function decode(
  state: WorldState,
  format: Format,
  source: Source,
  skipUnknown: boolean,
  prefabs: readonly NamedPrefab[] = [],
): void {
  const { core } = state;
  const attempt = (document: Source, named: readonly NamedPrefab[], migrated: boolean) => {
    core.checkOpen();
    state.begin();
    const options = stageOptions(state, named);
    core.u8[options + abi.DECODE_OPTIONS_SKIP_UNKNOWN] = Number(skipUnknown);
    core.u8[options + abi.DECODE_OPTIONS_MIGRATED] = Number(migrated);
    core.checked[CALLS[format]](stageSource(core, document), options, core.result);
    // The room of the copied text may now serve the tables.
    core.scratch.release();
  };
  try {
    attempt(source, prefabs, false);
  } catch (error) {
    // Only another version or a shared alias makes this error name a component.
    if (!(error instanceof EcsError && error.code === 'ECS_DOCUMENT' && error.component))
      throw error;
    const current = migrate(state, format, source, (name) => {
      const prefab = prefabs.find(([known]) => known === name)?.[1];
      return prefab && 'address' in prefab ? prefab.file : prefab;
    });
    const currentPrefabs = prefabs.map(([name, prefab]): NamedPrefab => {
      return [name, 'address' in prefab ? prefab : migrate(state, 'prefab', prefab)];
    });
    attempt(current, currentPrefabs, true);
  }
}
