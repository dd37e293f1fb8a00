// The two searches for nearby enemies. Each writes what it finds to a component, for a kernel.
import { having, NONE, read } from 'stoa-ecs';
import { Bullet, Contact, Crowding, Enemy, Position } from './components.js';
import { MAX_ENEMIES, SIZE } from './rules.js';

/** @type {(x: number, y: number) => number} A cell is one unit wide. */
const cellAt = (x, y) => (y | 0) * SIZE + (x | 0);

/** @param {import('stoa-ecs').World} world */
export function createSearches(world) {
  const enemies = world.view(read(Position), having(Enemy));
  const crowd = world.view(read(Position), Crowding);
  const bullets = world.view(read(Position), read(Bullet), Contact);

  // The enemies in order of their cells, and where each cell's begin, so three cells side by side
  // are one range. Every search fills these anew, so a rollback need not restore them.
  const starts = new Int32Array(SIZE * SIZE + 1);
  const enemyX = new Float32Array(MAX_ENEMIES);
  const enemyY = new Float32Array(MAX_ENEMIES);
  const handles = new Float64Array(MAX_ENEMIES);

  function sortByCell() {
    starts.fill(0);
    enemies.chunks(({ count }, { x, y }) => {
      for (let row = 0; row < count; row++) starts[cellAt(x[row], y[row])]++;
    });
    for (let cell = 1; cell < starts.length; cell++) starts[cell] += starts[cell - 1];
    enemies.chunks(({ count, entities }, { x, y }) => {
      for (let row = 0; row < count; row++) {
        const enemy = --starts[cellAt(x[row], y[row])];
        enemyX[enemy] = x[row];
        enemyY[enemy] = y[row];
        handles[enemy] = entities[row];
      }
    });
  }

  /** @type {(x: number, y: number) => number} */
  function enemyTouching(x, y) {
    const cell = cellAt(x, y);
    for (let middle = cell - SIZE; middle <= cell + SIZE; middle += SIZE) {
      for (let enemy = starts[middle - 1]; enemy < starts[middle + 2]; enemy++) {
        const dx = x - enemyX[enemy];
        const dy = y - enemyY[enemy];
        if (dx * dx + dy * dy < 0.25) return handles[enemy];
      }
    }
    return NONE;
  }

  return {
    /** Enemies less than a unit apart push each other away. */
    findCrowding() {
      sortByCell();
      crowd.chunks(({ count }, { x, y }, crowding) => {
        for (let row = 0; row < count; row++) {
          const cell = cellAt(x[row], y[row]);
          let pushX = 0;
          let pushY = 0;
          for (let middle = cell - SIZE; middle <= cell + SIZE; middle += SIZE) {
            for (let other = starts[middle - 1]; other < starts[middle + 2]; other++) {
              const dx = x[row] - enemyX[other];
              const dy = y[row] - enemyY[other];
              const distanceSquared = dx * dx + dy * dy;
              if (distanceSquared >= 1) continue;
              const strength = (1 - distanceSquared) / (distanceSquared + 0.1);
              pushX += dx * strength;
              pushY += dy * strength;
            }
          }
          crowding.x[row] = pushX;
          crowding.y[row] = pushY;
        }
      });
    },

    /** A bullet that has cooled down hits one enemy within half a unit. */
    findContacts() {
      sortByCell();
      bullets.chunks(({ count }, { x, y }, { cooldown }, { enemy }) => {
        for (let row = 0; row < count; row++) {
          enemy[row] = cooldown[row] > 0 ? NONE : enemyTouching(x[row], y[row]);
        }
      });
    },
  };
}
