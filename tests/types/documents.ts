// Scenes, prefabs and saves as a game uses them, without a cast.
import {
  component,
  createScene,
  createWorld,
  type Entity,
  loadScene,
  parsePrefab,
  parseScene,
  partial,
  prefab,
  sceneRef,
  t,
  Transform,
} from 'stoa-ecs';

const Follows = component('Follows', { leader: t.entity });
const Vitality = component(
  'Vitality',
  { current: t.u16 },
  { version: 2, migrate: (old: { points: number }) => ({ current: old.points }) },
);
const world = createWorld({ components: [Follows, Vitality] });

const orc = prefab(Vitality, [Transform]).child(prefab(Follows({ leader: sceneRef(1) })));
world.prefabs.orc = parsePrefab(orc.encode());
const camp = createScene('camp');
camp.setParent(camp.addPrefab('chief', 'orc', Vitality({ current: 3 })), 0);
camp.setProperty('music', ['wind', { volume: 1 }]);
const { roots } = world.instantiate(parseScene({ version: 1 }), { offset: { x: 1 } });
world.instantiate(await loadScene('camp.json'), { parent: roots[0], prefabs: { orc } });
world.worldMatrix(world.spawnPrefab(orc, Vitality), new Float32Array(16));
world.exportScene(...roots).encode();
export const loaded: Entity[] = world.load(world.save({ indent: true }));

const lift = partial(Transform, { position: { y: 1 } });
world.spawnPrefab(orc, lift, [Follows, partial(Vitality, { current: 1 })]);
camp.addPrefab('scout', 'orc', [lift]);
// @ts-expect-error: a misspelt field.
partial(Vitality, { curent: 1 });
// @ts-expect-error: only a prefab has other fields to keep.
world.spawn(lift);
// @ts-expect-error: the same in a scene.
camp.addEntity('', lift);
