// What a kernel does to a row, as typed code in which each value is set once.
//
// Rows go through it side by side, as lanes, so a branch is a mask and a select. Instructions lie
// in nested regions: branches, which may be jumped over when no lane takes them, and loops, which
// repeat while any lane does. A load gives a field as the run found it, and the stores all follow
// the last instruction.
#ifndef STOA_PROGRAM_H
#define STOA_PROGRAM_H

#include "base/array.h"
#include "base/index.h"
#include "stoa/components.h"

enum {
    // Of arithmetic, and of all that are needed. A value takes up to two wasm locals, of which
    // engines allow 50,000.
    STOA_MAX_INSTRUCTIONS = 16384,
    STOA_MAX_KERNEL_FIELDS = 1024,
    // V8 takes memory for every local at every jump, so jumps are few.
    STOA_MAX_LOOPS = 256
};

// The numbers are from the narrowest to the widest.
typedef enum stoa_number_type {
    STOA_NUMBER_I32,
    STOA_NUMBER_U32,
    STOA_NUMBER_F32,
    STOA_NUMBER_F64,
    STOA_NUMBER_POINTER, // can be selected, tested by STOA_OP_NOT_EQUAL, and have an integer added
    STOA_NUMBER_TYPE_COUNT
} stoa_number_type;

// Operands have the type of the result, unless a comment says otherwise. A mask is an i32 with all
// of its bits set, for true, or none.
typedef enum stoa_operation {
    STOA_OP_CONSTANT,
    STOA_OP_PARAM, // an f64; `index` says which
    STOA_OP_KEY,   // a u32: word `index`, 0 or 1, of the run's random key
    STOA_OP_INPUT, // a pointer or a u32: the plan's input `index`

    // These four depend on the row alone. In the last three, `index` is a field.
    STOA_OP_IS_ROW, // a mask that is false in the padding after a table's rows
    STOA_OP_LOAD,
    STOA_OP_ADDRESS,
    STOA_OP_IS_HELD, // a mask

    // These happen where they stand, and are never shared. The first is what a loop carries: its
    // first operand in the first turn, and then what its second, a copy, was in the turn before.
    STOA_OP_CARRIED,
    STOA_OP_COPY,
    STOA_OP_TURN,    // begins a turn of the loop over the entries of search `index`
    STOA_OP_REGION,  // marks the end of region `index`, which runs if its mask is true in any lane
    STOA_OP_SCATTER, // writes the low `index` bytes of the third operand to a pointer, under a mask
    STOA_OP_PUT,     // sets argument `index` of the next effect
    STOA_OP_RECORD,  // adds site `index` to the log, under a mask
    STOA_OP_FETCH,   // a gather of memory that the run writes

    // In the first two, the first operand is a turn. The second reads the same number in each lane.
    STOA_OP_FOUND,  // the vector `index` bytes into its entry
    STOA_OP_MEMBER, // the `index` bytes for its entry's member, in the array at a pointer
    STOA_OP_GATHER, // the `index` bytes at a pointer, or zeros where the mask is false

    // From any type. To an integer: keeps an integer's bits; saturates a float, with NaN as 0.
    STOA_OP_CONVERT,
    // The same bits as another type. From an f64: its low word, or its high one if `index` is 1.
    // To an f64: its high word, over zeros. The bits of a NaN differ between engines.
    STOA_OP_BITS,
    STOA_OP_JOIN,   // an f64 from its low and its high word
    STOA_OP_SELECT, // the second operand where the first, a mask, is true, or else the third

    // Of any type, floats included. They are also the logic of masks.
    STOA_OP_NOT,
    STOA_OP_AND,
    STOA_OP_AND_NOT,
    STOA_OP_OR,
    STOA_OP_XOR,

    // Masks, from two operands of one type. Swap the operands for > and >=.
    STOA_OP_EQUAL,
    STOA_OP_NOT_EQUAL,
    STOA_OP_LESS,
    STOA_OP_LESS_EQUAL,

    // Integers wrap.
    STOA_OP_NEGATE,
    STOA_OP_ABSOLUTE, // not of a u32
    STOA_OP_ADD,
    STOA_OP_SUBTRACT,
    STOA_OP_MULTIPLY,
    STOA_OP_MINIMUM, // as in JavaScript: NaN wins, and -0 is below 0
    STOA_OP_MAXIMUM,

    // Of floats.
    STOA_OP_DIVIDE,
    STOA_OP_REMAINDER, // f64 only
    STOA_OP_SQUARE_ROOT,
    STOA_OP_FLOOR,
    STOA_OP_CEILING,
    STOA_OP_TRUNCATE,
    STOA_OP_WRAP, // an i32 from an f32, as JavaScript's bit operators make one

    // Of integers, by the low five bits of the second operand, which is either kind of integer.
    STOA_OP_SHIFT_LEFT,
    STOA_OP_SHIFT_RIGHT, // an i32 keeps its sign, and a u32 takes in zeros
    STOA_OP_COUNT
} stoa_operation;

// The position of an instruction. 0 is no value.
typedef uint32_t stoa_value;

