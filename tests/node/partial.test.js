// Overrides that change only some fields: `partial` in code, and "patch" in files.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  component,
  createScene,
  createWorld,
  NONE,
  parsePrefab,
  parseScene,
  partial,
  prefab,
  sceneRef,
  t,
  Transform,
} from 'stoa-ecs';
import { fails, failsCleanly, Frozen, Heat, Position, runOnce } from './support.js';

const Stats = component('Stats', {
  hp: t.u16(1),
  armour: { front: t.u8, back: t.u8(2) },
  title: t.string,
  friend: t.entity,
  rivals: t.list(t.entity),
  marks: t.array({ x: t.u8, y: t.u8 }, 1),
  stock: t.map(t.u8),
  extra: t.json,
});
const STATS = {
  hp: 8,
  armour: { front: 5, back: 6 },
  title: 'orc',
  friend: NONE,
  rivals: [],
  marks: [{ x: 1, y: 2 }],
  stock: { arrows: 3 },
  extra: { a: 1 },
};
const newWorld = () => createWorld({ components: [Stats, Position, Frozen, Heat] });
const sceneOf = (entities, rest) => parseScene({ version: 2, entities, ...rest });

/** Each gives the root that some overrides make of a prefab. */
const ROADS = {
  spawnPrefab: (world, orc, ...overrides) => world.spawnPrefab(orc, ...overrides),
  'spawnPrefab in a walk'(world, orc, ...overrides) {
    let root;
    world.spawn(Position);
    world.view(Position).each(() => (root ??= world.spawnPrefab(orc, ...overrides)));
    return root;
  },
  'a command buffer'(world, orc, ...overrides) {
    const commands = world.commands();
    const root = commands.spawnPrefab(orc, ...overrides);
    commands.apply();
    return root;
  },
  'an encoded scene'(world, orc, ...overrides) {
    const scene = createScene();
    scene.addPrefab('', 'orc', ...overrides);
    return world.instantiate(parseScene(scene.encode()), { prefabs: { orc } }).roots[0];
  },
};

for (const [road, spawn] of Object.entries(ROADS)) {
  test(`a partial changes what patch would, through ${road}`, () => {
    const changes = [
      {},
      { hp: 0 },
      { armour: { back: 9 }, title: '' },
      { marks: [{ y: 7 }], stock: { bows: 1 } },
      { extra: null, hp: undefined },
      { extra: { b: 2 } },
    ];
    const world = newWorld();
    for (const orc of [prefab(Stats(STATS)), prefab(Stats(STATS)).child(prefab())]) {
      for (const fields of changes) {
        const expected = world.spawnPrefab(orc);
        assert.deepEqual(world.get(expected, Stats), STATS);
        world.patch(expected, Stats, fields);
        assert.deepEqual(
          world.get(spawn(world, orc, partial(Stats, fields)), Stats),
          world.get(expected, Stats),
        );
      }
    }
  });

  test(`overrides apply in order, through ${road}`, () => {
    const world = newWorld();
    const orc = prefab(Stats(STATS), Heat(1));
    const statsOf = (...overrides) => world.get(spawn(world, orc, ...overrides), Stats);
    const [front, back] = [{ front: 0 }, { back: 1 }].map((armour) => partial(Stats, { armour }));
    assert.deepEqual(statsOf(front, [back]), { ...STATS, armour: { front: 0, back: 1 } });
    assert.deepEqual(statsOf(back, Stats({ hp: 3 })), Stats({ hp: 3 }).value);
    assert.deepEqual(statsOf(Stats({ hp: 3 }), back), Stats({ hp: 3, armour: { back: 1 } }).value);
    assert.equal(world.get(spawn(world, orc, partial(Heat, 4)), Heat), 4);
    const added = spawn(world, orc, Position, partial(Position, { y: 2 }));
    assert.deepEqual(world.get(added, Position), { x: 0, y: 2 });
  });

  test(`the fields that a partial leaves still refer to each copy, through ${road}`, () => {
    const world = newWorld();
    const orc = prefab(Stats({ friend: sceneRef(2), rivals: [sceneRef(1)] })).child(prefab());
    for (const others of [[], [Frozen]]) {
      const root = spawn(world, orc, partial(Stats, { hp: 2 }), others);
      const { friend, rivals } = world.get(root, Stats);
      assert.deepEqual([friend, rivals], [world.childrenOf(root)[0], [root]]);
    }
  });
}

