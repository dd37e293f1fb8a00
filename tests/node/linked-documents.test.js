// Links follow through clones, prefabs, scenes and saves, and never dangle.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  component,
  createScene,
  createWorld,
  Name,
  parsePrefab,
  parseScene,
  partial,
  prefab,
  relation,
  sceneRef,
  t,
} from 'stoa-ecs';
import { addStreamReader, fails, failsCleanly, Frozen, Position } from './support.js';

const Holds = relation('Holds', { count: t.u16(1), giver: t.entity });
const Likes = relation('Likes');
const Targets = relation('Targets', { since: t.f32 }, { exclusive: true });
const OwnedBy = relation('OwnedBy', undefined, { exclusive: true, onTargetDespawn: 'despawn' });
const Needs = relation('Needs', undefined, { onTargetDespawn: 'despawn' });
const RELATIONS = [Holds, Likes, Targets, OwnedBy, Needs];
const newWorld = () => createWorld({ components: [...RELATIONS, Position, Frozen] });

/** Checks that each link has a live target that knows of it, and each holder a link. */
function checkSound(world) {
  for (const R of RELATIONS) {
    for (const entity of world.entities()) {
      const targets = [...world.targetsOf(entity, R)];
      assert.equal(world.has(entity, R), targets.length > 0);
      assert.equal(new Set(targets).size, targets.length);
      for (const target of targets)
        assert.ok(world.alive(target) && world.sourcesOf(target, R).includes(entity));
      for (const source of world.sourcesOf(entity, R)) assert.ok(world.has(source, R, entity));
    }
  }
}

/** Runs `work` inside a walk. */
function inWalk(world, work) {
  const walked = world.spawn(Position);
  let result;
  world.view(Position).each(() => void (result ??= work()));
  world.despawn(walked);
  return result;
}

/** A knight with a sword and a purse, all linked among themselves and to a king outside. */
function spawnKnight(world) {
  const [king, knight, sword, purse] = ['king', 'knight', 'sword', 'purse'].map((name) =>
    world.spawn(Name(name)),
  );
  for (const child of [sword, purse]) world.setParent(child, knight);
  world.add(
    knight,
    Holds(purse, { count: 5, giver: sword }),
    Holds(king),
    Holds(sword),
    Likes(knight),
    Targets(king, { since: 2 }),
  );
  world.add(sword, OwnedBy(purse), Likes(king), Targets(knight, { since: 3 }));
  world.add(purse, Needs(king));
  return { king, knight };
}

/** `king` is undefined if the links to it should be gone. */
function checkKnight(world, knight, king) {
  const [sword, purse] = world.childrenOf(knight);
  const outer = king === undefined ? [] : [king];
  checkSound(world);
  assert.deepEqual(world.get(knight, Holds), [
    { target: purse, value: { count: 5, giver: sword } },
    ...[...outer, sword].map((target) => ({ target, value: { count: 1, giver: 0 } })),
  ]);
  assert.deepEqual(world.get(knight, Likes), [{ target: knight, value: true }]);
  assert.deepEqual(world.get(sword, Targets), { target: knight, value: { since: 3 } });
  for (const [source, R] of [
    [knight, Targets],
    [sword, Likes],
    [purse, Needs],
  ]) {
    assert.deepEqual([...world.targetsOf(source, R)], outer);
  }
  world.despawn(purse);
  assert.deepEqual([world.alive(sword), world.alive(knight)], [false, true]);
  assert.deepEqual([...world.targetsOf(knight, Holds)], outer);
}

