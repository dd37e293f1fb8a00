// Lowers operators, and the literals of records and arrays.
#include "kernel/lower/lowering.h"

#include <string.h>

static stoa_operand are_equal(stoa_lowering *self, stoa_operand left, stoa_operand right) {
    stoa_program *program = self->program;
    if (left.kind == STOA_OPERAND_UNDEFINED && !left.equals_zero_if_absent) {
        return stoa_mask_operand(stoa_absence(self, right));
    }
    if (right.kind == STOA_OPERAND_UNDEFINED && !right.equals_zero_if_absent) {
        return stoa_mask_operand(stoa_absence(self, left));
    }
    if (left.enum_type != 0 && right.enum_type != 0 &&
        !stoa_are_same_enum(self, left.enum_type, right.enum_type)) {
        return stoa_refuse(self, stoa_start_of(self, right.origin), STOA_DIFFERENT_ENUMS);
    }
    left = right.enum_type != 0 ? stoa_as_enum(self, left, right.enum_type) : left;
    right = left.enum_type != 0 ? stoa_as_enum(self, right, left.enum_type) : right;
    bool is_either_undefined =
        left.kind == STOA_OPERAND_UNDEFINED || right.kind == STOA_OPERAND_UNDEFINED;
    stoa_operand equal;
    if ((left.thing != 0 || right.thing != 0) &&
        (is_either_undefined || (stoa_is_strings(self, left) && stoa_is_strings(self, right)))) {
        left.equals_zero_if_absent = false;
        right.equals_zero_if_absent = false;
        equal = stoa_mask_operand(stoa_build_binary(
            program, STOA_OP_EQUAL, stoa_selector_of(self, left), stoa_selector_of(self, right)));
    } else if (left.kind == STOA_OPERAND_HANDLE || right.kind == STOA_OPERAND_HANDLE) {
        equal = stoa_mask_operand(stoa_build_binary(
            program, STOA_OP_EQUAL, stoa_as_handle(self, left), stoa_as_handle(self, right)));
    } else {
        equal = stoa_arithmetic_compare(program, STOA_OP_EQUAL, stoa_as_number(self, left),
                                        stoa_as_number(self, right));
    }
    // What `?.` leaves undefined equals no value, so `prey?.state === 'idle'` is false without
    // prey.
    for (uint32_t side = 0; side < 2; side++) {
        stoa_operand operand = side == 0 ? left : right;
        if (operand.absent != 0 && !operand.equals_zero_if_absent) {
            equal = stoa_mask_operand(stoa_both(self, stoa_arithmetic_truth(program, equal),
                                                stoa_not(self, operand.absent)));
        }
    }
    return equal;
}

static stoa_operand negated(stoa_lowering *self, stoa_operand operand) {
    stoa_operand result = stoa_arithmetic_not(
        self->program, operand.kind == STOA_OPERAND_THING ? stoa_as_truth(self, operand) : operand);
    result.is_negated = !operand.is_negated;
    return result;
}

stoa_operand stoa_operate(stoa_lowering *self, stoa_operator operation, stoa_operand left,
                          stoa_operand right) {
    stoa_program *program = self->program;
    if (operation >= STOA_EQUAL && operation <= STOA_STRICTLY_UNEQUAL) {
        stoa_operand equal = are_equal(self, left, right);
        return operation >= STOA_UNEQUAL ? negated(self, equal) : equal;
    }
    stoa_operand numbers[] = {stoa_as_number(self, left), stoa_as_number(self, right)};
    if (operation == STOA_POWER) {
        return stoa_arithmetic_call(program, stoa_maths_find("pow", strlen("pow")), numbers, 2);
    }
    if (operation < STOA_EQUAL) {
        return stoa_arithmetic_bits(program, operation, numbers[0], numbers[1]);
    }
    if (operation >= STOA_PLUS) {
        return stoa_arithmetic_binary(program, stoa_operation_of(operation), numbers[0],
                                      numbers[1]);
    }
    bool is_reversed = operation >= STOA_ABOVE;
    return stoa_arithmetic_compare(program, stoa_operation_of(operation), numbers[is_reversed],
                                   numbers[!is_reversed]);
}

// The two sides of a choice. With no `if_false`, `other` stands for it.
typedef struct sides {
    stoa_syntax if_true;
    stoa_syntax if_false;
    stoa_operand other;
    bool is_wanted;
} sides;

