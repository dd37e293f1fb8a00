// The script of the sandboxed frame. It holds the canvas and starts workers, but runs no user code,
// so it is always free to stop one.
import type { Launch } from '../protocol.js';

/** The page's order to stop the worker, and with `start` to replace it. */
export interface FrameOrder {
  /** Whether to take the last picture away. */
  blank?: boolean;
  start?: Omit<Launch, 'canvas'> & { runtime: string };
}

let worker: Worker | undefined;
let runtimeUrl: string | undefined;
let shown: HTMLCanvasElement | undefined;

addEventListener('message', ({ source, data, ports }: MessageEvent<FrameOrder>) => {
  if (source !== parent) return;
  worker?.terminate();
  if (data.blank) {
    shown = undefined;
    document.body.replaceChildren();
  }
  if (!data.start) return;

  const { runtime, ...launch } = data.start;
  const element = document.createElement('canvas');
  const canvas = element.transferControlToOffscreen();
  // The last picture stays until the new worker has drawn, so that a rerun does not flash.
  document.body.replaceChildren(...(shown ? [shown] : []), element);
  runtimeUrl ??= URL.createObjectURL(new Blob([runtime], { type: 'text/javascript' }));
  worker = new Worker(runtimeUrl);
  worker.onmessage = () => {
    if (shown !== element) shown?.remove();
    shown = element;
  };
  worker.postMessage({ ...launch, canvas } satisfies Launch, [canvas, ...ports]);
});