/** Each makes a function that copies a tree. The first keep links that lead outside it. */
const IN_MEMORY = {
  cloneTree: (world, root) => () => world.cloneTree(root),
  prefabOf(world, root) {
    const made = world.prefabOf(root);
    return () => world.spawnPrefab(made);
  },
  'a command buffer'(world, root) {
    const made = world.prefabOf(root);
    return () => {
      const commands = world.commands();
      const copy = commands.spawnPrefab(made);
      commands.apply();
      return copy;
    };
  },
  'a prefab in a scene'(world, root) {
    const scene = createScene();
    scene.addEntity('');
    scene.addPrefab('', 'knight', Frozen);
    const prefabs = { knight: world.prefabOf(root) };
    return () => world.instantiate(scene, { prefabs }).roots[1];
  },
  'a nested prefab'(world, root) {
    world.prefabs.knight = world.prefabOf(root);
    const made = prefab().child(parsePrefab({ prefab: 'knight' }));
    return () => world.childrenOf(world.spawnPrefab(made))[0];
  },
};
const IN_FILES = {
  'an exported scene'(world, root) {
    const scene = parseScene(world.exportScene(root).encode());
    return () => world.instantiate(scene).roots[0];
  },
  'an encoded prefab'(world, root) {
    const made = parsePrefab(world.prefabOf(root).encode());
    return () => world.spawnPrefab(made);
  },
};

for (const [road, prepare] of Object.entries({ ...IN_MEMORY, ...IN_FILES })) {
  const keepsOuter = road in IN_MEMORY;
  test(`inner links follow through ${road}, and outer ones are ${keepsOuter ? 'kept' : 'dropped'}`, () => {
    const world = newWorld();
    const { king, knight } = spawnKnight(world);
    const copy = prepare(world, knight);
    for (const each of [copy(), copy(), inWalk(world, copy), knight]) {
      checkKnight(world, each, keepsOuter || each === knight ? king : undefined);
    }
  });
}

for (const [road, prepare] of Object.entries(IN_MEMORY).slice(1)) {
  test(`a link to an outer target that has died never enters the world through ${road}`, () => {
    const world = newWorld();
    const { king, knight } = spawnKnight(world);
    const copy = prepare(world, knight);
    const before = world.snapshot();
    const doomed = world.childrenOf(copy())[1];
    const late = inWalk(world, () => (world.despawn(king), copy()));
    assert.equal(world.alive(doomed), false);
    checkKnight(world, late);

    world.spawn(); // takes the slot of a dead entity
    let entered = 0;
    world.view(Needs).onEnter(() => entered++);
    const runs = addStreamReader(world, Holds);
    const root = copy();
    world.step(1);
    assert.deepEqual([entered, runs[0].length], [0, 1]);
    checkKnight(world, root);

    world.trim();
    copy();
    world.restore(before);
    checkKnight(world, copy(), king);
  });
}

test("a prefab's links to another world are dropped", () => {
  const [first, second] = [newWorld(), newWorld()];
  spawnKnight(second);
  checkKnight(second, second.spawnPrefab(first.prefabOf(spawnKnight(first).knight)));
});

test('a clone of one entity links to itself, and to the same others', () => {
  const world = newWorld();
  const { knight } = spawnKnight(world);
  const copy = world.clone(knight);
  assert.deepEqual([...world.targetsOf(copy, Likes)], [copy]);
  assert.deepEqual(world.get(copy, Holds), world.get(knight, Holds));
  checkSound(world);
});

test('a clone in a walk has the links that are queued, and none to what was despawned', () => {
  const world = newWorld();
  const [source, gone, kept] = [world.spawn(), world.spawn(), world.spawn()];
  const owner = world.spawn();
  const servant = world.spawn(OwnedBy(owner));
  world.add(source, Likes(gone), Targets(gone));
  const [copy, owned] = inWalk(world, () => {
    world.add(source, Likes(kept));
    world.despawn(gone);
    const follower = world.clone(servant);
    world.despawn(owner);
    return [world.clone(source), follower];
  });
  assert.deepEqual([...world.targetsOf(copy, Likes)], [kept]);
  assert.deepEqual([world.has(copy, Targets), world.alive(owned)], [false, false]);
  checkSound(world);
});

