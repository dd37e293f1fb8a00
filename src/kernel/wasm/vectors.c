// Selects the SIMD instructions for each operation.
#include "kernel/wasm/emitter.h"

enum {
    // Of those that jump to a quick way, since V8 takes memory for every local at every jump.
    MAX_SHORT_CUTS = 48
};

// By operation and the type of the first operand.
static const uint8_t OPCODES[STOA_OP_COUNT][STOA_NUMBER_TYPE_COUNT] = {
    [STOA_OP_NOT] = {STOA_V128_NOT, STOA_V128_NOT, STOA_V128_NOT, STOA_V128_NOT},
    [STOA_OP_AND] = {STOA_V128_AND, STOA_V128_AND, STOA_V128_AND, STOA_V128_AND},
    [STOA_OP_AND_NOT] = {STOA_V128_AND_NOT, STOA_V128_AND_NOT, STOA_V128_AND_NOT,
                         STOA_V128_AND_NOT},
    [STOA_OP_OR] = {STOA_V128_OR, STOA_V128_OR, STOA_V128_OR, STOA_V128_OR},
    [STOA_OP_XOR] = {STOA_V128_XOR, STOA_V128_XOR, STOA_V128_XOR, STOA_V128_XOR},
    [STOA_OP_EQUAL] = {STOA_I32X4_EQ, STOA_I32X4_EQ, STOA_F32X4_EQ, STOA_F64X2_EQ},
    [STOA_OP_NOT_EQUAL] = {STOA_I32X4_NE, STOA_I32X4_NE, STOA_F32X4_NE, STOA_F64X2_NE,
                           STOA_I32X4_NE},
    [STOA_OP_LESS] = {STOA_I32X4_LT_S, STOA_I32X4_LT_U, STOA_F32X4_LT, STOA_F64X2_LT},
    [STOA_OP_LESS_EQUAL] = {STOA_I32X4_LE_S, STOA_I32X4_LE_U, STOA_F32X4_LE, STOA_F64X2_LE},
    [STOA_OP_MINIMUM] = {STOA_I32X4_MIN_S, STOA_I32X4_MIN_U, STOA_F32X4_MIN, STOA_F64X2_MIN},
    [STOA_OP_MAXIMUM] = {STOA_I32X4_MAX_S, STOA_I32X4_MAX_U, STOA_F32X4_MAX, STOA_F64X2_MAX},
    [STOA_OP_ABSOLUTE] = {STOA_I32X4_ABS, 0, STOA_F32X4_ABS, STOA_F64X2_ABS},
    [STOA_OP_NEGATE] = {STOA_I32X4_NEG, STOA_I32X4_NEG, STOA_F32X4_NEG, STOA_F64X2_NEG},
    [STOA_OP_ADD] = {STOA_I32X4_ADD, STOA_I32X4_ADD, STOA_F32X4_ADD, STOA_F64X2_ADD,
                     STOA_I32X4_ADD},
    [STOA_OP_SUBTRACT] = {STOA_I32X4_SUB, STOA_I32X4_SUB, STOA_F32X4_SUB, STOA_F64X2_SUB},
    [STOA_OP_MULTIPLY] = {STOA_I32X4_MUL, STOA_I32X4_MUL, STOA_F32X4_MUL, STOA_F64X2_MUL},
    [STOA_OP_DIVIDE] = {0, 0, STOA_F32X4_DIV, STOA_F64X2_DIV},
    [STOA_OP_SQUARE_ROOT] = {0, 0, STOA_F32X4_SQRT, STOA_F64X2_SQRT},
    [STOA_OP_CEILING] = {0, 0, STOA_F32X4_CEIL, STOA_F64X2_CEIL},
    [STOA_OP_FLOOR] = {0, 0, STOA_F32X4_FLOOR, STOA_F64X2_FLOOR},
    [STOA_OP_TRUNCATE] = {0, 0, STOA_F32X4_TRUNC, STOA_F64X2_TRUNC},
    [STOA_OP_SHIFT_LEFT] = {STOA_I32X4_SHL, STOA_I32X4_SHL, 0, 0},
    [STOA_OP_SHIFT_RIGHT] = {STOA_I32X4_SHR_S, STOA_I32X4_SHR_U, 0, 0},
};

// By the type converted from, and then to. Between integers there is nothing to do.
static const uint8_t CONVERSIONS[STOA_NUMBER_TYPE_COUNT][STOA_NUMBER_TYPE_COUNT] = {
    [STOA_NUMBER_I32] = {0, 0, STOA_F32X4_FROM_I32, STOA_F64X2_FROM_I32},
    [STOA_NUMBER_U32] = {0, 0, STOA_F32X4_FROM_U32, STOA_F64X2_FROM_U32},
    [STOA_NUMBER_F32] = {STOA_I32X4_FROM_F32, STOA_U32X4_FROM_F32, 0, STOA_F64X2_PROMOTE},
    [STOA_NUMBER_F64] = {STOA_I32X4_FROM_F64, STOA_U32X4_FROM_F64, STOA_F32X4_DEMOTE, 0},
};

