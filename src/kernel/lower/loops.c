// Lowers loops. One is tested before its first turn, and then at the end of each.
//
// A slot that a loop assigns is carried twice. One value goes from turn to turn, and is meaningless
// in lanes that have left. The other takes each lane's value as it leaves. So no select lies
// between one turn and the next, and a slot that is not read afterwards needs none at all.
#include "kernel/lower/lowering.h"

typedef struct loop {
    stoa_junction end;
    stoa_junction *outer; // the loop around it
    stoa_syntax statement;
    const stoa_node *node; // node 0 for the loop behind nearest()
    stoa_operand subject;  // of a for-of
    uint32_t position;     // the slot of its index, or of the nearest neighbour
    uint32_t search;       // as in a region
    stoa_value turn;
    // On the stack of values: the notes of what is carried, what that is at first, and what it is
    // from turn to turn.
    uint32_t notes;
    uint32_t entry;
    uint32_t turning;
} loop;

static uint32_t slot_of(const stoa_lowering *self, uint32_t note) {
    return self->notes.items[self->notes.items[note].key & STOA_KEY_MASK].slot;
}

// Lists the slots that earlier walks saw the loop assign, and gives them the types they have in it.
static void list_carried(stoa_lowering *self, loop *state) {
    state->notes = self->values.count;
    for (uint32_t note = self->notes.items[state->end.note].first_child;
         note != 0 && stoa_spend(self, 1); note = self->notes.items[note].sibling) {
        uint32_t slot = self->notes.items[note].key >= STOA_KEY_CARRIED ? slot_of(self, note) : 0;
        if (slot != 0) {
            stoa_assign(self, slot, self->slots.items[slot].value);
        }
        if (slot != 0 && stoa_is_carried(self, note)) {
            stoa_push_word(self, &self->values, note);
        }
    }
    state->entry = self->values.count;
}

// Pushes the values of all that is carried, and gives the position of the first.
static uint32_t push_carried(stoa_lowering *self, const loop *state) {
    uint32_t first = self->values.count;
    for (uint32_t at = state->notes; at < state->entry; at++) {
        uint32_t note = self->values.items[at];
        stoa_take_apart(self, note, self->slots.items[slot_of(self, note)].value);
    }
    return first;
}

static void set_carried(stoa_lowering *self, const loop *state, uint32_t position,
                        void (*set)(stoa_lowering *, uint32_t, stoa_operand)) {
    for (uint32_t at = state->notes; at < state->entry && !stoa_has_failed(self); at++) {
        uint32_t note = self->values.items[at];
        set(self, slot_of(self, note), stoa_put_together(self, note, &position));
    }
}

static stoa_value carry(stoa_lowering *self, stoa_value first) {
    return stoa_build_unary(self->program, STOA_OP_CARRIED, first);
}

static stoa_value test(stoa_lowering *self, const loop *state) {
    stoa_operand condition = {.literal = 1};
    if (state->search != 0) {
        return stoa_build_mask(self->program, true);
    }
    if (state->node->kind == STOA_NODE_EACH) {
        condition = stoa_operate(self, STOA_BELOW, self->slots.items[state->position].value,
                                 stoa_length_of(self, state->subject));
    } else if (state->node->parts[0] != 0) {
        condition = stoa_value_of(self, state->node->parts[0]);
    }
    return stoa_as_truth(self, condition).value;
}

static stoa_operand lower_body(stoa_lowering *self, bool is_met, const void *detail) {
    const loop *state = detail;
    if (!is_met) {
        return STOA_UNDEFINED;
    }
    stoa_junction turn;
    stoa_junction_open(self, &turn, STOA_JUNCTION_TURN);
    uint32_t outer = stoa_open_scope(self, state->statement);
    if (state->statement == 0) {
        stoa_assign(self, state->position, stoa_neighbour(self, state->turn, state->end.note));
    } else if (state->search != 0) {
        stoa_bind(self, state->node->parts[0], stoa_neighbour(self, state->turn, state->end.note),
                  true);
    } else if (state->node->kind == STOA_NODE_EACH) {
        stoa_operand position = self->slots.items[state->position].value;
        stoa_operand element = stoa_element_of(self, state->subject, position);
        stoa_assign(self, state->position,
                    stoa_operate(self, STOA_PLUS, position, (stoa_operand){.literal = 1}));
        stoa_bind(self, state->node->parts[0], element, true);
    }
    stoa_execute(self, state->node->parts[1]);
    stoa_close_scope(self, outer);
    stoa_junction_close(self, &turn);
    return STOA_UNDEFINED;
}

