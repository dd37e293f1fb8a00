// Takes whole records and arrays apart: to spread them, assign them, or make parts of them.
#include "kernel/lower/lowering.h"

#include "schema/heap.h"
#include "schema/value.h"

void stoa_push_elements(stoa_lowering *self, stoa_operand object) {
    stoa_operand length = stoa_length_of(self, object);
    if (length.value != 0) {
        stoa_refuse(self, stoa_start_of(self, object.origin),
                    "The length of this is not fixed. Go through it with a loop.");
    }
    for (uint32_t at = 0; at < length.literal && stoa_spend(self, 1); at++) {
        stoa_push(self, stoa_element_of(self, object, (stoa_operand){.literal = at}));
    }
}

bool stoa_member_name(stoa_lowering *self, stoa_operand object, uint32_t position,
                      stoa_token *name) {
    const stoa_thing *thing = stoa_thing_of(self, stoa_option_at(self, object, 0));
    bool is_built = thing->kind == STOA_THING_RECORD;
    const stoa_type_info *type = thing->kind == STOA_THING_REFERENCE ? thing->reference.type : NULL;
    if (!is_built && !(type && type->kind == STOA_KIND_RECORD)) {
        if (object.kind != STOA_OPERAND_UNDEFINED) {
            stoa_refuse_operand(self, object, "a record");
        }
        return false;
    }
    if (position == (is_built ? thing->count : type->length) || !stoa_spend(self, 1)) {
        return false;
    }
    if (is_built) {
        *name = self->slots.items[thing->first + position].name;
    } else {
        bool can_read = stoa_is_readable(stoa_part_type(self->schema, type, position));
        *name =
            stoa_token_of(can_read ? stoa_text_of(self->schema, type->members[position].name) : "");
    }
    return true;
}

// A record that the code has built must fit, but a component may have more fields than are wanted.
static void add_member_settings(stoa_lowering *self, const stoa_reference *place,
                                stoa_operand source, const stoa_token *token) {
    const stoa_type_info *type = place->type;
    stoa_token name;
    for (uint32_t at = 0; stoa_member_name(self, source, at, &name); at++) {
        bool is_wanted = name.place != NULL;
        for (uint32_t member = 0; member < type->length && stoa_spend(self, 1) && !is_wanted;
             member++) {
            is_wanted =
                stoa_token_is(&name, stoa_text_of(self->schema, type->members[member].name));
        }
        uint32_t member = is_wanted ? stoa_find_member(self, &name, type) : 0;
        if (is_wanted && !stoa_has_failed(self)) {
            stoa_reference inner = *place;
            stoa_move_within(self, &inner, member);
            stoa_add_settings(self, &inner, stoa_member_of(self, source, &name),
                              name.place ? &name : token);
        }
    }
}

static void add_element_settings(stoa_lowering *self, const stoa_reference *place,
                                 stoa_operand source, const stoa_token *token) {
    uint32_t first = self->stack.count;
    stoa_push_elements(self, source);
    if (self->stack.count - first != place->type->length) {
        STOA_MISTAKE(self, token, "This array has %u elements, not %u.", place->type->length,
                     self->stack.count - first);
    }
    for (uint32_t at = 0; at < place->type->length && !stoa_has_failed(self); at++) {
        stoa_reference inner = *place;
        stoa_move_within(self, &inner, at);
        stoa_add_settings(self, &inner, self->stack.items[first + at], token);
    }
    self->stack.count = first;
}

void stoa_add_settings(stoa_lowering *self, const stoa_reference *place, stoa_operand source,
                       const stoa_token *token) {
    stoa_field_layout layout;
    if (source.kind == STOA_OPERAND_UNDEFINED || !stoa_descend(self)) {
        return;
    }
    if (place->type->kind == STOA_KIND_RECORD) {
        add_member_settings(self, place, source, token);
    } else if (place->type->kind == STOA_KIND_ARRAY) {
        add_element_settings(self, place, source, token);
    } else if (!stoa_scalar_layout(place->type, &layout)) {
        stoa_refuse(self, token,
                    "A kernel sets only numbers, bools, enums and entities, and \"%.*s\" is none.");
    } else {
        source = stoa_as_field(self, place->type, source, token);
        if (STOA_GROW(self, self->settings)) {
            STOA_LAST(self->settings) = (stoa_setting){*place, source};
        }
    }
    self->depth--;
}
