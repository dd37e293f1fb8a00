// Lowers blocks, if, switch and the statements that leave them.
#include "kernel/lower/lowering.h"

enum {
    MAX_DEPTH_OF_REORDERING = 128
};

// The arms of an if. The one that comes first goes on with `rest`.
typedef struct arms {
    const stoa_node *node;
    bool first;
    stoa_syntax rest;
} arms;

static void execute_list(stoa_lowering *self, stoa_syntax first);

static stoa_operand execute_arm(stoa_lowering *self, bool is_taken, const void *detail) {
    const arms *both = detail;
    stoa_execute(self, both->node->parts[is_taken ? 1 : 2]);
    execute_list(self, is_taken == both->first ? both->rest : 0);
    return STOA_UNDEFINED;
}

static bool ends_in_exit(const stoa_lowering *self, stoa_syntax statement) {
    const stoa_node *node = stoa_node_at(self, statement);
    while (node->kind == STOA_NODE_BLOCK) {
        for (node = stoa_node_at(self, node->parts[0]); node->next != 0;) {
            node = stoa_node_at(self, node->next);
        }
    }
    return node->kind >= STOA_NODE_BREAK;
}

// Gives what is left of `rest`. What follows an arm that leaves belongs to the other arm, and a
// minifier may move it there, so a function lowers it there: see stoa_first_arm().
static stoa_syntax execute_if(stoa_lowering *self, const stoa_node *node, stoa_syntax rest) {
    stoa_operand truth = stoa_as_truth(self, stoa_value_of(self, node->parts[0]));
    arms both = {node, stoa_first_arm(self, truth), 0};
    if (self->options->is_function && self->depth < MAX_DEPTH_OF_REORDERING &&
        ends_in_exit(self, node->parts[both.first ? 2 : 1])) {
        both.rest = rest;
    }
    stoa_branch(self, truth, execute_arm, &both);
    return both.rest != 0 ? 0 : rest;
}

// Once some lanes have left, what follows is a region of its own, which none may reach.
static void execute_list(stoa_lowering *self, stoa_syntax first) {
    stoa_value entered = self->active;
    bool is_in_region = false;
    while (first != 0 && !self->has_left && stoa_descend(self)) {
        if (self->active != entered) {
            if (is_in_region) {
                stoa_program_leave(self->program, entered);
            }
            entered = self->active;
            is_in_region = true;
            stoa_program_enter(self->program, false);
        }
        const stoa_node *node = stoa_node_at(self, first);
        if (node->kind == STOA_NODE_IF) {
            first = execute_if(self, node, node->next);
            self->depth--;
        } else {
            self->depth--;
            stoa_execute(self, first);
            first = node->next;
        }
    }
    if (is_in_region) {
        stoa_program_leave(self->program, entered);
    }
}

typedef struct case_test {
    stoa_operand subject;
    stoa_syntax node;
} case_test;

// A test may have effects, which are not for the lanes that an earlier case has matched.
static stoa_operand match(stoa_lowering *self, bool is_unmatched, const void *detail) {
    const case_test *test = detail;
    stoa_operand equal = {0};
    if (is_unmatched) {
        equal = stoa_operate(self, STOA_EQUAL, test->subject, stoa_value_of(self, test->node));
    }
    return stoa_as_truth(self, equal);
}

// Pushes the lanes that begin at each case, with 0 for the default, and gives those of that.
static stoa_value push_matches(stoa_lowering *self, const stoa_node *node, stoa_operand subject) {
    stoa_value unmatched = stoa_build_mask(self->program, true);
    for (stoa_syntax at = node->parts[0]; at != 0; at = stoa_node_at(self, at)->next) {
        stoa_syntax test = stoa_node_at(self, at)->parts[1];
        stoa_value lanes = 0;
        if (test != 0) {
            lanes =
                stoa_branch(self, stoa_mask_operand(unmatched), match, &(case_test){subject, test})
                    .value;
            unmatched = stoa_both(self, unmatched, stoa_not(self, lanes));
        }
        stoa_push_word(self, &self->values, lanes);
    }
    return unmatched;
}

static void execute_switch(stoa_lowering *self, stoa_syntax statement) {
    const stoa_node *node = stoa_node_at(self, statement);
    stoa_operand subject = stoa_value_of(self, node->parts[1]);
    uint32_t outer = stoa_open_scope(self, statement);
    uint32_t first = self->values.count;
    stoa_value unmatched = push_matches(self, node, subject);
    stoa_junction end;
    stoa_junction_open(self, &end, STOA_JUNCTION_SWITCH);
    // Lanes that fall through to a case meet those that begin there.
    stoa_junction start = end;
    start.outer = &end;
    start.kind = STOA_JUNCTION_BRANCH;
    self->junction = &start;
    self->has_left = true;
    bool has_default = false;
    uint32_t position = first;
    for (stoa_syntax at = node->parts[0]; !stoa_has_failed(self); position++) {
        stoa_value lanes = at != 0 ? self->values.items[position] : 0;
        if (lanes == 0 && has_default) {
            break;
        }
        has_default |= lanes == 0;
        start.first_exit = self->exits.count;
        start.first_capture = self->captures.count;
        stoa_junction_switch(self, self->active, lanes != 0 ? lanes : unmatched);
        stoa_junction_land(self, &start);
        lanes = self->active;
        stoa_program_enter(self->program, false);
        execute_list(self, stoa_node_at(self, at)->parts[0]);
        stoa_program_leave(self->program, lanes);
        at = stoa_node_at(self, at)->next;
    }
    self->values.count = first;
    stoa_close_scope(self, outer);
    stoa_junction_close(self, &end);
}

