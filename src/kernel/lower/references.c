// Loads and stores the scalars that references lead to.
#include "kernel/lower/lowering.h"

#include "schema/heap.h"

bool stoa_scalar_layout(const stoa_type_info *type, stoa_field_layout *layout) {
    layout->size = type->size;
    layout->is_signed = type->kind == STOA_KIND_I8 || type->kind == STOA_KIND_I16;
    switch (type->kind) {
    case STOA_KIND_F32:
        layout->type = STOA_NUMBER_F32;
        return true;
    case STOA_KIND_F64:
    case STOA_KIND_ENTITY:
        layout->type = STOA_NUMBER_F64;
        return true;
    case STOA_KIND_U32:
        layout->type = STOA_NUMBER_U32;
        return true;
    default:
        layout->type = STOA_NUMBER_I32;
        return (type->kind >= STOA_KIND_I8 && type->kind <= STOA_KIND_BOOL) ||
               type->kind == STOA_KIND_ENUM;
    }
}

stoa_operand stoa_typed_operand(stoa_lowering *self, const stoa_type_info *type, stoa_value value) {
    stoa_operand operand = {.value = value,
                            .enum_type = type->kind == STOA_KIND_ENUM ? type->id : 0};
    if (type->kind == STOA_KIND_BOOL) {
        return stoa_mask_operand(stoa_arithmetic_truth(self->program, operand));
    }
    return type->kind == STOA_KIND_ENTITY ? stoa_handle_operand(value) : operand;
}

stoa_operand stoa_as_field(stoa_lowering *self, const stoa_type_info *type, stoa_operand operand,
                           const stoa_token *token) {
    if (type->kind == STOA_KIND_ENTITY) {
        return stoa_handle_operand(stoa_as_handle(self, operand));
    }
    if (type->kind == STOA_KIND_BOOL && (operand.absent != 0 || operand.thing == 0)) {
        return stoa_as_truth(self, operand);
    }
    if (type->kind != STOA_KIND_ENUM || operand.kind == STOA_OPERAND_UNDEFINED) {
        return stoa_as_number(self, operand);
    }
    // An enum must never come to hold a position that has no name.
    operand = stoa_as_number(self, stoa_as_enum(self, operand, type->id));
    if (!stoa_are_same_enum(self, operand.enum_type, type->id)) {
        return stoa_refuse(self, token,
                           operand.enum_type != 0
                               ? STOA_DIFFERENT_ENUMS
                               : "This field is an enum. Give it one of its names, in quotes.");
    }
    return operand;
}

stoa_value stoa_stored_value(stoa_lowering *self, const stoa_type_info *type,
                             stoa_operand operand) {
    stoa_field_layout layout;
    stoa_scalar_layout(type, &layout);
    return type->kind == STOA_KIND_BOOL || type->kind == STOA_KIND_ENUM
               ? stoa_arithmetic_convert(self->program, STOA_NUMBER_I32, operand)
               : stoa_arithmetic_narrow(self->program, &layout, operand);
}

stoa_reference stoa_reference_to(stoa_lowering *self, stoa_root root, stoa_component component) {
    const stoa_type_info *type = stoa_component_of(self->schema, component)->layout;
    return (stoa_reference){.type = type,
                            .component = component,
                            .values = {stoa_build_mask(self->program, true)},
                            .root = (uint8_t)root,
                            .is_whole = type->kind != STOA_KIND_RECORD};
}

bool stoa_is_optional(const stoa_lowering *self, stoa_component component) {
    bool is_required = false;
    for (uint32_t at = 0; at < self->options->each_count; at++) {
        stoa_term term = self->options->each[at].term;
        is_required |= term.component == component && term.kind < STOA_TERM_OPTIONAL;
    }
    return !is_required;
}

// Where a reference's number is in its column or its resource, apart from any shift.
static stoa_field_layout layout_of(const stoa_lowering *self, const stoa_reference *reference) {
    stoa_field_layout layout = {.component = reference->component, .leaf = STOA_RESOURCE_LEAF};
    stoa_scalar_layout(reference->type, &layout);
    layout.offset = reference->offset + reference->inner;
    if (reference->root <= STOA_ROOT_ENTITY) {
        const stoa_component_info *info = stoa_component_of(self->schema, reference->component);
        layout.leaf = 0;
        while (layout.leaf + 1 < info->leaves.count &&
               info->leaves.items[layout.leaf].offset < reference->offset) {
            layout.leaf++;
        }
        layout.stride = info->leaves.count > 0 ? info->leaves.items[layout.leaf].size : 0;
        layout.offset = reference->inner;
        layout.is_optional =
            !self->kernel->is_sorted && stoa_is_optional(self, reference->component);
    }
    return layout;
}