test('a partial of what the prefab lacks is ECS_MISSING, and changes nothing', () => {
  const world = newWorld();
  for (const spawn of [ROADS.spawnPrefab, ROADS['an encoded scene']]) {
    const orc = prefab(Frozen).child(prefab(Stats));
    const error = failsCleanly(
      world,
      'ECS_MISSING',
      () => spawn(world, orc, partial(Stats, { hp: 1 })),
      /has no "Stats"/,
    );
    assert.equal(error.component, 'Stats');
  }
});

test('a partial is checked when it is made, and is only an override', () => {
  const world = newWorld();
  fails('ECS_SHAPE', () => partial(Stats, { hp: -1 }), /Stats\.hp/);
  fails('ECS_SHAPE', () => partial(Stats, { armor: {} }), /Stats\.armor is not a field/);
  fails('ECS_SHAPE', () => partial(Stats));
  fails('ECS_SHAPE', () => partial('Stats', {}), /descriptor/);
  fails('ECS_SHAPE', () => partial(Stats, {}, {}), /partial\(Component, fields\)/);
  const part = partial(Stats, { hp: 1 });
  const entity = world.spawn(Stats);
  for (const misuse of [
    () => world.spawn(part),
    () => world.add(entity, part),
    () => prefab(part),
    () => createScene().addEntity('', part),
  ]) {
    failsCleanly(world, 'ECS_SHAPE', misuse, /partial/);
  }
});

test('a partial needs the right to write its component', () => {
  const world = newWorld();
  const spawn = () => world.spawnPrefab(prefab(Stats), partial(Stats, { hp: 2 }));
  runOnce(world, { reads: [Stats] }, () => fails('ECS_UNDECLARED', spawn));
  assert.equal(world.size, 0);
});

test('the editor writes only the fields given, in version 2, and an export holds whole values', () => {
  const scene = createScene();
  scene.addPrefab('plain', 'orc', Frozen);
  assert.equal(JSON.parse(scene.encode()).version, 1);
  scene.addPrefab(
    'chief',
    'orc',
    partial(Stats, { armour: { back: 1 }, friend: sceneRef(1) }),
    partial(Transform, { position: { x: 0.1 } }),
  );
  assert.deepEqual(scene.entities[1].patch, {
    Stats: { armour: { back: 1 }, friend: 1 },
    'stoa/Transform': { position: { x: 0.1 } },
  });
  const text = scene.encode();
  assert.equal(JSON.parse(text).version, 2);
  assert.equal(parseScene(text).encode(), text);

  const world = newWorld();
  world.prefabs.orc = prefab(Stats(STATS), Transform);
  world.instantiate(scene);
  const exported = JSON.parse(world.exportScene().encode());
  assert.equal(exported.version, 1);
  assert.deepEqual(exported.entities[1].components.Stats, {
    ...STATS,
    armour: { front: 5, back: 1 },
    friend: 1,
  });
});

test("a patch counts in its scene's numbers, and reads names and nulls as components do", () => {
  const world = newWorld();
  const orc = parsePrefab({
    components: { Stats: { hp: 8, title: 'orc', friend: 2 } },
    children: [{}],
  });
  const scene = sceneOf([
    { name: 'king' },
    { prefab: 'orc', patch: { Stats: { RIVALS: ['king', 2], hp: null } } },
  ]);
  const [king, root, child] = world.instantiate(scene, { prefabs: { orc } }).spawned;
  assert.deepEqual(
    world.get(root, Stats),
    Stats({ title: 'orc', friend: child, rivals: [king, root] }).value,
  );
});

test('a bad patch is a clear error that changes nothing', () => {
  const world = newWorld();
  world.prefabs.orc = prefab(Stats, Transform);
  const spawn = (patch, options) =>
    world.instantiate(sceneOf([{}, { prefab: 'orc', patch }]), options);
  fails('ECS_DOCUMENT', () => sceneOf([{ patch: { Stats: {} } }]), /entity 1.*no "prefab"/);
  fails('ECS_DOCUMENT', () => spawn([]), /"patch" must be an object/);
  failsCleanly(world, 'ECS_SHAPE', () => spawn({ Stats: { hp: 'a' } }), /entity 2: Stats\.hp/);
  failsCleanly(world, 'ECS_SHAPE', () => spawn({ Stats: { mana: 1 } }), /not a field/);
  failsCleanly(
    world,
    'ECS_SHAPE',
    () => spawn({ Transform: {}, 'stoa/Transform': {} }),
    /another name/,
  );
  failsCleanly(world, 'ECS_UNKNOWN_COMPONENT', () => spawn({ Mana: {} }), /Mana/);
  const { roots } = spawn({ Mana: {}, Stats: { mana: 1, hp: 4 } }, { skipUnknown: true });
  assert.equal(world.get(roots[1], Stats).hp, 4);
});

