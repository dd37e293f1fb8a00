// What the parts of lowering share.
//
// The tree is walked as an interpreter would walk it, but with instructions for values: each
// variable and field remembers the value that it has at the place being lowered, calls are inlined,
// and where paths meet their values are selected by masks. What a loop carries, and in which types,
// is known only after its end, so the walk is made again until it learns nothing new.
//
// After a failure every function does little and gives a harmless result, as the builders do. The
// program's `status` keeps the first.
#ifndef STOA_LOWERING_H
#define STOA_LOWERING_H

#include "kernel/lower/arithmetic.h"
#include "kernel/run/instance.h"
#include "kernel/syntax/spelling.h"

enum {
    // Of names in scope, and of strings. Both are searched one by one.
    STOA_MAX_NAMES = 4096
};

typedef enum stoa_slot_kind {
    STOA_SLOT_VARIABLE,
    STOA_SLOT_CONST,
    STOA_SLOT_OPTION,    // a name in `each`, `params` or `use`
    STOA_SLOT_BUILT_INS, // past it, a search for a name finds the built-ins
    STOA_SLOT_LASTING    // a field, which is there before any loop whenever it is first named
} stoa_slot_kind;

// Something that can be assigned: a variable, a member of a record, or a field of the row.
typedef struct stoa_slot {
    stoa_operand value;
    stoa_token name;
    uint32_t note;
    uint32_t outer; // the slot that a search for a name sees next
    uint32_t mark;
    uint16_t name_count; // of those that a search from here sees
    uint8_t kind;
    bool is_waiting; // for its declaration
    bool is_unset;   // it was declared with no value
    bool is_gone;    // its scope has ended
} stoa_slot;

// The kinds of value that a loop gives a slot, as bits.
enum {
    STOA_SEEN_ABSENT = 1 << 0,
    STOA_SEEN_NUMBER = 1 << 1,
    STOA_SEEN_HANDLE = 1 << 2,
    STOA_SEEN_STRING = 1 << 3,
    STOA_SEEN_RECORD = 1 << 4,
    STOA_SEEN_REFERENCE = 1 << 5,
    STOA_SEEN_OTHER = 1 << 6,
    // These five are about numbers.
    STOA_SEEN_MASK = 1 << 7,
    STOA_SEEN_NO_TRUTH = 1 << 8,
    STOA_SEEN_NO_ENUM = 1 << 9,
    STOA_SEEN_BEYOND_I32 = 1 << 10, // a literal
    STOA_SEEN_BEYOND_U32 = 1 << 11,
    // These two are about references.
    STOA_SEEN_READ_ONLY = 1 << 12,
    STOA_SEEN_OTHER_ENTITY = 1 << 13,
    STOA_SEEN_TYPES = 1 << 14 // and above it, one for each stoa_number_type
};

// Notes outlast a walk. They form a tree that names each call, slot and loop in the same way every
// time, and under a loop they hold what is known of the slots that it assigns.
typedef struct stoa_note {
    uint32_t parent;
    uint32_t key;
    uint32_t first_child;
    uint32_t sibling;
    uint32_t slot; // that it names in this walk
    uint32_t seen;
    uint32_t reference; // the first that was seen: its position among `references`, plus one
    stoa_type enum_type;
    stoa_token name; // of a member, or a string
} stoa_note;

// A note's key is a node of the tree, or else has one of these added.
enum {
    STOA_KEY_ORDINAL = 1 << 28,
    STOA_KEY_FIELD = 2 << 28,
    STOA_KEY_INDEXED = 3 << 28, // a field's column, which is indexed by a variable
    STOA_KEY_CARRIED = 4 << 28, // the note of a slot
    STOA_KEY_MASK = (1 << 28) - 1
};

typedef enum stoa_junction_kind {
    STOA_JUNCTION_BRANCH,
    STOA_JUNCTION_LOOP, // its end
    STOA_JUNCTION_TURN, // the end of its body
    STOA_JUNCTION_SWITCH,
    STOA_JUNCTION_LABEL,
    STOA_JUNCTION_FUNCTION
} stoa_junction_kind;

