// Random scripts: the compiled kernel, the interpreter and a model in plain JavaScript.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { runInThisContext } from 'node:vm';
import { makeScript } from './scripts.js';
import { kernelOutcome, modelOutcome } from './trials.js';

const SEEDS = 40;

/** Calls `check` for each seed, with the code as a string and as a function by turns. */
function forScripts(first, options, check) {
  for (let seed = first; seed < first + SEEDS; seed++) {
    const { body, code, model } = makeScript(seed, options);
    try {
      check(seed, seed % 2 ? body : runInThisContext(code), model);
    } catch (cause) {
      throw new Error(`Seed ${seed}:\n${body}`, { cause });
    }
  }
}

for (const [at, order] of [undefined, 'sequential'].entries()) {
  test(`scripts do what the model does, ${order ?? 'all at once'}`, () => {
    forScripts(at * SEEDS, {}, (seed, code, model) => {
      const expected = modelOutcome(seed, model, { order });
      for (const interpret of [false, true]) {
        assert.deepEqual(kernelOutcome(seed, code, { order, interpret }), expected);
      }
    });
  });
}

test('scripts of mixed types give the same bits compiled and interpreted, in every order', () => {
  forScripts(2 * SEEDS, { isMixed: true }, (seed, code) => {
    const order = [undefined, 'sequential', 'shuffled'][seed % 3];
    assert.deepEqual(
      kernelOutcome(seed, code, { order }),
      kernelOutcome(seed, code, { order, interpret: true }),
    );
  });
});
