// Three kernels of enemies.js again, as JavaScript over the columns.
import { having, read } from 'stoa-ecs';
import { Dead, Enemy, Flow, Position, Status } from './components.js';
import { Velocity, Walls } from './components.js';
import { DT, SIZE, TILES } from './rules.js';

const tileAt = (x, y) => (y >> 1) * TILES + (x >> 1);
const cellAt = (x, y) => (y | 0) * SIZE + (x | 0);

/** The enemies' places, sorted by cell. A cell is as wide as a push reaches. */
class Grid {
  starts = new Uint32Array(SIZE * SIZE + 1);
  xs = new Float32Array(0);
  ys = new Float32Array(0);

  fill(view) {
    if (this.xs.length < view.count) {
      this.xs = new Float32Array(view.count * 2);
      this.ys = new Float32Array(view.count * 2);
    }
    const { starts, xs, ys } = this;
    starts.fill(0);
    view.chunks(({ count }, { x, y }) => {
      for (let i = 0; i < count; i++) starts[cellAt(x[i], y[i])]++;
    });
    for (let cell = 1; cell < starts.length; cell++) {
      starts[cell] += starts[cell - 1];
    }
    view.chunks(({ count }, { x, y }) => {
      for (let i = 0; i < count; i++) {
        const place = --starts[cellAt(x[i], y[i])];
        xs[place] = x[i];
        ys[place] = y[i];
      }
    });
  }
}

function steerChunk(count, p, v, enemy, status, flow, grid) {
  const { starts, xs, ys } = grid;
  for (let i = 0; i < count; i++) {
    const ownX = p.x[i];
    const ownY = p.y[i];
    let x = flow.x[tileAt(ownX, ownY)];
    let y = flow.y[tileAt(ownX, ownY)];
    for (let row = -1; row <= 1; row++) {
      const middle = cellAt(ownX, ownY) + row * SIZE;
      const end = starts[middle + 2];
      for (let other = starts[middle - 1]; other < end; other++) {
        const dx = xs[other] - ownX;
        const dy = ys[other] - ownY;
        const distanceSquared = dx * dx + dy * dy;
        if (distanceSquared > 1) continue;
        const push = (2 * (1 - distanceSquared)) / (distanceSquared + 0.1);
        x -= dx * push;
        y -= dy * push;
      }
    }
    const speed = enemy.speed[i] * (status.slowed[i] > 0 ? 0.4 : 1);
    const scale = speed / Math.max(Math.sqrt(x * x + y * y), 1);
    v.x[i] += (x * scale - v.x[i]) * 0.2;
    v.y[i] += (y * scale - v.y[i]) * 0.2;
  }
}

function walkChunk(count, p, v, walls) {
  for (let i = 0; i < count; i++) {
    // Rounded first: storing a place just short of a wall can put it inside.
    const x = Math.fround(p.x[i] + v.x[i] * DT);
    const y = Math.fround(p.y[i] + v.y[i] * DT);
    if (!walls[tileAt(x, p.y[i])]) p.x[i] = x;
    if (!walls[tileAt(p.x[i], y)]) p.y[i] = y;
  }
}

export function enemyLoops(world) {
  const grid = new Grid();
  const steered = world.view(
    read(Position),
    Velocity,
    read(Enemy),
    read(Status),
  );
  const walkers = world.view(Position, read(Velocity), having(Enemy));
  const sufferers = world.view(Enemy, Status);
  return {
    steer() {
      grid.fill(steered);
      world.withResource(read(Flow), (flow) => {
        steered.chunks(({ count }, p, v, enemy, status) => {
          steerChunk(count, p, v, enemy, status, flow, grid);
        });
      });
    },
    walk() {
      world.withResource(read(Walls), ({ tiles }) => {
        walkers.chunks(({ count }, p, v) => walkChunk(count, p, v, tiles));
      });
    },
    suffer() {
      sufferers.chunks(({ count, entities }, { health }, status) => {
        const { burning, slowed } = status;
        for (let i = 0; i < count; i++) {
          if (burning[i] > 0) {
            burning[i]--;
            health[i] -= 0.05;
          }
          if (slowed[i] > 0) slowed[i]--;
          if (health[i] <= 0) world.add(entities[i], Dead);
        }
      });
    },
  };
}
