// Seeded worlds of awkward points, and the answers that comparing every pair gives.
import { component, createWorld, t, Transform, Transform2 } from 'stoa-ecs';

export const Member = component('Member', { weight: t.i8, hits: t.i32 });
export const Seeker = component('Seeker', {
  radius: t.f32,
  count: t.i32,
  weights: t.i32,
  nearest: t.entity,
  bounded: t.entity,
  distance: t.f64,
});
const TAGS = ['A', 'B', 'C', 'D'].map((name) => component(name));

function plain(name, fields, isWide) {
  const position = component(name, fields);
  return { position, axes: Object.keys(fields), isWide, part: position, point: 'p' };
}

function transform(position, axes) {
  return { position, axes, part: (point) => position({ position: point }), point: 'p.position' };
}

/** Each kind of position: its axes, how to make its part, and what a kernel calls its point. */
export const KINDS = {
  'f32 in two dimensions': plain('Flat', { x: t.f32, y: t.f32 }),
  'f32 in three dimensions': plain('Deep', { x: t.f32, y: t.f32, z: t.f32 }),
  'f64 in two dimensions': plain('WideFlat', { x: t.f64, y: t.f64 }, true),
  'f32 and f64 in three dimensions': plain('WideDeep', { z: t.f64, y: t.f32, x: t.f64 }, true),
  Transform: transform(Transform, ['x', 'y', 'z']),
  Transform2: transform(Transform2, ['x', 'y']),
};

/** Each gives a coordinate, from a source of random numbers and the number of the entity. */
const SHAPES = {
  even: (random) => random() * 48 - 8,
  'cell borders': (random) => 2 * Math.floor(random() * 12 - 4),
  'equal points': (random) => (random() < 0.97 ? -3 : 5),
  'far from the origin': (random) => -3e6 + random() * 30,
  outliers: (random, row) => (row % 40 === 7 ? (random() - 0.5) * 1e12 : random() * 20),
  clusters: (random, row) => (row % 3) * 1e5 + random() * 12,
  huge: (random) => pick(random, [1.5e38, -1.5e38, 1e19, 1e-30, 0, 1, 2.5]),
  'not finite': (random) =>
    random() < 0.1 ? pick(random, [NaN, Infinity, -Infinity]) : random() * 20,
};
const RADII = [0, 0.5, 2, 2, 4, 7.25, 100, Infinity];

export function pick(random, choices) {
  return choices[Math.floor(random() * choices.length)];
}

export function seeded(seed) {
  return () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}

function makeLayout(kind, shape, isPeriodic, random) {
  const world = createWorld();
  const axes = kind.axes.toSorted();
  const wrap = isPeriodic
    ? pick(random, [{ x: 32, y: 10 }, { y: 3 }, { [axes.at(-1)]: 21.5 }])
    : {};
  const [members, seekers] = pick(random, [
    [1, 1],
    [0.9, 0.5],
    [0.5, 0.9],
  ]);
  // Over 96 neighbours take a kernel more than one batch.
  const length = shape === 'equal points' ? 135 : pick(random, [5, 40, 70]);
  const rows = Array.from({ length }, (_, row) => {
    const point = Object.fromEntries(axes.map((axis) => [axis, SHAPES[shape](random, row)]));
    const weight = random() < members ? row - 70 : undefined;
    const radius = random() < seekers ? pick(random, RADII) : undefined;
    const entity = world.spawn(
      kind.part(point),
      weight === undefined ? [] : Member({ weight }),
      radius === undefined ? [] : Seeker({ radius }),
      TAGS.filter(() => random() < 0.2),
    );
    const stored = world.get(entity, kind.position);
    return { entity, weight, radius, point: stored.position ?? stored };
  });
  const radius = pick(random, [0.5, 2, 30]);
  const isFinitePoint = (point) => axes.every((axis) => Number.isFinite(point[axis]));
  const found = rows.filter((row) => row.weight !== undefined && isFinitePoint(row.point));

  function squareOf(from, to, round) {
    return axes.reduce((square, axis) => {
      let along = round(to[axis] - from[axis]);
      const period = wrap[axis];
      if (period) {
        const turns = roundToEven(round(along * round(1 / period)));
        along = round(along - round(turns * period));
      }
      return round(square + round(along * along));
    }, 0);
  }

  return {
    world,
    axes,
    wrap,
    rows,
    members: found,
    index: world.spatial({ position: kind.position, each: { member: Member }, radius, wrap }),
    label: `${shape}, ${rows.length} points, radius ${radius}, wrap ${JSON.stringify(wrap)}`,
    /** The members in reach, nearest first and then by slot. `round` follows each operation. */
    within(point, reach, round = Number) {
      return (isFinitePoint(point) ? found : [])
        .map((row) => ({ row, square: squareOf(point, row.point, round) }))
        .filter(({ square }) => square <= round(reach * reach))
        .sort((left, right) => left.square - right.square || 0);
    },
  };
}

function roundToEven(number) {
  const rounded = Math.round(number);
  return Math.abs(number % 1) === 0.5 && rounded % 2 !== 0 ? rounded - 1 : rounded;
}

/** A world of each shape, open and periodic. Each is disposed when the next is asked for. */
export function* layoutsOf(kind, random) {
  for (const shape of Object.keys(SHAPES)) {
    for (const isPeriodic of [false, true]) {
      const layout = makeLayout(kind, shape, isPeriodic, random);
      yield layout;
      layout.world.dispose();
    }
  }
}
