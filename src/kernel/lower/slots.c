// Variables and their scopes, and the notes that name them from one walk to the next.
#include "kernel/lower/lowering.h"

#include "base/hash.h"

#include <math.h>

uint32_t stoa_note_under(stoa_lowering *self, uint32_t parent, uint32_t key) {
    uint32_t hash = (uint32_t)stoa_mix((uint64_t)parent << 32 | key);
    uint32_t probe = 0;
    uint32_t note;
    while ((note = stoa_index_next(&self->note_by_key, hash, &probe)) != 0) {
        if (self->notes.items[note].parent == parent && self->notes.items[note].key == key) {
            return note;
        }
    }
    if (!stoa_has_failed(self)) {
        self->program->status = stoa_index_reserve(self->program->context, &self->note_by_key, 1);
    }
    if (!STOA_GROW(self, self->notes)) {
        return 0;
    }
    note = self->notes.count - 1;
    stoa_note *notes = self->notes.items;
    notes[note] = (stoa_note){.parent = parent, .key = key, .sibling = notes[parent].first_child};
    notes[parent].first_child = note;
    stoa_index_insert(&self->note_by_key, hash, note);
    return note;
}

uint32_t stoa_add_slot(stoa_lowering *self, uint32_t note, stoa_operand value) {
    if (!STOA_GROW(self, self->slots)) {
        return 0;
    }
    STOA_LAST(self->slots) = (stoa_slot){.value = value, .note = note};
    self->notes.items[note].slot = self->slots.count - 1;
    return self->slots.count - 1;
}

uint32_t stoa_add_name(stoa_lowering *self, stoa_token name, stoa_slot_kind kind, uint32_t note,
                       stoa_operand value) {
    uint32_t slot = stoa_add_slot(self, note, value);
    if (slot != 0) {
        self->slots.items[slot].name = name;
        self->slots.items[slot].kind = (uint8_t)kind;
        self->slots.items[slot].outer = self->scope;
        self->slots.items[slot].name_count =
            self->slots.items[self->scope].name_count + (kind != STOA_SLOT_BUILT_INS);
        self->scope = slot;
    }
    if (self->slots.items[slot].name_count > STOA_MAX_NAMES) {
        stoa_program_exceed(self->program, STOA_MAX_NAMES, "names in scope");
    }
    return slot;
}

uint32_t stoa_find_name(stoa_lowering *self, uint32_t scope, const stoa_token *name,
                        bool *sees_built_ins) {
    const stoa_slot *slots = self->slots.items;
    uint32_t steps = 0;
    for (; scope != 0 && !stoa_tokens_match(&slots[scope].name, name); scope = slots[scope].outer) {
        if (slots[scope].kind == STOA_SLOT_BUILT_INS && sees_built_ins) {
            *sees_built_ins = true;
        }
        steps++;
    }
    // The size of the code bounds the searches of one walk, until calls are inlined.
    stoa_spend(self, self->has_walked || self->path != 0 ? steps / 8 : 0);
    return scope;
}

static void declare(stoa_lowering *self, stoa_syntax declared, uint32_t outer, bool is_outermost) {
    const stoa_node *node = stoa_node_at(self, declared);
    uint32_t known = stoa_find_name(self, self->scope, &node->token, NULL);
    if (known > outer && node->kind == STOA_NODE_VAR) {
        return;
    }
    if (known > outer || (known != 0 && is_outermost) || stoa_is_reserved(&node->token)) {
        // Names are listed from the last to the first.
        const stoa_token *later = known > outer ? &self->slots.items[known].name : &node->token;
        stoa_refuse(self, later, "The name \"%.*s\" is taken. Choose another.");
    }
    stoa_slot_kind kind = node->kind == STOA_NODE_CONST ? STOA_SLOT_CONST : STOA_SLOT_VARIABLE;
    uint32_t note = stoa_note_under(self, self->path, declared);
    uint32_t slot = stoa_add_name(self, node->token, kind, note, STOA_UNDEFINED);
    self->slots.items[slot].is_waiting = node->kind < STOA_NODE_VAR;
}

uint32_t stoa_open_scope(stoa_lowering *self, stoa_syntax node) {
    uint32_t outer = self->scope;
    // The statements of a string share a scope with the options.
    bool is_outermost = !self->options->is_function && node <= STOA_OUTERMOST_BLOCK;
    stoa_syntax first = stoa_node_at(self, node)->parts[STOA_DECLARED_NAMES];
    for (stoa_syntax at = first; at != 0; at = stoa_node_at(self, at)->next) {
        declare(self, at, outer, is_outermost);
    }
    for (stoa_syntax at = first; at != 0; at = stoa_node_at(self, at)->next) {
        const stoa_node *declared = stoa_node_at(self, at);
        if (declared->kind == STOA_NODE_HOISTED) {
            stoa_operand function = stoa_add_function(self, declared->parts[0]);
            self->slots.items[stoa_find_name(self, self->scope, &declared->token, NULL)].value =
                function;
        }
    }
    return outer;
}

void stoa_close_scope(stoa_lowering *self, uint32_t outer) {
    stoa_slot *slots = self->slots.items;
    for (uint32_t at = self->scope; at > outer && at > self->captured; at = slots[at].outer) {
        slots[at].is_gone = true;
    }
    self->scope = outer;
}

void stoa_change_slot(stoa_lowering *self, uint32_t slot, stoa_operand value) {
    if (STOA_GROW(self, self->changes)) {
        STOA_LAST(self->changes) = (stoa_change){self->slots.items[slot].value, slot};
        self->slots.items[slot].value = value;
    }
}

void stoa_assign(stoa_lowering *self, uint32_t slot, stoa_operand value) {
    const stoa_junction *loop = self->loop;
    if (loop && (slot < loop->slot || self->slots.items[slot].kind == STOA_SLOT_LASTING)) {
        uint32_t key = STOA_KEY_CARRIED + self->slots.items[slot].note;
        uint32_t note = stoa_note_under(self, loop->note, key);
        if (self->notes.items[note].seen == 0) {
            stoa_observe(self, note, self->slots.items[slot].value);
        }
        value = stoa_observe(self, note, value);
    }
    stoa_change_slot(self, slot, value);
}

// What a field holds before the first statement.
static stoa_value initial_value(stoa_lowering *self, const stoa_kernel_field *field) {
    if (field->layout.component != STOA_SCRATCH_COLUMN) {
        return field->loaded;
    }
    stoa_effect_kind kind = self->kernel->effects.items[field->layout.leaf].kind;
    bool competes = kind == STOA_EFFECT_LEAST || kind == STOA_EFFECT_MOST;
    return stoa_build_constant(self->program, field->layout.type, competes ? NAN : 0);
}

uint32_t stoa_field_slot(stoa_lowering *self, uint32_t field) {
    uint32_t note = stoa_note_under(self, 0, STOA_KEY_FIELD + field);
    if (stoa_has_failed(self)) {
        return 0;
    }
    if (self->notes.items[note].slot == 0) {
        stoa_value value = initial_value(self, &self->program->fields.items[field]);
        uint32_t slot = stoa_add_slot(self, note, (stoa_operand){.value = value});
        self->slots.items[slot].kind = STOA_SLOT_LASTING;
    }
    return self->notes.items[note].slot;
}
