// Selects the SIMD instructions for each operation. Four rows of f64 take two vectors, its halves.
#include "kernel/wasm/vectors.h"

#include "kernel/run/plan.h"
#include "kernel/wasm/lanes.h"

// By operation and the type of the first operand.
static const uint8_t OPCODES[STOA_OP_COUNT][STOA_NUMBER_TYPE_COUNT] = {
    [STOA_OP_NOT] = {STOA_V128_NOT, STOA_V128_NOT, STOA_V128_NOT, STOA_V128_NOT},
    [STOA_OP_AND] = {STOA_V128_AND, STOA_V128_AND, STOA_V128_AND, STOA_V128_AND},
    [STOA_OP_OR] = {STOA_V128_OR, STOA_V128_OR, STOA_V128_OR, STOA_V128_OR},
    [STOA_OP_XOR] = {STOA_V128_XOR, STOA_V128_XOR, STOA_V128_XOR, STOA_V128_XOR},
    [STOA_OP_EQUAL] = {STOA_I32X4_EQ, STOA_I32X4_EQ, STOA_F32X4_EQ, STOA_F64X2_EQ},
    [STOA_OP_NOT_EQUAL] = {STOA_I32X4_NE, STOA_I32X4_NE, STOA_F32X4_NE, STOA_F64X2_NE},
    [STOA_OP_LESS] = {STOA_I32X4_LT_S, STOA_I32X4_LT_U, STOA_F32X4_LT, STOA_F64X2_LT},
    [STOA_OP_LESS_EQUAL] = {STOA_I32X4_LE_S, STOA_I32X4_LE_U, STOA_F32X4_LE, STOA_F64X2_LE},
    [STOA_OP_MINIMUM] = {STOA_I32X4_MIN_S, STOA_I32X4_MIN_U, STOA_F32X4_MIN, STOA_F64X2_MIN},
    [STOA_OP_MAXIMUM] = {STOA_I32X4_MAX_S, STOA_I32X4_MAX_U, STOA_F32X4_MAX, STOA_F64X2_MAX},
    [STOA_OP_ABSOLUTE] = {STOA_I32X4_ABS, 0, STOA_F32X4_ABS, STOA_F64X2_ABS},
    [STOA_OP_NEGATE] = {STOA_I32X4_NEG, STOA_I32X4_NEG, STOA_F32X4_NEG, STOA_F64X2_NEG},
    [STOA_OP_ADD] = {STOA_I32X4_ADD, STOA_I32X4_ADD, STOA_F32X4_ADD, STOA_F64X2_ADD},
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

uint32_t stoa_vectors_local_count(const stoa_program *program) {
    return 2 * program->instructions.count;
}

uint32_t stoa_vectors_local(const stoa_program *program, stoa_value value, uint32_t half) {
    // What does not vary is the same in both halves, so only one is kept.
    bool second = half == 1 && (value == 0 || program->instructions.items[value].varies);
    return STOA_LOCAL_POINTERS + program->fields.count + 2 * value + second;
}

static uint32_t half_count(stoa_number_type type) {
    return type == STOA_NUMBER_F64 ? 2 : 1;
}

static void push_conversion(stoa_wasm *wasm, const stoa_program *program,
                            const stoa_instruction *instruction, uint32_t half) {
    stoa_value operand = instruction->operands[0];
    stoa_number_type from = stoa_value_type(program, operand);
    uint8_t opcode = CONVERSIONS[from][instruction->type];
    stoa_wasm_get(wasm, stoa_vectors_local(program, operand, 0));
    if (half == 1) {
        // Widening reads the low lanes.
        stoa_wasm_get(wasm, stoa_vectors_local(program, operand, 0));
        stoa_wasm_pick_halves(wasm, 1, 1);
    }
    if (opcode != 0) {
        stoa_wasm_simd(wasm, opcode);
    }
    if (from == STOA_NUMBER_F64) {
        stoa_wasm_get(wasm, stoa_vectors_local(program, operand, 1));
        stoa_wasm_simd(wasm, opcode);
        stoa_wasm_pick_halves(wasm, 0, 2);
    }
}

static void push_bits(stoa_wasm *wasm, const stoa_program *program,
                      const stoa_instruction *instruction, uint32_t half) {
    stoa_value operand = instruction->operands[0];
    stoa_wasm_get(wasm, stoa_vectors_local(program, operand, 0));
    if (instruction->type == STOA_NUMBER_F64) {
        stoa_wasm_v128_const(wasm, 0);
        stoa_wasm_pick_words(wasm, half == 0 ? 0x4051 : 0x6273);
    } else if (stoa_value_type(program, operand) == STOA_NUMBER_F64) {
        stoa_wasm_get(wasm, stoa_vectors_local(program, operand, 1));
        stoa_wasm_pick_words(wasm, instruction->index == 0 ? 0x0246 : 0x1357);
    }
}

static void push_select(stoa_wasm *wasm, const stoa_program *program,
                        const stoa_instruction *instruction, uint32_t half) {
    uint32_t mask = stoa_vectors_local(program, instruction->operands[0], 0);
    bool wide = instruction->type == STOA_NUMBER_F64;
    stoa_wasm_get(wasm, stoa_vectors_local(program, instruction->operands[1], half));
    stoa_wasm_get(wasm, stoa_vectors_local(program, instruction->operands[2], half));
    stoa_wasm_get(wasm, mask);
    if (wide) {
        stoa_wasm_get(wasm, mask);
        stoa_wasm_pick_words(wasm, half == 0 ? 0x0011 : 0x2233);
    }
    stoa_wasm_simd(wasm, STOA_V128_BITSELECT);
}

// SIMD shifts every lane by one count, so counts that vary take a lane at a time.
static void push_shift(stoa_wasm *wasm, const stoa_program *program,
                       const stoa_instruction *instruction) {
    const stoa_instruction *count = &program->instructions.items[instruction->operands[1]];
    uint32_t numbers = stoa_vectors_local(program, instruction->operands[0], 0);
    uint8_t opcode = OPCODES[instruction->operation][instruction->type];
    stoa_wasm_get(wasm, numbers);
    if (count->operation == STOA_OP_CONSTANT) {
        stoa_wasm_i32_const(wasm, count->constant.integer % 32);
        stoa_wasm_simd(wasm, opcode);
        return;
    }
    uint32_t counts = stoa_vectors_local(program, instruction->operands[1], 0);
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

static void push_plain(stoa_wasm *wasm, const stoa_program *program,
                       const stoa_instruction *instruction, uint32_t half) {
    const stoa_value *operands = instruction->operands;
    stoa_operation operation = instruction->operation;
    uint32_t opcode = OPCODES[operation][stoa_value_type(program, operands[0])];
    if ((operation == STOA_OP_MINIMUM || operation == STOA_OP_MAXIMUM) &&
        is_plain_bound(&program->instructions.items[operands[1]])) {
        opcode += STOA_F32X4_PMIN - STOA_F32X4_MIN;
    }
    for (uint32_t at = 0; at < STOA_MAX_OPERANDS && operands[at] != 0; at++) {
        stoa_wasm_get(wasm, stoa_vectors_local(program, operands[at], half));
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
static void push_remainder(stoa_wasm *wasm, const stoa_program *program, uint32_t dividend,
                           uint32_t divisor) {
    uint32_t quotient = stoa_vectors_local(program, 0, 0);
    uint32_t rest = stoa_vectors_local(program, 0, 1);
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

static void push_half(stoa_wasm *wasm, const stoa_program *program,
                      const stoa_instruction *instruction, uint32_t row, uint32_t half) {
    const stoa_value *operands = instruction->operands;
    switch (instruction->operation) {
    case STOA_OP_CONSTANT: {
        uint64_t bits = instruction->constant.bits;
        stoa_wasm_v128_const(wasm, instruction->type == STOA_NUMBER_F64 ? bits : bits << 32 | bits);
        break;
    }
    case STOA_OP_PARAM:
        stoa_wasm_i32_load(wasm, STOA_LOCAL_KERNEL, STOA_PLAN_PARAMS);
        stoa_wasm_simd_memory(wasm, STOA_V128_LOAD64_SPLAT, instruction->index * 8);
        break;
    case STOA_OP_KEY:
        stoa_wasm_get(wasm, STOA_LOCAL_KERNEL);
        stoa_wasm_simd_memory(wasm, STOA_V128_LOAD32_SPLAT, STOA_PLAN_KEY + instruction->index * 4);
        break;
    case STOA_OP_LOAD:
        stoa_lanes_load(wasm, &program->fields.items[instruction->index].layout,
                        STOA_LOCAL_POINTERS + instruction->index, row + 2 * half);
        break;
    case STOA_OP_BITS:
        push_bits(wasm, program, instruction, half);
        break;
    case STOA_OP_SELECT:
        push_select(wasm, program, instruction, half);
        break;
    case STOA_OP_SHIFT_LEFT:
    case STOA_OP_SHIFT_RIGHT:
        push_shift(wasm, program, instruction);
        break;
    case STOA_OP_CONVERT:
        push_conversion(wasm, program, instruction, half);
        break;
    case STOA_OP_REMAINDER:
        push_remainder(wasm, program, stoa_vectors_local(program, operands[0], half),
                       stoa_vectors_local(program, operands[1], half));
        break;
    default:
        push_plain(wasm, program, instruction, half);
        if (stoa_is_comparison(instruction->operation) &&
            stoa_value_type(program, operands[0]) == STOA_NUMBER_F64) {
            push_plain(wasm, program, instruction, 1);
            stoa_wasm_pick_words(wasm, 0x0246);
        }
    }
}

void stoa_vectors_compute(stoa_wasm *wasm, const stoa_program *program, stoa_value value,
                          uint32_t row) {
    const stoa_instruction *instruction = &program->instructions.items[value];
    uint32_t halves = instruction->varies ? half_count(instruction->type) : 1;
    for (uint32_t half = 0; half < halves; half++) {
        push_half(wasm, program, instruction, row, half);
        stoa_wasm_set(wasm, stoa_vectors_local(program, value, half));
    }
}

void stoa_vectors_store(stoa_wasm *wasm, const stoa_program *program, uint32_t field,
                        uint32_t row) {
    stoa_value value = program->fields.items[field].current;
    for (uint32_t half = 0; half < half_count(stoa_value_type(program, value)); half++) {
        stoa_lanes_store(wasm, &program->fields.items[field].layout, STOA_LOCAL_POINTERS + field,
                         row + 2 * half, stoa_vectors_local(program, value, half));
    }
}