static stoa_junction *destination_of(stoa_lowering *self, const stoa_node *node) {
    const stoa_token *label = node->parts[0] ? &stoa_node_at(self, node->parts[0])->token : NULL;
    bool breaks = node->kind == STOA_NODE_BREAK;
    stoa_junction *turn = NULL;
    for (stoa_junction *at = self->junction; at->kind != STOA_JUNCTION_FUNCTION; at = at->outer) {
        turn = at->kind == STOA_JUNCTION_TURN ? at : turn;
        bool is_found =
            at->kind == STOA_JUNCTION_LOOP || (breaks && at->kind == STOA_JUNCTION_SWITCH);
        if (label) {
            is_found = at->kind == STOA_JUNCTION_LABEL &&
                       stoa_tokens_match(&stoa_node_at(self, at->node)->token, label);
        }
        if (is_found) {
            return breaks ? at : turn;
        }
    }
    return NULL;
}

static void execute_exit(stoa_lowering *self, const stoa_node *node) {
    stoa_junction *destination = self->junction;
    if (node->kind == STOA_NODE_RETURN) {
        while (destination->kind != STOA_JUNCTION_FUNCTION) {
            destination = destination->outer;
        }
        // The kernel itself has no result.
        stoa_operand result = stoa_lower_expression(self, node->parts[0], destination->slot != 0);
        if (destination->slot != 0) {
            stoa_assign(self, destination->slot, result);
        }
    } else {
        destination = destination_of(self, node);
    }
    if (destination) {
        stoa_leave_for(self, destination);
    } else {
        stoa_refuse(self, &node->token, "This %.*s has no loop around it, or none with its label.");
    }
}

// Whether an expression that has been lowered was there only for its value.
static bool is_idle(const stoa_lowering *self, const stoa_node *node) {
    if (node->kind == STOA_NODE_CHAIN) {
        stoa_syntax last = node->parts[1];
        while (stoa_node_at(self, last)->next != 0) {
            last = stoa_node_at(self, last)->next;
        }
        return stoa_node_at(self, last)->operation > STOA_LOGICAL_AND;
    }
    return node->kind == STOA_NODE_CALL ? self->was_call_idle : node->kind < STOA_NODE_CALL;
}

static void execute_expression(stoa_lowering *self, stoa_syntax statement) {
    const stoa_node *node = stoa_node_at(self, statement);
    stoa_operand result = stoa_lower_expression(self, statement, false);
    if (stoa_is_thing(self, result, STOA_THING_BUILT_IN)) {
        stoa_refuse_operand(self, result, "a statement");
    }
    // In a function, a minifier may have left it behind.
    if (!self->options->is_function && is_idle(self, node)) {
        stoa_refuse(self, stoa_start_of(self, statement), "This does nothing. Assign its result.");
    }
}

void stoa_execute(stoa_lowering *self, stoa_syntax statement) {
    if (statement == 0 || !stoa_descend(self)) {
        return;
    }
    const stoa_node *node = stoa_node_at(self, statement);
    stoa_junction label;
    uint32_t outer;
    switch (node->kind) {
    case STOA_NODE_BLOCK:
        outer = stoa_open_scope(self, statement);
        execute_list(self, node->parts[0]);
        stoa_close_scope(self, outer);
        break;
    case STOA_NODE_DECLARATION:
        stoa_bind(self, node->parts[0], stoa_value_of(self, node->parts[1]), true);
        break;
    case STOA_NODE_IF:
        execute_if(self, node, 0);
        break;
    case STOA_NODE_LOOP:
    case STOA_NODE_EACH:
        stoa_lower_loop(self, statement);
        break;
    case STOA_NODE_SWITCH:
        execute_switch(self, statement);
        break;
    case STOA_NODE_LABEL:
        stoa_junction_open(self, &label, STOA_JUNCTION_LABEL);
        label.node = statement;
        stoa_execute(self, node->parts[0]);
        stoa_junction_close(self, &label);
        break;
    case STOA_NODE_BREAK:
    case STOA_NODE_CONTINUE:
    case STOA_NODE_RETURN:
        execute_exit(self, node);
        break;
    default:
        execute_expression(self, statement);
    }
    self->depth--;
}
