// The shape in which a loop carries a slot: the one that holds every value that it is ever given.
#include "kernel/lower/lowering.h"

enum {
    KINDS = STOA_SEEN_MASK - 1 - STOA_SEEN_ABSENT,
    // The key of a string is above those of members.
    FIRST_STRING = 1 << 24
};

static stoa_note *note_at(const stoa_lowering *self, uint32_t note) {
    return &self->notes.items[note];
}

// The one kind that the shape has. Strings become an enum's positions, and references to records
// become copies.
static uint32_t kind_of(const stoa_note *note) {
    uint32_t kinds = note->seen & KINDS;
    if (kinds == (STOA_SEEN_NUMBER | STOA_SEEN_STRING) && !(note->seen & STOA_SEEN_NO_ENUM)) {
        return STOA_SEEN_NUMBER;
    }
    if (kinds == (STOA_SEEN_RECORD | STOA_SEEN_REFERENCE)) {
        return STOA_SEEN_RECORD;
    }
    return (kinds & (kinds - 1)) == 0 ? kinds : STOA_SEEN_OTHER;
}

static bool is_truth(const stoa_note *note) {
    return (note->seen & (STOA_SEEN_MASK | STOA_SEEN_NO_TRUTH)) == STOA_SEEN_MASK;
}

static bool has_only_literals(const stoa_note *note) {
    return kind_of(note) == STOA_SEEN_NUMBER && note->seen < STOA_SEEN_TYPES;
}

// As for a choice between all that it was given.
static stoa_number_type type_of(const stoa_note *note) {
    uint32_t types = note->seen / STOA_SEEN_TYPES | 1;
    stoa_number_type widest = (stoa_number_type)(31 - __builtin_clz(types));
    bool overflows = stoa_is_integer(widest) && note->seen & STOA_SEEN_BEYOND_I32 << widest;
    return overflows ? STOA_NUMBER_F64 : widest;
}

static void see(stoa_lowering *self, uint32_t note, uint32_t seen) {
    self->has_learnt |= (seen & ~note_at(self, note)->seen) != 0;
    note_at(self, note)->seen |= seen;
}

static uint32_t observe_number(stoa_lowering *self, stoa_note *note, stoa_operand number) {
    note->enum_type = note->enum_type != 0 ? note->enum_type : number.enum_type;
    bool is_enum =
        number.enum_type != 0 && stoa_are_same_enum(self, note->enum_type, number.enum_type);
    uint32_t seen = STOA_SEEN_NUMBER | (is_enum ? 0 : STOA_SEEN_NO_ENUM);
    if (number.value != 0) {
        seen |= number.is_mask ? STOA_SEEN_MASK : STOA_SEEN_NO_TRUTH;
        return seen | STOA_SEEN_TYPES << stoa_value_type(self->program, number.value);
    }
    bool is_bit = number.literal == 1 || stoa_is_same_literal(number.literal, 0);
    return seen | (is_bit ? 0 : STOA_SEEN_NO_TRUTH) |
           (stoa_literal_is_kept(number.literal, STOA_NUMBER_I32) ? 0 : STOA_SEEN_BEYOND_I32) |
           (stoa_literal_is_kept(number.literal, STOA_NUMBER_U32) ? 0 : STOA_SEEN_BEYOND_U32);
}

// Finds or adds the child that stands for a member or a string.
static uint32_t child_named(stoa_lowering *self, uint32_t note, stoa_token name, uint32_t base) {
    uint32_t count = 0;
    for (uint32_t child = note_at(self, note)->first_child; child != 0 && stoa_spend(self, 1);
         child = note_at(self, child)->sibling, count++) {
        if ((note_at(self, child)->key & FIRST_STRING) == base &&
            stoa_tokens_match(&note_at(self, child)->name, &name)) {
            return child;
        }
    }
    uint32_t child = stoa_note_under(self, note, STOA_KEY_ORDINAL + base + count);
    note_at(self, child)->name = name;
    self->has_learnt = true;
    return child;
}

static uint32_t observe_reference(stoa_lowering *self, uint32_t note, stoa_reference reference) {
    if (note_at(self, note)->reference == 0 && STOA_GROW(self, self->references)) {
        STOA_LAST(self->references) = reference;
        note_at(self, note)->reference = self->references.count;
    }
    if (stoa_has_failed(self)) {
        return 0;
    }
    const stoa_reference *known = &self->references.items[note_at(self, note)->reference - 1];
    bool is_alike = known->type == reference.type && known->root == reference.root &&
                    known->component == reference.component && known->offset == reference.offset &&
                    known->is_whole == reference.is_whole;
    if (!is_alike) {
        return STOA_SEEN_OTHER;
    }
    return STOA_SEEN_REFERENCE | (reference.is_read_only ? STOA_SEEN_READ_ONLY : 0) |
           (reference.is_own ? 0 : STOA_SEEN_OTHER_ENTITY);
}

