// Writing to entities that are known by a string, as a server's updates name them. No peer has keys,
// so each looks the handle up in a Map.

import { times } from '../harness/data.js';
import { COUNT, everyday, stepOf } from '../harness/everyday.js';
import { expectFields } from '../harness/expect.js';

const keys = times(COUNT, (index) => `player-${index}`);
const xOf = (index, step) => index + (step % 64) + 0.5;

/** `build(store, handles)` gives `set(key, x, y)`; `handles` maps each key to an entity. */
function setting(build) {
  return (store, population, over) => {
    const clock = { step: 0 };
    const handles = new Map(keys.map((key, index) => [key, population.entities[index]]));
    const set = build(store, handles);
    population.handles = handles;
    const setAll = over((_, index) => set(keys[index], xOf(index, clock.step), index));
    return stepOf(clock, setAll);
  };
}

export default everyday({
  summary: 'Set a component of the entity that has a key.',
  check(store, { handles }, step) {
    keys.forEach((key, index) => {
      expectFields(store, handles.get(key), 'Position', { x: xOf(index, step), y: index });
    });
  },
  peers: {
    bitecs: setting(({ components: { Position } }, handles) => (key, x, y) => {
      const entity = handles.get(key);
      Position.x[entity] = x;
      Position.y[entity] = y;
    }),
    koota: setting(({ components: { Position } }, handles) => (key, x, y) => {
      handles.get(key).set(Position, { x, y });
    }),
  },
  stoa: setting(({ world }, handles) => {
    const set = (id, x, y) => world.set({ id, components: { Position: { x, y } } });
    for (const key of keys) {
      set(key, 0, 0);
      handles.set(key, world.entityOf(key));
    }
    return set;
  }),
});
