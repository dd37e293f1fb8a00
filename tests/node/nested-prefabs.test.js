// Prefabs that name other prefabs.
import assert from 'node:assert/strict';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { after, before, test } from 'node:test';
import {
  component,
  createWorld,
  loadPrefab,
  loadScene,
  Name,
  parsePrefab,
  parseScene,
  partial,
  prefab,
  sceneRef,
  t,
} from 'stoa-ecs';
import { serveFolder } from '../support/server.js';
import { fails, failsCleanly, Position } from './support.js';

const Follows = component('Follows', { leader: t.entity, spare: t.entity });
const named = (name, ...children) => ({ components: { Name: name }, children });
const use = (name, rest) => ({ prefab: name, ...rest });

function worldWith(prefabs = {}, options = {}) {
  const world = createWorld({ components: [Position, Follows], ...options });
  for (const [name, file] of Object.entries(prefabs)) world.prefabs[name] = parsePrefab(file);
  return world;
}

/** Such as `car(wheel(nut) seat)`. */
function shapeOf(world, entity) {
  const children = world.childrenOf(entity).map((child) => shapeOf(world, child));
  return (world.nameOf(entity) ?? '') + (children.length > 0 ? `(${children.join(' ')})` : '');
}

const spawnedShape = (world, made) => shapeOf(world, world.spawnPrefab(made));

const WHEEL = {
  components: { Name: 'wheel', Position: { x: 1, y: 2 }, Follows: { leader: 2 } },
  children: [{ components: { Name: 'nut', Follows: { leader: 1 } } }],
};
const CAR = {
  components: { Name: 'car', Follows: { leader: 3, spare: 5 } },
  children: [
    use('wheel', { patch: { Position: { x: 5 }, Follows: { spare: 1 } } }),
    use('wheel', { components: { Position: { x: 6 } }, children: [named('cap')] }),
    named('seat'),
  ],
};

function checkCar(world, car) {
  const [front, back, seat] = world.childrenOf(car);
  assert.deepEqual(
    [front, back, seat].map((part) => shapeOf(world, part)),
    ['wheel(nut)', 'wheel(nut cap)', 'seat'],
  );
  assert.deepEqual(world.get(car, Follows), { leader: back, spare: seat });
  assert.deepEqual(world.get(front, Position), { x: 5, y: 2 });
  assert.deepEqual(world.get(back, Position), { x: 6, y: 0 });
  assert.equal(world.get(front, Follows).spare, car);
  for (const wheel of [front, back]) {
    const [nut] = world.childrenOf(wheel);
    assert.deepEqual(
      [world.get(wheel, Follows).leader, world.get(nut, Follows).leader],
      [nut, wheel],
    );
  }
}

test('a nested prefab takes overrides, counts once, and keeps its own references', () => {
  const world = worldWith({ wheel: WHEEL, car: CAR });
  checkCar(world, world.spawnPrefab(world.prefabs.car));
  checkCar(world, world.spawnPrefab(world.prefabs.car, Position, partial(Follows, {})));
  checkCar(
    world,
    world.instantiate(parseScene({ version: 2, entities: [{}, use('car')] })).roots[1],
  );
  checkCar(
    world,
    world.childrenOf(world.spawnPrefab(parsePrefab({ children: [{}, use('car')] })))[1],
  );
});

test('a root may start from another prefab, which makes a variant of it', () => {
  const world = worldWith({
    wheel: WHEEL,
    big: use('wheel', { patch: { Position: { y: 9 } }, children: [named('rim')] }),
  });
  const root = world.spawnPrefab(parsePrefab(use('big', { patch: { Position: { x: 0 } } })));
  assert.equal(shapeOf(world, root), 'wheel(nut rim)');
  assert.deepEqual(world.get(root, Position), { x: 0, y: 9 });
});

test('a prefab that nests others can be rearranged in code, and encoded', () => {
  const world = worldWith({ wheel: WHEEL });
  const car = parsePrefab(CAR);
  const garage = prefab(Follows({ leader: sceneRef(7) })).child(car, car);
  const encoded = garage.encode();
  assert.equal(JSON.parse(encoded).version, 2);
  assert.equal(parsePrefab(encoded).encode(), encoded);
  for (const made of [garage, parsePrefab(encoded)]) {
    const root = world.spawnPrefab(made);
    for (const each of world.childrenOf(root)) checkCar(world, each);
    assert.equal(world.get(root, Follows).leader, world.childrenOf(root)[1]);
  }
  assert.equal(spawnedShape(world, car.children[1]), 'wheel(nut cap)');
  fails(
    'ECS_DOCUMENT',
    () =>
      parsePrefab({
        children: [use('wheel', { patch: { Follows: { spare: 1 } } })],
      }).children[0].encode(),
    /moved/,
  );
  assert.equal(JSON.parse(world.prefabOf(world.spawnPrefab(car)).encode()).version, undefined);
});

