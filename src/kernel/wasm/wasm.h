// Writes the WebAssembly binary format.
#ifndef STOA_WASM_H
#define STOA_WASM_H

#include "base/array.h"

enum {
    STOA_WASM_BLOCK = 0x02,
    STOA_WASM_LOOP = 0x03,
    STOA_WASM_IF = 0x04,
    STOA_WASM_ELSE = 0x05,
    STOA_WASM_END = 0x0B,
    STOA_WASM_BR = 0x0C,
    STOA_WASM_BR_IF = 0x0D,
    STOA_WASM_RETURN = 0x0F,
    STOA_WASM_CALL = 0x10,
    STOA_WASM_SELECT = 0x1B,
    STOA_WASM_LOCAL_GET = 0x20,
    STOA_WASM_LOCAL_SET = 0x21,
    STOA_WASM_LOCAL_TEE = 0x22,
    STOA_WASM_I32_LOAD = 0x28,
    STOA_WASM_I32_CONST = 0x41,
    STOA_WASM_I32_EQZ = 0x45,
    STOA_WASM_I32_EQ = 0x46,
    STOA_WASM_I32_NE = 0x47,
    STOA_WASM_I32_GT_S = 0x4A,
    STOA_WASM_I32_ADD = 0x6A,
    STOA_WASM_I32_SUB = 0x6B,
    STOA_WASM_I32_MUL = 0x6C,
    STOA_WASM_I32_SHL = 0x74, // followed by the signed and the unsigned shift to the right

    STOA_WASM_TYPE_NONE = 0x40,
    STOA_WASM_TYPE_FUNCTION = 0x60,
    STOA_WASM_TYPE_V128 = 0x7B,
    STOA_WASM_TYPE_F64 = 0x7C,
    STOA_WASM_TYPE_I32 = 0x7F
};

// The opcodes that follow the SIMD prefix.
enum {
    STOA_V128_LOAD = 0,
    STOA_V128_LOAD32_SPLAT = 9,
    STOA_V128_LOAD64_SPLAT = 10,
    STOA_V128_STORE = 11,
    STOA_V128_CONST = 12,
    STOA_I8X16_SHUFFLE = 13,
    STOA_I32X4_SPLAT = 17,
    STOA_F64X2_SPLAT = 20,
    STOA_I32X4_EXTRACT_LANE = 27,
    STOA_I32X4_REPLACE_LANE = 28,
    STOA_F64X2_EXTRACT_LANE = 33,
    STOA_F64X2_REPLACE_LANE = 34,
    STOA_I32X4_EQ = 55,
    STOA_I32X4_NE = 56,
    STOA_I32X4_LT_S = 57,
    STOA_I32X4_LT_U = 58,
    STOA_I32X4_LE_S = 61,
    STOA_I32X4_LE_U = 62,
    STOA_F32X4_EQ = 65,
    STOA_F32X4_NE = 66,
    STOA_F32X4_LT = 67,
    STOA_F32X4_LE = 69,
    STOA_F64X2_EQ = 71,
    STOA_F64X2_NE = 72,
    STOA_F64X2_LT = 73,
    STOA_F64X2_LE = 75,
    STOA_V128_NOT = 77,
    STOA_V128_AND = 78,
    STOA_V128_AND_NOT = 79,
    STOA_V128_OR = 80,
    STOA_V128_XOR = 81,
    STOA_V128_BITSELECT = 82,
    STOA_V128_LOAD8_LANE = 84,  // followed by those for 16, 32 and 64 bits
    STOA_V128_STORE8_LANE = 88, // followed by those for 16, 32 and 64 bits
    STOA_V128_LOAD32_ZERO = 92,
    STOA_V128_LOAD64_ZERO = 93,
    STOA_F32X4_DEMOTE = 94,
    STOA_F64X2_PROMOTE = 95,
    STOA_F32X4_CEIL = 103,
    STOA_F32X4_FLOOR = 104,
    STOA_F32X4_TRUNC = 105,
    STOA_F32X4_NEAREST = 106,
    STOA_F64X2_CEIL = 116,
    STOA_F64X2_FLOOR = 117,
    STOA_F64X2_TRUNC = 122,
    STOA_I16X8_EXTEND_S = 135,
    STOA_I16X8_EXTEND_U = 137,
    STOA_I32X4_ABS = 160,
    STOA_I32X4_NEG = 161,
    STOA_I32X4_ALL_TRUE = 163,
    STOA_I32X4_BITMASK = 164,
    STOA_I32X4_EXTEND_S = 167,
    STOA_I32X4_EXTEND_U = 169,
    STOA_I32X4_SHL = 171,
    STOA_I32X4_SHR_S = 172,
    STOA_I32X4_SHR_U = 173,
    STOA_I32X4_ADD = 174,
    STOA_I32X4_SUB = 177,
    STOA_I32X4_MUL = 181,
    STOA_I32X4_MIN_S = 182,
    STOA_I32X4_MIN_U = 183,
    STOA_I32X4_MAX_S = 184,
    STOA_I32X4_MAX_U = 185,
    STOA_F32X4_ABS = 224,
    STOA_F32X4_NEG = 225,
    STOA_F32X4_SQRT = 227,
    STOA_F32X4_ADD = 228,
    STOA_F32X4_SUB = 229,
    STOA_F32X4_MUL = 230,
    STOA_F32X4_DIV = 231,
    STOA_F32X4_MIN = 232,
    STOA_F32X4_MAX = 233,
    STOA_F32X4_PMIN = 234,
    STOA_F32X4_PMAX = 235,
    STOA_F64X2_ABS = 236,
    STOA_F64X2_NEG = 237,
    STOA_F64X2_SQRT = 239,
    STOA_F64X2_ADD = 240,
    STOA_F64X2_SUB = 241,
    STOA_F64X2_MUL = 242,
    STOA_F64X2_DIV = 243,
    STOA_F64X2_MIN = 244,
    STOA_F64X2_MAX = 245,
    STOA_F64X2_PMIN = 246,
    STOA_F64X2_PMAX = 247,
    STOA_I32X4_FROM_F32 = 248,
    STOA_U32X4_FROM_F32 = 249,
    STOA_F32X4_FROM_I32 = 250,
    STOA_F32X4_FROM_U32 = 251,
    STOA_I32X4_FROM_F64 = 252,
    STOA_U32X4_FROM_F64 = 253,
    STOA_F64X2_FROM_I32 = 254,
    STOA_F64X2_FROM_U32 = 255
};

