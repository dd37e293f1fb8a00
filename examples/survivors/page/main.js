// Runs the game in a page: fixed ticks from the clock, then a picture and the score.
import { createPool } from 'stoa-ecs/threads';
import { Player, Position, Score } from '../components.js';
import { createPainter } from '../draw.js';
import { createGame } from '../game.js';
import { DT } from '../rules.js';
import { avoidWalls } from '../walls.js';
import { createControls } from './controls.js';
import { createHistory } from './history.js';

/** After a slow frame or a hidden tab, the game slows down instead of falling further behind. */
const MOST_SECONDS_OWED = 3 * DT;

const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector('canvas'));
const scoreLine = /** @type {HTMLElement} */ (document.querySelector('#score'));
const threadsLine = /** @type {HTMLElement} */ (document.querySelector('#threads'));

const pool = await createPool();
const game = createGame(1, pool);
const { world } = game;
const [player] = world.view(Player);
const readDirection = createControls(canvas);
const draw = createPainter(canvas, world);
const history = createHistory(world);

document.querySelector('#rewind')?.addEventListener('click', history.rewind);
addEventListener('keydown', ({ code, repeat, ctrlKey, metaKey }) => {
  if (code === 'KeyR' && !repeat && !ctrlKey && !metaKey) history.rewind();
});

function showScore() {
  const { level, kills, experience } = world.requireResource(Score);
  scoreLine.textContent = [
    `${(world.tick * DT).toFixed(1)} s`,
    `Level ${level}`,
    `Kills ${kills.toLocaleString('en')}`,
    `Gems ${experience.toLocaleString('en')}`,
  ].join(' · ');
}

function showThreads() {
  threadsLine.textContent = pool.threads === 1 ? '1 thread' : `${pool.threads} threads`;
}

function fitCanvas() {
  const width = Math.round(canvas.clientWidth * devicePixelRatio);
  const height = Math.round(canvas.clientHeight * devicePixelRatio);
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
}

let secondsOwed = 0;
/** @type {number | undefined} */
let previousFrame;

/** @param {number} now */
function frame(now) {
  secondsOwed = Math.min(secondsOwed + (now - (previousFrame ?? now)) / 1000, MOST_SECONDS_OWED);
  previousFrame = now;
  for (; secondsOwed >= DT; secondsOwed -= DT) {
    game.step(avoidWalls(world, world.require(player, Position), readDirection()));
    history.record();
  }
  fitCanvas();
  draw(world.require(player, Position));
  showScore();
  requestAnimationFrame(frame);
}

requestAnimationFrame(frame);
void pool.started.then(showThreads);
