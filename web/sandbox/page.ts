// As much of a page as a small game needs: one canvas in the body, and key events.
import { paint, stage } from './stage.js';

const MARGIN = 0.8;
const ONLY_CANVAS = "The playground has no page, only a canvas: document.createElement('canvas').";

let shown: OffscreenCanvas | undefined;

function createElement(tag: string): OffscreenCanvas {
  if (tag !== 'canvas') throw new TypeError(ONLY_CANVAS);
  return Object.assign(new OffscreenCanvas(300, 150), { style: {} });
}

function append(canvas: unknown): OffscreenCanvas {
  if (!(canvas instanceof OffscreenCanvas)) throw new TypeError(ONLY_CANVAS);
  return (shown = canvas);
}

/** Gives the worker a `document` and a `window`. */
export function providePage(): void {
  const document = {
    createElement,
    body: { append, appendChild: append },
    addEventListener: addEventListener.bind(globalThis),
    removeEventListener: removeEventListener.bind(globalThis),
  };
  Object.assign(globalThis, { document, window: globalThis });
}

/** Whether the project has put a canvas in the body. */
export function hasPageCanvas(): boolean {
  return shown !== undefined;
}

/** Draws that canvas in the middle of the stage, over white as a page would. */
export function showPageCanvas(): void {
  if (!shown?.width || !shown.height) return;
  const scale = MARGIN * Math.min(stage.width / shown.width, stage.height / shown.height);
  const [width, height] = [shown.width * scale, shown.height * scale];
  const pen = paint('#05060e');
  // Low, which leaves the room above to the caption.
  const box = [-width / 2, stage.height * 0.47 - height, width, height] as const;
  pen.fillStyle = 'white';
  pen.fillRect(...box);
  pen.drawImage(shown, ...box);
}
