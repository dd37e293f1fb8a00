// A solar system from a scene file. Add a planet in scene.json!
import {
  component,
  createWorld,
  loadScene,
  t,
  Transform2,
} from 'stoa-ecs';
import { play, slider } from 'playground';
import { draw } from './draw.js';

const Body = component('Body', { size: t.f32, colour: t.string });
const Orbit = component('Orbit', { radius: t.f32, angle: t.f32 });
const Rings = component('Rings', { radius: t.f32 });
const Belt = component('Belt', { rocks: t.u16, radius: t.f32 });
const Star = component('Star');
const world = createWorld({
  components: [Body, Orbit, Rings, Belt, Star],
});

// This fetches the scene, and the prefabs that it lists.
world.instantiate(await loadScene('./scene.json'));

// A belt is a recipe for rocks, used once.
for (const belt of world.view(Belt)) {
  const { rocks, radius } = world.get(belt, Belt);
  for (let made = 0; made < rocks; made++) {
    const stray = (world.random() - world.random()) * 26;
    const angle = world.random() * 2 * Math.PI;
    const orbit = Orbit({ radius: radius + stray, angle });
    world.setParent(world.spawn(Transform2, orbit), belt);
  }
  world.remove(belt, Belt);
}

// Each body circles its parent. The hierarchy does the rest.
const orbit = world.kernel({
  each: { orbit: Orbit, local: Transform2 },
  params: { dt: t.f32 },
  code: ({ orbit, local, dt }) => {
    orbit.angle += (dt * 60) / Math.max(orbit.radius, 20);
    local.position.x = Math.cos(orbit.angle) * orbit.radius;
    local.position.y = Math.sin(orbit.angle) * orbit.radius;
  },
});

const speed = slider('Speed', 0, 5, 1);
const tilt = slider('Tilt', 0.15, 1, 0.6);

world.system({
  name: 'orbit',
  run: ({ dt }) => orbit.run({ dt: dt * speed.value }),
});

play(world, () => draw(world, tilt.value));
