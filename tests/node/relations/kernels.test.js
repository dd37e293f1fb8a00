import assert from 'node:assert/strict';
import { test } from 'node:test';
import { read, t } from 'stoa-ecs';
import { fails, Frozen, Health, Position } from '../support.js';
import { Follows, Holds, makeWorld, OwnedBy, Targets } from './support.js';

for (const interpret of [true, false]) {
  const how = interpret ? 'interpreted' : 'compiled';

  test(`a kernel reads a link's target and value, and writes the value, ${how}`, () => {
    const [world, ...leaders] = makeWorld(9);
    const followers = leaders.map((leader, at) => {
      world.patch(leader, Position, { x: 10 * at });
      return world.spawn(Position, Follows(leader, { gap: at }));
    });
    const kernel = world.kernel({
      each: { position: Position, follows: Follows },
      use: { Position },
      interpret,
      code: ({ position, follows, at, Position }) => {
        position.x = at(follows.target, Position).x - follows.value.gap;
        follows.value.gap += 1;
      },
    });
    kernel.run();
    followers.forEach((follower, at) => {
      assert.equal(world.get(follower, Position).x, 9 * at);
      assert.deepEqual(world.get(follower, Follows), {
        target: leaders[at],
        value: { gap: at + 1 },
      });
    });
  });

  test(`a kernel changes links with add, and leaves out those to the dead, ${how}`, () => {
    const [world, prey, next, dead] = makeWorld();
    world.add(prey, Follows(next));
    const hunter = world.spawn(Frozen, Targets(prey), Holds(prey));
    world.despawn(dead);
    const kernel = world.kernel({
      each: { targets: read(Targets) },
      use: { Follows, Targets, Holds, OwnedBy },
      params: { dead: t.entity },
      interpret,
      code: ({ targets, dead, self, at, add, spawn, Follows, Targets, Holds, OwnedBy }) => {
        const other = at(targets.target, Follows).target;
        add(Targets(other), Holds(other, { count: 7 }), Holds(dead), Follows(dead));
        spawn(OwnedBy(self));
      },
    });
    kernel.run({ dead });
    assert.deepEqual(world.sourcesOf(next, Targets), [hunter]);
    assert.deepEqual(world.get(hunter, Holds), [
      { target: prey, value: { count: 1 } },
      { target: next, value: { count: 7 } },
    ]);
    assert.equal(world.has(hunter, Follows), false);
    assert.equal(world.sourcesOf(hunter, OwnedBy).length, 1);
  });

  test(`a kernel's despawns and removals take links along, ${how}`, () => {
    const [world, ...owners] = makeWorld(20);
    for (const owner of owners) {
      world.add(owner, Health);
      world.spawn(OwnedBy(owner));
      world.spawn(Targets(owner), Follows(owner));
    }
    world
      .kernel({ each: { follows: Follows }, use: { Follows }, interpret, code: 'remove(Follows);' })
      .run();
    assert.deepEqual(world.sourcesOf(owners[0], Follows), []);
    world.kernel({ each: { health: Health }, interpret, code: 'despawn();' }).run();
    assert.equal(world.size, 20);
    assert.equal(world.view(Targets).count, 0);
  });
}

test('a kernel cannot assign to a target, or add a relation without one', () => {
  const [world] = makeWorld();
  for (const [code, message] of [
    ['follows.target = self;', /cannot be assigned/],
    ['at(self, Targets).target = self;', /cannot be assigned/],
    ['add(Targets);', /target/],
    ['spawn(Holds);', /target/],
    ['emit(Targets(self));', /relation/],
  ]) {
    const options = { each: { follows: Follows }, use: { Targets, Holds }, code };
    fails('ECS_KERNEL', () => world.kernel(options), message);
  }
});
