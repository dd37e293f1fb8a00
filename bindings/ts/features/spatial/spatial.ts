// Spatial indexes: queries from JavaScript.
import type { Core } from '../../core/core.js';
import { DISPOSE } from '../../core/dispose.js';
import { EcsError, wrongArgument } from '../../core/errors.js';
import { checkCount, checkExact } from '../../core/extra-arguments.js';
import type { Entity } from '../../schema/inference.js';
import { NONE, type WorldState } from '../../state/state.js';
import { type Point, type SpatialOptions, stageSpatialOptions } from './options.js';

/** Made apart from the index, so that the closure does not keep it from being collected. */
function destroyer(core: Core, address: number): () => void {
  return () => core.exports.spatial_destroy(address);
}

/** The numbers that a point is staged as. */
const POINT_SIZE = 3;

function checkRadius(name: string, radius: unknown): void {
  if (typeof radius !== 'number') throw wrongArgument(name, 'a number', radius);
}

/** Finds the entities near a point. It is current whenever it is asked. See `world.spatial`. */
export class SpatialIndex<Each = unknown> {
  /** The components that a kernel finds on a neighbour. It is there for the types alone. */
  declare readonly each?: Each;
  readonly #state: WorldState;
  readonly #hasDepth: boolean;
  /** The `stoa_spatial`, or 0 once it is disposed. */
  #address: number;

  /** @internal */
  constructor(state: WorldState, address: number) {
    this.#state = state;
    this.#address = address;
    this.#hasDepth = state.core.exports.spatial_dimensions(address) === POINT_SIZE;
    state.finalizer.register(this, destroyer(state.core, address), this);
  }

  /** @internal Vue wraps no object that has a tag in a proxy. */
  get [Symbol.toStringTag](): string {
    return 'SpatialIndex';
  }

  /** The members at most `radius` from a point, each once. */
  within(point: Point, radius: number): Entity[] {
    if (arguments.length > 2) checkCount(arguments, 2, 'within(point, radius)');
    checkRadius('The radius of within', radius);
    const { core } = this.#state;
    const place = this.#stage(this.#read(point));
    while (core.retries(core.exports.spatial_within(this.#address, place, radius, core.result)));
    return core.handles();
  }

  /** The members in a box, its faces included. */
  inBox(min: Point, max: Point): Entity[] {
    if (arguments.length > 2) checkCount(arguments, 2, 'inBox(min, max)');
    const { core } = this.#state;
    const least = this.#stage([...this.#read(min), ...this.#read(max)]);
    core.checked.spatial_in_box(this.#address, least, least + 8 * POINT_SIZE, core.result);
    return core.handles();
  }

  /** The nearest member, if one is at most `max` away. Of two equally near, the lower slot wins. */
  nearest(point: Point, max: number = Infinity): Entity | undefined {
    if (arguments.length > 2) checkExact(arguments, 2, 'nearest(point, max)');
    checkRadius('The max of nearest', max);
    const { core } = this.#state;
    const place = this.#stage(this.#read(point));
    while (core.retries(core.exports.spatial_nearest(this.#address, place, max, core.result)));
    const entity = core.double(core.result);
    return entity === NONE ? undefined : entity;
  }

  /** Frees the index now, without waiting for it to be collected. Twice is safe. */
  dispose(): void {
    const { core, finalizer } = this.#state;
    if (!core.disposed) core.exports.spatial_destroy(this.#address);
    finalizer.unregister(this);
    this.#address = 0;
  }

  /** Lets `using` dispose of the index. */
  [DISPOSE](): void {
    this.dispose();
  }

  /**
   * The `stoa_spatial`, or 0 if it belongs to another world.
   * @internal
   */
  static addressIn(index: SpatialIndex, state: WorldState): number {
    index.#state.core.checkOpen();
    if (index.#address === 0) {
      throw new EcsError('ECS_STATE', 'This spatial index has been disposed. Create a new one.');
    }
    return state === index.#state ? index.#address : 0;
  }

  /** A getter could do anything, so a point is read before anything is staged. */
  #read(point: unknown): number[] {
    if (typeof point === 'object' && point !== null) {
      const { x, y } = point as Point;
      const z = this.#hasDepth ? (point as Point).z : 0;
      if (typeof x === 'number' && typeof y === 'number' && typeof z === 'number') return [x, y, z];
    }
    throw wrongArgument('A point', `numbers as in { x, y${this.#hasDepth ? ', z' : ''} }`, point);
  }

  #stage(numbers: number[]): number {
    const { core } = this.#state;
    SpatialIndex.addressIn(this, this.#state);
    core.scratch.begin();
    const address = core.scratch.allocate(8 * numbers.length);
    for (let at = 0; at < numbers.length; at++) core.f64[(address >> 3) + at] = numbers[at];
    return address;
  }
}

/** Makes an index in a world. */
export function createSpatialIndex<Each>(state: WorldState, options: unknown): SpatialIndex<Each> {
  const { core } = state;
  core.checked.spatial_create(stageSpatialOptions(state, options as SpatialOptions), core.result);
  const address = core.word(core.result);
  core.scratch.release();
  return new SpatialIndex(state, address);
}
