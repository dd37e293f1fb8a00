// world.load: ids, keys, links, resources, and failures that change nothing.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { component, Name, NONE, parsePrefab, parseScene, t, Transform } from 'stoa-ecs';
import {
  addStreamReader,
  fails,
  failsCleanly,
  Frozen,
  Health,
  Heat,
  makeWorld,
  Position,
  runOnce,
} from './support.js';

const Links = component('Links', { one: t.entity, many: t.map(t.list(t.entity)) });

function linkedWorld(options) {
  const world = makeWorld(options);
  world.register(Links);
  return world;
}

const saveOf = (entities, rest) => ({ version: 1, entities, ...rest });

test('a load adds fresh entities and returns them in the order of the file', () => {
  const world = makeWorld();
  const old = world.spawn(Health);
  world.despawn(world.spawn());
  const loaded = world.load(
    saveOf([
      { id: 9, components: { Position: { x: 1 }, Frozen: {} } },
      { id: 1, components: { heat: 2.5 } },
      { id: 5 },
    ]),
  );
  assert.equal(world.size, 4);
  assert.deepEqual(world.get(old, Health), { hp: 100 });
  assert.deepEqual(world.get(loaded[0], Position), { x: 1, y: 0 });
  assert.ok(world.has(loaded[0], Frozen));
  assert.equal(world.get(loaded[1], Heat), 2.5);
  assert.deepEqual(world.componentsOf(loaded[2]), []);
});

test('references are rewritten at any depth and in resources, for ids of all 64 bits', () => {
  const world = linkedWorld();
  const [low, high, next] = ['4294967297', '18446744073709551614', '18446744073709551615'];
  const [a, b, c] = world.load(`{"version":1,"entities":[
    {"id":${low},"components":{"heat":1e300,"Links":{"one":${next},"many":{"k":[${high},7,-1,${low}]}}}},
    {"id":${high},"parent":${next}},{"id":${next},"children":[${high}]}],
    "resources":{"Links":{"one":${high}}}}`);
  assert.deepEqual(world.get(a, Links), { one: c, many: { k: [b, NONE, NONE, a] } });
  assert.equal(world.resource(Links).one, b);
  assert.equal(world.parentOf(b), c);
});

test('the resources of a file replace those of the world, and the others stay', () => {
  const world = makeWorld();
  world.setResource(Health({ hp: 1 }));
  world.setResource(Heat(4));
  world.load(saveOf([], { resources: { Health: { hp: 2 } } }));
  assert.deepEqual([world.resource(Health), world.resource(Heat)], [{ hp: 2 }, 4]);
});

test('an entity whose key is here keeps its handle, and takes the components and parent', () => {
  const world = linkedWorld();
  world.set({ id: 'self', components: { Health: { hp: 3 }, Position: { x: 1, y: 1 } } });
  const self = world.entityOf('self');
  const [holder, pet] = [world.spawn(), world.spawn()];
  world.setParent(self, holder);
  world.setParent(pet, self);
  const exits = [];
  world.view(Health).onExit((entity, health) => exits.push([entity, health.hp]));
  const runs = addStreamReader(world, 'Position');
  const [ship, again] = world.load(
    saveOf([
      { id: 1, key: 'ship', components: { Links: { one: 2 }, Position: { x: 7 } } },
      { id: 2, key: 'self', parent: 1, components: { Position: { x: 5 }, Links: { one: 'ship' } } },
    ]),
  );
  assert.equal(again, self);
  assert.equal(world.entityOf('ship'), ship);
  assert.deepEqual(world.get(self, Position), { x: 5, y: 0 });
  assert.deepEqual([world.get(ship, Links).one, world.get(self, Links).one], [self, ship]);
  assert.deepEqual(exits, [[self, 3]]);
  assert.deepEqual([world.parentOf(self), world.childrenOf(self)], [ship, [pet]]);
  assert.deepEqual(world.childrenOf(holder), []);
  world.step(1);
  assert.deepEqual(runs[0].map((write) => write.entity).sort(), ['self', 'ship']);
});

