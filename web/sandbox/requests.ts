// Answers each of the page's requests.
import { includeDisabled, type Stage, type World } from 'stoa-ecs';
import type { Method, Reply, Requests } from '../protocol.js';
import { evaluate } from './console.js';
import { controls, timings } from './controls.js';
import { checkScene, openSave, openScene, saveOf, sceneOf } from './documents.js';
import { logs, problemOf, problems } from './journal.js';
import { linksOf } from './links.js';
import { isShowing, player, run } from './loop.js';
import type { Player } from './player.js';
import { resize, setInput } from './stage.js';
import { poolStatus } from './threads.js';
import { componentNames } from './tree.js';
import { componentsOf, edit, resourcesOf } from './values.js';

type Handlers = {
  [Name in Method]: (argument: Requests[Name]) => Reply<Name> | Promise<Reply<Name>>;
};

const STAGES: Stage[] = ['startup', 'fixedUpdate', 'update', 'cleanup'];

function playing(): Player {
  if (!player) throw new Error('There is no world yet. Call play(world) in main.js.');
  return player;
}

function tables(world: World): Reply<'tables'> {
  const found: Reply<'tables'> = [];
  world.view(includeDisabled()).chunks(({ count, entities }) => {
    found.push({ components: componentNames(world, entities[0]), rows: count });
  });
  return found.sort((a, b) => b.rows - a.rows);
}

function systems(world: World): Reply<'systems'> {
  const times = new Map(world.stats().map(({ name, ms }) => [name, ms]));
  return STAGES.flatMap((stage) =>
    world.systemOrder(stage).map((name) => ({
      name,
      stage,
      ms: times.get(name) ?? 0,
      enabled: world.systemEnabled(name),
    })),
  );
}

/** The answer to each request. What one throws reaches the page as a refusal. */
export const handlers: Handlers = {
  status: () => ({
    settled: run.settled,
    showing: isShowing(),
    pool: poolStatus(),
    playing: player?.status,
    controls: [...controls.values()],
    timings: timings(),
    problems,
    logs: logs.splice(0),
  }),
  resize(size) {
    resize(size);
    player?.redraw();
  },
  input: setInput,
  control({ label, value }) {
    Object.assign(controls.get(label) ?? {}, { value });
    player?.redraw();
  },
  pause(paused) {
    playing().paused = paused;
  },
  step() {
    playing().paused = true;
    playing().step();
  },
  seek: (position) => playing().seek(position),
  tree: (request) => playing().tree.page(request),
  components(entity) {
    const { world } = playing();
    if (!world.alive(entity)) return undefined;
    return { values: componentsOf(world, entity), links: linksOf(world, entity) };
  },
  resources: () => resourcesOf(playing().world),
  edit: (request) => playing().write((world) => edit(world, request)),
  tables: () => tables(playing().world),
  systems: () => systems(playing().world),
  enable: ({ name, enabled }) => playing().world.setSystemEnabled(name, enabled),
  events: () => playing().events.list(),
  failures: () =>
    (player?.world.errors ?? [])
      .map(({ tick, system, error }) => ({ tick, system, problem: problemOf(error) }))
      .reverse(),
  evaluate: (request) => playing().change((world) => evaluate(world, request)),
  async checkScene(text) {
    await checkScene(player?.world, text);
    return player !== undefined;
  },
  async openScene(request) {
    await playing().write((world) => openScene(world, request));
    if (request.how === 'replace') playing().forgetPast();
  },
  async openSave(text) {
    await playing().write((world) => openSave(world, text));
    playing().forgetPast();
  },
  download: (kind) => (kind === 'scene' ? sceneOf : saveOf)(playing().world),
};
