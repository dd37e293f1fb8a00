// Small records of numbers have code of their own, which must never show.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { component, createWorld, t } from 'stoa-ecs';

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

// This comes first, while there are copies left for its records.
test('a small record of numbers takes and refuses what a large one does', () => {
  const kinds = [t.f32, t.f64, t.i8, t.u8, t.i16, t.u16, t.i32, t.u32];
  const numbers = [0, -0, 1.5, -1, 127, 128, 255, 256, -32769, 65535, 2 ** 31, 2 ** 32, NaN];
  const values = [...numbers, '1', null, undefined].flatMap((b) => [{ b }, { b, a: 1 }]);
  const others = [{}, { z: 1 }, { a: 1, z: 1 }, [], new Map(), 7, Object.create({ b: 2 })];
  const world = createWorld();
  const entity = world.spawn();
  for (const [index, kind] of kinds.entries()) {
    const small = { a: t.i32(5), b: kind };
    const [quick, general] = [small, { ...small, on: t.bool }].map((fields, at) => {
      const Record = component(`${at}/Record${index}`, fields);
      const outcomeOf = (write) => {
        world.add(entity, Record({ a: 9, b: 9 }));
        try {
          write();
        } catch ({ code, path }) {
          return [code, path.slice(1)];
        }
        const { a, b } = world.get(entity, Record);
        return [a, b];
      };
      return [...values, ...others].flatMap((value) => [
        outcomeOf(() => world.add(entity, Record(value))),
        outcomeOf(() => world.patch(entity, Record, value)),
      ]);
    });
    assert.deepEqual(quick, general);
  }
});

test('get builds records of any width and any names, in a world of many shapes', () => {
  const world = createWorld();
  const entity = world.spawn();
  const widthOf = (shape) => (shape < 35 ? shape : 1 + (shape % 4));
  const shapes = times(120, (shape) => times(widthOf(shape), (field) => `f${shape}_${field}`));
  for (const [index, names] of [['__proto__', 'constructor', '0'], ...shapes].entries()) {
    const recordOf = (make) => Object.fromEntries(names.map((name, at) => [name, make(at)]));
    const Shape = component(
      `Shape${index}`,
      recordOf((at) => [t.f32, t.i32, t.u8][at % 3]),
    );
    world.add(entity, Shape(recordOf((at) => at)));
    world.patch(entity, Shape, Object.fromEntries(names.slice(-1).map((name) => [name, 99])));
    const expected = recordOf((at) => (at === names.length - 1 ? 99 : at));
    assert.deepEqual(Object.entries(world.get(entity, Shape)), Object.entries(expected));
  }
});
