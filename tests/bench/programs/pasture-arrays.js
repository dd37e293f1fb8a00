// Wolves, sheep and grass in typed arrays. A process has one model at a time.

import { createPasture, RULES } from './pasture.js';

const { SIDE, TURN, REACH, REGROWTH_TICKS, GRASS_ENERGY, SHEEP_ENERGY } = RULES;
const { SHEEP_FERTILITY, WOLF_FERTILITY } = RULES;
const CAPACITY = 100_000;
const CELL_WIDTH = 3;
const CELLS = SIDE / CELL_WIDTH;

// An animal is four numbers in a row, so a visit in shuffled order touches one cache line.
const [X, Y, HEADING, ENERGY, STRIDE] = [0, 1, 2, 3, 4];
const sheep = new Float32Array(CAPACITY * STRIDE);
const wolves = new Float32Array(CAPACITY * STRIDE);
const grownAt = new Int32Array(SIDE * SIDE);
const [SHEEP, WOLVES, BORN, STARVED, EATEN, SEED] = [0, 1, 2, 3, 4, 5];
const counts = new Int32Array(6);
const STATE = [sheep, wolves, grownAt, counts];

const order = new Int32Array(CAPACITY);
/** The sheep of each cell, as linked lists: each is searched too seldom to repay a sort. */
const firstIn = new Int32Array(CELLS * CELLS);
const nextAfter = new Int32Array(CAPACITY);

function random() {
  counts[SEED] = Math.imul(counts[SEED], 1664525) + 1013904223;
  return (Math.imul(counts[SEED] ^ (counts[SEED] >>> 16), 0x45d9f3b) >>> 8) / 2 ** 24;
}

function shuffle(count) {
  for (let index = 0; index < count; index++) {
    const other = (random() * (index + 1)) | 0;
    order[index] = order[other];
    order[other] = index;
  }
}

function wrapped(place) {
  const positive = Math.fround(place < 0 ? place + SIDE : place);
  return positive >= SIDE ? positive - SIDE : positive;
}

function wander(herd, at) {
  const heading = (herd[at + HEADING] += (random() * 2 - 1) * TURN);
  herd[at + X] = wrapped(herd[at + X] + Math.cos(heading));
  herd[at + Y] = wrapped(herd[at + Y] + Math.sin(heading));
  herd[at + ENERGY]--;
}

function starveOrBreed(herd, kind, at, fertility) {
  if (herd[at + ENERGY] < 0) {
    counts[STARVED]++;
  } else if (random() < fertility) {
    const young = counts[kind]++ * STRIDE;
    herd[young + X] = herd[at + X];
    herd[young + Y] = herd[at + Y];
    herd[young + HEADING] = random() * 2 * Math.PI;
    herd[young + ENERGY] = herd[at + ENERGY] /= 2;
    counts[BORN]++;
  }
}

/** Until then, the dead are those whose energy is below zero. */
function bury(herd, kind) {
  for (let at = (counts[kind] - 1) * STRIDE; at >= 0; at -= STRIDE) {
    if (herd[at + ENERGY] >= 0) continue;
    const last = --counts[kind] * STRIDE;
    for (let field = 0; field < STRIDE; field++) herd[at + field] = herd[last + field];
  }
}

function graze(tick) {
  const count = counts[SHEEP];
  shuffle(count);
  for (let turn = 0; turn < count; turn++) {
    const at = order[turn] * STRIDE;
    wander(sheep, at);
    const patch = (sheep[at + Y] | 0) * SIDE + (sheep[at + X] | 0);
    if (grownAt[patch] <= tick) {
      grownAt[patch] = tick + REGROWTH_TICKS;
      sheep[at + ENERGY] += GRASS_ENERGY;
    }
    starveOrBreed(sheep, SHEEP, at, SHEEP_FERTILITY);
  }
}

/** Counts from one period below zero, so that it rounds down just outside the pasture too. */
const lineOf = (place) => ((place + SIDE) * (1 / CELL_WIDTH)) | 0;

function listSheep() {
  firstIn.fill(-1);
  for (let index = 0, count = counts[SHEEP]; index < count; index++) {
    const at = index * STRIDE;
    const cell = (lineOf(sheep[at + Y]) % CELLS) * CELLS + (lineOf(sheep[at + X]) % CELLS);
    nextAfter[index] = firstIn[cell];
    firstIn[cell] = index;
  }
}

function gapBetween(from, to) {
  const gap = Math.abs(to - from);
  return gap > SIDE / 2 ? SIDE - gap : gap;
}

function nearestSheep(x, y) {
  let nearest = -1;
  let least = REACH * REACH;
  const right = lineOf(x + REACH);
  for (let line = lineOf(y - REACH), bottom = lineOf(y + REACH); line <= bottom; line++) {
    for (let column = lineOf(x - REACH); column <= right; column++) {
      const cell = (line % CELLS) * CELLS + (column % CELLS);
      for (let index = firstIn[cell]; index >= 0; index = nextAfter[index]) {
        const at = index * STRIDE;
        const dx = gapBetween(x, sheep[at + X]);
        const dy = gapBetween(y, sheep[at + Y]);
        if (dx * dx + dy * dy > least || sheep[at + ENERGY] < 0) continue;
        least = dx * dx + dy * dy;
        nearest = at;
      }
    }
  }
  return nearest;
}

function hunt() {
  const count = counts[WOLVES];
  shuffle(count);
  for (let turn = 0; turn < count; turn++) {
    const at = order[turn] * STRIDE;
    wander(wolves, at);
    const prey = nearestSheep(wolves[at + X], wolves[at + Y]);
    if (prey >= 0) {
      sheep[prey + ENERGY] = -1;
      wolves[at + ENERGY] += SHEEP_ENERGY;
      counts[EATEN]++;
    }
    starveOrBreed(wolves, WOLVES, at, WOLF_FERTILITY);
  }
}

export function createModel() {
  const pasture = createPasture();
  sheep.set(pasture.sheep.flatMap(Object.values));
  wolves.set(pasture.wolves.flatMap(Object.values));
  grownAt.set(pasture.grownAt);
  counts.fill(0).set([pasture.sheep.length, pasture.wolves.length]);
  return {
    advance(tick) {
      graze(tick);
      listSheep();
      hunt();
      bury(sheep, SHEEP);
      bury(wolves, WOLVES);
    },
    snapshot: () => structuredClone(STATE),
    restore: (snapshot) => STATE.forEach((values, index) => values.set(snapshot[index])),
    census: () => ({
      sheep: counts[SHEEP],
      wolves: counts[WOLVES],
      born: counts[BORN],
      starved: counts[STARVED],
      eaten: counts[EATEN],
    }),
  };
}
