// spawnBatch with a callback that fills the new rows.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { component, relation, t, Transform } from 'stoa-ecs';
import { addStreamReader, fails, failsCleanly, Frozen, Health, Heat, Label } from './support.js';
import { makeWorld, Position, runOnce, spawnRow, stateOf, Velocity, xsOf } from './support.js';

const Mixed = component('Mixed', {
  small: t.u8,
  target: t.entity,
  pair: t.array(t.i16, 2),
  items: t.list(t.i32),
  mesh: t.object(),
});
const Anchor = component('Anchor', t.u8);

const countUp = (chunk, position) => {
  for (let row = 0; row < chunk.count; row++) position.x[row] = row + 1;
};

/** Each runs an action in a world that has one holder of `Anchor`. */
const SETTINGS = {
  'outside a walk': (world, action) => action(),
  'in each': (world, action) => world.view(Anchor).each(() => action()),
  'in chunks': (world, action) => world.view(Anchor).chunks(() => action()),
  'in another batch': (world, action) => world.despawn(world.spawnBatch(1, Anchor, () => action())),
};

for (const [where, setting] of Object.entries(SETTINGS)) {
  const worldOf = (options) => {
    const world = makeWorld(options);
    world.spawn(Anchor);
    const inside = (action) => {
      let result;
      setting(world, () => void (result = action()));
      return result;
    };
    return { world, inside };
  };

  test(`a batch gets columns of just its rows, for each part but tags, ${where}`, () => {
    const { world, inside } = worldOf();
    const mesh = {};
    const parts = [Position({ y: 7 }), Frozen, ['Health', [Mixed]], Label({ text: 'a' }), Heat];
    const older = world.spawn(parts, Transform);
    let seen;
    const fill = (chunk, position, health, mixed, label, heat, transform, ...rest) => {
      assert.deepEqual([chunk.count, rest], [3, []]);
      assert.deepEqual([[...position.y], [...health.hp]], [[7, 7, 7], Array(3).fill(100)]);
      seen = [...chunk.entities];
      position.x.fill(5);
      heat.value[2] = 0.1;
      transform.scale.z[2] = 2;
      mixed.pair.set([1, 2, 3, 4, 5, 6]);
      mixed.target[2] = chunk.entities[0];
      mixed.items[2] = [8];
      mixed.mesh[2] = mesh;
      label.text[2] += 'b';
      assert.deepEqual([...label.text], ['a', 'a', 'ab']);
      chunk.entities.fill(0);
    };
    const handles = inside(() => world.spawnBatch(3, ...parts, Transform, fill));
    assert.deepEqual([...handles], seen);
    assert.deepEqual(xsOf(world, [older, ...handles]), [0, 5, 5, 5]);
    const last = (held) => world.get(handles[2], held);
    assert.deepEqual(last(Mixed), { small: 0, target: seen[0], pair: [5, 6], items: [8], mesh });
    assert.deepEqual([last(Heat), last(Transform).scale.z, last(Label).text], [0.1, 2, 'ab']);
  });

  test(`subscribers, streams and readers learn only of the filled values, ${where}`, () => {
    const { world, inside } = worldOf();
    const heard = [];
    world.view(Position).onEnter((entity) => heard.push(world.get(entity, Position).x));
    const runs = addStreamReader(world, Position);
    const reader = world.view(Position).changes();
    const handles = inside(() =>
      world.spawnBatch(3, Position, (chunk, position) => {
        // The end of a call is where subscriptions usually run.
        world.setResource(Heat);
        countUp(chunk, position);
      }),
    );
    world.step(1);
    assert.deepEqual([heard, runs[0].map(({ value }) => value.x)], [[1, 2, 3], heard]);
    const { added, changed } = reader.read();
    assert.deepEqual([[...added], changed.length], [[...handles], 0]);
  });

  test(`the callback may change the world, and loses no write to growth, ${where}`, () => {
    const { world, inside } = worldOf();
    const root = world.spawn();
    const handles = inside(() =>
      world.spawnBatch(3, Position, Label, ({ entities }, position, label) => {
        position.x[0] = 1;
        world.spawnBatch(100_000, Position, Label);
        label.text[0] = 'x'.repeat(3_000_000);
        position.x[1] = 2;
        world.patch(entities[1], Position, { y: 9 });
        world.setParent(entities[0], root);
        world.add(entities[1], Frozen);
        world.despawn(entities[2]);
        fails('ECS_STATE', () => world.clear());
      }),
    );
    assert.deepEqual(
      [world.childrenOf(root), world.get(handles[0], Position).x],
      [[handles[0]], 1],
    );
    assert.equal(world.get(handles[0], Label).text.length, 3_000_000);
    assert.deepEqual(world.get(handles[1], Position), { x: 2, y: 9 });
    assert.deepEqual([world.count(Frozen), world.count(Position)], [1, 100_002]);
  });

  test(`a callback that throws leaves no entity, and nobody hears of one, ${where}`, () => {
    const { world, inside } = worldOf();
    const before = stateOf(world).entities.map(({ entity }) => entity);
    const heard = [];
    world.view(Position).onEnter((entity) => heard.push(entity));
    world.view(Position).onExit((entity) => heard.push(-entity));
    const runs = addStreamReader(world, Position);
    const reader = world.view(Position).changes();
    let other;
    const fill = ({ entities }, position, label) => {
      label.text[0] = 'lost';
      world.add(entities[1], Frozen);
      other = world.spawn(Position);
      throw new Error('mine');
    };
    inside(() => assert.throws(() => world.spawnBatch(3, Position, Label, fill), /mine/));
    world.step(1);
    assert.deepEqual([world.entities(), heard], [[...before, other], [other]]);
    assert.deepEqual(
      [runs[0].map(({ handle }) => handle), [...reader.read().added]],
      [heard, heard],
    );
  });

  test(`a batch's links keep their targets, and their values can be filled, ${where}`, () => {
    const { world, inside } = worldOf();
    const Aims = relation('Aims', { range: t.f32 }, { exclusive: true });
    const Likes = relation('Likes');
    const [one, two] = spawnRow(world, 2);
    const fill = (_, aims, likes, again, position) => {
      assert.deepEqual([aims.target[1], again.value[1].length], [one, 2]);
      fails('ECS_SHAPE', () => (aims.target[0] = two), /add\(entity, Aims/);
      fails('ECS_SHAPE', () => (likes.value[0] = []), /add\(entity, Likes/);
      aims.value.range[1] = position.x[1] = 4;
    };
    const handles = inside(() =>
      world.spawnBatch(2, Aims(one), Likes(one), Likes(two), Position, fill),
    );
    assert.deepEqual(world.get(handles[1], Aims), { target: one, value: { range: 4 } });
    assert.deepEqual(
      [world.sourcesOf(one, Aims), world.sourcesOf(two, Likes)],
      [[...handles], [...handles]],
    );
  });

  test(`a component that is named twice has the same columns twice, ${where}`, () => {
    const { world, inside } = worldOf();
    const fill = (_, first, second) => (first.x[0] = second.y[0] = second.x[0] + 1);
    const [entity] = inside(() => world.spawnBatch(1, Position({ x: 2 }), Position, fill));
    assert.deepEqual(world.get(entity, Position), { x: 3, y: 3 });
  });

  test(`a column of strings is refused once the callback has returned, ${where}`, () => {
    const { world, inside } = worldOf();
    let kept;
    inside(() => world.spawnBatch(1, Label, (_, label) => (kept = label.text)));
    fails('ECS_STATE', () => kept[0]);
    failsCleanly(world, 'ECS_STATE', () => (kept[0] = 'late'));
  });
}

test('a filled batch is the same state as single spawns', () => {
  const [filled, spawned] = [makeWorld({ id: 1 }), makeWorld({ id: 1 })];
  filled.spawnBatch(40, Position, Velocity({ y: 1 }), countUp);
  for (let x = 1; x <= 40; x++) spawned.spawn(Position({ x }), Velocity({ y: 1 }));
  assert.equal(filled.checksum(), spawned.checksum());
});

test('outside a walk the new entities can be read at once, and an index finds them after', () => {
  const world = makeWorld();
  const index = world.spatial({ position: Position, radius: 1 });
  const handles = world.spawnBatch(2, Position, (chunk, position) => {
    assert.equal(index.within({ x: 0, y: 0 }, 0.5).length, 2);
    countUp(chunk, position);
    assert.deepEqual(xsOf(world, chunk.entities), [1, 2]);
  });
  assert.deepEqual([...index.within({ x: 2, y: 0 }, 0.5)], [handles[1]]);
});

test('a column that is kept cannot write to a block that has been freed', () => {
  const world = makeWorld();
  let kept;
  world.spawn(Position);
  world.spawnBatch(2, Position, (_, position) => (kept = position.x));
  world.spawnBatch(100, Position);
  assert.equal(kept.length, 0);
});

test('a batch that is empty or refused does not call back', () => {
  const world = makeWorld({ maxBytes: 300_000 });
  assert.deepEqual(world.spawnBatch(0, Position, assert.fail), new Float64Array(0));
  failsCleanly(world, 'ECS_LIMIT', () => world.spawnBatch(100_000, Position, assert.fail));
  failsCleanly(world, 'ECS_LIMIT', () => world.spawnBatch(2 ** 32 + 1, Position, assert.fail));
  failsCleanly(world, 'ECS_SHAPE', () => world.spawnBatch([Position], assert.fail), /a count/);
  failsCleanly(
    world,
    'ECS_SHAPE',
    () => world.spawnBatch(1, assert.fail, Position),
    /not a function/,
  );
  runOnce(world, { reads: [Health] }, () =>
    fails('ECS_UNDECLARED', () => world.spawnBatch(1, Health, assert.fail)),
  );
});

test('a callback that returns parts is refused, since they would be ignored', () => {
  const world = makeWorld();
  for (const make of [() => Position({ x: 1 }), () => [Frozen, [Health({ hp: 1 })]]]) {
    fails('ECS_SHAPE', () => world.spawnBatch(3, make), /spawnBatch\(bundles\)/);
    assert.equal(world.size, 0);
  }
});
