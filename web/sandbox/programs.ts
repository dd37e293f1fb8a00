// The two ways to run a world: the playground steps it, or the project's own loop does.
import type { World } from 'stoa-ecs';
import { clock, giveFrame } from './frames.js';

/** What moves a world on, and what shows it. */
export interface Program {
  /** Lets some seconds pass, and calls `onStep` after each step that the world takes. */
  advance(dt: number, onStep: () => void): void;
  draw(): void;
}

/** One step a frame, as `play` asks. */
export function stepping(world: World, draw: () => unknown): Program {
  return {
    advance(dt, onStep) {
      world.step(dt);
      onStep();
    },
    draw,
  };
}

/** The project's frames, each of which steps and draws as it likes. */
export function ownLoop(world: World): Program {
  let hasJustDrawn = false;
  function giveFrameWith(step: World['step']): void {
    world.step = step;
    try {
      giveFrame({ retry: true });
    } finally {
      Reflect.deleteProperty(world, 'step');
    }
  }
  const step = world.step.bind(world);
  return {
    advance(dt, onStep) {
      clock.now += dt * 1000;
      hasJustDrawn = true;
      giveFrameWith((...given) => {
        step(...given);
        onStep();
      });
    },
    // In a pause, a frame in which no time passes and no step counts shows an edit or a rewind.
    draw() {
      if (!hasJustDrawn) giveFrameWith(() => undefined);
      hasJustDrawn = false;
    },
  };
}
