// Whether capturing a small tree costs more in a larger world: equal times mean that it does not.

import { expectEqual } from '../harness/expect.js';

const CALLS = 100;

const CAPTURES = {
  prefabOf: (world, root) => world.prefabOf(root),
  exportScene: (world, root) => world.exportScene(root),
};

async function capturing(call, size) {
  const { component, createWorld, Name, t } = await import('stoa-ecs');
  const Position = component('Position', { x: t.f32, y: t.f32 });
  const world = createWorld();
  for (let made = 0; made < size; made++) world.spawn(Position({ x: made }), Name(`unit ${made}`));
  const root = world.spawn(Position({ x: 1, y: 2 }));
  world.setParent(world.spawn(Position({ x: 3, y: 4 })), root);
  let captured;
  return {
    per: CALLS,
    step() {
      for (let done = 0; done < CALLS; done++) captured = CAPTURES[call](world, root);
    },
    check() {
      const copy = createWorld({ components: [Position] });
      if (call === 'prefabOf') copy.spawnPrefab(captured);
      else copy.instantiate(captured);
      expectEqual(copy.entities().length, 2, 'the number of entities');
      const [child] = copy.childrenOf(copy.roots()[0]);
      expectEqual(copy.get(child, Position).y, 4, "the child's position");
    },
  };
}

export default {
  summary: 'Capture a tree of two entities, among 30,000 others and among 300,000.',
  unit: 'time',
  against: { '30,000': (name) => name.replace('300,000', '30,000') },
  variants: {
    'prefabOf, 30,000': () => capturing('prefabOf', 30_000),
    'prefabOf, 300,000': () => capturing('prefabOf', 300_000),
    'exportScene, 30,000': () => capturing('exportScene', 30_000),
    'exportScene, 300,000': () => capturing('exportScene', 300_000),
  },
};
