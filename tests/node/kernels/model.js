// What a run does, in plain JavaScript: it runs the model of a script on the calls of a world.
import { runInThisContext } from 'node:vm';
import { NONE } from 'stoa-ecs';
import { ARITHMETIC, BITS, CONVERT } from './rules.js';
import { blend, Body, Extra, Flag, Note } from './scripts.js';

const OPERATORS = { ...ARITHMETIC, ...BITS, '': (_, value) => value };
const BODY_TYPES = { small: 'i8', single: 'f32', wide: 'f64', to: 'f64', bytes: 'u8' };
const NOTHING = { ...Body().value, b: 0 };

function typeOf(held, field) {
  if (held === Body) return BODY_TYPES[field] ?? 'i32';
  return field === 'cells' ? 'i16' : 'i32';
}

/** An array in which an index out of range reads `blank`. */
function lenient(array, blank) {
  return new Proxy(array, { get: (target, key) => target[key] ?? blank });
}

function view(reference) {
  const value = reference?.value ?? NOTHING;
  const get = (_, field) => {
    if (!Array.isArray(value[field])) return value[field];
    return lenient(value[field], field === 'pairs' ? { x: 0, y: 0 } : 0);
  };
  return new Proxy(value, { get });
}

/** The values of a world's entities, and those of its resource under `undefined`. */
function copyValues(world) {
  const copies = new Map([[undefined, { Extra: world.resource(Extra) }]]);
  for (const entity of world.entities()) {
    copies.set(entity, { Body: world.get(entity, Body), Extra: world.get(entity, Extra) });
  }
  return structuredClone(copies);
}

class Run {
  writes = [];
  changes = [];
  results = { sum: 0, least: Infinity, most: -Infinity };
  chosen = { found: [], least: [], most: [] };

  constructor(world, isSerial) {
    Object.assign(this, { world, isSerial, now: copyValues(world) });
    this.seen = isSerial ? this.now : copyValues(world);
    this.living = new Set(world.entities());
  }

  refer(values, entity, held, isOwn) {
    const value = values.get(entity)?.[held.name];
    return value && { value, entity, held, waits: !isOwn && !this.isSerial };
  }

  /** As in JavaScript, a compound assignment that does not wait reads before its right side. */
  writer(reference, field, index) {
    if (!reference) return () => {};
    const value = this.now.get(reference.entity)[reference.held.name];
    const [holder, key] = index === undefined ? [value, field] : [value[field], index];
    const before = holder[key];
    const convert = CONVERT[typeOf(reference.held, field)];
    return (operator, operand) => {
      const apply = (held) => (holder[key] = convert(OPERATORS[operator](held, operand)));
      if (before === undefined) return;
      if (reference.waits) this.writes.push(() => apply(holder[key]));
      else apply(before);
    };
  }

  bury(entity) {
    if (!this.living.delete(entity)) return;
    for (const child of this.world.childrenOf(entity)) this.bury(child);
  }

  despawn(entity) {
    const change = () => this.world.alive(entity) && this.world.despawn(entity);
    if (this.isSerial) {
      this.bury(entity);
      change();
    } else {
      this.changes.push(change);
    }
  }

  compete(name, sign, entity, number) {
    if (sign * number < sign * this.results[name]) {
      this.results[name] = number;
      this.chosen[name] = [entity];
    }
  }

  namesFor(self) {
    const { world, living, changes, chosen } = this;
    const edit = (verb) => (first, second) => {
      const [entity, part] = second ? [first, second] : [self, first];
      changes.push(() => world.alive(entity) && world[verb](entity, part));
    };
    return {
      ...{ self, NONE, Body, Extra, Note, Flag, blend, view },
      n: this.refer(this.now, self, Body, true),
      extra: this.refer(this.now, self, Extra, true),
      writer: this.writer.bind(this),
      at: (entity, held) => (living.has(entity) ? this.refer(this.seen, entity, held) : undefined),
      resource: (held) => this.refer(this.seen, undefined, held),
      alive: (entity) => living.has(entity),
      has: (entity, held) => living.has(entity) && this.holders.get(held).has(entity),
      parentOf: (entity) => (living.has(entity) && this.parents.get(entity)) || NONE,
      spawn: (...parts) => changes.push(() => world.spawn(...parts)),
      emit: (part) => changes.push(() => world.emit(part)),
      add: edit('add'),
      remove: edit('remove'),
      despawn: (entity = self) => this.despawn(entity),
      sum: (_, number) => (this.results.sum += number),
      least: (name, number) => this.compete(name, 1, self, number),
      most: (name, number) => this.compete(name, -1, self, number),
      collect: () => chosen.found.includes(self) || chosen.found.push(self),
    };
  }

  store() {
    for (const [entity, values] of this.now) {
      for (const held of [Body, Extra].filter(({ name }) => values[name])) {
        if (entity === undefined) this.world.setResource(held(values[held.name]));
        else if (this.living.has(entity)) this.world.patch(entity, held, values[held.name]);
      }
    }
  }
}

/** Runs the `model` of a script, and gives its results and the entities that they chose. */
export function runModel(world, model, params, isSerial) {
  const run = new Run(world, isSerial);
  run.holders = new Map([Flag, Extra].map((held) => [held, new Set(world.view(held))]));
  run.parents = new Map(world.entities().map((entity) => [entity, world.parentOf(entity)]));
  const code = runInThisContext(model);
  const walk = Array.from(world.view(Body));
  world.freeze();
  for (const entity of walk) {
    if (run.living.has(entity)) code({ ...run.namesFor(entity), ...params });
  }
  for (const write of run.writes) write();
  run.store();
  for (const change of run.changes) change();
  world.unfreeze();
  return { results: run.results, chosen: run.chosen };
}
