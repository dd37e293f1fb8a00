// Lays out the module and its loops over tables and rows.
//
// A loop runs on into a column's padding, so it needs no tail. One call from the host does a whole
// run: the module itself calls the core to begin and end it.
#include "kernel/wasm/emit.h"

#include "kernel/program/loops.h"
#include "kernel/run/plan.h"
#include "kernel/wasm/vectors.h"

enum {
    SECTION_TYPES = 1,
    SECTION_IMPORTS = 2,
    SECTION_FUNCTIONS = 3,
    SECTION_EXPORTS = 7,
    SECTION_CODE = 10,
    KIND_FUNCTION = 0,
    KIND_MEMORY = 2,
    SIGNATURE_KERNEL = 0,    // (i32) -> i32
    SIGNATURE_REMAINDER = 1, // (f64, f64) -> f64
    // A longer body gains nothing from being repeated.
    MAX_UNROLLED_INSTRUCTIONS = 32
};

typedef struct emitter {
    stoa_wasm wasm;
    const stoa_program *program;
    bool in_strips;
    stoa_words loops; // by value
    stoa_words body;  // the values of the loop being written
} emitter;

static void advance(stoa_wasm *wasm, uint32_t local, uint32_t bytes) {
    stoa_wasm_get(wasm, local);
    stoa_wasm_i32_const(wasm, bytes);
    stoa_wasm_byte(wasm, STOA_WASM_I32_ADD);
    stoa_wasm_set(wasm, local);
}

// The field that a value loads, or UINT32_MAX.
static uint32_t field_of(const stoa_program *program, stoa_value value) {
    const stoa_instruction *instruction = &program->instructions.items[value];
    return instruction->operation == STOA_OP_LOAD ? instruction->index : UINT32_MAX;
}

// A field that is only overwritten has a load too, which just stands for its column.
static bool is_read(const emitter *self, stoa_value value) {
    const stoa_program *program = self->program;
    for (uint32_t at = 0; at < self->body.count; at++) {
        const stoa_instruction *user = &program->instructions.items[self->body.items[at]];
        for (uint32_t index = 0; index < STOA_MAX_OPERANDS; index++) {
            if (user->operands[index] == value) {
                return true;
            }
        }
        if (user->operation == STOA_OP_LOAD &&
            program->fields.items[user->index].current == value) {
            return true;
        }
    }
    return false;
}

static void write_rows(emitter *self, uint32_t row) {
    const stoa_program *program = self->program;
    for (uint32_t at = 0; at < self->body.count; at++) {
        stoa_value value = self->body.items[at];
        if (field_of(program, value) == UINT32_MAX || is_read(self, value)) {
            stoa_vectors_compute(&self->wasm, program, value, row);
        }
    }
    for (uint32_t at = 0; at < self->body.count; at++) {
        uint32_t field = field_of(program, self->body.items[at]);
        if (field != UINT32_MAX && stoa_field_is_stored(&program->fields.items[field])) {
            stoa_vectors_store(&self->wasm, program, field, row);
        }
    }
}

static void write_row_loop(emitter *self, uint32_t loop) {
    stoa_wasm *wasm = &self->wasm;
    const stoa_program *program = self->program;
    self->body.count = 0;
    for (stoa_value value = loop; value < self->loops.count; value++) {
        if (self->loops.items[value] != loop) {
            continue;
        }
        self->body.items[self->body.count++] = value;
        uint32_t field = field_of(program, value);
        if (field != UINT32_MAX) {
            stoa_wasm_i32_load(wasm, STOA_LOCAL_ENTRY,
                               (STOA_ENTRY_COLUMNS + field) * STOA_PLAN_WORD_SIZE);
            stoa_wasm_set(wasm, STOA_LOCAL_POINTERS + field);
        }
    }
    // A loop's first instruction is a load, and that pointer doubles as the counter.
    uint32_t leader = field_of(program, loop);
    stoa_wasm_i32_load(wasm, STOA_LOCAL_ENTRY, STOA_ENTRY_ROWS * STOA_PLAN_WORD_SIZE);
    stoa_wasm_i32_const(wasm, stoa_field_stride(program, leader));
    stoa_wasm_byte(wasm, STOA_WASM_I32_MUL);
    stoa_wasm_get(wasm, STOA_LOCAL_POINTERS + leader);
    stoa_wasm_byte(wasm, STOA_WASM_I32_ADD);
    stoa_wasm_set(wasm, STOA_LOCAL_LIMIT);

    uint32_t rows = self->body.count <= MAX_UNROLLED_INSTRUCTIONS ? STOA_ROW_PADDING : STOA_LANES;
    stoa_wasm_op(wasm, STOA_WASM_LOOP, STOA_WASM_TYPE_NONE);
    for (uint32_t row = 0; row < rows; row += STOA_LANES) {
        write_rows(self, row);
    }
    for (uint32_t at = 0; at < self->body.count; at++) {
        uint32_t field = field_of(program, self->body.items[at]);
        if (field != UINT32_MAX) {
            advance(wasm, STOA_LOCAL_POINTERS + field, rows * stoa_field_stride(program, field));
        }
    }
    stoa_wasm_get(wasm, STOA_LOCAL_POINTERS + leader);
    stoa_wasm_get(wasm, STOA_LOCAL_LIMIT);
    stoa_wasm_byte(wasm, STOA_WASM_I32_LT_U);
    stoa_wasm_op(wasm, STOA_WASM_BR_IF, 0);
    stoa_wasm_byte(wasm, STOA_WASM_END);
}

