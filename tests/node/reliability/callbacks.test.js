// Makes every public call from inside every kind of callback, and uses what callbacks hand out late.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { CALLS } from './calls.js';
import { Frozen, makeFixture, Mixed, Position, stoa } from './fixture.js';
import { fill } from './junk.js';

const OWNERS = ['World', 'View', 'Commands', 'Kernel', 'ChangeReader', 'Snapshot', 'SceneInstance'];

function raise() {
  throw new stoa.EcsError('ECS_STATE', 'Thrown by the test.');
}

/** Each has the world call `action` in one way. */
const CALLERS = {
  chunks: ({ View }, action) => View.chunks(action),
  spawnBatch: ({ World }, action) => World.spawnBatch(2, Position, Mixed, action),
  'spawnBatch in a walk': ({ World, View }, action) =>
    View.chunks(() => World.spawnBatch(2, Position, Mixed, action)),
  withResource: ({ World }, action) => World.withResource(Position, action),
  onEnter({ World, View }, action) {
    View.onEnter(action);
    World.spawnBatch(2, Position);
  },
  'onExit at the end of a walk'({ World, View }, action) {
    View.onExit(action);
    View.each((entity) => World.despawn(entity));
  },
  'onExit during restore'({ World, View, Snapshot }, action) {
    World.spawnBatch(2, Position);
    View.onExit(action);
    World.restore(Snapshot);
  },
  'onExit during dispose'({ World, View }, action) {
    View.onExit(action);
    World.dispose();
  },
  'onEnter during apply'({ World, Commands }, action) {
    World.view(Frozen).onEnter(action);
    Commands.spawn(Frozen);
    Commands.spawn(Position);
    Commands.apply();
  },
  'onEnter after a kernel'({ World }, action) {
    World.view(Frozen).onEnter(action);
    World.kernel({ each: { p: Position }, code: 'add(Frozen);' }).run();
  },
  'a system'({ World }, action) {
    World.system({ name: 'caller', run: action });
    World.step(1);
  },
  runIf({ World }, action) {
    World.system({ name: 'caller', runIf: () => action() ?? true, run: raise });
    World.step(1);
  },
  'a getter in a value'({ World, entity }, action) {
    const fields = {
      list: [1],
      get text() {
        action();
        return 'new';
      },
    };
    World.patch(entity, Mixed, fields);
  },
};

/** Runs an action, which may fail, but only with an `EcsError`. Returns any other error. */
function strayErrorOf(action) {
  try {
    action();
    return undefined;
  } catch (error) {
    return (error.errors ?? [error]).find((each) => !(each instanceof stoa.EcsError));
  }
}

for (const [where, caller] of Object.entries(CALLERS)) {
  test(`any call from ${where} works or is an EcsError`, () => {
    const faults = [];
    for (const owner of OWNERS) {
      for (const [method, valuesFor] of Object.entries(CALLS[owner])) {
        const fixture = makeFixture();
        let calls = 0;
        const action = () => {
          if (calls++ === 0) fixture[owner][method](...fill(valuesFor(fixture)));
        };
        const error =
          strayErrorOf(() => caller(fixture, action)) ??
          strayErrorOf(() => fixture.World.restore(fixture.World.snapshot().toBytes())) ??
          strayErrorOf(() => fixture.World.dispose());
        if (error || calls === 0) faults.push(`${owner}.${method}: ${error ?? 'not called'}`);
      }
    }
    assert.deepEqual(faults, []);
  });
}

test('a cursor that is kept past its walk changes nothing, before dispose or after', () => {
  const { World } = makeFixture();
  let cursor;
  World.view(Mixed).each((entity, mixed) => (cursor = mixed));
  const values = {
    ...Mixed({ small: 1, on: true, text: 'late', mood: 'angry' }).value,
    pair: [1, 2],
  };
  const useCursor = () => {
    for (const [name, value] of Object.entries(values)) {
      assert.ifError(strayErrorOf(() => cursor[name]));
      assert.ifError(strayErrorOf(() => (cursor[name] = value)));
    }
  };
  const before = World.checksum();
  useCursor();
  assert.equal(World.checksum(), before);
  World.dispose();
  useCursor();
});

test('properties and iterators are ECS_STATE after dispose, and unsubscribing is safe', () => {
  const { World, View } = makeFixture();
  const unsubscribe = View.onEnter(() => {});
  const iterator = View[Symbol.iterator]();
  iterator.next();
  World.dispose();
  unsubscribe();
  const reads = ['size', 'tick', 'time', 'alpha', 'bytes'].map((name) => () => World[name]);
  for (const read of [...reads, () => View.count, () => [...View], () => iterator.next()]) {
    assert.throws(read, { code: 'ECS_STATE' });
  }
});
