// Lowers calls. The code's own functions are inlined.
#include "kernel/lower/lowering.h"

enum {
    // A function may be handed one that calls it again, which is no recursion.
    MAX_OPEN_CALLS_OF_ONE = 8
};

stoa_operand stoa_argument(const stoa_lowering *self, const stoa_call *call, uint32_t position) {
    bool is_given = position < call->count && call->first + position < self->stack.count;
    return is_given ? self->stack.items[call->first + position] : STOA_UNDEFINED;
}

bool stoa_check_count(stoa_lowering *self, const stoa_call *call, uint32_t least, uint32_t most) {
    const stoa_token *name = &stoa_thing_of(self, call->callee)->token;
    name = stoa_tokens_match(name, call->name) || name->size == 0 ? call->name : name;
    if (call->count < least || call->count > most) {
        const char *bound = call->count < least ? "at least " : "at most ";
        uint32_t wanted = call->count < least ? least : most;
        STOA_MISTAKE(self, call->name, "%.*s() takes %s%u argument%s, not %u.",
                     STOA_TOKEN_TEXT(name), least == most ? "" : bound, wanted,
                     wanted == 1 ? "" : "s", call->count);
    }
    return !stoa_has_failed(self);
}

static void check_recursion(stoa_lowering *self, const stoa_call *call, stoa_syntax function) {
    uint32_t open_calls = 0;
    for (const stoa_junction *at = self->junction; at; at = at->outer) {
        open_calls += at->kind == STOA_JUNCTION_FUNCTION && at->node == function;
    }
    if (open_calls == MAX_OPEN_CALLS_OF_ONE) {
        stoa_refuse(self, call->name,
                    "\"%.*s\" leads back to itself, and a kernel has no recursion. Use a loop.");
    }
}

stoa_operand stoa_call_function(stoa_lowering *self, const stoa_call *call) {
    if (stoa_has_failed(self)) {
        return STOA_UNDEFINED;
    }
    stoa_syntax function = stoa_thing_of(self, call->callee)->function.node;
    const stoa_node *node = stoa_node_at(self, function);
    uint32_t caller_scope = self->scope;
    check_recursion(self, call, function);
    self->scope = stoa_thing_of(self, call->callee)->function.scope;
    uint32_t outer = stoa_open_scope(self, function);
    uint32_t position = 0;
    for (stoa_syntax at = node->parts[0]; at != 0; at = stoa_node_at(self, at)->next) {
        stoa_bind(self, at, stoa_argument(self, call, position++), true);
    }
    stoa_junction end;
    stoa_junction_open(self, &end, STOA_JUNCTION_FUNCTION);
    end.node = function;
    end.slot = self->path != 0 ? stoa_add_slot(self, self->path, STOA_UNDEFINED) : 0;
    stoa_execute(self, node->parts[1]);
    stoa_close_scope(self, outer);
    stoa_junction_close(self, &end);
    self->scope = caller_scope;
    self->slots.items[end.slot].is_gone = true;
    return self->slots.items[end.slot].value;
}

static STOA_APART stoa_operand call_maths(stoa_lowering *self, const stoa_call *call) {
    const stoa_function *function = stoa_thing_of(self, call->callee)->maths;
    if (!stoa_check_count(self, call, function->least_arguments, function->most_arguments)) {
        return STOA_UNDEFINED;
    }
    stoa_operand *arguments = &self->stack.items[call->first];
    for (uint32_t at = 0; at < call->count; at++) {
        arguments[at] = stoa_as_number(self, arguments[at]);
    }
    return stoa_arithmetic_call(self->program, function, arguments, call->count);
}

static stoa_operand call_option(stoa_lowering *self, stoa_operand callee, const void *detail) {
    stoa_call call = *(const stoa_call *)detail;
    call.callee = callee;
    switch (stoa_thing_of(self, callee)->kind) {
    case STOA_THING_FUNCTION:
        return stoa_call_function(self, &call);
    case STOA_THING_MATHS:
        return call_maths(self, &call);
    case STOA_THING_BUILT_IN:
        return stoa_call_built_in(self, &call);
    case STOA_THING_METHOD:
        return stoa_call_method(self, &call);
    case STOA_THING_COMPONENT:
        return stoa_make_part(self, &call);
    default:
        return stoa_refuse_operand(self, callee, "a function");
    }
}

