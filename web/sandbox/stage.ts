// The canvas, and the pointer and keys over it, in units that do not depend on the screen.
import type { HeldKey, InputState, StageSize } from '../protocol.js';

const LEAST_WIDTH = 1000;
const LEAST_HEIGHT = 750;

/** What a demo draws on. It shows at least 1000 by 750 units, with 0, 0 in the middle and y down. */
export const stage = {
  canvas: undefined as unknown as OffscreenCanvas,
  width: LEAST_WIDTH,
  height: LEAST_HEIGHT,
  /** Device pixels to a unit. */
  scale: 1,
};

/** The mouse or a finger, in the stage's units. */
export const pointer = { x: 0, y: 0, over: false, down: false };

/** The `code` of each key that is held, unless the editor or a field has the focus. */
export const keys = new Set<string>();

let unitsPerPixel = 1;
let latest: InputState | undefined;
/** The keys whose `keydown` the project has had, by their codes. */
const pressed = new Map<string, HeldKey>();

/** Fits the canvas to the stage, which also clears it. */
export function resize({ width, height, ratio }: StageSize): void {
  unitsPerPixel = Math.max(LEAST_WIDTH / width, LEAST_HEIGHT / height);
  stage.width = width * unitsPerPixel;
  stage.height = height * unitsPerPixel;
  stage.scale = ratio / unitsPerPixel;
  stage.canvas.width = Math.round(width * ratio);
  stage.canvas.height = Math.round(height * ratio);
}

/** Firefox throws if a canvas that came from a page is asked again for the context that it has. */
function rememberContext(canvas: OffscreenCanvas): void {
  let made: { kind: string; context: unknown } | undefined;
  const getContext = (kind: OffscreenRenderingContextId, options?: unknown) => {
    if (made) return made.kind === kind ? made.context : null;
    const context = OffscreenCanvas.prototype.getContext.call(canvas, kind, options);
    if (context) made = { kind, context };
    return context;
  };
  Object.assign(canvas, { getContext });
}

/** Takes the canvas that the frame made. */
export function attachCanvas(canvas: OffscreenCanvas, size: StageSize): void {
  rememberContext(canvas);
  stage.canvas = canvas;
  resize(size);
}

function announce(type: 'keydown' | 'keyup', key: HeldKey): void {
  dispatchEvent(Object.assign(new Event(type), key));
}

/** Takes the page's word for the pointer and the keys. A release waits for `settleInput`. */
export function setInput(input: InputState): void {
  const { x, y, over, down } = (latest = input);
  Object.assign(pointer, { x: x * unitsPerPixel, y: y * unitsPerPixel, over });
  pointer.down ||= down;
  for (const key of input.keys) {
    keys.add(key.code);
    if (pressed.has(key.code)) continue;
    pressed.set(key.code, key);
    announce('keydown', key);
  }
}

/** Applies releases, after a frame has seen the press. A tap between two frames is thus not lost. */
export function settleInput(): void {
  pointer.down = latest?.down ?? false;
  for (const [code, key] of pressed) {
    if (latest?.keys.some((held) => held.code === code)) continue;
    keys.delete(code);
    pressed.delete(code);
    announce('keyup', key);
  }
}

/** Starts a 2D picture: fills the stage with colours from top to bottom, and returns the context. */
export function paint(...colours: string[]): OffscreenCanvasRenderingContext2D {
  const { canvas, width, height, scale } = stage;
  const pen = canvas.getContext('2d');
  if (!pen) throw new Error('The canvas already has a WebGL context, so it cannot be painted.');
  pen.setTransform(scale, 0, 0, scale, canvas.width / 2, canvas.height / 2);
  const background = pen.createLinearGradient(0, -height / 2, 0, height / 2);
  colours.forEach((colour, at) => background.addColorStop(at / (colours.length - 1 || 1), colour));
  pen.globalAlpha = 1;
  pen.fillStyle = background;
  pen.fillRect(-width / 2, -height / 2, width, height);
  return pen;
}