const Life = component(
  'Life',
  { points: t.f32, most: t.f32, share: t.f32, regrowth: t.u8, at: { x: t.u8, y: t.u8 } },
  {
    version: 2,
    migrate: ({ hp, max, place }) => ({
      points: hp * 10,
      most: max,
      share: hp / max,
      regrowth: 1,
      at: { x: place?.x, y: place?.y },
    }),
  },
);

test('an old patch of an old prefab gives what migrating their sum would', () => {
  const old = { components: { Life: { hp: 2, max: 8, place: { x: 1, y: 2 } } } };
  const changed = { prefab: 'orc', patch: { Life: { hp: 4, place: { y: 5 } } } };
  const expected = { points: 40, most: 8, share: 0.5, regrowth: 1, at: { x: 1, y: 5 } };
  const world = createWorld({ components: [Life] });
  const { roots } = world.instantiate(
    sceneOf([changed, { ...changed, ...old, prefab: 'none' }], { prefabs: { orc: old, none: {} } }),
  );
  world.prefabs.orc = parsePrefab(old);
  const camp = world.spawnPrefab(parsePrefab({ children: [{}, changed] }));
  for (const entity of [
    ...roots,
    world.childrenOf(camp)[1],
    world.spawnPrefab(parsePrefab(changed)),
  ]) {
    assert.deepEqual(world.get(entity, Life), expected);
  }
});

test('an old patch of a current prefab changes only what follows from its fields', () => {
  const world = createWorld({ components: [Life] });
  world.prefabs.orc = prefab(Life({ points: 1, most: 2, regrowth: 9, at: { x: 3, y: 4 } }));
  const scene = sceneOf([{ prefab: 'orc', patch: { Life: { hp: 4, place: { y: 5 } } } }]);
  assert.deepEqual(world.get(world.instantiate(scene).roots[0], Life), {
    points: 40,
    most: 2,
    share: 0,
    regrowth: 9,
    at: { x: 3, y: 5 },
  });
  fails('ECS_DOCUMENT', () => scene.addPrefab('', 'orc', partial(Life, {})), /both version/);

  const current = createScene();
  current.addPrefab('', 'orc', partial(Life, { most: 7 }));
  const [root] = world.instantiate(parseScene(current.encode())).roots;
  assert.deepEqual([world.get(root, Life).points, world.get(root, Life).most], [1, 7]);
});

test('a patch of a component that was split reaches only the heirs of its fields', () => {
  const heir = (name, field) =>
    component(name, t.u8, { aliases: ['Both'], version: 2, migrate: (old) => old[field] });
  const [Left, Right] = [heir('Left', 'left'), heir('Right', 'right')];
  const world = createWorld({ components: [Left, Right, Heat] });
  world.prefabs.pair = prefab(Left(1), Right(2), Heat);
  const patches = [
    { Both: { left: 5 } },
    { Both: { right: 6 } },
    { Both: {}, heat: 1 },
    { heat: 1, Both: {} },
  ];
  const { roots } = world.instantiate(sceneOf(patches.map((patch) => ({ prefab: 'pair', patch }))));
  assert.deepEqual(
    roots.map((root) => `${world.get(root, Left)}${world.get(root, Right)}`),
    ['52', '16', '12', '12'],
  );
});

test('a migrate function that needs a field which a patch lacks is a clear error', () => {
  const Title = component(
    'Title',
    { text: t.string, size: t.u8 },
    { version: 2, migrate: (old) => ({ text: old.name.trim(), size: old.size }) },
  );
  const world = createWorld({ components: [Title] });
  world.prefabs.sign = prefab(Title);
  const scene = sceneOf([{ prefab: 'sign', patch: { Title: { size: 2 } } }]);
  failsCleanly(world, 'ECS_DOCUMENT', () => world.instantiate(scene), /entity 1.*on a patch/);
});
