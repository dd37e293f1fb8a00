// Runs a kernel that searches in the order of its rows' positions, so that the lanes of a vector
// meet the same neighbours. Each strip's fields are gathered from the tables, and scattered back.
#ifndef STOA_SORTED_H
#define STOA_SORTED_H

#include "kernel/run/search.h"

// In place of a leaf: a mask that says whether the row holds the component.
#define STOA_HELD_LEAF (UINT32_MAX - 1)

typedef struct stoa_sorting {
    stoa_spatial own;          // sorts the rows, unless an index has the very same members
    const stoa_spatial *order; // of this run
    uint32_t strip_rows;
    stoa_bytes strip;              // the cells of each field in turn
    STOA_ARRAY(uintptr_t) columns; // by field, and then by table id
    stoa_words first_rows;         // by table id, counted through a walk, with padding
    stoa_words rows;               // of the strip, counted in the same way
    STOA_ARRAY(double) results;    // the effects' columns, for all of those rows
    // While a run holds its writes back: the cells of each written field in turn, for all rows.
    uint8_t *held;
} stoa_sorting;

struct stoa_kernel;

// Makes the strip, once the kernel has its program and its view.
stoa_status stoa_sorting_settle(stoa_world *world, struct stoa_kernel *kernel);

// Sorts the rows of a run, whose indexes are current.
stoa_status stoa_sorting_prepare(stoa_world *world, struct stoa_kernel *kernel);

// Makes the columns for the effects of all rows. A run that is spread needs them, sorted or not.
stoa_status stoa_sorting_make_results(stoa_world *world, struct stoa_kernel *kernel);

// Where such a column, which is a field's, has a row.
void *stoa_sorting_result(const struct stoa_kernel *kernel, uint32_t field, const stoa_table *table,
                          uint32_t row);

// Applies the effects in those columns.
void stoa_sorting_apply(stoa_world *world, struct stoa_kernel *kernel);

// Makes a strip of the rows from `first`, but none from `end` on, and afterwards writes them back.
void stoa_sorting_gather(struct stoa_kernel *kernel, uint32_t first, uint32_t end);
void stoa_sorting_scatter(struct stoa_kernel *kernel);

// The bytes that `held` needs for this run.
uint64_t stoa_sorting_held_size(const struct stoa_kernel *kernel);

// Writes back all that is held of a field.
void stoa_sorting_write_held(const struct stoa_kernel *kernel, uint32_t field);

// Finishes the strip, and makes the next the plan's only entry. After the last it applies the
// effects, and gives false.
bool stoa_sorting_next(stoa_world *world, struct stoa_kernel *kernel);

// Copies a field of each of `count` members to cells `stride` apart. `columns` is by table id, and
// a member whose table has none gets zeros.
void stoa_gather_cells(const stoa_origin *origins, uint32_t count, const uintptr_t *columns,
                       const stoa_field_layout *layout, uint8_t *to, uint32_t stride);

void stoa_sorting_free(stoa_context *context, stoa_sorting *sorting);

#endif
