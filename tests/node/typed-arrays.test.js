// A typed array goes wherever an array or a list of numbers does.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { component, createWorld, prefab, t } from 'stoa-ecs';
import { fails } from './support.js';

const KINDS = {
  f32: Float32Array,
  f64: Float64Array,
  i8: Int8Array,
  u8: Uint8Array,
  i16: Int16Array,
  u16: Uint16Array,
  i32: Int32Array,
  u32: Uint32Array,
};

const counting = (length) => Array.from({ length }, (_, at) => at % 100);

test('every kind of typed array fills an array and a list of every kind', () => {
  for (const length of [3, 200]) {
    const numbers = counting(length);
    for (const kind of Object.keys(KINDS)) {
      const world = createWorld();
      const Both = component('Both', { array: t.array(t[kind], length), list: t.list(t[kind]) });
      for (const Type of Object.values(KINDS)) {
        const given = Type.from([1, ...numbers, 1]).subarray(1, -1);
        const part = Both({ array: given, list: given });
        given.fill(0);
        assert.deepEqual(part.value, { array: numbers, list: numbers });
        assert.deepEqual(world.get(world.spawn(part), Both), part.value);
      }
    }
  }
});

test('every call that takes a value takes typed arrays in it', () => {
  const Both = component('Both', { array: t.array(t.u8, 200), list: t.list(t.u8) });
  const plain = { array: counting(200), list: counting(200) };
  const typed = { array: Buffer.from(plain.array), list: Uint8Array.from(plain.list) };
  const writes = [
    (world, entity) => world.add(entity, Both(typed)),
    (world, entity) => world.patch(entity, Both, typed),
    (world, id) => world.set({ id, components: { Both: typed } }),
    (world) => world.view(Both).each((_, both) => Object.assign(both, typed)),
    (world) => world.spawnPrefab(prefab(Both(typed))),
    (world) => world.load({ version: 1, entities: [{ id: 1, components: { Both: typed } }] }),
    (world, entity) => {
      for (const name of ['array', 'list']) world.field(Both, name).set(entity, typed[name]);
    },
  ];
  for (const write of writes) {
    const world = createWorld();
    write(world, world.spawn(Both));
    const rows = world.query({ components: [Both], where: { Both: typed } });
    assert.deepEqual(
      rows.map((row) => row.Both),
      [plain],
      String(write),
    );
  }
});

test('a typed array of another kind or length gets the usual checks', () => {
  for (const length of [200, 100_000]) {
    const Bytes = component('Bytes', t.array(t.u8, length));
    const wide = new Int16Array(length).fill(256, 150);
    assert.equal(fails('ECS_SHAPE', () => Bytes(wide), /0 to 255/).path, 'Bytes[150]');
    fails('ECS_SHAPE', () => Bytes(new Float32Array(length).fill(0.5)), /whole number/);
    fails('ECS_SHAPE', () => Bytes(new BigInt64Array(length)), /whole number/);
    fails('ECS_SHAPE', () => Bytes(new Uint8Array(length + 1)), /must have/);
  }
});