static stoa_operand lower_side(stoa_lowering *self, bool is_taken, const void *detail) {
    const sides *both = detail;
    stoa_syntax node = is_taken ? both->if_true : both->if_false;
    stoa_operand result = node ? stoa_lower_expression(self, node, both->is_wanted) : both->other;
    return both->is_wanted ? result : STOA_UNDEFINED;
}

stoa_operand stoa_logical_test(stoa_lowering *self, stoa_operator operation, stoa_operand *left) {
    stoa_operand truth = stoa_as_truth(self, *left);
    if (operation == STOA_LOGICAL_AND) {
        bool is_plain = stoa_option_count(self, *left) == 1 && left->kind == STOA_OPERAND_THING;
        *left = is_plain ? STOA_UNDEFINED : *left;
        left->value =
            left->kind == STOA_OPERAND_HANDLE ? stoa_zero_of(self, STOA_NUMBER_F64) : left->value;
        return truth;
    }
    if (operation == STOA_COALESCE) {
        truth = stoa_mask_operand(stoa_not(self, stoa_absence(self, *left)));
    }
    left->absent = 0;
    return truth;
}

// As in JavaScript, && and || give one of their operands.
static STOA_APART stoa_operand lower_logic(stoa_lowering *self, const stoa_node *link,
                                           stoa_operand left, bool is_wanted) {
    sides both = {.other = left, .is_wanted = is_wanted};
    stoa_operand truth = stoa_logical_test(self, link->operation, &both.other);
    *(link->operation == STOA_LOGICAL_AND ? &both.if_true : &both.if_false) = link->parts[0];
    stoa_operand result = stoa_branch(self, truth, lower_side, &both);
    result.is_negated = truth.is_negated;
    return result;
}

static STOA_APART stoa_operand lower_chain(stoa_lowering *self, const stoa_node *chain,
                                           bool is_wanted) {
    const stoa_node *link = stoa_node_at(self, chain->parts[1]);
    stoa_operand left = stoa_lower_expression(self, chain->parts[0], link->operation != STOA_COMMA);
    for (;; link = stoa_node_at(self, link->next)) {
        stoa_syntax origin = left.origin;
        bool is_used = link->next != 0 ? link->operation != STOA_COMMA : is_wanted;
        if (link->operation == STOA_COMMA) {
            left = stoa_lower_expression(self, link->parts[0], is_used);
        } else if (link->operation <= STOA_LOGICAL_AND) {
            left = lower_logic(self, link, left, is_used);
        } else {
            left = stoa_operate(self, link->operation, left, stoa_value_of(self, link->parts[0]));
        }
        left.origin = origin;
        if (link->next == 0) {
            return left;
        }
    }
}

static STOA_APART stoa_operand lower_choice(stoa_lowering *self, const stoa_node *node,
                                            bool is_wanted) {
    sides both = {.if_true = node->parts[1], .if_false = node->parts[2], .is_wanted = is_wanted};
    stoa_operand truth = stoa_as_truth(self, stoa_value_of(self, node->parts[0]));
    return stoa_branch(self, truth, lower_side, &both);
}

static STOA_APART stoa_operand lower_unary(stoa_lowering *self, const stoa_node *node) {
    char symbol = *node->token.text;
    stoa_operand operand = stoa_lower_expression(self, node->parts[0], symbol != 'v');
    switch (symbol) {
    case '!':
        return negated(self, operand);
    case '-':
        return stoa_arithmetic_negate(self->program, stoa_as_number(self, operand));
    case '~':
        return stoa_operate(self, STOA_BITS_XOR, operand, (stoa_operand){.literal = -1});
    case '+':
        return stoa_as_number(self, operand);
    default:
        return STOA_UNDEFINED;
    }
}

void stoa_push_list(stoa_lowering *self, stoa_syntax first) {
    for (stoa_syntax at = first; at != 0; at = stoa_node_at(self, at)->next) {
        const stoa_node *item = stoa_node_at(self, at);
        if (item->kind == STOA_NODE_STRING) {
            stoa_operand string = stoa_add_string(self, &item->token);
            string.origin = at;
            stoa_push(self, string);
        } else if (item->kind != STOA_NODE_SPREAD) {
            stoa_push(self, stoa_value_of(self, at));
        } else {
            stoa_push_elements(self, stoa_value_of(self, item->parts[0]));
        }
    }
}

