// Turns the keyboard, or a drag of the mouse or a finger, into a direction no longer than 1.
const DRAG_FOR_FULL_SPEED = 50;

/**
 * Returns the function that reads the direction.
 * @param {HTMLElement} surface
 */
export function createControls(surface) {
  const held = new Set();
  addEventListener('keydown', (event) => held.add(event.code));
  addEventListener('keyup', (event) => held.delete(event.code));
  addEventListener('blur', () => held.clear());

  /** @type {{ x: number, y: number } | undefined} */
  let drag;
  surface.addEventListener('pointerdown', (start) => {
    surface.setPointerCapture(start.pointerId);
    surface.onpointermove = ({ x, y }) => {
      drag = { x: (x - start.x) / DRAG_FOR_FULL_SPEED, y: (y - start.y) / DRAG_FOR_FULL_SPEED };
    };
  });
  surface.addEventListener('lostpointercapture', () => {
    surface.onpointermove = null;
    drag = undefined;
  });

  /** @param {...string} codes */
  const pressed = (...codes) => Number(codes.some((code) => held.has(code)));
  return () => {
    const { x, y } = drag ?? {
      x: pressed('ArrowRight', 'KeyD') - pressed('ArrowLeft', 'KeyA'),
      y: pressed('ArrowDown', 'KeyS') - pressed('ArrowUp', 'KeyW'),
    };
    const length = Math.max(Math.hypot(x, y), 1);
    return { x: x / length, y: y / length };
  };
}
