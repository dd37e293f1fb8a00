// Builds programs, folding constants and sharing equal instructions on the way.
#include "kernel/program/program.h"

#include "base/hash.h"
#include "kernel/program/evaluate.h"
#include "storage/slots.h"

#include <math.h>
#include <string.h>

_Static_assert(sizeof(stoa_instruction) == 8 + 4 * (5 + STOA_MAX_OPERANDS),
               "Instructions are hashed and compared as bytes, so they must have no padding.");

stoa_status stoa_program_init(stoa_program *program, stoa_context *context) {
    *program = (stoa_program){.context = context};
    // Value 0 is a constant, so an absent operand never stops folding.
    return STOA_EXTEND(context, program->instructions, 1);
}

void stoa_program_free(stoa_program *program) {
    STOA_FREE(program->context, program->instructions);
    STOA_FREE(program->context, program->fields);
    stoa_index_free(program->context, &program->by_hash);
}

static stoa_status intern(stoa_program *program, const stoa_instruction *instruction,
                          stoa_value *value) {
    uint32_t hash = (uint32_t)stoa_hash(0, instruction, sizeof *instruction);
    uint32_t probe = 0;
    while ((*value = stoa_index_next(&program->by_hash, hash, &probe)) != 0) {
        const void *candidate = &program->instructions.items[*value];
        if (memcmp(candidate, (const void *)instruction, sizeof *instruction) == 0) {
            return STOA_OK;
        }
    }
    if (program->instructions.count > STOA_MAX_INSTRUCTIONS) {
        return STOA_FAIL(program->context, STOA_ERROR_LIMIT,
                         "A kernel has at most %d operations. Split this one.",
                         STOA_MAX_INSTRUCTIONS);
    }
    STOA_TRY(STOA_RESERVE(program->context, program->instructions, 1));
    STOA_TRY(stoa_index_reserve(program->context, &program->by_hash, 1));
    *value = program->instructions.count++;
    program->instructions.items[*value] = *instruction;
    stoa_index_insert(&program->by_hash, hash, *value);
    return STOA_OK;
}

STOA_COLD stoa_value stoa_build(stoa_program *program, stoa_instruction instruction) {
    if (program->status != STOA_OK) {
        return 0;
    }
    bool foldable = instruction.operands[0] != 0;
    stoa_number operands[STOA_MAX_OPERANDS];
    instruction.varies = instruction.operation == STOA_OP_LOAD;
    for (uint32_t at = 0; at < STOA_MAX_OPERANDS; at++) {
        const stoa_instruction *operand = &program->instructions.items[instruction.operands[at]];
        foldable &= operand->operation == STOA_OP_CONSTANT;
        instruction.varies |= operand->varies;
        operands[at] = operand->constant;
    }
    if (foldable) {
        stoa_number constant = stoa_evaluate(program, &instruction, operands);
        instruction = (stoa_instruction){.constant = constant, .type = instruction.type};
    }
    stoa_value value = 0;
    program->status = intern(program, &instruction, &value);
    return value;
}

stoa_status stoa_program_field(stoa_program *program, stoa_field_layout layout, uint32_t *field) {
    for (*field = 0; *field < program->fields.count; ++*field) {
        const stoa_field_layout *known = &program->fields.items[*field].layout;
        if (known->component == layout.component && known->leaf == layout.leaf &&
            known->offset == layout.offset) {
            return STOA_OK;
        }
    }
    if (*field == STOA_MAX_KERNEL_FIELDS) {
        return STOA_FAIL(program->context, STOA_ERROR_LIMIT,
                         "A kernel uses at most %d fields. Split this one.",
                         STOA_MAX_KERNEL_FIELDS);
    }
    STOA_TRY(STOA_RESERVE(program->context, program->fields, 1));
    stoa_instruction load = {.operation = STOA_OP_LOAD, .type = layout.type, .index = *field};
    stoa_value loaded = stoa_build(program, load);
    program->fields.items[program->fields.count++] =
        (stoa_kernel_field){.layout = layout, .loaded = loaded, .current = loaded};
    return program->status;
}

