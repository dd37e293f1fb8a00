// Keeps a world and what it hands out in Vue's state, and shows stores in Vue components.
import { prefab } from 'stoa-ecs';
import { createPool } from 'stoa-ecs/threads';
import { createApp, h, isProxy, nextTick, reactive, ref } from 'vue';
import { createGame, Health } from './game.js';
import { useStore } from './manual/use-store.ts';

/** The names of the objects that Vue wraps, and the result of using some through its state. */
export async function keep() {
  const { world, hero, poison } = createGame();
  const state = reactive({
    world,
    poison,
    view: world.view(Health),
    reader: world.view(Health).changes(),
    field: world.field(Health, 'hp'),
    index: world.spatial({ position: 'Transform', radius: 1 }),
    commands: world.commands(),
    snapshot: world.snapshot(),
    store: world.watch(hero, Health),
    prefab: prefab(Health),
    scene: world.exportScene(),
    pool: await createPool({ threads: 1 }),
  });
  ref(world).value.step(1);
  state.poison.run();
  reactive(state.world.instantiate(state.scene)).despawn();
  const wrapped = Object.keys(state).filter((name) => isProxy(state[name]));
  return { wrapped, hp: state.field.get(hero), count: state.view.count };
}

export async function play() {
  const { world, hero, golem } = createGame();
  const element = document.createElement('div');
  const rendered = [];
  const barOf = (entity) => ({
    setup() {
      const health = useStore(world.watch(entity, Health));
      return () => {
        rendered.push(health.value.hp);
        return `${health.value.hp} `;
      };
    },
  });
  createApp(() => [h(barOf(hero)), h(barOf(golem))]).mount(element);
  world.step(1);
  await nextTick();
  return { text: element.textContent, rendered };
}
