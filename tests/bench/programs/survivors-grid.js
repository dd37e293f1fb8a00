// The search for nearby enemies in the bitECS game: a counting sort into cells one unit wide.

import * as rules from '../../../examples/survivors/rules.js';

const { MAX_ENEMIES, SIZE } = rules;

const starts = new Uint16Array(SIZE * SIZE + 1);
const cellOf = new Uint16Array(MAX_ENEMIES);
const slotOf = new Uint16Array(MAX_ENEMIES);
const entityIn = new Uint16Array(MAX_ENEMIES);
const sortedX = new Float32Array(MAX_ENEMIES);
const sortedY = new Float32Array(MAX_ENEMIES);
const pushX = new Float32Array(MAX_ENEMIES);
const pushY = new Float32Array(MAX_ENEMIES);

/** A slot is a place in the order of cells. `slotOf` goes by an enemy's index in its pool. */
export const grid = { slotOf, entityIn, pushX, pushY };

/** Gives each of the first `count` ids a slot. */
export function sortByCell(ids, count, x, y) {
  starts.fill(0);
  for (let index = 0; index < count; index++) {
    const cell = (y[ids[index]] | 0) * SIZE + (x[ids[index]] | 0);
    cellOf[index] = cell;
    starts[cell]++;
  }
  for (let cell = 0, sum = 0; cell <= SIZE * SIZE; cell++) starts[cell] = sum += starts[cell];
  for (let index = 0; index < count; index++) {
    const entity = ids[index];
    const slot = --starts[cellOf[index]];
    slotOf[index] = slot;
    entityIn[slot] = entity;
    sortedX[slot] = x[entity];
    sortedY[slot] = y[entity];
  }
}

/** Sums the pushes between enemies less than a unit apart, meeting each pair once. */
export function pushApart(count) {
  pushX.fill(0);
  pushY.fill(0);
  for (let slot = 0; slot < count; slot++) {
    const x = sortedX[slot];
    const y = sortedY[slot];
    const cell = (y | 0) * SIZE + (x | 0);
    let sumX = 0;
    let sumY = 0;
    for (let line = 0; line < 2; line++) {
      const end = starts[cell + line * SIZE + 2];
      for (let other = line === 0 ? slot + 1 : starts[cell + SIZE - 1]; other < end; other++) {
        const dx = x - sortedX[other];
        const dy = y - sortedY[other];
        const distanceSquared = dx * dx + dy * dy;
        if (distanceSquared >= 1) continue;
        const strength = (1 - distanceSquared) / (distanceSquared + 0.1);
        sumX += dx * strength;
        sumY += dy * strength;
        pushX[other] -= dx * strength;
        pushY[other] -= dy * strength;
      }
    }
    pushX[slot] += sumX;
    pushY[slot] += sumY;
  }
}

/** The slot of the nearest enemy within `reach`, or -1. */
export function nearestSlot(x, y, reach) {
  const left = Math.max((x - reach) | 0, 0);
  const right = Math.min((x + reach) | 0, SIZE - 1) + 1;
  const bottom = Math.min((y + reach) | 0, SIZE - 1);
  let nearest = -1;
  let least = reach * reach;
  for (let line = Math.max((y - reach) | 0, 0); line <= bottom; line++) {
    for (
      let slot = starts[line * SIZE + left], end = starts[line * SIZE + right];
      slot < end;
      slot++
    ) {
      const dx = x - sortedX[slot];
      const dy = y - sortedY[slot];
      if (dx * dx + dy * dy > least) continue;
      least = dx * dx + dy * dy;
      nearest = slot;
    }
  }
  return nearest;
}
