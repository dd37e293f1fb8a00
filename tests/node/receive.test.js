// Received events, and the count of fixed steps.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { component, createWorld, relation, t } from 'stoa-ecs';
import {
  addReceiver,
  addStreamReader,
  fails,
  Frozen,
  Health,
  Label,
  makeWorld,
  Position,
  runOnce,
  spawnRow,
} from './support.js';

const Hit = component('combat/Hit', t.i32);
const HUNDRED = Array.from({ length: 100 }, (_, at) => at);
const MOST_UNREAD = 2 ** 20;

/** Each sets up one way to emit, and returns what to call before each step. */
const EMITTERS = {
  'between steps': (world, next) => () => next((number) => world.emit(Hit(number))),
  'from a kernel': (world, next) => {
    world.spawn(Position);
    const kernel = world.kernel({
      each: { position: Position },
      params: { number: t.i32 },
      use: { Hit },
      code: 'emit(Hit(number));',
    });
    world.system({ name: 'emitter', run: () => next((number) => kernel.run({ number })) });
  },
};
for (const stage of ['fixedUpdate', 'update', 'cleanup']) {
  EMITTERS[`from ${stage}`] = (world, next) => {
    world.system({ name: 'emitter', stage, run: () => next((number) => world.emit(Hit(number))) });
  };
}

describe('100 events arrive once each and in order', () => {
  for (const [source, setUp] of Object.entries(EMITTERS)) {
    for (const rate of [144, 60, 30]) {
      test(`${source}, at ${rate} frames a second`, () => {
        const world = createWorld({ fixedDt: 1 / 60 });
        const addReceivers = (place) =>
          ['fixedUpdate', 'update', 'cleanup'].map((stage) =>
            addReceiver(world, Hit, { name: `${place} in ${stage}`, stage }),
          );
        let emitted = 0;
        const early = addReceivers('early');
        const beforeStep = setUp(world, (emit) => emitted < 100 && emit(emitted++));
        const late = addReceivers('late');
        for (let frame = 0; frame < 250; frame++) {
          beforeStep?.();
          world.step(1 / rate);
        }
        for (const runs of [...early, ...late]) assert.deepEqual(runs.flat(), HUNDRED);
      });
    }
  }
});

test('a paused system gets all that it missed, and the others do not wait for it', () => {
  const world = makeWorld();
  let isDue = false;
  const steady = addReceiver(world, Hit);
  const skipped = addReceiver(world, Hit, { name: 'skipped', runIf: () => isDue });
  const disabled = addReceiver(world, Hit, { name: 'disabled' });
  world.setSystemEnabled('disabled', false);
  for (const number of [1, 2]) {
    world.emit(Hit(number));
    world.step(1);
  }
  isDue = true;
  world.setSystemEnabled('disabled', true);
  world.step(1);
  world.step(1);
  assert.deepEqual(steady, [[1], [2], [], []]);
  assert.deepEqual(skipped, [[1, 2], []]);
  assert.deepEqual(disabled, skipped);
});

test('a run sees one fixed list, and what it emits itself waits for its next', () => {
  const world = makeWorld();
  const seen = [];
  world.system({
    name: 'echo',
    receives: [Hit, 'Hit'],
    run({ receive, tick }) {
      const before = receive(Hit);
      world.emit(Hit(tick));
      seen.push([before, receive('Hit')]);
    },
  });
  world.step(1);
  world.step(1);
  assert.deepEqual(seen, [
    [[], []],
    [[1], [1]],
  ]);
});

test('a backlog begins when its system is added, and any run uses it up', () => {
  const world = makeWorld({ onError() {} });
  const earlier = addReceiver(world, Hit);
  world.emit(Hit(0));
  const seen = [];
  world.system({
    name: 'moody',
    receives: [Hit],
    run({ receive, tick }) {
      if (tick === 2) throw new Error('on purpose');
      if (tick !== 3) seen.push(receive(Hit));
    },
  });
  for (const number of [1, 2, 3, 4]) {
    world.emit(Hit(number));
    world.step(1);
  }
  assert.deepEqual(seen, [[1], [4]]);
  assert.deepEqual(earlier.flat(), [0, 1, 2, 3, 4]);
});