// A place ahead where paths meet. It lives on the C stack while the code before it is lowered.
typedef struct stoa_junction stoa_junction;
struct stoa_junction {
    stoa_junction *outer;
    stoa_junction_kind kind;
    stoa_syntax node;
    stoa_value active; // when it was opened
    uint32_t first_change;
    uint32_t first_exit;
    uint32_t first_capture;
    uint32_t slot; // a function's result, or the first slot that is made inside a loop
    uint32_t note; // of a loop
    // While a loop inside it is finished: the lanes that left that for here, before and by this
    // turn.
    stoa_value escaped;
    stoa_value escaping;
};

// Lanes on their way to a junction, with what the slots that have changed since it opened held.
typedef struct stoa_exit {
    const stoa_junction *junction;
    stoa_junction *destination; // further out, if a loop is in the way
    stoa_value mask;
    stoa_value selector; // tells them from the lanes that arrive later
    uint32_t first_capture;
    uint32_t capture_count;
} stoa_exit;

typedef struct stoa_change {
    stoa_operand before;
    uint32_t slot;
} stoa_change;

// A number that an assignment or a part puts in a component.
typedef struct stoa_setting {
    stoa_reference place;
    stoa_operand operand;
} stoa_setting;

typedef struct stoa_member_value {
    stoa_operand value;
    stoa_token name;
} stoa_member_value;

typedef struct stoa_lowering {
    stoa_kernel *kernel;
    stoa_program *program;
    const stoa_schema *schema;
    const stoa_kernel_options *options;
    stoa_tree tree;
    stoa_words functions; // the nodes of those in `use`

    // What lasts from walk to walk.
    STOA_ARRAY(stoa_note) notes;
    stoa_index note_by_key;
    STOA_ARRAY(stoa_reference) references;
    uint64_t work;
    bool has_walked;
    bool has_learnt;
    bool carries_literals;
    bool has_left_literals;
    bool is_logged; // changes to the running entity go through the log too, to keep their order

    // In the first two, 0 is none.
    STOA_ARRAY(stoa_slot) slots;
    STOA_ARRAY(stoa_thing) things;
    stoa_words options_of_choices;
    stoa_words strings; // the things that are identities
    STOA_ARRAY(stoa_setting) settings;
    STOA_ARRAY(stoa_change) changes;
    STOA_ARRAY(stoa_exit) exits;
    STOA_ARRAY(stoa_operand) captures;
    STOA_ARRAY(stoa_operand) stack;
    // Two more stacks.
    STOA_ARRAY(stoa_member_value) members;
    stoa_words values;

    stoa_junction *junction; // the innermost
    stoa_junction *loop;
    stoa_value active; // the lanes that reach this place
    bool has_left;     // none can: a break or the like has come before
    bool is_peeking;   // what is read will not be used
    bool was_call_idle;
    uint32_t scope; // the first slot that a search for a name sees
    uint32_t option_scope;
    uint32_t captured; // the latest slot that a function can see
    uint32_t path;     // the note of the call being inlined
    uint32_t mark;
    uint32_t depth;
    uint32_t string_count; // but for arguments
    uint32_t draws;        // the calls of random() outside loops, so far
    uint32_t turn_draws;   // the slot that counts those inside
} stoa_lowering;

// lower.c

static inline bool stoa_has_failed(const stoa_lowering *self) {
    return self->program->status != STOA_OK;
}

// Whether the instructions of this walk may be the ones that are kept.
static inline bool stoa_is_last_walk(const stoa_lowering *self) {
    return !self->has_learnt && !stoa_has_failed(self);
}

// Appends a zeroed item to an array, and yields whether it could.
bool stoa_lowering_grow(stoa_lowering *self, stoa_array *array, size_t item_size);
#define STOA_GROW(self, array) stoa_lowering_grow(self, &(array).untyped, STOA_ITEM_SIZE(array))
#define STOA_LAST(array) ((array).items[(array).count - 1])
void stoa_push(stoa_lowering *self, stoa_operand operand);
void stoa_push_word(stoa_lowering *self, stoa_words *words, uint32_t word);

// Counts work, of which there is a limit. False after a failure.
bool stoa_spend(stoa_lowering *self, uint32_t work);

// The same for a level of recursion. If it gives true, subtract one from `depth` afterwards.
bool stoa_descend(stoa_lowering *self);

static inline const stoa_node *stoa_node_at(const stoa_lowering *self, stoa_syntax node) {
    return &self->tree.nodes.items[node];
}