test('a change to a nested prefab, or to what its name means, shows in the next spawn', () => {
  const world = worldWith({ middle: named('middle', use('leaf')) });
  const top = parsePrefab(named('top', use('middle'), use('leaf')));
  const scene = parseScene({ version: 2, entities: [use('middle')] });
  const shapes = () => [
    spawnedShape(world, top),
    shapeOf(world, world.instantiate(scene).roots[0]),
  ];
  world.prefabs.leaf = prefab(Name('a'));
  assert.deepEqual(shapes(), ['top(middle(a) a)', 'middle(a)']);
  world.prefabs.leaf.child(prefab(Name('b')));
  assert.deepEqual(shapes(), ['top(middle(a(b)) a(b))', 'middle(a(b))']);
  world.prefabs.leaf = parsePrefab(named('c'));
  assert.deepEqual(shapes(), ['top(middle(c) c)', 'middle(c)']);
  delete world.prefabs.leaf;
  const error = failsCleanly(world, 'ECS_MISSING_PREFAB', shapes, /"leaf"/);
  assert.deepEqual(error.names, ['leaf']);
});

test("a nested name is looked up in the options, the scene's own and then the world", () => {
  const world = worldWith({ a: named('world'), b: named('world'), c: named('world') });
  const scene = parseScene({
    version: 2,
    prefabs: {
      top: named('top', use('a'), use('b'), use('c')),
      a: named('scene'),
      b: named('scene'),
    },
    entities: [use('top')],
  });
  const { roots } = world.instantiate(scene, { prefabs: { a: prefab(Name('option')) } });
  assert.equal(shapeOf(world, roots[0]), 'top(option scene world)');
});

test('a nested prefab that was built in code brings its components and reads its keys anew', () => {
  const world = createWorld();
  world.prefabs.fan = prefab(Follows({ leader: 'hero' }));
  world.prefabs.pair = parsePrefab({ children: [use('fan')] });
  const crowd = parsePrefab({ components: { Follows: {} }, children: [use('pair'), use('fan')] });
  for (let round = 0; round < 2; round++) {
    world.set({ id: 'hero', components: {} });
    const [pair, fan] = world.childrenOf(world.spawnPrefab(crowd));
    for (const each of [world.childrenOf(pair)[0], fan])
      assert.equal(world.get(each, Follows).leader, world.entityOf('hero'));
    world.despawn('hero');
  }
});

test('a cycle is ECS_DOCUMENT, names its chain and changes nothing', () => {
  const world = worldWith({
    self: use('self'),
    top: named('', use('a')),
    a: named('', {}, use('b')),
  });
  world.prefabs.b = prefab().child(parsePrefab(use('a')));
  const error = failsCleanly(
    world,
    'ECS_DOCUMENT',
    () => world.spawnPrefab(world.prefabs.top),
    /contains itself: "a" > "b" > "a"/,
  );
  assert.deepEqual(error.names, ['a', 'b', 'a']);
  const scene = parseScene({ version: 2, entities: [{}, use('self')] });
  failsCleanly(world, 'ECS_DOCUMENT', () => world.instantiate(scene), /"self" > "self"/);
});

test('a bad nested prefab is a clear error that changes nothing', () => {
  const world = worldWith({
    odd: { components: { Position: { x: 'far' } } },
    alien: { components: { Mana: {} } },
    empty: {},
  });
  const spawn = (child) => () => world.spawnPrefab(parsePrefab(named('top', {}, child)));
  failsCleanly(world, 'ECS_SHAPE', spawn(use('odd')), /Position\.x/);
  failsCleanly(world, 'ECS_UNKNOWN_COMPONENT', spawn(use('alien')), /Mana/);
  failsCleanly(world, 'ECS_MISSING', spawn(use('empty', { patch: { Position: {} } })), /entity 3/);
  failsCleanly(world, 'ECS_MISSING_PREFAB', spawn(use('./far.json')), /loadPrefab/);
  failsCleanly(world, 'ECS_DOCUMENT', spawn(use({})), /"prefab" must be a string/);
  failsCleanly(world, 'ECS_DOCUMENT', spawn({ patch: {} }), /no "prefab"/);
  world.prefabs.text = '{}';
  failsCleanly(world, 'ECS_SHAPE', spawn(use('text')), /world\.prefabs\["text"\]/);
});

