// What the parts of the emitter share. Four rows make a vector, or two of f64: its halves.
#ifndef STOA_EMITTER_H
#define STOA_EMITTER_H

#include "kernel/run/instance.h"
#include "kernel/wasm/wasm.h"

enum {
    STOA_LANES = 4
};

// The module's imports. Those that record and search are there only if they are needed, in that
// order. The module's own come next: `run`, and then the remainder of two vectors.
enum {
    STOA_FUNCTION_PASS,
    STOA_FUNCTION_BEGIN,
    STOA_FUNCTION_NEXT,
    STOA_FUNCTION_END,
    STOA_FUNCTION_REMAINDER,
    STOA_FUNCTION_RECORD
};

// The first locals of `run`. A pointer for each field follows, then those of each search, and then
// the vectors.
enum {
    STOA_LOCAL_KERNEL,
    STOA_LOCAL_STATUS,
    STOA_LOCAL_PASSED,
    STOA_LOCAL_ENTRY,
    STOA_LOCAL_PLAN_END,
    STOA_LOCAL_ROWS_LEFT,
    STOA_LOCAL_POINTERS
};

enum {
    STOA_LOCAL_CURSOR,
    STOA_LOCAL_BATCH_END, // 0 before the first batch
    STOA_LOCAL_MEMBER,
    STOA_SEARCH_LOCALS
};

typedef struct stoa_emitter {
    stoa_wasm wasm;
    const stoa_kernel *kernel;
    const stoa_program *program;
    uint32_t import_count;
    uint32_t row;    // of the vector being written, past the fields' pointers
    uint32_t groups; // vectors that go through each task together, each with locals of its own
    uint32_t group;  // the one being written
    uint32_t blocks; // open inside the one that a failure leaves
    uint32_t short_cuts;
} stoa_emitter;

// vectors.c

// The local of a value. The two of value 0 are scratch space.
uint32_t stoa_local_of(const stoa_emitter *self, stoa_value value, uint32_t half);
void stoa_emit_get(stoa_emitter *self, stoa_value value, uint32_t half);
// Pushes a mask for the lanes of one half of a value of this type.
void stoa_emit_mask(stoa_emitter *self, stoa_value mask, stoa_number_type type, uint32_t half);
// Pushes one half of an instruction that needs only its operands.
void stoa_emit_arithmetic(stoa_emitter *self, const stoa_instruction *instruction, uint32_t half);
// Pushes the remainder of two locals, with the two from `scratch` on to work in.
void stoa_emit_remainder(stoa_wasm *wasm, uint32_t dividend, uint32_t divisor, uint32_t scratch);

// lanes.c

// The same for one that reads the plan or memory.
void stoa_emit_read(stoa_emitter *self, const stoa_instruction *instruction, uint32_t half);
// Does a scatter or a put, or a record for all groups.
void stoa_emit_write(stoa_emitter *self, const stoa_instruction *instruction);
void stoa_emit_store(stoa_emitter *self, uint32_t field);
// Pushes the word of the entry that has a field's column.
void stoa_emit_column(stoa_emitter *self, uint32_t field);

// rows.c

// How many groups the passes of a kernel should have.
uint32_t stoa_group_count(const stoa_emitter *self);
// Writes the tasks from a position up to the end of their pass, and gives the position after that.
uint32_t stoa_emit_tasks(stoa_emitter *self, uint32_t first);
// The same, in a loop over the rows of an entry.
uint32_t stoa_emit_pass(stoa_emitter *self, uint32_t first);

// The first local of a search. After the last come the vectors.
static inline uint32_t stoa_search_locals(const stoa_emitter *self, uint32_t search) {
    return STOA_LOCAL_POINTERS + self->program->fields.count + STOA_SEARCH_LOCALS * search;
}

static inline uint32_t stoa_half_count(stoa_number_type type) {
    return type == STOA_NUMBER_F64 ? 2 : 1;
}

#endif
