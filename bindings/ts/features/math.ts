// The functions of kernels, for JavaScript. The core computes them, so they have the same bits.
import { Core } from '../core/core.js';
import { wrongArgument } from '../core/errors.js';

/** The functions that a kernel can call. Special values behave as they do in `Math`. */
export interface MathFunctions {
  /** The ratio of a circle's circumference to its diameter. */
  readonly PI: number;
  /** The size of a number, without its sign. */
  readonly abs: (x: number) => number;
  /** The least of 1 to 16 numbers. */
  readonly min: (...numbers: number[]) => number;
  /** The greatest of 1 to 16 numbers. */
  readonly max: (...numbers: number[]) => number;
  /** Rounds down. */
  readonly floor: (x: number) => number;
  /** Rounds up. */
  readonly ceil: (x: number) => number;
  /** Rounds to the nearest whole number, and halves up. */
  readonly round: (x: number) => number;
  /** Rounds towards zero. */
  readonly trunc: (x: number) => number;
  /** 1 for a positive number, -1 for a negative one, or else the number itself. */
  readonly sign: (x: number) => number;
  /** The square root. */
  readonly sqrt: (x: number) => number;
  /** The length of a vector of 1 to 16 numbers. */
  readonly hypot: (...numbers: number[]) => number;
  /** `min(max(x, low), high)`. */
  readonly clamp: (x: number, low: number, high: number) => number;
  /** `from * (1 - share) + to * share`. */
  readonly mix: (from: number, to: number, share: number) => number;
  /** The sine of an angle in radians. */
  readonly sin: (angle: number) => number;
  /** The cosine of an angle in radians. */
  readonly cos: (angle: number) => number;
  /** The tangent of an angle in radians. */
  readonly tan: (angle: number) => number;
  /** The angle with this sine, from -PI / 2 to PI / 2. */
  readonly asin: (sine: number) => number;
  /** The angle with this cosine, from 0 to PI. */
  readonly acos: (cosine: number) => number;
  /** The angle with this tangent, from -PI / 2 to PI / 2. */
  readonly atan: (tangent: number) => number;
  /** The angle of the point (x, y), from -PI to PI. */
  readonly atan2: (y: number, x: number) => number;
  /** e to the power of x. */
  readonly exp: (x: number) => number;
  /** The natural logarithm. */
  readonly log: (x: number) => number;
  /** `base` to the power of `exponent`. */
  readonly pow: (base: number, exponent: number) => number;
  /** The product of two 32-bit integers, which wraps. It is the same in `math.f32`. */
  readonly imul: (left: number, right: number) => number;
  /** The nearest f32. */
  readonly fround: (x: number) => number;
}

/** An instance of its own, made on first use. Its scratch space holds nothing but arguments. */
let shared: Core | undefined;

function find(core: Core, name: string, count: number): number {
  const text = core.result + 8;
  core.u8.set(
    Array.from(name, (letter) => letter.charCodeAt(0)),
    text,
  );
  core.checked.host_find_function(text, name.length, count, core.result);
  return core.word(core.result);
}

function bind(name: string, wide: boolean, most = Infinity): (...numbers: number[]) => number {
  const idByCount: (number | undefined)[] = [];
  return (...numbers) => {
    const core = (shared ??= new Core());
    // As in `Math`, further arguments are ignored, so that `angles.map(math.sin)` works.
    const count = Math.min(numbers.length, most);
    const id = (idByCount[count] ??= find(core, name, count));
    for (let at = 0; at < count; at++) {
      if (typeof numbers[at] !== 'number') {
        throw wrongArgument(`Argument ${at + 1} of math.${name}`, 'a number', numbers[at]);
      }
      core.f64[(core.result >> 3) + at] = numbers[at];
    }
    return wide
      ? core.exports.calculate_f64(id, core.result, count)
      : core.exports.calculate_f32(id, core.result, count);
  };
}

function functionsOf(wide: boolean): MathFunctions {
  return {
    PI: wide ? Math.PI : Math.fround(Math.PI),
    abs: bind('abs', wide, 1),
    min: bind('min', wide),
    max: bind('max', wide),
    floor: bind('floor', wide, 1),
    ceil: bind('ceil', wide, 1),
    round: bind('round', wide, 1),
    trunc: bind('trunc', wide, 1),
    sign: bind('sign', wide, 1),
    sqrt: bind('sqrt', wide, 1),
    hypot: bind('hypot', wide),
    clamp: bind('clamp', wide, 3),
    mix: bind('mix', wide, 3),
    sin: bind('sin', wide, 1),
    cos: bind('cos', wide, 1),
    tan: bind('tan', wide, 1),
    asin: bind('asin', wide, 1),
    acos: bind('acos', wide, 1),
    atan: bind('atan', wide, 1),
    atan2: bind('atan2', wide, 2),
    exp: bind('exp', wide, 1),
    log: bind('log', wide, 1),
    pow: bind('pow', wide, 2),
    imul: bind('imul', wide, 2),
    fround: bind('fround', wide, 1),
  };
}

function makeMath(): MathFunctions & {
  /** The same functions for an f32. */
  readonly f32: MathFunctions;
} {
  return Object.freeze({ ...functionsOf(true), f32: Object.freeze(functionsOf(false)) });
}

/**
 * The functions of kernels, with the same bits in every engine, which `Math` does not promise.
 * `math.sin(x)` is what a kernel gives for an f64, and `math.f32.sin(x)` what it gives for an f32.
 */
export const math = /* @__PURE__ */ makeMath();
