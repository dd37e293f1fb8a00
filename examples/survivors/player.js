// The player moves, gathers gems, and gains weapons that wear out.
import { having, t } from 'stoa-ecs';
import { CarriedBy, Gem, Ground, Input, Item, Player, Position, Score } from './components.js';
import { DT, MAX_ITEMS } from './rules.js';

/** @param {import('stoa-ecs').World} world */
export function playerKernels(world) {
  const move = world.kernel({
    each: { position: Position },
    filter: [having(Player)],
    use: { Input, DT },
    code: ({ position, Input, DT, resource }) => {
      const { x, y } = resource(Input);
      position.x += x * 6 * DT;
      position.y += y * 6 * DT;
    },
  });

  const gather = world.kernel({
    each: { position: Position, gem: Gem },
    params: { x: t.f32, y: t.f32 },
    use: { Ground, Score },
    code: ({ position, gem, x, y, Ground, Score, resource, despawn }) => {
      const dx = x - position.x;
      const dy = y - position.y;
      const distance = Math.sqrt(dx * dx + dy * dy);
      const isReached = distance < 1;
      gem.life--;
      if (isReached) resource(Score).experience++;
      if (isReached || gem.life <= 0) {
        resource(Ground).gems--;
        despawn();
      } else if (distance < 15) {
        position.x += (dx * 0.3) / distance;
        position.y += (dy * 0.3) / distance;
      }
    },
  });

  const wear = world.kernel({
    each: { item: Item },
    code: ({ item, despawn }) => {
      item.life--;
      if (item.life <= 0) despawn();
    },
  });

  const levelUp = world.kernel({
    each: {},
    filter: [having(Player)],
    params: { itemCount: t.i32 },
    use: { CarriedBy, Item, Score, MAX_ITEMS },
    code: ({ itemCount, CarriedBy, Item, Score, MAX_ITEMS, self, resource, spawn }) => {
      const score = resource(Score);
      const level = score.level + 1;
      if (score.experience < level * 200 || itemCount >= MAX_ITEMS) return;
      const element = level % 3 === 0 ? 'plain' : level % 3 === 1 ? 'fire' : 'ice';
      spawn(Item({ element, damage: 6 + (level % 4) }), CarriedBy(self));
      score.level = level;
    },
  });

  return { move, gather, wear, levelUp };
}
