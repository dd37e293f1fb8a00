// The rules of examples/survivors on bitECS, tuned by hand. Entities are made once and pooled, and
// all state lies in one buffer, so a snapshot is one copy. There is one game for each process.

import { addEntity, createWorld } from 'bitecs';

import * as rules from '../../../examples/survivors/rules.js';
import { grid, nearestSlot, pushApart, sortByCell } from './survivors-grid.js';
import { leadFlowTo, map } from './survivors-map.js';

// V8 folds a module's own constants into the code, but reads an imported binding at each use.
const { AIM_RANGE, BULLET_SPEED, DT, SIZE, TICKS_PER_WAVE, TILES, VOLLEY } = rules;
const { MAX_BULLETS, MAX_ENEMIES, MAX_GEMS, MAX_ITEMS } = rules;
const { walls, flowX, flowY } = map;
const { entityIn, slotOf, pushX, pushY } = grid;
const FIRE = 1;
const ICE = 2;

// Ids count from 1, in the order of the pools below. A column ends with the last id that uses it.
const ENEMY_END = 1 + MAX_ENEMIES;
const BULLET_END = ENEMY_END + 2 * MAX_BULLETS;
const ITEM_END = BULLET_END + MAX_ITEMS;
const END = ITEM_END + MAX_GEMS + 1;

const memory = new ArrayBuffer(END * 48);
let usedBytes = 0;
function column(Type, length) {
  const values = new Type(memory, usedBytes, length);
  usedBytes += Math.ceil(values.byteLength / 8) * 8;
  return values;
}

const x = column(Float32Array, END);
const y = column(Float32Array, END);
const velocityX = column(Float32Array, BULLET_END);
const velocityY = column(Float32Array, BULLET_END);
const health = column(Float32Array, ENEMY_END);
const speed = column(Float32Array, ENEMY_END);
const burning = column(Uint8Array, ENEMY_END);
const slowed = column(Uint8Array, ENEMY_END);
/** A pool gives an id out again at once, so a target is an id and its generation. */
const generation = column(Uint16Array, END);
const life = column(Int32Array, END);
const damage = column(Float32Array, ITEM_END);
const element = column(Uint8Array, ITEM_END);
const pierce = column(Int8Array, BULLET_END);
const cooldown = column(Int8Array, BULLET_END);
const target = column(Uint16Array, BULLET_END);
const targetGeneration = column(Uint16Array, BULLET_END);
const [TICK, SEED, EXPERIENCE, LEVEL, KILLS, HITS] = [0, 1, 2, 3, 4, 5];
const globals = column(Int32Array, 6);

const world = createWorld();
const Position = { x, y };
const Velocity = { x: velocityX, y: velocityY };
const Bullet = { life, damage, element, pierce, cooldown };

/** Entities of one shape. The first `size[0]` of `ids` are alive. */
function createPool(capacity, ...components) {
  const ids = column(Uint16Array, capacity);
  for (let index = 0; index < capacity; index++) ids[index] = addEntity(world, ...components);
  return { ids, size: column(Int32Array, 1) };
}

const take = ({ ids, size }) => ids[size[0]++];

/** Swaps the last into its place, so a loop that releases must run backwards. */
function release({ ids, size }, index) {
  const entity = ids[index];
  generation[entity]++;
  ids[index] = ids[--size[0]];
  ids[size[0]] = entity;
}

const enemies = createPool(MAX_ENEMIES, Position, Velocity, { health, speed, burning, slowed });
const straight = createPool(MAX_BULLETS, Position, Velocity, Bullet);
const homing = createPool(MAX_BULLETS, Position, Velocity, Bullet, { target, targetGeneration });
const items = createPool(MAX_ITEMS, { life, damage, element });
const gems = createPool(MAX_GEMS, Position, { life });
const player = addEntity(world, Position);
const state = new Uint8Array(memory, 0, usedBytes);

const tileAt = (placeX, placeY) => (placeY >> 1) * TILES + (placeX >> 1);

