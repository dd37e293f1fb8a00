// Cursors: objects whose fields read and write the row that a walk is on.
import * as abi from '../generated/exports.js';
import { denormalize } from '../schema/normalize.js';
import type { WorldState } from '../state/state.js';
import {
  type Accessor,
  Lane,
  NO_COLUMN,
  NUMBER_ACCESSORS,
  Position,
  stridedAccessor,
} from './accessors.js';
import {
  checkAssigned,
  convertAssigned,
  type DataBinding,
  hasParts,
  readCell,
  refuseWrite,
  writeCell,
} from './cell.js';
import type { ArrayType } from '../schema/numbers.js';
import { arrayTypeOf, childPlaces, holdsTargets, type Place, rootPlaces } from '../schema/place.js';

/** Which typed array a lane needs from each table. */
export interface LaneSource {
  readonly term: number;
  readonly leaf: number;
  readonly stride: number;
  readonly Type: ArrayType;
}

type Property = { get: () => unknown; set: (value: never) => void };

function isHandle(value: unknown): boolean {
  return Number.isSafeInteger(value) && (value as number) > 0;
}

/** Engines always inline the smallest functions, so the test is not part of the store. */
function numberProperty({ get, set }: Accessor, convert: (value: unknown) => number): Property {
  return { get, set: (value) => set(typeof value === 'number' ? value : convert(value)) };
}

/** One cursor for each data term of a view. Walks that nest each have their own set. */
export class CursorSet {
  readonly position = new Position();
  /** The handles of the table that is being walked. */
  readonly entities = new Lane();
  readonly lanes: Lane[] = [];
  /** Parallel to `lanes`, and the same for every set of a view. */
  readonly sources: LaneSource[] = [];
  readonly cursors: readonly object[];

  constructor(
    private readonly state: WorldState,
    private readonly terms: readonly DataBinding[],
  ) {
    this.cursors = terms.map(({ binding }, term) => this.build(term, rootPlaces(binding), {}));
  }

  /** Makes every field refuse reads and writes, until the next walk. */
  close(): void {
    const { lanes } = this;
    for (let at = 0; at < lanes.length; at++) lanes[at].array = NO_COLUMN;
    this.entities.array = NO_COLUMN;
  }

  private build(term: number, places: readonly Place[], prototype: object): object {
    // Its fields are its own, so that spreading it works. A prototype that no other object shares
    // gives it a shape of its own too, which keeps accessors on the engine's fast path.
    const cursor = Object.create(prototype) as object;
    for (const place of places) {
      const property = this.property(term, place);
      if (this.terms[term].readOnly || holdsTargets(this.terms[term].binding, place)) {
        property.set = () => {
          throw refuseWrite(this.terms[term], place);
        };
      }
      Object.defineProperty(cursor, place.name, { ...property, enumerable: true });
    }
    // A write to a misspelt field then throws, where it would otherwise be lost.
    return Object.preventExtensions(cursor);
  }

  private lane(term: number, { leaf, stride }: Place, Type: ArrayType): Lane {
    const known = this.sources.findIndex(
      (source) => source.term === term && source.leaf === leaf && source.Type === Type,
    );
    if (known >= 0) return this.lanes[known];
    this.sources.push({ term, leaf, stride, Type });
    return this.lanes[this.lanes.push(new Lane()) - 1];
  }

  private property(term: number, place: Place): Property {
    if (hasParts(place)) return this.compound(term, place);
    const { state, position, entities } = this;
    const binding = this.terms[term];
    const { codec } = place;
    const Type = arrayTypeOf(codec);
    if (Type === undefined) {
      return {
        get: () => readCell(state, binding, place, entities.array[position.row]),
        set: (value) => {
          writeCell(state, binding, place, entities.array[position.row], value);
        },
      };
    }
    const lane = this.lane(term, place, Type);
    const direct = place.interleaved ? undefined : NUMBER_ACCESSORS[codec.kind];
    const convert = (value: unknown) => convertAssigned(binding, place, value);
    if (direct) return numberProperty(direct(lane, position), convert);
    const size = Type.BYTES_PER_ELEMENT;
    const { get, set } = stridedAccessor(lane, position, place.stride / size, place.offset / size);
    switch (codec.kind) {
      case abi.KIND_BOOL:
        return { get: () => get() !== 0, set: (value) => set(value ? 1 : 0) };
      case abi.KIND_ENUM:
        return {
          get: () => codec.enumName(get() as number),
          set: (value) => set(checkAssigned(binding, place, value) as number),
        };
      case abi.KIND_ENTITY:
        return {
          get,
          set: (value) => {
            const entity = isHandle(value) ? value : checkAssigned(binding, place, value);
            set(typeof entity === 'string' ? state.keyed(entity) : (entity as number));
          },
        };
      default:
        return numberProperty({ get, set }, convert);
    }
  }

  /** A record or an array is a cursor of its own. Assigning to it writes each of its parts. */
  private compound(term: number, place: Place): Property {
    const places = childPlaces(place);
    const prototype: object =
      place.codec.kind === abi.KIND_ARRAY
        ? (Object.create(Array.prototype, { length: { value: places.length } }) as object)
        : {};
    const cursor = this.build(term, places, prototype);
    return {
      get: () => cursor,
      set: (value) => {
        const data = checkAssigned(this.terms[term], place, value);
        Object.assign(cursor, denormalize(place.codec.node, data));
      },
    };
  }
}
