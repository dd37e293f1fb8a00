// Plays the survivors game on either library, keeping the snapshots that rollback needs.

import { TICKS_PER_WAVE } from '../../../examples/survivors/rules.js';
import { mapValues } from '../harness/data.js';
import { expectEqual, expectNear } from '../harness/expect.js';
import { worldOptions } from '../harness/pool.js';

/** How many frames a rollback replays. */
export const DEPTH = 8;
const WARM_UP_TICKS = 240;
/** The games draw different random numbers, so their statistics differ by up to this share. */
const TOLERANCE = 0.15;

const GAMES = {
  bitecs: async () => (await import('./survivors-bitecs.js')).game,
  async stoa() {
    const { createGame } = await import('../../../examples/survivors/game.js');
    const { Enemy, Position } = await import('../../../examples/survivors/components.js');
    const game = createGame(1, worldOptions.pool);
    const { world } = game;
    const enemyPlaces = () => [...world.view(Enemy)].map((enemy) => world.get(enemy, Position));
    return { ...game, tick: () => world.tick, enemyPlaces };
  },
};

/** `frame()` takes a snapshot and plays a tick. `rewind(ticks)` goes back by at most `DEPTH`. */
function createSession(game) {
  const ring = [];
  function frame() {
    const tick = game.tick();
    ring[tick % DEPTH] = game.snapshot(ring[tick % DEPTH]);
    game.step({ x: -Math.sin(tick / 200), y: Math.cos(tick / 200) });
  }
  return {
    frame,
    rewind: (ticks) => game.restore(ring[(game.tick() - ticks) % DEPTH]),
    playTo(tick) {
      while (game.tick() < tick) frame();
    },
  };
}

/** The mean distance from an enemy to its nearest, which shows that they push each other apart. */
function spacingOf(places) {
  const sample = places.filter((_, index) => index % 25 === 0);
  const gapOf = (place) =>
    places.reduce(
      (least, other) =>
        other === place
          ? least
          : Math.min(least, (other.x - place.x) ** 2 + (other.y - place.y) ** 2),
      Infinity,
    );
  return sample.reduce((sum, place) => sum + Math.sqrt(gapOf(place)), 0) / sample.length;
}

function statisticsOf(game) {
  const { enemies, bullets, homing, gems, kills, hits } = game.report();
  return { enemies, bullets, homing, gems, kills, hits, spacing: spacingOf(game.enemyPlaces()) };
}

async function timeWave(name, advance) {
  const end = WARM_UP_TICKS + TICKS_PER_WAVE;
  const game = await GAMES[name]();
  const session = createSession(game);
  session.playTo(WARM_UP_TICKS - DEPTH);
  const start = game.snapshot();
  session.playTo(end);
  const straight = game.checksum();
  return {
    per: TICKS_PER_WAVE,
    reset() {
      game.restore(start);
      session.playTo(WARM_UP_TICKS);
    },
    step() {
      for (let tick = 0; tick < TICKS_PER_WAVE; tick++) advance(session);
    },
    async check() {
      expectEqual(game.checksum(), straight, 'the checksum of a replay');
      const rival = await GAMES[name === 'stoa' ? 'bitecs' : 'stoa']();
      createSession(rival).playTo(end);
      const actual = statisticsOf(game);
      for (const [what, expected] of Object.entries(statisticsOf(rival))) {
        expectNear(actual[what], expected, expected * TOLERANCE, what);
      }
    },
  };
}

/** A study that times each tick of the same wave. `advance(session)` must gain one tick. */
export function survivorsStudy(summary, advance) {
  const variants = mapValues(GAMES, (_, name) => () => timeWave(name, advance));
  return { summary, unit: 'time', browser: true, variants };
}
