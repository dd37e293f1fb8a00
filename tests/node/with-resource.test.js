// `withResource` lends the fields of a resource, under the rules of a walk.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { component, optional, read, t } from 'stoa-ecs';
import { fails, Frozen, Heat, Label, makeWorld, Position, runOnce } from './support.js';

const levelOf = (length) =>
  component('Level', {
    cells: t.array(t.i16, length),
    wind: { speed: t.f32(2), on: t.bool },
    name: t.string,
  });

/** Takes more memory than the world has, which during a loan moves it. */
function grow(world, round = 1) {
  world.setResource(Label({ text: String(round).padEnd(2_000_000 * round ** 2) }));
}

function setUp(Level = levelOf(4)) {
  const world = makeWorld();
  world.setResource(Level);
  return { world, Level };
}

test('fields are the columns of one row, and the result is passed on', () => {
  const { world, Level } = setUp();
  const result = world.withResource('Level', (level) => {
    assert.deepEqual(level.cells, new Int16Array(4));
    assert.deepEqual(level.wind, { speed: Float32Array.of(2), on: Uint8Array.of(0) });
    assert.throws(() => (level.wind.speed = 3), TypeError);
    fails('ECS_SHAPE', () => (level.name[1] = 'far'));
    fails('ECS_SHAPE', () => (level.name[0] = 5));
    level.cells[3] = -7;
    level.wind.on[0] = 1;
    level.name[0] = 'cave';
    return [...level.name];
  });
  assert.deepEqual(result, ['cave']);
  const expected = { cells: [0, 0, 0, -7], wind: { speed: 2, on: true }, name: 'cave' };
  assert.deepEqual(world.resource(Level), expected);
});

test('a bare scalar is called value, and a tag has no fields', () => {
  const world = makeWorld();
  world.setResource(Heat(4));
  world.setResource(Frozen);
  world.withResource(Heat, (heat) => assert.deepEqual(heat, { value: Float64Array.of(4) }));
  world.withResource(Frozen, (frozen) => assert.deepEqual(frozen, {}));
});

test('a missing resource and a wrong term are refused, and hold nothing up', () => {
  const { world, Level } = setUp();
  assert.equal(
    fails('ECS_MISSING', () => world.withResource(Heat, assert.fail)).component,
    Heat.name,
  );
  fails('ECS_SHAPE', () => world.withResource(optional(Level), assert.fail));
  world.spawn();
  assert.equal(world.size, 1);
});

test('read() needs only the right to read', () => {
  const { world, Level } = setUp();
  const speedOf = (term) => world.withResource(term, ({ wind }) => wind.speed[0]);
  const speeds = [];
  runOnce(world, { reads: [Level] }, () => {
    speeds.push(speedOf(read(Level)));
    fails('ECS_UNDECLARED', () => speedOf(Level));
    fails('ECS_UNDECLARED', () => world.patchResource(Level, { wind: { speed: 9 } }));
  });
  runOnce(world, { writes: [Level] }, () => speeds.push(speedOf(Level)));
  runOnce(world, { reads: [Heat] }, () => fails('ECS_UNDECLARED', () => speedOf(read(Level))));
  world.withResource(read(Level), ({ name }) => fails('ECS_UNDECLARED', () => (name[0] = 'x')));
  assert.deepEqual(speeds, [2, 2]);
});

test('changes wait for the end, even if the callback throws', () => {
  const { world, Level } = setUp();
  const lend = () =>
    world.withResource(Level, ({ cells }) => {
      world.spawn(Position);
      assert.equal(world.size, 0);
      for (const call of ['snapshot', 'save', 'reset', 'trim', 'dispose']) {
        fails('ECS_STATE', () => world[call]());
      }
      grow(world);
      cells[0] = 5;
      throw new RangeError('Thrown by the test.');
    });
  assert.throws(lend, RangeError);
  assert.deepEqual([world.size, world.resource(Level).cells[0]], [1, 5]);
});

