// The switches, sliders and timings that a demo puts over the stage.
import type { World } from 'stoa-ecs';
import type { Choice, Control, Settings, Slider, Status } from '../protocol.js';

const SAMPLES = 20;

/** The controls, by their labels. */
export const controls = new Map<string, Control>();
/** What the visitor set before this run. */
export const settings: Settings = {};
const samples = new Map<string, number[]>();
let latest: string | undefined;

function checkLabels(call: string, ...labels: unknown[]): void {
  if (labels.some((label) => typeof label !== 'string')) {
    throw new TypeError(`The labels of ${call} must be strings.`);
  }
}

/** A control has its setting from the start, for code that reads it only once. */
function add<Made extends Control>(made: Omit<Made, 'key'>): Made {
  const key = JSON.stringify(made);
  const control = { ...made, key, value: settings[key] ?? made.value } as Made;
  controls.set(control.label, control);
  return control;
}

/** Adds a switch, set to its first option. */
export function choice(label: string, ...options: string[]): { readonly value: string } {
  // The first option is named apart, so that having none is refused too.
  checkLabels('choice', label, options[0], ...options);
  return add<Choice>({ kind: 'choice', label, options, value: options[0] });
}

/** Adds a slider. */
export function slider(
  label: string,
  least: number,
  most: number,
  value = least,
): { readonly value: number } {
  checkLabels('slider', label);
  if (![least, most, value].every(Number.isFinite)) {
    throw new TypeError('slider takes a label, and then its least, most and first numbers.');
  }
  return add<Slider>({ kind: 'slider', label, least, most, value });
}

function record(label: string, ms: number): void {
  const times = samples.get(label) ?? [];
  if (times.push(ms) > SAMPLES) times.shift();
  samples.set(label, times);
}

/** Shows each system's latest time as a bar over the stage. To be called in each frame. */
export function measureSystems(world: World): void {
  for (const { name, ms } of world.stats()) record(name, ms);
}

/** Does some work, and shows how long it takes as a bar over the stage. */
export function measure(label: string, work: () => unknown): void {
  checkLabels('measure', label);
  const start = performance.now();
  work();
  record(label, performance.now() - start);
  latest = label;
}

/** Leaves out warm-up and hiccups as a median would, yet sees past a clock that counts whole ms. */
function meanOfMiddleHalf(times: number[]): number {
  const quarter = Math.floor(times.length / 4);
  const middle = [...times].sort((a, b) => a - b).slice(quarter, times.length - quarter);
  return middle.reduce((sum, time) => sum + time) / middle.length;
}

/** What each piece of work has taken lately. */
export function timings(): Status['timings'] {
  return Array.from(samples, ([label, times]) => ({
    label,
    ms: meanOfMiddleHalf(times),
    current: latest === undefined || label === latest,
  }));
}