// The field that stands for a whole cell.
static uint32_t cell_field(stoa_lowering *self, stoa_field_layout layout) {
    layout.offset = 0;
    layout.size = 0;
    return stoa_program_field(self->program, layout);
}

static stoa_value column_in(stoa_lowering *self, uint32_t source, stoa_value table) {
    stoa_value columns = stoa_input(self, STOA_INPUT_SOURCES + source);
    return stoa_gather(self, STOA_NUMBER_POINTER,
                       stoa_address(self, columns, table, sizeof(void *)), 0);
}

static stoa_reference entity_reference(stoa_lowering *self, stoa_value handle,
                                       stoa_component component, stoa_value *is_held) {
    stoa_reference reference = stoa_reference_to(self, STOA_ROOT_ENTITY, component);
    stoa_whereabouts found = stoa_look_up(self, handle);
    stoa_value column = column_in(self, stoa_use_source(self, component, 0, 0), found.table);
    *is_held = stoa_build_binary(self->program, STOA_OP_NOT_EQUAL, column,
                                 stoa_zero_of(self, STOA_NUMBER_POINTER));
    reference.values[STOA_REFERENCE_VALID] = stoa_both(self, found.alive, *is_held);
    reference.values[STOA_REFERENCE_HANDLE] = handle;
    reference.values[STOA_REFERENCE_TABLE] = found.table;
    reference.values[STOA_REFERENCE_ROW] = found.row;
    return reference;
}

stoa_operand stoa_component_at(stoa_lowering *self, stoa_value handle, stoa_component component) {
    stoa_value is_held;
    stoa_reference reference = entity_reference(self, handle, component, &is_held);
    return stoa_add_reference(self, &reference);
}

stoa_operand stoa_own_component(stoa_lowering *self, stoa_term term) {
    stoa_reference reference = stoa_reference_to(self, STOA_ROOT_ROW, term.component);
    stoa_value is_held = reference.values[STOA_REFERENCE_VALID];
    bool may_lack = stoa_is_optional(self, term.component);
    if (self->program->is_serial) {
        // Others may have written to this entity a moment ago, so its fields stay in memory.
        stoa_value is_in_table;
        reference = entity_reference(self, stoa_self(self), term.component, &is_in_table);
        is_held = may_lack ? is_in_table : is_held;
    } else if (may_lack && self->kernel->is_sorted) {
        stoa_field_layout held = {term.component, STOA_HELD_LEAF, sizeof(uint32_t),
                                  .size = sizeof(uint32_t)};
        uint32_t slot = stoa_field_slot(self, stoa_program_field(self->program, held));
        is_held = self->slots.items[slot].value.value;
    } else if (may_lack) {
        is_held = stoa_build_indexed(self->program, STOA_OP_IS_HELD, STOA_NUMBER_I32,
                                     cell_field(self, layout_of(self, &reference)), 0, 0);
    }
    reference.values[STOA_REFERENCE_VALID] = is_held;
    reference.is_own = true;
    reference.is_read_only = !stoa_term_writes(term);
    return stoa_add_reference(self, &reference);
}

// Whether a reference is to a field that the code keeps as a value. An array that is indexed by a
// variable anywhere is in memory throughout.
static bool is_field(stoa_lowering *self, const stoa_reference *reference,
                     const stoa_field_layout *layout) {
    if (reference->root != STOA_ROOT_ROW || !reference->is_in_array) {
        return reference->root == STOA_ROOT_ROW;
    }
    uint32_t key = STOA_KEY_INDEXED + layout->component * STOA_MAX_VALUE_SIZE + layout->leaf;
    uint32_t note = stoa_note_under(self, 0, key);
    uint32_t *is_indexed = &self->notes.items[note].seen;
    if (reference->values[STOA_REFERENCE_SHIFT] != 0 && !*is_indexed) {
        *is_indexed = true;
        self->has_learnt = true;
    }
    return !*is_indexed;
}