test('an entity whose key is here keeps the components that no save holds', () => {
  const Mesh = component('Mesh', t.object(), { transient: true });
  const Body = component('Body', t.object());
  const Glow = component('Glow', t.string, { transient: true });
  const world = makeWorld().register(Mesh, Body, Glow);
  const keys = ['meshed', 'plain', 'bodied'];
  for (const id of keys) world.set({ id, components: { Health: { hp: 3 } } });
  const [mesh, body] = [{}, {}];
  world.add('meshed', Mesh(mesh), Glow('red'));
  world.add('bodied', Body(body));
  const text = world.save({ skipUnsaveable: true });
  for (const key of keys) world.add(key, Health({ hp: 1 }), Frozen);
  const exits = [];
  world.view(Mesh).onExit((entity) => exits.push(entity));

  world.load(text);
  assert.equal(world.get('meshed', Mesh), mesh);
  assert.equal(world.get('bodied', Body), body);
  assert.equal(world.get('meshed', Glow), 'red');
  assert.deepEqual([world.count(Mesh), world.count(Body), exits], [1, 1, []]);
  assert.equal(world.save({ skipUnsaveable: true }), text);

  world.load(saveOf([{ id: 1, key: 'meshed', components: { Glow: 'blue' } }]));
  assert.deepEqual([world.get('meshed', Glow), world.has('meshed', Health)], ['blue', false]);
});

test('"children" gives the order of siblings, and a link out of the file is dropped', () => {
  const world = makeWorld();
  const [a, b, c, root, orphan] = world.load(
    saveOf([
      { id: 1, parent: 4 },
      { id: 2, parent: 4 },
      { id: 3 },
      { id: 4, parent: 0, children: [3, 77, 2] },
      { id: 5, parent: 77 },
    ]),
  );
  assert.deepEqual(world.childrenOf(root), [c, b, a]);
  assert.deepEqual(world.roots(), [root, orphan]);
});

test('a hierarchy 100,000 deep loads', () => {
  const world = makeWorld();
  const chain = Array.from({ length: 100_000 }, (_, at) => ({ id: at + 1, parent: at + 2 }));
  const loaded = world.load(JSON.stringify(saveOf(chain)));
  assert.equal(world.parentOf(loaded[0]), loaded[1]);
  world.despawn(loaded.at(-1));
  assert.equal(world.size, 0);
});

test('the names and shapes of the other engine load as the built-ins', () => {
  const world = makeWorld();
  const components = { 'ecs.Name': { Text: 'hero' }, 'gfx.Transform': { Position: { X: 2 } } };
  const [hero] = world.load(saveOf([{ id: 2 ** 32 + 1, components }]));
  assert.equal(world.get(hero, Name), 'hero');
  assert.equal(world.get(hero, Transform).position.x, 2);
});

test('a bad save says where and why, changes nothing and fires nothing', () => {
  const world = makeWorld();
  world.set({ id: 'self', components: { Health: { hp: 3 } } });
  world.view(Position).onEnter(() => assert.fail('a subscription fired'));
  const good = { id: 1, key: 'self', components: { Position: {} } };
  const refuses = (code, message, ...entities) => {
    const save = saveOf([good, ...entities], { resources: { heat: 1 } });
    return failsCleanly(world, code, () => world.load(save), message);
  };
  refuses('ECS_DOCUMENT', /entity 2 \(id 1\): entity 1 has the same id/, { id: 1 });
  refuses('ECS_DOCUMENT', /has the key "self" too/, { id: 2, key: 'self' });
  for (const id of [0, -1, 1.5, '2', 2 ** 64, undefined]) refuses('ECS_DOCUMENT', /"id"/, { id });
  refuses('ECS_DOCUMENT', /circular/, { id: 2, parent: 3 }, { id: 3, parent: 2 });
  refuses('ECS_DOCUMENT', /circular/, { id: 2, children: [2] });
  refuses('ECS_DOCUMENT', /agree/, { id: 2, children: [3] }, { id: 3, parent: 1 });
  refuses('ECS_DOCUMENT', /listed twice/, { id: 2, children: [1] }, { id: 3, children: [1] });
  const unknown = { id: 2, components: { A: {}, B: {} } };
  assert.deepEqual(refuses('ECS_UNKNOWN_COMPONENT', /The save/, unknown).names, ['A', 'B']);
  const misshapen = { id: 8, components: { Transform: { scale: { x: 'wide' } } } };
  const error = refuses('ECS_SHAPE', /entity 2 \(id 8\): Transform.scale.x must be/, misshapen);
  assert.deepEqual([error.component, error.path], ['stoa/Transform', 'stoa/Transform.scale.x']);
});

