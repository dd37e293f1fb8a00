// Random programs: trees of operations, with more inside walks, freezes and subscriptions.
import fc from 'fast-check';

export const VIEWS = [
  { all: ['A'] },
  { all: ['A', 'S'], none: ['T'] },
  { all: ['A'], disabled: true },
  { all: ['U'], optional: ['A'] },
  { all: ['S'], any: ['L', 'T'] },
  { all: ['A', 'T'], exact: true },
  { all: ['L'], optional: ['S'] },
  { none: ['U'] },
  { all: ['S', 'Disabled'] },
  { all: ['U'], exact: true, disabled: true },
];

// Few values, so that equal writes and writes that undo each other are common.
const small = fc.nat(2);
const text = fc.constantFrom('', 'a', 'é😀');
const VALUES = {
  A: fc.record({ x: small, y: small }, { noNullPrototype: true }),
  S: text,
  L: fc.array(small, { maxLength: 2 }),
  U: fc.record({ n: small }, { noNullPrototype: true }),
  T: fc.constant(true),
  Disabled: fc.constant(true),
};

const name = fc.constantFrom(...Object.keys(VALUES));
const pick = fc.nat(1000);
const view = fc.nat(VIEWS.length - 1);

function partsWith(other) {
  const part = name.chain((chosen) =>
    fc.record({ name: fc.constant(chosen), value: fc.option(VALUES[chosen], { nil: other }) }),
  );
  return fc.uniqueArray(part, { maxLength: 3, selector: (each) => each.name });
}

const parts = partsWith(undefined);
const write = fc.record({ id: fc.oneof(pick, fc.constantFrom('k', 'l')), parts: partsWith(null) });

function operation(kind, fields = {}, weight = 2) {
  return { arbitrary: fc.record({ kind: fc.constant(kind), ...fields }), weight };
}

const BUFFERED = [
  operation('spawn', { parts }, 6),
  operation('despawn', { pick }),
  operation('add', { pick, parts }, 5),
  operation('remove', { pick, name }, 4),
  operation('setResource', { value: text }, 1),
];

const ANYWHERE = [
  ...BUFFERED,
  operation('spawnBatch', { count: fc.nat(3), parts }),
  operation('spawnFilled', { rows: fc.array(fc.record({ x: small, text }), { maxLength: 3 }) }, 1),
  operation('despawnMany', { picks: fc.array(pick, { maxLength: 4 }) }, 1),
  operation('spawnBundles', { bundles: fc.array(parts, { maxLength: 3 }) }, 1),
  operation('patch', { pick, x: small }),
  operation('field', { pick, x: small }),
  operation('set', { writes: fc.array(write, { maxLength: 3 }) }, 4),
  operation('setParent', { pick, parent: fc.option(pick) }, 3),
  operation('viewAdd', { view, parts }, 1),
  operation('viewRemove', { view, name }, 1),
  operation('viewDespawn', { view }, 1),
  operation('defer', { commands: fc.array(fc.oneof(...BUFFERED)), fail: fc.boolean() }, 1),
  operation('emit', { value: text }),
  operation('readChanges', { pick }),
  operation('needMemory', {}, 1),
  operation('inspect', { pick }),
];

const { inner } = fc.letrec((tie) => {
  const body = fc.array(tie('inner'), { maxLength: 3 });
  const walk = {
    view,
    chunks: fc.boolean(),
    visits: fc.array(fc.record({ body, x: fc.option(small), text: fc.option(text) }), {
      minLength: 1,
      maxLength: 3,
    }),
    end: fc.constantFrom('finish', 'finish', 'stop', 'throw'),
  };
  return {
    inner: fc.oneof(
      { maxDepth: 3, depthSize: 'max' },
      ...ANYWHERE,
      operation('walk', walk, 8),
      operation('freeze', { body }),
    ),
  };
});

const outer = fc.oneof(
  { arbitrary: inner, weight: 30 },
  operation('step', { dt: fc.nat(5) }, 5),
  operation('kernel', { x: small }),
  operation('subscribe', {
    view,
    on: fc.constantFrom(
      ['spawn', 'add'],
      ['spawn'],
      ['add'],
      ['despawn', 'remove', 'clear'],
      ['despawn'],
      ['remove'],
    ),
    reactions: fc.array(inner, { maxLength: 3 }),
  }),
  operation('unsubscribe', { pick }, 1),
  operation('follow', { view }),
  operation('stream', { name: fc.constantFrom('A', 'S'), every: fc.integer({ min: 1, max: 3 }) }),
  operation('receive', {
    stage: fc.constantFrom('fixedUpdate', 'update', 'cleanup'),
    every: fc.integer({ min: 1, max: 3 }),
    echo: fc.option(text),
  }),
  operation('trim', {}, 1),
  operation('clear', { reset: fc.boolean() }, 1),
);

export const program = fc.array(outer, { minLength: 20, maxLength: 80, size: 'max' });
