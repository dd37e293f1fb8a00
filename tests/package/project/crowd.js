// A program for a pool. It spawns enough to grow the memory in mid-run, and then uses each part of
// the library that hands the memory's bytes to the host, which may refuse shared ones.
import { component, createWorld, loadScene, read, t } from 'stoa-ecs';

const Position = component('Position', { x: t.f32, y: t.f32 });
const Spark = component('Spark', { heat: t.f64, from: t.entity });
const Note = component('Note', { text: t.string, data: t.json });
const components = [Position, Spark, Note];

const LONG_TEXT = 'Ærø, 東京 and 🦉. '.repeat(200);

/** Returns all that can be seen of the play, which no pool may change. */
export async function playCrowd(pool) {
  const world = createWorld({ components, id: 1, seed: 7, pool });
  world.spawnBatch(4000, Position);
  const crowd = world.spatial({ position: Position, radius: 2 });
  const kernels = [
    { each: { p: Position }, code: 'p.x = random() * 100; p.y = random() * 100;' },
    {
      each: { p: Position },
      use: { crowd },
      code: ({ p, crowd, sum }) => {
        for (const other of crowd.within(p, 2)) p.x -= other.dx / 8;
        sum('x', p.x / 3);
      },
    },
    {
      each: { p: read(Position) },
      use: { Spark },
      code: ({ p, self, spawn, Spark }) => {
        for (let turn = 0; turn < 20; turn++) spawn(Spark({ heat: p.x * turn, from: self }));
      },
    },
  ].map((kernel) => world.kernel(kernel));
  const results = kernels.map((kernel) => kernel.run() ?? null);
  const grown = { size: world.size, checksum: world.checksum() };

  let heat = 0;
  world.view(read(Spark)).chunks(({ count }, spark) => {
    for (let row = 0; row < count; row++) heat += spark.heat[row];
  });
  world.kernel({ each: { spark: read(Spark) }, code: 'despawn();' }).run();

  const note = { text: LONG_TEXT, data: { [LONG_TEXT]: [1, 2] } };
  const scene = JSON.stringify({ version: 1, entities: [{ components: { Note: note } }] });
  world.instantiate(await loadScene(new Response(scene)));
  world.spawn(Note(note));
  const notes = [...world.view(Note)].map((entity) => world.get(entity, Note));

  const bytes = world.snapshot().toBytes();
  const restored = createWorld({ components, pool });
  // A `Blob` takes no shared memory.
  restored.restore(new Uint8Array(await new Blob([bytes]).arrayBuffer()));
  const loaded = createWorld({ components, id: 2, seed: 7, pool });
  loaded.load(world.save());
  const checksums = [world, restored, loaded].map((each) => each.checksum());
  for (const each of [world, restored, loaded]) each.dispose();
  return { results, grown, heat, notes, checksums };
}
