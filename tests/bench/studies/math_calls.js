// One call of each function of the `math` export, with arguments that vary.

import { expectNear } from '../harness/expect.js';

const COUNT = 2000;
const NAMES = 'sin cos tan asin acos atan atan2 exp log pow hypot sqrt round max imul'.split(' ');

/** Every function is defined from 0 to 1. Those that take any angle get several turns. */
function argumentsOf(name, stride) {
  const range = ['sin', 'cos', 'atan', 'round', 'imul'].includes(name) ? 20 : 1;
  return Float32Array.from(
    { length: COUNT },
    (_, at) => (((at * stride) % 1) + 1e-4) * 0.99 * range,
  );
}

function calling(name, choose) {
  return async () => {
    const { math } = await import('stoa-ecs');
    const call = choose(math)[name];
    const first = argumentsOf(name, Math.SQRT2);
    const second = argumentsOf(name, Math.E);
    const results = new Float64Array(COUNT);
    // The first call starts the core, which would use up the warm-up.
    call(first[0], second[0]);
    return {
      per: COUNT,
      step() {
        for (let at = 0; at < COUNT; at++) results[at] = call(first[at], second[at]);
      },
      check() {
        results.forEach((result, at) => {
          const expected = Math[name](first[at], second[at]);
          expectNear(result, expected, 1e-6 * (1 + Math.abs(expected)), `${name} at ${at}`);
        });
      },
    };
  };
}

export default {
  summary: "One call of a function of `math`, beside the engine's own, whose bits may differ.",
  unit: 'time',
  browser: true,
  against: { Math: (variant) => `Math.${variant.split('.').at(-1)}` },
  variants: Object.fromEntries(
    NAMES.flatMap((name) => [
      [`Math.${name}`, calling(name, () => Math)],
      [`math.${name}`, calling(name, (math) => math)],
      [`math.f32.${name}`, calling(name, (math) => math.f32)],
    ]),
  ),
};
