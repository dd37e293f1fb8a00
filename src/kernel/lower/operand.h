// What an expression gives while a kernel is compiled.
#ifndef STOA_OPERAND_H
#define STOA_OPERAND_H

#include "kernel/maths/maths.h"
#include "kernel/run/search.h"
#include "kernel/syntax/tree.h"
#include "schema/schema.h"

typedef enum stoa_operand_kind {
    STOA_OPERAND_NUMBER,
    STOA_OPERAND_UNDEFINED, // counts as the literal 0
    STOA_OPERAND_HANDLE,    // an f64
    STOA_OPERAND_THING
} stoa_operand_kind;

// A literal has no value and no type until it meets a number that has.
typedef struct stoa_operand {
    double literal;
    stoa_value value;    // 0 for a literal
    stoa_value absent;   // a mask of the lanes in which it is undefined, or 0
    stoa_type enum_type; // if it is the position of one of an enum's names
    uint32_t thing;
    stoa_syntax origin; // for messages
    uint8_t kind;
    bool is_mask;    // a truth, which counts as 1 or 0 in arithmetic
    bool is_negated; // a truth that was written with ! or !=
    bool equals_zero_if_absent;
} stoa_operand;

#define STOA_UNDEFINED ((stoa_operand){.kind = STOA_OPERAND_UNDEFINED})

typedef enum stoa_root {
    STOA_ROOT_ROW, // a component in `each`, unless the kernel is serial
    STOA_ROOT_ENTITY,
    STOA_ROOT_RESOURCE,
    STOA_ROOT_LIST
} stoa_root;

// What differs between the lanes of a reference. Those that its root has no use for are 0.
enum {
    STOA_REFERENCE_VALID, // a mask
    STOA_REFERENCE_SHIFT, // bytes, from indices that are not constant
    STOA_REFERENCE_HANDLE,
    STOA_REFERENCE_TABLE,
    STOA_REFERENCE_ROW,
    STOA_REFERENCE_ITEMS, // a pointer to those of a list
    STOA_REFERENCE_VALUES
};

// A part of a component, which a path has led to.
typedef struct stoa_reference {
    const stoa_type_info *type;
    stoa_component component;
    uint32_t offset; // in the packed value, of the outermost array if it lies in one
    uint32_t inner;  // within that array
    stoa_value values[STOA_REFERENCE_VALUES];
    stoa_value turn; // of a loop over neighbours, if the index's copies can be read instead
    uint8_t root;
    bool is_whole; // a component that is no record, and so has the one field `value`
    bool is_in_array;
    bool is_own;
    bool is_read_only;
} stoa_reference;

// A search of an index, with its point and its radius.
typedef struct stoa_query_plan {
    stoa_search search;
    stoa_value arguments[STOA_SEARCH_SELF];
    stoa_value is_wanted;
} stoa_query_plan;

// All that is no number exists only while compiling.
typedef enum stoa_thing_kind {
    STOA_THING_UNUSABLE, // a variable that a loop gives values of different kinds
    STOA_THING_NOTHING,  // what an effect gives
    STOA_THING_STRING,
    STOA_THING_RECORD,
    STOA_THING_ARRAY,
    STOA_THING_REFERENCE,
    STOA_THING_COMPONENT,
    STOA_THING_PART,
    STOA_THING_FUNCTION,
    STOA_THING_BUILT_IN,
    STOA_THING_METHOD,   // of an index
    STOA_THING_MATHS,    // a function
    STOA_THING_MATH,     // the object
    STOA_THING_ARGUMENT, // of the kernel's function
    STOA_THING_INDEX,
    STOA_THING_NEIGHBOURS, // that a loop can go over
    STOA_THING_BOXED,      // a number or a handle, as an option
    STOA_THING_CHOICE      // one of several things, by lane
} stoa_thing_kind;

typedef struct stoa_thing {
    stoa_thing_kind kind;
    uint32_t identity; // the first thing that is equal to it
    stoa_token token;  // a string, or the name of a built-in
    union {
        // The slots of a record or an array, the settings of a part, or the options of a choice.
        struct {
            uint32_t first;
            uint32_t count;
            stoa_component component;
            stoa_value selector; // the identity of each lane's option
        };
        struct {
            stoa_syntax node;
            uint32_t scope;
        } function;
        uint32_t built_in;
        const stoa_function *maths;
        stoa_reference reference;
        stoa_operand boxed;
        stoa_query_plan query;
    };
} stoa_thing;

#endif