// The leftmost token of an expression.
const stoa_token *stoa_start_of(const stoa_lowering *self, stoa_syntax node);

// Records a mistake at a token, unless there has been a failure.
STOA_COLD void stoa_point_out(stoa_lowering *self, const stoa_token *token);
#define STOA_MISTAKE(self, token, ...)                                                             \
    (stoa_has_failed(self)                                                                         \
         ? (void)0                                                                                 \
         : (stoa_record_failure((self)->program->context, STOA_ERROR_KERNEL, __VA_ARGS__),         \
            stoa_point_out(self, token)))

// The same for a fixed message, in which "%.*s" is the token. It gives undefined.
STOA_COLD stoa_operand stoa_refuse(stoa_lowering *self, const stoa_token *token,
                                   const char *message);

// Shorthand for masks and integers.
stoa_value stoa_both(stoa_lowering *self, stoa_value left, stoa_value right);
stoa_value stoa_either(stoa_lowering *self, stoa_value left, stoa_value right);
stoa_value stoa_not(stoa_lowering *self, stoa_value mask);
stoa_value stoa_with(stoa_lowering *self, stoa_operation operation, stoa_value value,
                     uint32_t bits);
stoa_value stoa_zero_of(stoa_lowering *self, stoa_number_type type);
// The active lanes that are rows.
stoa_value stoa_running(stoa_lowering *self);

static inline stoa_operand stoa_mask_operand(stoa_value mask) {
    return (stoa_operand){.value = mask, .is_mask = true};
}

static inline stoa_operand stoa_handle_operand(stoa_value handle) {
    return (stoa_operand){.value = handle, .kind = STOA_OPERAND_HANDLE};
}

// slots.c

// Finds or adds a note.
uint32_t stoa_note_under(stoa_lowering *self, uint32_t parent, uint32_t key);

uint32_t stoa_add_slot(stoa_lowering *self, uint32_t note, stoa_operand value);
// The same, with a name that is then in scope.
uint32_t stoa_add_name(stoa_lowering *self, stoa_token name, stoa_slot_kind kind, uint32_t note,
                       stoa_operand value);
// Searches from the slot `scope` outwards. `sees_built_ins` may be NULL.
uint32_t stoa_find_name(stoa_lowering *self, uint32_t scope, const stoa_token *name,
                        bool *sees_built_ins);
// Declares the names of a block or a function. Gives what the other needs, to end their scope.
uint32_t stoa_open_scope(stoa_lowering *self, stoa_syntax node);
void stoa_close_scope(stoa_lowering *self, uint32_t outer);
void stoa_assign(stoa_lowering *self, uint32_t slot, stoa_operand value);
// The same, unknown to any loop.
void stoa_change_slot(stoa_lowering *self, uint32_t slot, stoa_operand value);
uint32_t stoa_field_slot(stoa_lowering *self, uint32_t field);

// names.c

// The meaning of a name in an expression. A callee may be a built-in that a variable hides.
stoa_operand stoa_resolve_name(stoa_lowering *self, const stoa_token *name, bool is_callee);
void stoa_assign_name(stoa_lowering *self, const stoa_token *name, stoa_operand value,
                      bool declares);
// A member of Math or of the kernel's argument.
stoa_operand stoa_read_global(stoa_lowering *self, stoa_thing_kind holder, const stoa_token *name);

// things.c

static inline stoa_thing *stoa_thing_of(const stoa_lowering *self, stoa_operand operand) {
    return &self->things.items[operand.thing];
}

bool stoa_is_thing(const stoa_lowering *self, stoa_operand operand, stoa_thing_kind kind);
stoa_operand stoa_add_thing(stoa_lowering *self, stoa_thing thing);
stoa_operand stoa_add_string(stoa_lowering *self, const stoa_token *string);
stoa_operand stoa_add_function(stoa_lowering *self, stoa_syntax node);
stoa_operand stoa_add_reference(stoa_lowering *self, const stoa_reference *reference);

