// Translates single instructions to SIMD, four rows at a time.
#ifndef STOA_VECTORS_H
#define STOA_VECTORS_H

#include "kernel/program/program.h"
#include "kernel/wasm/wasm.h"

enum {
    STOA_LANES = 4
};

// The module's functions: its imports, and then its own.
enum {
    STOA_FUNCTION_PASS,
    STOA_FUNCTION_BEGIN,
    STOA_FUNCTION_NEXT,
    STOA_FUNCTION_END,
    STOA_FUNCTION_REMAINDER,
    STOA_FUNCTION_RUN
};

// The first locals of `run`. A pointer for each field follows, and then the vectors.
enum {
    STOA_LOCAL_KERNEL,
    STOA_LOCAL_STATUS,
    STOA_LOCAL_PASSED,
    STOA_LOCAL_ENTRY,
    STOA_LOCAL_PLAN_END,
    STOA_LOCAL_LIMIT,
    STOA_LOCAL_POINTERS
};

// How many vector locals the instructions need.
uint32_t stoa_vectors_local_count(const stoa_program *program);

// The local of a value. An f64 has two halves: its first two rows, and its last two. The two locals
// of value 0 are scratch space.
uint32_t stoa_vectors_local(const stoa_program *program, stoa_value value, uint32_t half);

// Sets the locals of a value. Loads and stores are `row` rows past their field's pointer.
void stoa_vectors_compute(stoa_wasm *wasm, const stoa_program *program, stoa_value value,
                          uint32_t row);
void stoa_vectors_store(stoa_wasm *wasm, const stoa_program *program, uint32_t field, uint32_t row);

// The bytes that one row takes in a field's column.
static inline uint32_t stoa_field_stride(const stoa_program *program, uint32_t field) {
    return program->fields.items[field].layout.stride;
}

#endif
