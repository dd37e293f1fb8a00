// An index is current whenever it is asked.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { optional, prefab, read, Transform, without } from 'stoa-ecs';
import { Frozen, Health, makeWorld, Position, sorted, spawnRow } from '../support.js';

const FAR = { x: 500, y: 0 };
const ORIGIN = { x: 0, y: 0 };

/** Ten entities along x, and an index that has been asked once. Only `mover` has `Health`. */
function makeRig(isTracked) {
  const world = makeWorld();
  if (isTracked) world.view(Position).changes().read();
  const row = spawnRow(world, 9);
  const mover = world.spawn(Position({ x: 9 }), Health);
  const index = world.spatial({ position: Position, filter: [without(Frozen)], radius: 2 });
  const finder = world.kernel({
    each: { p: read(Position) },
    use: { index },
    code: `for (const other of index.within({ x: 500, y: 0 }, 1)) collect('seeing')`,
  });
  const ask = () => {
    finder.run();
    return { found: index.within(FAR, 1), seeing: finder.entities('seeing').length };
  };
  ask();
  return { world, row, mover, index, ask };
}

const throughAt = (order) => (world) => {
  const code = 'at(self, Position).x = 500';
  world.kernel({ each: { h: read(Health) }, use: { Position }, code, order }).run();
};

/** Each moves the entity with `Health` to `FAR`. */
const MOVES = {
  patch: (world, mover) => world.patch(mover, Position, FAR),
  add: (world, mover) => world.add(mover, Position(FAR)),
  set: (world, mover) => world.set({ id: mover, components: { Position: FAR } }),
  'field.set': (world, mover) => world.field(Position, 'x').set(mover, FAR.x),
  'a cursor': (world) => world.view(Position, Health).each((_, p) => void (p.x = FAR.x)),
  'an optional cursor': (world) =>
    world.view(optional(Position), Health).each((_, p) => void (p.x = FAR.x)),
  'a column': (world) => world.view(Position, Health).chunks((_, p) => void (p.x[0] = FAR.x)),
  'view.add': (world) => world.view(Health).add(Position(FAR)),
  'a command buffer': (world, mover) => {
    const commands = world.commands();
    commands.add(mover, Position(FAR));
    commands.apply();
  },
  'a kernel': (world) =>
    world.kernel({ each: { p: Position, h: Health }, code: 'p.x = 500' }).run(),
  'a kernel that searches': (world, mover, index) => {
    const code = 'if (index.nearest(p)) p.x = 500';
    world.kernel({ each: { p: Position, h: Health }, use: { index }, code }).run();
  },
  'a write through at': throughAt(undefined),
  'an ordered write through at': throughAt('sequential'),
  "a kernel's add": (world) => {
    const code = 'add(Position({ x: 500 }))';
    world.kernel({ each: { h: Health }, use: { Position }, code }).run();
  },
  'removing and adding': (world, mover) => {
    world.remove(mover, Position);
    world.add(mover, Position(FAR));
  },
};

