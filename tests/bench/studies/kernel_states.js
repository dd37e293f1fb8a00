// Units cycle through five states. A squad changes state together, but for a few stragglers.

import { createDice } from '../harness/data.js';
import {
  checkedAgainst,
  columnReader,
  columnsOf,
  entityReader,
  spawnRows,
} from '../harness/kernels.js';
import { worldOptions } from '../harness/pool.js';

const COUNT = 100_000;
const DT = 1 / 60;
const STATE_TICKS = 90;
const WANDER = 0;
const CHASE = 1;
const ORBIT = 2;
const FLEE = 3;
const REST = 4;
const CONSTANTS = { WANDER, CHASE, ORBIT, FLEE, REST, STATE_TICKS };

const code = ({ p, unit, dt, WANDER, CHASE, ORBIT, FLEE, REST, STATE_TICKS }) => {
  switch (unit.state) {
    case WANDER:
      unit.heading += Math.sin(p.x * 0.3 + p.y * 0.2) * dt;
      p.x += Math.cos(unit.heading) * 4 * dt;
      p.y += Math.sin(unit.heading) * 4 * dt;
      break;
    case CHASE:
      unit.heading = Math.atan2(-p.y, -p.x) + 0.3;
      p.x += Math.cos(unit.heading) * 6 * dt;
      p.y += Math.sin(unit.heading) * 6 * dt;
      break;
    case ORBIT: {
      const radius = Math.sqrt(p.x * p.x + p.y * p.y);
      const angle = Math.atan2(p.y, p.x) + (8 * dt) / (radius + 1);
      p.x = Math.cos(angle) * radius;
      p.y = Math.sin(angle) * radius;
      break;
    }
    case FLEE: {
      const distance = Math.sqrt(p.x * p.x + p.y * p.y) + 1;
      const fear = Math.exp(distance * -0.01) * Math.log(2 + unit.energy);
      p.x += (p.x / distance) * fear * 12 * dt;
      p.y += (p.y / distance) * fear * 12 * dt;
      unit.energy *= Math.exp(-fear * dt);
      break;
    }
    case REST:
      unit.energy += Math.exp(-unit.energy) * Math.log(3 + Math.abs(p.x)) * dt;
      unit.heading += Math.sin(unit.energy * 5) * dt;
      break;
  }
  unit.ticks--;
  if (unit.ticks === 0) {
    unit.state = unit.state === REST ? WANDER : unit.state + 1;
    unit.ticks = STATE_TICKS;
  }
};

const advance = (row) => code({ ...CONSTANTS, p: row, unit: row, dt: DT });

function createRows() {
  const between = createDice();
  const drawPhase = () => ({
    state: Math.floor(between(0, 5)),
    ticks: 1 + Math.floor(between(0, STATE_TICKS)),
  });
  const rows = [];
  while (rows.length < COUNT) {
    const squad = drawPhase();
    for (let left = between(20, 200); left > 0 && rows.length < COUNT; left--) {
      rows.push({
        x: between(-100, 100),
        y: between(-100, 100),
        heading: between(-3, 3),
        energy: between(0.5, 2),
        ...(between(0, 1) < 0.02 ? drawPhase() : squad),
      });
    }
  }
  return rows;
}

function behave({ x, y, heading, energy, state, ticks }, dt) {
  for (let row = 0, count = x.length; row < count; row++) {
    const px = x[row];
    const py = y[row];
    const current = state[row];
    switch (current) {
      case WANDER: {
        const angle = (heading[row] += Math.sin(px * 0.3 + py * 0.2) * dt);
        x[row] = px + Math.cos(angle) * 4 * dt;
        y[row] = py + Math.sin(angle) * 4 * dt;
        break;
      }
      case CHASE: {
        const angle = (heading[row] = Math.atan2(-py, -px) + 0.3);
        x[row] = px + Math.cos(angle) * 6 * dt;
        y[row] = py + Math.sin(angle) * 6 * dt;
        break;
      }
      case ORBIT: {
        const radius = Math.sqrt(px * px + py * py);
        const angle = Math.atan2(py, px) + (8 * dt) / (radius + 1);
        x[row] = Math.cos(angle) * radius;
        y[row] = Math.sin(angle) * radius;
        break;
      }
      case FLEE: {
        const distance = Math.sqrt(px * px + py * py) + 1;
        const held = energy[row];
        const effort = Math.exp(distance * -0.01) * Math.log(2 + held) * dt;
        const growth = 1 + (12 * effort) / distance;
        x[row] = px * growth;
        y[row] = py * growth;
        energy[row] = held * Math.exp(-effort);
        break;
      }
      case REST: {
        const held = energy[row];
        const gained = held + Math.exp(-held) * Math.log(3 + Math.abs(px)) * dt;
        energy[row] = gained;
        heading[row] += Math.sin(gained * 5) * dt;
        break;
      }
    }
    if (--ticks[row] === 0) {
      state[row] = current === REST ? WANDER : current + 1;
      ticks[row] = STATE_TICKS;
    }
  }
}

export default {
  summary: '100,000 entities switch over five costly states, which neighbours mostly share.',
  unit: 'time',
  browser: true,
  variants: {
    arrays() {
      const columns = columnsOf(createRows(), { state: Uint8Array, ticks: Int32Array });
      return checkedAgainst(advance, () => behave(columns, DT), columnReader(columns));
    },
    async stoa() {
      const library = await import('stoa-ecs');
      const { component, createWorld, t } = library;
      const Position = component('Position', { x: t.f32, y: t.f32 });
      const Unit = component('Unit', { heading: t.f32, energy: t.f32, state: t.u8, ticks: t.i32 });
      const world = createWorld(worldOptions);
      const entities = spawnRows(library, world, createRows(), ({ x, y, ...unit }) => [
        Position({ x, y }),
        Unit(unit),
      ]);
      const kernel = world.kernel({
        each: { p: Position, unit: Unit },
        params: { dt: t.f32 },
        use: CONSTANTS,
        code,
      });
      const readRows = entityReader(world, entities, [Position, Unit]);
      return checkedAgainst(advance, () => kernel.run({ dt: DT }), readRows);
    },
  },
};
