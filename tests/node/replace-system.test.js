// Swapping a system for another of its name.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { addReceiver, fails, Health, makeWorld, Position } from './support.js';

test('a replaced system keeps its place and whether it is on', () => {
  const world = makeWorld();
  const log = [];
  const add = (name, text) => world.system({ name, replace: true, run: () => log.push(text) });
  for (const name of ['a', 'b', 'c']) add(name, name);
  world.setSystemEnabled('b', false);
  add('a', 'A');
  add('b', 'B');
  world.step(1);
  world.setSystemEnabled('b', true);
  world.step(1);
  assert.equal(log.join(''), 'AcABc');
  assert.deepEqual(
    world.stats().map(({ name }) => name),
    ['a', 'b', 'c'],
  );
  world.system({ name: 'a', replace: true, after: ['c'], run() {} });
  assert.deepEqual(world.systemOrder(), ['b', 'c', 'a']);
});

test('a startup system does not run again, unless it moves to another stage', () => {
  const world = makeWorld();
  const log = [];
  const add = (stage, text) =>
    world.system({ name: 'setup', stage, replace: true, run: () => log.push(text) });
  add('startup', 'replaced before its turn');
  for (const [stage, text] of [
    ['startup', 'first'],
    ['startup', 'second'],
    ['update', 'third'],
  ]) {
    add(stage, text);
    world.step(1);
  }
  assert.deepEqual(log, ['first', 'third']);
});

test('a replaced system keeps the backlogs that it still declares', () => {
  const world = makeWorld();
  const options = { name: 'reader', replace: true, receives: [Health] };
  world.system({ ...options, streams: [Position], run() {} });
  world.setSystemEnabled('reader', false);
  world.spawn(Position({ x: 1 }), Health);
  world.emit(Health({ hp: 2 }));
  world.step(1);
  const runs = [];
  world.system({
    ...options,
    streams: [Health, Position],
    run: ({ since, receive }) =>
      runs.push([since(Position).length, since(Health).length, receive(Health)]),
  });
  world.setSystemEnabled('reader', true);
  world.step(1);
  world.step(1);
  assert.deepEqual(runs, [
    [1, 0, [{ hp: 2 }]],
    [0, 0, []],
  ]);
});

test('a system that replaces itself gets each event once', () => {
  const world = makeWorld();
  let first;
  let later;
  addReceiver(world, Health, {
    run({ receive }) {
      world.emit(Health({ hp: 2 }));
      later = addReceiver(world, Health, { replace: true });
      first = receive(Health);
    },
  });
  world.emit(Health({ hp: 1 }));
  world.step(1);
  world.step(1);
  assert.deepEqual([first, later], [[{ hp: 1 }], [[{ hp: 2 }]]]);
});

test('one that changes its stage during a step runs only in the new stage', () => {
  const world = makeWorld();
  let runs = 0;
  const moved = { name: 'b', stage: 'cleanup', replace: true, run: () => runs++ };
  world.system({ name: 'a', run: () => world.system(moved) });
  world.system({ name: 'b', run: assert.fail });
  world.step(1);
  assert.equal(runs, 1);
});

test('the new access applies, and a refused replacement leaves the old system', () => {
  const world = makeWorld();
  const options = { name: 'a', run: () => world.spawn(Position) };
  world.system(options);
  fails('ECS_SHAPE', () => world.system(options), /replace: true/);
  fails('ECS_SHAPE', () => world.system({ ...options, replace: 1 }), /replace/);
  fails('ECS_UNKNOWN_COMPONENT', () => world.system({ ...options, replace: true, reads: ['No'] }));
  world.step(1);
  world.system({ ...options, replace: true, reads: [Position] });
  fails('ECS_UNDECLARED', () => world.step(1));
  assert.equal(world.size, 1);
});
