// Reads and writes the members and elements of records, arrays and references.
#include "kernel/lower/lowering.h"

#include "schema/heap.h"
#include "schema/value.h"

#include <math.h>

stoa_access_path stoa_path_of(stoa_lowering *self, const stoa_node *node) {
    stoa_access_path path = {.name = &node->token, .is_optional = node->is_optional};
    if (node->kind == STOA_NODE_INDEX) {
        const stoa_node *index = stoa_node_at(self, node->parts[1]);
        path.name = index->kind == STOA_NODE_STRING ? &index->token : NULL;
        path.index =
            path.name ? path.index : stoa_as_number(self, stoa_value_of(self, node->parts[1]));
    }
    return path;
}

uint32_t stoa_slot_named(const stoa_lowering *self, const stoa_thing *record,
                         const stoa_token *name) {
    for (uint32_t at = record->first; at < record->first + record->count; at++) {
        if (at < self->slots.count && stoa_tokens_match(&self->slots.items[at].name, name)) {
            return at;
        }
    }
    return 0;
}

static bool has_elements(const stoa_type_info *type) {
    return type->kind == STOA_KIND_ARRAY || type->kind == STOA_KIND_LIST;
}

bool stoa_is_readable(const stoa_type_info *type) {
    stoa_field_layout unused;
    return stoa_scalar_layout(type, &unused) || stoa_type_has_parts(type) || has_elements(type);
}

void stoa_move_within(stoa_lowering *self, stoa_reference *reference, uint32_t part) {
    const stoa_type_info *whole = reference->type;
    reference->is_in_array |= whole->kind == STOA_KIND_ARRAY;
    *(reference->is_in_array ? &reference->inner : &reference->offset) +=
        stoa_part_offset(whole, part);
    reference->type = stoa_part_type(self->schema, whole, part);
}

// Gives a mask of the lanes in which an index is whole and below `length`, and the index as an i32.
static stoa_value check_index(stoa_lowering *self, stoa_operand index, stoa_value length,
                              stoa_value *position) {
    stoa_program *program = self->program;
    stoa_number_type type = index.value ? stoa_value_type(program, index.value) : STOA_NUMBER_F64;
    stoa_value number = stoa_arithmetic_convert(program, type, index);
    *position = stoa_build_convert(program, STOA_NUMBER_I32, number);
    stoa_value is_within = stoa_is_below(self, *position, length);
    if (stoa_is_integer(type)) {
        return is_within;
    }
    stoa_value again = stoa_build_convert(program, type, *position);
    return stoa_both(self, is_within, stoa_build_binary(program, STOA_OP_EQUAL, again, number));
}

static void move_to_element(stoa_lowering *self, stoa_reference *reference, stoa_operand index) {
    const stoa_type_info *whole = reference->type;
    bool is_array = whole->kind == STOA_KIND_ARRAY;
    if (is_array && index.value == 0 && index.literal >= 0 && index.literal < whole->length &&
        index.literal == trunc(index.literal)) {
        stoa_move_within(self, reference, (uint32_t)index.literal);
        return;
    }
    const stoa_node *written = stoa_node_at(self, index.origin);
    // In a function, a minifier may have worked the number out.
    if (is_array && index.origin != 0 && written->kind == STOA_NODE_NUMBER &&
        !self->options->is_function) {
        STOA_MISTAKE(self, &written->token, "An index here is a whole number from 0 to %u.",
                     whole->length - 1);
    }
    stoa_value length = is_array ? stoa_build_integer(self->program, whole->length)
                                 : stoa_open_list(self, reference);
    stoa_value *values = reference->values;
    stoa_value position;
    values[STOA_REFERENCE_VALID] =
        stoa_both(self, values[STOA_REFERENCE_VALID], check_index(self, index, length, &position));
    reference->type = stoa_type_of(self->schema, whole->element);
    reference->is_in_array = true;
    values[STOA_REFERENCE_SHIFT] =
        stoa_address(self, values[STOA_REFERENCE_SHIFT], position, reference->type->size);
}

