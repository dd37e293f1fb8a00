// A copy that is made in a walk is the one that the same calls would make outside it.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { component, t } from 'stoa-ecs';
import { fails, Frozen, Health, Label, makeWorld, Position } from './support.js';

const Follows = component('Follows', { leaders: t.list(t.entity) });

const EDITS = {
  'an added tag': (world, entity) => world.add(entity, Frozen),
  'added defaults': (world, entity) => world.add(entity, Health),
  'a patched addition': (world, entity) => {
    world.add(entity, Health({ hp: 1 }), Frozen);
    world.patch(entity, Health, { hp: 2 });
    world.add(entity, Health);
  },
  'a removal': (world, entity) => world.remove(entity, Label),
  'a cancelled removal': (world, entity) => {
    world.remove(entity, Label);
    world.add(entity, Label({ text: 'back' }));
  },
  'an addition that was removed': (world, entity) => {
    world.add(entity, Health({ hp: 1 }));
    world.remove(entity, Health);
  },
  'edits of whole views': (world) => {
    world.view(Position).add(Frozen);
    world.view(Position).remove(Position);
  },
  'an added reference': (world, entity) => world.add(entity, Follows({ leaders: [entity] })),
};

const COPIES = {
  clone: (world, root) => world.clone(root),
  cloneTree: (world, root) => world.cloneTree(root),
  prefabOf: (world, root) => world.spawnPrefab(world.prefabOf(root)),
};

function savedAfter(edit, copy, around) {
  const world = makeWorld();
  const tree = ['root', 'child'].map((text) => world.spawn(Position({ x: 1 }), Label({ text })));
  world.setParent(tree[1], tree[0]);
  around(world, () => {
    for (const entity of tree) edit(world, entity);
    copy(world, tree[0]);
    world.add(tree[0], Health({ hp: 9 }));
  });
  return world.save();
}

function inWalk(world, action) {
  world.view(Position).chunks(action);
}

for (const [call, copy] of Object.entries(COPIES)) {
  test(`${call} in a walk sees the additions and removals that are queued before it`, () => {
    for (const [name, edit] of Object.entries(EDITS)) {
      const expected = savedAfter(edit, copy, (_, action) => action());
      assert.deepEqual(savedAfter(edit, copy, inWalk), expected, name);
    }
  });
}

test('an entity that was spawned in the walk cannot be copied until it ends', () => {
  const world = makeWorld();
  world.freeze();
  const entity = world.spawn(Position);
  for (const copy of Object.values(COPIES)) fails('ECS_STATE', () => copy(world, entity));
  world.unfreeze();
  assert.equal(world.size, 1);
});
