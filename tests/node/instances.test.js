// Objects of classes, such as those of maths libraries, as values.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { runInNewContext } from 'node:vm';
import { component, createScene, t, Transform } from 'stoa-ecs';
import { Color, Euler, Object3D, Quaternion, Vector3 } from 'three';
import { fails, failsCleanly, makeWorld, Position } from './support.js';

class Point {
  get x() {
    return 1;
  }
  get y() {
    return 2;
  }
}

class HalfOwn extends Point {
  x = 1;
}

class ListVector extends Array {
  x = 1;
  y = 2;
}

const XY = { x: 1, y: 2 };
const hidden = Object.defineProperties({}, { x: { value: 1 }, y: { get: () => 2 } });
const oldStyle = Object.assign(Object.create({ y: 2, add() {} }), { x: 1, cache: 0 });
const POINTS = [
  oldStyle,
  new Point(),
  new HalfOwn(),
  new ListVector(),
  new Vector3(1, 2, 3),
  hidden,
];

const Large = component('Large', { x: t.f32, y: t.f32, label: t.string('none') });
const Path = component('Path', { at: { x: t.f32, y: t.f32 }, via: t.list({ x: t.f32, y: t.f32 }) });

test('the fields of an instance are read wherever a value goes', () => {
  for (const point of POINTS) {
    const world = makeWorld({ components: [Position, Large, Path] });
    for (const [Type, expected] of [
      [Position, XY],
      [Large, { ...XY, label: 'none' }],
    ]) {
      assert.deepEqual(Type(point).value, expected);
      const patched = world.spawn(Type);
      world.patch(patched, Type, point);
      assert.deepEqual(world.get(patched, Type), expected);
      world.setResource(Type);
      world.patchResource(Type, point);
      assert.deepEqual(world.resource(Type), expected);
      world.set({ id: 'key', components: { [Type.name]: point } });
      assert.deepEqual(world.get('key', Type), expected);
      world.spawn(Type);
      assert.equal(world.query({ components: [Type], where: { [Type.name]: point } }).length, 2);
    }
    assert.deepEqual(Path({ at: point, via: [point] }).value, { at: XY, via: [XY] });
    const walked = world.spawn(Path);
    world.view(Path).each((entity, path) => Object.assign(path, { at: point, via: [point] }));
    assert.deepEqual(world.get(walked, Path), { at: XY, via: [XY] });
    const other = world.spawn(Path);
    world.field(Path, 'at').set(other, point);
    assert.deepEqual(world.get(other, Path).at, XY);
  }
});

test('kernel params, points and periods may be instances', () => {
  for (const point of POINTS) {
    const world = makeWorld();
    const entity = world.spawn(Position);
    const params = { x: t.f32(9), y: t.f32(9) };
    const kernel = world.kernel({ each: { p: Position }, params, code: 'p.x = x; p.y = y;' });
    kernel.run(point);
    assert.deepEqual(world.get(entity, Position), XY);
    assert.deepEqual(world.spatial({ position: Position, radius: 1 }).within(point, 0.1), [entity]);
    fails('ECS_SHAPE', () => kernel.run(new Map()), /not a Map/);
    fails('ECS_SHAPE', () => kernel.run(new Color()), /"isColor"|not a Color/);
    fails('ECS_SHAPE', () => kernel.run({ x: 1, yy: 2 }), /"yy"/);
  }
  const world = makeWorld();
  const entity = world.spawn(Transform({ position: { x: 9.5 } }));
  const index = world.spatial({ position: Transform, radius: 1, wrap: new Vector3(10, 10, 10) });
  assert.deepEqual(index.within(new Vector3(), 1), [entity]);
});

test('the offset of a scene may be an instance', () => {
  const scene = createScene();
  scene.addEntity('root', Transform);
  const world = makeWorld();
  for (const offset of POINTS) {
    const [root] = world.instantiate(scene, { offset }).roots;
    assert.deepEqual(world.get(root, Transform).position, { ...XY, z: offset.z ?? 0 });
  }
  for (const offset of [new Color(), new Map(), { x: 1, yy: 2 }]) {
    failsCleanly(world, 'ECS_SHAPE', () => world.instantiate(scene, { offset }), /Color|Map|yy/);
  }
});

test('the quaternions, colours and angles of three.js are read', () => {
  const rotation = new Quaternion(0, 1, 0, 0);
  assert.deepEqual(Transform({ rotation }).value.rotation, { x: 0, y: 1, z: 0, w: 0 });
  const Tint = component('Tint', { r: t.f32, g: t.f32, b: t.f32, a: t.f32(1) });
  assert.deepEqual(Tint(new Color(1, 0.5, 0)).value, { r: 1, g: 0.5, b: 0, a: 1 });
  const Turn = component('Turn', { x: t.f32, y: t.f32, z: t.f32, order: t.enum('XYZ', 'YXZ') });
  assert.deepEqual(Turn(new Euler(1, 2, 3, 'YXZ')).value, { x: 1, y: 2, z: 3, order: 'YXZ' });
  fails(
    'ECS_SHAPE',
    () => Transform(new Object3D()),
    /rotation must be a quaternion, not an Euler/,
  );
});

test('the methods of an instance are no fields', () => {
  const Rod = component('Rod', { x: t.f32, length: t.f32(5), constructor: t.f32(6) });
  assert.deepEqual(Rod(new Vector3(1)).value, { x: 1, length: 5, constructor: 6 });
});

test('a misspelt field of a plain object is refused, whichever realm made it', () => {
  const bare = Object.assign(Object.create(null), { x: 1, yy: 2 });
  for (const value of [{ x: 1, yy: 2 }, bare, runInNewContext('({ x: 1, yy: 2 })')]) {
    for (const Type of [Position, Large])
      fails('ECS_SHAPE', () => Type(value), /yy is not a field/);
  }
});

test('what holds no fields is refused by its name', () => {
  const Box = component('Box', { size: t.f32, length: t.f32, value: t.json });
  const world = makeWorld();
  const entity = world.spawn(Position, Box);
  for (const [value, name] of [
    [new Map([['x', 1]]), /not a Map/],
    [new Set(), /not a Set/],
    [Promise.resolve(XY), /not a Promise/],
    [new Date(0), /not a Date/],
    [new Float32Array(2), /not a Float32Array/],
    [new Color(), /some of the fields .*, not a Color/],
    [Position(XY), /not a Part/],
  ]) {
    for (const Type of [Position, Box]) {
      fails('ECS_SHAPE', () => Type(value), name);
      failsCleanly(world, 'ECS_SHAPE', () => world.patch(entity, Type, value), name);
    }
  }
});

test('getters do not pass for an empty map or empty JSON', () => {
  for (const type of [t.json, t.map(t.f32)]) {
    fails('ECS_SHAPE', () => component('Loose', type)(new Point()), /plain object, not a Point/);
  }
});
