// The contract, written plainly over Maps. It shares no code and no data structure with the core.
import { isDeepStrictEqual } from 'node:util';

export const DEFAULTS = { A: { x: 0, y: 0 }, S: '', L: [], U: { n: 0 }, T: true, Disabled: true };

/** The view of every entity. */
export const EVERYTHING = { disabled: true };

/** A view is `{ all, none, any, exact, optional, disabled }`, each a list of names or a flag. */
export function matches(view, held) {
  if (!held) return false;
  const { all = [], none = [], any, exact, optional = [], disabled } = view;
  const isNamed = [...all, ...none, ...(any ?? []), ...optional].includes('Disabled');
  const isSpare = disabled && held.has('Disabled') && !all.includes('Disabled');
  return (
    (disabled || isNamed || !held.has('Disabled')) &&
    all.every((name) => held.has(name)) &&
    !none.some((name) => held.has(name)) &&
    (!any || any.some((name) => held.has(name))) &&
    (!exact || held.size === all.length + (isSpare ? 1 : 0))
  );
}

/** The names of a view's data terms. */
export function dataOf({ all = [], optional = [] }) {
  return [...all, ...optional].filter((name) => DEFAULTS[name] !== true);
}

export class Model {
  /** Every entity ever made. `held` is its committed components, or undefined if it has none yet. */
  entities = [];
  subscriptions = [];
  /** The subscription calls that are due, in order. */
  notices = [];
  /** Each stream reader's unread writes. */
  backlogs = [];
  /** Each receiving system's unread events. */
  inboxes = [];
  walks = 0;
  freezes = 0;
  queue = [];

  get queueing() {
    return this.walks + this.freezes > 0;
  }

  placed(view = EVERYTHING) {
    return this.entities.filter(({ held }) => matches(view, held));
  }

  reserve() {
    const entity = {
      alive: false,
      children: [],
      pending: new Map(),
      unsettled: new Map(),
      stamps: new Map(),
    };
    this.entities.push(entity);
    return entity;
  }

  spawn(parts, entity = this.reserve()) {
    entity.alive = true;
    if (this.queueing && parts.length === 0) this.queue.push(() => this.#commit(entity, []));
    else this.edit(entity, parts);
    return entity;
  }

  /** Parts are `{ name, value }`: undefined for a bare part, null for a removal. */
  edit(entity, parts) {
    if (!entity.alive) return;
    if (!this.queueing) {
      this.#commit(entity, parts);
      return;
    }
    const queued = [];
    for (const part of parts) {
      const { name, value } = part;
      const willHold = this.willHold(entity, name);
      if (value === null ? !willHold : willHold && value === undefined) continue;
      if (value !== null && entity.held?.has(name)) {
        if (!willHold) entity.pending.get(name).cancelled = true;
        entity.pending.delete(name);
        if (value !== undefined) this.write(entity, part);
      } else {
        queued.push({ ...part });
        entity.pending.set(name, queued.at(-1));
      }
    }
    if (queued.length === 0) return;
    this.queue.push(() => {
      this.#commit(
        entity,
        queued.filter((part) => !part.cancelled),
      );
    });
  }

  willHold(entity, name) {
    const latest = entity.pending.get(name);
    return latest ? latest.value !== null : Boolean(entity.held?.has(name));
  }

  #commit(entity, parts, reason = 'remove') {
    const before = entity.held;
    const after = parts && new Map(before);
    for (const { name, value } of parts ?? []) {
      if (value === null) after.delete(name);
      else if (!after.has(name)) after.set(name, undefined);
    }
    const entry = before ? 'add' : 'spawn';
    for (const subscription of this.subscriptions) {
      const { view, on } = subscription;
      const entered = matches(view, after);
      if (matches(view, before) === entered || !on.includes(entered ? entry : reason)) continue;
      const values = entered ? [] : dataOf(view).map((name) => before.get(name));
      this.notices.push({ subscription, entity, values });
    }
    entity.held = after;
    for (const part of parts ?? []) {
      if (part.value === null) continue;
      if (part.value !== undefined) this.write(entity, part);
      else if (!before?.has(part.name)) this.write(entity, { ...part, value: DEFAULTS[part.name] });
    }
  }

  /** A write through a call. `quiet` is `set`, whose equal values leave the stamp alone. */
  write(entity, { name, value, quiet }) {
    const settled = entity.unsettled.get(name) ?? entity.held.get(name);
    const same = [settled, entity.held.get(name)].every((old) => isDeepStrictEqual(old, value));
    if (!(quiet && same)) entity.stamps.set(name, {});
    entity.held.set(name, value);
    entity.unsettled.delete(name);
    for (const backlog of this.backlogs) {
      if (backlog.name === name) backlog.writes.push({ entity, value });
    }
  }

  /** A write through a cursor or a column, which counts when the walk ends. */
  writeInPlace(entity, name, value) {
    if (!entity.unsettled.has(name)) entity.unsettled.set(name, entity.held.get(name));
    entity.held.set(name, value);
  }

  despawn(entity, reason = 'despawn') {
    if (!entity.alive) return;
    const doom = (member) => {
      member.alive = false;
      member.dying = true;
      member.children.forEach(doom);
    };
    const remove = (member) => {
      [...member.children].forEach(remove);
      this.#commit(member, undefined, reason);
      this.#detach(member);
      member.key = undefined;
      member.dying = false;
    };
    doom(entity);
    if (this.queueing) this.queue.push(() => remove(entity));
    else remove(entity);
  }

  #detach(child) {
    child.parent?.children.splice(child.parent.children.indexOf(child), 1);
    child.parent = undefined;
  }

  /** Returns false for a cycle. */
  setParent(child, parent) {
    for (let above = parent; above; above = above.parent) {
      if (above === child) return false;
    }
    this.#detach(child);
    child.parent = parent;
    parent?.children.push(child);
    return true;
  }

  /** `order` is every entity, in walk order. */
  clear(order) {
    for (const entity of order) this.#detach(entity);
    for (const entity of order) this.despawn(entity, 'clear');
  }

  /** Ends a walk or a freeze: `kind` is the name of its counter. */
  end(kind) {
    this[kind]--;
    for (const entity of this.walks === 0 ? this.entities : []) {
      for (const [name, old] of [...entity.unsettled]) {
        const value = entity.held.get(name);
        if (!isDeepStrictEqual(old, value)) this.write(entity, { name, value });
      }
      entity.unsettled.clear();
    }
    if (this.queueing) return;
    for (const entity of this.entities) entity.pending.clear();
    for (const apply of this.queue.splice(0)) apply();
  }
}
