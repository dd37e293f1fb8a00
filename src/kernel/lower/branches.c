// Parts the lanes, and joins them again.
//
// Every change to a slot is listed. Lanes that leave for a junction take along the values of the
// slots that have changed since it was opened, in the order of their first changes, and at the
// junction each such slot selects among what has arrived.
#include "kernel/lower/lowering.h"

void stoa_junction_open(stoa_lowering *self, stoa_junction *junction, stoa_junction_kind kind) {
    *junction = (stoa_junction){.outer = self->junction,
                                .kind = kind,
                                .active = self->active,
                                .first_change = self->changes.count,
                                .first_exit = self->exits.count,
                                .first_capture = self->captures.count};
    self->junction = junction;
}

// Whether a change is its slot's first since `mark` was last raised.
static bool is_first(stoa_lowering *self, const stoa_change *change) {
    stoa_slot *slot = &self->slots.items[change->slot];
    bool is_unmarked = slot->mark != self->mark;
    slot->mark = self->mark;
    return is_unmarked;
}

static void depart(stoa_lowering *self, const stoa_junction *junction, stoa_junction *destination,
                   stoa_value selector) {
    if (self->has_left || !stoa_spend(self, (self->changes.count - junction->first_change) / 4)) {
        return;
    }
    uint32_t first = self->captures.count;
    self->mark++;
    for (uint32_t at = junction->first_change; at < self->changes.count; at++) {
        const stoa_change *change = &self->changes.items[at];
        if (is_first(self, change) && STOA_GROW(self, self->captures)) {
            STOA_LAST(self->captures) = self->slots.items[change->slot].value;
        }
    }
    if (STOA_GROW(self, self->exits)) {
        STOA_LAST(self->exits) = (stoa_exit){junction, destination, self->active,
                                             selector, first,       self->captures.count - first};
    }
    self->has_left = true;
}

void stoa_leave_for(stoa_lowering *self, stoa_junction *destination) {
    const stoa_junction *junction = self->junction;
    while (junction != destination && junction->kind != STOA_JUNCTION_LOOP) {
        junction = junction->outer;
    }
    depart(self, junction, destination, self->active);
}

// Keeps only the first change of each slot. The junction must be the innermost.
static void merge_changes(stoa_lowering *self, const stoa_junction *junction) {
    stoa_change *changes = self->changes.items;
    uint32_t count = junction->first_change;
    self->mark++;
    for (uint32_t at = count; at < self->changes.count; at++) {
        if (is_first(self, &changes[at])) {
            changes[count++] = changes[at];
        }
    }
    self->changes.count = count;
}

void stoa_junction_switch(stoa_lowering *self, stoa_value selector, stoa_value lanes) {
    stoa_junction *junction = self->junction;
    merge_changes(self, junction);
    depart(self, junction, junction, selector);
    for (uint32_t at = junction->first_change; at < self->changes.count; at++) {
        stoa_slot *slot = &self->slots.items[self->changes.items[at].slot];
        slot->value = slot->is_gone ? slot->value : self->changes.items[at].before;
    }
    self->active = stoa_both(self, junction->active, lanes);
    self->has_left = false;
}

static bool are_same(const stoa_operand *left, const stoa_operand *right) {
    return left->kind == right->kind && left->value == right->value &&
           left->thing == right->thing && left->absent == right->absent &&
           left->is_mask == right->is_mask && left->enum_type == right->enum_type &&
           stoa_is_same_literal(left->literal, right->literal);
}

static void arrive(stoa_lowering *self, const stoa_junction *junction, const stoa_exit *exit) {
    uint32_t count = self->changes.count - junction->first_change;
    for (uint32_t at = 0; at < count && stoa_spend(self, 1); at++) {
        const stoa_change *change = &self->changes.items[junction->first_change + at];
        const stoa_operand *brought = at < exit->capture_count
                                          ? &self->captures.items[exit->first_capture + at]
                                          : &change->before;
        stoa_slot *slot = &self->slots.items[change->slot];
        if (!slot->is_gone && !are_same(brought, &slot->value)) {
            slot->value = self->has_left ? *brought
                                         : stoa_choose(self, exit->selector, *brought, slot->value);
        }
    }
    self->active = self->has_left ? exit->mask : stoa_either(self, self->active, exit->mask);
    self->has_left = false;
}

