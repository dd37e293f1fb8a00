// Runs that outlast their turn, and runs that leave the world frozen.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { fails, Heat, makeWorld, Position } from './support.js';

const failure = new Error('the level is missing');

function failLater({ commands }) {
  return Promise.resolve().then(() => {
    commands.spawn(Position);
    throw failure;
  });
}

test('a rejection reaches onError and errors, and drops the commands that wait', async () => {
  const heard = [];
  const world = makeWorld({ onError: (record) => heard.push(record) });
  world.system({ name: 'load', stage: 'startup', run: failLater });
  world.step(1);
  world.step(1);
  await nextTurn();
  const record = { system: 'load', tick: 1, component: undefined, code: undefined, error: failure };
  assert.deepEqual(heard, [record]);
  assert.deepEqual(world.errors, [record]);
  world.step(1);
  assert.equal(world.size, 0);
});

test('without onError, the next step runs and then throws a rejection, once', async () => {
  const world = makeWorld();
  world.system({ name: 'load', stage: 'startup', run: failLater });
  world.system({ name: 'spawn', run: () => world.spawn(Heat) });
  world.step(1);
  await nextTurn();
  assert.equal(world.errors.length, 1);
  assert.throws(() => world.step(1), failure);
  world.step(1);
  assert.equal(world.size, 3);
});

test('a rejection after dispose is only recorded', async () => {
  const world = makeWorld();
  world.system({ name: 'load', run: failLater });
  world.step(1);
  world.dispose();
  await nextTurn();
  assert.equal(world.errors[0].code, 'ECS_STATE');
});

const AFTERWARDS = {
  'has run its one time': () => {},
  'is disabled': (world) => world.setSystemEnabled('load', false),
  'is removed': (world) => world.removeSystem('load'),
};

for (const [what, change] of Object.entries(AFTERWARDS)) {
  test(`late commands come before the next step's systems, though theirs ${what}`, async () => {
    const world = makeWorld();
    const sizes = [];
    world.system({ name: 'look', run: () => sizes.push(world.size) });
    world.system({
      name: 'load',
      stage: 'startup',
      async run({ commands }) {
        commands.spawn(Heat);
        await nextTurn();
        commands.spawn(Position);
        await nextTurn();
        commands.spawn(Position);
      },
    });
    world.step(1);
    change(world);
    for (let turn = 0; turn < 3; turn++) {
      world.step(1);
      await nextTurn();
    }
    assert.deepEqual(sizes, [1, 1, 2, 3]);
  });
}

test('commands that a callback records after a plain run are applied too', () => {
  const world = makeWorld();
  let kept;
  world.system({ name: 'keep', stage: 'startup', run: ({ commands }) => void (kept = commands) });
  world.fixedStep(1);
  const entity = kept.spawn(Position);
  world.fixedStep(1);
  assert.ok(world.alive(entity));
});

test("one run's rejection leaves another's late commands", async () => {
  const world = makeWorld({ onError() {} });
  world.system({
    name: 'ask',
    async run({ commands, tick }) {
      await Promise.resolve();
      commands.spawn(Heat(tick));
      if (tick === 2) throw failure;
    },
  });
  for (let step = 0; step < 3; step++) world.step(1);
  await nextTurn();
  world.removeSystem('ask');
  world.step(1);
  assert.deepEqual(
    world.query({ components: [Heat] }).map((row) => row.heat),
    [1, 3],
  );
});

test('late commands have the access of their system, and leave its backlog', async () => {
  const world = makeWorld();
  const heard = [];
  world.system({
    name: 'narrow',
    streams: [Heat],
    async run({ commands, since, tick }) {
      heard.push(since(Heat).length);
      await Promise.resolve();
      if (tick === 1) commands.spawn(Position);
    },
  });
  world.step(1);
  world.spawn(Heat);
  await nextTurn();
  fails('ECS_UNDECLARED', () => world.step(1));
  assert.deepEqual([world.errors[0].system, world.count(Position), heard], ['narrow', 0, [0, 1]]);
});

for (const option of ['run', 'runIf']) {
  test(`a ${option} that forgets unfreeze fails by name, and the world goes on`, () => {
    const world = makeWorld();
    const sizes = [];
    function forget() {
      world.freeze();
      world.freeze();
      world.spawn(Position);
      return true;
    }
    world.system({ name: 'forgetful', stage: 'startup', run() {}, [option]: forget });
    world.system({ name: 'look', run: () => sizes.push(world.size) });
    fails('ECS_STATE', () => world.step(1), /"forgetful" called freeze\(\)/);
    world.step(1);
    assert.deepEqual(sizes, [1, 1]);
    assert.deepEqual(
      world.errors.map(({ system }) => system),
      ['forgetful'],
    );
  });
}

test('a negative dt is refused with the way to avoid it', () => {
  const world = makeWorld();
  for (const step of [() => world.step(-0.001), () => world.fixedStep(-0.001)]) {
    fails('ECS_SHAPE', step, /first animation frame.*Math\.max\(dt, 0\)/);
  }
  assert.equal(world.tick, 0);
});

test('reset drops the commands that wait, so a level is not loaded twice', async () => {
  const world = makeWorld();
  const run = async ({ commands }) => commands.spawn(Heat(await 3));
  world.system({ name: 'load', stage: 'startup', run });
  world.step(1);
  await nextTurn();
  world.freeze();
  fails('ECS_STATE', () => world.reset());
  world.unfreeze();
  world.step(1);
  assert.equal(world.size, 1);
  for (let restart = 0; restart < 2; restart++) {
    world.reset();
    world.step(1);
    await nextTurn();
  }
  world.step(1);
  assert.equal(world.size, 1);
});

test('receive after an await says to call it before', async () => {
  const world = makeWorld();
  world.system({ name: 'late', receives: [Heat], run: async ({ receive }) => receive(await Heat) });
  world.step(1);
  await nextTurn();
  fails('ECS_STATE', () => world.step(1), /not after an await/);
});