uint32_t stoa_local_of(const stoa_emitter *self, stoa_value value, uint32_t half) {
    const stoa_kernel_schedule *schedule = &self->kernel->schedule;
    uint32_t local = stoa_search_locals(self, self->kernel->searches.count) +
                     2 * schedule->registers.items[value];
    // What does not vary is the same in every half, so only one is kept.
    bool varies = self->program->instructions.items[value].varies;
    return varies ? local + half + 2 * schedule->register_count * self->group : local;
}

void stoa_emit_get(stoa_emitter *self, stoa_value value, uint32_t half) {
    stoa_wasm_get(&self->wasm, stoa_local_of(self, value, half));
}

void stoa_emit_mask(stoa_emitter *self, stoa_value mask, stoa_number_type type, uint32_t half) {
    stoa_emit_get(self, mask, 0);
    if (type == STOA_NUMBER_F64) {
        stoa_emit_get(self, mask, 0);
        stoa_wasm_pick_words(&self->wasm, half == 0 ? 0x0011 : 0x2233);
    }
}

static void push_conversion(stoa_emitter *self, const stoa_instruction *instruction,
                            uint32_t half) {
    stoa_wasm *wasm = &self->wasm;
    const stoa_program *program = self->program;
    stoa_value operand = instruction->operands[0];
    stoa_number_type from = stoa_value_type(program, operand);
    uint8_t opcode = CONVERSIONS[from][instruction->type];
    stoa_emit_get(self, operand, 0);
    if (half == 1) {
        // Widening reads the low lanes.
        stoa_emit_get(self, operand, 0);
        stoa_wasm_pick_halves(wasm, 1, 1);
    }
    if (opcode != 0) {
        stoa_wasm_simd(wasm, opcode);
    }
    if (from == STOA_NUMBER_F64) {
        stoa_emit_get(self, operand, 1);
        stoa_wasm_simd(wasm, opcode);
        stoa_wasm_pick_halves(wasm, 0, 2);
    }
}

static void push_bits(stoa_emitter *self, const stoa_instruction *instruction, uint32_t half) {
    stoa_wasm *wasm = &self->wasm;
    const stoa_program *program = self->program;
    stoa_value operand = instruction->operands[0];
    stoa_emit_get(self, operand, 0);
    if (instruction->type == STOA_NUMBER_F64) {
        stoa_wasm_v128_const(wasm, 0);
        stoa_wasm_pick_words(wasm, half == 0 ? 0x4051 : 0x6273);
    } else if (stoa_value_type(program, operand) == STOA_NUMBER_F64) {
        stoa_emit_get(self, operand, 1);
        stoa_wasm_pick_words(wasm, instruction->index == 0 ? 0x0246 : 0x1357);
    }
}

// SIMD shifts every lane by one count, so counts that vary take a lane at a time.
static void push_shift(stoa_emitter *self, const stoa_instruction *instruction) {
    stoa_wasm *wasm = &self->wasm;
    const stoa_program *program = self->program;
    const stoa_instruction *count = &program->instructions.items[instruction->operands[1]];
    uint32_t numbers = stoa_local_of(self, instruction->operands[0], 0);
    uint8_t opcode = OPCODES[instruction->operation][instruction->type];
    stoa_wasm_get(wasm, numbers);
    if (count->operation == STOA_OP_CONSTANT) {
        stoa_wasm_i32_const(wasm, count->constant.integer % 32);
        stoa_wasm_simd(wasm, opcode);
        return;
    }
    uint32_t counts = stoa_local_of(self, instruction->operands[1], 0);
    if (!count->varies) {
        stoa_wasm_get(wasm, counts);
        stoa_wasm_lane(wasm, STOA_I32X4_EXTRACT_LANE, 0);
        stoa_wasm_simd(wasm, opcode);
        return;
    }
    for (uint32_t lane = 0; lane < STOA_LANES; lane++) {
        stoa_wasm_get(wasm, numbers);
        stoa_wasm_lane(wasm, STOA_I32X4_EXTRACT_LANE, lane);
        stoa_wasm_get(wasm, counts);
        stoa_wasm_lane(wasm, STOA_I32X4_EXTRACT_LANE, lane);
        stoa_wasm_byte(wasm, (uint8_t)(STOA_WASM_I32_SHL + opcode - STOA_I32X4_SHL));
        stoa_wasm_lane(wasm, STOA_I32X4_REPLACE_LANE, lane);
    }
}

