// The frames that a project asks for itself. They pass through here, so that a pause can hold them.

/** The worker's own `requestAnimationFrame`. */
export const onNextFrame = requestAnimationFrame.bind(globalThis);

const waiting = new Map<number, FrameRequestCallback>();
let requests = 0;

/** The project's clock, in milliseconds. It stands still in a pause. */
export const clock = { now: performance.now() };

/** Whether the project has ever asked for a frame. */
export function isAnimated(): boolean {
  return requests > 0;
}

/** Whether the project is waiting for a frame. */
export function wantsFrame(): boolean {
  return waiting.size > 0;
}

/** Calls those who wait for a frame. With `retry`, a loop that a throw ends waits for another. */
export function giveFrame({ retry = false } = {}): void {
  for (const [request, callback] of [...waiting]) {
    if (!waiting.delete(request)) continue;
    const before = requests;
    try {
      callback(clock.now);
    } catch (error) {
      if (retry && requests === before) waiting.set(request, callback);
      throw error;
    }
  }
}

/** Replaces the worker's `requestAnimationFrame` and `cancelAnimationFrame`. */
export function takeOverFrames(): void {
  globalThis.requestAnimationFrame = (callback) => {
    if (typeof callback !== 'function')
      throw new TypeError('requestAnimationFrame takes a function.');
    waiting.set(++requests, callback);
    return requests;
  };
  globalThis.cancelAnimationFrame = (request) => void waiting.delete(request);
}