// Lanes that have met nobody keep what they carry, so if none leaves early, that is their result.
static bool ends_together(const stoa_lowering *self, const loop *state) {
    return state->search != 0 && self->exits.count == state->end.first_exit;
}

// Lowers the update and the test. The lanes that pass go round again, and the others leave.
static void lower_turn(stoa_lowering *self, loop *state, stoa_value running) {
    stoa_value again = stoa_build_mask(self->program, false);
    uint32_t next = state->turning;
    if (!self->has_left) {
        if (state->node->kind == STOA_NODE_LOOP) {
            stoa_lower_expression(self, state->node->parts[2], false);
        }
        stoa_value passes = test(self, state);
        again = stoa_both(self, self->active, passes);
        next = push_carried(self, state);
        // Any turn over neighbours may be the last.
        if (state->search == 0) {
            self->active = stoa_both(self, self->active, stoa_not(self, passes));
        }
        if (!ends_together(self, state)) {
            stoa_leave_for(self, &state->end);
        }
    }
    stoa_build_turn(self->program, running, again);
    // Shapes that have just changed may no longer match, but then this walk is not the last.
    for (uint32_t at = 0; at < state->turning - state->entry && stoa_is_last_walk(self); at++) {
        stoa_build_turn(self->program, self->values.items[state->turning + at],
                        self->values.items[next + at]);
    }
}

// For each junction beyond the loop that lanes leave for, carries a mask of those that have.
static void keep_escapes(stoa_lowering *self, const loop *state) {
    const stoa_exit *exits = self->exits.items;
    for (uint32_t at = state->end.first_exit; at < self->exits.count; at++) {
        stoa_junction *destination = exits[at].destination;
        if (destination != &state->end) {
            if (destination->escaped == 0) {
                destination->escaped = carry(self, stoa_build_mask(self->program, false));
                destination->escaping = destination->escaped;
            }
            destination->escaping = stoa_either(self, destination->escaping, exits[at].mask);
        }
    }
    for (const stoa_junction *at = state->end.outer; at; at = at->outer) {
        if (at->escaped != 0) {
            stoa_build_turn(self->program, at->escaped, at->escaping);
        }
    }
}

// Gathers the lanes that leave in this turn, and gives the position of the values that keep theirs.
// Those that go on get theirs in a later turn.
static uint32_t keep_results(stoa_lowering *self, const loop *state, stoa_value running) {
    if (ends_together(self, state)) {
        return state->turning;
    }
    keep_escapes(self, state);
    stoa_junction_land(self, &state->end);
    uint32_t results = push_carried(self, state);
    for (uint32_t at = 0; at < state->turning - state->entry && stoa_is_last_walk(self); at++) {
        stoa_value *result = &self->values.items[results + at];
        stoa_value kept = carry(self, self->values.items[state->entry + at]);
        stoa_build_turn(self->program, kept,
                        stoa_build_select(self->program, running, *result, kept));
        *result = kept;
    }
    return results;
}

// Sends on the lanes that left the loop for somewhere beyond it.
static void pass_on(stoa_lowering *self, stoa_value active) {
    for (stoa_junction *at = self->junction; at; at = at->outer) {
        if (at->escaped != 0) {
            self->active = at->escaped;
            active = stoa_both(self, active, stoa_not(self, at->escaped));
            at->escaped = 0;
            stoa_leave_for(self, at);
            self->has_left = false;
        }
    }
    self->active = active;
}

