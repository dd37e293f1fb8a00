// What the rest of the world learns of a run: declared access, change tracking and checksums.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { addStreamReader, fails, failsCleanly, runOnce, sorted } from '../support.js';
import { Cell, COUNT, inBothModes, Link, Mark, Score } from './support.js';

const HIT_TWO = 'at(link.to, Score).points += c.n === 4 || c.n === 12 ? 1 : 0';

inBothModes((rig) => {
  for (const [code, needed, access] of [
    [`sum('a', at(link.to, Score).points)`, Score, 'reads'],
    [`sum('a', has(link.to, Mark))`, Mark, 'reads'],
    [`sum('a', resource(Score).points)`, Score, 'reads'],
    ['at(link.to, Score).points++', Score, 'writes'],
    ['resource(Score).points++', Score, 'writes'],
    ['spawn(Score({ points: 1 }))', Score, 'writes'],
    ['emit(Score({ points: 1 }))', Score, 'writes'],
    ['add(link.to, Mark)', Mark, 'writes'],
    ['remove(link.to, Score)', Score, 'writes'],
  ]) {
    test(`${code} needs ${needed} in ${access}, and no more`, () => {
      const { world, compile } = rig();
      world.setResource(Score);
      const kernel = compile(code);
      const runWith = (declared) => runOnce(world, declared, () => kernel.run());
      const tooLittle = { reads: access === 'writes' ? [Cell, Link, needed] : [Cell, Link] };
      const error = failsCleanly(world, 'ECS_UNDECLARED', () => runWith(tooLittle));
      assert.equal(error.component, needed.name);
      runWith(
        access === 'writes'
          ? { reads: [Cell, Link], writes: [needed] }
          : { reads: [Cell, Link, needed] },
      );
    });
  }

  test('alive, parentOf and despawn need no declared access', () => {
    const { world, compile } = rig();
    const kernel = compile('if (alive(link.to) && parentOf(self) === NONE) despawn(link.to)');
    fails('ECS_UNDECLARED', () => runOnce(world, { reads: [] }, () => kernel.run()));
    runOnce(world, { reads: [Cell, Link] }, () => kernel.run());
    assert.equal(world.size, 0);
  });

  for (const order of [undefined, 'sequential', 'shuffled']) {
    const how = order ?? 'all at once';

    test(`${how}: a change reader sees the values that changed through at`, () => {
      const { world, entities, run } = rig();
      const reader = world.view(Score).changes();
      run(HIT_TWO, { order });
      assert.deepEqual(sorted(reader.read().changed), sorted([entities[0], entities[5]]));
    });

    test(`${how}: since sees a write through at, also to an entity that does not run`, () => {
      const { world, entities, run } = rig();
      const outsider = world.spawn(Score);
      for (const n of [1, 7]) world.patch(entities[n], Link, { to: outsider });
      const runs = addStreamReader(world, Score);
      run('if (c.n === 1 || c.n === 7) at(link.to, Score).points += c.n', { order });
      world.step(1);
      // Writes that wait are logged one by one, as patches are.
      assert.deepEqual(
        runs[0].map(({ handle, value }) => [handle, value.points]),
        (order ? [8] : [1, 8]).map((points) => [outsider, points]),
      );
    });

    test(`${how}: a write through at is stamped, and a read is not`, () => {
      const { world, entities, run } = rig();
      const stamp = () =>
        world.query({ components: [Score] }).find(({ entity }) => entity === entities[5]).meta
          .Score;
      const before = stamp();
      run('c.out = at(link.to, Score).points', { order });
      assert.deepEqual(stamp(), before);
      run(HIT_TWO, { order });
      assert.notDeepEqual(stamp(), before);
    });

    test(`${how}: a restore undoes writes through at and resource`, () => {
      const { world, run, points } = rig();
      world.setResource(Score);
      const [snapshot, checksum, before] = [world.snapshot(), world.checksum(), points()];
      run(`${HIT_TWO}; resource(Score).points++`, { order });
      assert.notEqual(world.checksum(), checksum);
      world.restore(snapshot);
      assert.deepEqual(
        [world.checksum(), points(), world.resource(Score)],
        [checksum, before, { points: 0 }],
      );
    });

    test(`${how}: subscribers hear when the run is over, and see its writes through at`, () => {
      const { world, run, points } = rig();
      const heard = [];
      world.view(Mark).onEnter(() => heard.push(points()));
      run('if (c.n === 0) { spawn(Mark); add(link.to, Mark) } at(link.to, Score).points = 1', {
        order,
      });
      assert.deepEqual(heard, Array(2).fill(Array(COUNT).fill(1)));
    });
  }

  for (const order of [undefined, 'sequential']) {
    test(`${order ?? 'all at once'}: a run that only counts leaves the checksum and later draws alone`, () => {
      const [counting, idle] = [rig({ id: 1 }), rig({ id: 1 })];
      const code = `sum('count', 1); most('best', at(link.to, Score).points); collect('all')`;
      const [count] = [counting, idle].map(({ compile }) => compile(code, { order }));
      for (let round = 0; round < 3; round++)
        assert.deepEqual(count.run(), { count: COUNT, best: 120 });
      assert.equal(counting.world.checksum(), idle.world.checksum());
      assert.deepEqual(counting.run('c.out = random()'), idle.run('c.out = random()'));
      assert.equal(counting.world.random(), idle.world.random());
    });
  }

  test('a run that only draws still moves the draws on', () => {
    const kernel = rig().compile(`sum('drawn', random())`);
    assert.notEqual(kernel.run().drawn, kernel.run().drawn);
  });
});
