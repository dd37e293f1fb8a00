// Gives every public call junk in each argument and option in turn.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { inspect, isDeepStrictEqual } from 'node:util';
import { CALLS } from './calls.js';
import { makeFixture, methodsOf, Mixed, ownersIn, stoa } from './fixture.js';
import { fill, JUNK, placesIn } from './junk.js';

const NOT_CALLS = ['stoa.EcsError'];
const TERMS = ['read', 'optional', 'having', 'without', 'anyOf'];
const WORLDLESS = ['stoa', 't', 'math', 'math.f32', 'descriptors', 'Scene', 'Prefab'];
/** What needs no memory, and so outlives its world. */
const OUTLIVING = /\.(dispose|discard|close|toBytes)$|^SceneInstance\.entity$/;

/** Terms and commands are checked where they are used, so using them is part of the call. */
function invoke(fixture, owner, method, values) {
  const answer = fixture[owner][method](...values);
  if (owner === 'stoa' && TERMS.includes(method)) fixture.World.view(answer);
  if (owner === 'Commands' && values.length > 0) fixture.Commands.apply();
  if (method === 'createWorld') answer.dispose();
  return method.startsWith('watch') ? answer.get() : answer;
}

const SETTINGS = {
  'outside a walk': (fixture, action) => action(),
  'inside a walk': (fixture, action) => {
    let answer;
    fixture.World.view(Mixed).each(() => {
      answer = action();
    });
    return answer;
  },
};

async function outcomeOf(action) {
  try {
    const answer = action();
    return { answer: answer instanceof Promise ? await answer : answer };
  } catch (error) {
    return { error };
  }
}

/** What is wrong with the outcome of junk in a place, if anything. */
function faultOf(outcome, { groups, miss }, junkName, isChanged) {
  if ('error' in outcome) {
    if (!(outcome.error instanceof stoa.EcsError)) return `threw ${outcome.error}`;
    return isChanged ? 'failed, but changed the world' : undefined;
  }
  const [group] = junkName.split(' ');
  if (miss === undefined) return groups.includes(group) ? undefined : 'took it';
  if (isChanged) return 'changed the world';
  const { [group]: expected = miss.answer } = miss.answers;
  if (!isDeepStrictEqual(outcome.answer, expected)) return `gave ${inspect(outcome.answer)}`;
  return undefined;
}

/** Tries all the junk in all the places of an owner's calls, and returns the faults. */
async function faultsOf(owner, setting) {
  const faults = {};
  let fixture = makeFixture();
  let before = fixture.World.checksum();
  for (const [method, valuesFor] of Object.entries(CALLS[owner])) {
    for (const place of placesIn(valuesFor(fixture))) {
      for (const [junkName, junkFor] of Object.entries(JUNK)) {
        const values = fill(valuesFor(fixture), place.path, junkFor(fixture));
        const outcome = await outcomeOf(() =>
          setting(fixture, () => invoke(fixture, owner, method, values)),
        );
        const isChanged = fixture.World.checksum() !== before;
        const fault = faultOf(outcome, place, junkName, isChanged);
        if (fault) (faults[`${method} at ${place.path.join('.')} ${fault}`] ??= []).push(junkName);
        // The checksum does not cover systems, listeners, scenes and prefabs.
        const isAltered = 'answer' in outcome && /^(system|on|add|setP|child$)/.test(method);
        if (isChanged || isAltered) {
          fixture.World.dispose();
          fixture = makeFixture();
          before = fixture.World.checksum();
        }
      }
    }
  }
  fixture.World.dispose();
  return Object.entries(faults).map(([fault, names]) => `${fault}: ${names.join(', ')}`);
}

test('every public call is in the table', () => {
  const fixture = makeFixture();
  const namesOf = (owner, methods) => methods.map((method) => `${owner}.${method}`);
  const found = ownersIn(fixture).flatMap((owner) => namesOf(owner, methodsOf(fixture[owner])));
  const listed = Object.keys(CALLS).flatMap((owner) => namesOf(owner, Object.keys(CALLS[owner])));
  assert.deepEqual(found.sort(), [...listed, ...NOT_CALLS].sort());
});

test('the arguments in the table are valid before junk is put in', async () => {
  for (const [owner, calls] of Object.entries(CALLS)) {
    for (const [method, valuesFor] of Object.entries(calls)) {
      const fixture = makeFixture();
      if (method === 'unfreeze') fixture.World.freeze();
      await invoke(fixture, owner, method, fill(valuesFor(fixture)));
      if (method === 'freeze') fixture.World.unfreeze();
      fixture.World.dispose();
    }
  }
});

for (const owner of Object.keys(CALLS)) {
  const isWorldless = WORLDLESS.includes(owner);
  for (const [where, setting] of Object.entries(SETTINGS).slice(0, isWorldless ? 1 : 2)) {
    test(`${owner} refuses junk cleanly or takes it as promised, ${where}`, async () => {
      assert.deepEqual(await faultsOf(owner, setting), []);
    });
  }
  if (isWorldless) continue;

  test(`${owner} refuses every call once its world is disposed`, async () => {
    const fixture = makeFixture();
    fixture.World.dispose();
    const faults = new Set();
    for (const [method, valuesFor] of Object.entries(CALLS[owner])) {
      if (OUTLIVING.test(`${owner}.${method}`)) continue;
      const values = valuesFor(fixture);
      const attempt = (...junk) =>
        outcomeOf(() => fixture[owner][method](...fill(values, ...junk)));
      const { error } = await attempt();
      if (error?.code !== 'ECS_STATE') faults.add(`${method}: ${error}`);
      for (const { path } of placesIn(values)) {
        for (const junkFor of Object.values(JUNK)) {
          const { error } = await attempt(path, junkFor(fixture));
          if (!(error instanceof stoa.EcsError)) faults.add(`${method} at ${path}: ${error}`);
        }
      }
    }
    assert.deepEqual([...faults], []);
  });
}
