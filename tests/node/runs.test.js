// Like commands in a row are applied as one run, which must never show.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { component, createWorld, t } from '../../build/debug/index.js';

const A = component('A', { value: t.i32 });
const Label = component('Label', t.string);
const Tag = component('Tag');
const label = Label('shared');

const CHANGES = {
  spawn: (commands, _, at) => commands.spawn(A({ value: at }), Label(`new ${at}`)),
  spawnBare: (commands) => commands.spawn(),
  despawn: (commands, entity) => commands.despawn(entity),
  label: (commands, entity, at) => commands.add(entity, Label(`label ${at}`)),
  both: (commands, entity) => commands.add(entity, label, Tag),
  tag: (commands, entity) => commands.add(entity, Tag),
  untag: (commands, entity) => commands.remove(entity, Tag),
  unlabel: (commands, entity) => commands.remove(entity, 'Label'),
  byKey: (commands, _, at) => commands.add(`key ${at % 9}`, A({ value: -at })),
  despawnByKey: (commands, _, at) => commands.despawn(`key ${at % 4}`),
};

/** With `singly`, each command has a buffer of its own, and so is in no run. */
function play(rounds, { singly, linked, watched }) {
  const world = createWorld({ components: [A, Label, Tag], id: 1 });
  const log = [];
  const entities = world.spawnBatch(Array.from({ length: 300 }, (_, value) => A({ value })));
  for (let at = 0; at < 8; at++) world.set({ id: `key ${at}`, components: { A: { value: at } } });
  for (let at = 0; linked && at < 20; at += 2) world.setParent(entities[at + 1], entities[at]);
  if (watched) world.view(A).onExit((entity, { value }) => log.push('exit', entity, value));
  for (const phases of rounds) {
    const buffers = [world.commands()];
    [...world.view(A)].slice(0, 400).forEach((entity, at) => {
      const { change, every, twice } = phases[Math.floor(at / 190) % phases.length];
      for (let left = at % every === 0 ? 1 + twice : 0; left > 0; left--) {
        if (singly) buffers.push(world.commands());
        log.push(CHANGES[change](buffers.at(-1), entity, at));
      }
    });
    const failures = [];
    for (const buffer of buffers) {
      try {
        buffer.apply();
      } catch (error) {
        failures.push(error.message);
      }
    }
    log.push(failures[0], world.checksum(), [...world.view()]);
  }
  world.dispose();
  return log;
}

test('a buffer gives the handles, row order, failures and notices of single commands', () => {
  const phase = fc.record({
    change: fc.constantFrom(...Object.keys(CHANGES)),
    every: fc.constantFrom(1, 1, 1, 2, 7),
    twice: fc.constantFrom(0, 0, 0, 1),
  });
  const rounds = fc.array(fc.array(phase, { minLength: 1, maxLength: 2 }), { maxLength: 5 });
  const options = fc.record({ linked: fc.boolean(), watched: fc.boolean() });
  const same = fc.property(rounds, options, (chosen, given) => {
    assert.deepEqual(play(chosen, given), play(chosen, { ...given, singly: true }));
  });
  fc.assert(same, { seed: 1, numRuns: 50 });
});

test('a walk refuses stale and foreign handles', () => {
  const world = createWorld();
  const foreign = createWorld().spawn(A);
  const stale = world.spawn(A);
  world.despawn(stale);
  world.spawnBatch(40, A);
  world.view(A).each((entity) => {
    world.add(entity, Tag);
    for (const wrong of [stale, foreign, entity + 0.5 - 2 ** 52, NaN]) {
      assert.throws(() => world.add(wrong, Tag), { code: 'ECS_DEAD_ENTITY' });
    }
  });
  assert.equal(world.count(Tag), 40);
});

test('a run of spawns that meets maxBytes keeps the first of them', () => {
  const Wide = component('Wide', t.array(t.f64, 64));
  const world = createWorld({ maxBytes: 1_500_000 });
  const handles = [];
  world.freeze();
  for (let count = 0; count < 4000; count++) handles.push(world.spawn(Wide));
  assert.throws(() => world.unfreeze(), { code: 'ECS_LIMIT' });
  assert.ok(world.size > 0 && world.size < 4000);
  assert.ok(handles.every((entity, at) => world.alive(entity) === at < world.size));
});

test('a cursor can be spread', () => {
  const world = createWorld();
  world.spawn(A({ value: 3 }));
  const copies = [];
  world.view(A).each((_, a) => copies.push({ ...a }));
  assert.deepEqual(copies, [{ value: 3 }]);
});

test('large tables that move whole keep their values for every way of reading them', () => {
  const world = createWorld();
  const make = (count, ...parts) =>
    world.spawnBatch(Array.from({ length: count }, (_, value) => [A({ value }), ...parts]));
  const groups = [make(300), make(700, label), make(260, Tag)];
  const value = world.field(A, 'value');
  const view = world.view(A);
  const reader = view.changes();
  const moves = [
    () => view.add(Tag),
    () => view.remove(Tag),
    () => view.each((entity) => world.add(entity, label)),
    () => view.each((entity) => void world.remove(entity, Label)),
    () => view.add(Tag, label),
    () => world.trim(),
    () => view.remove(Label),
  ];
  for (const move of [...moves, ...moves]) {
    move();
    const expected = new Map(groups.flatMap((group) => [...group].map((e, at) => [e, at])));
    for (const [entity, at] of expected) assert.equal(value.get(entity), at);
    for (let pass = 0; pass < 2; pass++) {
      view.each((entity, a) => assert.equal(a.value, expected.get(entity)));
    }
    view.chunks(({ count, entities }, a) => {
      for (let row = 0; row < count; row++) assert.equal(a.value[row], expected.get(entities[row]));
    });
    assert.deepEqual(reader.read().changed, []);
    groups.push(make(3));
  }
});