// After a failure nothing more is written, and `status` keeps the failure.
typedef struct stoa_wasm {
    stoa_context *context;
    stoa_status status;
    stoa_bytes bytes;
} stoa_wasm;

void stoa_wasm_bytes(stoa_wasm *wasm, const void *bytes, size_t size);
void stoa_wasm_byte(stoa_wasm *wasm, uint8_t byte);
void stoa_wasm_unsigned(stoa_wasm *wasm, uint32_t number);
void stoa_wasm_name(stoa_wasm *wasm, const char *name);

// Bracket something that is preceded by its size. The first returns what the second needs.
uint32_t stoa_wasm_begin_sized(stoa_wasm *wasm);
void stoa_wasm_end_sized(stoa_wasm *wasm, uint32_t start);

// An instruction with one immediate: a local, a label, a function or a block's type.
void stoa_wasm_op(stoa_wasm *wasm, uint8_t opcode, uint32_t immediate);
void stoa_wasm_i32_const(stoa_wasm *wasm, uint32_t number);

// An operation on the top of the stack and a constant.
void stoa_wasm_i32_with(stoa_wasm *wasm, uint8_t opcode, uint32_t number);

// Pushes the word at `offset` from the address in a local.
void stoa_wasm_i32_load(stoa_wasm *wasm, uint32_t local, uint32_t offset);

void stoa_wasm_simd(stoa_wasm *wasm, uint32_t opcode);
void stoa_wasm_simd_memory(stoa_wasm *wasm, uint32_t opcode, uint32_t offset);

// An instruction that names a lane.
void stoa_wasm_lane(stoa_wasm *wasm, uint32_t opcode, uint32_t lane);

// Pushes a vector that holds these bits twice.
void stoa_wasm_v128_const(stoa_wasm *wasm, uint64_t bits);

// Pushes a vector of four words, from `first` in steps of `step`.
void stoa_wasm_v128_steps(stoa_wasm *wasm, uint32_t first, uint32_t step);

// Makes a vector from two of the four halves of the two on the stack.
void stoa_wasm_pick_halves(stoa_wasm *wasm, uint8_t low, uint8_t high);

// The same with four of their eight words: one for each hexadecimal digit, from the left.
void stoa_wasm_pick_words(stoa_wasm *wasm, uint32_t digits);

static inline void stoa_wasm_get(stoa_wasm *wasm, uint32_t local) {
    stoa_wasm_op(wasm, STOA_WASM_LOCAL_GET, local);
}

static inline void stoa_wasm_set(stoa_wasm *wasm, uint32_t local) {
    stoa_wasm_op(wasm, STOA_WASM_LOCAL_SET, local);
}

#endif
