// The wrapper's side of a series: see src/world/series.h.
import type { Core } from '../core/core.js';
import * as abi from '../generated/exports.js';
import { stageParts, stageRemoval } from './parts.js';
import type { WorldState } from './state.js';

/** A removal is an edit to the core, but here it must not be taken for adding the bare component. */
const Kind = { None: 0, Spawn: 1, Add: 2, Remove: 3, Despawn: 4 } as const;
const COMMANDS = [0, abi.COMMAND_SPAWN, abi.COMMAND_EDIT, abi.COMMAND_EDIT, abi.COMMAND_DESPAWN];
const MOST_PARTS = 3;
const MOST_SKIPPED = 64;

/**
 * Records repeats of one change in a walk, without calling the core. Each method returns false, or
 * `NONE`, when the change has to go the usual way.
 */
export class Series {
  private readonly core: Core;
  /** Where the series is, as an index of words. */
  private readonly countAt: number;
  private kind: number = Kind.None;
  /** What is being repeated. Parts never change, so the same objects mean the same values. */
  private length = 0;
  private first: unknown = undefined;
  private second: unknown = undefined;
  private third: unknown = undefined;
  /** Copies of what the core has reserved and checked. They hold while the series is open. */
  private limit = 0;
  private entities = 0;
  private records = 0;
  private recordCount = 0;
  private handleBase = NaN;
  private table = 0;
  private links = 0;
  /** Opening costs a call, so after a series that came to nothing some changes do not try. */
  private skipped = 0;
  private toSkip = 0;

  constructor(private readonly state: WorldState) {
    this.core = state.core;
    this.countAt = (state.core.world + abi.WORLD_SERIES_COUNT) >> 2;
  }

  /**
   * Returns the handle. The parts come one by one, so that the caller's array of them need never
   * be allocated.
   */
  spawn(length: number, first?: unknown, second?: unknown, third?: unknown): number {
    const { core } = this;
    let count = core.i32[this.countAt];
    if (!(count < this.limit && this.repeats(Kind.Spawn, length, first, second, third))) {
      if (!this.prepare(Kind.Spawn, 0, length, first, second, third)) return 0;
      count = core.i32[this.countAt];
    }
    core.i32[this.countAt] = count + 1;
    return core.f64[this.entities + count];
  }

  /** True means that the components were absent, and will be added. */
  add(entity: number, length: number, first?: unknown, second?: unknown, third?: unknown): boolean {
    if (this.repeats(Kind.Add, length, first, second, third) && this.list(entity)) return true;
    return this.prepare(Kind.Add, entity, length, first, second, third) && this.list(entity);
  }

  /** True means that the component was held, and will be removed. */
  remove(entity: number, component: unknown): boolean {
    if (this.kind === Kind.Remove && this.first === component && this.list(entity)) return true;
    return this.prepare(Kind.Remove, entity, 1, component) && this.list(entity);
  }

  /** True means that the entity was alive. */
  despawn(entity: number): boolean {
    if (this.kind === Kind.Despawn && this.list(entity)) return true;
    return this.prepare(Kind.Despawn, entity, 0) && this.list(entity);
  }

  private repeats(
    kind: number,
    length: number,
    first: unknown,
    second: unknown,
    third: unknown,
  ): boolean {
    if (this.kind !== kind || this.length !== length || this.first !== first) return false;
    return length < 2 || (this.second === second && this.third === third);
  }

  /** Adds an entity to an open series of edits or despawns, if it qualifies. */
  private list(entity: number): boolean {
    const { i32, f64 } = this.core;
    const count = i32[this.countAt];
    const slot = entity & abi.SLOT_MASK;
    if (!(count < this.limit && slot < this.recordCount)) return false;
    const record = this.records + slot * (abi.RECORD_SIZE >> 2);
    // The flags follow the generation in one word.
    const state = i32[record + (abi.RECORD_GENERATION >> 2)];
    if (state >> 16 !== abi.ENTITY_LIVE) return false;
    if (entity - this.handleBase - slot !== (state & 0xffff) * (abi.SLOT_MASK + 1)) return false;
    let flag = abi.ENTITY_LISTED;
    if (this.kind !== Kind.Despawn) {
      if (i32[record + (abi.RECORD_TABLE >> 2)] !== this.table) return false;
    } else if (this.links !== 0 && i32[this.links + slot * (abi.LINK_SIZE >> 2)] !== 0) {
      return false;
    } else {
      flag = abi.ENTITY_DYING;
    }
    i32[record + (abi.RECORD_GENERATION >> 2)] = state | (flag << 16);
    f64[this.entities + count] = entity;
    i32[this.countAt] = count + 1;
    return true;
  }

  /** Asks the core to extend the series, or to open one, for this change. */
  private prepare(
    kind: number,
    entity: number,
    length: number,
    first?: unknown,
    second?: unknown,
    third?: unknown,
  ): boolean {
    const { core } = this;
    if (!(core.word(core.world + abi.WORLD_HOLDS) > 0) || length > MOST_PARTS) return false;
    const isOpen = core.i32[this.countAt] !== abi.SERIES_CLOSED;
    const continues = isOpen && this.repeats(kind, length, first, second, third);
    if (!continues) this.kind = Kind.None;
    const ready = continues
      ? core.exports.host_extend_series(entity) !== 0
      : this.skipped++ >= this.toSkip &&
        this.open(kind, entity, [first, second, third].slice(0, length));
    // Even a refusal may have moved the buffers.
    this.limit = 0;
    if (!ready) return false;
    this.limit = core.word(core.world + abi.WORLD_SERIES_LIMIT);
    this.entities = core.word(core.world + abi.WORLD_SERIES_ENTITIES) >> 3;
    if (kind === Kind.Spawn) return true;
    const hasLinks = core.word(core.world + abi.WORLD_CHILD_COUNT) > 0;
    this.links = hasLinks
      ? (core.word(core.world + abi.WORLD_LINKS) + abi.LINK_FIRST_CHILD) >> 2
      : 0;
    this.records = core.word(core.world + abi.WORLD_RECORDS) >> 2;
    this.recordCount = core.word(core.world + abi.WORLD_RECORD_COUNT);
    this.handleBase = core.double(core.world + abi.WORLD_HANDLE_BASE);
    const record = this.records + (entity & abi.SLOT_MASK) * (abi.RECORD_SIZE >> 2);
    this.table = core.i32[record + (abi.RECORD_TABLE >> 2)];
    return true;
  }

  private open(kind: number, entity: number, parts: readonly unknown[]): boolean {
    const { core, state } = this;
    // A bundle can be changed between calls.
    if (parts.some((part) => Array.isArray(part))) return false;
    this.skipped = 0;
    state.begin();
    const address =
      kind === Kind.Remove
        ? stageRemoval(core, state.registry.resolve(parts[0]).id)
        : stageParts(state, parts);
    const opened = core.exports.series_open(COMMANDS[kind], entity, address, parts.length) !== 0;
    const paidOff = opened && core.word(core.world + abi.WORLD_SERIES_LATEST_COUNT) > 1;
    this.toSkip = paidOff ? 0 : Math.min(2 * this.toSkip + 1, MOST_SKIPPED);
    if (opened) {
      this.kind = kind;
      this.length = parts.length;
      [this.first, this.second, this.third] = parts;
    }
    return opened;
  }

  /** Lets go of the parts, which may hold host objects, once the series has closed. */
  forgetIfClosed(): void {
    if (this.core.i32[this.countAt] < abi.SERIES_CLOSED) return;
    this.kind = Kind.None;
    this.first = this.second = this.third = undefined;
  }
}
