// Bytes of every format version must always open. Never write these files again.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { createWorld, Disabled, NONE } from 'stoa-ecs';
import { components, Frozen, Health, Leader, Sample } from '../../fixtures/components.js';
import { addReceiver, addStreamReader } from '../support.js';

const fixture = (name) => readFileSync(new URL(`../../fixtures/${name}`, import.meta.url));
const handle = (slot, generation = 0) => 2 ** 52 + 7 * 2 ** 39 + generation * 2 ** 23 + slot;

const SAMPLE = {
  single: 0.5,
  double: -0,
  bytes: { signed: -128, unsigned: 255 },
  shorts: { signed: -32768, unsigned: 65535 },
  words: { signed: -(2 ** 31), unsigned: 2 ** 32 - 1 },
  flag: true,
  text: 'é🦉',
  mood: 'angry',
  target: handle(3),
  triple: [1, NaN, -Infinity],
  friends: [handle(2), NONE],
  stock: { arrows: 12, rope: 1 },
  extra: { list: [null, true, 1.5, 'text'] },
};

function open() {
  const world = createWorld({ components, fixedDt: 1 });
  const runs = addStreamReader(world, Health);
  const started = [];
  for (const name of ['early', 'late']) {
    world.system({ name, stage: 'startup', run: () => started.push(name) });
  }
  world.restore(fixture('snapshot-1.bin'));
  return { world, runs, started };
}

test('a version 1 snapshot opens whole', () => {
  const { world, runs, started } = open();
  assert.equal(world.checksum(), '238681626a57ebc1');
  assert.deepEqual(world.entities(), [handle(1), handle(2), handle(3)]);
  assert.deepEqual(world.get('chief', Sample), SAMPLE);
  assert.deepEqual(world.childrenOf('chief'), [handle(3), handle(2)]);
  assert.deepEqual([...world.view(Frozen)], [handle(2), handle(3)]);
  assert.equal(world.resource(Leader), handle(1));
  assert.deepEqual([world.tick, world.time, world.alpha, world.fixedTick], [1, 1.25, 0.25, 0]);
  assert.deepEqual(world.events(Health), [{ hp: 1 }]);
  assert.equal(world.random(), 0.9212591384100339);
  // Slot 4 is free, and slot 5 reserved.
  assert.deepEqual([world.spawn(), world.spawn()], [handle(4, 1), handle(6)]);
  world.step(1);
  assert.deepEqual(world.events(Health), [{ hp: 2 }]);
  assert.deepEqual(started, ['late']);
  const unread = runs[0].map(({ entity, value, at }) => [entity, value, at]);
  assert.deepEqual(unread, [['chief', { hp: 40 }, 1.25]]);
});

test('a version 1 diff opens whole', () => {
  const { world } = open();
  world.applyDiff(fixture('diff-1.bin'));
  assert.equal(world.checksum(), '2d230b86e7dc60fa');
  assert.deepEqual(world.get('chief', Sample), { ...SAMPLE, text: 'changed' });
  assert.deepEqual(world.entities(), [handle(1), handle(3), handle(4, 1)]);
  assert.deepEqual(world.get(handle(4, 1), Health), { hp: 5 });
});

/** Continues from the version 1 snapshot. `slow` has never run, and `quick` is one event behind. */
function openSecond() {
  const world = createWorld({ components, fixedDt: 1 });
  const quick = addReceiver(world, Sample, { name: 'quick' });
  const slow = addReceiver(world, Sample, { name: 'slow' });
  const tags = addReceiver(world, Frozen, { name: 'tags' });
  world.restore(fixture('snapshot-2.bin'));
  return { world, quick, slow, tags };
}

test('a version 2 snapshot opens whole', () => {
  const { world, quick, slow, tags } = openSecond();
  assert.equal(fixture('snapshot-2.bin')[4], 2);
  assert.equal(world.checksum(), '02037c2d589ed0a1');
  assert.deepEqual([world.tick, world.fixedTick, world.alpha], [2, 3, 0.25]);
  assert.deepEqual(
    [[...world.view(Frozen)], [...world.view(Disabled)]],
    [[handle(3)], [handle(2)]],
  );
  world.step(0);
  const second = { ...SAMPLE, text: 'second' };
  assert.deepEqual([quick, slow, tags], [[[second]], [[SAMPLE, second]], [[true, true]]]);
});

test('a version 2 diff opens whole', () => {
  const { world, quick, slow, tags } = openSecond();
  assert.equal(fixture('diff-2.bin')[4], 2);
  world.applyDiff(fixture('diff-2.bin'));
  assert.equal(world.checksum(), 'dc0efbf08a6e9fcb');
  assert.deepEqual([world.fixedTick, [...world.view(Disabled)]], [4, [handle(1)]]);
  world.step(0);
  assert.deepEqual([quick[0].length, slow[0].length, tags[0].length], [0, 2, 1]);
});
