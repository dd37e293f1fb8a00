// `withResource` shows columns, and typed arrays go wherever arrays of numbers do.
import { component, createWorld, optional, read, t } from 'stoa-ecs';

const Level = component('map/Level', {
  walls: t.array(t.u8, 4096 * 4096),
  wind: { speed: t.f32 },
  name: t.string,
});
const Heights = component('Heights', t.array(t.array(t.f64, 512), 512));
const Path = component('Path', { steps: t.list(t.i16), ends: t.array(t.f32, 2) });
const world = createWorld({ components: [Level, Heights, Path] });

const walls: Uint8Array = world.withResource(Level, (level) => {
  level.wind.speed satisfies Float32Array;
  level.name[0] = 'cave';
  // @ts-expect-error a column is not replaced
  level.walls = new Uint8Array(1);
  return level.walls.slice();
});
world.withResource('Heights', ({ value }) => value) satisfies Float64Array;
world.withResource(read('Level'), (level) => {
  // @ts-expect-error it is only read
  level.walls[0] = 1;
  // @ts-expect-error it is only read
  level.name[0] = 'cave';
  return level.walls[0];
}) satisfies number;
// @ts-expect-error a resource is never optional here
world.withResource(optional(read(Level)), () => 0);
// @ts-expect-error there is no such component
world.withResource('Levle', () => 0);

const path = { steps: new Int16Array(9), ends: new Float64Array(2) };
const entity = world.spawn(Path(path));
world.setResource(Level({ walls }));
world.setResource(Heights([new Float64Array(512)]));
world.patchResource(Level, { walls });
world.patch(entity, Path, path);
world.set({ id: entity, components: { Path: path } });
world.field(Path, 'steps').set(entity, path.steps);
world.query({ components: [Path], where: { Path: path } });
// @ts-expect-error these are not numbers
Path({ steps: new BigInt64Array(1) });