// Sets `may_change` if the run writes there while it goes on.
static stoa_value address_of(stoa_lowering *self, const stoa_reference *reference,
                             const stoa_field_layout *layout, uint32_t uses, bool *may_change) {
    stoa_program *program = self->program;
    const stoa_value *values = reference->values;
    stoa_value base = values[STOA_REFERENCE_ITEMS];
    *may_change = reference->root == STOA_ROOT_ROW;
    if (reference->root == STOA_ROOT_ROW) {
        base = stoa_build_indexed(program, STOA_OP_ADDRESS, STOA_NUMBER_POINTER,
                                  cell_field(self, *layout), 0, 0);
    } else if (reference->root != STOA_ROOT_LIST) {
        uint32_t source = stoa_use_source(self, layout->component, layout->leaf, uses);
        *may_change = program->is_serial && !stoa_has_failed(self) &&
                      self->kernel->sources.all.items[source].uses & STOA_SOURCE_WRITTEN;
        base = reference->root == STOA_ROOT_RESOURCE
                   ? stoa_input(self, STOA_INPUT_SOURCES + source)
                   : stoa_address(self, column_in(self, source, values[STOA_REFERENCE_TABLE]),
                                  values[STOA_REFERENCE_ROW], layout->stride);
    }
    base = stoa_with(self, STOA_OP_ADD, base, layout->offset);
    stoa_value shift = values[STOA_REFERENCE_SHIFT];
    return shift != 0 ? stoa_build_binary(program, STOA_OP_ADD, base, shift) : base;
}

stoa_value stoa_read_scalar(stoa_lowering *self, const stoa_reference *reference) {
    stoa_program *program = self->program;
    stoa_field_layout layout = layout_of(self, reference);
    stoa_value valid = reference->values[STOA_REFERENCE_VALID];
    if (is_field(self, reference, &layout)) {
        uint32_t slot = stoa_field_slot(self, stoa_program_field(program, layout));
        return stoa_build_select(program, valid, self->slots.items[slot].value.value,
                                 stoa_zero_of(self, layout.type));
    }
    if (reference->turn != 0 && reference->values[STOA_REFERENCE_SHIFT] == 0) {
        stoa_operand copy = {.value = self->is_peeking
                                          ? stoa_zero_of(self, layout.type)
                                          : stoa_read_copy(self, reference->turn, layout)};
        // Lanes that have not met this neighbour do not matter, but those that have none of it do.
        stoa_value number = stoa_arithmetic_narrow(program, &layout, copy);
        bool is_sure = program->instructions.items[valid].operation == STOA_OP_FOUND;
        return is_sure ? number
                       : stoa_build_select(program, valid, number, stoa_zero_of(self, layout.type));
    }
    bool may_change;
    stoa_value address =
        address_of(self, reference, &layout, self->is_peeking ? 0 : STOA_SOURCE_READ, &may_change);
    stoa_value value = stoa_build_indexed(program, may_change ? STOA_OP_FETCH : STOA_OP_GATHER,
                                          layout.type, layout.size, address, valid);
    return layout.is_signed
               ? stoa_arithmetic_narrow(program, &layout, (stoa_operand){.value = value})
               : value;
}

static void store_field(stoa_lowering *self, stoa_field_layout layout, stoa_value valid,
                        stoa_value value) {
    uint32_t slot = stoa_field_slot(self, stoa_program_field(self->program, layout));
    value = stoa_build_select(self->program, valid, value, self->slots.items[slot].value.value);
    stoa_assign(self, slot, (stoa_operand){.value = value});
}

// A compound assignment keeps its operand, to be applied to whatever the field holds by then.
static void store_later(stoa_lowering *self, const stoa_reference *reference,
                        stoa_field_layout layout, stoa_value value,
                        const stoa_assignment *assignment) {
    stoa_site site = {.kind = STOA_SITE_WRITE,
                      .layout = layout,
                      .operation = STOA_OP_COPY,
                      .type = layout.type,
                      .is_bool = reference->type->kind == STOA_KIND_BOOL};
    if (assignment->operation == STOA_POWER) {
        stoa_refuse(self, assignment->place,
                    "**= cannot wait for the end of the run. Use = or *=.");
    } else if (assignment->operation != STOA_REPLACE) {
        site.operation = stoa_operation_of(assignment->operation);
        site.type = stoa_value_type(self->program, assignment->value.value);
        value = stoa_arithmetic_convert(self->program, site.type, assignment->operand);
    }
    stoa_use_source(self, layout.component, layout.leaf, STOA_SOURCE_WRITTEN_ELSEWHERE);
    stoa_defer_write(self, reference, site, value);
}