// A thing that is no choice has itself as its one option.
uint32_t stoa_option_count(const stoa_lowering *self, stoa_operand operand);
stoa_operand stoa_option_at(const stoa_lowering *self, stoa_operand operand, uint32_t position);
stoa_value stoa_selector_of(stoa_lowering *self, stoa_operand operand);
// Makes a choice of the options from `first` on.
stoa_operand stoa_add_choice(stoa_lowering *self, uint32_t first, stoa_value selector);
stoa_operand stoa_choose(stoa_lowering *self, stoa_value mask, stoa_operand if_true,
                         stoa_operand if_false);

// conversions.c

stoa_value stoa_absence(stoa_lowering *self, stoa_operand operand);
stoa_operand stoa_absent_where(stoa_lowering *self, stoa_operand operand, stoa_value mask);
stoa_operand stoa_as_truth(stoa_lowering *self, stoa_operand operand);
stoa_operand stoa_as_number(stoa_lowering *self, stoa_operand operand);
stoa_value stoa_as_handle(stoa_lowering *self, stoa_operand operand);
// Whether every option is a string.
bool stoa_is_strings(const stoa_lowering *self, stoa_operand operand);
// Turns strings into positions in an enum. Anything else stays as it is.
stoa_operand stoa_as_enum(stoa_lowering *self, stoa_operand operand, stoa_type type);
bool stoa_are_same_enum(const stoa_lowering *self, stoa_type left, stoa_type right);
#define STOA_DIFFERENT_ENUMS "These are different enums. Use their names, as in a == 'name'."
// Fails, saying what it is and what is wanted in its place.
STOA_COLD stoa_operand stoa_refuse_operand(stoa_lowering *self, stoa_operand operand,
                                           const char *wanted);
// The position of a record's field or an enum's name, which is a mistake if there is none.
uint32_t stoa_find_member(stoa_lowering *self, const stoa_token *name, const stoa_type_info *type);

// branches.c

void stoa_junction_open(stoa_lowering *self, stoa_junction *junction, stoa_junction_kind kind);
// Sends the active lanes there.
void stoa_leave_for(stoa_lowering *self, stoa_junction *destination);
// Sends them to the innermost junction, and goes on with other lanes from where that was opened.
void stoa_junction_switch(stoa_lowering *self, stoa_value selector, stoa_value lanes);
// Joins the lanes that were sent to a junction with the active ones.
void stoa_junction_land(stoa_lowering *self, const stoa_junction *junction);
void stoa_junction_close(stoa_lowering *self, const stoa_junction *junction);

// Lowers both arms, each for the lanes that take it, and gives the result of those.
typedef stoa_operand (*stoa_arm)(stoa_lowering *self, bool is_taken, const void *detail);
stoa_operand stoa_branch(stoa_lowering *self, stoa_operand truth, stoa_arm arm, const void *detail);
// Which arm it lowers first.
bool stoa_first_arm(const stoa_lowering *self, stoa_operand truth);

// The same for the options of a choice, or for an operand that is none.
typedef stoa_operand (*stoa_action)(stoa_lowering *self, stoa_operand option, const void *detail);
stoa_operand stoa_for_each_option(stoa_lowering *self, stoa_operand operand, stoa_action action,
                                  const void *detail);

// loops.c and carried.c

void stoa_lower_loop(stoa_lowering *self, stoa_syntax statement);
// A loop of one turn, which gives the neighbour that it meets.
stoa_operand stoa_lower_nearest(stoa_lowering *self, stoa_operand neighbours);
// Notes that a loop gives a slot a value, and converts that to the type that the slot has there.
stoa_operand stoa_observe(stoa_lowering *self, uint32_t note, stoa_operand operand);
bool stoa_is_carried(stoa_lowering *self, uint32_t note);
// Pushes the values that an operand is carried as, and makes one again from such values.
void stoa_take_apart(stoa_lowering *self, uint32_t note, stoa_operand operand);
stoa_operand stoa_put_together(stoa_lowering *self, uint32_t note, uint32_t *position);

// statements.c, expressions.c and assignments.c

void stoa_execute(stoa_lowering *self, stoa_syntax statement);
stoa_operand stoa_lower_expression(stoa_lowering *self, stoa_syntax node, bool is_wanted);
#define stoa_value_of(self, node) stoa_lower_expression(self, node, true)
stoa_operand stoa_operate(stoa_lowering *self, stoa_operator operation, stoa_operand left,
                          stoa_operand right);
