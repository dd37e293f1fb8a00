// Kernels in a world: matching, params, access, tracking, mistakes and disposal.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { component, createWorld, optional, read, t, Transform, without } from 'stoa-ecs';

const Position = component('Position', { x: t.f32, y: t.f32 });
const Velocity = component('Velocity', { x: t.f32, y: t.f32 });
const Heat = component('Heat', t.i32);
const Label = component('Label', { text: t.string, size: t.i32 });
const Frozen = component('Frozen');

function moving(options) {
  const world = createWorld(options);
  const entity = world.spawn(Position({ x: 1 }), Velocity({ x: 2, y: 3 }));
  const move = world.kernel({
    each: { p: Position, v: Velocity },
    filter: [without(Frozen)],
    params: { dt: t.f32 },
    code: 'p.x += v.x * dt; p.y += v.y * dt;',
  });
  return { world, entity, move };
}

test('a run covers every matching table and no other', () => {
  const { world, entity, move } = moving();
  const hot = world.spawn(Position, Velocity({ x: 4 }), Heat);
  const frozen = world.spawn(Position, Velocity({ x: 4 }), Frozen);
  move.run({ dt: 0.5 });
  assert.deepEqual(world.get(entity, Position), { x: 2, y: 1.5 });
  assert.deepEqual(world.get(hot, Position), { x: 2, y: 0 });
  assert.deepEqual(world.get(frozen, Position), { x: 0, y: 0 });
});

test('each row changes once as a table grows, empties and is trimmed', () => {
  const world = createWorld();
  const warm = world.kernel({ each: { heat: Heat }, code: 'heat.value += 1' });
  for (let round = 0; round < 2; round++) {
    warm.run();
    const entities = Array.from({ length: 70 }, () => {
      const entity = world.spawn(Heat);
      warm.run();
      return entity;
    });
    entities.forEach((entity, at) => assert.equal(world.get(entity, Heat), 70 - at));
    world.clear();
    world.trim();
  }
});

test('nested fields, names and fields beside strings resolve', () => {
  const world = createWorld({ components: [Label] });
  const entity = world.spawn(Transform, Label({ text: 'kept', size: 3 }));
  const code = 'body.position.z = body.scale.y + label.size; label.size *= 2';
  world.kernel({ each: { body: Transform, label: 'Label' }, code }).run();
  assert.equal(world.get(entity, Transform).position.z, 4);
  assert.deepEqual(world.get(entity, Label), { text: 'kept', size: 6 });
});

test('two names for one component see the same fields', () => {
  const { world, entity } = moving();
  const code = 'a.x += 1; b.x *= 10; a.y = seen.x';
  world.kernel({ each: { a: Position, b: Position, seen: read(Position) }, code }).run();
  assert.deepEqual(world.get(entity, Position), { x: 20, y: 20 });
});

test('variables keep old values, and blocks scope them', () => {
  const { world, entity } = moving();
  const code = `const old = v.x // before the swap
    let y = v.y; { const old = 100; y += old }
    v.x = y; v.y = old`;
  world.kernel({ each: { v: Velocity }, code }).run();
  assert.deepEqual(world.get(entity, Velocity), { x: 103, y: 2 });
});

test('params come in any order, take defaults, and are checked before anything changes', () => {
  const world = createWorld();
  const entity = world.spawn(Heat);
  const params = { a: t.u8, b: t.f64, c: t.i32(100) };
  const kernel = world.kernel({ each: { h: Heat }, params, code: 'h.value += a * b + c' });
  kernel.run({ b: 1.5, a: 2 });
  kernel.run({ a: 1, b: 1, c: 0 });
  const wrong = [undefined, null, 1, { a: 1 }, { a: 1, b: '1' }, { a: 1, b: 1, d: 1 }];
  for (const given of [...wrong, { a: 256, b: 1 }, { a: 0.5, b: 1 }]) {
    assert.throws(() => kernel.run(given), { code: 'ECS_SHAPE' });
  }
  assert.equal(world.get(entity, Heat), 104);
});

test('wrong options are ECS_SHAPE', () => {
  const world = createWorld();
  for (const options of [
    { each: undefined },
    { each: { p: without(Position) } },
    { each: { 'a b': Position } },
    { filter: [without(Position)] },
    { filter: [optional(Heat)] },
    { params: { p: t.f32 } },
    { params: { name: t.string } },
    { code: 1 },
    { filters: [] },
  ]) {
    const create = () => world.kernel({ each: { p: Position }, code: '', ...options });
    assert.throws(create, { code: 'ECS_SHAPE' });
  }
});

test('a mistake gives its cause, line and column, and shows the line', () => {
  const world = createWorld();
  const each = { p: Position, v: read(Velocity), h: Heat, label: Label, frozen: Frozen };
  for (const [text, column, cause] of [
    ['p.z = 1', 3, 'Choose from: x, y'],
    ['p.x = speed', 7, '"speed" is not defined'],
    ['v.x = 1', 1, 'read-only'],
    ['dt = 1', 1, 'is a param'],
    ['const a = 1; a = 2', 14, 'is a const'],
    ['let p = 1', 5, 'is taken'],
    ['h.x = 1', 3, 'bare scalar'],
    ['label.text = 1', 7, 'is not a number'],
    ['frozen.value = 1', 1, 'is a tag'],
    ['p.x = (1', 9, 'the code ends'],
    ['p.x = 1 p.y = 2', 9, 'found "p"'],
    ['p.x = 1px', 7, 'not a valid number'],
    ['/* open', 1, 'never ends'],
    ['while (1) { break; continue } break', 31, 'no loop around it'],
  ]) {
    assert.throws(
      () => world.kernel({ each, params: { dt: t.f32 }, code: `p.y = 0;\n${text}` }),
      (error) => {
        assert.deepEqual([error.code, error.line, error.column], ['ECS_KERNEL', 2, column]);
        assert.ok(error.message.includes(cause) && error.message.includes(text), error.message);
        return true;
      },
    );
  }
});

