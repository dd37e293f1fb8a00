// The types of sorting, of calls on many entities, and of command buffers.
import { component, createWorld, type Entity, NONE, t, Transform } from 'stoa-ecs';

const Position = component('Position', { x: t.f32, y: t.f32 });
const Label = component('Label', { text: t.string });
const Frozen = component('Frozen');
const world = createWorld({ components: [Position, Label, Frozen] });
const view = world.view(Position);

export const orders: Entity[][] = [
  view.sorted(Position, 'y'),
  view.sorted('Position', 'x', { descending: true }),
  view.sorted(Transform, 'position.z'),
  view.shuffled(),
];
// @ts-expect-error There is no such field.
view.sorted(Position, 'z');
// @ts-expect-error There is no such option.
view.sorted(Position, 'x', { reverse: true });

world.reset({ seed: 1 });
// @ts-expect-error A seed is an option.
world.reset(1);

world.setParent(world.spawn(), NONE, { keepWorld: true });
// @ts-expect-error It is an option.
world.setParent(world.spawn(), NONE, true);
