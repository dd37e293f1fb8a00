// The built-in tag `Disabled`, and the term `includeDisabled`.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  anyOf,
  component,
  createWorld,
  Disabled,
  exactly,
  having,
  includeDisabled,
  optional,
  parseScene,
  relation,
  t,
  without,
} from 'stoa-ecs';
import {
  addStreamReader,
  fails,
  Frozen,
  Health,
  makeWorld,
  Position,
  runOnce,
  sorted,
  spawnRow,
  xsOf,
} from './support.js';

/** Three entities whose `x` is 0, 1 and 2. The first is disabled. */
function open() {
  const world = makeWorld();
  const entities = spawnRow(world, 3);
  world.add(entities[0], Disabled);
  return { world, entities, off: entities[0] };
}

/** Filters, and the `x` of the entities that each lets through. */
const FILTERS = [
  [[], [1, 2]],
  [[without(Frozen)], [1, 2]],
  [[includeDisabled()], [0, 1, 2]],
  [[Disabled], [0]],
  [['Disabled'], [0]],
  [[having(Disabled), includeDisabled()], [0]],
  [[anyOf(Disabled, Position)], [0, 1, 2]],
  [
    [without(Disabled), includeDisabled()],
    [1, 2],
  ],
  [[exactly()], [1, 2]],
  [
    [exactly(), includeDisabled()],
    [0, 1, 2],
  ],
  [[exactly(), Disabled], [0]],
  [[exactly(), Disabled, includeDisabled()], [0]],
];

test('a view skips the disabled, unless it names the tag or includes them', () => {
  const { world, off } = open();
  for (const [filter, xs] of [...FILTERS, [[optional(Disabled)], [0, 1, 2]]]) {
    const view = world.view(Position, ...filter);
    const walked = [];
    view.each((_, position) => void walked.push(position.x));
    assert.deepEqual([sorted(walked), sorted(xsOf(world, view))], [xs, xs]);
    assert.deepEqual([view.count, view.matches(off)], [xs.length, xs.includes(0)]);
  }
  assert.deepEqual([world.view().count, world.view(includeDisabled()).count], [2, 3]);
});

test('so do kernels and indexes', () => {
  const { world } = open();
  for (const [filter, xs] of FILTERS) {
    const kernel = world.kernel({ each: { p: Position }, filter, code: 'p.y += 1;' });
    world.view(Position, includeDisabled()).each((_, position) => void (position.y = 0));
    kernel.run();
    const rows = world.query({
      components: [Position, includeDisabled()],
      where: { Position: { y: 1 } },
    });
    assert.deepEqual(
      rows.map((row) => row.Position.x),
      xs,
    );
    const index = world.spatial({ position: Position, filter, radius: 5 });
    assert.deepEqual(sorted(xsOf(world, index.within({ x: 0, y: 0 }, 5))), xs);
  }
});

test('an index follows disabling and enabling, inside a kernel too', () => {
  const { world, entities, off } = open();
  const near = world.spatial({ position: Position, radius: 5 });
  const countNeighbours = world.kernel({
    each: { p: Position, h: Health },
    filter: [includeDisabled()],
    use: { near },
    code: 'h.hp = 0; for (const other of near.within(p, 5)) h.hp += 1;',
  });
  world.view(includeDisabled()).add(Health);
  const counts = () => {
    countNeighbours.run();
    return entities.map((entity) => world.get(entity, Health).hp);
  };
  assert.deepEqual(counts(), [2, 1, 1]);
  world.remove(off, Disabled);
  assert.deepEqual(counts(), [2, 2, 2]);
});

test('so do query and first, on the world and in a system', () => {
  const { world } = open();
  const check = (verbs) => {
    const xs = (select) => verbs.query(select).map((row) => row.Position.x);
    assert.deepEqual(xs({ components: [Position] }), [1, 2]);
    assert.deepEqual(xs({ components: [Position, Disabled] }), [0]);
    assert.deepEqual(xs({ components: [Position], optional: [Disabled] }), [0, 1, 2]);
    assert.deepEqual(xs({ components: [includeDisabled(), Position] }), [0, 1, 2]);
    assert.equal(verbs.first(Position).x, 1);
    assert.equal(verbs.first(Position, includeDisabled()).x, 0);
    assert.equal(verbs.first(Disabled), true);
    fails('ECS_SHAPE', () => verbs.first(Position, without(Frozen)), /would be ignored/);
    fails('ECS_SHAPE', () => verbs.first(Position, includeDisabled(), Health), /would be ignored/);
  };
  check(world);
  runOnce(world, { reads: [Position, Disabled] }, ({ ecs }) => check(ecs));
  fails('ECS_SHAPE', () => includeDisabled(Position), /would be ignored/);
});

test('only naming the tag needs access to it', () => {
  const { world, off } = open();
  runOnce(world, { reads: [Position] }, () => {
    assert.deepEqual(
      [world.view(Position).count, world.view(Position, includeDisabled()).count],
      [2, 3],
    );
    fails('ECS_UNDECLARED', () => world.view(Disabled).count);
    fails('ECS_UNDECLARED', () => world.remove(off, Disabled));
  });
});

