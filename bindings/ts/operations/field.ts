// Random access to one field of any entity.
import type { Core } from '../core/core.js';
import { describe, EcsError, wrongArgument } from '../core/errors.js';
import type { Codec } from '../schema/codec.js';
import type { EntityRef } from '../schema/inference.js';
import { Mode, normalize } from '../schema/normalize.js';
import type { Binding } from '../schema/registry.js';
import { childPlaces, isNumeric, type Place, rootPlaces } from '../schema/place.js';
import { requirePart, update } from './entities.js';
import type { WorldState } from '../state/state.js';

/** Checked access to one field of any entity. For numbers it allocates nothing. */
export interface Field<Value, Input = Value> {
  /** Reads the field. A dead entity is `ECS_DEAD_ENTITY`; one without it, `ECS_MISSING`. */
  get(entity: EntityRef): Value;
  /** Writes the field, with the same checks. A number converts as in a typed array. */
  set(entity: EntityRef, value: Input): void;
}

function findPlace(binding: Binding, path: unknown): Place {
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

  get(entity: EntityRef): unknown {
    return requirePart(this.state, entity, this.binding, this.codec, this.place.packedOffset);
  }

  set(entity: EntityRef, value: unknown): void {
    const { binding, codec, place } = this;
    const data = isNumeric(codec.kind)
      ? toNumber(value, place.path)
      : normalize(codec.node, value, Mode.Part, place.path, binding.definition.name);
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
  private readonly core: Core = this.state.core;
  private readonly slot: number = this.core.result >> 3;
  private readonly id: number = this.binding.id;
  private readonly leaf: number = this.place.leaf;
  private readonly offset: number = this.place.offset;
  private readonly kind: number = this.codec.kind;

  override get(entity: EntityRef): number {
    const { core, slot } = this;
    const { f64 } = core;
    f64[slot] = typeof entity === 'number' ? entity : 0;
    const isRead = core.exports.host_read_number(this.id, this.leaf, this.offset, this.kind);
    // Both branches must be numbers as far as the engine can tell, or both allocate.
    return isRead ? f64[slot + 1] : Number(super.get(entity));
  }

  override set(entity: EntityRef, value: unknown): void {
    const { core, slot } = this;
    const number = typeof value === 'number' ? value : toNumber(value, this.place.path);
    const { f64 } = core;
    f64[slot] = typeof entity === 'number' ? entity : 0;
    f64[slot + 1] = number;
    if (!core.exports.host_write_number(this.id, this.leaf, this.offset, this.kind)) {
      super.set(entity, number);
    }
  }
}

/** The fields of one world, each made once. */
export class Fields {
  private readonly made: Map<unknown, Field<unknown>>[] = [];

  constructor(private readonly state: WorldState) {}

  /** See `World.field`. */
  find(component: unknown, path: unknown): Field<unknown> {
    const { state } = this;
    state.core.checkOpen();
    const binding = state.beginWith(component);
    const byPath = (this.made[binding.id] ??= new Map());
    let field = byPath.get(path);
    if (field === undefined) {
      const place = findPlace(binding, path);
      field = new (isNumeric(place.codec.kind) ? NumberField : AnyField)(state, binding, place);
      byPath.set(path, field);
    }
    return field;
  }
}
