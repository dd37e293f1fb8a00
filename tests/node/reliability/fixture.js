// A small world with one of everything, in the build that checks its invariants after each call.
import * as stoa from '../../../build/debug/index.js';

export { stoa };
const { component, createScene, createWorld, prefab, relation, t, Transform } = stoa;

export const Position = component('Position', { x: t.f32, y: t.f32 });
export const Frozen = component('Frozen');
export const Holds = relation('Holds', { count: t.u8 });
export const Mixed = component('Mixed', {
  small: t.u8,
  on: t.bool,
  text: t.string,
  mood: t.enum('calm', 'angry'),
  target: t.entity,
  pair: t.array(t.i16, 2),
  list: t.list(t.i32),
  map: t.map(t.i32),
  json: t.json,
});

/** Makes the world, and an object of each public kind that belongs to it. */
export function makeFixture(id = 1) {
  const world = createWorld({ components: [Position, Frozen, Mixed], id });
  const stale = world.spawn();
  world.despawn(stale);
  const entity = world.spawn(Position({ x: 1 }), Mixed({ text: 'held' }), Transform);
  const other = world.spawn(Position({ x: 2 }), Holds(entity));
  world.set({ id: 'key', components: { Frozen: true } });
  world.setResource(Position({ x: 3 }));
  let ecs;
  world.system({ name: 'system', run: (context) => ({ ecs } = context) });
  world.step(1);
  const scene = createScene('scene');
  scene.addEntity('first', Position);
  scene.addEntity('second', Transform);
  scene.addPrefab('third', 'tree');
  const tree = prefab(Position);
  world.prefabs = { tree };
  const view = world.view(Position);
  const code = "p.x += by; collect('all');";
  const fixture = {
    stale,
    entity,
    other,
    World: world,
    Verbs: ecs,
    View: view,
    Scene: scene,
    Prefab: tree,
    SceneInstance: world.instantiate(scene),
    Commands: world.commands(),
    Kernel: world.kernel({ each: { p: Position }, params: { by: t.f32 }, code }),
    SpatialIndex: world.spatial({ position: Position, radius: 1 }),
    ChangeReader: view.changes(),
    Field: world.field(Position, 'x'),
    ByteField: world.field(Mixed, 'small'),
    TextField: world.field(Mixed, 'text'),
    EntityField: world.field(Mixed, 'target'),
    Snapshot: world.snapshot(),
    stoa,
    t,
    math: stoa.math,
    'math.f32': stoa.math.f32,
    descriptors: { Mixed },
  };
  return { ...fixture, diff: world.diff(fixture.Snapshot) };
}

/** The names of the objects in a fixture whose methods are public calls. */
export function ownersIn(fixture) {
  return Object.keys(fixture).filter(
    (name) => typeof fixture[name] === 'object' && name !== 'diff',
  );
}

/** The names of an object's methods, inherited ones too. */
export function methodsOf(owner) {
  const names = new Set();
  for (let at = owner; at && at !== Object.prototype; at = Object.getPrototypeOf(at)) {
    for (const [name, { value }] of Object.entries(Object.getOwnPropertyDescriptors(at))) {
      if (typeof value === 'function' && name !== 'constructor') names.add(name);
    }
  }
  return [...names];
}