test('deep nesting works up to the limit and is ECS_LIMIT past it', () => {
  const { world, entity } = moving();
  const nested = (depth) => ({
    each: { p: Position },
    code: `p.x = ${'1 + 1 * ('.repeat(depth)}p.x${')'.repeat(depth)}`,
  });
  assert.throws(() => world.kernel(nested(50_000)), { code: 'ECS_LIMIT' });
  for (const piece of ['abs(', 'p.x ? 1 : ', '1 || 1 && 1 | 1 ^ 1 & 1 == 1 < 1 << 1 + 1 * min(']) {
    const code = `p.x = ${piece.repeat(5000)}`;
    assert.throws(() => world.kernel({ each: { p: Position }, code }), { code: 'ECS_LIMIT' });
  }
  world.kernel(nested(255)).run();
  assert.equal(world.get(entity, Position).x, 256);
});

test('a kernel works at each of its limits on size, and is ECS_LIMIT past it', () => {
  const Bytes = component('Bytes', t.array(t.u8, 1025));
  const world = createWorld();
  world.spawn(Bytes);
  const lines = (line) => (count) => Array.from({ length: count }, (_, at) => line(at)).join('\n');
  for (const [cause, within, past, write] of [
    ['bytes', 2 ** 20, 2 ** 20 + 1, (count) => ' '.repeat(count)],
    ['operations', 16_000, 16_385, (count) => `let x = b[0];${'x *= x;'.repeat(count)}`],
    ['fields', 1024, 1025, lines((at) => `b[${at}]++`)],
    // The component has a name too.
    ['names', 4095, 4096, lines((at) => `let name${at}`)],
    ['strings', 4096, 4097, lines(() => `{ const mood = 'calm' }`)],
    ['results', 64, 65, lines((at) => `sum('total${at}', 1)`)],
  ]) {
    const create = (count) => world.kernel({ each: { b: Bytes }, code: write(count) });
    create(within).run();
    assert.throws(() => create(past), { code: 'ECS_LIMIT', message: new RegExp(cause) });
  }
});

test('only assigned components need write access', () => {
  const { world, entity, move } = moving();
  const run = () => move.run({ dt: 1 });
  world.system({ name: 'allowed', reads: [Velocity, Frozen], writes: [Position], run });
  world.step(1);
  world.removeSystem('allowed');
  world.system({ name: 'refused', reads: [Position, Velocity, Frozen], run });
  assert.throws(() => world.step(1), { code: 'ECS_UNDECLARED' });
  assert.deepEqual(world.get(entity, Position), { x: 3, y: 3 });
});

test('change readers and stamps see only what a run changed', () => {
  const { world, entity, move } = moving();
  world.spawn(Position, Velocity);
  const reader = world.view(Position).changes();
  const stamp = () => world.query({ components: [Velocity] })[0].meta.Velocity;
  const before = stamp();
  move.run({ dt: 1 });
  assert.deepEqual([...reader.read().changed], [entity]);
  assert.deepEqual(stamp(), before);
});

test('a repeated run is stamped, tracked and refused just as the first is', () => {
  const { world, entity, move } = moving();
  const run = () => move.run({ dt: 1 });
  const stamp = () => world.query({ components: [Position] })[0].meta.Position;
  run();
  const before = stamp();
  run();
  assert.notDeepEqual(stamp(), before);
  assert.throws(() => world.view(Position).each(run), { code: 'ECS_STATE' });
  world.system({ name: 'refused', reads: [Position, Velocity, Frozen], run });
  assert.throws(() => world.step(1), { code: 'ECS_UNDECLARED' });
  const reader = world.view(Position).changes();
  run();
  assert.deepEqual([...reader.read().changed], [entity]);
});

test('a run during a walk is ECS_STATE', () => {
  const { world, entity, move } = moving();
  assert.throws(() => world.view(Position).each(() => move.run({ dt: 1 })), { code: 'ECS_STATE' });
  assert.equal(world.get(entity, Position).x, 1);
});

test('a kernel follows its world into a larger memory', () => {
  const { world, entity, move } = moving();
  move.run({ dt: 1 });
  let spawned;
  world.view(Position).chunks(() => {
    spawned = world.spawnBatch(200_000, Position, Velocity({ x: 1 }));
  });
  move.run({ dt: 1 });
  assert.equal(world.get(entity, Position).x, 5);
  assert.equal(world.get(spawned[199_999], Position).x, 1);
});

test('disposing frees a kernel, and running it then is ECS_STATE', () => {
  const { world, move } = moving({ maxBytes: 200_000 });
  for (let count = 0; count < 500; count++) {
    world.kernel({ each: { p: Position }, code: `p.x = ${count}` }).dispose();
  }
  const other = world.kernel({ each: { p: Position }, code: 'p.x = 1' });
  other.run();
  move.run({ dt: 1 });
  move.dispose();
  move.dispose();
  assert.throws(() => move.run({ dt: 1 }), { code: 'ECS_STATE' });
  world.dispose();
  assert.throws(() => other.run(), { code: 'ECS_STATE' });
  other.dispose();
});
