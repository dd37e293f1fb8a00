// A kernel's function sees exactly its own names and the built-ins.
import type {
  Entity,
  KernelBuiltIns,
  KernelOptions,
  KernelReference,
  KernelScope,
  ReadonlyKernelReference,
} from 'stoa-ecs';
import { component, createWorld, optional, read, t, Transform } from 'stoa-ecs';

const Position = component('Position', { x: t.f32, y: t.f32 });
const Shot = component('Shot', { target: t.entity, damage: t.i32, state: t.enum('live', 'spent') });
const Slow = component('Slow', { factor: t.f32 });
const Heat = component('room/heat', t.f64);
const Cells = component('Cells', t.array(t.u8, 16));
const Trail = component('Trail', t.list(t.f32));
const Title = component('Title', t.string);
const Path = component('Path', {
  corners: t.array({ x: t.f32, y: t.f32 }, 4),
  stops: t.list({ x: t.f32, name: t.string }),
  closed: t.bool,
  name: t.string,
  names: t.list(t.string),
  costs: t.map(t.f32),
  extra: t.json,
  mesh: t.object<{ size: number }>(),
});
const Spark = component('Spark');
const world = createWorld({ components: [Position, Heat] });

const ease = (x: number) => x * x;

const hunt = world.kernel({
  each: { p: Position, shot: Shot, slow: optional(read(Slow)) },
  params: { dt: t.f32, mode: t.enum('calm', 'wild'), boss: t.entity, on: t.bool(true) },
  use: { Position, Shot, Cells, Spark, SPEED: 30, DEBUG: false, ease },
  code: ({
    p,
    shot,
    slow,
    dt,
    mode,
    boss,
    on,
    Position,
    Shot,
    Cells,
    SPEED,
    DEBUG,
    ease,
    ...k
  }) => {
    const prey = k.at(shot.target, Position);
    if (prey && on) p.x += ease(prey.x - p.x) * SPEED * (slow ? slow.factor : 1) * dt;
    if (k.resource(Cells)[p.y >> 4] || SPEED === 0 || DEBUG === true) return k.despawn();
    k.at(boss, Shot)!.damage -= slow?.factor ?? 0;
    if (mode === 'wild' && shot.target !== k.NONE) shot.state = 'spent';
    shot.target = k.NONE;
    const parent: Entity = k.parentOf(k.self);
    if (k.alive(parent) && k.has(parent, k.Spark)) k.despawn(parent);
    // @ts-expect-error the field is misspelt
    p.z = 1;
    // @ts-expect-error it may be absent
    slow.factor;
    // @ts-expect-error it may be gone
    prey.x;
    // @ts-expect-error it is only read
    if (slow) slow.factor = 1;
    // @ts-expect-error that is no name of the enum
    shot.state = 'lost';
    // @ts-expect-error nor is that
    mode === 'tame';
    // @ts-expect-error it takes a number
    ease(p);
    // @ts-expect-error there is no such name
    k.speed;
  },
});
hunt.run({ dt: 1, mode: 'calm', boss: world.spawn() });
// @ts-expect-error params are missing
hunt.run({ dt: 1 });

// Parts and effects, with `use` and `each` after the code.
world.kernel({
  code: ({ p, self, Position, Shot, Path, Heat, Spark, half, spawn, emit, add, remove }) => {
    spawn(Position({ x: half(p.x) }), Spark, [Heat(1), [Shot({ target: self, state: 'live' })]]);
    spawn(Position(p), Path({ closed: true }));
    emit(Heat(2));
    add(Spark);
    add(self, Heat(3));
    remove(Spark);
    remove(self, Heat);
    // @ts-expect-error the field is misspelt
    spawn(Position({ z: 1 }));
    // @ts-expect-error that is no name of the enum
    add(Shot({ state: 'lost' }));
    // @ts-expect-error a kernel has no strings
    add(Path({ name: 'north' }));
    // @ts-expect-error nor keys
    add(Shot({ target: 'player' }));
    // @ts-expect-error a record is no part
    spawn({ x: 1 });
    // @ts-expect-error there is nothing to add
    add(self);
    // @ts-expect-error a part cannot be removed
    remove(Heat(1));
    // @ts-expect-error a spawn has no handle until the run ends
    add(spawn(), Spark);
  },
  use: { Position, Shot, Path, Heat, Spark, half: (x: number) => x / 2 },
  each: { p: Position },
});

