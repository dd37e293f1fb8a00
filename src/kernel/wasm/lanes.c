// Loads and stores numbers that lie side by side at once, and those within larger cells one by one.
#include "kernel/wasm/lanes.h"

static uint32_t lane_count(const stoa_field_layout *layout) {
    return layout->type == STOA_NUMBER_F64 ? 2 : 4;
}

// `family` is the opcode for lanes of one byte.
static void move_lane(stoa_wasm *wasm, uint32_t family, uint32_t size, uint32_t offset,
                      uint32_t lane) {
    stoa_wasm_simd_memory(wasm, family + (uint32_t)__builtin_ctz(size), offset);
    stoa_wasm_byte(wasm, (uint8_t)lane);
}

void stoa_lanes_load(stoa_wasm *wasm, const stoa_field_layout *layout, uint32_t pointer,
                     uint32_t row) {
    uint32_t offset = row * layout->stride + layout->offset;
    if (layout->stride == layout->size) {
        uint32_t narrow = layout->size == 1 ? STOA_V128_LOAD32_ZERO : STOA_V128_LOAD64_ZERO;
        stoa_wasm_get(wasm, pointer);
        stoa_wasm_simd_memory(wasm, layout->size < 4 ? narrow : STOA_V128_LOAD, offset);
    } else {
        // Each load takes an address from under the vector so far.
        for (uint32_t lane = 0; lane < lane_count(layout); lane++) {
            stoa_wasm_get(wasm, pointer);
        }
        stoa_wasm_v128_const(wasm, 0);
        for (uint32_t lane = 0; lane < lane_count(layout); lane++) {
            move_lane(wasm, STOA_V128_LOAD8_LANE, layout->size, offset + lane * layout->stride,
                      lane);
        }
    }
    if (layout->size == 1) {
        stoa_wasm_simd(wasm, layout->is_signed ? STOA_I16X8_EXTEND_S : STOA_I16X8_EXTEND_U);
    }
    if (layout->size <= 2) {
        stoa_wasm_simd(wasm, layout->is_signed ? STOA_I32X4_EXTEND_S : STOA_I32X4_EXTEND_U);
    }
}

void stoa_lanes_store(stoa_wasm *wasm, const stoa_field_layout *layout, uint32_t pointer,
                      uint32_t row, uint32_t local) {
    uint32_t offset = row * layout->stride + layout->offset;
    uint32_t size = layout->size;
    if (layout->stride != size) {
        for (uint32_t lane = 0; lane < lane_count(layout); lane++) {
            stoa_wasm_get(wasm, pointer);
            stoa_wasm_get(wasm, local);
            move_lane(wasm, STOA_V128_STORE8_LANE, size, offset + lane * layout->stride,
                      size < 4 ? lane * 4 / size : lane);
        }
        return;
    }
    stoa_wasm_get(wasm, pointer);
    stoa_wasm_get(wasm, local);
    if (size >= 4) {
        stoa_wasm_simd_memory(wasm, STOA_V128_STORE, offset);
        return;
    }
    // Gathers the low bytes of each lane at the start of the vector.
    stoa_wasm_get(wasm, local);
    stoa_wasm_simd(wasm, STOA_I8X16_SHUFFLE);
    for (uint32_t at = 0; at < 16; at++) {
        stoa_wasm_byte(wasm, (uint8_t)((at / size * 4 + at % size) % 16));
    }
    move_lane(wasm, STOA_V128_STORE8_LANE, 4 * size, offset, 0);
}
