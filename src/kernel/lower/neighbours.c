// Lowers the searches of spatial indexes, and the neighbours that they give.
#include "kernel/lower/lowering.h"

#include "schema/heap.h"

#include <math.h>

// In the order of STOA_NEIGHBOUR_NAMES, whose first four are that of an entry's vectors.
enum {
    DISTANCE = STOA_FOUND_DZ + 1,
    ENTITY,
    NAME_COUNT
};

stoa_operand stoa_index_method(stoa_lowering *self, stoa_spatial *index, const stoa_token *name) {
    int method = stoa_token_among(name, "within nearest ");
    if (method < 0) {
        return stoa_refuse(self, name,
                           "An index has no \"%.*s\" in a kernel. Choose from: within, nearest.");
    }
    return stoa_add_thing(self, (stoa_thing){.kind = STOA_THING_METHOD,
                                             .token = *name,
                                             .query.search = {index, .is_nearest = method == 1}});
}

// A search computes in the wider of the index's type and the point's.
stoa_operand stoa_call_method(stoa_lowering *self, const stoa_call *call) {
    stoa_query_plan query = stoa_thing_of(self, call->callee)->query;
    stoa_search *search = &query.search;
    stoa_check_count(self, call, 2U - search->is_nearest, 2);
    stoa_operand point = stoa_argument(self, call, 0);
    stoa_operand numbers[STOA_SEARCH_SELF] = {0};
    search->is_wide = search->index->is_wide;
    for (uint32_t axis = 0; axis < search->index->position.dimensions; axis++) {
        stoa_token name = {stoa_start_of(self, point.origin)->place, &"xyz"[axis], .size = 1};
        numbers[axis] = stoa_as_number(self, stoa_member_of(self, point, &name));
        search->is_wide |= stoa_value_type(self->program, numbers[axis].value) == STOA_NUMBER_F64;
    }
    numbers[STOA_SEARCH_RADIUS] = call->count > 1
                                      ? stoa_as_number(self, stoa_argument(self, call, 1))
                                      : (stoa_operand){.literal = INFINITY};
    for (uint32_t at = 0; at < STOA_SEARCH_SELF; at++) {
        query.arguments[at] = stoa_arithmetic_convert(
            self->program, search->is_wide ? STOA_NUMBER_F64 : STOA_NUMBER_F32, numbers[at]);
    }
    // Through undefined there is no point, and so no neighbour.
    query.is_wanted = stoa_not(self, stoa_absence(self, point));
    stoa_operand neighbours =
        stoa_add_thing(self, (stoa_thing){.kind = STOA_THING_NEIGHBOURS, .query = query});
    return search->is_nearest ? stoa_lower_nearest(self, neighbours) : neighbours;
}

// The float column of the row that a coordinate is made from, or NULL.
static const stoa_field_layout *column_behind(const stoa_program *program, stoa_value value) {
    const stoa_instruction *instruction = &program->instructions.items[value];
    while (instruction->operands[0] != 0) {
        instruction = &program->instructions.items[instruction->operands[0]];
    }
    if (instruction->operation != STOA_OP_LOAD) {
        return NULL;
    }
    const stoa_field_layout *layout = &program->fields.items[instruction->index].layout;
    bool is_plain = layout->component < STOA_SCRATCH_COLUMN && !stoa_is_integer(layout->type) &&
                    layout->stride == layout->size;
    return is_plain ? layout : NULL;
}

// The rows are sorted by the fields that the first search's point comes from, if those are plain.
static void choose_order(stoa_lowering *self, const stoa_query_plan *query) {
    const stoa_spatial *index = query->search.index;
    stoa_spatial *own = &self->kernel->sorting.own;
    *own = (stoa_spatial){.radius = index->radius};
    for (uint32_t axis = 0; axis < index->position.dimensions; axis++) {
        const stoa_field_layout *layout = column_behind(self->program, query->arguments[axis]);
        if (!layout || stoa_is_optional(self, layout->component) ||
            (axis > 0 && layout->component != own->position.component)) {
            return;
        }
        own->position.component = layout->component;
        own->position.leaves[own->position.dimensions++] = layout->leaf;
        own->is_wide |= layout->type == STOA_NUMBER_F64;
        own->grid.axes[axis].period = index->grid.axes[axis].period;
    }
}

uint32_t stoa_stage_search(stoa_lowering *self, const stoa_query_plan *query) {
    stoa_kernel *kernel = self->kernel;
    if (kernel->searches.count == STOA_MAX_SEARCHES) {
        stoa_program_exceed(self->program, STOA_MAX_SEARCHES, "searches");
    }
    if (!STOA_GROW(self, kernel->searches)) {
        return 0;
    }
    STOA_LAST(kernel->searches) = query->search;
    if (kernel->searches.count == 1) {
        choose_order(self, query);
    }
    kernel->is_sorted = !self->program->is_serial;
    for (uint32_t at = 0; at < STOA_SEARCH_ARGUMENTS; at++) {
        stoa_value value = at == STOA_SEARCH_SELF ? stoa_self(self) : query->arguments[at];
        if (at != 2 || query->search.index->position.dimensions == STOA_AXES) {
            stoa_build_indexed(self->program, STOA_OP_PUT, stoa_value_type(self->program, value),
                               at, value, 0);
        }
    }
    return kernel->searches.count;
}

