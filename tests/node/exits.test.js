// What an exit listener can still learn of its entity, and exits during `dispose`.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Heat, makeWorld, Position } from './support.js';

const ENDINGS = {
  despawn: (world) => world.despawn('child'),
  "its parent's despawn": (world) => world.despawn('parent'),
  'a despawn in a walk': (world) => world.view(Heat).each((entity) => void world.despawn(entity)),
  'a despawn of its view': (world) => world.view(Position).despawn(),
  'a despawn whose key is used again': (world) => {
    world.freeze();
    world.despawn('child');
    world.set({ id: 'child', components: {} });
    world.unfreeze();
  },
  remove: (world) => world.remove('child', Position),
  clear: (world) => world.clear(),
  reset: (world) => world.reset(),
  restore: (world, empty) => world.restore(empty),
  dispose: (world) => world.dispose(),
};

for (const [way, end] of Object.entries(ENDINGS)) {
  test(`after ${way}, an exit listener gets the parent and the key that its entity had`, () => {
    const world = makeWorld();
    const empty = world.snapshot();
    world.set([
      { id: 'parent', components: { heat: 1 } },
      { id: 'child', components: { Position: { x: 0, y: 0 } } },
    ]);
    world.setParent('child', 'parent');
    const parent = world.entityOf('parent');
    const heard = [];
    for (let listener = 0; listener < 2; listener++) {
      world.view(Position).onExit((entity) => {
        // This takes the slot that was just freed.
        if (way === 'despawn') world.spawn();
        heard.push(world.parentOf(entity), world.keyOf(entity));
      });
    }
    end(world, empty);
    assert.deepEqual(heard, [parent, 'child', parent, 'child']);
  });
}

test('once its exits are over, a dead entity has no parent and no key', () => {
  const world = makeWorld();
  world.set({ id: 'child', components: { heat: 1 } });
  const child = world.entityOf('child');
  world.setParent(child, world.spawn());
  world.view(Heat).onExit(() => assert.equal(world.entityOf('child'), undefined));
  world.despawn(child);
  assert.deepEqual([world.parentOf(child), world.keyOf(child)], [undefined, undefined]);
});

test('what exit listeners spawn during dispose exits too', () => {
  const world = makeWorld();
  const exits = [];
  world.view(Heat).onExit((_, size) => {
    exits.push(size);
    if (size > 1) world.spawnBatch(2, Heat(size - 1));
  });
  world.spawn(Heat(3));
  world.dispose();
  assert.deepEqual(exits, [3, 2, 2, 1, 1, 1, 1]);
});

for (const copies of [1, 3]) {
  test(`dispose ends, with a warning, though each exit spawns ${copies} more`, (context) => {
    const warn = context.mock.method(console, 'warn', () => {});
    const world = makeWorld();
    world.view(Heat).onExit(() => world.spawnBatch(copies, Heat));
    world.spawn(Heat);
    world.dispose();
    assert.equal(warn.mock.callCount(), 1);
    assert.throws(() => world.size, { code: 'ECS_STATE' });
  });
}
