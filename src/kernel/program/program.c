// Builds programs, folding constants and sharing equal instructions on the way.
#include "kernel/program/program.h"

#include "base/hash.h"
#include "kernel/program/evaluate.h"

#include <string.h>

enum {
    // Most of the masks that branches make are never needed.
    MAX_BUILT = 8 * STOA_MAX_INSTRUCTIONS,
    IDENTITY_BYTES = offsetof(stoa_instruction, varies)
};

_Static_assert(IDENTITY_BYTES == 8 + 4 * (3 + STOA_MAX_OPERANDS),
               "Instructions are hashed and compared as bytes, so they must have no padding.");

stoa_status stoa_program_init(stoa_program *program, stoa_context *context) {
    *program = (stoa_program){.context = context};
    STOA_TRY(STOA_EXTEND(context, program->regions, 1));
    program->regions.items[0].is_open = true;
    // Value 0 is a constant, so an absent operand never stops folding.
    return STOA_EXTEND(context, program->instructions, 1);
}

void stoa_program_free(stoa_program *program) {
    STOA_FREE(program->context, program->instructions);
    STOA_FREE(program->context, program->fields);
    STOA_FREE(program->context, program->regions);
    stoa_index_free(program->context, &program->by_hash);
}

static void load_field(stoa_program *program, uint32_t field) {
    stoa_kernel_field *known = &program->fields.items[field];
    known->loaded = stoa_build_indexed(program, STOA_OP_LOAD, known->layout.type, field, 0, 0);
    known->current = known->loaded;
    known->assigned = false;
}

void stoa_program_restart(stoa_program *program) {
    stoa_index_free(program->context, &program->by_hash);
    program->instructions.count = 1;
    program->regions.count = 1;
    program->loop_count = 0;
    program->arithmetic_count = 0;
    for (uint32_t field = 0; field < program->fields.count; field++) {
        load_field(program, field);
    }
}

void stoa_program_exceed(stoa_program *program, uint32_t most, const char *what) {
    if (program->status == STOA_OK) {
        program->status = STOA_FAIL(program->context, STOA_ERROR_LIMIT,
                                    "A kernel has at most %u %s. Split this one.", most, what);
    }
}

uint32_t stoa_program_field(stoa_program *program, stoa_field_layout layout) {
    uint32_t field = 0;
    for (; field < program->fields.count; field++) {
        const stoa_field_layout *known = &program->fields.items[field].layout;
        if (known->component == layout.component && known->leaf == layout.leaf &&
            known->offset == layout.offset && known->size == layout.size) {
            return field;
        }
    }
    if (field == STOA_MAX_KERNEL_FIELDS) {
        stoa_program_exceed(program, STOA_MAX_KERNEL_FIELDS, "fields");
    }
    if (program->status == STOA_OK) {
        program->status = STOA_EXTEND(program->context, program->fields, field + 1);
    }
    if (program->status == STOA_OK) {
        program->fields.items[field].layout = layout;
        load_field(program, field);
    }
    return field;
}

void stoa_program_enter(stoa_program *program, bool is_loop) {
    program->loop_count += is_loop;
    if (program->loop_count > STOA_MAX_LOOPS) {
        stoa_program_exceed(program, STOA_MAX_LOOPS, "loops");
    }
    if (program->status == STOA_OK) {
        program->status = STOA_RESERVE(program->context, program->regions, 1);
    }
    if (program->status == STOA_OK) {
        program->regions.items[program->regions.count] =
            (stoa_region){.parent = program->region, .is_loop = is_loop, .is_open = true};
        program->region = program->regions.count++;
    }
}

void stoa_program_leave(stoa_program *program, stoa_value mask) {
    uint32_t left = program->region;
    if (program->status != STOA_OK) {
        return;
    }
    stoa_region *region = &program->regions.items[left];
    region->is_open = false;
    program->region = region->parent;
    // Most branches of expressions only name a value.
    bool is_empty = left + 1 == program->regions.count && !region->is_loop && !region->is_used;
    if (is_empty) {
        program->regions.count--;
    } else {
        stoa_build_indexed(program, STOA_OP_REGION, STOA_NUMBER_I32, left, mask, 0);
    }
}

static bool is_shared(stoa_operation operation) {
    return operation < STOA_OP_CARRIED || operation >= STOA_OP_FOUND;
}

// The open region for a new instruction: outside every loop in which its operands do not change.
static uint32_t region_for(const stoa_program *program, const stoa_instruction *instruction) {
    if (!is_shared(instruction->operation)) {
        return program->region;
    }
    if (!instruction->varies || instruction->operands[0] == 0) {
        return 0;
    }
    uint32_t latest = 0;
    for (uint32_t at = 0; at < STOA_MAX_OPERANDS; at++) {
        uint32_t region = program->instructions.items[instruction->operands[at]].region;
        latest = region > latest ? region : latest;
    }
    uint32_t found = program->region;
    for (uint32_t at = found; program->loop_count > 0 && at > latest;) {
        const stoa_region *region = &program->regions.items[at];
        at = region->parent;
        found = region->is_loop ? at : found;
    }
    return found;
}

