// Follows handles to rows, as storage/slots.h does, in all lanes at once. Any bits are safe as a
// handle.
#include "kernel/lower/lowering.h"

enum {
    // Where a record's high word has the rest of its generation, its table and its flags.
    HIGH_GENERATION = STOA_GENERATION_MASK >> 32,
    TABLE_SHIFT = STOA_TABLE_SHIFT - 32,
    FLAGS_SHIFT = STOA_FLAGS_SHIFT - 32
};

stoa_value stoa_input(stoa_lowering *self, uint32_t input) {
    self->kernel->sources.are_needed = true;
    stoa_number_type type = input < STOA_INPUT_RECORDS ? STOA_NUMBER_I32 : STOA_NUMBER_POINTER;
    return stoa_build_indexed(self->program, STOA_OP_INPUT, type, input, 0, 0);
}

stoa_value stoa_address(stoa_lowering *self, stoa_value base, stoa_value count, uint32_t size) {
    stoa_value bytes = stoa_with(self, STOA_OP_MULTIPLY, count, size);
    return base != 0 ? stoa_build_binary(self->program, STOA_OP_ADD, base, bytes) : bytes;
}

stoa_value stoa_gather(stoa_lowering *self, stoa_number_type type, stoa_value address,
                       stoa_value mask) {
    uint32_t size = type == STOA_NUMBER_F64 ? sizeof(double) : sizeof(uint32_t);
    return stoa_build_indexed(self->program, STOA_OP_GATHER, type,
                              type == STOA_NUMBER_POINTER ? sizeof(void *) : size, address,
                              mask != 0 ? mask : stoa_build_mask(self->program, true));
}

stoa_value stoa_is_below(stoa_lowering *self, stoa_value number, stoa_value limit) {
    // SIMD compares signed numbers in one instruction, and a limit is never negative.
    return stoa_both(self, stoa_build_binary(self->program, STOA_OP_LESS, number, limit),
                     stoa_build_binary(self->program, STOA_OP_LESS,
                                       stoa_build_integer(self->program, UINT32_MAX), number));
}

static bool is_same_source(const stoa_kernel_source *left, const stoa_kernel_source *right) {
    return left->layout.component == right->layout.component &&
           left->layout.leaf == right->layout.leaf && left->layout.offset == right->layout.offset &&
           left->index == right->index;
}

uint32_t stoa_add_source(stoa_lowering *self, stoa_kernel_source wanted) {
    stoa_sources *sources = &self->kernel->sources;
    uint32_t at = 0;
    while (at < sources->all.count && !is_same_source(&sources->all.items[at], &wanted)) {
        at++;
    }
    if (at == STOA_MAX_KERNEL_FIELDS) {
        stoa_program_exceed(self->program, STOA_MAX_KERNEL_FIELDS, "fields");
    }
    if (stoa_has_failed(self) || (at == sources->all.count && !STOA_GROW(self, sources->all))) {
        return 0;
    }
    uint32_t known = sources->all.items[at].uses;
    // In a serial kernel, reads of what is written must keep their places.
    bool is_newly_written = wanted.uses & STOA_SOURCE_WRITTEN && !(known & STOA_SOURCE_WRITTEN);
    self->has_learnt |= is_newly_written && self->program->is_serial;
    wanted.uses |= known;
    sources->all.items[at] = wanted;
    sources->are_needed = true;
    return at;
}

uint32_t stoa_use_source(stoa_lowering *self, stoa_component component, uint32_t leaf,
                         uint32_t uses) {
    return stoa_add_source(
        self, (stoa_kernel_source){{.component = component, .leaf = leaf}, .uses = uses});
}

stoa_value stoa_self(stoa_lowering *self) {
    stoa_field_layout layout = {.component = STOA_HANDLE_COLUMN,
                                .stride = sizeof(stoa_entity),
                                .size = sizeof(stoa_entity),
                                .type = STOA_NUMBER_F64};
    uint32_t field = stoa_program_field(self->program, layout);
    return stoa_has_failed(self) ? 0 : self->program->fields.items[field].loaded;
}

static stoa_value word_of(stoa_lowering *self, stoa_value wide, bool is_high) {
    return stoa_build_indexed(self->program, STOA_OP_BITS, STOA_NUMBER_I32, is_high, wide, 0);
}

stoa_value stoa_slot_in(stoa_lowering *self, stoa_value handle) {
    return stoa_with(self, STOA_OP_AND, word_of(self, handle, false), STOA_SLOT_MASK);
}

