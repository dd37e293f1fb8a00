// Random access to one field of any entity.
import type { Core } from '../core/core.js';
import { describe, EcsError, wrongArgument } from '../core/errors.js';
import { checkExact } from '../core/extra-arguments.js';
import * as abi from '../generated/exports.js';
import type { Codec } from '../schema/codec.js';
import type { EntityRef } from '../schema/inference.js';
import { Mode, normalize } from '../schema/normalize.js';
import { type Binding, checkCurrent } from '../schema/registry.js';
import { isNumeric } from '../schema/numbers.js';
import { childPlaces, type Place, rootPlaces } from '../schema/place.js';
import { requirePart, update } from './entities.js';
import type { WorldState } from '../state/state.js';

/** Checked access to one field of any entity. For numbers it allocates nothing. */
export interface Field<Value, Input = Value> {
  /** Reads the field. A dead entity is `ECS_DEAD_ENTITY`; one without it, `ECS_MISSING`. */
  get(entity: EntityRef): Value;
  /** Writes the field, with the same checks. A number converts as in a typed array. */
  set(entity: EntityRef, value: Input): void;
}

const SET_FORM = 'set(entity, value)';

/** The field at a path, such as `position.x` or `matrix.12`. */
export function findPlace(binding: Binding, path: unknown): Place {
  if (typeof path !== 'string') throw wrongArgument('The path of a field', 'a string', path);
  const { name } = binding.definition;
  let places = rootPlaces(binding);
  let rest = path.replaceAll(/\[(\d+)\]/g, '.$1');
  for (;;) {
    const whole = places.find((place) => place.name === rest);
    if (whole) return whole;
    const step = places.find((place) => rest.startsWith(`${place.name}.`));
    if (!step) {
      const known = places.slice(0, 16).map((place) => place.name);
      throw new EcsError(
        'ECS_SHAPE',
        `${name} has no field ${describe(path)}. There it has: ${known.join(', ') || 'none'}.`,
        { component: name, path: `${name}.${path}` },
      );
    }
    rest = rest.slice(step.name.length + 1);
    places = childPlaces(step);
  }
}

/** Goes through the core for each access, which suits any type. */
class AnyField implements Field<unknown> {
  protected readonly codec: Codec;

  constructor(
    protected readonly state: WorldState,
    protected readonly binding: Binding,
    protected readonly place: Place,
  ) {
    this.codec = place.codec;
  }

  /** @internal Vue wraps no object that has a tag in a proxy. */
  get [Symbol.toStringTag](): string {
    return 'Field';
  }

  get(entity: EntityRef): unknown {
    checkCurrent(this.binding);
    return requirePart(this.state, entity, this.binding, this.codec, this.place.packedOffset);
  }

  set(entity: EntityRef, value: unknown): void {
    if (arguments.length > 2) checkExact(arguments, 2, SET_FORM);
    const { binding, codec, place } = this;
    const data = isNumeric(codec.kind)
      ? toNumber(value, place.path)
      : normalize(codec.node, value, Mode.Part, place.path, binding.definition.name);
    checkCurrent(binding);
    update(this.state, entity, binding, codec, place.packedOffset, data);
  }
}

function toNumber(value: unknown, path: string): number {
  try {
    if (typeof value !== 'bigint') return Number(value);
  } catch {
    // A symbol, or an object that has no primitive value.
  }
  throw wrongArgument(path, 'a number', value);
}

/**
 * Takes the core's shortcut. The handle and the number pass through memory, and the methods are
 * small enough to inline, so that neither is ever allocated.
 */
class NumberField extends AnyField {
  protected readonly core: Core = this.state.core;
  private readonly slot: number = this.core.result >> 3;
  /** Once its binding is outdated, one that no table holds, so that the shortcut fails. */
  id: number = this.binding.id;
  private readonly leaf: number = this.place.leaf;
  private readonly offset: number = this.place.offset;
  protected readonly kind: number = this.codec.kind;

  override get(entity: EntityRef): number {
    const { core, slot } = this;
    const { f64 } = core;
    f64[slot] = typeof entity === 'number' ? entity : 0;
    const isRead = core.exports.host_read_number(this.id, this.leaf, this.offset, this.kind);
    // Both branches must be numbers as far as the engine can tell, or both allocate.
    return isRead ? f64[slot + 1] : Number(super.get(entity));
  }

  override set(entity: EntityRef, value: unknown): void {
    if (arguments.length > 2) checkExact(arguments, 2, SET_FORM);
    const { core, slot } = this;
    const number = typeof value === 'number' ? value : toNumber(value, this.place.path);
    const { f64 } = core;
    f64[slot] = typeof entity === 'number' ? entity : 0;
    f64[slot + 1] = number;
    if (!core.exports.host_write_number(this.id, this.leaf, this.offset, this.kind)) {
      super.set(entity, number);
    } else if (core.scratch.chores !== 0) {
      this.state.stores.touch();
    }
  }
}

