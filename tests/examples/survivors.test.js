// Plays the survivors game, with a player who walks in a circle.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { buildSync } from 'esbuild';
import { math, read } from 'stoa-ecs';
import {
  Enemy,
  Ground,
  Position,
  Score,
  Status,
  Walls,
} from '../../examples/survivors/components.js';
import { createGame } from '../../examples/survivors/game.js';
import { MAX_BULLETS, MAX_ENEMIES, TILES } from '../../examples/survivors/rules.js';

function play(game, ticks) {
  for (let played = 0; played < ticks; played++) {
    const angle = game.world.tick / 200;
    game.step({ x: -math.sin(angle), y: math.cos(angle) });
  }
  return game;
}

test('enemies are hit, burnt, slowed and killed, gems are gathered, and levels bring weapons', () => {
  const HEAD_START = 400;
  const game = createGame();
  game.world.patchResource(Score, { experience: HEAD_START });
  const { world, report } = play(game, 211);
  for (const [name, count] of Object.entries(report())) assert.ok(count > 0, name);
  const { enemies, bullets, gems, items, experience } = report();
  assert.ok(enemies > 0.99 * MAX_ENEMIES && enemies <= MAX_ENEMIES, 'a wave has just come');
  assert.ok(bullets <= MAX_BULLETS);
  assert.equal(world.resource(Ground).gems, gems);
  assert.ok(experience > HEAD_START);
  assert.equal(items, 3);

  const rows = world.query({ components: [Enemy, Position, Status] });
  assert.ok(rows.some((row) => row.Status.burning > 0));
  assert.ok(rows.some((row) => row.Status.slowed > 0));
  world.withResource(read(Walls), ({ tiles }) => {
    assert.ok(rows.every(({ Position: { x, y } }) => tiles[(y >> 1) * TILES + (x >> 1)] === 0));
  });
});

test('a rollback over a wave and a new flow field ends as a straight game does', () => {
  const game = play(createGame(), 50);
  const snapshot = game.snapshot();
  const expected = play(game, 30).checksum();
  game.restore(snapshot);
  for (let tick = 0; tick < 30; tick++) game.step({ x: 1, y: 0 });
  assert.notEqual(game.checksum(), expected);
  game.restore(snapshot);
  assert.equal(play(game, 30).checksum(), expected);
});

/** A small crowd beside the player, so that every rule applies soon: interpreting is slow. */
function playSkirmish(game) {
  const { world } = play(game, 1);
  // By name, since a bundle has descriptors of its own.
  [...world.view('Enemy')].forEach((enemy, index) => {
    if (index >= 200) world.despawn(enemy);
    else world.patch(enemy, 'Position', { x: 142 + index * 0.06, y: 130 + (index % 7) * 0.4 });
  });
  return play(game, 20);
}

test('the game is the same interpreted, and minified', async ({ mock }) => {
  const compiled = playSkirmish(createGame());
  assert.ok(compiled.report().kills > 0);

  const { outputFiles } = buildSync({
    entryPoints: [fileURLToPath(new URL('../../examples/survivors/game.js', import.meta.url))],
    bundle: true,
    minify: true,
    format: 'esm',
    write: false,
  });
  const minified = await import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);
  assert.equal(playSkirmish(minified.createGame()).checksum(), compiled.checksum());

  const refusal = mock.method(WebAssembly, 'Module', function () {
    throw new WebAssembly.CompileError('Refused, as by a Content-Security-Policy.');
  });
  const interpreted = createGame();
  assert.ok(refusal.mock.callCount() > 0);
  assert.equal(playSkirmish(interpreted).checksum(), compiled.checksum());
});
