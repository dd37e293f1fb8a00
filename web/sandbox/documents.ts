// Writes the world as a scene, and reads scenes and saves into it.
import { type Entity, loadScene, type Scene, type World } from 'stoa-ecs';
import type { Requests } from '../protocol.js';

/** The property of a downloaded scene that holds what the format has no place for. */
const EXTRAS = 'playground';

interface Extras {
  /** By the number of the entity in the scene. */
  keys?: Record<number, string>;
  /** A save of the resources alone. */
  resources?: Scene['properties'];
}

/** Every entity before its children, which is how `exportScene` numbers them. */
function inSceneOrder(world: World): Entity[] {
  const ordered: Entity[] = [];
  const pending = world.roots().reverse();
  for (let entity = pending.pop(); entity !== undefined; entity = pending.pop()) {
    ordered.push(entity);
    for (const child of world.childrenOf(entity).reverse()) pending.push(child);
  }
  return ordered;
}

/** The text of a save. */
export function saveOf(world: World): string {
  return world.save({ skipUnsaveable: true });
}

/** The text of a scene that has the world's keys and resources too. */
export function sceneOf(world: World): string {
  const extras: Extras = {};
  inSceneOrder(world).forEach((entity, at) => {
    const key = world.keyOf(entity);
    if (key !== undefined) (extras.keys ??= {})[at + 1] = key;
  });
  if (world.resources().length > 0) {
    extras.resources = { ...JSON.parse(saveOf(world)), entities: [] };
  }
  const scene = world.exportScene();
  if (extras.keys || extras.resources) scene.setProperty(EXTRAS, { ...extras });
  return scene.encode();
}

/** Files add to a world, so it is emptied first, and put back if the file is refused. */
function replace(world: World, fill: () => void): void {
  const before = world.snapshot();
  try {
    world.clear();
    fill();
  } catch (error) {
    world.restore(before);
    throw error;
  }
}

/** Only a new entity can take a key, so the world goes through a save that has them. */
function giveKeys(world: World, keys: Map<Entity, string>): void {
  const save = JSON.parse(saveOf(world));
  world.entities().forEach((entity, at) => (save.entities[at].key = keys.get(entity)));
  world.clear();
  world.load(JSON.stringify(save));
}

function replaceWithScene(world: World, scene: Scene): void {
  const { keys, resources } = (scene.properties[EXTRAS] ?? {}) as Extras;
  replace(world, () => {
    const { spawned } = world.instantiate(scene);
    if (keys) {
      const pairs = Object.entries(keys).map(
        ([at, key]) => [spawned[Number(at) - 1], key] as const,
      );
      giveKeys(world, new Map(pairs));
    }
    if (resources) world.load(JSON.stringify(resources));
  });
}

/** Makes the world that of a save. */
export function openSave(world: World, text: string): void {
  replace(world, () => world.load(text));
}

/** Adds a scene to the world, or puts it in the world's place. */
export async function openScene(world: World, { text, how }: Requests['openScene']): Promise<void> {
  const scene = await loadScene(new Response(text));
  if (how === 'add') world.instantiate(scene);
  else replaceWithScene(world, scene);
}

/** Throws if a scene is malformed, or if there is a world and that would refuse it. */
export async function checkScene(world: World | undefined, text: string): Promise<void> {
  const scene = await loadScene(new Response(text));
  if (!world) return;
  const before = world.snapshot();
  world.instantiate(scene);
  world.restore(before);
}