test('calls on one entity, and counts of the whole world, see the disabled', () => {
  const { world, entities, off } = open();
  world.setParent(entities[1], off);
  world.field(Position, 'y').set(off, 4);
  assert.deepEqual(world.get(off, Position), { x: 0, y: 4 });
  assert.deepEqual([world.size, world.count(Position), world.count(Disabled)], [3, 3, 1]);
  assert.deepEqual(world.entities(), entities);
  assert.equal(world.view(Position).matches(entities[1]), true, 'a child is not disabled with it');
  assert.equal(world.has(world.clone(off), Disabled), true);
  world.view(Position).despawn();
  assert.deepEqual([world.size, world.alive(off)], [2, true]);
  world.clear();
  assert.equal(world.size, 0);
});

for (const order of [undefined, 'sequential']) {
  test(`a kernel in ${order ?? 'no'} order writes to a disabled entity, and that is tracked`, () => {
    const { world, off } = open();
    const reader = world.view(Position, includeDisabled()).changes();
    const runs = addStreamReader(world, Position);
    const kernel = world.kernel({
      each: { p: Position },
      params: { target: t.entity },
      use: { Position },
      order,
      code: 'at(target, Position).y += p.x;',
    });
    kernel.run({ target: off });
    world.step(1);
    assert.deepEqual([...reader.read().changed], [off]);
    assert.deepEqual(runs[0].at(-1).value, { x: 0, y: 3 });
  });
}

test('links lead to and from the disabled, and go when their target does', () => {
  const Follows = relation('Follows');
  const { world, entities, off } = open();
  const [, follower, leader] = entities;
  world.add(off, Follows(leader));
  world.add(follower, Follows(off), Follows(leader));
  assert.deepEqual(world.targetsOf(follower, Follows), [off, leader]);
  assert.deepEqual(world.sourcesOf(leader, Follows), [off, follower]);
  assert.deepEqual(world.sourcesOf(leader, Follows, Position), [off, follower]);
  assert.deepEqual(world.sourcesOf(leader, Follows, without(Disabled)), [follower]);
  world.despawn(leader);
  assert.equal(world.has(off, Follows), false);
});

test('a kernel disables and enables', () => {
  const { world } = open();
  const code = 'if (p.x == 2) add(Disabled); else remove(Disabled);';
  world.kernel({ each: { p: Position }, filter: [includeDisabled()], code }).run();
  assert.deepEqual(xsOf(world, world.view(Disabled)), [2]);
});

test('to subscriptions and change readers, disabling is leaving and enabling is entering', () => {
  const { world, entities, off } = open();
  const view = world.view(Position);
  const reader = view.changes();
  const heard = [];
  view.onEnter((entity) => heard.push(['enter', entity]), { reasons: ['add'] });
  view.onExit((entity, { x }) => heard.push(['exit', entity, x]), { reasons: ['remove'] });
  world.view(Position, includeDisabled()).onExit(() => heard.push('never'));
  world.add(entities[2], Disabled);
  world.remove(off, Disabled);
  world.spawn(Position, Disabled);
  assert.deepEqual(heard, [
    ['exit', entities[2], 2],
    ['enter', off],
  ]);
  const { added, removed } = reader.read();
  assert.deepEqual([[...added], [...removed]], [[off], [entities[2]]]);
});

test('snapshots, diffs, saves and scenes keep the disabled, and checksums tell them apart', () => {
  const ROADS = [
    (from, to) => to.restore(from.snapshot().toBytes()),
    (from, to) => {
      to.restore(createWorld({ id: 1 }).snapshot());
      to.applyDiff(from.diff(to.snapshot()));
    },
    (from, to) => to.load(from.save()),
    (from, to) => to.load(from.save(), { skipUnknown: true }),
    (from, to) => to.instantiate(from.exportScene()),
  ];
  const { world, off } = open();
  for (const carry of ROADS) {
    const copy = makeWorld();
    carry(world, copy);
    assert.deepEqual([copy.size, xsOf(copy, copy.view(Disabled))], [3, [0]]);
  }
  const checksum = world.checksum();
  world.remove(off, Disabled);
  assert.notEqual(world.checksum(), checksum);
});

const sceneWith = (components) =>
  parseScene(JSON.stringify({ version: 1, entities: [{ components }] }));

test('a file may use the short name, unless it is told to skip what the world lacks', () => {
  const world = makeWorld();
  world.instantiate(sceneWith({ Disabled: {} }));
  world.instantiate(sceneWith({ Disabled: { until: 3 } }), { skipUnknown: true });
  assert.deepEqual([world.size, world.count(Disabled)], [2, 1]);
});

test("another program's Disabled is skipped in any version, beside values to migrate", () => {
  const Gold = component('Gold', t.u8, { version: 2, migrate: (old) => old * 2 });
  const world = createWorld({ components: [Gold] });
  const entities = [{ id: 1, components: { Gold: 4, Disabled: { until: 3 } } }];
  const save = JSON.stringify({ version: 1, versions: { Disabled: 5 }, entities });
  world.load(save, { skipUnknown: true });
  assert.equal(world.first(Gold), 8);
});

const OWN = [
  component('Disabled', { until: t.u8 }),
  component('game/Disabled', { until: t.u8 }),
  component('Stunned', { until: t.u8 }, { aliases: ['Disabled'] }),
];
for (const Own of OWN) {
  test(`a program's own ${Own} keeps the name "Disabled", and hides nothing`, () => {
    const world = createWorld({ components: [Position, Own] });
    world.instantiate(sceneWith({ Position: {}, Disabled: { until: 3 } }), { skipUnknown: true });
    world.load(world.save());
    assert.deepEqual([world.view(Position).count, world.count(Disabled)], [2, 0]);
    assert.deepEqual(world.first(Own.name === 'Stunned' ? Own : 'Disabled'), { until: 3 });
  });
}
