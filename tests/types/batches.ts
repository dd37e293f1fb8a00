// The types of sorting, of calls on many entities, and of command buffers.
import {
  component,
  createWorld,
  type Entity,
  NONE,
  partial,
  prefab,
  relation,
  t,
  Transform,
} from 'stoa-ecs';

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

const Heat = component('room/heat', t.f64);
export const handles: Float64Array = world.spawnBatch(
  4,
  Position({ x: 1 }),
  Frozen,
  ['Label', Heat(2)],
  Transform,
  (chunk, position, label, heat, transform) => {
    const columns: [Float32Array, Float64Array] = [position.x, heat.value];
    label.text[0] = `${chunk.entities[0]} ${columns.length}`;
    transform.position.z.fill(chunk.count);
    // @ts-expect-error There is no such field.
    position.z.fill(0);
    // @ts-expect-error It holds strings.
    label.text[0] = 1;
  },
);
world.spawnBatch(4, (chunk) => chunk.count);
world.spawnBatch(4, Position, Frozen);
// @ts-expect-error A tag has no columns.
world.spawnBatch(4, Frozen, (_: unknown, frozen: object) => frozen);
// @ts-expect-error Bundles are not filled.
world.spawnBatch([Position], () => {});

export const counts: number[] = [world.despawn(handles), world.despawn([handles[0], 'key'])];
export const wasAlive: boolean[] = [world.despawn(handles[0]), world.despawn('key')];
view.chunks((chunk) => world.despawn(chunk.entities));
handles.forEach(world.despawn, world);
// @ts-expect-error A set is no array.
world.despawn(new Set(handles));

const Likes = relation('Likes');
world.defer((commands) => {
  const root: Entity = commands.spawnPrefab(
    prefab(Position),
    partial(Position, { x: 1 }),
    'Frozen',
  );
  commands.setParent(root, 'key', { keepWorld: true });
  commands.patch(root, 'Position', { y: 2 });
  commands.emit(Heat(1));
  commands.add(root, Likes('key'));
  commands.remove(root, Likes, 'key');
  commands.despawn(handles);
  // @ts-expect-error There is no such field.
  commands.patch(root, Position, { z: 2 });
  // @ts-expect-error Only a relation has targets.
  commands.remove(root, Position, root);
  // @ts-expect-error There is no such component.
  commands.emit('Hit');
});