test('a change reader hears of a walk inside a loan', () => {
  const { world, Level } = setUp();
  const [entity] = [world.spawn(Position), world.spawn(Position)];
  const changes = world.view(Position).changes();
  changes.read();
  world.withResource(Level, () => world.view(Position).chunks((_, { x }) => void (x[0] = 1)));
  assert.deepEqual([...changes.read().changed], [entity]);
});

test('the columns follow the resource through growth, restores and removal', () => {
  const { world, Level } = setUp();
  const count = () => world.withResource(Level, ({ cells }) => ++cells[0]);
  count();
  const snapshot = world.snapshot();
  grow(world);
  assert.equal(count(), 2);
  world.restore(snapshot);
  assert.equal(count(), 2);
  world.removeResource(Level);
  world.setResource(Position);
  world.setResource(Level);
  assert.deepEqual([count(), world.resource(Level).cells[0]], [1, 1]);
});

for (const length of [4, 50_000]) {
  for (const moves of [false, true]) {
    const circumstances = `${length} cells${moves ? ', in a world that moves' : ''}`;
    const lend = (callback) => {
      const { world, Level } = setUp(levelOf(length));
      world.withResource(Level, (level) => {
        level.cells[0] = 1;
        if (moves) grow(world);
        level.cells[1] = 2;
        callback(world, Level, level);
      });
      return world.resource(Level);
    };

    test(`columns and calls see each other's writes: ${circumstances}`, () => {
      const after = lend((world, Level, { cells, wind, name }) => {
        world.patchResource(Level, { wind: { speed: 5, on: true }, name: 'den' });
        assert.deepEqual([wind.speed[0], wind.on[0], name[0]], [5, 1, 'den']);
        world.setResource(Level);
        cells[2] = 3;
        assert.deepEqual(world.resource(Level).cells.slice(0, 3), [1, 2, 3]);
        if (moves) grow(world, 2);
        world.withResource(Level, (inner) => (inner.cells[3] = inner.cells[2] + 1));
        cells[0] += cells[3];
        name[0] += 's';
      });
      assert.deepEqual(after.cells.slice(0, 4), [5, 2, 3, 4]);
      assert.deepEqual([after.wind, after.name], [{ speed: 5, on: true }, 'dens']);
    });

    test(`setResource shows in the columns: ${circumstances}`, () => {
      const after = lend((world, Level, { cells }) => {
        world.setResource(Level({ cells: new Int16Array(length).fill(9), name: 'new' }));
        cells[1]++;
      });
      assert.deepEqual([after.cells.slice(0, 3), after.name], [[9, 10, 9], 'new']);
    });

    test(`the columns of a removed resource harm nothing: ${circumstances}`, () => {
      const after = lend((world, Level, { cells, name }) => {
        name[0] = 'old';
        assert.equal(world.removeResource(Level), true);
        const Other = component('Other', t.array(t.i16, length + 6));
        world.setResource(Other);
        cells.fill(-1);
        assert.ok(world.resource(Other).every((cell) => cell === 0));
        fails('ECS_MISSING', () => name[0]);
      });
      assert.equal(after, undefined);
    });

    test(`a resource that is removed and set again has the same columns: ${circumstances}`, () => {
      const after = lend((world, Level, { cells, name }) => {
        name[0] = 'old';
        world.removeResource(Level);
        world.setResource(Level);
        cells[2] = 3;
      });
      assert.deepEqual([after.cells.slice(0, 3), after.name], [[0, 0, 3], '']);
    });
  }
}

test('no write is lost when loans and chunks nest either way round and the world moves', () => {
  for (const loanFirst of [true, false]) {
    const { world, Level } = setUp();
    const entity = world.spawn(Position);
    const loan = (inner) => () =>
      world.withResource(Level, ({ cells }) => {
        inner();
        cells[0]++;
      });
    const walk = (inner) => () =>
      world.view(Position).chunks((_, { x }) => {
        inner();
        x[0]++;
      });
    const growth = () => grow(world);
    (loanFirst ? loan(walk(growth)) : walk(loan(growth)))();
    assert.deepEqual([world.resource(Level).cells[0], world.get(entity, Position).x], [1, 1]);
  }
});