static const stoa_search *search_of(const stoa_lowering *self, stoa_value turn) {
    return &self->kernel->searches.items[self->program->instructions.items[turn].index];
}

stoa_value stoa_read_copy(stoa_lowering *self, stoa_value turn, stoa_field_layout layout) {
    stoa_kernel_source wanted = {.layout = layout, .index = search_of(self, turn)->index};
    stoa_value copy = stoa_input(self, STOA_INPUT_SOURCES + stoa_add_source(self, wanted));
    return stoa_build_indexed(self->program, STOA_OP_MEMBER, layout.type, layout.size, turn, copy);
}

static stoa_value found(stoa_lowering *self, stoa_value turn, stoa_number_type type,
                        uint32_t offset) {
    return stoa_build_indexed(self->program, STOA_OP_FOUND, type, offset, turn, 0);
}

static stoa_value handle_of(stoa_lowering *self, stoa_value turn) {
    const stoa_search *search = search_of(self, turn);
    if (search->is_nearest) {
        return found(self, turn, STOA_NUMBER_F64, stoa_found_offset(search, STOA_FOUND_ENTITIES));
    }
    return stoa_read_copy(self, turn,
                          (stoa_field_layout){.component = STOA_HANDLE_COLUMN,
                                              .size = sizeof(stoa_entity),
                                              .type = STOA_NUMBER_F64});
}

stoa_value stoa_meets_neighbour(stoa_lowering *self, stoa_value turn) {
    stoa_value mask = found(self, turn, STOA_NUMBER_I32, 0);
    // In a serial kernel, it may have been despawned since the search.
    return self->program->is_serial && !stoa_has_failed(self)
               ? stoa_both(self, mask, stoa_look_up(self, handle_of(self, turn)).alive)
               : mask;
}

static stoa_operand component_of(stoa_lowering *self, stoa_value turn, stoa_term term) {
    stoa_operand component = stoa_component_at(self, handle_of(self, turn), term.component);
    if (stoa_has_failed(self)) {
        return component;
    }
    stoa_reference *reference = &stoa_thing_of(self, component)->reference;
    reference->is_read_only = !stoa_term_writes(term);
    // Every member holds it. The handle of a lane that has met none may be anything.
    if (term.kind < STOA_TERM_OPTIONAL && !search_of(self, turn)->is_nearest) {
        reference->values[STOA_REFERENCE_VALID] = found(self, turn, STOA_NUMBER_I32, 0);
        reference->turn = self->program->is_serial ? 0 : turn;
        component.absent = 0;
    }
    return component;
}

stoa_operand stoa_neighbour(stoa_lowering *self, stoa_value turn, uint32_t note) {
    if (stoa_has_failed(self)) {
        return STOA_UNDEFINED;
    }
    const stoa_search *search = search_of(self, turn);
    const stoa_spatial *index = search->index;
    stoa_number_type type = search->is_wide ? STOA_NUMBER_F64 : STOA_NUMBER_F32;
    stoa_value square = found(self, turn, type, stoa_found_offset(search, STOA_FOUND_SQUARE));
    stoa_thing record = {.kind = STOA_THING_RECORD, .first = self->slots.count};
    const char *words = STOA_NEIGHBOUR_NAMES;
    for (; record.count < NAME_COUNT + index->each.count && !stoa_has_failed(self);
         record.count++) {
        uint32_t at = record.count;
        stoa_token name = {.text = words};
        stoa_operand member = {.value = stoa_zero_of(self, type)};
        if (at >= NAME_COUNT) {
            stoa_neighbour_field field = index->each.items[at - NAME_COUNT];
            name = stoa_token_of(stoa_text_of(self->schema, field.name));
            member = component_of(self, turn, field.term);
        } else {
            name.size = (int)(strchr(words, ' ') - words);
            words += name.size + 1;
        }
        if (at <= index->position.dimensions) {
            member.value = found(self, turn, type, stoa_found_offset(search, at));
        } else if (at == DISTANCE) {
            member.value = stoa_build_unary(self->program, STOA_OP_SQUARE_ROOT, square);
        } else if (at == ENTITY) {
            member = stoa_handle_operand(handle_of(self, turn));
        }
        uint32_t slot =
            stoa_add_slot(self, stoa_note_under(self, note, STOA_KEY_ORDINAL + at), member);
        self->slots.items[slot].name = name;
    }
    return stoa_add_thing(self, record);
}
