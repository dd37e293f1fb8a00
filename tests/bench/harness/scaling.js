// Runs one unit of work in a world and in another ten times its size.

import { times } from './data.js';

const SMALL = ', a tenth';

/**
 * A study of `cases`, each `[size, build]`. `build(stoa, size)` returns a timed variant, and is run
 * at that size and at a tenth of it.
 */
export function scaling(summary, cases) {
  const variants = Object.entries(cases).flatMap(([name, [size, build]]) => [
    [name + SMALL, async () => build(await import('stoa-ecs'), size / 10)],
    [name, async () => build(await import('stoa-ecs'), size)],
  ]);
  return {
    summary,
    unit: 'time',
    against: { 'a tenth of the size': (name) => (name.endsWith(SMALL) ? name : name + SMALL) },
    variants: Object.fromEntries(variants),
  };
}

/** A world of `count` entities with different values of `Position`. */
export function createCrowd({ component, createWorld, t }, count) {
  const Position = component('Position', { x: t.f32, y: t.f32 });
  const world = createWorld({ components: [Position] });
  const entities = world.spawnBatch(times(count, (x) => Position({ x, y: x % 7 })));
  return { world, Position, entities };
}

/** A world of `count` tables, each with one entity that has `Position` and its own set of tags. */
export function createTables({ component, createWorld, t }, count) {
  const Position = component('Position', { x: t.f32, y: t.f32 });
  const tags = times(16, (bit) => component(`Tag${bit}`));
  const world = createWorld({ components: [Position, ...tags] });
  const entities = times(count, (x) => {
    const own = tags.filter((_, bit) => (x >> bit) & 1);
    return world.spawn(Position({ x }), own);
  });
  return { world, Position, entities };
}
