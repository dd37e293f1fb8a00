// Each operation, done to the model first and then to the world. That order lets a subscription,
// which runs before the world's call returns, find its notice waiting in the model.
import assert from 'node:assert/strict';
import { dataOf, DEFAULTS, EVERYTHING } from './model.js';
import { VIEWS } from './programs.js';
import { COMPONENTS, STOP } from './rig.js';

const THROWN = new Error('thrown on purpose');

const isDead = (entity) => !entity.alive && !entity.dying;

function bind(entities, handles) {
  entities.forEach((entity, at) => {
    assert.equal((entity.handle ??= handles[at]), handles[at]);
  });
}

/** Runs `work` on a picked entity, or expects `call` to refuse it if it is dead. */
function withEntity(rig, pick, call, work) {
  const entity = rig.pick(pick);
  if (!entity) return;
  if (isDead(entity)) rig.expectError('ECS_DEAD_ENTITY', () => call(entity.handle));
  else work(entity, () => call(entity.handle));
}

function writeX(rig, pick, x, call) {
  withEntity(rig, pick, call, (entity, run) => {
    const { model } = rig;
    if (entity.alive && entity.held?.has('A')) {
      model.write(entity, { name: 'A', value: { ...entity.held.get('A'), x } });
    } else if (entity.alive && model.willHold(entity, 'A')) {
      const { value = DEFAULTS.A } = entity.pending.get('A');
      model.edit(entity, [{ name: 'A', value: { ...value, x } }]);
    } else if (entity.alive) {
      rig.expectError('ECS_MISSING', run);
      return;
    }
    run();
  });
}

function visit(rig, entity, view, { body, x, text }, write) {
  const has = (name) => dataOf(view).includes(name) && entity.held.has(name);
  // The writes come between operations, so that the memory may grow on either side of them.
  for (const operation of body.slice(1)) perform(rig, operation);
  if (x !== null && has('A')) {
    rig.model.writeInPlace(entity, 'A', { ...entity.held.get('A'), x });
    write('A', 'x', x);
  }
  if (text !== null && has('S')) {
    rig.model.writeInPlace(entity, 'S', text);
    write('S', 'value', text);
  }
  for (const operation of body.slice(0, 1)) perform(rig, operation);
  rig.compareEntity(entity);
}

function walk(rig, { view: index, chunks, visits, end }) {
  const { model } = rig;
  const view = VIEWS[index];
  const expected = rig.inWalkOrder(view).slice(0, end === 'finish' ? undefined : 2);
  const names = dataOf(view);
  let visited = 0;
  const next = (handle, write) => {
    const entity = expected[visited];
    rig.guard(() => {
      assert.equal(handle, entity?.handle);
      if (visited < 2 * visits.length) visit(rig, entity, view, visits[visited >> 1], write);
    });
    if (++visited < expected.length) return undefined;
    model.end('walks');
    if (end === 'throw') throw THROWN;
    return end === 'stop' ? STOP : undefined;
  };
  if (expected.length > 0) model.walks++;
  try {
    if (chunks) {
      rig.view(view).chunks((chunk, ...columns) => {
        for (let row = 0; row < chunk.count; row++) {
          const write = (name, field, value) => (columns[names.indexOf(name)][field][row] = value);
          if (next(chunk.entities[row], write) === STOP) return STOP;
        }
      });
    } else {
      rig.view(view).each((handle, ...cursors) => {
        return next(handle, (name, field, value) => (cursors[names.indexOf(name)][field] = value));
      });
    }
  } catch (error) {
    if (error !== THROWN) throw error;
  }
  assert.equal(visited, expected.length);
}

function defer(rig, { commands, fail }) {
  const { world, model } = rig;
  // Subscriptions would run between the commands, which the model cannot follow from outside.
  if (model.subscriptions.length > 0 && !model.queueing) return;
  const effects = [];
  let refused = false;
  const record = (buffer) => {
    for (const { kind, pick = 0, parts, name, value } of commands) {
      const entity = kind === 'spawn' ? model.reserve() : rig.pick(pick);
      if (kind === 'spawn') {
        entity.handle = buffer.spawn(rig.parts(parts));
        effects.push(() => model.spawn(parts, entity));
      } else if (kind === 'setResource') {
        buffer.setResource(COMPONENTS.S(value));
        effects.push(() => (rig.resource = value));
      } else if (entity && kind === 'add') {
        buffer.add(entity.handle, rig.parts(parts));
        effects.push(() => (isDead(entity) ? (refused = true) : model.edit(entity, parts)));
      } else if (entity && kind === 'remove') {
        buffer.remove(entity.handle, name);
        effects.push(() => model.edit(entity, [{ name, value: null }]));
      } else if (entity) {
        buffer.despawn(entity.handle);
        effects.push(() => model.despawn(entity));
      }
    }
    if (fail) throw THROWN;
    for (const effect of effects) effect();
  };
  let thrown;
  try {
    world.defer(record);
  } catch (error) {
    thrown = error === THROWN ? 'on purpose' : error.code;
  }
  assert.equal(thrown, fail ? 'on purpose' : refused ? 'ECS_DEAD_ENTITY' : undefined);
}

