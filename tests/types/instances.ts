// The objects of a maths library as values, and null for an entity in `set`.
import { component, createScene, createWorld, t, Transform } from 'stoa-ecs';
import { Color, Quaternion, Vector3 } from 'three';

const Position = component('Position', { x: t.f32, y: t.f32 });
const Link = component('Link', { to: t.entity, all: t.list(t.entity) });
const world = createWorld({ components: [Position, Link] });
const vector = new Vector3();
const entity = world.spawn(Position(new Vector3()), Transform({ rotation: new Quaternion() }));

world.patch(entity, Position, vector);
world.patchResource(Position, vector);
world.set({ id: 'a', components: { Position: vector, Link: { to: null, all: ['a', null] } } });
world.query({ components: [Position], where: { Position: vector } });
world.field(Transform, 'position').set(entity, vector);
world.view(Transform).each((_, transform) => (transform.position = vector));
world.kernel({ each: { p: Position }, params: { x: t.f32 }, code: 'p.x = x;' }).run(vector);
world.spatial({ position: Position, radius: 1, wrap: vector }).within(vector, 1);
world.instantiate(createScene(), { offset: vector });
world.entities().forEach(world.despawn, world);

// @ts-expect-error It has none of the fields.
Position(new Color());
// @ts-expect-error Nor has a map.
Position(new Map<string, number>());
// @ts-expect-error Nor has a promise.
Position(Promise.resolve(vector));
// @ts-expect-error A misspelt field.
Position({ x: 1, yy: 2 });
// @ts-expect-error The value goes in the part.
world.emit(Position, { x: 1 });
