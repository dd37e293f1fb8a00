// A world with a pool has the bits of one without.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createGame } from '../../../examples/survivors/game.js';
import { makeScript } from '../kernels/scripts.js';
import { kernelOutcome } from '../kernels/trials.js';
import { makeGame, startPool, workers } from './support.js';

const SCRIPTS = Number(process.env.STOA_RUNS ?? 24);
const pools = await Promise.all([1, 2, 3, 8].map((threads) => startPool(threads)));

function play(game, steps) {
  return Array.from({ length: steps }, game.step);
}

test('random scripts give the same on 1, 2, 3 and 8 threads, compiled and interpreted', () => {
  const before = workers.tasks;
  for (let seed = 0; seed < SCRIPTS; seed++) {
    const { body } = makeScript(seed, { isMixed: seed % 2 === 0 });
    const expected = kernelOutcome(seed, body);
    for (const pool of pools) {
      const interpret = (seed + pool.threads) % 4 === 0;
      const actual = kernelOutcome(seed, body, { interpret }, { pool });
      assert.deepEqual(actual, expected, `Seed ${seed} on ${pool.threads} threads:\n${body}`);
    }
  }
  assert.ok(workers.tasks > before + 3 * SCRIPTS);
});

test('neighbours, sums, writes to others, spawns and events are the same, while memory grows', () => {
  const growing = (game) =>
    [0, 3000, 0].flatMap((more) => {
      game.reinforce(more);
      return play(game, 2);
    });
  const expected = growing(makeGame());
  assert.ok(expected.every(({ events, chosen }) => events.length > 0 && chosen[0].length > 0));
  for (const pool of pools) assert.deepEqual(growing(makeGame({ pool })), expected);
  assert.deepEqual(play(makeGame({ pool: pools[2] }, 1500, true), 2), expected.slice(0, 2));
});

test('a rollback replays the same, and snapshots pass between worlds with and without a pool', () => {
  const alone = makeGame();
  play(alone, 2);
  const bytes = alone.world.snapshot().toBytes();
  const expected = play(alone, 3);
  for (const pool of pools) {
    const game = makeGame({ pool });
    game.world.restore(bytes);
    const snapshot = game.world.snapshot();
    assert.deepEqual(play(game, 3), expected);
    game.world.restore(snapshot);
    assert.deepEqual(play(game, 3), expected);
    assert.deepEqual(game.world.snapshot().toBytes(), alone.world.snapshot().toBytes());
  }
});

test('several worlds share a pool', () => {
  const games = [pools[2], undefined, pools[2]].map((pool) => makeGame({ pool }, 600));
  for (let tick = 0; tick < 3; tick++) {
    const [first, alone, second] = games.map((game) => game.step());
    assert.deepEqual([first, second], [alone, alone]);
  }
});

test('the survivors game is the same with a pool as it comes', async () => {
  const pool = await startPool(3, { threshold: undefined });
  // Such workers rest if they find the caller held up.
  workers.mustHelp = false;
  const [alone, pooled] = [undefined, pool].map((given) => {
    const game = createGame(1, given);
    for (let tick = 0; tick < 40; tick++) game.step({ x: 1, y: 0 });
    return game.checksum();
  });
  assert.equal(pooled, alone);
});