function set(rig, { writes }) {
  const { world, model } = rig;
  const known = writes.filter(({ id }) => typeof id === 'string' || rig.pick(id));
  const targets = known.map(({ id }) => (typeof id === 'string' ? undefined : rig.pick(id)));
  const given = known.map(({ id, parts }, at) => ({
    id: targets[at]?.handle ?? id,
    components: Object.fromEntries(parts.map(({ name, value }) => [name, value])),
  }));
  if (targets.some((entity) => entity && isDead(entity))) {
    rig.expectError('ECS_DEAD_ENTITY', () => world.set(given));
    return;
  }
  const created = [];
  known.forEach(({ id, parts }, at) => {
    const entity = targets[at] ?? model.entities.find(({ alive, key }) => alive && key === id);
    const isHeld = ({ name }) => entity.held?.has(name);
    if (entity) {
      model.edit(
        entity,
        parts.map((part) => ({ ...part, quiet: isHeld(part) })),
      );
    } else {
      const values = parts.filter(({ value }) => value !== null);
      created.push(Object.assign(model.spawn(values), { key: id }));
    }
  });
  world.set(given);
  for (const entity of created) entity.handle ??= world.entityOf(entity.key);
}

function subscribe(rig, { view: index, on, reactions }) {
  const { model } = rig;
  const subscription = { view: VIEWS[index], on };
  const left = [...reactions];
  const listener = (handle, ...values) =>
    rig.guard(() => {
      const notice = model.notices.shift();
      assert.equal(notice?.subscription, subscription);
      bind([notice.entity], [handle]);
      assert.deepEqual(values, notice.values);
      if (left.length > 0 && !rig.hasUnknownHandles) perform(rig, left.pop());
    });
  const view = rig.view(subscription.view);
  const call = ['spawn', 'add'].includes(on[0]) ? 'onEnter' : 'onExit';
  subscription.stop = view[call](listener, { reasons: on });
  model.subscriptions.push(subscription);
}

function stream(rig, { name, every }) {
  const backlog = { name, writes: [] };
  const number = rig.model.backlogs.push(backlog);
  rig.watched.add(name);
  // A walk's writes are logged table by table, so only each entity's own order is compared.
  const byEntity = (writes) => writes.toSorted((left, right) => left[0] - right[0]);
  rig.world.system({
    name: `reader ${number}`,
    streams: [name],
    runIf: (world) => world.tick % every === 0,
    run({ since }) {
      const writes = since(name);
      assert.ok(writes.every(({ rev }, at) => at === 0 || rev > writes[at - 1].rev));
      assert.deepEqual(
        byEntity(writes.map(({ handle, value }) => [handle, value])),
        byEntity(backlog.writes.splice(0).map(({ entity, value }) => [entity.handle, value])),
      );
    },
  });
}

function emit(rig, value, list) {
  for (const unread of [list, ...rig.model.inboxes]) unread.push(value);
  rig.world.emit(COMPONENTS.S(value));
}

function receive(rig, { stage, every, echo }) {
  const inbox = [];
  rig.world.system({
    name: `receiver ${rig.model.inboxes.push(inbox)}`,
    stage,
    receives: ['S'],
    runIf: (world) => world.tick % every === 0,
    run(context) {
      const expected = inbox.splice(0);
      if (echo !== null) emit(rig, echo, rig.events.current);
      assert.deepEqual(context.receive('S'), expected);
    },
  });
}

function editView(rig, view, parts, call) {
  for (const entity of rig.inWalkOrder(VIEWS[view])) rig.model.edit(entity, parts);
  call(rig.view(VIEWS[view]));
}

