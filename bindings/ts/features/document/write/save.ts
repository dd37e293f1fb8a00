// Collects the text that the core writes of a world: a save, or a scene.
import { checkBoolean, checkInteger, checkOptions } from '../../../core/arguments.js';
import type { Core } from '../../../core/core.js';
import { decodeText } from '../../../core/text.js';
import { EcsError } from '../../../core/errors.js';
import * as abi from '../../../generated/exports.js';
import type { WorldState } from '../../../state/state.js';
import { listedBytes, sourceOf } from '../read/source.js';
import { Scene } from '../scene.js';

/** The options of `world.save`. */
export interface SaveOptions {
  /** Spaces for each level, up to 10; `true` is 2. Without it the text is one line. */
  indent?: boolean | number;
  /** Leaves out the components that hold host objects instead of failing. */
  skipUnsaveable?: boolean;
}

const USUAL_INDENT = 2;
const HANDLE_SIZE = 8;

function join(pieces: string[]): string {
  try {
    return pieces.join('');
  } catch (cause) {
    throw new EcsError(
      'ECS_LIMIT',
      'The text is longer than a string can be here. Make some components transient.',
      { cause },
    );
  }
}

/** Reads the writer that a call has just opened to its end, and closes it. */
function drain(core: Core): string {
  const writer = core.word(core.result);
  const pieces: string[] = [];
  try {
    for (;;) {
      core.checked.writer_next(writer, core.result);
      const piece = listedBytes(core);
      if (piece.length === 0) return join(pieces);
      pieces.push(decodeText(piece, 0, piece.length));
    }
  } finally {
    core.checked.writer_close(writer);
  }
}

/** See `World.save`. */
export function save({ core }: WorldState, options: SaveOptions): string {
  checkOptions('save', options, ['indent', 'skipUnsaveable']);
  const { indent = false, skipUnsaveable = false } = options;
  const spaces = typeof indent === 'boolean' ? Number(indent) * USUAL_INDENT : indent;
  checkInteger('indent, unless true or false,', spaces, 0, abi.MAX_INDENT);
  checkBoolean('skipUnsaveable', skipUnsaveable);
  core.checked.write_save(spaces, Number(skipUnsaveable), core.result);
  return drain(core);
}

/** See `World.exportScene`. */
export function exportScene(state: WorldState, roots: readonly unknown[]): Scene {
  const { core } = state;
  core.checkOpen();
  state.begin();
  const handles = roots.map((root) => state.existing(root));
  const address = core.scratch.allocate(handles.length * HANDLE_SIZE);
  core.f64.set(handles, address / HANDLE_SIZE);
  core.checked.write_scene(address, handles.length, core.result);
  core.scratch.release();
  return new Scene(sourceOf(drain(core), 'The exported scene'));
}