static void write_table_loop(emitter *self) {
    stoa_wasm *wasm = &self->wasm;
    stoa_wasm_i32_load(wasm, STOA_LOCAL_KERNEL, STOA_PLAN_FIRST);
    stoa_wasm_set(wasm, STOA_LOCAL_ENTRY);
    stoa_wasm_i32_load(wasm, STOA_LOCAL_KERNEL, STOA_PLAN_END);
    stoa_wasm_set(wasm, STOA_LOCAL_PLAN_END);
    stoa_wasm_op(wasm, STOA_WASM_LOOP, STOA_WASM_TYPE_NONE);
    stoa_wasm_get(wasm, STOA_LOCAL_ENTRY);
    stoa_wasm_get(wasm, STOA_LOCAL_PLAN_END);
    stoa_wasm_byte(wasm, STOA_WASM_I32_NE);
    stoa_wasm_op(wasm, STOA_WASM_IF, STOA_WASM_TYPE_NONE);
    for (stoa_value value = 1; value < self->loops.count; value++) {
        if (self->loops.items[value] == value) {
            write_row_loop(self, value);
        }
    }
    advance(wasm, STOA_LOCAL_ENTRY,
            (STOA_ENTRY_COLUMNS + self->program->fields.count) * STOA_PLAN_WORD_SIZE);
    stoa_wasm_op(wasm, STOA_WASM_BR, 1);
    stoa_wasm_byte(wasm, STOA_WASM_END);
    stoa_wasm_byte(wasm, STOA_WASM_END);
}

static void write_strip_loop(emitter *self) {
    stoa_wasm *wasm = &self->wasm;
    stoa_wasm_op(wasm, STOA_WASM_LOOP, STOA_WASM_TYPE_NONE);
    write_table_loop(self);
    stoa_wasm_get(wasm, STOA_LOCAL_KERNEL);
    stoa_wasm_op(wasm, STOA_WASM_CALL, STOA_FUNCTION_NEXT);
    stoa_wasm_op(wasm, STOA_WASM_BR_IF, 0);
    stoa_wasm_byte(wasm, STOA_WASM_END);
}

static void write_begin(stoa_wasm *wasm) {
    stoa_wasm_get(wasm, STOA_LOCAL_KERNEL);
    stoa_wasm_op(wasm, STOA_WASM_CALL, STOA_FUNCTION_PASS);
    stoa_wasm_op(wasm, STOA_WASM_LOCAL_TEE, STOA_LOCAL_PASSED);
    stoa_wasm_op(wasm, STOA_WASM_IF, STOA_WASM_TYPE_NONE);
    stoa_wasm_byte(wasm, STOA_WASM_ELSE);
    stoa_wasm_get(wasm, STOA_LOCAL_KERNEL);
    stoa_wasm_op(wasm, STOA_WASM_CALL, STOA_FUNCTION_BEGIN);
    stoa_wasm_op(wasm, STOA_WASM_LOCAL_TEE, STOA_LOCAL_STATUS);
    stoa_wasm_op(wasm, STOA_WASM_IF, STOA_WASM_TYPE_NONE);
    stoa_wasm_get(wasm, STOA_LOCAL_STATUS);
    stoa_wasm_byte(wasm, STOA_WASM_RETURN);
    stoa_wasm_byte(wasm, STOA_WASM_END);
    stoa_wasm_byte(wasm, STOA_WASM_END);
}

// Pushes the run's status.
static void write_end(stoa_wasm *wasm) {
    stoa_wasm_get(wasm, STOA_LOCAL_PASSED);
    stoa_wasm_op(wasm, STOA_WASM_IF, STOA_WASM_TYPE_I32);
    stoa_wasm_i32_const(wasm, STOA_OK);
    stoa_wasm_byte(wasm, STOA_WASM_ELSE);
    stoa_wasm_get(wasm, STOA_LOCAL_KERNEL);
    stoa_wasm_op(wasm, STOA_WASM_CALL, STOA_FUNCTION_END);
    stoa_wasm_byte(wasm, STOA_WASM_END);
}