function random() {
  globals[SEED] = Math.imul(globals[SEED], 1664525) + 1013904223;
  const mixed = Math.imul(globals[SEED] ^ (globals[SEED] >>> 16), 0x45d9f3b);
  return (mixed >>> 8) / 2 ** 24;
}

function giveItem(level, ticks) {
  const item = take(items);
  element[item] = level % 3;
  damage[item] = 6 + (level % 4);
  life[item] = ticks;
}

function summon() {
  while (enemies.size[0] < MAX_ENEMIES) {
    const placeX = 2 + random() * (SIZE - 4);
    const placeY = 2 + random() * (SIZE - 4);
    if (walls[tileAt(placeX, placeY)] !== 0) continue;
    if ((placeX - x[player]) ** 2 + (placeY - y[player]) ** 2 <= 30 * 30) continue;
    const enemy = take(enemies);
    x[enemy] = placeX;
    y[enemy] = placeY;
    velocityX[enemy] = velocityY[enemy] = burning[enemy] = slowed[enemy] = 0;
    health[enemy] = 20 + random() * 40;
    speed[enemy] = 1.5 + random();
  }
}

function steer() {
  const { ids, size } = enemies;
  for (let index = 0, count = size[0]; index < count; index++) {
    const enemy = ids[index];
    const tile = tileAt(x[enemy], y[enemy]);
    const wayX = flowX[tile] + pushX[slotOf[index]] * 2;
    const wayY = flowY[tile] + pushY[slotOf[index]] * 2;
    const pace = slowed[enemy] > 0 ? speed[enemy] * 0.4 : speed[enemy];
    const scale = pace / Math.max(Math.sqrt(wayX * wayX + wayY * wayY), 1);
    velocityX[enemy] += (wayX * scale - velocityX[enemy]) * 0.2;
    velocityY[enemy] += (wayY * scale - velocityY[enemy]) * 0.2;
  }
}

function fire() {
  const count = Math.min(VOLLEY, MAX_BULLETS - straight.size[0] - homing.size[0]);
  const item = items.ids[globals[TICK] % items.size[0]];
  for (let fired = 0; fired < count; fired++) {
    const slot = fired < count >> 2 ? nearestSlot(random() * SIZE, random() * SIZE, AIM_RANGE) : -1;
    const bullet = take(slot < 0 ? straight : homing);
    const angle = random() * 2 * Math.PI;
    x[bullet] = x[player];
    y[bullet] = y[player];
    velocityX[bullet] = Math.cos(angle) * BULLET_SPEED;
    velocityY[bullet] = Math.sin(angle) * BULLET_SPEED;
    life[bullet] = 60 + random() * 60;
    pierce[bullet] = 4;
    cooldown[bullet] = 0;
    damage[bullet] = damage[item];
    element[bullet] = element[item];
    if (slot < 0) continue;
    target[bullet] = entityIn[slot];
    targetGeneration[bullet] = generation[entityIn[slot]];
  }
}

function home() {
  const { ids, size } = homing;
  for (let index = 0, count = size[0]; index < count; index++) {
    const bullet = ids[index];
    const prey = target[bullet];
    if (generation[prey] !== targetGeneration[bullet]) continue;
    const dx = x[prey] - x[bullet];
    const dy = y[prey] - y[bullet];
    const distance = Math.sqrt(dx * dx + dy * dy);
    if (distance === 0) continue;
    velocityX[bullet] += ((dx * BULLET_SPEED) / distance - velocityX[bullet]) * 0.1;
    velocityY[bullet] += ((dy * BULLET_SPEED) / distance - velocityY[bullet]) * 0.1;
  }
}

