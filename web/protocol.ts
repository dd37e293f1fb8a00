// What the page asks of the sandbox, and the only shapes that it accepts in reply.
import * as v from 'valibot';

/** A project: the text of each file, by its name. */
export type Files = Record<string, string>;

/** The size of the stage in CSS pixels, and how many device pixels make one. */
export interface StageSize {
  width: number;
  height: number;
  ratio: number;
}

/** A key, as its events name it. */
export type HeldKey = Pick<KeyboardEvent, 'code' | 'key'>;

/** The pointer, in CSS pixels from the middle of the stage, and the keys held. */
export interface InputState {
  x: number;
  y: number;
  over: boolean;
  down: boolean;
  keys: HeldKey[];
}

/** What the visitor has set each control to, by its `key`. */
export type Settings = Record<string, Control['value']>;

/** What the frame sends to a new worker, with the port that leads to the page. */
export interface Launch {
  files: Files;
  settings: Settings;
  size: StageSize;
  canvas: OffscreenCanvas;
}

const MOST_ITEMS = 200;
const LONGEST_TEXT = 10_000;

const text = v.pipe(
  v.string(),
  v.transform((whole) => whole.slice(0, LONGEST_TEXT)),
);
const number = v.pipe(v.number(), v.finite());
const count = v.pipe(v.number(), v.safeInteger(), v.minValue(0));
const nothing = v.void();

function list<Item extends v.GenericSchema>(item: Item) {
  const cut = v.transform((items: unknown[]) => items.slice(0, MOST_ITEMS));
  return v.pipe(v.array(v.unknown()), cut, v.array(item));
}

const problem = v.object({
  message: text,
  place: v.optional(v.object({ file: text, line: count, column: count })),
});
/** `key` spells out how the code made a control, so a setting does not outlast an edit to that. */
const named = { key: text, label: text };
const control = v.variant('kind', [
  v.object({ kind: v.literal('choice'), ...named, options: list(text), value: text }),
  v.object({ kind: v.literal('slider'), ...named, least: number, most: number, value: number }),
]);
const status = v.object({
  /** Whether main.js has run to its end or failed. */
  settled: v.boolean(),
  /** Whether it has called `play`, or draws by itself. */
  showing: v.boolean(),
  playing: v.optional(
    v.object({
      paused: v.boolean(),
      /** Whether the latest step or drawing threw. */
      failed: v.boolean(),
      tick: number,
      entities: count,
      fps: number,
      timeline: v.object({ length: count, position: count, bytes: count }),
    }),
  ),
  pool: v.optional(v.object({ threads: count, reason: v.optional(text) })),
  controls: list(control),
  timings: list(v.object({ label: text, ms: number, current: v.boolean() })),
  problems: list(problem),
  logs: list(text),
});
const treeRow = v.object({
  entity: number,
  label: text,
  detail: text,
  depth: count,
  children: count,
});
const values = list(
  v.object({
    name: text,
    fields: list(v.object({ path: list(text), text, editable: v.boolean() })),
  }),
);
const links = list(
  v.object({
    relation: text,
    isIncoming: v.boolean(),
    total: count,
    ends: list(v.object({ entity: number, label: text, value: text })),
  }),
);

/** The shape of the reply to each request. */
export const REPLIES = {
  status,
  resize: nothing,
  input: nothing,
  control: nothing,
  pause: nothing,
  step: nothing,
  seek: nothing,
  tree: v.object({ total: count, rows: list(treeRow) }),
  components: v.optional(v.object({ values, links })),
  resources: values,
  edit: nothing,
  tables: list(v.object({ components: list(text), rows: count })),
  systems: list(v.object({ name: text, stage: text, ms: number, enabled: v.boolean() })),
  enable: nothing,
  events: list(v.object({ tick: number, name: text, value: text })),
  failures: list(v.object({ tick: number, system: text, problem })),
  evaluate: text,
  /** Whether there is a world to take the scene. */
  checkScene: v.boolean(),
  openScene: nothing,
  openSave: nothing,
  download: v.string(),
};

/** What comes with each request. */
export interface Requests {
  status: void;
  resize: StageSize;
  input: InputState;
  control: { label: string; value: string | number };
  pause: boolean;
  step: void;
  seek: number;
  tree: { search: string; expanded: number[]; start: number; count: number };
  components: number;
  resources: void;
  /** Without an entity, the component is a resource. */
  edit: { entity?: number; name: string; path: string[]; text: string };
  tables: void;
  systems: void;
  enable: { name: string; enabled: boolean };
  events: void;
  failures: void;
  evaluate: { code: string; selected?: number };
  checkScene: string;
  openScene: { text: string; how: 'replace' | 'add' };
  openSave: string;
  download: 'scene' | 'save';
}

/** What wraps a reply. `error` says why the request was refused. */
export const ENVELOPE = v.object({
  id: count,
  reply: v.optional(v.unknown()),
  error: v.optional(text),
});

export type Method = keyof Requests;
export type Reply<Name extends Method> = v.InferOutput<(typeof REPLIES)[Name]>;
export type Status = Reply<'status'>;
export type Problem = v.InferOutput<typeof problem>;
export type Place = NonNullable<Problem['place']>;
export type Control = v.InferOutput<typeof control>;
export type Slider = Extract<Control, { kind: 'slider' }>;
export type Choice = Extract<Control, { kind: 'choice' }>;
export type TreeRow = v.InferOutput<typeof treeRow>;
export type Links = v.InferOutput<typeof links>;
export type Values = v.InferOutput<typeof values>;
