// A kernel's `run` takes exactly the declared params.
import type { AnyComponent, Kernel, KernelOptions } from 'stoa-ecs';
import { component, createWorld, math, NONE, optional, read, t, without } from 'stoa-ecs';

const Position = component('Position', { x: t.f32 });
const Frozen = component('Frozen');
const world = createWorld({ components: [Position, Frozen] });

const move = world.kernel({
  each: { p: Position, seen: read('Position') },
  filter: [without(Frozen)],
  params: { dt: t.f32, scale: t.f32(1) },
  code: 'p.x += dt * scale',
});
move.run({ dt: 1 });
move.run({ dt: 1, scale: 2 });
// @ts-expect-error dt is missing
move.run();
// @ts-expect-error dt is a number
move.run({ dt: '1' });
// @ts-expect-error there is no such param
move.run({ dt: 1, speed: 1 });

const plain = world.kernel({ each: { p: 'Position' }, code: 'p.x = 0' });
plain.run();
// @ts-expect-error it has no params
plain.run({ dt: 1 });

const tally = world.kernel({
  each: { p: Position },
  params: { on: t.bool, side: t.enum('left', 'right') },
  code: "if (on && side == 'left') most('far', p.x)",
  interpret: true,
});
export const far: number = tally.run({ on: true, side: 'left' }).far;
export const winners: Float64Array = tally.entities('far');
// @ts-expect-error that is no name of the enum
tally.run({ on: true, side: 'up' });

// @ts-expect-error the name is misspelt
world.kernel({ each: { p: 'Positon' }, code: '' });
world.kernel({ each: { p: optional(Position) }, code: '' });
// @ts-expect-error a param is a number, a bool, an enum or an entity
world.kernel({ each: { p: Position }, params: { name: t.string }, code: '' });
// @ts-expect-error `each` is required
world.kernel({ code: '' });
// @ts-expect-error a filter is no component of the entity
world.kernel({ each: { p: without(Position) }, code: '' });
world.kernel({ each: {}, order: 'shuffled', code: '' });
// @ts-expect-error there is no such order
world.kernel({ each: {}, order: 'random', code: '' });
// @ts-expect-error a string cannot be used
world.kernel({ each: {}, use: { name: 'wolf' }, code: '' });
// @ts-expect-error nor can a part
world.kernel({ each: {}, use: { origin: Position() }, code: '' });

const chase = world.kernel({ each: { p: Position }, params: { target: t.entity }, code: '' });
chase.run({ target: world.spawn() });
chase.run({ target: NONE });
// @ts-expect-error a key is no handle
chase.run({ target: 'player' });

const inherited = world.kernel({ each: {}, params: { valueOf: t.f32(1) }, code: '' });
inherited.run();
inherited.run({});
inherited.run({ valueOf: 2 });
// @ts-expect-error valueOf is a number
inherited.run({ valueOf: '2' });

// Options and kernels can be named by their params alone.
type Timed = { dt: typeof t.f32 };
const timed: KernelOptions<typeof Position, Timed> = {
  each: { p: 'Position' },
  params: { dt: t.f32 },
  use: { SPEED: 2 },
  code: '',
};
export const text: string = timed.code;
export const named: Kernel<Timed> = world.kernel(timed);
export const explicit: Kernel<Timed> = world.kernel<Timed>(timed);
declare const specific: KernelOptions<AnyComponent, Timed>;
export const general: KernelOptions = specific;
createWorld().kernel(general);

const sides: number[] = [3, 4];
export const longest: number = math.max(...sides, math.f32.hypot(...sides));
