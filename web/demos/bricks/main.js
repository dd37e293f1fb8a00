// A whole game: a level, rules, events, a score and sparks.
import { component, createWorld, loadScene, NONE, t } from 'stoa-ecs';
import { keys, play, pointer } from 'playground';
import { draw } from './draw.js';

const xy = { x: t.f32, y: t.f32 };
const Position = component('Position', xy);
const Velocity = component('Velocity', xy);
const Colour = component('Colour', t.string);
const Row = component('Row', { y: t.f32, bricks: t.string });
const Paddle = component('Paddle', { x: t.f32, reach: t.f32 });
const Brick = component('Brick');
const Ball = component('Ball');
const Spark = component('Spark', { life: t.f32(1) });
const Smash = component('Smash', { ...xy, colour: t.string });
const Game = component('Game', {
  score: t.u32,
  lives: t.u8(3),
  autopilot: t.bool,
  lostAt: t.f64, // The time at which the latest ball was lost.
  wasPressed: t.bool,
});

const world = createWorld({ fixedDt: 1 / 120 });
// Files hold names, so the world must know them before it loads one.
world.register(Position, Velocity, Colour, Row);
world.register(Paddle, Brick, Ball, Spark);
world.instantiate(await loadScene('./scene.json'));
world.setResource(Game({ autopilot: true }));

const ARROWS = ['ArrowLeft', 'ArrowRight'];
const bricks = world.view(Position, Colour, Brick);
const balls = world.view(Position, Velocity, Ball);
const game = () => world.requireResource(Game);
const clamp = (x, most) => Math.max(-most, Math.min(x, most));

world.system({
  name: 'build the wall',
  after: ['start'],
  runIf: () => bricks.count === 0,
  run() {
    balls.despawn(); // Or the new wall would be built round it.
    for (const row of world.query({ components: [Row, Colour] })) {
      [...row.Row.bricks].forEach((mark, column) => {
        const place = Position({ x: (column - 6) * 66, y: row.Row.y });
        if (mark === '#') world.spawn(Brick, place, Colour(row.Colour));
      });
    }
  },
});

world.system({
  name: 'start',
  after: ['celebrate'], // The old game's last points stay with it.
  run() {
    const { autopilot, lives, lostAt, wasPressed } = game();
    const isPressed = pointer.down || ARROWS.some((key) => keys.has(key));
    // The score stays for a second at least, and until a new press.
    const isOver = autopilot || (lives === 0 && world.time > lostAt + 1);
    if (isOver && isPressed && !wasPressed) {
      world.setResource(Game({ lives: 3 }));
      bricks.despawn();
    }
    world.patchResource(Game, { wasPressed: isPressed });
  },
});

world.system({
  name: 'steer',
  run({ dt }) {
    const push = +keys.has('ArrowRight') - +keys.has('ArrowLeft');
    const ball = world.get(balls.first() ?? NONE, Position);
    world.view(Paddle).each((_, paddle) => {
      let x = paddle.x + push * 800 * dt;
      if (game().autopilot) x = (ball?.x ?? 0) + Math.sin(world.time) * 40;
      else if (pointer.over && !push) x = pointer.x;
      paddle.x = clamp(x, 450 - paddle.reach);
    });
  },
});

world.system({
  name: 'serve',
  after: ['build the wall'],
  runIf: () => balls.count === 0 && game().lives > 0,
  run() {
    const x = world.first(Paddle)?.x;
    world.spawn(
      Ball,
      Position({ x, y: 260 }),
      Velocity({ x: 220, y: -480 }),
    );
  },
});

world.system({
  name: 'bounce',
  stage: 'fixedUpdate',
  run({ dt }) {
    const paddle = world.first(Paddle);
    balls.each((ball, p, v) => {
      p.x += v.x * dt;
      p.y += v.y * dt;
      if (Math.abs(p.x) > 440) v.x = -Math.sign(p.x) * Math.abs(v.x);
      if (p.y < -250) v.y = Math.abs(v.y);

      const offset = paddle ? (p.x - paddle.x) / paddle.reach : 2;
      if (p.y > 280 && p.y < 300 && Math.abs(offset) < 1.1) {
        v.x = Math.sin(offset) * 580;
        v.y = -Math.cos(offset) * 580;
      }
      if (p.y > 400) {
        world.despawn(ball);
        world.patchResource(Game, {
          lives: Math.max(game().lives - 1, 0),
          lostAt: world.time,
        });
      }

      bricks.each((brick, { x, y }, colour) => {
        const [dx, dy] = [(p.x - x) / 40, (p.y - y) / 21];
        if (Math.abs(dx) > 1 || Math.abs(dy) > 1) return;
        if (Math.abs(dx) > Math.abs(dy))
          v.x = Math.sign(dx) * Math.abs(v.x);
        else v.y = Math.sign(dy) * Math.abs(v.y);
        world.despawn(brick); // Always safe, even in mid-walk.
        world.emit(Smash({ x, y, colour: colour.value }));
      });
    });
  },
});

world.system({
  name: 'celebrate',
  receives: [Smash], // Each one once, at any frame rate.
  run({ receive }) {
    for (const { x, y, colour } of receive(Smash)) {
      world.patchResource(Game, { score: game().score + 10 });
      world.spawnBatch(
        120,
        Spark,
        Velocity,
        Position({ x, y }),
        Colour(colour),
      );
    }
  },
});

const sparks = world.kernel({
  each: { p: Position, v: Velocity, spark: Spark },
  params: { dt: t.f32 },
  code: ({ p, v, spark, dt, random, despawn }) => {
    if (spark.life === 1) {
      const angle = random() * 2 * Math.PI;
      const speed = random() * 320;
      v.x = Math.cos(angle) * speed;
      v.y = Math.sin(angle) * speed;
    }
    v.y += 380 * dt;
    p.x += v.x * dt;
    p.y += v.y * dt;
    spark.life -= random() * 1.5 * dt;
    if (spark.life <= 0) despawn();
  },
});
world.system({ name: 'sparks', run: ({ dt }) => sparks.run({ dt }) });

play(world, () => draw(world));
