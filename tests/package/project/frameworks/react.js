// Changes a world under React, and records what is shown and which components rendered.
import { createElement, startTransition, StrictMode, useLayoutEffect } from 'react';
import { createRoot, hydrateRoot } from 'react-dom/client';
import { useComponent, WorldProvider } from 'stoa-ecs/react';
import { createGame, Health, Immune, Score } from './game.js';
import { panelOf, rendered } from './react-panel.js';

/** Waits for React's scheduler, whose tasks are messages, to have run out of work. */
export async function settle() {
  for (let turn = 0; turn < 20; turn++) {
    const { port1, port2 } = new MessageChannel();
    port2.postMessage(turn);
    await new Promise((resolve) => (port1.onmessage = resolve));
  }
}

/** Hydrates the server's markup in Strict Mode, and goes on from there. */
export async function play(html) {
  const game = createGame();
  const { world, hero, golem } = game;
  const element = Object.assign(document.createElement('div'), { innerHTML: html });
  const strictly = (shown) => createElement(StrictMode, null, panelOf(shown));
  const start = world.snapshot();
  let root;
  const changes = {
    hydrate: () => (root = hydrateRoot(element, strictly(game))),
    kernel: () => world.step(1),
    'equal value': () => world.add(golem, Health({ hp: 50 })),
    resource: () => world.setResource(Score(3)),
    tag: () => world.remove(golem, Immune),
    child: () => world.setParent(world.spawn(), hero),
    despawn: () => world.despawn(hero),
    restore: () => world.restore(start),
    'no entity': () => root.render(strictly({ ...game, hero: undefined })),
    dispose: () => world.dispose(),
    'disposed world': () => root.render(strictly(game)),
    'other world': () => root.render(strictly(createGame())),
  };
  const record = {};
  for (const [name, change] of Object.entries(changes)) {
    change();
    await settle();
    record[name] = `${element.textContent}| ${[...new Set(rendered.splice(0))].join(' ')}`;
  }
  root.unmount();
  return record;
}

/** Steps the world while a transition has rendered only part of a tree. Returns each commit. */
export async function interrupt() {
  const { world, hero } = createGame();
  const element = document.createElement('div');
  const commits = [];
  let isInterrupted = false;
  function Bar() {
    const { hp } = useComponent(hero, Health);
    if (!isInterrupted) queueMicrotask(() => world.step(1));
    isInterrupted = true;
    // React yields after 5 ms of work.
    for (const end = performance.now() + 6; performance.now() < end;);
    useLayoutEffect(() => void commits.push(element.textContent));
    return `${hp} `;
  }
  const bars = [createElement(Bar), createElement(Bar)];
  startTransition(() => {
    createRoot(element).render(createElement(WorldProvider, { world }, ...bars));
  });
  while (commits.length === 0) await settle();
  return [...new Set(commits)];
}
