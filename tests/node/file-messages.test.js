// Errors about files and definitions name their whole cause.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { component, createWorld, parsePrefab, parseScene, t } from 'stoa-ecs';
import { addStreamReader, fails, failsCleanly, Position } from './support.js';

test('a parse error names a character that cannot be seen by its code', () => {
  for (const code of ['007F', '00A0', '200B', '2028', '3000', 'FEFF', 'E0001']) {
    const character = String.fromCodePoint(parseInt(code, 16));
    for (const parse of [parseScene, parsePrefab, (text) => createWorld().load(text)]) {
      const error = fails('ECS_PARSE', () => parse(`{"version":${character}1}`), /column 12/);
      assert.ok(error.message.endsWith(`the invisible character U+${code}.`), error.message);
    }
  }
  fails('ECS_PARSE', () => parseScene('{“version”:1}'), /`“` \(U\+201C\)/);
});

test('a changed default is reported as that, with its field', () => {
  const cases = {
    Thing: (value) => t.f32(value),
    'Thing.b': (value) => ({ a: t.u8(1), b: t.string(`${value}`), c: t.u8(value) }),
    'Thing.a.b': (value) => ({ a: t.list({ z: t.u8, b: t.array(t.u8(value), 2) }) }),
    'Thing.a.c': (value) => ({ a: t.map({ c: t.bool(value === 1) }) }),
  };
  for (const [path, typeWith] of Object.entries(cases)) {
    const world = createWorld({ components: [component('Thing', typeWith(1))] });
    const error = fails('ECS_SHAPE', () => world.register(component('Thing', typeWith(2))));
    assert.ok(error.message.includes(`another default for ${path}. `), error.message);
    fails('ECS_SHAPE', () => world.register(component('Thing', t.f64)), /another type/);
  }
});

test('restore and applyDiff name every unknown component, wherever the state holds it', () => {
  const names = ['A', 'B', 'Backlog', 'C', 'Event', 'Resource'];
  const [A, B, Backlog, C, Event, Resource] = names.map((name) => component(name, t.string));
  const source = createWorld({ components: [component('Unused')] });
  addStreamReader(source, Backlog);
  source.spawn(Position);
  const base = source.snapshot();
  source.spawn(A('long'.repeat(3000)), B('b'));
  source.spawn(Position, C('c'));
  source.despawn(source.spawn(Backlog('unread')));
  source.setResource(Resource('r'));
  source.emit(Event('e'));

  const world = createWorld({ components: [Position] });
  world.restore(base);
  const snapshot = source.snapshot();
  for (const action of [
    () => world.restore(snapshot),
    () => world.restore(snapshot.toBytes()),
    () => world.applyDiff(source.diff(base)),
  ]) {
    const error = failsCleanly(world, 'ECS_UNKNOWN_COMPONENT', action, /and 1 more/);
    assert.deepEqual([...error.names].sort(), names);
  }
  world.register(A, B, Backlog, C, Event, Resource);
  world.applyDiff(source.diff(base));
  assert.equal(world.checksum(), source.checksum());
});
