// Encodes numbers, sections and instructions. Inlined, these would be most of the compiler's size.
#include "kernel/wasm/wasm.h"

#include <string.h>

enum {
    SIMD_PREFIX = 0xFD,
    SIZE_BYTES = 5, // a size is padded to its longest form, so that it can be filled in later
    MORE = 0x80,
    SIGN = 0x40
};

STOA_COLD void stoa_wasm_bytes(stoa_wasm *wasm, const void *bytes, size_t size) {
    if (wasm->status == STOA_OK) {
        wasm->status = stoa_bytes_append(wasm->context, &wasm->bytes, bytes, size);
    }
}

STOA_COLD void stoa_wasm_byte(stoa_wasm *wasm, uint8_t byte) {
    stoa_wasm_bytes(wasm, &byte, 1);
}

// Writes seven bits a byte, until what is left is below `last`.
STOA_COLD static void write_groups(stoa_wasm *wasm, uint32_t number, uint32_t last) {
    for (; number >= last; number >>= 7) {
        stoa_wasm_byte(wasm, (uint8_t)(number | MORE));
    }
    stoa_wasm_byte(wasm, (uint8_t)number);
}

STOA_COLD void stoa_wasm_unsigned(stoa_wasm *wasm, uint32_t number) {
    write_groups(wasm, number, MORE);
}

STOA_COLD void stoa_wasm_name(stoa_wasm *wasm, const char *name) {
    stoa_wasm_unsigned(wasm, (uint32_t)strlen(name));
    stoa_wasm_bytes(wasm, name, strlen(name));
}

STOA_COLD uint32_t stoa_wasm_begin_sized(stoa_wasm *wasm) {
    static const uint8_t zero[SIZE_BYTES] = {MORE, MORE, MORE, MORE, 0};
    stoa_wasm_bytes(wasm, zero, sizeof zero);
    return wasm->bytes.count;
}

STOA_COLD void stoa_wasm_end_sized(stoa_wasm *wasm, uint32_t start) {
    uint32_t size = wasm->bytes.count - start;
    for (uint32_t at = 0; at < SIZE_BYTES && wasm->status == STOA_OK; at++) {
        wasm->bytes.items[start - SIZE_BYTES + at] |= (size >> (7 * at)) % MORE;
    }
}

STOA_COLD void stoa_wasm_op(stoa_wasm *wasm, uint8_t opcode, uint32_t immediate) {
    stoa_wasm_byte(wasm, opcode);
    stoa_wasm_unsigned(wasm, immediate);
}

// The number must be below 2^31.
STOA_COLD void stoa_wasm_i32_const(stoa_wasm *wasm, uint32_t number) {
    stoa_wasm_byte(wasm, STOA_WASM_I32_CONST);
    write_groups(wasm, number, SIGN);
}

STOA_COLD void stoa_wasm_i32_with(stoa_wasm *wasm, uint8_t opcode, uint32_t number) {
    stoa_wasm_i32_const(wasm, number);
    stoa_wasm_byte(wasm, opcode);
}

STOA_COLD void stoa_wasm_i32_load(stoa_wasm *wasm, uint32_t local, uint32_t offset) {
    stoa_wasm_get(wasm, local);
    stoa_wasm_op(wasm, STOA_WASM_I32_LOAD, 2); // aligned to 2^2 bytes
    stoa_wasm_unsigned(wasm, offset);
}

STOA_COLD void stoa_wasm_simd(stoa_wasm *wasm, uint32_t opcode) {
    stoa_wasm_op(wasm, SIMD_PREFIX, opcode);
}

STOA_COLD void stoa_wasm_simd_memory(stoa_wasm *wasm, uint32_t opcode, uint32_t offset) {
    stoa_wasm_simd(wasm, opcode);
    stoa_wasm_byte(wasm, 0); // no promise of alignment, which engines have no use for
    stoa_wasm_unsigned(wasm, offset);
}

STOA_COLD void stoa_wasm_lane(stoa_wasm *wasm, uint32_t opcode, uint32_t lane) {
    stoa_wasm_simd(wasm, opcode);
    stoa_wasm_byte(wasm, (uint8_t)lane);
}

STOA_COLD void stoa_wasm_v128_const(stoa_wasm *wasm, uint64_t bits) {
    stoa_wasm_simd(wasm, STOA_V128_CONST);
    stoa_wasm_bytes(wasm, &bits, sizeof bits);
    stoa_wasm_bytes(wasm, &bits, sizeof bits);
}

STOA_COLD void stoa_wasm_v128_steps(stoa_wasm *wasm, uint32_t first, uint32_t step) {
    uint32_t words[] = {first, first + step, first + 2 * step, first + 3 * step};
    stoa_wasm_simd(wasm, STOA_V128_CONST);
    stoa_wasm_bytes(wasm, words, sizeof words);
}

STOA_COLD void stoa_wasm_pick_halves(stoa_wasm *wasm, uint8_t low, uint8_t high) {
    stoa_wasm_pick_words(wasm, 0x0101U + 0x2200U * low + 0x22U * high);
}

STOA_COLD void stoa_wasm_pick_words(stoa_wasm *wasm, uint32_t digits) {
    stoa_wasm_simd(wasm, STOA_I8X16_SHUFFLE);
    for (uint32_t shift = 16; shift > 0; shift -= 4) {
        uint32_t bytes = 0x03020100U + 0x04040404U * ((digits >> (shift - 4)) % 16);
        stoa_wasm_bytes(wasm, &bytes, sizeof bytes);
    }
}
