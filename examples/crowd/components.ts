// All the state of the crowd. Change a field while the page is open, and the rest keep their values.
import { component, relation, t } from 'stoa-ecs';
import { world } from './world.js';

export const Unit = component('Unit', { heading: t.f32, stamina: t.f32(100), isResting: t.bool });
/** Something to be found. Its kind is an entity with a name. */
export const Find = component('Find', { kind: t.entity });
/** From a unit to each kind of thing that it carries. */
export const Carries = relation('Carries', { count: t.u16 });

/** An event. */
export const Reached = component('Reached', { unit: t.entity, find: t.entity });
/** A resource. */
export const Selection = component('Selection', { unit: t.entity });

for (const definition of [Unit, Find, Carries, Reached, Selection]) world.redefine(definition);