test('a save holds the form of get, in version 2, and loads with every link', () => {
  const world = newWorld();
  spawnKnight(world);
  const file = JSON.parse(world.save());
  assert.equal(file.version, 2);
  assert.deepEqual(file.entities[2].components, {
    Likes: [{ target: 1, value: true }],
    OwnedBy: { target: 4, value: true },
    Targets: { target: 2, value: { since: 3 } },
    'stoa/Name': 'sword',
  });
  const [king, knight] = world.load(file);
  checkKnight(world, knight, king);
});

test('a file with no link left has no relation, and is version 1', () => {
  const Sees = relation('Sees', undefined, { transient: true });
  const world = newWorld();
  const outer = world.spawn();
  const root = world.spawn(Frozen, Sees(outer));
  assert.equal(JSON.parse(world.save()).version, 1);
  world.add(root, Sees(root), Likes(outer), Targets(outer));
  const edited = createScene();
  edited.addEntity('', Frozen, Likes(outer), Targets(outer), Sees(sceneRef(1)));
  const components = { Frozen: {} };
  for (const scene of [world.exportScene(root), edited]) {
    assert.deepEqual(JSON.parse(scene.encode()), { version: 1, entities: [{ components }] });
  }
  assert.deepEqual(JSON.parse(world.prefabOf(root).encode()), { components });
  world.add(root, Likes(root));
  edited.addEntity('', Likes(sceneRef(1)));
  for (const file of [world.exportScene(root), edited, prefab().child(world.prefabOf(root))]) {
    assert.equal(JSON.parse(file.encode()).version, 2);
  }
});

test('a keyed load replaces the links that an entity has, and leaves those that lead to it', () => {
  const world = newWorld();
  world.set(['hero', 'friend'].map((id) => ({ id, components: {} })));
  const [hero, friend] = [world.entityOf('hero'), world.entityOf('friend')];
  const [other, master] = [world.spawn(Likes(hero)), world.spawn()];
  world.add(hero, Likes(other), Likes(friend), OwnedBy(master), Targets(other), Holds(other));
  const components = {
    Likes: [{ target: 3 }, { target: 0 }, { target: 'friend' }],
    Needs: [{ target: 3 }],
    Targets: { target: 0 },
    Holds: [],
  };
  const [, , fresh] = world.load({
    version: 2,
    entities: [{ id: 1, key: 'hero', components }, { id: 2, key: 'friend' }, { id: 3 }],
  });
  assert.deepEqual([...world.targetsOf(hero, Likes)], [fresh, friend]);
  assert.deepEqual(world.componentsOf(hero), [Likes, Needs]);
  assert.ok(world.has(other, Likes, hero));
  checkSound(world);
  world.despawn(master);
  assert.ok(world.alive(hero));
  world.despawn(fresh);
  assert.equal(world.alive(hero), false);
  checkSound(world);
});

test('the links of one relation join in a prefab and in a scene', () => {
  const parts = [
    Holds(sceneRef(2), { count: 2 }),
    Targets(sceneRef(1)),
    [Holds(sceneRef(1))],
    Holds(sceneRef(2), { count: 3 }),
    Targets(sceneRef(2)),
  ];
  const made = prefab(...parts).child(prefab());
  assert.deepEqual(
    made.components.Holds.map(({ target }) => target),
    [2, 1],
  );
  const scene = createScene();
  scene.addEntity('', ...parts);
  scene.setParent(scene.addEntity(''), 1);
  const world = newWorld();
  for (const root of [
    world.spawnPrefab(made),
    world.spawnPrefab(parsePrefab(made.encode())),
    world.instantiate(scene).roots[0],
  ]) {
    const [child] = world.childrenOf(root);
    assert.deepEqual(
      world.get(root, Holds).map(({ target, value }) => [target, value.count]),
      [
        [child, 3],
        [root, 1],
      ],
    );
    assert.equal(world.get(root, Targets).target, child);
  }
  checkSound(world);
});