function flyAndHit(pool) {
  const { ids, size } = pool;
  for (let index = size[0] - 1; index >= 0; index--) {
    const bullet = ids[index];
    const nextX = (x[bullet] += velocityX[bullet] * DT);
    const nextY = (y[bullet] += velocityY[bullet] * DT);
    const isOutside = nextX < 2 || nextY < 2 || nextX >= SIZE - 2 || nextY >= SIZE - 2;
    if (--life[bullet] <= 0 || pierce[bullet] <= 0 || isOutside) {
      release(pool, index);
      continue;
    }
    if (--cooldown[bullet] > 0) continue;
    const slot = nearestSlot(nextX, nextY, 0.5);
    if (slot < 0) continue;
    const victim = entityIn[slot];
    health[victim] -= damage[bullet];
    if (element[bullet] === FIRE) burning[victim] = 120;
    if (element[bullet] === ICE) slowed[victim] = 90;
    cooldown[bullet] = 6;
    pierce[bullet]--;
    globals[HITS]++;
  }
}

function die(index) {
  if (gems.size[0] < MAX_GEMS) {
    const gem = take(gems);
    x[gem] = x[enemies.ids[index]];
    y[gem] = y[enemies.ids[index]];
    life[gem] = 180;
  }
  globals[KILLS]++;
  release(enemies, index);
}

function walkAndSuffer() {
  const { ids, size } = enemies;
  for (let index = size[0] - 1; index >= 0; index--) {
    const enemy = ids[index];
    const nextX = Math.fround(x[enemy] + velocityX[enemy] * DT);
    const nextY = Math.fround(y[enemy] + velocityY[enemy] * DT);
    if (walls[tileAt(nextX, y[enemy])] === 0) x[enemy] = nextX;
    if (walls[tileAt(x[enemy], nextY)] === 0) y[enemy] = nextY;
    if (burning[enemy] > 0) {
      burning[enemy]--;
      health[enemy] -= 0.05;
    }
    if (slowed[enemy] > 0) slowed[enemy]--;
    if (health[enemy] <= 0) die(index);
  }
}

function gather() {
  const { ids, size } = gems;
  for (let index = size[0] - 1; index >= 0; index--) {
    const gem = ids[index];
    const dx = x[player] - x[gem];
    const dy = y[player] - y[gem];
    const distanceSquared = dx * dx + dy * dy;
    if (distanceSquared < 1) globals[EXPERIENCE]++;
    if (--life[gem] <= 0 || distanceSquared < 1) {
      release(gems, index);
    } else if (distanceSquared < 15 * 15) {
      const scale = 0.3 / Math.sqrt(distanceSquared);
      x[gem] += dx * scale;
      y[gem] += dy * scale;
    }
  }
}

function wearAndLevelUp() {
  for (let index = items.size[0] - 1; index >= 0; index--) {
    if (--life[items.ids[index]] <= 0) release(items, index);
  }
  const isDue = globals[EXPERIENCE] >= (globals[LEVEL] + 1) * 200;
  if (isDue && items.size[0] < MAX_ITEMS) giveItem(++globals[LEVEL], 300);
}

x[player] = 148;
y[player] = 128;
giveItem(0, 2 ** 30);

export const game = {
  tick: () => globals[TICK],
  step(direction) {
    globals[TICK]++;
    x[player] += direction.x * 6 * DT;
    y[player] += direction.y * 6 * DT;
    leadFlowTo(tileAt(x[player], y[player]));
    if (globals[TICK] % TICKS_PER_WAVE === 1) summon();
    sortByCell(enemies.ids, enemies.size[0], x, y);
    pushApart(enemies.size[0]);
    steer();
    fire();
    home();
    flyAndHit(straight);
    flyAndHit(homing);
    walkAndSuffer();
    gather();
    wearAndLevelUp();
  },
  snapshot(into = new Uint8Array(state.length)) {
    into.set(state);
    return into;
  },
  restore: (snapshot) => state.set(snapshot),
  checksum: () => state.reduce((hash, byte) => Math.imul(hash ^ byte, 16777619), 1),
  report: () => ({
    enemies: enemies.size[0],
    bullets: straight.size[0] + homing.size[0],
    homing: homing.size[0],
    gems: gems.size[0],
    kills: globals[KILLS],
    hits: globals[HITS],
  }),
  enemyPlaces: () =>
    Array.from(enemies.ids.subarray(0, enemies.size[0]), (id) => ({ x: x[id], y: y[id] })),
};