for (const isTracked of [false, true]) {
  describe(isTracked ? 'with change tracking' : 'without change tracking', () => {
    for (const [name, move] of Object.entries(MOVES)) {
      test(`a move by ${name} is seen, each time, and so is its undoing by restore`, () => {
        const { world, mover, index, ask } = makeRig(isTracked);
        const before = world.snapshot();
        for (let round = 0; round < 2; round++) {
          move(world, mover, index);
          assert.deepEqual(ask(), { found: [mover], seeing: 9 });
          world.restore(before);
          assert.deepEqual(ask(), { found: [], seeing: 0 });
        }
      });
    }

    test('members come and go with spawns, despawns and their filter', () => {
      const { world, ask } = makeRig(isTracked);
      const first = world.spawn(Position(FAR));
      assert.deepEqual(ask().found, [first]);
      world.despawn(first);
      const second = world.spawn(Position(FAR));
      assert.deepEqual(ask().found, [second]);
      world.add(second, Frozen);
      assert.deepEqual(ask().found, []);
      world.view(Frozen).remove(Frozen);
      assert.deepEqual(ask().found, [second]);
      world.remove(second, Position);
      assert.deepEqual(ask().found, []);
      const third = world.spawnPrefab(prefab(Position(FAR)));
      assert.deepEqual(ask().found, [third]);
      world.clear();
      assert.deepEqual(ask().found, []);
    });

    test('loaded entities are members', () => {
      const { world, ask } = makeRig(isTracked);
      const other = makeWorld();
      other.spawn(Position(FAR));
      const loaded = world.load(other.save());
      assert.deepEqual(ask().found, [...loaded]);
    });

    test('restoring one snapshot after another shows each', () => {
      const { world, row, ask } = makeRig(isTracked);
      const snapshots = row.map((entity, x) => {
        world.patch(entity, Position, FAR);
        const snapshot = world.snapshot();
        world.patch(entity, Position, { x });
        return snapshot;
      });
      snapshots.forEach((snapshot, at) => {
        world.restore(snapshot);
        assert.deepEqual(ask().found, [row[at]]);
      });
    });

    test('a walk that may write positions sees them as at its first query', () => {
      const { world, index } = makeRig(isTracked);
      for (const first of [1, 10]) {
        const counts = [];
        world.view(Position).each((_, p) => {
          p.x = FAR.x;
          counts.push(index.within(FAR, 1).length);
        });
        assert.deepEqual(counts, Array(10).fill(first));
      }
    });

    test('a walk that only reads positions sees each patch, and no entity it has despawned', () => {
      const { world, index } = makeRig(isTracked);
      world.view(read(Position)).each((entity) => {
        world.patch(entity, Position, FAR);
        assert.deepEqual(index.within(FAR, 1), [entity]);
        world.despawn(entity);
        assert.deepEqual(index.inBox(FAR, FAR), []);
        assert.equal(index.nearest(FAR, 1), undefined);
      });
      assert.equal(index.nearest(FAR), undefined);
    });

    test('a walk sees what a walk inside it has written', () => {
      const { world, mover, index } = makeRig(isTracked);
      world.view(read(Health)).each(() => {
        assert.deepEqual(index.within(FAR, 1), []);
        MOVES['a column'](world);
        assert.deepEqual(index.within(FAR, 1), [mover]);
      });
    });

    test('a freeze shows writes at once, and spawns when it ends', () => {
      const { world, mover, index } = makeRig(isTracked);
      world.freeze();
      const spawned = world.spawn(Position(FAR));
      assert.deepEqual(index.within(FAR, 1), []);
      MOVES['a cursor'](world);
      assert.deepEqual(index.within(FAR, 1), [mover]);
      world.unfreeze();
      assert.deepEqual(sorted(index.within(FAR, 1)), [mover, spawned]);
    });

    test('a first query that needs more memory inside chunks sees the columns, and loses no write', () => {
      const { world, index } = makeRig(isTracked);
      const crowd = world.spawnBatch(40_000, Position, Transform);
      world.view(Position, read(Transform)).chunks((_, p) => {
        p.x[0] = FAR.x;
        // Together these need more than all the memory there is.
        const indexes = Array.from({ length: 12 }, () =>
          world.spatial({ position: Position, radius: 2 }),
        );
        for (const fresh of indexes) assert.deepEqual(fresh.within(FAR, 1), [crowd[0]]);
        p.x[1] = FAR.x;
      });
      assert.deepEqual(sorted(index.within(FAR, 1)), [crowd[0], crowd[1]]);
    });
  });
}

test('a kernel run sees the positions as it began, in any order', () => {
  for (const order of [undefined, 'sequential', 'shuffled']) {
    const world = makeWorld();
    spawnRow(world, 1500);
    const index = world.spatial({ position: Position, radius: 1 });
    const code = `for (const other of index.within(p, 1)) sum('pairs', 1); p.y = 500 + 2 * p.x`;
    const scatter = world.kernel({ each: { p: Position }, use: { index }, code, order });
    assert.deepEqual([scatter.run().pairs, scatter.run().pairs], [2 * 1499, 0]);
    assert.deepEqual(index.within(ORIGIN, 100), []);
  }
});
