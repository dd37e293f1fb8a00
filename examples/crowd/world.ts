// The world imports nothing of the game, so no edit runs this module again.
import { createWorld } from 'stoa-ecs';

// A frame may fall between a new component and the systems that are made for it.
export const world = createWorld({ onError: ({ system, error }) => console.warn(system, error) });
