// The worker's one loop, and which world is on the stage.
import { createWorld, type World } from 'stoa-ecs';
import { clock, giveFrame, isAnimated, onNextFrame, wantsFrame } from './frames.js';
import { report } from './journal.js';
import { hasPageCanvas, showPageCanvas } from './page.js';
import { Player } from './player.js';
import { ownLoop, stepping } from './programs.js';
import { settleInput } from './stage.js';

/** Undefined until the project calls `play`, or has a world and a loop of its own. */
export let player: Player | undefined;

/** How far the project has got. */
export const run = { settled: false };

let isPlayed = false;
let latestWorld: World | undefined;
let hasDrawn = false;

/** `createWorld`, as projects import it. */
export const recordingCreateWorld: typeof createWorld = (...given) => {
  return (latestWorld = createWorld(...given));
};

/** Puts a world on the stage: steps it and calls `draw` each frame, and shows it in the inspector. */
export function play(world: World, draw: () => unknown = () => {}): void {
  if (isPlayed) throw new Error('play was called twice. The stage shows one world.');
  if (typeof world?.step !== 'function') throw new TypeError('play takes a world first.');
  isPlayed = true;
  player = new Player(world, stepping(world, draw));
}

/** Whether the project shows anything, by `play` or by itself. */
export function isShowing(): boolean {
  return isPlayed || isAnimated() || hasPageCanvas();
}

/** A project with a loop of its own is followed in the world that it made last. */
function followOwnLoop(): void {
  if (isPlayed || !run.settled || !latestWorld || !wantsFrame()) return;
  if (player?.world !== latestWorld) player = new Player(latestWorld, ownLoop(latestWorld));
}

function frame(now: number): void {
  onNextFrame(frame);
  followOwnLoop();
  player?.frame(now);
  try {
    if (isPlayed || !player) {
      clock.now = now;
      giveFrame();
    }
    showPageCanvas();
  } catch (error) {
    report(error);
  }
  settleInput();
  if (hasDrawn || !isShowing()) return;
  hasDrawn = true;
  // Tells the frame that the last run's picture can go.
  onNextFrame(() => postMessage('drawn'));
}

/** Starts the loop. */
export function startLoop(): void {
  onNextFrame(frame);
}