void stoa_write_scalar(stoa_lowering *self, const stoa_reference *reference,
                       const stoa_assignment *assignment) {
    stoa_program *program = self->program;
    if (reference->root == STOA_ROOT_LIST || reference->is_read_only) {
        stoa_refuse(self, assignment->place,
                    reference->root == STOA_ROOT_LIST
                        ? "A kernel cannot change a list. Use a t.array, or a view."
                        : "\"%.*s\" is read-only. Drop its read() in `each` to assign to it.");
    }
    if (stoa_has_failed(self)) {
        return;
    }
    if (stoa_component_of(self->schema, reference->component)->is_relation &&
        reference->offset == 0) {
        stoa_refuse(self, assignment->place,
                    "A link's target cannot be assigned to. Use add(Relation(target)).");
        return;
    }
    stoa_field_layout layout = layout_of(self, reference);
    stoa_operand given = stoa_as_field(self, reference->type, assignment->value, assignment->place);
    stoa_value value = stoa_stored_value(self, reference->type, given);
    stoa_value valid = reference->values[STOA_REFERENCE_VALID];
    bool is_kept = is_field(self, reference, &layout);
    self->kernel->changes_state = true;
    if (reference->root == STOA_ROOT_ROW) {
        uint32_t field = is_kept ? stoa_program_field(program, layout) : cell_field(self, layout);
        if (!stoa_has_failed(self)) {
            program->fields.items[field].assigned = true;
        }
    }
    if (is_kept) {
        store_field(self, layout, valid, value);
    } else if (reference->root != STOA_ROOT_ROW && !program->is_serial) {
        store_later(self, reference, layout, value, assignment);
    } else {
        uint32_t use =
            reference->is_own ? STOA_SOURCE_WRITTEN_ON_SELF : STOA_SOURCE_WRITTEN_ELSEWHERE;
        bool may_change;
        stoa_value address = address_of(self, reference, &layout, use, &may_change);
        stoa_value mask = stoa_both(self, stoa_running(self), valid);
        stoa_build(program, (stoa_instruction){.operation = STOA_OP_SCATTER,
                                               .type = layout.type,
                                               .operands = {address, mask, value},
                                               .index = layout.size});
    }
}

// Divides a multiple of `divisor` by it: an odd number has an inverse modulo 2^32.
static stoa_value divide_exactly(stoa_lowering *self, stoa_value multiple, uint32_t divisor) {
    uint32_t twos = (uint32_t)__builtin_ctz(divisor);
    uint32_t odd = divisor >> twos;
    uint32_t inverse = odd;
    while (odd * inverse != 1) {
        inverse *= 2 - odd * inverse;
    }
    return stoa_with(self, STOA_OP_MULTIPLY, stoa_with(self, STOA_OP_SHIFT_RIGHT, multiple, twos),
                     inverse);
}

stoa_value stoa_open_list(stoa_lowering *self, stoa_reference *list) {
    stoa_program *program = self->program;
    // The padding after a table's rows may hold refs that are gone.
    stoa_value is_row = stoa_build_indexed(program, STOA_OP_IS_ROW, STOA_NUMBER_I32, 0, 0, 0);
    stoa_value ref = stoa_read_scalar(self, list);
    ref = list->is_own || list->root == STOA_ROOT_ROW ? stoa_both(self, ref, is_row) : ref;
    stoa_value slot =
        stoa_address(self, stoa_input(self, STOA_INPUT_HEAP), ref, sizeof(stoa_heap_slot));
    stoa_value blob = stoa_gather(self, STOA_NUMBER_POINTER, slot, 0);
    stoa_value has_items = stoa_with(self, STOA_OP_NOT_EQUAL, ref, 0);
    stoa_value size =
        stoa_gather(self, STOA_NUMBER_I32,
                    stoa_with(self, STOA_OP_ADD, blob, offsetof(stoa_blob, size)), has_items);
    *list = (stoa_reference){
        .type = list->type, .root = STOA_ROOT_LIST, .values = {list->values[STOA_REFERENCE_VALID]}};
    list->values[STOA_REFERENCE_ITEMS] =
        stoa_with(self, STOA_OP_ADD, blob, offsetof(stoa_blob, content));
    return divide_exactly(self, size, stoa_type_of(self->schema, list->type->element)->size);
}