static void write_run(emitter *self) {
    stoa_wasm *wasm = &self->wasm;
    stoa_wasm_unsigned(wasm, 2); // groups of locals; the kernel is a parameter
    stoa_wasm_unsigned(wasm, STOA_LOCAL_POINTERS - 1 + self->program->fields.count);
    stoa_wasm_byte(wasm, STOA_WASM_TYPE_I32);
    stoa_wasm_unsigned(wasm, stoa_vectors_local_count(self->program));
    stoa_wasm_byte(wasm, STOA_WASM_TYPE_V128);

    write_begin(wasm);
    for (stoa_value value = 1; value < self->loops.count; value++) {
        if (self->loops.items[value] == STOA_HOISTED) {
            stoa_vectors_compute(wasm, self->program, value, 0);
        }
    }
    if (self->in_strips) {
        write_strip_loop(self);
    } else {
        write_table_loop(self);
    }

    write_end(wasm);
    stoa_wasm_byte(wasm, STOA_WASM_END);
}

static uint32_t begin_section(stoa_wasm *wasm, uint8_t section, uint32_t item_count) {
    stoa_wasm_byte(wasm, section);
    uint32_t start = stoa_wasm_begin_sized(wasm);
    stoa_wasm_unsigned(wasm, item_count);
    return start;
}

static void write_signature(stoa_wasm *wasm, uint8_t type, uint32_t parameter_count) {
    stoa_wasm_op(wasm, STOA_WASM_TYPE_FUNCTION, parameter_count);
    for (uint32_t at = 0; at < parameter_count; at++) {
        stoa_wasm_byte(wasm, type);
    }
    stoa_wasm_unsigned(wasm, 1);
    stoa_wasm_byte(wasm, type);
}

static void write_import(stoa_wasm *wasm, const char *name, uint8_t kind, uint32_t detail) {
    stoa_wasm_name(wasm, "core");
    stoa_wasm_name(wasm, name);
    stoa_wasm_op(wasm, kind, detail);
}

static void write_declarations(stoa_wasm *wasm) {
    static const uint8_t preamble[] = {0, 'a', 's', 'm', 1, 0, 0, 0};
    stoa_wasm_bytes(wasm, preamble, sizeof preamble);

    uint32_t section = begin_section(wasm, SECTION_TYPES, 2);
    write_signature(wasm, STOA_WASM_TYPE_I32, 1);
    write_signature(wasm, STOA_WASM_TYPE_F64, 2);
    stoa_wasm_end_sized(wasm, section);

    section = begin_section(wasm, SECTION_IMPORTS, STOA_FUNCTION_RUN + 1);
    write_import(wasm, "kernel_pass", KIND_FUNCTION, SIGNATURE_KERNEL);
    write_import(wasm, "kernel_begin", KIND_FUNCTION, SIGNATURE_KERNEL);
    write_import(wasm, "kernel_next", KIND_FUNCTION, SIGNATURE_KERNEL);
    write_import(wasm, "kernel_end", KIND_FUNCTION, SIGNATURE_KERNEL);
    write_import(wasm, "kernel_remainder", KIND_FUNCTION, SIGNATURE_REMAINDER);
    write_import(wasm, "memory", KIND_MEMORY, 0); // no maximum,
    stoa_wasm_unsigned(wasm, 0);                  // and no minimum
    stoa_wasm_end_sized(wasm, section);

    section = begin_section(wasm, SECTION_FUNCTIONS, 1);
    stoa_wasm_unsigned(wasm, SIGNATURE_KERNEL);
    stoa_wasm_end_sized(wasm, section);

    section = begin_section(wasm, SECTION_EXPORTS, 1);
    stoa_wasm_name(wasm, "run");
    stoa_wasm_op(wasm, KIND_FUNCTION, STOA_FUNCTION_RUN);
    stoa_wasm_end_sized(wasm, section);
}

static stoa_status write_module(emitter *self) {
    stoa_wasm *wasm = &self->wasm;
    STOA_TRY(stoa_loops_assign(self->program, &self->loops));
    STOA_TRY(STOA_RESERVE(wasm->context, self->body, self->loops.count));
    write_declarations(wasm);
    uint32_t section = begin_section(wasm, SECTION_CODE, 1);
    uint32_t function = stoa_wasm_begin_sized(wasm);
    write_run(self);
    stoa_wasm_end_sized(wasm, function);
    stoa_wasm_end_sized(wasm, section);
    return wasm->status;
}

stoa_status stoa_emit_module(const stoa_program *program, bool in_strips, stoa_bytes *module) {
    emitter self = {
        .wasm = {.context = program->context}, .program = program, .in_strips = in_strips};
    stoa_status status = write_module(&self);
    STOA_FREE(program->context, self.loops);
    STOA_FREE(program->context, self.body);
    *module = self.wasm.bytes;
    return status;
}
