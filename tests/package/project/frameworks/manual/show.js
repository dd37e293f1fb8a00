// Mounts the examples of docs/frameworks.md, which the test writes into this folder.
import { mount } from 'svelte';
import { createApp, h } from 'vue';
import { settle } from '../react.js';
import { Health, hero, world } from './game.js';
import Unit from './Unit.js';
import { useStore } from './use-store.ts';

/** What the meter of each framework shows, before a step and after it. */
export async function show() {
  const [react, vue, svelte] = ['root', 'vue', 'svelte'].map((id) =>
    document.body.appendChild(Object.assign(document.createElement('div'), { id })),
  );
  await import('./main.jsx');
  function setup() {
    const health = useStore(world.watch(hero, Health));
    return () => h('meter', { max: 100, value: health.value.hp });
  }
  createApp({ setup }).mount(vue);
  mount(Unit, { target: svelte, props: { world, entity: hero } });

  const shown = { react: [], vue: [], svelte: [] };
  async function look() {
    await settle();
    for (const [name, element] of Object.entries({ react, vue, svelte })) {
      shown[name].push(element.querySelector('meter').value);
    }
  }
  await look();
  world.step(1);
  await look();
  return shown;
}