test('fixedStep and runStage deliver too, and events() is as without a receiver', () => {
  const world = makeWorld();
  const runs = addReceiver(world, Hit, { stage: 'fixedUpdate' });
  world.emit(Hit(1));
  world.runStage('fixedUpdate');
  world.emit(Hit(2));
  world.fixedStep(1);
  assert.deepEqual(runs, [[1], [2]]);
  assert.deepEqual(world.events(Hit), [1, 2]);
});

test('tags, text, lists and host objects outlast the step that they were emitted in', () => {
  const Parcel = component('Parcel', { names: t.list(t.string), thing: t.object(), size: t.u8 });
  const world = makeWorld();
  const runIf = () => world.tick === 3;
  const [tags, parcels] = [Frozen, Parcel].map((kind) =>
    addReceiver(world, kind, { name: kind.name, runIf }),
  );
  const thing = {};
  world.emit(Frozen);
  world.emit(Frozen);
  world.emit(Parcel({ names: ['é', 'b'], thing, size: 3 }));
  world.emit(Parcel);
  for (let step = 0; step < 3; step++) {
    world.trim();
    world.step(1);
  }
  assert.deepEqual(tags, [[true, true]]);
  assert.deepEqual(parcels, [
    [
      { names: ['é', 'b'], thing, size: 3 },
      { names: [], thing: null, size: 0 },
    ],
  ]);
  assert.equal(parcels[0][0].thing, thing);
});

test('the writes and the events of one component are kept apart', () => {
  const world = makeWorld();
  const seen = [];
  world.system({
    name: 'both',
    streams: [Health],
    receives: [Health],
    run: ({ since, receive }) =>
      seen.push(
        since(Health).map(({ value }) => value),
        receive(Health),
      ),
  });
  const writes = addStreamReader(world, Health);
  world.spawn(Health({ hp: 1 }));
  world.emit(Health({ hp: 2 }));
  world.restore(world.snapshot().toBytes());
  world.step(1);
  assert.deepEqual(seen, [[{ hp: 1 }], [{ hp: 2 }]]);
  world.removeSystem('both');
  world.spawn(Health({ hp: 3 }));
  world.step(1);
  assert.deepEqual(
    writes.flat().map(({ value }) => value.hp),
    [1, 3],
  );
});

test('events emitted while the memory is pinned all arrive', () => {
  const world = makeWorld();
  const runs = addReceiver(world, Position);
  spawnRow(world, 1);
  world.view(Position).chunks(() => {
    for (let x = 0; x < 100_000; x++) world.emit(Position({ x }));
  });
  world.step(1);
  assert.equal(runs[0].length, 100_000);
  assert.ok(runs[0].every(({ x }, at) => x === at));
});

test('receives limits no access, and in a limited system implies only reading', () => {
  const world = makeWorld();
  runOnce(world, { receives: [Hit] }, () => world.spawn(Position));
  assert.equal(world.count(Position), 1);
  runOnce(world, { reads: [], receives: [Hit] }, ({ receive }) => {
    assert.deepEqual([receive(Hit), world.events(Hit)], [[], []]);
    fails('ECS_UNDECLARED', () => world.emit(Hit(1)));
    fails('ECS_UNDECLARED', () => world.count(Position));
  });
});

