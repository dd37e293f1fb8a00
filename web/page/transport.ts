// Pause, step, the timeline and the counters.
import type { Status } from '../protocol.js';
import { byId, formatCount, setText } from './dom.js';
import { notifyFailure } from './notice.js';
import { oneAtATime } from './pacing.js';
import type { Sandbox } from './sandbox.js';

/** Wires the controls, and returns the function that shows the player's state. */
export function createTransport(sandbox: Sandbox): (playing?: Status['playing']) => void {
  const pause = byId('pause');
  const timeline = byId<HTMLInputElement>('timeline');
  let paused = false;
  /** Where the visitor has put the thumb, until the world has got there. */
  let wanted: number | undefined;

  const showPaused = (isPaused: boolean) => {
    paused = isPaused;
    pause.title = pause.ariaLabel = paused ? 'Play' : 'Pause';
    pause.classList.toggle('paused', paused);
  };
  const seek = oneAtATime(async () => {
    const position = wanted;
    if (position !== undefined) await sandbox.ask('seek', position).catch(notifyFailure);
    if (wanted === position) wanted = undefined;
  });

  pause.onclick = () => {
    showPaused(!paused);
    sandbox.tell('pause', paused);
  };
  byId('step').onclick = () => sandbox.tell('step');
  timeline.oninput = () => {
    wanted = timeline.valueAsNumber;
    seek();
  };

  return (playing) => {
    byId<HTMLFieldSetElement>('transport').disabled = !playing;
    showPaused(playing?.paused ?? false);
    setText(byId('tick'), formatCount(playing?.tick ?? 0));
    setText(byId('entities'), formatCount(playing?.entities ?? 0));
    setText(byId('entities-noun'), playing?.entities === 1 ? 'entity' : 'entities');
    const pace = paused ? 'paused' : `${playing?.fps.toFixed(0)} fps`;
    setText(byId('fps'), playing ? pace : '');
    if (!playing || wanted !== undefined) return;
    const { length, position, bytes } = playing.timeline;
    timeline.max = String(length - 1);
    timeline.valueAsNumber = position;
    timeline.ariaValueText = `Tick ${playing.tick}`;
    timeline.title = `Drag to rewind. Snapshots take ${(bytes / 2 ** 20).toFixed(1)} MB.`;
  };
}
