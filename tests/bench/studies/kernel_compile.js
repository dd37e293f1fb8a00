// Making a long kernel. Its first run counts too, since an engine may compile only then.

import { createDice, times } from '../harness/data.js';
import { checkedAgainst, entityReader, spawnRows } from '../harness/kernels.js';
import { createLevel, levelScope, openPlace, setLevel, TILES } from '../harness/level.js';

const COUNT = 37;
const DT = 1 / 60;

const code = ({ p, v, guard, dt, Beacon, Walls, FlowX, FlowY, TILES, SPEED, at, resource }) => {
  const tileAt = (x, y) => (y >> 1) * TILES + (x >> 1);
  const isWall = (x, y) => resource(Walls).tiles[tileAt(x, y)] !== 0;
  const lengthOf = ({ x, y }) => Math.sqrt(x * x + y * y);
  const scaled = ({ x, y }, factor) => ({ x: x * factor, y: y * factor });
  const added = (left, right) => ({ x: left.x + right.x, y: left.y + right.y });
  function limited(vector, most) {
    const length = lengthOf(vector);
    return length > most ? scaled(vector, most / length) : vector;
  }
  function flowAt(x, y) {
    const tile = tileAt(x, y);
    return { x: resource(FlowX).tiles[tile], y: resource(FlowY).tiles[tile] };
  }
  function clearSteps(stride, most) {
    let steps = 0;
    while (steps < most) {
      if (isWall(p.x + stride.x * (steps + 1), p.y + stride.y * (steps + 1))) break;
      steps++;
    }
    return steps;
  }

  let push = { x: 0, y: 0 };
  for (let row = -1; row <= 1; row++) {
    for (let column = -1; column <= 1; column++) {
      if (row === 0 && column === 0) continue;
      if (isWall(p.x + column * 2, p.y + row * 2)) {
        push = added(push, { x: -column, y: -row });
      }
    }
  }

  const beacon = at(guard.beacon, Beacon);
  let towards = { x: 0, y: 0 };
  let sees = false;
  if (beacon) {
    towards = { x: beacon.x - p.x, y: beacon.y - p.y };
    sees = clearSteps(limited(towards, 2), 12) === 12;
  }

  let wish = flowAt(p.x, p.y);
  switch (guard.state) {
    case 0:
      guard.alarm = Math.max(guard.alarm - dt, 0);
      if (sees) guard.state = 1;
      break;
    case 1:
      wish = limited(towards, 1);
      guard.alarm += dt;
      if (!sees) guard.state = 2;
      else if (guard.alarm > 1) guard.state = 3;
      break;
    case 2: {
      let best = -1;
      for (let turn = 0; turn < 8; turn++) {
        const angle = guard.heading + turn * 0.7;
        const stride = { x: Math.cos(angle), y: Math.sin(angle) };
        const room = clearSteps(stride, 6);
        if (room > best) {
          best = room;
          wish = stride;
        }
      }
      guard.stamina -= dt;
      if (guard.stamina < 0.5) guard.state = 0;
      break;
    }
    default:
      wish = scaled(limited(towards, 1), -Math.exp(-guard.alarm));
      guard.alarm -= 2 * dt;
      if (guard.alarm < 0.2) guard.state = 0;
  }

  const pace = SPEED * (0.5 + Math.min(guard.stamina, 1));
  const wanted = scaled(added(wish, limited(push, 0.5)), pace);
  const force = limited({ x: wanted.x - v.dx, y: wanted.y - v.dy }, 30);
  v.dx += force.x * dt;
  v.dy += force.y * dt;

  for (let part = 0; part < 4; part++) {
    const x = p.x + (v.dx * dt) / 4;
    if (isWall(x, p.y)) v.dx *= -0.5;
    else p.x = x;
    const y = p.y + (v.dy * dt) / 4;
    if (isWall(p.x, y)) v.dy *= -0.5;
    else p.y = y;
  }

  const speed = lengthOf({ x: v.dx, y: v.dy });
  if (speed > 0.1) {
    guard.heading = Math.atan2(v.dy, v.dx);
  }
  if (guard.state === 0) {
    guard.stamina += (2 - guard.stamina) * dt;
  } else {
    guard.stamina = Math.max(guard.stamina - speed * 0.01 * dt, 0);
  }
};

export default {
  summary: 'Compile a kernel of 100 lines with loops, functions and lookups, and run it once.',
  unit: 'time',
  browser: true,
  variants: {
    async stoa() {
      const library = await import('stoa-ecs');
      const { component, createWorld, t } = library;
      const Position = component('Position', { x: t.f32, y: t.f32 });
      const Velocity = component('Velocity', { dx: t.f32, dy: t.f32 });
      const Beacon = component('Beacon', { x: t.f32, y: t.f32 });
      const Guard = component('Guard', {
        beacon: t.entity,
        state: t.i32,
        heading: t.f32,
        alarm: t.f32,
        stamina: t.f32(1),
      });
      const world = createWorld();
      const level = createLevel();
      const grids = setLevel(library, world, level);
      const between = createDice();
      const places = times(COUNT, () => openPlace(level, between));
      const entities = spawnRows(library, world, places, (place) => [
        Position(place),
        Velocity({ dx: between(-4, 4), dy: between(-4, 4) }),
        Guard({
          beacon: world.spawn(Beacon(openPlace(level, between))),
          state: Math.floor(between(0, 4)),
        }),
      ]);

      // An engine keeps the machine code of a module that it has seen, so each must differ.
      let speed = 4;
      function step() {
        speed += 2 ** -12;
        const kernel = world.kernel({
          each: { p: Position, v: Velocity, guard: Guard },
          params: { dt: t.f32 },
          use: { ...grids, Beacon, TILES, SPEED: speed },
          code,
        });
        kernel.run({ dt: DT });
        kernel.dispose();
      }
      const at = (entity, wanted) => world.get(entity, wanted);
      const scope = { ...levelScope(level), Beacon, TILES, dt: DT, at };
      const advance = (row) => code({ ...scope, p: row, v: row, guard: row, SPEED: speed });
      return checkedAgainst(
        advance,
        step,
        entityReader(world, entities, [Position, Velocity, Guard]),
      );
    },
  },
};
