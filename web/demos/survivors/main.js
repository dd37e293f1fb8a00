// A whole game. Its rules are the kernels in the other tabs.
import { NONE } from 'stoa-ecs';
import { createPool } from 'stoa-ecs/threads';
import { choice, keys, measureSystems, play } from 'playground';
import { pointer, slider, stage } from 'playground';
import { Enemy, Input, Player, Position } from './components.js';
import { createPainter } from './draw.js';
import { createGame } from './game.js';
import { enemyLoops } from './loops.js';
import { avoidWalls } from './walls.js';

const pool = await createPool(); // A thread for each core.
const { world, enemies } = createGame(1, pool);
const players = world.view(Player);
const heroPlace = () => world.require(players.first() ?? NONE, Position);
const engine = choice('Engine', 'Kernels', 'JavaScript');
const crowd = slider('Enemies', 0, 100_000, 20_000);

// This swaps a system of game.js, and keeps its place in the tick.
const replace = (name, run) =>
  world.system({ name, run, stage: 'fixedUpdate', replace: true });

// The systems that visit every enemy are written both ways.
const loops = enemyLoops(world);
for (const name of ['steer', 'walk', 'suffer']) {
  replace(name, () => {
    if (engine.value === 'Kernels') enemies[name].run();
    else loops[name]();
  });
}

replace('waves', () => {
  const count = Math.round(crowd.value) - world.count(Enemy);
  if (count >= 0) enemies.summon.run({ count });
  else world.despawn(Float64Array.from(world.view(Enemy)).slice(count));
});

const axis = (less, more) => +keys.has(more) - +keys.has(less);
world.system({
  name: 'input',
  stage: 'fixedUpdate',
  before: ['player'],
  run() {
    const x = pointer.down ? pointer.x : axis('ArrowLeft', 'ArrowRight');
    const y = pointer.down ? pointer.y : axis('ArrowUp', 'ArrowDown');
    const length = Math.hypot(x, y) || 1;
    const wish = { x: x / length, y: y / length };
    world.setResource(Input(avoidWalls(world, heroPlace(), wish)));
  },
});

const draw = createPainter(stage.canvas, world);
play(world, () => {
  draw(heroPlace());
  measureSystems(world);
});
