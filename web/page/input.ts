// Passes the pointer and the keys to the sandbox, which never has the focus itself.
import type { InputState } from '../protocol.js';
import type { Sandbox } from './sandbox.js';

const PRESSABLE = 'a, button:not([role=tab]), [type=checkbox]';

/** Whether a key is meant for the stage: it has the focus, or what has it makes no use of the key. */
function isForStage({ target, key }: KeyboardEvent, stage: HTMLElement): boolean {
  if (target === stage || target === document.body) return true;
  const isPressable = target instanceof Element && target.matches(PRESSABLE);
  return isPressable && key !== 'Enter' && key !== ' ';
}

/** Listens on the stage, and for the keys that nothing else takes. */
export function forwardInput(stage: HTMLElement, controls: HTMLElement, sandbox: Sandbox): void {
  const state: InputState = { x: 0, y: 0, over: false, down: false, keys: [] };
  const send = (change: Partial<InputState>) => sandbox.tell('input', Object.assign(state, change));
  const placeOf = ({ clientX, clientY }: PointerEvent) => {
    const { left, top, width, height } = stage.getBoundingClientRect();
    return { x: clientX - left - width / 2, y: clientY - top - height / 2, over: true };
  };

  stage.onpointermove = (event) => send(placeOf(event));
  stage.onpointerdown = (event) => {
    stage.setPointerCapture(event.pointerId);
    send({ ...placeOf(event), down: true });
  };
  stage.onlostpointercapture = () => send({ down: false });
  stage.onpointerleave = () => send({ over: false });
  // Or the arrows would go on to work the control. A label gives that the focus after this event.
  controls.onpointerup = () => setTimeout(() => stage.focus({ preventScroll: true }));
  addEventListener('keydown', (event) => {
    if (event.key === 'Tab' || event.ctrlKey || event.metaKey || event.altKey) return;
    if (!isForStage(event, stage)) return;
    // From elsewhere, these keys still scroll the page.
    if (event.target === stage && /^(Arrow|Space)/.test(event.code)) event.preventDefault();
    // Whoever presses a key is not steering with the pointer.
    const { code, key, repeat } = event;
    if (!repeat) send({ keys: [...state.keys, { code, key }], over: false });
  });
  addEventListener('keyup', ({ code }) => {
    const keys = state.keys.filter((held) => held.code !== code);
    if (keys.length < state.keys.length) send({ keys });
  });
  addEventListener('blur', () => send({ keys: [] }));
}