// The test that &&, || or ?? makes of `left`, which becomes what they give where it decides.
stoa_operand stoa_logical_test(stoa_lowering *self, stoa_operator operation, stoa_operand *left);
// Pushes the values of a list, in which arrays may be spread.
void stoa_push_list(stoa_lowering *self, stoa_syntax first);
stoa_operand stoa_lower_assignment(stoa_lowering *self, stoa_syntax syntax, bool is_wanted);
void stoa_bind(stoa_lowering *self, stoa_syntax pattern, stoa_operand value, bool declares);

// members.c and copies.c

// A member, by name, or else an element.
typedef struct stoa_access_path {
    const stoa_token *name;
    stoa_operand index;
    bool is_optional;
} stoa_access_path;

// `value` is the result. An entity that is written to later needs the two after it instead.
typedef struct stoa_assignment {
    stoa_operand value;
    stoa_operand operand;
    stoa_operator operation;
    const stoa_token *place;
} stoa_assignment;

// Evaluates the index of a node, or takes its member's name.
stoa_access_path stoa_path_of(stoa_lowering *self, const stoa_node *node);
uint32_t stoa_slot_named(const stoa_lowering *self, const stoa_thing *record,
                         const stoa_token *name);
bool stoa_is_readable(const stoa_type_info *type);
// Moves a reference to a member, or to an element at a constant index.
void stoa_move_within(stoa_lowering *self, stoa_reference *reference, uint32_t part);
stoa_operand stoa_read_path(stoa_lowering *self, stoa_operand object, const stoa_access_path *path);
void stoa_write_path(stoa_lowering *self, stoa_operand object, const stoa_access_path *path,
                     const stoa_assignment *assignment);
stoa_operand stoa_member_of(stoa_lowering *self, stoa_operand object, const stoa_token *name);
stoa_operand stoa_element_of(stoa_lowering *self, stoa_operand object, stoa_operand index);
stoa_operand stoa_length_of(stoa_lowering *self, stoa_operand object);
void stoa_push_elements(stoa_lowering *self, stoa_operand object);
// The name of each member of a record in turn, and then false. Those that kernels cannot read are
// empty.
bool stoa_member_name(stoa_lowering *self, stoa_operand object, uint32_t position,
                      stoa_token *name);
// Adds the settings that giving `source` to a place sets.
void stoa_add_settings(stoa_lowering *self, const stoa_reference *place, stoa_operand source,
                       const stoa_token *token);

// references.c

// Sets the size, type and sign. False unless it is a number, a bool, an enum or an entity.
bool stoa_scalar_layout(const stoa_type_info *type, stoa_field_layout *layout);
stoa_operand stoa_typed_operand(stoa_lowering *self, const stoa_type_info *type, stoa_value value);
// Checks that a field of a scalar type can take an operand, and then gives the bits that it stores.
stoa_operand stoa_as_field(stoa_lowering *self, const stoa_type_info *type, stoa_operand operand,
                           const stoa_token *token);
stoa_value stoa_stored_value(stoa_lowering *self, const stoa_type_info *type, stoa_operand operand);
// Whether `each` lets the running entity lack a component.
bool stoa_is_optional(const stoa_lowering *self, stoa_component component);
stoa_reference stoa_reference_to(stoa_lowering *self, stoa_root root, stoa_component component);
stoa_operand stoa_own_component(stoa_lowering *self, stoa_term term);
stoa_operand stoa_component_at(stoa_lowering *self, stoa_value handle, stoa_component component);
// The bits of a scalar or a list's ref, and the way to set a scalar.
stoa_value stoa_read_scalar(stoa_lowering *self, const stoa_reference *reference);
void stoa_write_scalar(stoa_lowering *self, const stoa_reference *reference,
                       const stoa_assignment *assignment);
// Turns a reference to a list into one to its items, and gives how many there are.
stoa_value stoa_open_list(stoa_lowering *self, stoa_reference *list);

// lookups.c

typedef struct stoa_whereabouts {
    stoa_value alive;
    stoa_value slot;
    stoa_value table;
    stoa_value row;
} stoa_whereabouts;

