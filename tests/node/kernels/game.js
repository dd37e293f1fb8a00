// A small game of function kernels, for build tools to rewrite. It imports nothing, so that their
// output runs from anywhere.

// A minifier renames what is declared here, so these refer only to their arguments, Math and each other.
function lengthOf({ x, y }) {
  return Math.sqrt(x ** 2 + y ** 2);
}

function toward(from, to, speed = 1) {
  const gap = { x: to.x - from.x, y: to.y - from.y };
  const length = lengthOf(gap);
  if (length < 0.001) return { x: 0, y: 0 };
  return { x: (gap.x / length) * speed, y: (gap.y / length) * speed };
}

const ease = (share) => share * share * (3 - 2 * share);

/** Plays some steps, and returns the checksum and what happened. */
export function play({ component, createWorld, optional, read, t }, interpret) {
  const Position = component('Position', { x: t.f32, y: t.f32 });
  const Hunter = component('Hunter', {
    target: t.entity,
    mood: t.enum('roaming', 'chasing', 'resting'),
    heading: { x: t.f32, y: t.f32 },
    rest: t.i32,
  });
  const Health = component('Health', { points: t.i32(12) });
  const Slow = component('Slow', { factor: t.f32(0.5) });
  const Spark = component('Spark', { life: t.f32(1), hot: t.bool });
  const Level = component('Level', { walls: t.array(t.u8, 64), bites: t.u32 });

  const world = createWorld({ id: 1, seed: 7 });
  world.setResource(Level({ walls: Array.from({ length: 64 }, (_, at) => Number(at % 11 === 5)) }));
  for (let at = 0; at < 23; at++) {
    const target = world.spawn(Position({ x: (at * 7) % 32, y: (at * 5) % 32 }), Health);
    const place = Position({ x: (at * 3) % 32, y: (at * 11) % 32 });
    world.spawn(place, Hunter({ target }), at % 3 === 0 ? [Slow] : []);
  }

  const hunt = world.kernel({
    each: { p: Position, hunter: Hunter, slow: optional(read(Slow)) },
    params: { dt: t.f32 },
    use: { Position, Health, Spark, Level, SPEED: 6, SPARKS: true, lengthOf, toward, ease },
    interpret,
    code: ({
      p,
      hunter,
      slow,
      dt,
      Position,
      Health,
      Spark,
      Level,
      SPEED,
      SPARKS,
      lengthOf,
      toward,
      ease,
      at,
      resource,
      spawn,
      random,
      clamp,
      sum,
      NONE,
    }) => {
      const isWall = (x, y) => resource(Level).walls[(y >> 2) * 8 + (x >> 2)] !== 0;
      function bite(damage) {
        at(hunter.target, Health).points -= damage;
        resource(Level).bites++;
        if (!SPARKS) return;
        for (let spark = 0; spark < damage; spark++) {
          if (spark === 1) continue;
          spawn(Position({ x: p.x + random(), y: p.y }), Spark({ hot: spark > 1 }));
        }
      }

      const prey = at(hunter.target, Position);
      if (prey === undefined) hunter.target = NONE;
      switch (hunter.mood) {
        case 'resting':
          if (--hunter.rest <= 0) hunter.mood = 'roaming';
          return;
        case 'chasing': {
          if (!prey) {
            hunter.mood = 'roaming';
            break;
          }
          hunter.heading = toward(p, prey, SPEED);
          if (lengthOf({ x: prey.x - p.x, y: prey.y - p.y }) < 2) {
            bite(slow ? 2 : 4);
            hunter.mood = 'resting';
            hunter.rest = 3;
            return;
          }
          break;
        }
        default:
          // Minifiers swap the branches of a negated condition, and with them these draws.
          if (!slow) {
            hunter.heading.x = random() * 4 - 2;
          } else {
            hunter.heading.y = ease(random()) - 0.5;
          }
          if (prey && random() < 0.4) hunter.mood = 'chasing';
      }

      let step = dt * (slow?.factor ?? 1);
      let tries = 0;
      while (isWall(p.x + hunter.heading.x * step, p.y + hunter.heading.y * step)) {
        step *= 1.5;
        if (++tries === 3) break;
      }
      const { x, y } = hunter.heading;
      p.x = clamp(p.x + x * step, 0, 31);
      p.y = clamp(p.y + y * step, 0, 31);
      sum('moved', 1);
    },
  });

  const die = world.kernel({
    each: { health: read(Health) },
    order: 'shuffled',
    interpret,
    code({ health, despawn }) {
      if (health.points <= 0) despawn();
    },
  });

  const fade = world.kernel({
    each: { spark: Spark },
    params: { dt: t.f32 },
    interpret,
    code: function (kernel) {
      const { spark } = kernel;
      let rounds = spark.hot ? 1 : 2;
      do {
        spark.life -= kernel.dt * 0.125;
      } while (--rounds > 0);
      if (spark.life > 0) return;
      kernel.sum('faded', 1);
      kernel.despawn();
    },
  });

  let moved = 0;
  let faded = 0;
  for (let step = 0; step < 60; step++) {
    moved += hunt.run({ dt: 0.25 }).moved;
    die.run();
    faded += fade.run({ dt: 0.25 }).faded;
  }
  const { bites } = world.resource(Level);
  return { checksum: world.checksum(), moved, faded, bites, killed: 23 - world.count(Health) };
}