// Beside a constant that is neither zero nor NaN, the "pseudo" minimum and maximum give the same
// result, in one machine instruction where the true ones take up to eight.
static bool is_plain_bound(const stoa_instruction *bound) {
    double number = bound->type == STOA_NUMBER_F32 ? bound->constant.f32 : bound->constant.f64;
    return bound->operation == STOA_OP_CONSTANT && !stoa_is_integer(bound->type) &&
           (number < 0 || number > 0);
}

static void push_plain(stoa_emitter *self, const stoa_instruction *instruction, uint32_t half) {
    stoa_wasm *wasm = &self->wasm;
    const stoa_program *program = self->program;
    const stoa_value *operands = instruction->operands;
    stoa_operation operation = instruction->operation;
    uint32_t opcode = OPCODES[operation][stoa_value_type(program, operands[0])];
    if ((operation == STOA_OP_MINIMUM || operation == STOA_OP_MAXIMUM) &&
        is_plain_bound(&program->instructions.items[operands[1]])) {
        opcode += STOA_F32X4_PMIN - STOA_F32X4_MIN;
    }
    for (uint32_t at = 0; at < STOA_MAX_OPERANDS && operands[at] != 0; at++) {
        stoa_emit_get(self, operands[at], half);
    }
    stoa_wasm_simd(wasm, opcode);
}

static void push_magnitude(stoa_wasm *wasm, uint32_t local) {
    stoa_wasm_get(wasm, local);
    stoa_wasm_simd(wasm, STOA_F64X2_ABS);
}

static void push_lane_remainder(stoa_wasm *wasm, uint32_t dividend, uint32_t divisor,
                                uint8_t lane) {
    stoa_wasm_get(wasm, dividend);
    stoa_wasm_lane(wasm, STOA_F64X2_EXTRACT_LANE, lane);
    stoa_wasm_get(wasm, divisor);
    stoa_wasm_lane(wasm, STOA_F64X2_EXTRACT_LANE, lane);
    stoa_wasm_op(wasm, STOA_WASM_CALL, STOA_FUNCTION_REMAINDER);
}

// a - trunc(a / b) * b is exact when the product is: when b is finite with the 24 digits of an f32
// and the quotient has at most the other 29. The core computes the other cases a lane at a time.
void stoa_emit_remainder(stoa_wasm *wasm, uint32_t dividend, uint32_t divisor, uint32_t scratch) {
    uint32_t quotient = scratch;
    uint32_t rest = scratch + 1;
    stoa_wasm_get(wasm, dividend);
    stoa_wasm_get(wasm, dividend);
    stoa_wasm_get(wasm, divisor);
    stoa_wasm_simd(wasm, STOA_F64X2_DIV);
    stoa_wasm_simd(wasm, STOA_F64X2_TRUNC);
    stoa_wasm_op(wasm, STOA_WASM_LOCAL_TEE, quotient);
    stoa_wasm_get(wasm, divisor);
    stoa_wasm_simd(wasm, STOA_F64X2_MUL);
    stoa_wasm_simd(wasm, STOA_F64X2_SUB);
    stoa_wasm_set(wasm, rest);

    push_magnitude(wasm, quotient);
    stoa_wasm_v128_const(wasm, (stoa_number){.f64 = 0x1p29}.bits);
    stoa_wasm_simd(wasm, STOA_F64X2_LT);
    push_magnitude(wasm, rest);
    push_magnitude(wasm, divisor);
    stoa_wasm_simd(wasm, STOA_F64X2_LT);
    stoa_wasm_simd(wasm, STOA_V128_AND);
    stoa_wasm_get(wasm, divisor);
    stoa_wasm_v128_const(wasm, UINT64_MAX << 29);
    stoa_wasm_simd(wasm, STOA_V128_AND);
    stoa_wasm_get(wasm, divisor);
    stoa_wasm_simd(wasm, STOA_F64X2_EQ);
    stoa_wasm_simd(wasm, STOA_V128_AND);
    stoa_wasm_simd(wasm, STOA_I32X4_ALL_TRUE);

    stoa_wasm_op(wasm, STOA_WASM_IF, STOA_WASM_TYPE_V128);
    // Even a zero takes the sign of the dividend.
    stoa_wasm_get(wasm, rest);
    stoa_wasm_get(wasm, dividend);
    stoa_wasm_v128_const(wasm, UINT64_MAX >> 1);
    stoa_wasm_simd(wasm, STOA_V128_BITSELECT);
    stoa_wasm_byte(wasm, STOA_WASM_ELSE);
    push_lane_remainder(wasm, dividend, divisor, 0);
    stoa_wasm_simd(wasm, STOA_F64X2_SPLAT);
    push_lane_remainder(wasm, dividend, divisor, 1);
    stoa_wasm_lane(wasm, STOA_F64X2_REPLACE_LANE, 1);
    stoa_wasm_byte(wasm, STOA_WASM_END);
}