STOA_COLD stoa_value stoa_build_constant(stoa_program *program, stoa_number_type type,
                                         double number) {
    stoa_instruction instruction = {.operation = STOA_OP_CONSTANT, .type = type};
    if (type == STOA_NUMBER_F64) {
        instruction.constant.f64 = number;
    } else if (type == STOA_NUMBER_F32) {
        instruction.constant.f32 = (float)number;
    } else if (isfinite(number)) {
        instruction.constant.integer = (uint32_t)(int64_t)fmod(number, 0x1p32);
    }
    return stoa_build(program, instruction);
}

STOA_COLD stoa_value stoa_build_convert(stoa_program *program, stoa_number_type type,
                                        stoa_value value) {
    if (stoa_value_type(program, value) == type) {
        return value;
    }
    stoa_instruction convert = {.operation = STOA_OP_CONVERT, .type = type, .operands = {value}};
    return stoa_build(program, convert);
}

STOA_COLD stoa_value stoa_build_unary(stoa_program *program, stoa_operation operation,
                                      stoa_value value) {
    return stoa_build_binary(program, operation, value, 0);
}

static bool is_constant(const stoa_program *program, stoa_value value) {
    return program->instructions.items[value].operation == STOA_OP_CONSTANT;
}

// Something quicker than an integer operation with this constant operand, or 0.
static stoa_value simplify(stoa_program *program, stoa_operation operation, stoa_value value,
                           stoa_value constant) {
    uint32_t bits = program->instructions.items[constant].constant.integer;
    if ((operation == STOA_OP_AND || operation == STOA_OP_OR) &&
        (bits == 0 || bits == UINT32_MAX)) {
        return (operation == STOA_OP_AND) == (bits == 0) ? constant : value;
    }
    if (operation == STOA_OP_MULTIPLY && bits != 0 && (bits & (bits - 1)) == 0) {
        stoa_value count = stoa_build_constant(program, STOA_NUMBER_I32, __builtin_ctz(bits));
        return stoa_build(program, (stoa_instruction){.operation = STOA_OP_SHIFT_LEFT,
                                                      .type = stoa_value_type(program, value),
                                                      .operands = {value, count}});
    }
    return 0;
}

STOA_COLD stoa_value stoa_build_binary(stoa_program *program, stoa_operation operation,
                                       stoa_value left, stoa_value right) {
    stoa_number_type type = stoa_value_type(program, left);
    stoa_value simpler = 0;
    if (stoa_is_integer(type) && is_constant(program, left)) {
        simpler = simplify(program, operation, right, left);
    } else if (stoa_is_integer(type) && is_constant(program, right)) {
        simpler = simplify(program, operation, left, right);
    }
    if (simpler != 0) {
        return simpler;
    }
    type = stoa_is_comparison(operation) ? STOA_NUMBER_I32 : type;
    return stoa_build(
        program,
        (stoa_instruction){.operation = operation, .type = type, .operands = {left, right}});
}

STOA_COLD stoa_value stoa_build_select(stoa_program *program, stoa_value mask, stoa_value if_true,
                                       stoa_value if_false) {
    if (if_true == if_false || is_constant(program, mask)) {
        return program->instructions.items[mask].constant.integer != 0 ? if_true : if_false;
    }
    return stoa_build(program, (stoa_instruction){.operation = STOA_OP_SELECT,
                                                  .type = stoa_value_type(program, if_true),
                                                  .operands = {mask, if_true, if_false}});
}

STOA_COLD stoa_value stoa_build_mask(stoa_program *program, bool truth) {
    return stoa_build_constant(program, STOA_NUMBER_I32, truth ? -1 : 0);
}

STOA_COLD stoa_value stoa_build_slot(stoa_program *program) {
    stoa_field_layout low_word = {.component = STOA_HANDLE_COLUMN,
                                  .stride = sizeof(stoa_entity),
                                  .size = sizeof(uint32_t),
                                  .type = STOA_NUMBER_U32};
    uint32_t field = 0;
    if (program->status == STOA_OK) {
        program->status = stoa_program_field(program, low_word, &field);
    }
    if (program->status != STOA_OK) {
        return 0;
    }
    stoa_value slot_bits = stoa_build_constant(program, STOA_NUMBER_U32, STOA_SLOT_MASK);
    return stoa_build_binary(program, STOA_OP_AND, program->fields.items[field].loaded, slot_bits);
}