stoa_value stoa_self(stoa_lowering *self);
stoa_value stoa_slot_in(stoa_lowering *self, stoa_value handle);
stoa_whereabouts stoa_look_up(stoa_lowering *self, stoa_value handle);
stoa_value stoa_parent_handle(stoa_lowering *self, stoa_value handle);
stoa_value stoa_input(stoa_lowering *self, uint32_t input);
// Whether an i32 is from 0 up to a limit.
stoa_value stoa_is_below(stoa_lowering *self, stoa_value number, stoa_value limit);
// `base`, which may be none, plus `count` times `size`.
stoa_value stoa_address(stoa_lowering *self, stoa_value base, stoa_value count, uint32_t size);
// With no `mask`, every lane must have an address that can be read.
stoa_value stoa_gather(stoa_lowering *self, stoa_number_type type, stoa_value address,
                       stoa_value mask);
// Find or add a source, and add to its uses. The leaf of a resource is STOA_RESOURCE_LEAF.
uint32_t stoa_add_source(stoa_lowering *self, stoa_kernel_source wanted);
uint32_t stoa_use_source(stoa_lowering *self, stoa_component component, uint32_t leaf,
                         uint32_t uses);

// calls.c, built_ins.c, results.c and changes.c

// In the order of STOA_BUILT_INS. Those from the first release come first.
typedef enum stoa_built_in {
    STOA_CALL_SUM,
    STOA_CALL_LEAST,
    STOA_CALL_MOST,
    STOA_CALL_COLLECT,
    STOA_CALL_DESPAWN,
    STOA_CALL_ADD,
    STOA_CALL_REMOVE,
    STOA_CALL_RANDOM,
    STOA_CALL_SPAWN,
    STOA_CALL_EMIT,
    STOA_CALL_AT,
    STOA_CALL_HAS,
    STOA_CALL_ALIVE,
    STOA_CALL_PARENT_OF,
    STOA_CALL_RESOURCE
} stoa_built_in;

#define STOA_BUILT_INS                                                                             \
    "sum least most collect despawn add remove random spawn emit at has alive parentOf resource "

// The arguments of a call are on the stack.
typedef struct stoa_call {
    stoa_operand callee;
    const stoa_token *name;
    uint32_t first;
    uint32_t count;
    bool was_spread; // from arrays, which may have been empty
} stoa_call;

stoa_operand stoa_lower_call(stoa_lowering *self, stoa_syntax syntax);
stoa_operand stoa_call_function(stoa_lowering *self, const stoa_call *call);
stoa_operand stoa_call_built_in(stoa_lowering *self, const stoa_call *call);
// Undefined past the last.
stoa_operand stoa_argument(const stoa_lowering *self, const stoa_call *call, uint32_t position);
bool stoa_check_count(stoa_lowering *self, const stoa_call *call, uint32_t least, uint32_t most);
// Takes a component, or its name as a string. Only a resource may be of any size.
stoa_component stoa_as_component(stoa_lowering *self, stoa_operand operand, bool is_resource);

void stoa_lower_result(stoa_lowering *self, stoa_effect_kind kind, const stoa_call *call);
// Marks the row for a despawn, or for a tag to be added or removed.
void stoa_lower_mark(stoa_lowering *self, stoa_effect_kind kind, stoa_component tag, uint32_t mark);

stoa_operand stoa_make_part(stoa_lowering *self, const stoa_call *call);
void stoa_lower_change(stoa_lowering *self, stoa_built_in change, const stoa_call *call);
void stoa_defer_write(stoa_lowering *self, const stoa_reference *reference, stoa_site site,
                      stoa_value value);

// neighbours.c

stoa_operand stoa_index_method(stoa_lowering *self, stoa_spatial *index, const stoa_token *name);
stoa_operand stoa_call_method(stoa_lowering *self, const stoa_call *call);
// Puts the arguments of a new search, and gives its position plus one.
uint32_t stoa_stage_search(stoa_lowering *self, const stoa_query_plan *query);
// The lanes that meet a turn's neighbour, and that neighbour as a record.
stoa_value stoa_meets_neighbour(stoa_lowering *self, stoa_value turn);
stoa_operand stoa_neighbour(stoa_lowering *self, stoa_value turn, uint32_t note);
// A field of it, from a copy in the index's order. One of under four bytes has others above it.
stoa_value stoa_read_copy(stoa_lowering *self, stoa_value turn, stoa_field_layout layout);

#endif
