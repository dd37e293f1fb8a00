// What the type checker infers with no casts, and the programs that it must refuse.
import {
  anyOf,
  component,
  createWorld,
  Disabled,
  exactly,
  having,
  includeDisabled,
  Name,
  optional,
  read,
  STOP,
  t,
  Transform,
  type Value,
  without,
  type World,
} from 'stoa-ecs';

type Same<A, B> =
  (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? true : false;

/** `is<T>()(value)` compiles only if the value has exactly the type T. */
declare function is<Expected>(): <Actual>(
  value: Actual,
  ...mismatch: Same<Expected, Actual> extends true ? [] : [never]
) => void;

const Position = component('Position', { x: t.f32, y: t.f32 });
const Pose = component('body/pose', { at: { x: t.f64, y: t.f64 }, weight: t.f32(1) });
const Heat = component('room/temperature', t.f64);
const Frozen = component('Frozen');
const Mesh = component('Mesh', t.object<{ visible: boolean }>());
const Bag = component('Bag', {
  mood: t.enum('calm', 'angry'),
  items: t.list({ name: t.string, owner: t.entity }),
  prices: t.map(t.u16),
  matrix: t.array(t.f32, 16),
  open: t.bool,
  extra: t.json,
});
const world = createWorld({ components: [Position, Pose, Heat, Frozen, Mesh, Bag] });
const entity = world.spawn(Position({ x: 1 }), Frozen, [Heat(20), Pose({ at: { y: 2 } })]);

// Values
is<{ x: number; y: number }>()(world.require(entity, Position));
is<number | undefined>()(world.get(entity, 'temperature'));
is<number | undefined>()(world.first('room/temperature'));
is<true | undefined>()(world.get(entity, Frozen));
is<string | undefined>()(world.get(entity, 'Name'));
is<number>()(world.require(entity, 'Transform').rotation.w);
is<'calm' | 'angry'>()(world.require(entity, Bag).mood);
is<{ name: string; owner: number }[]>()(world.require(entity, 'Bag').items);
is<boolean>()(world.require(entity, Mesh).visible);
const position: Value<typeof Position> = { x: 1, y: 2 };
world.add(entity, Position(position), Name('a'), Transform({ scale: { x: 2 } }));
world.add(entity, Bag({ matrix: new Float32Array(16), extra: { a: [1, null] }, prices: { a: 1 } }));
// @ts-expect-error a misspelt field
Position({ z: 1 });
// @ts-expect-error a wrong type
Position({ x: '1' });
// @ts-expect-error a name outside the enum
Bag({ mood: 'sad' });
// @ts-expect-error a misspelt component
world.get(entity, 'Positon');
// @ts-expect-error a misspelt field
world.patch(entity, 'pose', { at: { z: 1 } });
// @ts-expect-error resources are frozen
world.requireResource(Position).x = 1;

// The verbs
const [row] = world.query({
  components: ['pose', Heat],
  optional: ['Position'],
  without: [Frozen],
  where: { pose: { at: { x: 1 } }, temperature: 3 },
});
is<number>()(row.pose.at.x);
is<number>()(row.temperature);
is<number>()(row.meta.pose.rev);
is<number | undefined>()(row.Position?.x);
// @ts-expect-error an optional value may be absent
is<number>()(row.Position.x);
// @ts-expect-error it was not asked for
is<unknown>()(row.Bag);
// @ts-expect-error a misspelt component
world.query({ components: ['psoe'] });
// @ts-expect-error a misspelt field
world.query({ components: ['pose'], where: { pose: { wieght: 1 } } });
world.set([{ id: 'self', components: { pose: { at: { x: 1, y: 2 } }, Frozen: true, Bag: null } }]);
// @ts-expect-error y has no declared default
world.set({ id: 'self', components: { Position: { x: 1 } } });
// @ts-expect-error a misspelt component
world.set({ id: 'self', components: { psoe: null } });

// Fields
is<number>()(world.field(Pose, 'at.x').get(entity));
is<number>()(world.field('temperature', 'value').get(entity));
is<number>()(world.field(Bag, 'matrix.12').get(entity));
world.field(Bag, 'mood').set(entity, 'angry');
// @ts-expect-error a misspelt field
world.field(Position, 'z');

// Views
world
  .view(Position, Frozen, read(Heat), without(Mesh), optional('Bag'), anyOf(Pose, 'Name'))
  .each((handle, p, heat, bag) => {
    is<number>()(handle);
    p.x += heat.value;
    // @ts-expect-error read() refuses writes
    heat.value = 1;
    if (!bag) return STOP;
    bag.matrix[3] = 1;
    bag.items = [...bag.items, { name: 'key', owner: handle }];
    // @ts-expect-error a list is replaced whole
    bag.items.push({ name: 'key', owner: handle });
  });
world.view(Pose, read(Position), Bag, having(Frozen), exactly()).chunks((chunk, pose, p, bag) => {
  is<Float64Array>()(pose.at.x);
  is<Float32Array>()(bag.matrix);
  is<Uint8Array>()(bag.open);
  pose.weight[0] = p.x[0] + chunk.entities[chunk.count - 1];
  const copy: Float32Array = p.x.slice(0, chunk.count);
  copy.set(p.x.subarray(0, chunk.count));
  const upload: ArrayBufferView = p.x;
  // @ts-expect-error a part of a read() column is read-only too
  p.x.subarray(1)[0] = 1;
  // @ts-expect-error read() columns are read-only
  p.x[0] = 1;
});
world.view(Mesh, optional(read(Position))).onExit((_, mesh, p) => {
  mesh.visible = p === undefined;
});
// @ts-expect-error a misspelt component
world.view(without('Forzen'));

world.view(Position).onEnter(() => {}, { reasons: ['spawn', 'add', 'restore'] });
// @ts-expect-error a reason for leaving
world.view(Position).onEnter(() => {}, { reasons: ['despawn'] });

// Disabled entities
world.view(includeDisabled(), optional(Disabled), Position).each((_, p) => (p.x = 0));
world.add(entity, 'Disabled');
const [sleeper] = world.query({ components: ['pose', Position, includeDisabled()] });
is<number>()(sleeper.Position.x + sleeper.pose.weight);
is<'pose' | 'Position'>()(Object.keys(sleeper.meta)[0] as keyof typeof sleeper.meta);
is<number | undefined>()(world.first('temperature', includeDisabled()));
// @ts-expect-error first takes no other term
world.first(Position, exactly());

// Systems
world.system({
  name: 'steer',
  reads: ['pose'],
  writes: [Position],
  streams: ['temperature'],
  receives: ['temperature', Position],
  run({ ecs, since, receive, fixedTick, commands }) {
    is<number[]>()(receive('temperature'));
    is<number>()(receive(Position)[0].x + fixedTick);
    is<number>()(since('temperature')[0].value);
    is<number | undefined>()(ecs.first('pose')?.weight);
    commands.add(entity, Position({ y: 1 }));
  },
});
// @ts-expect-error a misspelt component
world.system({ name: 'typo', reads: ['psoe'], run() {} });

// Any world can be passed to code that takes a plain World.
function populate(anyWorld: World): void {
  anyWorld.view(Position).each((_, p) => (p.x = 0));
  is<unknown>()(anyWorld.get(entity, 'whatever'));
}
populate(world);
populate(createWorld());
const Late = component('Late', t.u8);
is<number | undefined>()(world.register(Late).first('Late'));
