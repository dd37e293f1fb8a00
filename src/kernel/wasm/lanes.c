// Moves values between memory and lanes: at once where they lie side by side, or else one by one.
#include "base/copy.h"
#include "kernel/wasm/emitter.h"

static uint32_t lane_count(const stoa_field_layout *layout) {
    return layout->type == STOA_NUMBER_F64 ? 2 : 4;
}

// `family` is the opcode for lanes of one byte.
static void move_lane(stoa_wasm *wasm, uint32_t family, uint32_t size, uint32_t offset,
                      uint32_t lane) {
    stoa_wasm_simd_memory(wasm, family + (uint32_t)__builtin_ctz(size), offset);
    stoa_wasm_byte(wasm, (uint8_t)lane);
}

// The first lane is `row` rows past the address in the local `pointer`.
static void load_lanes(stoa_wasm *wasm, const stoa_field_layout *layout, uint32_t pointer,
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

static void store_lanes(stoa_wasm *wasm, const stoa_field_layout *layout, uint32_t pointer,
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

static uint32_t row_of(const stoa_emitter *self, uint32_t half) {
    return self->row + STOA_LANES * self->group + 2 * half;
}

static void push_splat(stoa_wasm *wasm, uint32_t local, uint32_t offset) {
    stoa_wasm_get(wasm, local);
    stoa_wasm_simd_memory(wasm, STOA_V128_LOAD32_SPLAT, offset);
}

static uint32_t column_offset(uint32_t field) {
    return (STOA_ENTRY_COLUMNS + field) * STOA_PLAN_WORD_SIZE;
}

void stoa_emit_column(stoa_emitter *self, uint32_t field) {
    stoa_wasm_i32_load(&self->wasm, STOA_LOCAL_ENTRY, column_offset(field));
}

static void push_address(stoa_emitter *self, uint32_t lane) {
    stoa_wasm_get(&self->wasm, stoa_local_of(self, 0, 0));
    stoa_wasm_lane(&self->wasm, STOA_I32X4_EXTRACT_LANE, lane);
}

// A lane that is masked reads address 0, which is always there.
static void push_gather(stoa_emitter *self, const stoa_instruction *instruction, uint32_t half) {
    stoa_wasm *wasm = &self->wasm;
    const stoa_instruction *mask = &self->program->instructions.items[instruction->operands[1]];
    bool is_masked = mask->operation != STOA_OP_CONSTANT || mask->constant.bits == 0;
    uint32_t size = instruction->index;
    uint32_t lanes = self->program->is_serial ? 1 : STOA_LANES / stoa_half_count(instruction->type);
    stoa_emit_get(self, instruction->operands[0], 0);
    if (is_masked) {
        stoa_emit_get(self, instruction->operands[1], 0);
        stoa_wasm_simd(wasm, STOA_V128_AND);
    }
    stoa_wasm_set(wasm, stoa_local_of(self, 0, 0));
    // Each load takes an address from under the vector so far.
    for (uint32_t lane = lanes; lane > 0; lane--) {
        push_address(self, self->program->is_serial ? 0 : 2 * half + lane - 1);
    }
    if (size >= sizeof(uint32_t)) {
        stoa_wasm_simd_memory(wasm, size == 4 ? STOA_V128_LOAD32_ZERO : STOA_V128_LOAD64_ZERO, 0);
    } else {
        stoa_wasm_v128_const(wasm, 0);
    }
    for (uint32_t lane = size >= sizeof(uint32_t); lane < lanes; lane++) {
        move_lane(wasm, STOA_V128_LOAD8_LANE, size, 0, size < 4 ? lane * 4 / size : lane);
    }
    if (is_masked) {
        stoa_emit_mask(self, instruction->operands[1], instruction->type, half);
        stoa_wasm_simd(wasm, STOA_V128_AND);
    }
}

static void push_found(stoa_emitter *self, const stoa_instruction *instruction, uint32_t half) {
    stoa_wasm *wasm = &self->wasm;
    uint32_t search = self->program->instructions.items[instruction->operands[0]].index;
    if (instruction->operation == STOA_OP_FOUND) {
        stoa_wasm_get(wasm, stoa_search_locals(self, search) + STOA_LOCAL_CURSOR);
        stoa_wasm_simd_memory(wasm, STOA_V128_LOAD,
                              instruction->index + half * sizeof(stoa_vector));
        return;
    }
    stoa_emit_get(self, instruction->operands[1], 0);
    stoa_wasm_lane(wasm, STOA_I32X4_EXTRACT_LANE, 0);
    stoa_wasm_get(wasm, stoa_search_locals(self, search) + STOA_LOCAL_MEMBER);
    stoa_wasm_i32_with(wasm, STOA_WASM_I32_SHL, (uint32_t)__builtin_ctz(instruction->index));
    stoa_wasm_byte(wasm, STOA_WASM_I32_ADD);
    stoa_wasm_simd_memory(
        wasm, instruction->index == 8 ? STOA_V128_LOAD64_SPLAT : STOA_V128_LOAD32_SPLAT, 0);
}

void stoa_emit_read(stoa_emitter *self, const stoa_instruction *instruction, uint32_t half) {
    stoa_wasm *wasm = &self->wasm;
    uint32_t index = instruction->index;
    const stoa_kernel_field *fields = self->program->fields.items;
    uint64_t bits = instruction->constant.bits;
    switch (instruction->operation) {
    case STOA_OP_CONSTANT:
        stoa_wasm_v128_const(wasm, instruction->type == STOA_NUMBER_F64 ? bits : bits << 32 | bits);
        break;
    case STOA_OP_PARAM:
        stoa_wasm_i32_load(wasm, STOA_LOCAL_KERNEL, STOA_PLAN_PARAMS);
        stoa_wasm_simd_memory(wasm, STOA_V128_LOAD64_SPLAT, index * sizeof(double));
        break;
    case STOA_OP_KEY:
        push_splat(wasm, STOA_LOCAL_KERNEL, STOA_PLAN_KEY + index * sizeof(uint32_t));
        break;
    case STOA_OP_INPUT:
        stoa_wasm_i32_load(wasm, STOA_LOCAL_KERNEL, STOA_PLAN_INPUTS);
        stoa_wasm_simd_memory(wasm, STOA_V128_LOAD32_SPLAT, index * STOA_PLAN_WORD_SIZE);
        break;
    case STOA_OP_IS_ROW:
        // A serial kernel has one row, however many are left.
        stoa_wasm_v128_steps(wasm, row_of(self, 0), self->program->is_serial ? STOA_STRIP_ROWS : 1);
        stoa_wasm_get(wasm, STOA_LOCAL_ROWS_LEFT);
        stoa_wasm_simd(wasm, STOA_I32X4_SPLAT);
        stoa_wasm_simd(wasm, STOA_I32X4_LT_S);
        break;
    case STOA_OP_LOAD:
        load_lanes(wasm, &fields[index].layout, STOA_LOCAL_POINTERS + index, row_of(self, half));
        break;
    case STOA_OP_ADDRESS:
        stoa_wasm_get(wasm, STOA_LOCAL_POINTERS + index);
        stoa_wasm_simd(wasm, STOA_I32X4_SPLAT);
        stoa_wasm_v128_steps(wasm, row_of(self, 0) * fields[index].layout.stride,
                             fields[index].layout.stride);
        stoa_wasm_simd(wasm, STOA_I32X4_ADD);
        break;
    case STOA_OP_IS_HELD:
        push_splat(wasm, STOA_LOCAL_ENTRY, column_offset(index));
        stoa_wasm_v128_const(wasm, 0);
        stoa_wasm_simd(wasm, STOA_I32X4_NE);
        break;
    case STOA_OP_TURN:
        stoa_wasm_i32_load(wasm, stoa_search_locals(self, index), STOA_FOUND_MEMBER);
        stoa_wasm_set(wasm, stoa_search_locals(self, index) + STOA_LOCAL_MEMBER);
        stoa_wasm_v128_const(wasm, 0);
        break;
    case STOA_OP_FOUND:
    case STOA_OP_MEMBER:
        push_found(self, instruction, half);
        break;
    case STOA_OP_CARRIED:
    case STOA_OP_COPY:
        stoa_emit_get(self, instruction->operands[0], half);
        break;
    default:
        push_gather(self, instruction, half);
    }
}

// A lane that is masked writes to the spare cell.
static void scatter(stoa_emitter *self, const stoa_instruction *instruction) {
    stoa_wasm *wasm = &self->wasm;
    uint32_t size = instruction->index;
    stoa_emit_get(self, instruction->operands[0], 0);
    push_splat(wasm, STOA_LOCAL_KERNEL, STOA_PLAN_SPARE);
    stoa_emit_get(self, instruction->operands[1], 0);
    stoa_wasm_simd(wasm, STOA_V128_BITSELECT);
    stoa_wasm_set(wasm, stoa_local_of(self, 0, 0));
    for (uint32_t lane = 0; lane < (self->program->is_serial ? 1 : STOA_LANES); lane++) {
        push_address(self, lane);
        stoa_emit_get(self, instruction->operands[2], size == 8 ? lane / 2 : 0);
        move_lane(wasm, STOA_V128_STORE8_LANE, size, 0, size == 8 ? lane % 2 : lane * 4 / size);
    }
}

static void record(stoa_emitter *self, const stoa_instruction *instruction) {
    stoa_wasm *wasm = &self->wasm;
    stoa_wasm_get(wasm, STOA_LOCAL_KERNEL);
    stoa_wasm_i32_const(wasm, instruction->index);
    for (self->group = 0; self->group < self->groups; self->group++) {
        stoa_emit_get(self, instruction->operands[0], 0);
        stoa_wasm_simd(wasm, STOA_I32X4_BITMASK);
        if (self->group > 0) {
            stoa_wasm_i32_with(wasm, STOA_WASM_I32_SHL, STOA_LANES * self->group);
            stoa_wasm_byte(wasm, STOA_WASM_I32_ADD);
        }
    }
    stoa_wasm_get(wasm, STOA_LOCAL_ROWS_LEFT);
    stoa_wasm_i32_with(wasm, STOA_WASM_I32_SUB, self->row);
    stoa_wasm_op(wasm, STOA_WASM_CALL, STOA_FUNCTION_RECORD);
    stoa_wasm_byte(wasm, STOA_WASM_I32_EQZ);
    stoa_wasm_op(wasm, STOA_WASM_BR_IF, self->blocks);
}

void stoa_emit_write(stoa_emitter *self, const stoa_instruction *instruction) {
    uint32_t halves = stoa_half_count(instruction->type);
    if (instruction->operation == STOA_OP_SCATTER) {
        scatter(self, instruction);
    } else if (instruction->operation == STOA_OP_RECORD) {
        record(self, instruction);
    }
    for (uint32_t half = 0; instruction->operation == STOA_OP_PUT && half < halves; half++) {
        stoa_wasm_i32_load(&self->wasm, STOA_LOCAL_KERNEL, STOA_PLAN_STAGING);
        stoa_emit_get(self, instruction->operands[0], half);
        stoa_wasm_simd_memory(&self->wasm, STOA_V128_STORE,
                              instruction->index * STOA_ARGUMENT_BYTES +
                                  (self->group * halves + half) * sizeof(stoa_vector));
    }
}

void stoa_emit_store(stoa_emitter *self, uint32_t field) {
    const stoa_kernel_field *stored = &self->program->fields.items[field];
    for (uint32_t half = 0; half < stoa_half_count(stored->layout.type); half++) {
        store_lanes(&self->wasm, &stored->layout, STOA_LOCAL_POINTERS + field, row_of(self, half),
                    stoa_local_of(self, stored->current, half));
    }
}