// The slot must be one of the store's.
static stoa_value record_address(stoa_lowering *self, stoa_value slot) {
    return stoa_address(self, stoa_input(self, STOA_INPUT_RECORDS), slot, sizeof(stoa_record));
}

static stoa_value has_flag(stoa_lowering *self, stoa_value high, uint32_t flag) {
    uint32_t bit = FLAGS_SHIFT + (uint32_t)__builtin_ctz(flag);
    return stoa_with(self, STOA_OP_SHIFT_RIGHT, stoa_with(self, STOA_OP_SHIFT_LEFT, high, 31 - bit),
                     31);
}

static stoa_value differ(stoa_lowering *self, stoa_value left, stoa_value right) {
    return stoa_build_binary(self->program, STOA_OP_XOR, left, right);
}

static stoa_value where_below(stoa_lowering *self, stoa_value slot, uint32_t count) {
    return stoa_build_binary(self->program, STOA_OP_LESS, slot, stoa_input(self, count));
}

stoa_whereabouts stoa_look_up(stoa_lowering *self, stoa_value handle) {
    // Slot 0 is never in use.
    stoa_value slot = stoa_slot_in(self, handle);
    slot = stoa_both(self, slot, where_below(self, slot, STOA_INPUT_SLOT_COUNT));
    stoa_value address = record_address(self, slot);
    stoa_value record = stoa_gather(self, STOA_NUMBER_F64, address, 0);
    stoa_value low = word_of(self, record, false);
    stoa_value high = word_of(self, record, true);
    stoa_value low_errors = stoa_with(
        self, STOA_OP_SHIFT_RIGHT, differ(self, low, word_of(self, handle, false)), STOA_SLOT_BITS);
    stoa_value high_errors = differ(
        self, differ(self, word_of(self, handle, true), stoa_input(self, STOA_INPUT_HANDLE_BASE)),
        stoa_with(self, STOA_OP_AND, high, HIGH_GENERATION));
    stoa_value is_current =
        stoa_with(self, STOA_OP_EQUAL, stoa_either(self, low_errors, high_errors), 0);
    stoa_value alive = stoa_both(self, is_current, has_flag(self, high, STOA_ENTITY_LIVE));
    if (self->program->is_serial) {
        stoa_value now =
            stoa_build_indexed(self->program, STOA_OP_FETCH, STOA_NUMBER_I32, sizeof(uint32_t),
                               stoa_with(self, STOA_OP_ADD, address, sizeof(uint32_t)), alive);
        alive = stoa_both(self, alive, stoa_not(self, has_flag(self, now, STOA_ENTITY_DYING)));
    }
    stoa_value table = stoa_with(self, STOA_OP_SHIFT_RIGHT, high, TABLE_SHIFT);
    return (stoa_whereabouts){alive, slot, stoa_with(self, STOA_OP_AND, table, STOA_MAX_TABLES),
                              stoa_with(self, STOA_OP_AND, low, STOA_SLOT_MASK)};
}

stoa_value stoa_parent_handle(stoa_lowering *self, stoa_value handle) {
    stoa_program *program = self->program;
    stoa_whereabouts child = stoa_look_up(self, handle);
    stoa_value link =
        stoa_address(self, stoa_input(self, STOA_INPUT_LINKS), child.slot, sizeof(stoa_link));
    stoa_value is_linked =
        stoa_both(self, child.alive, where_below(self, child.slot, STOA_INPUT_LINK_COUNT));
    stoa_value slot = stoa_gather(self, STOA_NUMBER_I32, link, is_linked);
    stoa_value record = stoa_gather(self, STOA_NUMBER_F64, record_address(self, slot), 0);
    stoa_value low = stoa_with(self, STOA_OP_AND, word_of(self, record, false), ~STOA_SLOT_MASK);
    stoa_value high = stoa_with(self, STOA_OP_AND, word_of(self, record, true), HIGH_GENERATION);
    stoa_value parent =
        stoa_build_indexed(program, STOA_OP_JOIN, STOA_NUMBER_F64, 0, stoa_either(self, low, slot),
                           stoa_either(self, high, stoa_input(self, STOA_INPUT_HANDLE_BASE)));
    return stoa_build_select(program, stoa_with(self, STOA_OP_EQUAL, slot, 0),
                             stoa_zero_of(self, STOA_NUMBER_F64), parent);
}
