// Lowers assignments: to variables, to members and elements, and through patterns.
#include "kernel/lower/lowering.h"

// What is assigned to. Its object and index are evaluated once.
typedef struct target {
    const stoa_node *node;
    stoa_operand object;
    stoa_access_path path;
    const stoa_token *start;
} target;

static void find_target(stoa_lowering *self, stoa_syntax syntax, target *found) {
    const stoa_node *node = stoa_node_at(self, syntax);
    *found = (target){.node = node, .start = stoa_start_of(self, syntax)};
    if (node->kind == STOA_NODE_MEMBER || node->kind == STOA_NODE_INDEX) {
        found->object = stoa_value_of(self, node->parts[0]);
        found->path = stoa_path_of(self, node);
    } else if (node->kind != STOA_NODE_NAME) {
        stoa_refuse(self, found->start, "This cannot be assigned. Use a variable or a field.");
    }
}

static void write_target(stoa_lowering *self, const target *place, stoa_assignment *assignment) {
    assignment->place = place->start;
    if (place->node->kind == STOA_NODE_NAME) {
        stoa_assign_name(self, &place->node->token, assignment->value, false);
    } else {
        stoa_write_path(self, place->object, &place->path, assignment);
    }
}

// A value, and what takes its place where a test fails.
typedef struct fallback {
    stoa_operand value;
    stoa_syntax otherwise;
    bool is_needed_if;
    const target *place; // that takes the other value, or NULL
} fallback;

static stoa_operand lower_fallback(stoa_lowering *self, bool is_taken, const void *detail) {
    const fallback *choice = detail;
    if (is_taken != choice->is_needed_if) {
        return choice->value;
    }
    stoa_assignment assignment = {stoa_value_of(self, choice->otherwise),
                                  .operation = STOA_REPLACE};
    if (choice->place) {
        write_target(self, choice->place, &assignment);
    }
    return assignment.value;
}

static stoa_operand with_fallback(stoa_lowering *self, stoa_operator operation, fallback choice) {
    choice.is_needed_if = operation == STOA_LOGICAL_AND;
    stoa_operand truth = stoa_logical_test(self, operation, &choice.value);
    return stoa_branch(self, truth, lower_fallback, &choice);
}

static void bind_parts(stoa_lowering *self, const stoa_node *pattern, stoa_operand value,
                       bool declares) {
    stoa_access_path path = {0};
    for (stoa_syntax at = pattern->parts[0]; at != 0; at = stoa_node_at(self, at)->next) {
        const stoa_node *item = stoa_node_at(self, at);
        bool is_property = item->kind == STOA_NODE_PROPERTY;
        stoa_syntax inner = is_property ? item->parts[0] : at;
        path.name = is_property ? &item->token : NULL;
        path.is_optional = stoa_node_at(self, inner)->kind == STOA_NODE_ASSIGN;
        stoa_bind(self, inner, stoa_read_path(self, value, &path), declares);
        path.index.literal++;
    }
}

void stoa_bind(stoa_lowering *self, stoa_syntax pattern, stoa_operand value, bool declares) {
    const stoa_node *node = stoa_node_at(self, pattern);
    if (node->kind == STOA_NODE_NAME) {
        stoa_assign_name(self, &node->token, value, declares);
        return;
    }
    if (!stoa_descend(self)) {
        return;
    }
    value.origin = value.origin != 0 ? value.origin : pattern;
    if (node->kind == STOA_NODE_OBJECT || node->kind == STOA_NODE_ARRAY) {
        bind_parts(self, node, value, declares);
    } else if (node->kind == STOA_NODE_ASSIGN) {
        if (value.kind == STOA_OPERAND_UNDEFINED) {
            value = stoa_value_of(self, node->parts[1]);
        } else if (value.absent != 0) {
            value = with_fallback(self, STOA_COALESCE,
                                  (fallback){.value = value, .otherwise = node->parts[1]});
        }
        stoa_bind(self, node->parts[0], value, declares);
    } else {
        target place;
        find_target(self, pattern, &place);
        write_target(self, &place, &(stoa_assignment){value, .operation = STOA_REPLACE});
    }
    self->depth--;
}

stoa_operand stoa_lower_assignment(stoa_lowering *self, stoa_syntax syntax, bool is_wanted) {
    const stoa_node *node = stoa_node_at(self, syntax);
    stoa_assignment assignment = {.operation = node->operation, .operand = {.literal = 1}};
    stoa_node_kind kind = stoa_node_at(self, node->parts[0])->kind;
    if (assignment.operation == STOA_REPLACE &&
        (kind == STOA_NODE_OBJECT || kind == STOA_NODE_ARRAY)) {
        assignment.value = stoa_value_of(self, node->parts[1]);
        stoa_bind(self, node->parts[0], assignment.value, false);
        return assignment.value;
    }
    target place;
    find_target(self, node->parts[0], &place);
    stoa_operand before = STOA_UNDEFINED;
    if (assignment.operation != STOA_REPLACE) {
        self->is_peeking = !is_wanted && assignment.operation > STOA_LOGICAL_AND;
        before = kind == STOA_NODE_NAME ? stoa_resolve_name(self, &place.node->token, false)
                                        : stoa_read_path(self, place.object, &place.path);
        before.origin = node->parts[0];
        self->is_peeking = false;
    }
    if (assignment.operation <= STOA_LOGICAL_AND) {
        return with_fallback(self, assignment.operation,
                             (fallback){before, node->parts[1], .place = &place});
    }
    if (node->kind == STOA_NODE_ASSIGN) {
        assignment.operand = stoa_value_of(self, node->parts[1]);
    }
    assignment.value = assignment.operation == STOA_REPLACE
                           ? assignment.operand
                           : stoa_operate(self, assignment.operation, before, assignment.operand);
    write_target(self, &place, &assignment);
    return node->is_postfix ? stoa_as_number(self, before) : assignment.value;
}
