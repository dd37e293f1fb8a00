// Shows stores in Svelte components, and derives a Svelte store from two of them.
import { flushSync, mount } from 'svelte';
import { derived, get } from 'svelte/store';
import Bar from './Bar.js';
import { createGame, Health } from './game.js';

export function play() {
  const { world, hero, golem } = createGame();
  const target = document.createElement('div');
  const rendered = [];
  for (const entity of [hero, golem]) {
    mount(Bar, { target, props: { world, entity, note: (hp) => void rendered.push(hp) } });
  }
  flushSync();
  world.step(1);
  flushSync();
  const stores = [hero, golem].map((entity) => world.watch(entity, Health));
  const total = get(derived(stores, ([first, second]) => first.hp + second.hp));
  return { text: target.textContent, rendered, total };
}