static void push_remainder(stoa_emitter *self, const stoa_value *operands, uint32_t half) {
    if (self->short_cuts++ < MAX_SHORT_CUTS) {
        stoa_emit_remainder(&self->wasm, stoa_local_of(self, operands[0], half),
                            stoa_local_of(self, operands[1], half), stoa_local_of(self, 0, 0));
        return;
    }
    stoa_emit_get(self, operands[0], half);
    stoa_emit_get(self, operands[1], half);
    stoa_wasm_op(&self->wasm, STOA_WASM_CALL, self->import_count + 1);
}

static void push_f32(stoa_wasm *wasm, float number) {
    uint64_t bits = (stoa_number){.f32 = number}.integer;
    stoa_wasm_v128_const(wasm, bits << 32 | bits);
}

// Takes off the nearest multiple of 2^32, which is exact. Of what is left, only 2^31 is out of
// range, and it saturates at one less. An infinity leaves NaN, and so 0.
static void push_wrapped(stoa_emitter *self, stoa_value number) {
    stoa_wasm *wasm = &self->wasm;
    bool has_short_cut = self->short_cuts++ < MAX_SHORT_CUTS;
    if (has_short_cut) {
        push_f32(wasm, 0x1p31F);
        stoa_emit_get(self, number, 0);
        stoa_wasm_simd(wasm, STOA_F32X4_ABS);
        stoa_wasm_simd(wasm, STOA_F32X4_LE);
        stoa_wasm_simd(wasm, STOA_I32X4_BITMASK);
        stoa_wasm_op(wasm, STOA_WASM_IF, STOA_WASM_TYPE_V128);
    }
    stoa_emit_get(self, number, 0);
    stoa_emit_get(self, number, 0);
    push_f32(wasm, 0x1p-32F);
    stoa_wasm_simd(wasm, STOA_F32X4_MUL);
    stoa_wasm_simd(wasm, STOA_F32X4_NEAREST);
    push_f32(wasm, 0x1p32F);
    stoa_wasm_simd(wasm, STOA_F32X4_MUL);
    stoa_wasm_simd(wasm, STOA_F32X4_SUB);
    stoa_wasm_op(wasm, STOA_WASM_LOCAL_TEE, stoa_local_of(self, 0, 0));
    stoa_wasm_simd(wasm, STOA_I32X4_FROM_F32);
    stoa_emit_get(self, 0, 0);
    push_f32(wasm, 0x1p31F);
    stoa_wasm_simd(wasm, STOA_F32X4_EQ);
    stoa_wasm_simd(wasm, STOA_I32X4_SUB);
    if (has_short_cut) {
        stoa_wasm_byte(wasm, STOA_WASM_ELSE);
        stoa_emit_get(self, number, 0);
        stoa_wasm_simd(wasm, STOA_I32X4_FROM_F32);
        stoa_wasm_byte(wasm, STOA_WASM_END);
    }
}

void stoa_emit_arithmetic(stoa_emitter *self, const stoa_instruction *instruction, uint32_t half) {
    stoa_wasm *wasm = &self->wasm;
    const stoa_value *operands = instruction->operands;
    switch (instruction->operation) {
    case STOA_OP_BITS:
        push_bits(self, instruction, half);
        break;
    case STOA_OP_JOIN:
        stoa_emit_get(self, operands[0], 0);
        stoa_emit_get(self, operands[1], 0);
        stoa_wasm_pick_words(wasm, half == 0 ? 0x0415 : 0x2637);
        break;
    case STOA_OP_SELECT:
        stoa_emit_get(self, operands[1], half);
        stoa_emit_get(self, operands[2], half);
        stoa_emit_mask(self, operands[0], instruction->type, half);
        stoa_wasm_simd(wasm, STOA_V128_BITSELECT);
        break;
    case STOA_OP_SHIFT_LEFT:
    case STOA_OP_SHIFT_RIGHT:
        push_shift(self, instruction);
        break;
    case STOA_OP_CONVERT:
        push_conversion(self, instruction, half);
        break;
    case STOA_OP_WRAP:
        push_wrapped(self, operands[0]);
        break;
    case STOA_OP_REMAINDER:
        push_remainder(self, operands, half);
        break;
    default:
        push_plain(self, instruction, half);
        if (stoa_is_comparison(instruction->operation) &&
            stoa_value_type(self->program, operands[0]) == STOA_NUMBER_F64) {
            push_plain(self, instruction, 1);
            stoa_wasm_pick_words(wasm, 0x0246);
        }
    }
}