// Fields of every kind.
world.kernel({
  each: {
    body: Transform,
    heat: 'heat',
    seen: read('Position'),
    cells: Cells,
    fixed: read(Cells),
    trail: Trail,
    title: Title,
    path: Path,
    spark: optional(Spark),
  },
  code({ body, heat, seen, cells, fixed, trail, title, path, spark }) {
    heat.value += spark ? seen.x : 0;
    cells[1] = cells.value[cells.length - 1] + fixed[0] + trail[trail.length - 1] + trail.value[0];
    for (const cell of cells) heat.value += cell;
    for (const { x } of path.stops) heat.value += x;
    for (const corner of path.corners) corner.x++;
    body.position = { ...seen, z: 0 };
    path.corners[0] = seen;
    // @ts-expect-error z is missing
    body.position = seen;
    // @ts-expect-error it is only read
    seen.x = 1;
    // @ts-expect-error so is this
    fixed[0] = 1;
    // @ts-expect-error the length is fixed
    cells.length = 0;
    // @ts-expect-error an array has no methods
    cells.fill(0);
    // @ts-expect-error a list is only read
    trail[0] = 1;
    // @ts-expect-error at every depth
    path.stops[0].x = 1;
    // @ts-expect-error and is not replaced
    path.stops = [];
    // @ts-expect-error a string is hidden
    path.name;
    // @ts-expect-error also a bare one
    title.value;
    // @ts-expect-error also in a list's records
    path.stops[0].name;
    // @ts-expect-error as is a list of them
    path.names;
    // @ts-expect-error a map is hidden
    path.costs;
    // @ts-expect-error JSON is hidden
    path.extra;
    // @ts-expect-error an object is hidden
    path.mesh;
  },
});

world.kernel({
  each: { p: Position },
  code: ({ p, PI, tan, imul, hypot, clamp, mix, random, sum, least, most, collect }) => {
    p.x = clamp(mix(tan(PI), imul(2, 3), random()), 0, hypot(p.x, p.y, 1));
    sum('left', p.x < 0);
    least('low', p.y);
    most('high', p.y);
    collect('all');
  },
});

// @ts-expect-error there is no such name
world.kernel({ each: { p: Position }, code: ({ dt }) => dt });

// A name of the user's own hides a built-in.
world.kernel({
  each: { at: Position },
  params: { spawn: t.f32 },
  use: { has: 1 },
  code: ({ at, spawn, has }) => {
    at.x = spawn + has;
    // @ts-expect-error it is the param
    spawn();
  },
});

// Functions and kernels written apart.
function pull(
  p: KernelReference<typeof Position>,
  toward: ReadonlyKernelReference<typeof Position>,
  mix: KernelBuiltIns['mix'],
) {
  p.x = mix(p.x, toward.x, 0.5);
  // @ts-expect-error it is only read
  toward.x = 0;
}
const each = { p: Position, home: read(Position) };
const params = { dt: t.f32 };
const use = { pull };
function code({ p, home, dt, pull, mix }: KernelScope<typeof each, typeof params, typeof use>) {
  if (dt > 0) pull(p, home, mix);
}
world.kernel({ each, params, use, code }).run({ dt: 1 });
// @ts-expect-error the code needs `use`
world.kernel({ each, params, code });

const options: KernelOptions<typeof Position, typeof params, typeof each, typeof use> = {
  each,
  params,
  use,
  code: ({ p, dt }) => (p.x += dt),
};
world.kernel(options).run({ dt: 1 });