test('skipUnknown leaves out unknown components, resources and fields', () => {
  const world = makeWorld();
  const components = { A: 1, Health: { hp: 1, mana: 2 } };
  const save = saveOf([{ id: 1, components }], { resources: { B: {} } });
  const [entity] = world.load(save, { skipUnknown: true });
  assert.deepEqual(world.get(entity, Health), { hp: 1 });
  assert.deepEqual(world.resources(), []);
});

test('the wrong kind of file is named as such', () => {
  const world = makeWorld();
  const scene = { version: 1, entities: [{ components: {} }] };
  fails('ECS_PARSE', () => world.load(''), /The save.*empty/);
  fails('ECS_PARSE', () => world.load('<!doctype html>'), /HTML/);
  fails('ECS_DOCUMENT', () => world.load(scene), /is a scene/);
  fails('ECS_DOCUMENT', () => world.load({ ...scene, name: 'camp' }), /kind of file/);
  fails('ECS_DOCUMENT', () => world.load({ components: {} }), /kind of file/);
  fails('ECS_DOCUMENT', () => parseScene(saveOf([{ id: 1 }])), /kind of file/);
  fails('ECS_DOCUMENT', () => world.load({ version: 3, novelty: 1 }), /newer/);
  fails('ECS_DOCUMENT', () => parsePrefab({ version: 3, novelty: 1 }), /newer/);
  fails('ECS_SHAPE', () => world.load(null), /JSON text/);
  fails('ECS_SHAPE', () => world.load(parseScene(scene)), /instantiate/);
  assert.deepEqual(world.load({ $schema: './save.json', version: 1 }), []);
});

test('a load is refused in a walk and in a restricted system', () => {
  const world = makeWorld();
  world.spawn(Position);
  world.view(Position).each(() => {
    fails('ECS_STATE', () => world.load(saveOf([])));
  });
  const run = () => world.load(saveOf([{ id: 1 }]));
  fails('ECS_UNDECLARED', () => runOnce(world, { reads: [Position] }, run));
  runOnce(world, {}, run);
  assert.equal(world.size, 2);
});

test('a save past a limit is refused, and changes nothing', () => {
  const world = makeWorld({ maxBytes: 200_000 });
  const many = Array.from({ length: 20_000 }, (_, at) => ({ id: at + 1 }));
  failsCleanly(world, 'ECS_LIMIT', () => world.load(saveOf(many)));
  failsCleanly(world, 'ECS_LIMIT', () => world.load('['.repeat(50_000)), /nests/);
  failsCleanly(world, 'ECS_LIMIT', () => world.load(new Uint8Array(2 ** 29 + 1)), /larger/);
});

test('a load drops the kept matrices, even if no entity changes its table', () => {
  const world = makeWorld();
  world.set({ id: 'self', components: { Transform: { position: { x: 1 } } } });
  world.updateWorldMatrices();
  world.load(saveOf([{ id: 1, key: 'self', components: { Transform: { position: { x: 5 } } } }]));
  assert.equal(world.worldMatrix('self')[12], 5);
});
