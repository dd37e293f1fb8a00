// spawn_despawn through a buffer that is applied afterwards. The peers make their changes at once.

import { everyday } from '../harness/everyday.js';
import { checkBullets, firing, peers, spawnInto } from './spawn_despawn.js';

export default everyday({
  summary: 'Record a despawn and a spawn with two valued components, and apply them.',
  check: checkBullets,
  peers,
  stoa: firing(({ world, components }, clock) => {
    const commands = world.commands();
    return {
      spawn: spawnInto(commands, components, clock),
      despawn: (entity) => commands.despawn(entity),
      flush: () => commands.apply(),
    };
  }),
});
