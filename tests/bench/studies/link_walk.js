// Links split no tables, so a walk over their holders should cost what it does without them.

import { createDice, times } from '../harness/data.js';
import { expectEqual } from '../harness/expect.js';
import { SOURCES, TARGETS } from '../harness/links.js';

function walking(isLinked, makeStep) {
  return async () => {
    const { component, createWorld, having, relation, t } = await import('stoa-ecs');
    const Age = component('Age', t.i32);
    const Mark = isLinked ? relation('Mark', undefined, { exclusive: true }) : component('Mark');
    const world = createWorld();
    const targets = world.spawnBatch(TARGETS, Age);
    const between = createDice();
    const sources = times(SOURCES, (index) =>
      world.spawn(Age(index), isLinked ? Mark(targets[Math.floor(between(0, TARGETS))]) : Mark),
    );
    return {
      step: makeStep(world, Age, having(Mark)),
      check(steps) {
        sources.forEach((source, at) => expectEqual(world.get(source, Age), at + steps, 'an age'));
      },
    };
  };
}

function inChunks(world, Age, filter) {
  const view = world.view(Age, filter);
  const older = ({ count }, { value }) => {
    for (let row = 0; row < count; row++) value[row]++;
  };
  return () => view.chunks(older);
}

function inKernel(world, Age, filter) {
  const kernel = world.kernel({ each: { age: Age }, filter: [filter], code: 'age.value++;' });
  return () => kernel.run();
}

export default {
  summary: 'Walk 100,000 holders of links to 10,000 targets, and as many holders of a tag.',
  unit: 'time',
  against: { 'no links': (name) => name.replace('links', 'tag') },
  variants: {
    'chunks, tag': walking(false, inChunks),
    'chunks, links': walking(true, inChunks),
    'kernel, tag': walking(false, inKernel),
    'kernel, links': walking(true, inKernel),
  },
};
