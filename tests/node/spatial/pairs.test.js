// Every search finds what comparing every pair finds.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { NONE, read } from 'stoa-ecs';
import { sorted } from '../support.js';
import { KINDS, layoutsOf, Member, pick, seeded, Seeker } from './layouts.js';

const MODES = {
  compiled: {},
  interpreted: { interpret: true },
  sequential: { order: 'sequential' },
};

function checkQueries({ index, rows, within, label }) {
  for (const { point, radius = 3 } of rows) {
    const expected = within(point, radius).map(({ row }) => row.entity);
    assert.deepEqual(sorted(index.within(point, radius)), sorted(expected), label);
    assert.equal(index.nearest(point, radius), expected[0], label);
    const beside = { ...point, x: point.x + 1 };
    assert.equal(index.nearest(beside), within(beside, Infinity)[0]?.row.entity, label);
  }
}

function checkBoxes({ index, axes, wrap, members, label }, random) {
  for (const { point } of members.slice(0, 30)) {
    const corner = (reaches) =>
      Object.fromEntries(axes.map((axis) => [axis, point[axis] + pick(random, reaches)]));
    const min = corner([0, -2, -7, -Infinity]);
    const max = corner([0, 2, 7, 50, Infinity, -1]);
    const isInside = (number, axis) => {
      const period = wrap[axis];
      if (!period) return number >= min[axis] && number <= max[axis];
      const size = max[axis] - min[axis];
      return size >= period || (((number - min[axis]) % period) + period) % period <= size;
    };
    // So far out, a period is lost in the rounding.
    const isExact = (other) => axes.every((axis) => !wrap[axis] || Math.abs(other[axis]) < 1e15);
    if (!members.every((row) => isExact(row.point))) return;
    const expected = members.filter((row) => axes.every((axis) => isInside(row.point[axis], axis)));
    assert.deepEqual(
      sorted(index.inBox(min, max)),
      expected.map((row) => row.entity),
      label,
    );
  }
}

function expectedOfKernel({ rows, within }, round) {
  const hits = new Map();
  const seekers = rows.filter((row) => row.radius !== undefined);
  const results = seekers.map(({ entity, point, radius }) => {
    const others = (reach) =>
      within(point, reach, round).filter(({ row }) => row.entity !== entity);
    const near = others(radius);
    const [nearest] = others(Infinity);
    for (const { row } of near) hits.set(row.entity, (hits.get(row.entity) ?? 0) + 1);
    const seeker = {
      radius,
      count: near.length,
      weights: near.reduce((total, { row }) => total + row.weight, 0),
      nearest: nearest?.row.entity ?? NONE,
      bounded: near[0]?.row.entity ?? NONE,
      distance: round(Math.sqrt(nearest?.square ?? 0)),
    };
    return { entity, seeker };
  });
  return { results, hits };
}

function checkKernels(layout, kind) {
  const { world, index, members, label } = layout;
  const { results, hits } = expectedOfKernel(layout, kind.isWide ? Number : Math.fround);
  const code = `
    for (const other of index.within(${kind.point}, s.radius)) {
      s.count++;
      s.weights += other.member.weight;
      other.member.hits++;
    }
    const nearest = index.nearest(${kind.point});
    s.nearest = nearest?.entity ?? NONE;
    s.distance = nearest?.distance ?? 0;
    s.bounded = index.nearest(${kind.point}, s.radius)?.entity ?? NONE;`;
  for (const [mode, options] of Object.entries(MODES)) {
    for (const { entity } of results) world.patch(entity, Seeker, { count: 0, weights: 0 });
    for (const { entity } of members) world.patch(entity, Member, { hits: 0 });
    const each = { p: read(kind.position), s: Seeker };
    world.kernel({ each, use: { index }, code, ...options }).run();
    for (const { entity, seeker } of results) {
      assert.deepEqual(world.get(entity, Seeker), seeker, `${mode}: ${label}`);
    }
    for (const { entity } of members) {
      assert.equal(world.get(entity, Member).hits, hits.get(entity) ?? 0, `${mode}: ${label}`);
    }
  }
}

Object.entries(KINDS).forEach(([name, kind], seed) => {
  test(`within and nearest agree with every pair, for ${name}`, () => {
    for (const layout of layoutsOf(kind, seeded(seed))) checkQueries(layout);
  });

  test(`inBox agrees with testing every member, for ${name}`, () => {
    const random = seeded(seed + 100);
    for (const layout of layoutsOf(kind, random)) checkBoxes(layout, random);
  });

  test(`searches in kernels agree with every pair, for ${name}`, () => {
    for (const layout of layoutsOf(kind, seeded(seed + 200))) checkKernels(layout, kind);
  });
});