void stoa_junction_land(stoa_lowering *self, const stoa_junction *junction) {
    merge_changes(self, junction);
    stoa_exit *exits = self->exits.items;
    stoa_spend(self, (self->exits.count - junction->first_exit) / 4);
    for (uint32_t at = self->exits.count; at > junction->first_exit; at--) {
        if (exits[at - 1].junction == junction) {
            arrive(self, junction, &exits[at - 1]);
        }
    }
    uint32_t count = junction->first_exit;
    for (uint32_t at = count; at < self->exits.count; at++) {
        if (exits[at].junction != junction) {
            exits[count++] = exits[at];
        }
    }
    self->exits.count = count;
    if (count == junction->first_exit) {
        self->captures.count = junction->first_capture;
    }
}

void stoa_junction_close(stoa_lowering *self, const stoa_junction *junction) {
    stoa_junction_land(self, junction);
    if (self->exits.count == junction->first_exit) {
        self->active = junction->active;
    }
    self->junction = junction->outer;
}

// Minifiers swap the arms of a negated condition, and the order of arms numbers the random draws.
bool stoa_first_arm(const stoa_lowering *self, stoa_operand truth) {
    return !(truth.is_negated && self->options->is_function);
}

stoa_operand stoa_branch(stoa_lowering *self, stoa_operand truth, stoa_arm arm,
                         const void *detail) {
    bool is_taken = stoa_first_arm(self, truth);
    stoa_value selector = is_taken ? truth.value : stoa_not(self, truth.value);
    stoa_junction junction;
    stoa_operand results[2];
    stoa_junction_open(self, &junction, STOA_JUNCTION_BRANCH);
    self->active = stoa_both(self, self->active, selector);
    for (uint32_t turn = 0; turn < 2; turn++, is_taken = !is_taken) {
        if (turn > 0) {
            stoa_junction_switch(self, selector, stoa_not(self, selector));
        }
        stoa_value lanes = self->active;
        stoa_program_enter(self->program, false);
        results[is_taken] = arm(self, is_taken, detail);
        stoa_program_leave(self->program, lanes);
    }
    stoa_junction_close(self, &junction);
    return stoa_choose(self, truth.value, results[true], results[false]);
}

stoa_operand stoa_for_each_option(stoa_lowering *self, stoa_operand operand, stoa_action action,
                                  const void *detail) {
    if (!stoa_is_thing(self, operand, STOA_THING_CHOICE)) {
        return action(self, operand, detail);
    }
    stoa_thing choice = *stoa_thing_of(self, operand);
    uint32_t path = self->path;
    stoa_junction junction;
    stoa_operand result = STOA_UNDEFINED;
    stoa_value earlier = 0;
    stoa_junction_open(self, &junction, STOA_JUNCTION_BRANCH);
    for (uint32_t at = 0; at < choice.count && stoa_descend(self); at++, self->depth--) {
        uint32_t option = self->options_of_choices.items[choice.first + at];
        stoa_value is_chosen =
            stoa_with(self, STOA_OP_EQUAL, choice.selector, self->things.items[option].identity);
        self->has_left = at == 0;
        stoa_junction_switch(self, earlier, is_chosen);
        stoa_value lanes = self->active;
        self->path = stoa_note_under(self, path, STOA_KEY_ORDINAL + 1 + at);
        stoa_program_enter(self->program, false);
        stoa_operand outcome = action(self, stoa_option_at(self, operand, at), detail);
        stoa_program_leave(self->program, lanes);
        result = at == 0 ? outcome : stoa_choose(self, is_chosen, outcome, result);
        earlier = is_chosen;
    }
    self->path = path;
    stoa_junction_close(self, &junction);
    return result;
}