static uint32_t observe_option(stoa_lowering *self, uint32_t note, stoa_operand option) {
    if (option.kind != STOA_OPERAND_THING) {
        return STOA_SEEN_OTHER;
    }
    stoa_thing thing = *stoa_thing_of(self, option);
    if (thing.kind == STOA_THING_STRING) {
        child_named(self, note, thing.token, FIRST_STRING);
        return STOA_SEEN_STRING;
    }
    if (thing.kind == STOA_THING_REFERENCE) {
        return observe_reference(self, note, thing.reference);
    }
    for (uint32_t at = 0; thing.kind == STOA_THING_RECORD && at < thing.count; at++) {
        stoa_slot member = self->slots.items[thing.first + at];
        stoa_observe(self, child_named(self, note, member.name, 0), member.value);
    }
    return thing.kind == STOA_THING_RECORD ? STOA_SEEN_RECORD : STOA_SEEN_OTHER;
}

static stoa_operand as_shaped_number(stoa_lowering *self, const stoa_note *note,
                                     stoa_operand operand) {
    bool is_enum = !(note->seen & STOA_SEEN_NO_ENUM);
    stoa_operand number = is_enum ? stoa_as_enum(self, operand, note->enum_type) : operand;
    number.value = is_truth(note) ? stoa_arithmetic_truth(self->program, number)
                                  : stoa_arithmetic_convert(self->program, type_of(note), number);
    number.literal = 0;
    number.is_mask = is_truth(note);
    return number;
}

stoa_operand stoa_observe(stoa_lowering *self, uint32_t note, stoa_operand operand) {
    if (!stoa_descend(self)) {
        return operand;
    }
    bool may_be_absent = operand.absent != 0 || operand.kind == STOA_OPERAND_UNDEFINED;
    see(self, note, may_be_absent ? STOA_SEEN_ABSENT : 0);
    if (operand.kind == STOA_OPERAND_NUMBER) {
        see(self, note, observe_number(self, note_at(self, note), operand));
    } else if (operand.kind == STOA_OPERAND_HANDLE) {
        see(self, note, STOA_SEEN_HANDLE);
    }
    for (uint32_t at = 0; operand.thing != 0 && at < stoa_option_count(self, operand); at++) {
        see(self, note, observe_option(self, note, stoa_option_at(self, operand, at)));
    }
    self->depth--;
    const stoa_note *shape = note_at(self, note);
    bool converts = operand.kind == STOA_OPERAND_NUMBER && kind_of(shape) == STOA_SEEN_NUMBER &&
                    !has_only_literals(shape);
    return converts ? as_shaped_number(self, shape, operand) : operand;
}

bool stoa_is_carried(stoa_lowering *self, uint32_t note) {
    bool must_wait = has_only_literals(note_at(self, note)) && !self->carries_literals;
    self->has_left_literals |= must_wait;
    return !must_wait;
}

static const uint8_t REFERENCE_TYPES[STOA_REFERENCE_VALUES] = {
    [STOA_REFERENCE_HANDLE] = STOA_NUMBER_F64, [STOA_REFERENCE_ITEMS] = STOA_NUMBER_POINTER};

static stoa_operand value_of_reference(stoa_lowering *self, stoa_operand option,
                                       const void *detail) {
    uint32_t position = *(const uint32_t *)detail;
    stoa_reference reference = {0};
    if (stoa_is_thing(self, option, STOA_THING_REFERENCE)) {
        reference = stoa_thing_of(self, option)->reference;
    }
    stoa_value value = reference.values[position];
    value = value != 0 ? value : stoa_zero_of(self, REFERENCE_TYPES[position]);
    if (position == STOA_REFERENCE_SHIFT) {
        value = stoa_with(self, STOA_OP_ADD, value, reference.inner);
    }
    return (stoa_operand){.value = value};
}

void stoa_take_apart(stoa_lowering *self, uint32_t note, stoa_operand operand) {
    stoa_observe(self, note, operand);
    if (!stoa_descend(self)) {
        return;
    }
    stoa_note shape = *note_at(self, note);
    stoa_words *values = &self->values;
    uint32_t kind = kind_of(&shape);
    if (shape.seen & STOA_SEEN_ABSENT) {
        stoa_push_word(self, values, stoa_absence(self, operand));
    }
    if (kind == STOA_SEEN_NUMBER) {
        stoa_push_word(self, values, as_shaped_number(self, &shape, operand).value);
    } else if (kind == STOA_SEEN_HANDLE) {
        stoa_push_word(self, values, stoa_as_handle(self, operand));
    } else if (kind == STOA_SEEN_STRING) {
        stoa_push_word(self, values, stoa_selector_of(self, operand));
    }
    for (uint32_t at = 0; kind == STOA_SEEN_REFERENCE && at < STOA_REFERENCE_VALUES; at++) {
        stoa_push_word(self, values,
                       stoa_for_each_option(self, operand, value_of_reference, &at).value);
    }
    operand.absent = 0;
    for (uint32_t child = shape.first_child; kind == STOA_SEEN_RECORD && child != 0;
         child = note_at(self, child)->sibling) {
        stoa_token name = note_at(self, child)->name;
        stoa_take_apart(self, child, stoa_member_of(self, operand, &name));
    }
    self->depth--;
}

