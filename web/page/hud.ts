// The controls and the timings that a project asks for, over the stage.
import type { Control, Status } from '../protocol.js';
import { byId, element, type ItemView, keyedList, setText } from './dom.js';
import type { Sandbox } from './sandbox.js';

type Timing = Status['timings'][number] & { share: number };

function controlView(control: Control, sandbox: Sandbox): ItemView<Control> {
  const { label } = control;
  if (control.kind === 'slider') {
    const { least, most, value } = control;
    const range = { min: `${least}`, max: `${most}`, step: 'any', value: `${value}` };
    const input = element('input', { type: 'range', ...range });
    input.oninput = () => sandbox.tell('control', { label, value: input.valueAsNumber });
    return { node: element('label', { class: 'slider' }, label, input) };
  }
  const options = control.options.map((value) => {
    const input = element('input', { type: 'radio', name: label });
    input.checked = value === control.value;
    input.onchange = () => sandbox.tell('control', { label, value });
    return element('label', {}, input, value);
  });
  return {
    node: element('div', { class: 'choice', role: 'radiogroup', 'aria-label': label }, ...options),
  };
}

function timingView({ label }: Timing): ItemView<Timing> {
  const bar = element('i');
  const figure = element('b');
  const node = element('p', {}, element('span', {}, label), element('u', {}, bar), figure);
  return {
    node,
    update({ ms, share, current }) {
      node.classList.toggle('current', current);
      bar.style.width = `${share * 100}%`;
      setText(figure, `${ms.toFixed(1)} ms`);
    },
  };
}

/** The timings say so too, since they may set a kernel beside a loop that has one thread. */
function showPool(pool: Status['pool']): void {
  const threads = pool ? `${pool.threads} ${pool.threads === 1 ? 'thread' : 'threads'}` : '';
  setText(byId('threads'), threads);
  byId('threads').title = pool?.reason ?? '';
  byId('timings').dataset.where =
    pool && pool.threads > 1 ? `with kernels on ${threads}` : 'on this device';
}

/** Returns the function that shows a status, or clears the stage for none. */
export function createHud(sandbox: Sandbox): (status?: Status) => void {
  const showControls = keyedList<Control>(
    byId('controls'),
    (control) => ({ ...control, value: undefined }),
    (control) => controlView(control, sandbox),
  );
  const showTimings = keyedList(byId('timings'), ({ label }) => label, timingView);
  return (status) => {
    const timings = status?.timings ?? [];
    const longest = Math.max(...timings.map(({ ms }) => ms));
    showPool(status?.pool);
    showControls(status?.controls ?? []);
    showTimings(timings.map((timing) => ({ ...timing, share: timing.ms / longest || 0 })));
  };
}