test('mistakes with receives are told apart', () => {
  const world = makeWorld();
  let kept;
  runOnce(world, { streams: [Health], receives: [Hit] }, ({ since, receive }) => {
    kept = receive;
    const error = fails(
      'ECS_NOT_STREAMED',
      () => receive(Health),
      /not receive "Health".* receives/,
    );
    assert.equal(error.component, 'Health');
    fails('ECS_NOT_STREAMED', () => since(Hit), /not stream "combat\/Hit".* streams/);
    fails('ECS_SHAPE', () => receive(Hit, Health), /would be ignored/);
  });
  fails('ECS_STATE', () => kept(Hit), /receive of system "once"/);
  const declare = (receives) => () => world.system({ name: 'wrong', receives, run() {} });
  fails('ECS_SHAPE', declare(Hit), /receives/);
  fails('ECS_SHAPE', declare([relation('Likes')]), /is a relation/);
  assert.deepEqual(fails('ECS_UNKNOWN_COMPONENT', declare(['A', 'B'])).names, ['A', 'B']);
  fails(
    'ECS_LIMIT',
    declare([Hit, component('Grid', t.array(t.u8, 100_000))]),
    /only be a resource/,
  );
  assert.deepEqual(world.systemOrder(), []);
});

for (const [kind, source] of [
  [Hit, 'Hit(at)'],
  [Frozen, 'Frozen'],
]) {
  test(`a backlog of ${kind} past its limit drops the older half, and says so once`, () => {
    const world = makeWorld();
    world.spawn(Position);
    const flood = world.kernel({
      each: { position: Position },
      use: { Hit, Frozen },
      code: `for (let at = 0; at < ${MOST_UNREAD / 2}; at++) emit(${source});`,
    });
    const steady = [];
    world.system({
      name: 'steady',
      receives: [kind],
      run: ({ receive }) => steady.push(receive(kind).length),
    });
    const slow = addReceiver(world, kind, { runIf: () => world.tick > 2 });
    for (let step = 0; step < 2; step++) {
      flood.run();
      world.step(1);
    }
    world.emit(kind);
    world.restore(world.snapshot());
    fails('ECS_LIMIT', () => world.step(1), /"receiver" fell behind.*oldest events/);
    world.step(1);
    assert.deepEqual(
      slow.map(({ length }) => length),
      [MOST_UNREAD / 2 + 1],
    );
    assert.deepEqual(steady, [MOST_UNREAD / 2, MOST_UNREAD / 2, 1, 0]);
  });
}

test('what every receiver has read is freed, and at the cap an emit fails whole', () => {
  const world = makeWorld({ maxBytes: 200_000 });
  const runs = addReceiver(world, Label);
  const emitAndStep = () => {
    world.emit(Label({ text: `${world.tick}`.padEnd(2000) }));
    world.step(1);
  };
  for (let step = 0; step < 500; step++) emitAndStep();
  world.setSystemEnabled('receiver', false);
  fails('ECS_LIMIT', () => {
    for (let step = 0; step < 500; step++) emitAndStep();
  });
  world.setSystemEnabled('receiver', true);
  world.step(1);
  assert.deepEqual(
    runs.flat().map(({ text }) => Number(text)),
    Array.from({ length: world.tick - 1 }, (_, tick) => tick),
  );
  emitAndStep();
});

test('reset empties a backlog, and clear does not', () => {
  const world = makeWorld();
  const runs = addReceiver(world, Hit);
  for (const call of ['clear', 'reset']) {
    world.emit(Hit(1));
    world[call]();
    world.step(1);
  }
  assert.deepEqual(runs, [[1], []]);
});

