// Kernels: systems written in a subset of JavaScript and compiled to WebAssembly SIMD.
//
// The core compiles a kernel, and a host that runs the core as WebAssembly instantiates the module.
// It exports `run(kernel)`, which returns a stoa_status, and imports these from "core":
//
//     memory                   the memory that the world lives in
//     kernel_pass(kernel)      stoa_kernel_pass()
//     kernel_begin(kernel)     stoa_kernel_begin() on that world
//     kernel_next(kernel)      stoa_kernel_next() on that world
//     kernel_end(kernel)       stoa_kernel_end() on that world
//     kernel_remainder(a, b)   stoa_kernel_remainder()
//     kernel_record(kernel, site, lanes, rows_left)
//                              stoa_kernel_record(), only if the code spawns, emits, gives a value
//                              or changes something other than its own entity
//     kernel_search(kernel, search, lanes, resumes)
//                              stoa_kernel_search(), only if the code searches a spatial index
//
// Any other host calls stoa_kernel_interpret(), which gives the same bits.
#ifndef STOA_PUBLIC_KERNEL_H
#define STOA_PUBLIC_KERNEL_H

#include "spatial.h"

#define STOA_MAX_KERNEL_SIZE 1048576U
// How deeply a kernel's blocks and expressions may nest.
#define STOA_MAX_KERNEL_DEPTH 256U

typedef struct stoa_kernel stoa_kernel;

typedef enum stoa_use_kind {
    STOA_USE_NUMBER, // a constant; a bool is 0 or 1
    STOA_USE_COMPONENT,
    STOA_USE_FUNCTION,
    STOA_USE_SPATIAL
} stoa_use_kind;

// Something else that the code needs, and what it calls it.
typedef struct stoa_use {
    const char *name;
    stoa_use_kind kind;
    stoa_component component;
    const char *code; // the UTF-8 source of a function, which sees the kernel's other uses
    uint32_t code_size;
    // NULL, or a second name by which those functions know a function, as after minifying.
    const char *alias;
    double number;
    stoa_spatial *spatial; // of this world
} stoa_use;

typedef enum stoa_kernel_order {
    STOA_ORDER_TOGETHER,   // all entities as if at once
    STOA_ORDER_SEQUENTIAL, // one at a time, in walk order
    STOA_ORDER_SHUFFLED    // one at a time, in an order drawn from the world's seed
} stoa_kernel_order;

typedef struct stoa_kernel_options {
    const char *code; // UTF-8
    const stoa_binding *each;
    const stoa_term *filter;  // a required data term means STOA_TERM_HAVING
    const stoa_field *params; // numbers, bools, enums and entities
    uint32_t code_size;
    uint32_t each_count;
    uint32_t filter_count;
    uint32_t param_count;
    const stoa_use *use;
    uint32_t use_count;
    stoa_kernel_order order;
    // Whether `code` is one function, whose argument holds the names, and not just statements.
    bool is_function;
} stoa_kernel_options;

// Compiles a kernel, which lives until it or its world is destroyed. A mistake in the code is a
// STOA_ERROR_KERNEL with a line and a column. Only components that the code assigns count as
// written, for declared access and for change tracking.
stoa_status stoa_kernel_create(stoa_world *world, const stoa_kernel_options *options,
                               stoa_kernel **kernel);

// NULL is ignored.
void stoa_kernel_destroy(stoa_world *world, stoa_kernel *kernel);

// The bytes of the WebAssembly module, and how many there are.
const uint8_t *stoa_kernel_module(const stoa_kernel *kernel);
uint32_t stoa_kernel_module_size(const stoa_kernel *kernel);

// Where to put the params before a run, in the order declared: a bool as 0 or 1, an enum as the
// position of its name, and an entity as the double with its bits. The place never changes.
double *stoa_kernel_params(stoa_kernel *kernel);

// Does a whole run without the module.
stoa_status stoa_kernel_interpret(stoa_world *world, stoa_kernel *kernel);

// The sums, leasts and mosts of the code, in the order of first mention: how many there are, the
// name of one, and its result in the latest run.
uint32_t stoa_kernel_reduction_count(const stoa_kernel *kernel);
const char *stoa_kernel_reduction_name(const stoa_kernel *kernel, uint32_t index);
double stoa_kernel_reduction(const stoa_kernel *kernel, uint32_t index);

// The entities that the latest run collected under a name, or the winner of a least or a most if
// it had one. The list is valid until the next run.
stoa_status stoa_kernel_entities(stoa_world *world, const stoa_kernel *kernel, const char *name,
                                 stoa_list *entities);

// The steps of a run, which is a walk of its own and so may not begin inside another. A module that
// takes its rows a strip at a time calls the second after each, until that returns false.
stoa_status stoa_kernel_begin(stoa_world *world, stoa_kernel *kernel);
bool stoa_kernel_next(stoa_world *world, stoa_kernel *kernel);
stoa_status stoa_kernel_end(stoa_world *world, stoa_kernel *kernel);

// Does the work of both begin and end at once, in the usual case that no access is to be checked,
// no change tracked and no effect applied. Returns false if the run needs those two after all.
bool stoa_kernel_pass(stoa_kernel *kernel);

// Logs an effect whose arguments the module has staged, for the rows that `lanes` has a bit for.
// Returns false if memory has run out, and the module then ends the run.
bool stoa_kernel_record(stoa_kernel *kernel, uint32_t site, uint32_t lanes, uint32_t rows_left);

// Finds a batch of neighbours for the points that the module has staged, or goes on to the next
// batch. Returns how many it has.
uint32_t stoa_kernel_search(stoa_kernel *kernel, uint32_t search, uint32_t lanes, bool resumes);

// The exact `%` of two floats, for the operands that the module has no short cut for.
double stoa_kernel_remainder(double dividend, double divisor);

#endif
