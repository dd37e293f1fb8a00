// The controls and the timings that a project asks for, over the stage.
import type { Choice, Control, Settings, Slider, Status } from '../protocol.js';
import { byId, element, type ItemView, keyedList, setText } from './dom.js';
import type { Sandbox } from './sandbox.js';

type Timing = Status['timings'][number] & { share: number };

const FIGURE = new Intl.NumberFormat('en', { maximumSignificantDigits: 3 });

/** What the visitor has set. Each run starts with it. */
export const settings: Settings = {};

function sliderNode(slider: Slider, first: number, set: (value: number) => void): HTMLElement {
  const range = { min: `${slider.least}`, max: `${slider.most}`, step: 'any', value: `${first}` };
  const input = element('input', { type: 'range', ...range });
  const figure = element('b', { 'aria-hidden': 'true' }, FIGURE.format(first));
  input.oninput = () => {
    setText(figure, FIGURE.format(input.valueAsNumber));
    set(input.valueAsNumber);
  };
  return element('div', { class: 'slider' }, element('label', {}, slider.label, input), figure);
}

function choiceNode(choice: Choice, first: string, set: (value: string) => void): HTMLElement {
  const { label } = choice;
  const options = choice.options.map((value) => {
    const input = element('input', { type: 'radio', name: label });
    input.checked = value === first;
    input.onchange = () => set(value);
    return element('label', {}, input, value);
  });
  return element('div', { class: 'choice', role: 'radiogroup', 'aria-label': label }, ...options);
}

function controlView(control: Control, sandbox: Sandbox): ItemView<Control> {
  const { key } = control;
  const set = (value: Control['value']) => {
    settings[key] = value;
    sandbox.tell('control', { label: control.label, value });
  };
  // The last run's control can have been moved while this one was starting.
  const first = settings[key] ?? control.value;
  if (first !== control.value) set(first);
  return {
    node:
      control.kind === 'slider'
        ? sliderNode(control, Number(first), set)
        : choiceNode(control, String(first), set),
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
      setText(figure, `${ms.toFixed(ms < 1 ? 2 : 1)} ms`);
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
    ({ key }) => key,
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
