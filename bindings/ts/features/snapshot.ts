// Snapshots, checksums and diffs. An image lives outside the wasm memory, so that one which is
// dropped is simply collected, and none counts towards `maxBytes`.
import { asBytes } from '../core/arguments.js';
import { Core } from '../core/core.js';
import { wrongArgument } from '../core/errors.js';
import * as abi from '../generated/exports.js';
import type { WorldState } from '../state/state.js';

/** Room to spare in a reused buffer, so that a slowly growing world seldom needs another. */
const SPARE = 1.125;

/** The exact state of a world at one moment, from `world.snapshot` and for `world.restore`. */
export class Snapshot {
  /** @internal The world whose components give the image its meaning. */
  state: WorldState;
  /** @internal Not sealed. */
  bytes: Uint8Array = new Uint8Array(0);
  /** @internal The host objects, in the image's order. */
  objects: readonly (object | null)[] = [];

  /** @internal */
  constructor(state: WorldState) {
    this.state = state;
  }

  /** @internal Vue wraps no object that has a tag in a proxy. */
  get [Symbol.toStringTag](): string {
    return 'Snapshot';
  }

  /** The state in a versioned format with an integrity check. Host objects stay behind. */
  toBytes(): Uint8Array {
    const core = this.state.core.disposed ? new Core() : this.state.core;
    core.scratch.begin();
    const address = stageBytes(core, this.bytes);
    core.exports.seal(address, this.bytes.length);
    const sealed = core.u8.slice(address, address + this.bytes.length);
    core.scratch.release();
    return sealed;
  }

  /** What `world.checksum()` was when this was taken. Its world must not be disposed. */
  checksum(): string {
    return checksum(this.state, this);
  }
}

function stageBytes(core: Core, bytes: Uint8Array): number {
  const address = core.scratch.allocate(bytes.length);
  core.u8.set(bytes, address);
  return address;
}

/** Stages a `stoa_image` with room for its bytes, and returns its address. */
function stageRoom(state: WorldState, size: number, objects: readonly (object | null)[]): number {
  const { core } = state;
  core.checkOpen();
  state.begin();
  const image = core.scratch.zeroed(abi.IMAGE_SIZE);
  const refs = core.scratch.allocate(objects.length * 4);
  objects.forEach((object, at) => {
    core.setWord(refs + at * 4, state.objects.stage(object));
  });
  core.setWord(image + abi.IMAGE_OBJECTS + abi.LIST_ITEMS, refs);
  core.setWord(image + abi.IMAGE_OBJECTS + abi.LIST_COUNT, objects.length);
  core.setWord(image + abi.IMAGE_BYTES + abi.LIST_ITEMS, core.scratch.allocate(size));
  core.setWord(image + abi.IMAGE_BYTES + abi.LIST_COUNT, size);
  return image;
}

function stageImage(state: WorldState, bytes: Uint8Array): number {
  const image = stageRoom(state, bytes.length, []);
  bytesAt(state.core, image + abi.IMAGE_BYTES).set(bytes);
  return image;
}

/** The bytes of the `stoa_list` at an address, in place. */
function bytesAt(core: Core, list: number): Uint8Array {
  const start = core.word(list + abi.LIST_ITEMS);
  return core.u8.subarray(start, start + core.word(list + abi.LIST_COUNT));
}

function toBytes(name: string, expected: string, value: unknown): Uint8Array {
  if (ArrayBuffer.isView(value) || value instanceof ArrayBuffer) return asBytes(value);
  throw wrongArgument(name, expected, value);
}

/** See `World.snapshot`. */
export function snapshot(state: WorldState, into: unknown = new Snapshot(state)): Snapshot {
  if (!(into instanceof Snapshot))
    throw wrongArgument('The argument of snapshot', 'a snapshot', into);
  const { core } = state;
  core.checked.snapshot(core.result);
  const image = bytesAt(core, core.result + abi.IMAGE_BYTES);
  let { buffer } = into.bytes;
  if (buffer.byteLength < image.length) {
    buffer = new ArrayBuffer(Math.ceil(image.length * (buffer.byteLength > 0 ? SPARE : 1)));
  }
  into.state = state;
  into.bytes = new Uint8Array(buffer, 0, image.length);
  into.bytes.set(image);
  into.objects = core.ids(core.result + abi.IMAGE_OBJECTS).map((ref) => state.objects.get(ref));
  return into;
}

function finishRestoring(state: WorldState): void {
  state.tables.forget();
  state.finish();
}

/** See `World.restore`. */
export function restore(state: WorldState, source: unknown): void {
  const { core } = state;
  if (source instanceof Snapshot) {
    const image = stageRoom(state, source.bytes.length, source.objects);
    core.source = source.bytes;
    const status = core.exports.host_restore(image);
    core.source = undefined;
    core.check(status);
  } else {
    const bytes = toBytes('The argument of restore', 'a snapshot or its bytes', source);
    core.checked.restore(stageImage(state, bytes), 1);
  }
  finishRestoring(state);
}

/** See `World.checksum`. */
export function checksum(state: WorldState, of?: Snapshot): string {
  const { core } = state;
  core.checked.checksum(of ? stageImage(state, of.bytes) : 0, core.result);
  const hex = (offset: number) =>
    core.u32[(core.result + offset) >> 2].toString(16).padStart(8, '0');
  const text = hex(4) + hex(0);
  core.scratch.release();
  return text;
}

/** See `World.diff`. */
export function diff(state: WorldState, base: unknown): Uint8Array {
  if (!(base instanceof Snapshot)) throw wrongArgument('The argument of diff', 'a snapshot', base);
  const { core } = state;
  core.checked.diff(stageImage(state, base.bytes), core.result);
  const bytes = bytesAt(core, core.result).slice();
  core.scratch.release();
  return bytes;
}

/** See `World.applyDiff`. */
export function applyDiff(state: WorldState, source: unknown): void {
  const { core } = state;
  const bytes = toBytes('The argument of applyDiff', 'the bytes of a diff', source);
  core.checkOpen();
  state.begin();
  core.checked.apply_diff(stageBytes(core, bytes), bytes.length);
  finishRestoring(state);
}