static void push_members(stoa_lowering *self, stoa_syntax first) {
    for (stoa_syntax at = first; at != 0; at = stoa_node_at(self, at)->next) {
        const stoa_node *property = stoa_node_at(self, at);
        stoa_operand value = stoa_value_of(self, property->parts[0]);
        stoa_token name = property->token;
        bool spreads = property->kind == STOA_NODE_SPREAD;
        for (uint32_t position = 0;
             spreads ? stoa_member_name(self, value, position, &name) : position == 0; position++) {
            if (name.size == 0 && spreads) {
                continue;
            }
            stoa_operand member = spreads ? stoa_member_of(self, value, &name) : value;
            if (STOA_GROW(self, self->members)) {
                STOA_LAST(self->members) = (stoa_member_value){member, name};
            }
        }
    }
}

// The members get slots, so that assigning to one is seen through every name for the record.
static STOA_APART stoa_operand lower_collection(stoa_lowering *self, stoa_syntax literal) {
    const stoa_node *node = stoa_node_at(self, literal);
    bool is_array = node->kind == STOA_NODE_ARRAY;
    uint32_t *count = is_array ? &self->stack.count : &self->members.count;
    uint32_t first = *count;
    (is_array ? stoa_push_list : push_members)(self, node->parts[0]);
    uint32_t note = stoa_note_under(self, self->path, literal);
    stoa_thing thing = {.kind = is_array ? STOA_THING_ARRAY : STOA_THING_RECORD,
                        .first = self->slots.count};
    for (uint32_t at = first; at < *count && stoa_spend(self, thing.count / 16); at++) {
        stoa_member_value member = is_array ? (stoa_member_value){.value = self->stack.items[at]}
                                            : self->members.items[at];
        uint32_t slot = is_array ? 0 : stoa_slot_named(self, &thing, &member.name);
        if (slot == 0) {
            slot = stoa_add_slot(self, stoa_note_under(self, note, thing.count++), STOA_UNDEFINED);
        }
        self->slots.items[slot].value = member.value;
        self->slots.items[slot].name = member.name;
    }
    *count = first;
    return stoa_add_thing(self, thing);
}

static STOA_APART stoa_operand lower_path(stoa_lowering *self, const stoa_node *node) {
    stoa_operand object = stoa_value_of(self, node->parts[0]);
    stoa_access_path path = stoa_path_of(self, node);
    return stoa_read_path(self, object, &path);
}

static stoa_operand lower_node(stoa_lowering *self, stoa_syntax expression, bool is_wanted) {
    const stoa_node *node = stoa_node_at(self, expression);
    switch (node->kind) {
    case STOA_NODE_NUMBER:
        return (stoa_operand){.literal = node->number};
    case STOA_NODE_STRING:
        if (self->string_count++ == STOA_MAX_NAMES) {
            stoa_program_exceed(self->program, STOA_MAX_NAMES, "strings");
        }
        return stoa_add_string(self, &node->token);
    case STOA_NODE_NAME:
        return stoa_resolve_name(self, &node->token, false);
    case STOA_NODE_OBJECT:
    case STOA_NODE_ARRAY:
        return lower_collection(self, expression);
    case STOA_NODE_FUNCTION:
        return stoa_add_function(self, expression);
    case STOA_NODE_MEMBER:
    case STOA_NODE_INDEX:
        return lower_path(self, node);
    case STOA_NODE_CALL:
        return stoa_lower_call(self, expression);
    case STOA_NODE_UNARY:
        return lower_unary(self, node);
    case STOA_NODE_CHAIN:
        return lower_chain(self, node, is_wanted);
    case STOA_NODE_CHOICE:
        return lower_choice(self, node, is_wanted);
    case STOA_NODE_ASSIGN:
    case STOA_NODE_STEP:
        return stoa_lower_assignment(self, expression, is_wanted);
    default:
        return stoa_refuse(self, &node->token, "Expected a value, but found \"%.*s\".");
    }
}

stoa_operand stoa_lower_expression(stoa_lowering *self, stoa_syntax node, bool is_wanted) {
    if (node == 0 || !stoa_descend(self)) {
        return STOA_UNDEFINED;
    }
    stoa_operand result = lower_node(self, node, is_wanted);
    result.origin = node;
    self->depth--;
    return result;
}