test('nesting that is too deep or too wide is ECS_LIMIT', () => {
  const ladder = (length, nodeOf) =>
    Object.fromEntries(
      Array.from({ length }, (_, at) => [`p${at}`, at === 0 ? {} : nodeOf(`p${at - 1}`)]),
    );
  const deep = worldWith(ladder(600, use));
  assert.ok(deep.alive(deep.spawnPrefab(deep.prefabs.p500)));
  failsCleanly(deep, 'ECS_LIMIT', () => deep.spawnPrefab(deep.prefabs.p599), /too deeply/);
  const wide = worldWith(
    ladder(60, (name) => ({ children: [use(name), use(name)] })),
    { maxBytes: 2 ** 21 },
  );
  failsCleanly(wide, 'ECS_LIMIT', () => wide.spawnPrefab(wide.prefabs.p59));
});

test('each nested prefab is migrated from its own versions, once until trim', () => {
  let calls = 0;
  const Size = component('Size', t.u8, { version: 2, migrate: (old) => (calls++, old * 2) });
  const world = worldWith({ old: { components: { Size: 2 } } }, { components: [Size] });
  const top = parsePrefab({
    versions: { Size: 2 },
    components: { Size: 3 },
    children: [use('old'), use('old')],
  });
  for (const expected of [1, 1, 2]) {
    if (expected === 2) world.trim();
    const root = world.spawnPrefab(top);
    assert.deepEqual(
      [root, ...world.childrenOf(root)].map((each) => world.get(each, Size)),
      [3, 4, 4],
    );
    assert.equal(calls, expected);
  }
});

const folder = mkdtempSync(join(tmpdir(), 'stoa-nested-'));
const FILES = {
  'car.json': named(
    'car',
    use('parts/wheel.json'),
    use('./parts/wheel.json'),
    use('bolt.json'),
    use('driver'),
  ),
  'bolt.json': named('big'),
  'parts/wheel.json': named('wheel', use('bolt.json')),
  'parts/bolt.json': named('small'),
  'levels/road.json': {
    version: 2,
    prefabs: { car: '../car.json', driver: named('driver', use('../bolt.json')) },
    entities: [use('car')],
  },
  'a.json': named('a', use('b.json'), use('c.json')),
  'b.json': use('c.json'),
  'c.json': named('c', use('./b.json')),
  'self.json': use('self.json'),
  'ring.json': { version: 2, prefabs: { a: 'a.json' } },
  'gap.json': named('gap', use('absent.json')),
};
let server;

before(async () => {
  for (const [name, file] of Object.entries(FILES)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), JSON.stringify(file));
  }
  server = await serveFolder(folder);
});

after(() => {
  server.close();
  rmSync(folder, { recursive: true });
});

test('a load fetches nested URLs once each, relative to the file that has them', async () => {
  const world = worldWith({ driver: named('stranger') });
  const files = ['car.json', 'bolt.json', 'parts/wheel.json', 'parts/bolt.json'];
  const size = files.reduce((sum, name) => sum + JSON.stringify(FILES[name]).length, 0);
  for (const base of [server.url, `${folder}/`]) {
    let last;
    const car = await loadPrefab(`${base}car.json`, {
      onProgress: (progress) => (last = progress),
    });
    assert.deepEqual(last, { loaded: size, total: size });
    assert.equal(spawnedShape(world, car), 'car(wheel(small) wheel(small) big stranger)');
    assert.equal(spawnedShape(world, prefab().child(car.children[0])), '(wheel(small))');
    const { roots } = world.instantiate(await loadScene(`${base}levels/road.json`));
    assert.equal(shapeOf(world, roots[0]), 'car(wheel(small) wheel(small) big driver(big))');
  }
});

test('a load refuses a cycle of URLs, and names a nested file that is missing', async () => {
  const cycle = { code: 'ECS_DOCUMENT', message: /contains itself: .*b\.json.* > .*c\.json/ };
  await assert.rejects(loadPrefab(`${server.url}a.json`), cycle);
  await assert.rejects(loadScene(`${server.url}ring.json`), cycle);
  await assert.rejects(loadPrefab(join(folder, 'self.json')), { code: 'ECS_DOCUMENT' });
  await assert.rejects(loadPrefab(`${server.url}gap.json`), {
    code: 'ECS_FETCH',
    url: `${server.url}absent.json`,
  });
});
