// Random programs over links, against a model of plain Maps, on the build that checks invariants.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { createWorld, relation, t } from '../../../build/debug/index.js';

const RULES = [
  { exclusive: true, onTargetDespawn: 'remove' },
  { exclusive: false, onTargetDespawn: 'remove' },
  { exclusive: true, onTargetDespawn: 'despawn' },
  { exclusive: false, onTargetDespawn: 'despawn' },
];
const RELATIONS = RULES.map((rule, at) => relation(`R${at}`, t.u8, rule));

/** Each live entity's parent, and its links as one Map from target to value for each relation. */
class Model {
  entities = new Map();

  spawn(entity) {
    this.entities.set(entity, { parent: undefined, links: RULES.map(() => new Map()) });
  }

  link(source, kind, target, value) {
    const links = this.entities.get(source).links[kind];
    if (RULES[kind].exclusive) links.clear();
    links.set(target, value);
  }

  despawn(target) {
    if (!this.entities.delete(target)) return;
    for (const [source, { parent, links }] of [...this.entities]) {
      const dooms = links.map((held, kind) => held.delete(target) && kind >= 2);
      if (parent === target || dooms.includes(true)) this.despawn(source);
    }
  }

  isAbove(entity, other) {
    return other !== undefined && (entity === other || this.isAbove(entity, this.parentOf(other)));
  }

  parentOf(entity) {
    return this.entities.get(entity).parent;
  }
}

class Rig {
  world = createWorld({ components: RELATIONS });
  model = new Model();
  kept = undefined;

  pick(number) {
    const all = [...this.model.entities.keys()];
    return all[number % all.length];
  }

  compare() {
    const { world, model } = this;
    const all = world.entities();
    assert.deepEqual(new Set(all), new Set(model.entities.keys()));
    for (const [entity, { links }] of model.entities) {
      RELATIONS.forEach((Relation, kind) => {
        const expected = Array.from(links[kind], ([target, value]) => ({ target, value }));
        assert.deepEqual([world.get(entity, Relation) ?? []].flat(), expected);
        assert.equal(world.has(entity, Relation), expected.length > 0);
        assert.deepEqual(
          world.sourcesOf(entity, Relation),
          all.filter((source) => model.entities.get(source).links[kind].has(entity)),
        );
      });
    }
  }
}

/** Gives the parts for some links, and makes them in the model once their source is known. */
function plan(rig, links) {
  const chosen = links.map(({ kind, to, value }) => [kind, rig.pick(to), value]);
  return {
    parts: chosen.map(([kind, target, value]) => RELATIONS[kind](target, value)),
    apply: (source) => chosen.forEach((link) => rig.model.link(source, ...link)),
  };
}

const OPERATIONS = {
  spawn(rig, { links }) {
    const { parts, apply } = plan(rig, links);
    const source = rig.world.spawn(parts);
    rig.model.spawn(source);
    apply(source);
  },
  add(rig, { from, links }) {
    const { parts, apply } = plan(rig, links);
    rig.world.add(rig.pick(from), ...parts);
    apply(rig.pick(from));
  },
  buffer(rig, { from, links }) {
    const { parts, apply } = plan(rig, links);
    rig.world.defer((commands) => parts.forEach((part) => commands.add(rig.pick(from), part)));
    apply(rig.pick(from));
  },
  unlink(rig, { from, kind, to }) {
    const links = rig.model.entities.get(rig.pick(from)).links[kind];
    const target = [...links.keys()][to % 4] ?? rig.pick(to);
    assert.equal(rig.world.remove(rig.pick(from), RELATIONS[kind], target), links.delete(target));
  },
  unlinkAll(rig, { from, kind }) {
    rig.model.entities.get(rig.pick(from)).links[kind].clear();
    rig.world.remove(rig.pick(from), RELATIONS[kind]);
  },
  set(rig, { from, kind, to }) {
    const link = { target: rig.pick(to), value: 1 };
    const components = { [`R${kind}`]: RULES[kind].exclusive ? link : [link] };
    rig.world.set([{ id: rig.pick(from), components }]);
    rig.model.entities.get(rig.pick(from)).links[kind] = new Map([[link.target, 1]]);
  },
  despawn(rig, { from }) {
    rig.world.despawn(rig.pick(from));
    rig.model.despawn(rig.pick(from));
  },
  setParent(rig, { from, to }) {
    const [child, parent] = [rig.pick(from), rig.pick(to)];
    if (rig.model.isAbove(child, parent)) return;
    rig.world.setParent(child, parent);
    rig.model.entities.get(child).parent = parent;
  },
  freeze(rig, { body }) {
    rig.world.freeze();
    for (const operation of body) perform(rig, operation);
    rig.world.unfreeze();
  },
  despawnHolders(rig, { kind }) {
    rig.world.view(RELATIONS[kind]).despawn();
    const holders = [...rig.model.entities].filter(([, { links }]) => links[kind].size > 0);
    for (const [holder] of holders) rig.model.despawn(holder);
  },
  keep(rig) {
    const { world, model } = rig;
    const entities = structuredClone(model.entities);
    rig.kept = { snapshot: world.snapshot(), checksum: world.checksum(), entities };
  },
  restore({ world, model, kept }) {
    if (!kept) return;
    world.restore(kept.snapshot);
    model.entities = structuredClone(kept.entities);
    assert.equal(world.checksum(), kept.checksum);
  },
  trim: ({ world }) => world.trim(),
};

function perform(rig, operation) {
  while (rig.model.entities.size < 3) rig.model.spawn(rig.world.spawn());
  OPERATIONS[operation.name](rig, operation);
}

const pick = fc.nat(100);
const kind = fc.constantFrom(0, 0, 1, 1, 1, 2, 3);
const links = fc.array(fc.record({ kind, to: pick, value: fc.nat(3) }), { maxLength: 3 });
const among = (names, fields) =>
  fc.record({ name: fc.constantFrom(...names), from: pick, to: pick, kind, links, ...fields });
const ANYWHERE = 'spawn spawn add add add buffer unlink unlinkAll set despawn setParent'.split(' ');
const BETWEEN_WALKS = 'freeze freeze freeze despawnHolders keep restore trim'.split(' ');
const body = fc.array(among(ANYWHERE), { maxLength: 10, size: 'max' });
const program = fc.array(among([...ANYWHERE, ...BETWEEN_WALKS], { body }), {
  minLength: 20,
  maxLength: 60,
});
const settings = { seed: 13, numRuns: Number(process.env.STOA_RUNS ?? 100) };

test('links follow the model, and never dangle', () => {
  const property = fc.property(program, (operations) => {
    const rig = new Rig();
    for (const operation of operations) {
      perform(rig, operation);
      rig.compare();
    }
    rig.world.dispose();
  });
  fc.assert(property, settings);
});

test('a world that was restored goes on exactly as one that was not', () => {
  const property = fc.property(program, program, (before, after) => {
    const rig = new Rig();
    const play = (operations) => {
      for (const operation of operations) {
        if (!['keep', 'restore'].includes(operation.name)) perform(rig, operation);
      }
      return [rig.world.checksum(), [...rig.world.view()], rig.world.spawnBatch(20)];
    };
    play(before);
    OPERATIONS.keep(rig);
    const straight = play(after);
    OPERATIONS.restore(rig);
    assert.deepEqual(play(after), straight);
    rig.world.dispose();
  });
  fc.assert(property, { ...settings, numRuns: settings.numRuns / 2 });
});
