// The rules. Saving this file swaps each system in its place, and the crowd walks on.
import { having, Name, read, t, Transform } from 'stoa-ecs';
import { Carries, Find, Reached, Selection, Unit } from './components.js';
import { world } from './world.js';

const UNITS = 4000;
const FINDS = 300;
/** From the middle of the field to its edge. */
const REACH = 60;

const anywhere = () => ({
  x: (2 * world.random() - 1) * REACH,
  y: 0,
  z: (2 * world.random() - 1) * REACH,
});

// A startup system that is replaced does not run again.
world.system({
  name: 'populate',
  stage: 'startup',
  replace: true,
  run() {
    const kinds = ['Berries', 'Wood', 'Flint'].map((name) => world.spawn(Name(name)));
    for (let at = 0; at < FINDS; at++) {
      world.spawn(Find({ kind: kinds[at % kinds.length] }), Transform({ position: anywhere() }));
    }
    const units = Array.from({ length: UNITS }, (_, at) =>
      world.spawn(
        Name(`Villager ${at + 1}`),
        Unit({ heading: world.random() * 2 * Math.PI, stamina: 20 + world.random() * 80 }),
        Transform({ position: anywhere() }),
      ),
    );
    world.setResource(Selection({ unit: units[0] }));
  },
});

const walk = world.kernel({
  each: { body: Transform, unit: Unit },
  params: { dt: t.f32 },
  use: { REACH, SPEED: 4 },
  code: ({ body, unit, dt, REACH, SPEED, random, clamp }) => {
    const { position, rotation } = body;
    unit.stamina = clamp(unit.stamina + (unit.isResting ? 25 : -5) * dt, 0, 100);
    unit.isResting = unit.isResting ? unit.stamina < 100 : unit.stamina === 0;
    if (unit.isResting) return;
    unit.heading += (random() - 0.5) * 8 * dt;
    if (Math.max(Math.abs(position.x), Math.abs(position.z)) > REACH) {
      unit.heading = Math.atan2(-position.x, -position.z);
    }
    position.x += Math.sin(unit.heading) * SPEED * dt;
    position.z += Math.cos(unit.heading) * SPEED * dt;
    rotation.y = Math.sin(unit.heading / 2);
    rotation.w = Math.cos(unit.heading / 2);
  },
});
world.system({ name: 'walk', replace: true, run: ({ dt }) => walk.run({ dt }) });

const units = world.spatial({ position: Transform, filter: [having(Unit)], radius: 1 });
const notice = world.kernel({
  each: { body: read(Transform) },
  filter: [having(Find)],
  use: { units, Reached },
  code: ({ body, units, Reached, self, emit }) => {
    const finder = units.nearest(body.position, 0.5);
    if (finder) emit(Reached({ unit: finder.entity, find: self }));
  },
});
world.system({ name: 'notice', replace: true, run: () => notice.run() });

world.system({
  name: 'gather',
  replace: true,
  receives: [Reached],
  run({ receive }) {
    for (const { unit, find } of receive(Reached)) {
      const { kind } = world.require(find, Find);
      const held = world.get(unit, Carries)?.find(({ target }) => target === kind);
      world.add(unit, Carries(kind, { count: (held?.value.count ?? 0) + 1 }));
      world.patch(find, Transform, { position: anywhere() });
    }
  },
});

import.meta.hot?.accept();
