// A world and the model side by side, and the comparisons between them.
import assert from 'node:assert/strict';
import { isDeepStrictEqual } from 'node:util';
// This build checks the core's invariants after every change.
import * as stoa from '../../../build/debug/index.js';
import { dataOf, EVERYTHING, matches, Model } from './model.js';

const { component, t } = stoa;
export const COMPONENTS = {
  A: component('A', { x: t.i32, y: t.f32 }),
  S: component('S', t.string),
  L: component('L', t.list(t.u8)),
  U: component('U', { n: t.u16 }),
  T: component('T'),
  Disabled: stoa.Disabled,
};
export const { STOP } = stoa;

const ascending = (handles) => [...handles].sort((left, right) => left - right);

export class Rig {
  world = stoa.createWorld({ components: Object.values(COMPONENTS), fixedDt: 2 });
  model = new Model();
  readers = [];
  /** Components whose `meta` must be exact, and what it was when last looked at. */
  watched = new Set();
  seenMeta = new Map();
  resource = undefined;
  events = { current: [], waiting: [] };
  /** The sum of the steps' lengths. */
  time = 0;
  memoryWanted = 0;
  /** The first mismatch inside a callback, where the world would catch or defer a throw. */
  failure = undefined;

  guard(work) {
    try {
      work();
    } catch (error) {
      this.failure ??= error;
    }
  }

  view({ all = [], none = [], any, exact, optional = [], disabled }) {
    return this.world.view(
      ...all,
      ...optional.map((name) => stoa.optional(name)),
      ...none.map((name) => stoa.without(name)),
      ...(any ? [stoa.anyOf(...any)] : []),
      ...(exact ? [stoa.exactly()] : []),
      ...(disabled ? [stoa.includeDisabled()] : []),
    );
  }

  parts(parts) {
    return parts.map(({ name, value }) =>
      value === undefined ? COMPONENTS[name] : COMPONENTS[name](value),
    );
  }

  /** An entity whose handle is known: mostly one of the living, and now and then a dead one. */
  pick(number) {
    const known = this.model.entities.filter(({ handle }) => handle !== undefined);
    const pool = number % 8 === 0 ? known : known.filter(({ alive, held }) => alive || held);
    return pool[(number >> 3) % pool.length];
  }

  /** The model's entities of a view, in the order that the world walks them. */
  inWalkOrder(view) {
    const handles = [];
    // With no data terms this walk writes nothing, and unlike for…of it shows the dying too.
    this.view(EVERYTHING).each((handle) => void handles.push(handle));
    return handles
      .map((handle) => this.model.entities.find((entity) => entity.handle === handle))
      .filter(({ held }) => matches(view, held));
  }

  /** Whether a call that sets off subscriptions has yet to return the handles it made. */
  get hasUnknownHandles() {
    return this.model.entities.some(({ handle, alive }) => alive && handle === undefined);
  }

  expectError(code, call) {
    assert.throws(call, { code });
  }

  copyOf(view) {
    const valuesOf = ({ held }) => dataOf(view).map((name) => held.get(name));
    return new Map(this.model.placed(view).map((entity) => [entity.handle, valuesOf(entity)]));
  }

  compareChanges(follower) {
    const before = follower.copy;
    const now = (follower.copy = this.copyOf(follower.view));
    const differs = (handle) => !isDeepStrictEqual(before.get(handle), now.get(handle));
    const { added, changed, removed } = follower.reader.read();
    assert.deepEqual([added, changed, removed].map(ascending), [
      ascending([...now.keys()].filter((handle) => !before.has(handle))),
      ascending([...now.keys()].filter((handle) => before.has(handle) && differs(handle))),
      ascending([...before.keys()].filter((handle) => !now.has(handle))),
    ]);
  }

  compareEntity(entity) {
    const { world } = this;
    const { handle, alive, held } = entity;
    assert.equal(world.alive(handle), alive);
    for (const name of Object.keys(COMPONENTS)) {
      if (alive && !held) this.expectError('ECS_STATE', () => world.get(handle, name));
      else assert.deepEqual(world.get(handle, name), held?.get(name));
    }
    if (!alive) return;
    assert.equal(world.keyOf(handle), entity.key);
    assert.equal(world.parentOf(handle), entity.parent?.handle);
    assert.deepEqual(
      world.childrenOf(handle),
      entity.children.map((child) => child.handle),
    );
  }

  /** `meta` never misses a write, and for a watched component it moves for nothing else. */
  #compareMeta(entity, name, { rev }) {
    const stamp = entity.stamps.get(name);
    const key = `${entity.handle} ${name}`;
    const seen = this.seenMeta.get(key);
    if (seen && seen.stamp !== stamp) assert.ok(rev > seen.rev, `meta missed a write to ${name}`);
    else if (seen && this.watched.has(name)) assert.equal(rev, seen.rev);
    this.seenMeta.set(key, { stamp, rev });
  }

  /** Everything, between operations. */
  compareAll(views) {
    const { world, model } = this;
    if (this.failure) throw this.failure;
    assert.deepEqual(model.notices, [], 'subscriptions were not called');
    const rows = world.query({ components: [], optional: Object.keys(COMPONENTS) });
    const slots = rows.map((row) => row.entity % 2 ** 23);
    assert.deepEqual(slots, ascending(slots));
    assert.equal(rows.length, model.placed().length);
    assert.equal(world.size, rows.length);
    for (const entity of model.placed()) {
      const row = rows.find((candidate) => candidate.entity === entity.handle);
      assert.equal(row.id, entity.key ?? entity.handle);
      for (const name of Object.keys(COMPONENTS)) {
        assert.deepEqual(row[name], entity.held.get(name));
        if (entity.held.has(name)) this.#compareMeta(entity, name, row.meta[name]);
      }
    }
    for (const view of views) {
      assert.deepEqual(ascending(this.view(view)), ascending(this.copyOf(view).keys()));
    }
    const enabled = model.placed({ all: ['A'] }).map(({ handle }) => handle);
    const holders = world.query({ components: ['A'] });
    assert.deepEqual(ascending(holders.map((row) => row.entity)), ascending(enabled));
    assert.deepEqual(world.first('A'), holders[0]?.A);
    assert.equal(world.fixedTick, Math.floor(this.time / 2));
    assert.equal(world.resource('S'), this.resource);
    assert.deepEqual(world.events('S'), this.events.current);
  }
}