static stoa_operand call_if_there(stoa_lowering *self, bool is_there, const void *detail) {
    const stoa_call *call = detail;
    return is_there ? stoa_for_each_option(self, call->callee, call_option, call) : STOA_UNDEFINED;
}

// Under keepNames, esbuild wraps each function as `__name(f, "f")`, and may rename the wrapper.
static STOA_APART stoa_operand unwrap_function(stoa_lowering *self, const stoa_node *call) {
    const stoa_node *callee = stoa_node_at(self, call->parts[0]);
    const stoa_node *first = stoa_node_at(self, call->parts[1]);
    const stoa_node *second = stoa_node_at(self, first->next);
    bool is_wrapper = callee->kind == STOA_NODE_NAME && second->kind == STOA_NODE_STRING &&
                      (first->kind == STOA_NODE_FUNCTION || first->kind == STOA_NODE_NAME) &&
                      stoa_find_name(self, self->scope, &callee->token, NULL) == 0;
    return is_wrapper ? stoa_value_of(self, call->parts[1]) : STOA_UNDEFINED;
}

// In a string, `add(Tag)` names a tag that the world has, unless that name is a component's or a
// part's.
static STOA_APART bool push_tag_name(stoa_lowering *self, stoa_operand callee,
                                     stoa_syntax argument) {
    const stoa_node *node = stoa_node_at(self, argument);
    const stoa_thing *thing = stoa_thing_of(self, callee);
    if (self->options->is_function || thing->kind != STOA_THING_BUILT_IN ||
        node->kind != STOA_NODE_NAME) {
        return false;
    }
    uint32_t slot = stoa_find_name(self, self->scope, &node->token, NULL);
    if (slot == 0 && thing->built_in <= STOA_CALL_COLLECT) {
        stoa_refuse(self, &node->token, "Expected a name in quotes, but found \"%.*s\".");
    }
    stoa_operand value = stoa_option_at(self, self->slots.items[slot].value, 0);
    stoa_thing_kind kind = stoa_thing_of(self, value)->kind;
    if ((thing->built_in != STOA_CALL_ADD && thing->built_in != STOA_CALL_REMOVE) ||
        node->next != 0 || kind == STOA_THING_COMPONENT || kind == STOA_THING_PART ||
        kind == STOA_THING_ARRAY) {
        return false;
    }
    stoa_push(self, stoa_add_string(self, &node->token));
    return true;
}

stoa_operand stoa_lower_call(stoa_lowering *self, stoa_syntax syntax) {
    const stoa_node *node = stoa_node_at(self, syntax);
    const stoa_node *callee = stoa_node_at(self, node->parts[0]);
    stoa_call call = {.callee = unwrap_function(self, node), .name = &callee->token};
    if (stoa_is_thing(self, call.callee, STOA_THING_FUNCTION)) {
        return call.callee;
    }
    call.callee = callee->kind == STOA_NODE_NAME ? stoa_resolve_name(self, &callee->token, true)
                                                 : stoa_value_of(self, node->parts[0]);
    call.callee.origin = node->parts[0];
    call.first = self->stack.count;
    if (!push_tag_name(self, call.callee, node->parts[1])) {
        stoa_push_list(self, node->parts[1]);
    }
    call.count = self->stack.count - call.first;
    uint32_t path = self->path;
    self->path = stoa_note_under(self, path, syntax);
    stoa_value absent = call.callee.absent;
    stoa_operand result = absent != 0 ? stoa_branch(self, stoa_mask_operand(stoa_not(self, absent)),
                                                    call_if_there, &call)
                                      : call_if_there(self, true, &call);
    self->path = path;
    self->stack.count = call.first;
    self->was_call_idle = stoa_option_count(self, call.callee) == 1 &&
                          !stoa_is_thing(self, call.callee, STOA_THING_FUNCTION) &&
                          !stoa_is_thing(self, stoa_option_at(self, result, 0), STOA_THING_NOTHING);
    return result;
}