// Gives the reference that a path leads to from one, which is that for `length`.
static stoa_reference follow(stoa_lowering *self, stoa_operand object,
                             const stoa_access_path *path) {
    stoa_reference reference = stoa_thing_of(self, object)->reference;
    stoa_value *valid = &reference.values[STOA_REFERENCE_VALID];
    *valid = stoa_both(self, *valid, stoa_not(self, stoa_absence(self, object)));
    const stoa_type_info *type = reference.type;
    const stoa_token *name = path->name;
    bool was_whole = reference.is_whole;
    reference.is_whole = false;
    if (type->kind == STOA_KIND_TAG) {
        stoa_refuse(self, stoa_start_of(self, object.origin),
                    "\"%.*s\" is a tag, so it has no fields. Use it in `filter`, or with has().");
    } else if (!name && has_elements(type)) {
        move_to_element(self, &reference, path->index);
    } else if (name && type->kind == STOA_KIND_RECORD) {
        uint32_t member = stoa_find_member(self, name, type);
        if (!stoa_has_failed(self)) {
            stoa_move_within(self, &reference, member);
        }
    } else if (!name) {
        stoa_refuse_operand(self, object, "an array");
    } else if (!(was_whole && stoa_token_is(name, "value"))) {
        stoa_refuse(self, name,
                    has_elements(type) ? "There is no field \"%.*s\" here. An array has an index "
                                         "such as [0], and `length`, which cannot be assigned."
                                       : "There is no field \"%.*s\" here. Use \"value\", the only "
                                         "field of a bare scalar.");
    }
    if (!stoa_is_readable(reference.type)) {
        stoa_refuse(self, name ? name : stoa_start_of(self, object.origin),
                    "\"%.*s\" is not a number, a bool, an enum or an entity. Use it in a view.");
    }
    return reference;
}

static stoa_operand read_reference(stoa_lowering *self, stoa_operand object,
                                   const stoa_access_path *path) {
    stoa_reference reference = stoa_thing_of(self, object)->reference;
    stoa_field_layout layout;
    stoa_operand result = {.literal = reference.type->length};
    if (path->name && has_elements(reference.type) && stoa_token_is(path->name, "length")) {
        if (reference.type->kind == STOA_KIND_LIST) {
            result = (stoa_operand){.value = stoa_open_list(self, &reference)};
        }
        if (object.absent != 0) {
            result = stoa_choose(self, object.absent, (stoa_operand){0}, result);
        }
    } else {
        reference = follow(self, object, path);
        if (stoa_has_failed(self) || !stoa_scalar_layout(reference.type, &layout)) {
            return stoa_add_reference(self, &reference);
        }
        result = stoa_typed_operand(self, reference.type, stoa_read_scalar(self, &reference));
    }
    result.absent = path->is_optional ? object.absent : 0;
    return result;
}

static STOA_COLD void refuse_member(stoa_lowering *self, const stoa_thing *record,
                                    const stoa_token *name) {
    stoa_spelling spelling = {.written = name};
    for (uint32_t at = 0; at < record->count; at++) {
        const stoa_token *known = &self->slots.items[record->first + at].name;
        stoa_spelling_offer(&spelling, known->text, (size_t)known->size);
    }
    STOA_MISTAKE(self, name, "This record has no field \"%.*s\".%s", STOA_TOKEN_TEXT(name),
                 spelling.hint);
}

// Reads or, with an `assignment`, writes a slot of a record or an array that the code has built.
static stoa_operand use_slots(stoa_lowering *self, stoa_operand object,
                              const stoa_access_path *path, const stoa_assignment *assignment) {
    stoa_thing thing = *stoa_thing_of(self, object);
    uint32_t named = path->name ? stoa_slot_named(self, &thing, path->name) : 0;
    if (path->name && named == 0 && (assignment || !path->is_optional)) {
        refuse_member(self, &thing, path->name);
    }
    stoa_operand result = STOA_UNDEFINED;
    stoa_value is_there = stoa_not(self, stoa_absence(self, object));
    for (uint32_t at = 0; at < thing.count && stoa_spend(self, 1); at++) {
        uint32_t slot = thing.first + at;
        bool is_constant = path->name || path->index.value == 0;
        if (is_constant && (path->name ? slot != named : path->index.literal != at)) {
            continue;
        }
        stoa_value mask = is_there;
        if (!is_constant) {
            stoa_operand match =
                stoa_operate(self, STOA_EQUAL, path->index, (stoa_operand){.literal = at});
            mask = stoa_both(self, mask, match.value);
        }
        bool is_sure = is_constant && object.absent == 0;
        stoa_operand held = self->slots.items[slot].value;
        if (assignment) {
            stoa_assign(self, slot,
                        is_sure ? assignment->value
                                : stoa_choose(self, mask, assignment->value, held));
        } else {
            result = is_sure ? held : stoa_choose(self, mask, held, result);
        }
    }
    result.equals_zero_if_absent |= !path->is_optional && (object.absent != 0 || !path->name);
    return result;
}

