// Builds and reads a Stoa world, with default options.

import * as library from 'stoa-ecs';

import { mapValues } from '../harness/data.js';
import { worldOptions } from '../harness/pool.js';

export function createStore(schema) {
  const components = mapValues(schema, (fields, name) => {
    const record = mapValues(fields, (type) => library.t[type]);
    return library.component(name, record);
  });
  const world = library.createWorld({ ...worldOptions, components: Object.values(components) });

  return {
    library,
    world,
    components,
    spawn(values) {
      const parts = Object.entries(values).map(([name, fields]) => components[name](fields));
      return world.spawn(...parts);
    },
    despawn: (entity) => world.despawn(entity),
    get: (entity, name) => world.get(entity, components[name]),
    holders: (name) => [...world.view(components[name])],
  };
}