// A shape may have grown since its values were pushed, in a walk that is not the last.
static stoa_value next_value(stoa_lowering *self, uint32_t *position, stoa_number_type type) {
    stoa_value value = *position < self->values.count ? self->values.items[(*position)++] : 0;
    bool fits = value != 0 && value < self->program->instructions.count &&
                stoa_value_type(self->program, value) == type;
    return fits ? value : stoa_build_unary(self->program, STOA_OP_COPY, stoa_zero_of(self, type));
}

static stoa_operand rebuild_reference(stoa_lowering *self, const stoa_note *shape,
                                      uint32_t *position) {
    stoa_reference reference = self->references.items[shape->reference - 1];
    reference.inner = 0;
    reference.turn = 0;
    reference.is_read_only = shape->seen & STOA_SEEN_READ_ONLY;
    reference.is_own = !(shape->seen & STOA_SEEN_OTHER_ENTITY);
    for (uint32_t at = 0; at < STOA_REFERENCE_VALUES; at++) {
        stoa_value value = next_value(self, position, REFERENCE_TYPES[at]);
        reference.values[at] = at != STOA_REFERENCE_SHIFT || reference.is_in_array ? value : 0;
    }
    return stoa_add_reference(self, &reference);
}

static stoa_operand rebuild_record(stoa_lowering *self, const stoa_note *shape,
                                   uint32_t *position) {
    uint32_t first = self->stack.count;
    for (uint32_t child = shape->first_child; child != 0; child = note_at(self, child)->sibling) {
        stoa_push(self, stoa_put_together(self, child, position));
    }
    stoa_thing record = {.kind = STOA_THING_RECORD, .first = self->slots.count};
    for (uint32_t child = shape->first_child; child != 0 && !stoa_has_failed(self);
         child = note_at(self, child)->sibling) {
        uint32_t slot = stoa_add_slot(self, child, self->stack.items[first + record.count++]);
        self->slots.items[slot].name = note_at(self, child)->name;
    }
    self->stack.count = first;
    return stoa_add_thing(self, record);
}

static stoa_operand rebuild_strings(stoa_lowering *self, const stoa_note *shape,
                                    uint32_t *position) {
    uint32_t first = self->options_of_choices.count;
    for (uint32_t child = shape->first_child; child != 0; child = note_at(self, child)->sibling) {
        stoa_push_word(self, &self->options_of_choices,
                       stoa_add_string(self, &note_at(self, child)->name).thing);
    }
    return stoa_add_choice(self, first, next_value(self, position, STOA_NUMBER_I32));
}

stoa_operand stoa_put_together(stoa_lowering *self, uint32_t note, uint32_t *position) {
    stoa_operand operand = STOA_UNDEFINED;
    if (!stoa_descend(self)) {
        return operand;
    }
    stoa_note shape = *note_at(self, note);
    stoa_value absent =
        shape.seen & STOA_SEEN_ABSENT ? next_value(self, position, STOA_NUMBER_I32) : 0;
    switch (kind_of(&shape)) {
    case STOA_SEEN_NUMBER:
        operand = (stoa_operand){.value = next_value(self, position, type_of(&shape)),
                                 .enum_type = shape.seen & STOA_SEEN_NO_ENUM ? 0 : shape.enum_type,
                                 .is_mask = is_truth(&shape)};
        break;
    case STOA_SEEN_HANDLE:
        operand = stoa_handle_operand(next_value(self, position, STOA_NUMBER_F64));
        break;
    case STOA_SEEN_STRING:
        operand = rebuild_strings(self, &shape, position);
        break;
    case STOA_SEEN_RECORD:
        operand = rebuild_record(self, &shape, position);
        break;
    case STOA_SEEN_REFERENCE:
        operand = rebuild_reference(self, &shape, position);
        break;
    case STOA_SEEN_OTHER:
        operand = stoa_add_thing(self, (stoa_thing){.kind = STOA_THING_UNUSABLE});
        break;
    default:
        absent = 0;
    }
    self->depth--;
    return absent != 0 ? stoa_absent_where(self, operand, absent) : operand;
}
