// Relations, from JavaScript and in a kernel's function.
import type { Entity } from 'stoa-ecs';
import { component, createWorld, relation, t, without } from 'stoa-ecs';

const Position = component('Position', { x: t.f32, y: t.f32 });
const Targets = relation('Targets', undefined, { exclusive: true });
const Follows = relation('Follows', { gap: t.f32 }, { exclusive: true });
const Holds = relation('items/Holds', { count: t.u16 });
const world = createWorld({ components: [Position, Targets, Follows, Holds] });

const gold = world.spawn();
const chest = world.spawn(Holds(gold, { count: 5 }), Targets('player'));

export const one: { target: Entity; value: true } | undefined = world.get(chest, Targets);
export const many: { target: Entity; value: { count: number } }[] | undefined = world.get(
  chest,
  'Holds',
);
export const sources: Entity[] = world.sourcesOf(gold, 'Holds', Position, without(Targets));
export const had: boolean = world.has(chest, Holds, gold) && world.remove(chest, Holds, gold);

// @ts-expect-error: a link needs a target.
Holds();
// @ts-expect-error: the field is misspelt.
Holds(gold, { cuont: 1 });
// @ts-expect-error: a component has no targets.
world.targetsOf(chest, Position);
// @ts-expect-error: nor has its name.
world.sourcesOf(chest, 'Position');
// @ts-expect-error: only a relation takes a target.
world.has(chest, Position, gold);

world.view(Follows).each((_, follows) => {
  follows.value.gap = follows.target;
});
world.view(Follows).chunks((_, follows) => {
  follows.value.gap[0] = 1;
  // @ts-expect-error: targets change through add.
  follows.target[0] = gold;
});

world.kernel({
  each: { position: Position, follows: Follows },
  use: { Position, Targets, Holds },
  code: ({ position, follows, at, add, Position, Targets, Holds }) => {
    position.x = (at(follows.target, Position)?.x ?? 0) - follows.value.gap;
    add([Targets(follows.target), Holds(follows.target, { count: 1 })]);
    // @ts-expect-error: a link needs a target.
    add(Holds({ count: 1 }));
  },
});