typedef union stoa_number {
    uint64_t bits; // the bytes that a narrower member leaves are zero
    uint32_t integer;
    float f32;
    double f64;
} stoa_number;

enum {
    STOA_MAX_OPERANDS = 3
};

typedef struct stoa_instruction {
    stoa_number constant;
    stoa_operation operation;
    stoa_number_type type;
    stoa_value operands[STOA_MAX_OPERANDS];
    uint32_t index;
    uint32_t varies; // 1 if it can differ between the rows of a run
    uint32_t region;
} stoa_instruction;

// Regions are numbered as they begin, and 0 is the whole program. What a region computes is
// meaningless in the lanes that its mask leaves out, and zero if it was jumped over.
typedef struct stoa_region {
    uint32_t parent;
    uint32_t search; // if a loop goes over the entries of one: its position, plus one
    bool is_loop;    // its mask is one of the values that it carries
    bool is_open;
    bool is_used;
} stoa_region;

// In place of a component: the column of a table's handles.
#define STOA_HANDLE_COLUMN UINT32_MAX

// Where a number is in each row. An integer of 1 or 2 bytes, which is also what a bool or an enum
// is, loads as an i32, and a store keeps its low bytes.
typedef struct stoa_field_layout {
    stoa_component component;
    uint32_t leaf;
    uint32_t stride; // the bytes of the leaf's cell, which may hold a whole array
    uint32_t offset; // within that cell
    uint32_t size;   // of the number: 1, 2, 4 or 8
    stoa_number_type type;
    bool is_signed;   // matters for sizes 1 and 2
    bool is_optional; // a table may lack the column, and its rows then share a spare cell
} stoa_field_layout;

// A number that the code names. Aliases of one component share it.
typedef struct stoa_kernel_field {
    stoa_field_layout layout;
    stoa_value loaded;
    stoa_value current; // stored at the end, unless it is `loaded`
    bool assigned;
} stoa_kernel_field;

// The builders below nest like the formulas they stand for. After a failure they do nothing and
// return 0, and `status` keeps the failure.
typedef struct stoa_program {
    stoa_context *context;
    stoa_status status;
    STOA_ARRAY(stoa_instruction) instructions;
    STOA_ARRAY(stoa_kernel_field) fields;
    STOA_ARRAY(stoa_region) regions;
    stoa_index by_hash;
    uint32_t region; // the innermost that is open
    uint32_t loop_count;
    uint32_t arithmetic_count;
    bool is_serial; // only the first lane is a row
} stoa_program;

// Free the program even if this fails.
stoa_status stoa_program_init(stoa_program *program, stoa_context *context);
void stoa_program_free(stoa_program *program);

// Forgets the instructions, to build them again. The fields keep their positions.
void stoa_program_restart(stoa_program *program);

// Records that there are more of something than `most`.
STOA_COLD void stoa_program_exceed(stoa_program *program, uint32_t most, const char *what);

// Finds or adds a field. The result is meaningless after a failure.
uint32_t stoa_program_field(stoa_program *program, stoa_field_layout layout);

// Bracket a region.
void stoa_program_enter(stoa_program *program, bool is_loop);
void stoa_program_leave(stoa_program *program, stoa_value mask);

// Returns the value of an instruction: a constant if its operands are, or else an equal instruction
// if there is one.
stoa_value stoa_build(stoa_program *program, stoa_instruction instruction);

// For an integer type, `number` converts as in a typed array.
stoa_value stoa_build_constant(stoa_program *program, stoa_number_type type, double number);
stoa_value stoa_build_convert(stoa_program *program, stoa_number_type type, stoa_value value);
stoa_value stoa_build_unary(stoa_program *program, stoa_operation operation, stoa_value value);
stoa_value stoa_build_binary(stoa_program *program, stoa_operation operation, stoa_value left,
                             stoa_value right);
stoa_value stoa_build_select(stoa_program *program, stoa_value mask, stoa_value if_true,
                             stoa_value if_false);
stoa_value stoa_build_mask(stoa_program *program, bool truth);
stoa_value stoa_build_integer(stoa_program *program, uint32_t bits);
stoa_value stoa_build_indexed(stoa_program *program, stoa_operation operation,
                              stoa_number_type type, uint32_t index, stoa_value first,
                              stoa_value second);

// Gives a carried value what it is in the next turn. Its loop must be the innermost region.
void stoa_build_turn(stoa_program *program, stoa_value carried, stoa_value next);

bool stoa_is_constant(const stoa_program *program, stoa_value value);

static inline bool stoa_is_comparison(stoa_operation operation) {
    return operation >= STOA_OP_EQUAL && operation <= STOA_OP_LESS_EQUAL;
}

static inline stoa_number_type stoa_value_type(const stoa_program *program, stoa_value value) {
    return program->instructions.items[value].type;
}

static inline bool stoa_is_integer(stoa_number_type type) {
    return type <= STOA_NUMBER_U32;
}

static inline bool stoa_field_is_stored(const stoa_kernel_field *field) {
    return field->current != field->loaded;
}

#endif
