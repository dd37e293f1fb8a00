// Descriptors for the components that the core gives every world.
import { builtInTypes } from '../generated/built-ins.js';
import { component } from './component.js';
import { t } from './types.js';

const types = builtInTypes({ string: t.string, f32: (initial: number) => t.f32(initial) });

/** A label, which need not be unique. Scenes give one to each entity that they name. */
export const Name = component('stoa/Name', types.Name);

/**
 * A place in 3D, relative to the parent: `position` and `scale` have `x`, `y` and `z`, and
 * `rotation` is a quaternion with `w` too. Identity by default.
 */
export const Transform = component('stoa/Transform', types.Transform);

/**
 * A place in 2D, relative to the parent: `position` and `scale` have `x` and `y`, and `rotation` is
 * an angle in radians. Identity by default.
 */
export const Transform2 = component('stoa/Transform2', types.Transform2);

/**
 * A tag that takes an entity out of play. Views, kernels, indexes, `query` and `first` skip its
 * holders, unless they name it or have the term `includeDisabled()`.
 */
export const Disabled = component('stoa/Disabled', types.Disabled);

/** In the order of their ids. */
export const BUILT_INS = [Name, Transform, Transform2, Disabled] as const;

/** Any of the built-in descriptors. */
export type BuiltIn = (typeof BUILT_INS)[number];
