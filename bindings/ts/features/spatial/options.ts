// What a spatial index is made from, and its way into the core.
import { checkArray, checkOptions, checkVector } from '../../core/arguments.js';
import { wrongArgument } from '../../core/errors.js';
import * as abi from '../../generated/exports.js';
import type { AnyComponent } from '../../schema/component.js';
import type { ComponentRef } from '../../schema/names.js';
import { type Filter, resolveTerms, stageTerms } from '../../schema/terms.js';
import type { WorldState } from '../../state/state.js';
import { checkEach, stageEach } from '../each.js';

/** A place in space. Any object with these fields will do. */
export interface Point {
  /** Along the first axis. */
  readonly x: number;
  /** Along the second. */
  readonly y: number;
  /** Needed if the index has three dimensions, and otherwise ignored. */
  readonly z?: number;
}

/** What `world.spatial` takes. */
export interface SpatialOptions<Known extends AnyComponent = AnyComponent, Each = unknown> {
  /** A component with float fields `x`, `y` and perhaps `z`, or `Transform` or `Transform2`. */
  position: ComponentRef<Known>;
  /** Components that members hold, under the names by which a kernel finds them on a neighbour. */
  each?: Each;
  /** Further conditions, such as `having(Bird)`. A bare component must be held. */
  filter?: readonly (ComponentRef<Known> | Filter<ComponentRef<Known>>)[];
  /** The usual distance of a search. Any other works too. */
  radius: number;
  /** Makes space periodic, with this period on each axis that is given. */
  wrap?: Partial<Point>;
}

const AXES = ['x', 'y', 'z'] as const;

function periodOf(wrap: Partial<Point>, axis: keyof Point): number {
  const period = wrap[axis];
  if (period === undefined) return 0;
  // To the core, 0 means an open axis.
  if (typeof period === 'number' && period !== 0) return period;
  throw wrongArgument(`wrap.${axis}`, 'a period above 0', period);
}

/** Checks the shape of the options, stages a `stoa_spatial_options`, and returns its address. */
export function stageSpatialOptions(state: WorldState, options: SpatialOptions): number {
  checkOptions('spatial', options, ['position', 'each', 'filter', 'radius', 'wrap']);
  const { position, each = {}, filter = [], radius, wrap = {} } = options;
  const named = checkEach(each);
  checkArray('filter', filter);
  const conditions = [...filter];
  if (typeof radius !== 'number') throw wrongArgument('radius', 'a number above 0', radius);
  checkVector('wrap', wrap, AXES);
  const periods = AXES.map((axis) => periodOf(wrap, axis));

  const { core } = state;
  core.checkOpen();
  const { id } = state.beginWith(position);
  const address = core.scratch.zeroed(abi.SPATIAL_OPTIONS_SIZE);
  core.setWord(address + abi.SPATIAL_OPTIONS_POSITION, id);
  core.setWord(address + abi.SPATIAL_OPTIONS_EACH, stageEach(state, named));
  core.setWord(address + abi.SPATIAL_OPTIONS_EACH_COUNT, named.length);
  const terms = resolveTerms(state.registry, conditions);
  core.setWord(address + abi.SPATIAL_OPTIONS_FILTER, stageTerms(core, terms));
  core.setWord(address + abi.SPATIAL_OPTIONS_FILTER_COUNT, terms.length);
  core.f64[(address + abi.SPATIAL_OPTIONS_RADIUS) >> 3] = radius;
  core.f64.set(periods, (address + abi.SPATIAL_OPTIONS_WRAP) >> 3);
  return address;
}
