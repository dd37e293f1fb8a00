// Interprets one instruction over a whole block before the next, so that choosing it costs little.
#include "kernel/interpret/interpret.h"

#include "kernel/program/evaluate.h"

#include <string.h>

stoa_status stoa_interpreter_init(stoa_interpreter *interpreter, const stoa_program *program) {
    *interpreter = (stoa_interpreter){.program = program};
    return STOA_EXTEND(program->context, interpreter->numbers,
                       (uint64_t)program->instructions.count * STOA_BLOCK_ROWS);
}

void stoa_interpreter_free(stoa_interpreter *interpreter) {
    if (interpreter->program) {
        STOA_FREE(interpreter->program->context, interpreter->numbers);
    }
}

// Sets one member of the result in each row. An f32 leaves the other bytes zero, as they began.
#define EACH_ROW(member, formula)                                                                  \
    for (uint32_t row = 0; row < count; row++) {                                                   \
        result[row].member = (formula);                                                            \
    }                                                                                              \
    return

#define EACH_FLOAT(sign)                                                                           \
    if (instruction->type == STOA_NUMBER_F32) {                                                    \
        EACH_ROW(f32, first[row].f32 sign second[row].f32);                                        \
    }                                                                                              \
    if (instruction->type == STOA_NUMBER_F64) {                                                    \
        EACH_ROW(f64, first[row].f64 sign second[row].f64);                                        \
    }                                                                                              \
    break

__attribute__((noinline)) static void compute(const stoa_interpreter *interpreter, stoa_value value,
                                              uint32_t count) {
    const stoa_instruction *instruction = &interpreter->program->instructions.items[value];
    stoa_number *restrict result = stoa_interpreted(interpreter, value);
    const stoa_number *first = stoa_interpreted(interpreter, instruction->operands[0]);
    const stoa_number *second = stoa_interpreted(interpreter, instruction->operands[1]);
    const stoa_number *third = stoa_interpreted(interpreter, instruction->operands[2]);
    // The commonest operations have loops of their own.
    switch (instruction->operation) {
    case STOA_OP_SELECT:
        EACH_ROW(bits, first[row].bits != 0 ? second[row].bits : third[row].bits);
    case STOA_OP_AND:
        EACH_ROW(bits, first[row].bits & second[row].bits);
    case STOA_OP_ADD:
        EACH_FLOAT(+);
    case STOA_OP_SUBTRACT:
        EACH_FLOAT(-);
    case STOA_OP_MULTIPLY:
        EACH_FLOAT(*);
    default:
        break;
    }
    for (uint32_t row = 0; row < count; row++) {
        stoa_number operands[STOA_MAX_OPERANDS] = {first[row], second[row], third[row]};
        result[row] = stoa_evaluate(interpreter->program, instruction, operands);
    }
}

void stoa_interpret_begin(stoa_interpreter *interpreter, const double *params,
                          const uint32_t key[2]) {
    const stoa_program *program = interpreter->program;
    for (stoa_value value = 1; value < program->instructions.count; value++) {
        const stoa_instruction *instruction = &program->instructions.items[value];
        stoa_number *block = stoa_interpreted(interpreter, value);
        if (instruction->varies) {
            continue;
        }
        if (instruction->operation == STOA_OP_CONSTANT) {
            block[0] = instruction->constant;
        } else if (instruction->operation == STOA_OP_PARAM) {
            block[0].f64 = params[instruction->index];
        } else if (instruction->operation == STOA_OP_KEY) {
            block[0].integer = key[instruction->index];
        } else {
            compute(interpreter, value, 1);
        }
        for (uint32_t row = 1; row < STOA_BLOCK_ROWS; row++) {
            block[row] = block[0];
        }
    }
}

// Copies the bytes of one number. A size that the compiler can see is a single move.
static void copy_number(void *to, const void *from, uint32_t size) {
    if (size == 4) {
        memcpy(to, from, 4);
    } else if (size == 8) {
        memcpy(to, from, 8);
    } else if (size == 2) {
        memcpy(to, from, 2);
    } else {
        memcpy(to, from, 1);
    }
}

static uint8_t *cell_of(const stoa_field_layout *layout, uintptr_t column, uint32_t row) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    return (uint8_t *)column + (size_t)row * layout->stride + layout->offset;
}

static void load(stoa_field_layout layout, const uint8_t *cell, stoa_number *block,
                 uint32_t count) {
    uint64_t sign = layout.is_signed && layout.size < 4 ? 1U << (8 * layout.size - 1) : 0;
    for (uint32_t row = 0; row < count; row++) {
        uint64_t bits = 0;
        copy_number(&bits, cell + (size_t)row * layout.stride, layout.size);
        block[row].bits = (bits & sign) != 0 ? (uint32_t)(bits - 2 * sign) : bits;
    }
}

static void store(stoa_field_layout layout, uint8_t *cell, const stoa_number *block,
                  uint32_t count) {
    for (uint32_t row = 0; row < count; row++) {
        copy_number(cell + (size_t)row * layout.stride, &block[row], layout.size);
    }
}

void stoa_interpret_block(stoa_interpreter *interpreter, const uintptr_t *columns, uint32_t row,
                          uint32_t count) {
    const stoa_program *program = interpreter->program;
    for (stoa_value value = 1; value < program->instructions.count; value++) {
        const stoa_instruction *instruction = &program->instructions.items[value];
        if (instruction->operation == STOA_OP_LOAD) {
            const stoa_field_layout *layout = &program->fields.items[instruction->index].layout;
            load(*layout, cell_of(layout, columns[instruction->index], row),
                 stoa_interpreted(interpreter, value), count);
        } else if (instruction->varies) {
            compute(interpreter, value, count);
        }
    }
    for (uint32_t at = 0; at < program->fields.count; at++) {
        const stoa_kernel_field *field = &program->fields.items[at];
        if (stoa_field_is_stored(field)) {
            store(field->layout, cell_of(&field->layout, columns[at], row),
                  stoa_interpreted(interpreter, field->current), count);
        }
    }
}