// Whether an earlier instruction can serve again. One in a branch that has ended moves out of it.
static bool reuse(stoa_program *program, stoa_instruction *known) {
    const stoa_region *regions = program->regions.items;
    for (uint32_t at = 0; at < STOA_MAX_OPERANDS && !regions[known->region].is_open; at++) {
        if (!regions[program->instructions.items[known->operands[at]].region].is_open) {
            return false;
        }
    }
    while (!regions[known->region].is_open) {
        known->region = regions[known->region].parent;
    }
    return true;
}

static stoa_status intern(stoa_program *program, stoa_instruction *instruction, stoa_value *value) {
    bool shares = is_shared(instruction->operation);
    uint32_t hash = (uint32_t)stoa_hash(0, instruction, IDENTITY_BYTES);
    uint32_t probe = 0;
    while (shares && (*value = stoa_index_next(&program->by_hash, hash, &probe)) != 0) {
        stoa_instruction *known = &program->instructions.items[*value];
        if (memcmp((const void *)known, (const void *)instruction, IDENTITY_BYTES) != 0) {
            continue;
        }
        if (reuse(program, known)) {
            return STOA_OK;
        }
        stoa_index_remove(&program->by_hash, hash, *value);
        break;
    }
    *value = 0;
    program->arithmetic_count += instruction->operation >= STOA_OP_NEGATE;
    if (program->instructions.count > MAX_BUILT ||
        program->arithmetic_count > STOA_MAX_INSTRUCTIONS) {
        stoa_program_exceed(program, STOA_MAX_INSTRUCTIONS, "operations");
        return program->status;
    }
    STOA_TRY(STOA_RESERVE(program->context, program->instructions, 1));
    STOA_TRY(stoa_index_reserve(program->context, &program->by_hash, 1));
    instruction->region = region_for(program, instruction);
    program->regions.items[instruction->region].is_used = true;
    *value = program->instructions.count++;
    program->instructions.items[*value] = *instruction;
    if (shares) {
        stoa_index_insert(&program->by_hash, hash, *value);
    }
    return STOA_OK;
}