static void lower_turns(stoa_lowering *self, loop *state, stoa_value entering) {
    push_carried(self, state);
    state->turning = self->values.count;
    stoa_program_enter(self->program, true);
    stoa_value running = carry(self, entering);
    for (uint32_t at = state->entry; at < state->turning; at++) {
        stoa_push_word(self, &self->values, carry(self, self->values.items[at]));
    }
    state->end.slot = self->slots.count;
    set_carried(self, state, state->turning, stoa_change_slot);
    state->end.first_change = self->changes.count;
    self->active = running;
    if (state->search != 0) {
        self->program->regions.items[self->program->region].search = state->search;
        state->turn = stoa_build_indexed(self->program, STOA_OP_TURN, STOA_NUMBER_I32,
                                         state->search - 1, 0, 0);
        stoa_branch(self, stoa_mask_operand(stoa_meets_neighbour(self, state->turn)), lower_body,
                    state);
    } else {
        lower_body(self, true, state);
    }
    lower_turn(self, state, running);
    uint32_t results = keep_results(self, state, running);
    stoa_program_leave(self->program, running);
    self->junction = state->end.outer;
    self->loop = state->outer;
    self->has_left = false;
    set_carried(self, state, results, stoa_assign);
    // What is not carried yet is news to the loop around this one too.
    uint32_t count = self->changes.count;
    for (uint32_t at = state->end.first_change; at < count && !stoa_is_last_walk(self); at++) {
        uint32_t slot = self->changes.items[at].slot;
        stoa_assign(self, slot, self->slots.items[slot].value);
    }
}

// `detail` is the statement.
static stoa_operand lower_loop(stoa_lowering *self, stoa_operand subject, const void *detail) {
    stoa_syntax statement = *(const stoa_syntax *)detail;
    loop state = {.statement = statement,
                  .node = stoa_node_at(self, statement),
                  .outer = self->loop,
                  .subject = subject};
    uint32_t path = self->path;
    uint32_t note = stoa_note_under(self, path, statement);
    stoa_operand zero = {.value = stoa_zero_of(self, STOA_NUMBER_I32)};
    state.position = stoa_add_slot(self, note, statement != 0 ? zero : STOA_UNDEFINED);
    stoa_value active = self->active;
    self->active = stoa_running(self);
    stoa_junction_open(self, &state.end, STOA_JUNCTION_LOOP);
    state.end.note = note;
    state.end.slot = self->slots.count;
    self->loop = &state.end;
    list_carried(self, &state);
    stoa_value entering = self->active;
    if (stoa_is_thing(self, subject, STOA_THING_NEIGHBOURS)) {
        stoa_query_plan query = stoa_thing_of(self, subject)->query;
        entering = stoa_both(self, stoa_both(self, entering, query.is_wanted),
                             stoa_not(self, stoa_absence(self, subject)));
        state.search = stoa_stage_search(self, &query);
    } else if (!stoa_token_is(&state.node->token, "do")) {
        self->path = note;
        entering = stoa_both(self, entering, test(self, &state));
        self->path = path;
    }
    lower_turns(self, &state, entering);
    self->values.count = state.notes;
    pass_on(self, active);
    self->slots.items[state.position].is_gone = true;
    return statement != 0 ? STOA_UNDEFINED : self->slots.items[state.position].value;
}

void stoa_lower_loop(stoa_lowering *self, stoa_syntax statement) {
    const stoa_node *node = stoa_node_at(self, statement);
    stoa_operand subject = stoa_value_of(self, node->kind == STOA_NODE_EACH ? node->parts[2] : 0);
    if (stoa_is_thing(self, stoa_option_at(self, subject, 0), STOA_THING_NEIGHBOURS)) {
        stoa_for_each_option(self, subject, lower_loop, &statement);
    } else {
        lower_loop(self, subject, &statement);
    }
}

stoa_operand stoa_lower_nearest(stoa_lowering *self, stoa_operand neighbours) {
    return lower_loop(self, neighbours, &(stoa_syntax){0});
}