describe('rollback', () => {
  function open(names = ['quick', 'slow']) {
    const world = makeWorld({ id: 1, fixedDt: 2 });
    const stages = { quick: 'update', slow: 'fixedUpdate' };
    const entries = names.map((name) => [
      name,
      addReceiver(world, Label, { name, stage: stages[name] }),
    ]);
    return { world, ...Object.fromEntries(entries) };
  }

  /** Leaves one event that only `slow` has yet to read, and one that both have. */
  function play(world) {
    world.step(2);
    world.emit(Label({ text: 'old' }));
    world.step(1);
    world.emit(Label({ text: 'new' }));
  }

  const ROADS = {
    'a snapshot': (from, to) => to.restore(from.snapshot()),
    bytes: (from, to) => to.restore(from.snapshot().toBytes()),
    'a diff': (from, to) => to.applyDiff(from.diff(to.snapshot())),
  };
  for (const [road, carry] of Object.entries(ROADS)) {
    test(`${road} carries fixedTick and each backlog, by the name of its system`, () => {
      const source = open().world;
      play(source);
      const { world, quick, slow, stranger } = open(['stranger', 'slow', 'quick']);
      world.emit(Label({ text: 'lost' }));
      carry(source, world);
      assert.equal(world.fixedTick, 1);
      world.step(1);
      const texts = [quick, slow, stranger].map((runs) => runs.flat().map(({ text }) => text));
      assert.deepEqual(texts, [['new'], ['old', 'new'], []]);
      assert.equal(world.fixedTick, 2);
    });
  }

  test('a replay receives what the first play did, and nothing of the future that was undone', () => {
    const { world, slow } = open();
    play(world);
    const snapshot = world.snapshot();
    world.step(1);
    world.emit(Label({ text: 'undone' }));
    world.restore(snapshot);
    assert.deepEqual(world.snapshot().toBytes(), snapshot.toBytes());
    world.step(1);
    assert.equal(slow[1].length, 2);
    assert.deepEqual(slow[2], slow[1]);
  });

  test('checksums leave out backlogs and fixedTick, and a world with no receiver drops them', () => {
    const worlds = [open().world, makeWorld({ id: 1 })];
    worlds.forEach(play);
    assert.equal(worlds[0].checksum(), worlds[1].checksum());
    worlds[1].restore(worlds[0].snapshot());
    assert.ok(worlds[1].snapshot().toBytes().length < worlds[0].snapshot().toBytes().length);
  });

  test('bytes are of version 2 only if they hold a fixed step or an unread event', () => {
    const { world } = open();
    const base = world.snapshot();
    const versions = () => [world.snapshot().toBytes()[4], world.diff(base)[4]];
    assert.deepEqual(versions(), [1, 1]);
    world.emit(Label);
    assert.deepEqual(versions(), [2, 2]);
    world.restore(base);
    world.step(2);
    assert.deepEqual(versions(), [2, 2]);
  });
});

test('fixedTick counts the runs of fixedUpdate, from 1', () => {
  const world = makeWorld({ fixedDt: 1 });
  const seen = [];
  for (const stage of ['fixedUpdate', 'update']) {
    world.system({
      name: stage,
      stage,
      run({ fixedTick }) {
        assert.equal(world.fixedTick, fixedTick);
        seen.push(`${stage[0]}${fixedTick}`);
      },
    });
  }
  world.step(0.5);
  world.step(2);
  world.fixedStep(1);
  world.runStage('fixedUpdate');
  assert.deepEqual(seen, ['u0', 'f1', 'f2', 'u2', 'f3', 'f4']);
  world.step(100);
  assert.equal(world.fixedTick, 4 + 8);
  world.clear();
  assert.equal(world.fixedTick, 4 + 8);
  world.reset();
  assert.equal(world.fixedTick, 0);
});

test('step warns once of fixedUpdate systems that it will never run', ({ mock }) => {
  const warn = mock.method(console, 'warn', () => {}).mock;
  const addFixed = (world, name) => world.system({ name, stage: 'fixedUpdate', run() {} });
  const timed = makeWorld({ fixedDt: 1 });
  addFixed(timed, 'physics');
  timed.step(1);
  const world = makeWorld();
  addFixed(world, 'gone');
  world.removeSystem('gone');
  world.step(1);
  addFixed(world, 'physics');
  addFixed(world, 'damage');
  world.fixedStep(1);
  world.runStage('fixedUpdate');
  assert.equal(warn.callCount(), 0);
  world.step(1);
  addFixed(world, 'later');
  world.step(1);
  assert.equal(warn.callCount(), 1);
  assert.match(warn.calls[0].arguments[0], /no fixedDt.*"physics", "damage"/);
});