/**
 * Reads the commonest types with no call, from tables that the core has let it read. It refuses
 * nothing: unless the slot's record gives back this very handle, the core is asked.
 */
class DirectField extends NumberField {
  private readonly stride: number = this.place.stride;
  /** What the rest is remembered under. */
  private layoutVersion = -1;
  private restriction = 0;
  /** An index of words, of which a record is two. */
  private records = 0;
  private recordCount = 0;
  private handleBase = NaN;
  /** By table id: the address of the field in row 0, or 0. */
  private columns = new Int32Array(0);

  override get(entity: EntityRef): number {
    const { core, columns } = this;
    const { i32, world } = core;
    const slot = typeof entity === 'number' ? entity & abi.SLOT_MASK : abi.SLOT_MASK + 1;
    if (
      slot < this.recordCount &&
      i32[(world + abi.WORLD_LAYOUT_VERSION) >> 2] === this.layoutVersion &&
      i32[(world + abi.WORLD_RESTRICTION) >> 2] === this.restriction
    ) {
      const low = i32[this.records + 2 * slot];
      const high = i32[this.records + 2 * slot + 1];
      const id = (high >> abi.RECORD_TABLE_SHIFT) & abi.RECORD_TABLE_MASK;
      const first = id < columns.length ? columns[id] : 0;
      const generation = ((low >>> abi.SLOT_BITS) | (high << (32 - abi.SLOT_BITS))) & 0xffff;
      if (first !== 0 && entity === this.handleBase + generation * (abi.SLOT_MASK + 1) + slot) {
        const cell = first + (low & abi.SLOT_MASK) * this.stride;
        if (this.kind === abi.KIND_F32) return core.f32[cell >> 2];
        return this.kind === abi.KIND_F64 ? core.f64[cell >> 3] : i32[cell >> 2];
      }
    }
    return Number(this.#readAndLearn(entity));
  }

  /** The core has allowed this read if it returns, so its table may be read directly from now on. */
  #readAndLearn(entity: EntityRef): number {
    const value = super.get(entity);
    if (typeof entity !== 'number') return value;
    const { core, place } = this;
    const layoutVersion = core.word(core.world + abi.WORLD_LAYOUT_VERSION);
    if (this.layoutVersion !== layoutVersion) this.columns = new Int32Array(0);
    this.layoutVersion = layoutVersion;
    this.restriction = core.word(core.world + abi.WORLD_RESTRICTION);
    this.records = core.word(core.world + abi.WORLD_RECORDS) >> 2;
    this.recordCount = core.word(core.world + abi.WORLD_RECORD_COUNT);
    this.handleBase = core.double(core.world + abi.WORLD_HANDLE_BASE);
    const high = core.i32[this.records + 2 * (entity & abi.SLOT_MASK) + 1];
    const id = (high >> abi.RECORD_TABLE_SHIFT) & abi.RECORD_TABLE_MASK;
    const table = core.word(core.word(core.world + abi.WORLD_TABLES) + id * 4);
    if (core.u8[table + abi.TABLE_LENT] !== 0) return value;
    if (id >= this.columns.length) {
      const known = this.columns;
      this.columns = new Int32Array(2 * id);
      this.columns.set(known);
    }
    const holding = core.exports.holding_of(table, this.binding.id);
    this.columns[id] = this.state.tables.columnAddress(holding, place.leaf) + place.offset;
    return value;
  }
}

function classFor(kind: number): typeof AnyField {
  if (kind === abi.KIND_F32 || kind === abi.KIND_F64 || kind === abi.KIND_I32) return DirectField;
  return isNumeric(kind) ? NumberField : AnyField;
}

/** The fields of one world, each made once. */
export class Fields {
  private readonly made: Map<unknown, Field<unknown>>[] = [];

  constructor(private readonly state: WorldState) {}

  /** Stops the fields of a component that has been redefined. */
  outdate({ id }: Binding): void {
    for (const field of this.made[id]?.values() ?? []) {
      if (field instanceof NumberField) field.id = -1;
    }
    this.made[id]?.clear();
  }

  /** See `World.field`. */
  find(component: unknown, path: unknown): Field<unknown> {
    const { state } = this;
    state.core.checkOpen();
    const binding = state.beginWith(component);
    const byPath = (this.made[binding.id] ??= new Map());
    let field = byPath.get(path);
    if (field === undefined) {
      binding.codec.checkSmall(binding.definition.name);
      const place = findPlace(binding, path);
      field = new (classFor(place.codec.kind))(state, binding, place);
      byPath.set(path, field);
    }
    return field;
  }
}
