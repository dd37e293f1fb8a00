// Four f32 at a time, with the few operations that C's own vectors lack.
#ifndef STOA_FLOATS_H
#define STOA_FLOATS_H

#include "base/context.h"

#include <math.h>
#include <string.h>

#ifdef __wasm_simd128__
#include <wasm_simd128.h>
#endif

typedef float stoa_floats __attribute__((vector_size(16)));
typedef int32_t stoa_truths __attribute__((vector_size(16)));

static STOA_INLINE uint32_t stoa_lanes_in(stoa_truths mask) {
#ifdef __wasm_simd128__
    return wasm_i32x4_bitmask((v128_t)mask);
#else
    return (uint32_t)((mask[0] & 1) | (mask[1] & 2) | (mask[2] & 4) | (mask[3] & 8));
#endif
}

static STOA_INLINE stoa_floats stoa_rounded(stoa_floats numbers) {
#ifdef __wasm_simd128__
    return (stoa_floats)wasm_f32x4_nearest((v128_t)numbers);
#else
    return (stoa_floats){rintf(numbers[0]), rintf(numbers[1]), rintf(numbers[2]),
                         rintf(numbers[3])};
#endif
}

static STOA_INLINE stoa_floats stoa_floored(stoa_floats numbers) {
#ifdef __wasm_simd128__
    return (stoa_floats)wasm_f32x4_floor((v128_t)numbers);
#else
    return (stoa_floats){floorf(numbers[0]), floorf(numbers[1]), floorf(numbers[2]),
                         floorf(numbers[3])};
#endif
}

// The left one, where either is NaN.
static STOA_INLINE stoa_floats stoa_lesser(stoa_floats left, stoa_floats right) {
#ifdef __wasm_simd128__
    return (stoa_floats)wasm_f32x4_pmin((v128_t)left, (v128_t)right);
#else
    stoa_truths is_right = right < left;
    return (stoa_floats)(((stoa_truths)right & is_right) | ((stoa_truths)left & ~is_right));
#endif
}

static STOA_INLINE stoa_floats stoa_floats_of(float number) {
    return (stoa_floats){number, number, number, number};
}

static STOA_INLINE stoa_floats stoa_floats_at(const void *place) {
    stoa_floats numbers;
    memcpy(&numbers, place, sizeof numbers);
    return numbers;
}

// The least number, in every lane.
static STOA_INLINE stoa_floats stoa_least_of(stoa_floats numbers) {
    stoa_floats halves = {numbers[2], numbers[3], numbers[0], numbers[1]};
    numbers = stoa_lesser(numbers, halves);
    return stoa_lesser(numbers, (stoa_floats){numbers[1], numbers[0], numbers[3], numbers[2]});
}

#endif
