// A rover in five verbs: query, first, get, set and since. Each
// system declares what it touches, and is refused anything else.
import { component, createWorld, loadScene, t } from 'stoa-ecs';
import { play, pointer } from 'playground';
import { draw } from './draw.js';
import { bearingTo, castRay, clearance, RAYS } from './geometry.js';

const point = { x: t.f64, y: t.f64 };
const world = createWorld({
  components: [
    component('robot/pose', { ...point, heading: t.f64 }),
    component('robot/wheels', { speed: t.f64, turn: t.f64 }),
    component('robot/lidar', t.list(t.f32)),
    component('robot/track', t.list(point)),
    component('robot/goal', { ...point, giveUpAt: t.f64 }),
    component('room/pillar', { ...point, radius: t.f64 }),
    component('room/stop', point),
  ],
});
world.set({
  id: 'rover',
  components: { pose: { x: -380, y: 200, heading: -0.5 }, track: [] },
});
world.instantiate(await loadScene('./scene.json'));

world.system({
  name: 'sense',
  reads: ['pose', 'pillar'],
  writes: ['lidar'],
  run({ ecs }) {
    const pose = ecs.get('rover', 'pose');
    const pillars = ecs.query({ components: ['pillar'] });
    const lidar = RAYS.map((ray) => castRay(pose, ray, pillars));
    ecs.set({ id: 'rover', components: { lidar } });
  },
});

world.system({
  name: 'choose a goal',
  reads: ['pose', 'stop'],
  writes: ['goal'],
  run({ ecs }) {
    const { x, y } = ecs.get('rover', 'pose');
    const distanceTo = (place) => Math.hypot(place.x - x, place.y - y);
    const headFor = (place) => {
      // A place in a pillar or beyond a wall would hold it for ever.
      const giveUpAt = world.time + 4 + distanceTo(place) / 90;
      const goal = { x: place.x, y: place.y, giveUpAt };
      ecs.set({ id: 'rover', components: { goal } });
    };
    if (pointer.down) return headFor(pointer);
    const goal = ecs.first('goal');
    if (goal && distanceTo(goal) > 25 && world.time < goal.giveUpAt)
      return;
    const stops = ecs.query({ components: ['stop'] });
    const next = stops[Math.floor(world.random() * stops.length)];
    headFor(next?.stop ?? { x, y });
  },
});

world.system({
  name: 'steer',
  after: ['sense', 'choose a goal'],
  reads: ['pose', 'lidar', 'goal'],
  writes: ['wheels'],
  run({ ecs }) {
    const pose = ecs.get('rover', 'pose');
    const lidar = ecs.get('rover', 'lidar');
    const goal = ecs.get('rover', 'goal');
    const bearing = bearingTo(pose, goal);
    const distance = Math.hypot(goal.x - pose.x, goal.y - pose.y);
    // The best way is open, leads to the goal, and needs little turning.
    const merit = (way) =>
      Math.min(clearance(lidar, way), distance + 20, 130) / 25 -
      Math.abs(way - bearing) -
      Math.abs(way) * 0.4;
    const best = RAYS.reduce((a, b) => (merit(a) > merit(b) ? a : b));
    const turn = Math.tanh(best * 2) * 4;
    const speed = Math.min(180, (clearance(lidar, 0) - 28) * 4);
    ecs.set({ id: 'rover', components: { wheels: { speed, turn } } });
  },
});

world.system({
  name: 'drive',
  after: ['steer'],
  reads: ['wheels'],
  writes: ['pose'],
  run({ ecs, dt }) {
    const pose = ecs.get('rover', 'pose');
    const { speed, turn } = ecs.get('rover', 'wheels');
    pose.heading += turn * dt;
    pose.x += Math.cos(pose.heading) * speed * dt;
    pose.y += Math.sin(pose.heading) * speed * dt;
    ecs.set({ id: 'rover', components: { pose } });
  },
});

world.system({
  name: 'remember',
  streams: ['pose'],
  writes: ['track'],
  run({ ecs, since }) {
    const track = ecs.get('rover', 'track');
    // Every write since this system last ran: none is missed.
    for (const { value } of since('pose')) {
      const { x, y } = value;
      const last = track.at(-1);
      if (!last || Math.hypot(x - last.x, y - last.y) > 12)
        track.push({ x, y });
    }
    ecs.set({ id: 'rover', components: { track: track.slice(-120) } });
  },
});

play(world, () => draw(world));
