// Events with values of their own, sent by one system and read by the next. No peer has events, so
// a game on one of them keeps an array.

import { COUNT, everyday } from '../harness/everyday.js';
import { expectEqual } from '../harness/expect.js';

const damageOf = (index) => (index % 50) + 0.5;

function totalOf(events) {
  let total = 0;
  for (const { damage, left } of events) {
    total += damage + left;
  }
  return total;
}

export default everyday({
  summary: 'Emit an event of two fields, and read it.',
  check(_, { entities, total }) {
    const events = entities.map((_, left) => ({ damage: damageOf(left), left }));
    expectEqual(total, totalOf(events), `the total of ${COUNT} events`);
  },
  peers: {
    bitecs(_, population, over) {
      let events = [];
      const send = over((_, left) => events.push({ damage: damageOf(left), left }));
      return () => {
        events = [];
        send();
        population.total = totalOf(events);
      };
    },
  },
  stoa({ world, components: { Burning } }, population, over) {
    const send = over((_, left) => world.emit(Burning({ damage: damageOf(left), left })));
    world.system({ name: 'send', run: send });
    world.system({ name: 'read', run: () => (population.total = totalOf(world.events(Burning))) });
    return () => world.step(1 / 60);
  },
});