STOA_COLD stoa_value stoa_build(stoa_program *program, stoa_instruction instruction) {
    if (program->status != STOA_OK) {
        return 0;
    }
    bool foldable = instruction.operation > STOA_OP_GATHER;
    stoa_number operands[STOA_MAX_OPERANDS];
    instruction.varies =
        instruction.operation >= STOA_OP_IS_ROW && instruction.operation < STOA_OP_GATHER;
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

STOA_COLD stoa_value stoa_build_indexed(stoa_program *program, stoa_operation operation,
                                        stoa_number_type type, uint32_t index, stoa_value first,
                                        stoa_value second) {
    return stoa_build(program, (stoa_instruction){.operation = operation,
                                                  .type = type,
                                                  .operands = {first, second},
                                                  .index = index});
}

// Makes `mask ? sum + term : sum` into `sum + (mask ? term : 0)`, which is quicker. Gives 0 unless
// `next` has that form, with any number of conditions, or if the sum may be -0.
static stoa_value masked_sum(stoa_program *program, stoa_value sum, stoa_value next) {
    stoa_value mask = 0;
    stoa_instruction step = program->instructions.items[next];
    while (step.operation == STOA_OP_SELECT &&
           (step.operands[1] == sum || step.operands[2] == sum)) {
        bool is_kept = step.operands[1] == sum;
        stoa_value adds = step.operands[0];
        adds = is_kept ? stoa_build_unary(program, STOA_OP_NOT, adds) : adds;
        mask = mask != 0 ? stoa_build_binary(program, STOA_OP_AND, mask, adds) : adds;
        step = program->instructions.items[step.operands[1 + is_kept]];
    }
    const stoa_instruction *first =
        &program->instructions.items[program->instructions.items[sum].operands[0]];
    bool keeps_sign = step.operation == STOA_OP_SUBTRACT || stoa_is_integer(step.type) ||
                      (first->operation == STOA_OP_CONSTANT && first->constant.bits == 0);
    bool is_sum = (step.operation == STOA_OP_ADD || step.operation == STOA_OP_SUBTRACT) &&
                  step.operands[0] == sum && step.type != STOA_NUMBER_POINTER;
    if (mask == 0 || !is_sum || !keeps_sign) {
        return 0;
    }
    stoa_value term = stoa_build_select(
        program, mask, step.operands[1],
        stoa_build_constant(program, stoa_value_type(program, step.operands[1]), 0));
    return stoa_build_binary(program, step.operation, sum, term);
}

void stoa_build_turn(stoa_program *program, stoa_value carried, stoa_value next) {
    stoa_value sum = masked_sum(program, carried, next);
    stoa_value copy = stoa_build_unary(program, STOA_OP_COPY, sum != 0 ? sum : next);
    program->instructions.items[carried].operands[1] = copy;
}

STOA_COLD stoa_value stoa_build_constant(stoa_program *program, stoa_number_type type,
                                         double number) {
    return stoa_build(program, (stoa_instruction){stoa_number_of(type, number), .type = type});
}

STOA_COLD stoa_value stoa_build_convert(stoa_program *program, stoa_number_type type,
                                        stoa_value value) {
    if (stoa_value_type(program, value) == type) {
        return value;
    }
    stoa_instruction convert = {.operation = STOA_OP_CONVERT, .type = type, .operands = {value}};
    return stoa_build(program, convert);
}

// What a value is the NOT of, or else 0.
static stoa_value opposite_of(const stoa_program *program, stoa_value value) {
    const stoa_instruction *instruction = &program->instructions.items[value];
    return instruction->operation == STOA_OP_NOT ? instruction->operands[0] : 0;
}

STOA_COLD stoa_value stoa_build_unary(stoa_program *program, stoa_operation operation,
                                      stoa_value value) {
    const stoa_instruction *inner = &program->instructions.items[value];
    if (operation == STOA_OP_NOT && opposite_of(program, value) != 0) {
        return opposite_of(program, value);
    }
    if (operation == STOA_OP_NOT && inner->operation == STOA_OP_EQUAL &&
        !stoa_is_integer(stoa_value_type(program, inner->operands[0]))) {
        return stoa_build_binary(program, STOA_OP_NOT_EQUAL, inner->operands[0],
                                 inner->operands[1]);
    }
    return stoa_build_binary(program, operation, value, 0);
}

bool stoa_is_constant(const stoa_program *program, stoa_value value) {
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
    if (operation == STOA_OP_MULTIPLY && bits == 1) {
        return value;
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
    bool adds_nothing = operation == STOA_OP_ADD && stoa_is_constant(program, right) &&
                        program->instructions.items[right].constant.bits == 0 &&
                        (stoa_is_integer(type) || type == STOA_NUMBER_POINTER);
    if (adds_nothing || (left == right && (operation == STOA_OP_AND || operation == STOA_OP_OR))) {
        simpler = left;
    } else if (stoa_is_integer(type) && stoa_is_constant(program, left)) {
        simpler = simplify(program, operation, right, left);
    } else if (stoa_is_integer(type) && stoa_is_constant(program, right)) {
        simpler = simplify(program, operation, left, right);
    }
    if (simpler != 0) {
        return simpler;
    }
    // SIMD has these only as two instructions, of which a select or an AND then saves one.
    if (operation == STOA_OP_NOT_EQUAL && stoa_is_integer(type)) {
        return stoa_build_unary(program, STOA_OP_NOT,
                                stoa_build_binary(program, STOA_OP_EQUAL, left, right));
    }
    if (operation == STOA_OP_AND && (opposite_of(program, left) || opposite_of(program, right))) {
        bool is_right = opposite_of(program, right) != 0;
        return stoa_build_indexed(program, STOA_OP_AND_NOT, type, 0, is_right ? left : right,
                                  opposite_of(program, is_right ? right : left));
    }
    type = stoa_is_comparison(operation) ? STOA_NUMBER_I32 : type;
    return stoa_build(
        program,
        (stoa_instruction){.operation = operation, .type = type, .operands = {left, right}});
}

STOA_COLD stoa_value stoa_build_select(stoa_program *program, stoa_value mask, stoa_value if_true,
                                       stoa_value if_false) {
    if (if_true == if_false || stoa_is_constant(program, mask)) {
        return program->instructions.items[mask].constant.integer != 0 ? if_true : if_false;
    }
    // These are && and || of masks.
    if (mask == if_false || mask == if_true) {
        return stoa_build_binary(program, mask == if_false ? STOA_OP_AND : STOA_OP_OR, if_true,
                                 if_false);
    }
    if (opposite_of(program, mask) != 0) {
        return stoa_build_select(program, opposite_of(program, mask), if_false, if_true);
    }
    // Zeros need no select.
    const stoa_instruction *other = &program->instructions.items[if_false];
    if (other->operation == STOA_OP_CONSTANT && other->constant.bits == 0 &&
        other->type < STOA_NUMBER_F64) {
        return stoa_build_indexed(program, STOA_OP_AND, other->type, 0, if_true, mask);
    }
    return stoa_build(program, (stoa_instruction){.operation = STOA_OP_SELECT,
                                                  .type = stoa_value_type(program, if_true),
                                                  .operands = {mask, if_true, if_false}});
}

STOA_COLD stoa_value stoa_build_mask(stoa_program *program, bool truth) {
    return stoa_build_constant(program, STOA_NUMBER_I32, truth ? -1 : 0);
}

STOA_COLD stoa_value stoa_build_integer(stoa_program *program, uint32_t bits) {
    return stoa_build(program, (stoa_instruction){.constant = {bits}});
}
