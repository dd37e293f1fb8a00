// Pools whose workers are sure to take part, and a small game that uses all that a kernel can do.
import assert from 'node:assert/strict';
import { after } from 'node:test';
import { component, createWorld, optional, read, relation, t } from 'stoa-ecs';
import { createPool } from 'stoa-ecs/threads';

/** Where the claims of tasks begin on a pool's board, and where their number is. */
const CLAIMS = 160;
const TASKS = 2;
const { notify } = Atomics;

/** `tasks` counts those that workers have been seen to take. */
export const workers = { tasks: 0, mustHelp: true };

// The caller notifies as it posts a round, and would finish a small job before any worker woke.
Atomics.notify = (board, at) => {
  const woken = notify(board, at);
  const claims = Array.from({ length: board[TASKS] }, (_, task) => CLAIMS + task);
  const taken = () => claims.filter((claim) => Atomics.load(board, claim) !== board[at]).length;
  const deadline = Date.now() + 20_000;
  while (workers.mustHelp && taken() < claims.length / 2) {
    assert.ok(Date.now() < deadline, 'No worker came.');
    Atomics.wait(board, at, board[at], 0.1);
  }
  workers.tasks += taken();
  return woken;
};

/** A pool that spreads every run, once its workers have started. It lasts as long as the file. */
export async function startPool(threads, options) {
  const pool = await createPool({ threads, threshold: 0, ...options });
  after(() => pool.dispose());
  await pool.started;
  return pool;
}

export const Position = component('Position', { x: t.f32, y: t.f32 });
export const Health = component('Health', { points: t.f32(5), heat: t.f64 });
export const Spark = component('Spark', { life: t.u8(3) });
export const Hit = component('Hit', { by: t.entity, damage: t.f32 });
const Tired = component('Tired');
const Chases = relation('Chases', undefined, { exclusive: true });
const Tally = component('Tally', { damage: t.f32 });

const fight = (scope) => {
  const { p, health, tired, crowd, Chases, Health, Hit, Position, Spark, Tally, Tired } = scope;
  const { self, at, resource, random, spawn, emit, add, sum, least, collect } = scope;
  for (const other of crowd.within(p, 3)) {
    const damage = random() / (1 + other.distance) / 8;
    // Floats that are added in another order come out differently.
    at(other.entity, Health).points -= damage;
    resource(Tally).damage += damage;
    p.x -= other.dx * 0.01 * other.health.points;
    if (damage > 0.08) emit(Hit({ by: self, damage }));
  }
  const prey = crowd.nearest(p, 6);
  if (prey) add(Chases(prey.entity));
  if (random() < 0.3) spawn(Position(p), Spark({ life: 1 + random() * 3 }));
  if (!tired && health.points < 4) add(Tired);
  sum('health', health.points / 3);
  least('weakest', health.points);
  if (p.y > 50) collect('north');
};

const chase = ({ p, health, chases, Position, at, random, sum, most, despawn }) => {
  const prey = at(chases.target, Position);
  p.x += (prey.x - p.x) * 0.1 + random() - 0.5;
  p.y += (prey.y - p.y) * 0.1;
  health.heat += Math.sin(p.x);
  sum('heat', health.heat);
  most('hottest', health.heat);
  if (health.points < 3) despawn();
};

/** `step()` plays a tick, and returns all that can be seen of it. */
export function makeGame(options, count = 1500, interpret = false) {
  const world = createWorld({ id: 1, seed: 5, ...options });
  const spread = Math.sqrt(count) * 2.5;
  const reinforce = (many) =>
    world.spawnBatch(
      Array.from({ length: many }, (_, at) => [
        Position({ x: world.random() * spread, y: world.random() * spread }),
        at % 7 === 0 ? [Health, Tired] : Health,
      ]),
    );
  reinforce(count);
  world.setResource(Tally);
  const crowd = world.spatial({ position: Position, each: { health: Health }, radius: 3 });
  const kernels = [
    {
      each: { p: Position, health: read(Health), tired: optional(Tired) },
      use: { crowd, Chases, Health, Hit, Position, Spark, Tally, Tired },
      code: fight,
    },
    { each: { p: Position, health: Health, chases: read(Chases) }, use: { Position }, code: chase },
    { each: { p: Position }, code: 'p.y += 0.125;' },
    { each: { spark: Spark }, code: 'if (--spark.life === 0) despawn();' },
  ].map((kernel) => world.kernel({ ...kernel, interpret }));
  let results;
  world.system({ name: 'play', run: () => (results = kernels.map((kernel) => kernel.run())) });

  function step() {
    world.step(1);
    const chosen = [
      kernels[0].entities('north'),
      kernels[0].entities('weakest'),
      kernels[1].entities('hottest'),
    ];
    const entities = [...world.view()];
    return { results, chosen, entities, events: world.events(Hit), checksum: world.checksum() };
  }
  return { world, step, reinforce, crowd };
}