typedef struct access {
    const stoa_access_path *path;
    const stoa_assignment *assignment;
} access;

static void write_reference(stoa_lowering *self, const stoa_reference *reference,
                            const stoa_assignment *assignment) {
    stoa_field_layout layout;
    if (stoa_scalar_layout(reference->type, &layout)) {
        stoa_write_scalar(self, reference, assignment);
        return;
    }
    uint32_t first = self->settings.count;
    stoa_add_settings(self, reference, assignment->value, assignment->place);
    for (uint32_t at = first; at < self->settings.count; at++) {
        const stoa_setting *setting = &self->settings.items[at];
        stoa_write_scalar(
            self, &setting->place,
            &(stoa_assignment){setting->operand, .operation = STOA_REPLACE, assignment->place});
    }
    self->settings.count = first;
}

static stoa_operand use_option(stoa_lowering *self, stoa_operand object, const void *detail) {
    const stoa_access_path *path = ((const access *)detail)->path;
    const stoa_assignment *assignment = ((const access *)detail)->assignment;
    const stoa_thing *thing = stoa_thing_of(self, object);
    if (object.kind == STOA_OPERAND_UNDEFINED || stoa_has_failed(self)) {
        object = STOA_UNDEFINED;
        object.equals_zero_if_absent = !path->is_optional;
        return object;
    }
    if (thing->kind == STOA_THING_REFERENCE && assignment) {
        stoa_reference reference = follow(self, object, path);
        write_reference(self, &reference, assignment);
        return STOA_UNDEFINED;
    }
    if (thing->kind == STOA_THING_REFERENCE) {
        return read_reference(self, object, path);
    }
    if (thing->kind == (path->name ? STOA_THING_RECORD : STOA_THING_ARRAY)) {
        return use_slots(self, object, path, assignment);
    }
    if (thing->kind == STOA_THING_INDEX && path->name && !assignment) {
        return stoa_index_method(self, thing->query.search.index, path->name);
    }
    bool is_global = thing->kind == STOA_THING_MATH || thing->kind == STOA_THING_ARGUMENT;
    if (path->name && is_global) {
        return assignment ? stoa_refuse(self, path->name, "\"%.*s\" cannot be assigned. Use a let.")
                          : stoa_read_global(self, thing->kind, path->name);
    }
    if (path->name && !assignment && thing->kind == STOA_THING_ARRAY &&
        stoa_token_is(path->name, "length")) {
        return (stoa_operand){.literal = thing->count};
    }
    return stoa_refuse_operand(self, object, path->name ? "a record" : "an array");
}

stoa_operand stoa_read_path(stoa_lowering *self, stoa_operand object,
                            const stoa_access_path *path) {
    stoa_operand result = stoa_for_each_option(self, object, use_option, &(access){path, NULL});
    result.origin = object.origin;
    return result;
}

void stoa_write_path(stoa_lowering *self, stoa_operand object, const stoa_access_path *path,
                     const stoa_assignment *assignment) {
    stoa_for_each_option(self, object, use_option, &(access){path, assignment});
}

stoa_operand stoa_member_of(stoa_lowering *self, stoa_operand object, const stoa_token *name) {
    return stoa_read_path(self, object, &(stoa_access_path){.name = name});
}

stoa_operand stoa_element_of(stoa_lowering *self, stoa_operand object, stoa_operand index) {
    index.origin = 0;
    return stoa_read_path(self, object, &(stoa_access_path){.index = index});
}

stoa_operand stoa_length_of(stoa_lowering *self, stoa_operand object) {
    stoa_operand first = stoa_option_at(self, object, 0);
    const stoa_thing *thing = stoa_thing_of(self, first);
    if (first.kind != STOA_OPERAND_UNDEFINED && thing->kind != STOA_THING_ARRAY &&
        !(thing->kind == STOA_THING_REFERENCE && has_elements(thing->reference.type))) {
        return stoa_refuse_operand(self, object, "an array or a list");
    }
    stoa_token name = stoa_token_of("length");
    return stoa_member_of(self, object, &name);
}