const OPERATIONS = {
  walk,
  defer,
  set,
  subscribe,
  stream,
  receive,
  spawn(rig, { parts }) {
    bind([rig.model.spawn(parts)], [rig.world.spawn(...rig.parts(parts))]);
  },
  spawnBatch(rig, { count, parts }) {
    const entities = Array.from({ length: count }, () => rig.model.spawn(parts));
    bind(entities, rig.world.spawnBatch(count, rig.parts(parts)));
  },
  spawnFilled(rig, { rows }) {
    const entities = rows.map(({ x, text }) =>
      rig.model.spawn([
        { name: 'A', value: { x, y: 0 } },
        { name: 'S', value: text },
      ]),
    );
    rig.world.spawnBatch(rows.length, 'A', 'S', (chunk, a, s) => {
      bind(entities, chunk.entities);
      rows.forEach(({ x, text }, row) => ([a.x[row], s.value[row]] = [x, text]));
    });
  },
  spawnBundles(rig, { bundles }) {
    const entities = bundles.map((parts) => rig.model.spawn(parts));
    bind(entities, rig.world.spawnBatch(bundles.map((parts) => rig.parts(parts))));
  },
  despawn(rig, { pick }) {
    const entity = rig.pick(pick);
    if (!entity) return;
    const wasAlive = entity.alive;
    rig.model.despawn(entity);
    assert.equal(rig.world.despawn(entity.handle), wasAlive);
  },
  despawnMany(rig, { picks }) {
    const entities = picks.flatMap((pick) => rig.pick(pick) ?? []);
    const wereAlive = new Set(entities.filter(({ alive }) => alive)).size;
    for (const entity of entities) rig.model.despawn(entity);
    assert.equal(rig.world.despawn(entities.map(({ handle }) => handle)), wereAlive);
  },
  add(rig, { pick, parts }) {
    const call = (handle) => rig.world.add(handle, rig.parts(parts));
    withEntity(rig, pick, call, (entity, run) => {
      rig.model.edit(entity, parts);
      run();
    });
  },
  remove(rig, { pick, name }) {
    const call = (handle) => rig.world.remove(handle, name);
    withEntity(rig, pick, call, (entity, run) => {
      const wasHeld = entity.alive && rig.model.willHold(entity, name);
      rig.model.edit(entity, [{ name, value: null }]);
      assert.equal(run(), wasHeld);
    });
  },
  patch(rig, { pick, x }) {
    writeX(rig, pick, x, (handle) => rig.world.patch(handle, 'A', { x }));
  },
  field(rig, { pick, x }) {
    writeX(rig, pick, x, (handle) => rig.world.field('A', 'x').set(handle, x));
  },
  setParent(rig, { pick, parent: other }) {
    const child = rig.pick(pick);
    const parent = other === null ? undefined : rig.pick(other);
    if (!child?.alive || parent?.alive === false) return;
    const call = () => rig.world.setParent(child.handle, parent?.handle ?? 0);
    if (rig.model.setParent(child, parent)) call();
    else rig.expectError('ECS_CYCLE', call);
  },
  viewAdd(rig, { view, parts }) {
    editView(rig, view, parts, (real) => real.add(rig.parts(parts)));
  },
  viewRemove(rig, { view, name }) {
    editView(rig, view, [{ name, value: null }], (real) => real.remove(name));
  },
  viewDespawn(rig, { view }) {
    for (const entity of rig.inWalkOrder(VIEWS[view])) rig.model.despawn(entity);
    rig.view(VIEWS[view]).despawn();
  },
  freeze(rig, { body }) {
    rig.model.freezes++;
    rig.world.freeze();
    for (const operation of body) perform(rig, operation);
    rig.model.end('freezes');
    rig.world.unfreeze();
  },
  setResource(rig, { value }) {
    rig.resource = value;
    rig.world.setResource(COMPONENTS.S(value));
  },
  emit(rig, { value }) {
    emit(rig, value, rig.events.waiting);
  },
  step(rig, { dt }) {
    rig.time += dt;
    rig.events = { current: rig.events.waiting, waiting: [] };
    rig.world.step(dt);
  },
  kernel(rig, { x }) {
    rig.model.walks++;
    for (const entity of rig.model.placed({ all: ['A'] })) {
      rig.model.writeInPlace(entity, 'A', { ...entity.held.get('A'), x });
    }
    rig.model.end('walks');
    rig.world.kernel({ each: { a: COMPONENTS.A }, code: `a.x = ${x};` }).run();
  },
  follow(rig, { view: index }) {
    const view = VIEWS[index];
    rig.readers.push({ view, reader: rig.view(view).changes(), copy: rig.copyOf(view) });
    for (const name of dataOf(view)) rig.watched.add(name);
  },
  readChanges(rig, { pick }) {
    if (rig.readers.length > 0) rig.compareChanges(rig.readers[pick % rig.readers.length]);
  },
  unsubscribe({ model }, { pick }) {
    model.subscriptions.splice(pick % model.subscriptions.length, 1)[0]?.stop();
  },
  inspect(rig, { pick }) {
    const entity = rig.pick(pick);
    if (entity) rig.compareEntity(entity);
  },
  // Looking up a long key needs a larger memory, a few times over.
  needMemory(rig) {
    if (rig.memoryWanted++ < 3) rig.world.alive('k'.repeat(150_000 * 2 ** rig.memoryWanted));
  },
  trim(rig) {
    rig.world.trim();
  },
  clear(rig, { reset }) {
    rig.model.clear(rig.inWalkOrder(EVERYTHING));
    if (reset) {
      rig.resource = undefined;
      rig.events = { current: [], waiting: [] };
      for (const backlog of rig.model.backlogs) backlog.writes = [];
      for (const inbox of rig.model.inboxes) inbox.length = 0;
      rig.time = 0;
    }
    rig.world[reset ? 'reset' : 'clear']();
  },
};

export function perform(rig, operation) {
  OPERATIONS[operation.kind](rig, operation);
}