test('a link to no entity of a prefab is dropped, and a key and its handle are one target', () => {
  const world = newWorld();
  world.set({ id: 'hero', components: {} });
  const hero = world.entityOf('hero');
  const lone = world.spawnPrefab(
    prefab(Likes('hero'), Likes(sceneRef(9)), Likes(hero), OwnedBy(sceneRef(2))),
  );
  assert.deepEqual([[...world.targetsOf(lone, Likes)], world.has(lone, OwnedBy)], [[hero], false]);
  const made = world.prefabOf(spawnKnight(world).knight);
  for (const [sword] of [made.children, parsePrefab(made.encode()).children]) {
    assert.equal(world.has(world.spawnPrefab(sword), OwnedBy), false);
  }
  checkSound(world);
});

test('a relation without a target is refused in a prefab, a scene and an override', () => {
  const world = newWorld();
  for (const bare of [
    () => prefab(Likes),
    () => createScene().addEntity('', Targets),
    () => world.spawnPrefab(prefab('Likes')),
    () => world.spawnPrefab(prefab(), Likes),
    () => world.spawnPrefab(prefab().child(prefab()), Targets),
  ]) {
    failsCleanly(world, 'ECS_SHAPE', bare, /needs a target/);
  }
});

test('an override replaces the whole relation, and a dead target in it changes nothing', () => {
  const world = newWorld();
  const [old, first, second, dead] = world.spawnBatch(4);
  world.despawn(dead);
  const linked = () => prefab(Likes(old), Targets(old));
  for (const made of [prefab(), linked(), linked().child(prefab())]) {
    const spawn = () =>
      world.spawnPrefab(made, Likes(first), Targets(first), Likes(second), Likes(first));
    for (const root of [spawn(), inWalk(world, spawn)]) {
      assert.deepEqual(
        [...world.targetsOf(root, Likes), world.get(root, Targets).target],
        [first, second, first],
      );
    }
    for (const override of [
      [Likes(first), Likes(dead)],
      Targets(dead),
      OwnedBy(dead),
      Targets(0),
    ]) {
      failsCleanly(world, 'ECS_DEAD_ENTITY', () => world.spawnPrefab(made, override));
    }
  }
  assert.ok(world.has(world.spawnPrefab(linked(), Likes), Likes, old));

  const scene = createScene();
  scene.addPrefab('a', 'linked', Likes('b'), Targets('b'));
  scene.addPrefab('b', 'linked', Likes(first), Targets(first));
  const [a, b] = world.instantiate(scene, { prefabs: { linked: linked() } }).roots;
  assert.deepEqual([...world.targetsOf(a, Likes), ...world.targetsOf(a, Targets)], [b, b]);
  assert.deepEqual(world.componentsOf(b), [Name]);
  checkSound(world);
});

test('a partial or a patch changes the target or the value of an exclusive link', () => {
  const world = newWorld();
  const [outer, dead] = [world.spawn(), world.spawn()];
  const orphan = prefab(Targets(dead));
  world.despawn(dead);
  const made = (world.prefabs.hunter = prefab(Targets(sceneRef(2), { since: 1 })).child(prefab()));
  const later = partial(Targets, { value: { since: 7 } });
  const scene = createScene();
  scene.addPrefab('', 'hunter', later);
  scene.addPrefab('', 'hunter', partial(Targets, { target: sceneRef(1) }));
  const [first, second] = world.instantiate(scene).roots;
  for (const root of [first, world.spawnPrefab(made, later)]) {
    assert.deepEqual(world.get(root, Targets), {
      target: world.childrenOf(root)[0],
      value: { since: 7 },
    });
  }
  assert.deepEqual(world.get(second, Targets), { target: first, value: { since: 1 } });
  assert.deepEqual(
    world.get(world.spawnPrefab(made, partial(Targets, { target: outer })), Targets),
    { target: outer, value: { since: 1 } },
  );
  assert.equal(world.has(world.spawnPrefab(orphan, later), Targets), false);
  failsCleanly(world, 'ECS_DEAD_ENTITY', () =>
    world.spawnPrefab(made, partial(Targets, { target: dead })),
  );
  fails('ECS_SHAPE', () => partial(Likes, []), /many links/);
  world.prefabs.fan = prefab(Likes(outer));
  failsCleanly(
    world,
    'ECS_SHAPE',
    () => world.spawnPrefab(parsePrefab({ prefab: 'fan', patch: { Likes: [] } })),
    /many links/,
  );
  checkSound(world);
});

