// A small world that each framework shows. A step poisons those who are not immune.
import { component, createWorld, t, without } from 'stoa-ecs';

export const Health = component('Health', { hp: t.i32(100) });
export const Immune = component('Immune');
export const Score = component('Score', t.i32);

export function createGame() {
  const world = createWorld({ components: [Health, Immune, Score] });
  const hero = world.spawn(Health);
  const golem = world.spawn(Health({ hp: 50 }), Immune);
  const poison = world.kernel({
    each: { h: Health },
    filter: [without(Immune)],
    code: 'h.hp -= 1;',
  });
  world.system({ name: 'poison', run: () => poison.run() });
  return { world, hero, golem, poison };
}
