// Runs a program without compiling it, a block of rows at a time, with the same bits.
#ifndef STOA_INTERPRET_H
#define STOA_INTERPRET_H

#include "kernel/program/program.h"

enum {
    STOA_BLOCK_ROWS = 32
};

typedef struct stoa_interpreter {
    const stoa_program *program;
    STOA_ARRAY(stoa_number) numbers; // a block for each value
} stoa_interpreter;

// The program must be finished. Free the interpreter even if this fails. Nothing after it can fail.
stoa_status stoa_interpreter_init(stoa_interpreter *interpreter, const stoa_program *program);

// A zeroed interpreter is ignored.
void stoa_interpreter_free(stoa_interpreter *interpreter);

// Begins a run by computing what does not vary.
void stoa_interpret_begin(stoa_interpreter *interpreter, const double *params,
                          const uint32_t key[2]);

// Computes every value for at most STOA_BLOCK_ROWS rows from `row`, and stores the fields.
// `columns` has the address of each field's column.
void stoa_interpret_block(stoa_interpreter *interpreter, const uintptr_t *columns, uint32_t row,
                          uint32_t count);

// A value in each row of the last block, whether it varies or not.
static inline stoa_number *stoa_interpreted(const stoa_interpreter *interpreter, stoa_value value) {
    return &interpreter->numbers.items[(size_t)value * STOA_BLOCK_ROWS];
}

#endif