const OPENERS = {
  save: (world, components) =>
    world.load({ version: 2, entities: [{ id: 1 }, { id: 2, components }] }),
  scene: (world, components) =>
    world.instantiate(parseScene({ version: 2, entities: [{}, { components }] })).spawned,
  prefab: (world, components) => world.spawnPrefab(parsePrefab({ children: [{ components }] })),
};
const MISTAKES = [
  ['ECS_SHAPE', { Likes: { target: 1 } }, /Likes must be an array/],
  ['ECS_SHAPE', { Likes: [1] }, /Likes\[0\] must be an object/],
  ['ECS_SHAPE', { Targets: [{ target: 1 }] }, /Targets must be an object/],
  ['ECS_SHAPE', { Targets: { target: 1.5 } }, /Targets\.target must be/],
  ['ECS_SHAPE', { Likes: [{ target: 1, value: 3 }] }, /Likes\[0\]\.value must be/],
  ['ECS_SHAPE', { Holds: [{ target: 1, count: 3 }] }, /count is not a field/],
  ['ECS_SHAPE', { Likes: [{ target: 1 }, {}] }, /Likes\[1\] needs a "target"/],
  ['ECS_SHAPE', { Likes: [null] }, /needs a "target"/],
  ['ECS_SHAPE', { OwnedBy: { target: null } }, /needs a "target"/],
  ['ECS_SHAPE', { OwnedBy: null }, /needs a "target"/],
  [
    'ECS_DOCUMENT',
    { Likes: [{ target: 1 }, { target: 2 }, { TARGET: 1 }] },
    /Likes\[2\].*earlier link/,
  ],
];

for (const [format, open] of Object.entries(OPENERS)) {
  test(`a bad link in a ${format} is a clear error that changes nothing`, () => {
    const world = newWorld();
    spawnKnight(world);
    for (const [code, components, message] of MISTAKES) {
      const error = failsCleanly(world, code, () => open(world, components), message);
      assert.match(error.message, /entity 2/);
    }
  });
}

test('links whose targets are not in the file are dropped', () => {
  const world = newWorld();
  for (const open of [OPENERS.save, OPENERS.scene]) {
    const components = {
      Likes: [{ target: 7 }, { target: 1 }, { target: 'nobody' }],
      OwnedBy: { target: 7 },
    };
    const [first, second] = open(world, components);
    assert.deepEqual(
      [world.componentsOf(second), [...world.targetsOf(second, Likes)]],
      [[Likes], [first]],
    );
  }
});

test('a relation is no resource of a save', () => {
  const world = newWorld();
  const save = { version: 2, entities: [{ id: 1 }], resources: { Targets: { target: 1 } } };
  failsCleanly(world, 'ECS_SHAPE', () => world.load(save), /The save: "Targets" is a relation/);
});

test('a component with an entity field migrates to a relation', () => {
  const Old = component('Follows', { leader: t.entity });
  const Follows = relation('Follows', undefined, {
    exclusive: true,
    version: 2,
    migrate: ({ leader }) => ({ target: leader }),
  });
  const before = createWorld();
  before.spawn(Old({ leader: before.spawn(Old) }));
  const world = createWorld({ components: [Follows] });
  const [leader, follower] = world.load(before.save());
  assert.deepEqual([...world.sourcesOf(leader, Follows)], [follower]);
  assert.equal(world.has(leader, Follows), false);
});

test('a chain of 20,000 links that despawn their sources comes whole through a scene', () => {
  const entities = Array.from({ length: 20_000 }, (_, at) => ({
    components: { OwnedBy: { target: at + 2 } },
  }));
  const world = newWorld();
  const { spawned } = world.instantiate(parseScene({ version: 2, entities: [...entities, {}] }));
  world.despawn(spawned.at(-1));
  assert.equal(world.size, 0);
});
