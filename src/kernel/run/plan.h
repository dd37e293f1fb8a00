// What a running kernel reads: its params, and where its columns are in each table.
//
// The module and the interpreter go over the entries from `first` to `end`. Neither knows what an
// effect does. A reduction or a collect() stores to a field whose column is scratch space, which
// plain C reads afterwards and cuts to the real rows. Other effects go to the log.
#ifndef STOA_PLAN_H
#define STOA_PLAN_H

#include "kernel/program/program.h"
#include "query/view.h"

// In place of a component: the scratch column of the effect that `leaf` numbers.
#define STOA_SCRATCH_COLUMN (UINT32_MAX - 1)

// A kernel with effects takes this many rows at a time, so that its scratch stays in the cache.
enum {
    STOA_STRIP_ROWS = 512,
    // A serial kernel stores a whole vector for its last row too.
    STOA_SCRATCH_ROWS = STOA_STRIP_ROWS + 4,
    // The most that go through the code at once, which is in the interpreter.
    STOA_BLOCK_ROWS = 32,
    STOA_ARGUMENT_BYTES = STOA_BLOCK_ROWS * sizeof(double)
};

typedef struct stoa_strip {
    uint32_t table; // a position in the view
    uint32_t row;
    uint32_t rows;
    uint32_t earlier; // rows in the strips before it
    const stoa_entity *entities;
} stoa_strip;

// The words of a table's entry. The last is repeated for each of the program's fields.
enum {
    STOA_ENTRY_ROWS,
    STOA_ENTRY_VERSION, // of the table whose columns follow
    STOA_ENTRY_COLUMNS  // 0 for one that the table lacks
};

// A kernel begins with its plan, and the module reads these members as wasm32 lays them out.
typedef struct stoa_plan {
    const uintptr_t *first; // an entry for each table that has rows, or for the strip
    const uintptr_t *end;
    double *params;
    uint32_t key[2]; // of random(), new for each run
    const uintptr_t *inputs;
    uint8_t *staging; // STOA_ARGUMENT_BYTES for each argument of an effect
    struct stoa_search_state *searches;
    stoa_bytes spare;                 // takes the stores that must land nowhere
    STOA_ARRAY(stoa_entity) shuffled; // if there are any, these run in place of the tables' own
    STOA_ARRAY(uintptr_t) words;
    STOA_ARRAY(stoa_holding *) written; // in the entries' tables, while `is_listed`
    bool is_listed;
    stoa_strip strip;
    STOA_ARRAY(double) scratch;
} stoa_plan;

enum {
    STOA_PLAN_FIRST = 0,
    STOA_PLAN_END = 4,
    STOA_PLAN_PARAMS = 8,
    STOA_PLAN_KEY = 12,
    STOA_PLAN_INPUTS = 20,
    STOA_PLAN_STAGING = 24,
    STOA_PLAN_SEARCHES = 28,
    STOA_PLAN_SPARE = 32,
    STOA_PLAN_WORD_SIZE = 4
};

static inline uint32_t stoa_plan_stride(const stoa_program *program) {
    return STOA_ENTRY_COLUMNS + program->fields.count;
}

static inline void *stoa_plan_scratch(const stoa_plan *plan, uint32_t effect) {
    return plan->scratch.items + (size_t)effect * STOA_SCRATCH_ROWS;
}

// Lists the entities of a view in an order that follows from the key. There must be room.
void stoa_plan_shuffle(stoa_plan *plan, const stoa_view *view);

// Fills in an entry's columns, from a row of a table.
void stoa_plan_locate(const stoa_plan *plan, const stoa_program *program, const stoa_table *table,
                      uint32_t row, uintptr_t *entry);

// Makes the rows after the strip the only entry, for which there must be room. False if none are
// left.
bool stoa_plan_next_strip(stoa_plan *plan, const stoa_program *program, const stoa_view *view);

// Refreshes the entries, and lists the holdings that a run writes.
STOA_COLD stoa_status stoa_plan_list(stoa_plan *plan, const stoa_program *program,
                                     const stoa_view *view);

// Brings the entries up to date if only numbers of rows have changed, and otherwise returns false.
static inline bool stoa_plan_recount(stoa_plan *plan, uint32_t stride, const stoa_view *view) {
    uintptr_t *entry = plan->words.items;
    for (uint32_t at = 0; at < view->tables.count; at++) {
        const stoa_table *table = view->tables.items[at];
        if (table->count == 0) {
            continue;
        }
        if (entry == plan->end || entry[STOA_ENTRY_VERSION] != table->version) {
            return false;
        }
        entry[STOA_ENTRY_ROWS] = table->count;
        entry += stride;
    }
    return entry == plan->end;
}

// Brings the entries up to date. Columns are looked up only for tables in which they moved.
static inline stoa_status stoa_plan_refresh(stoa_plan *plan, const stoa_program *program,
                                            const stoa_view *view) {
    uint32_t stride = stoa_plan_stride(program);
    plan->is_listed = false;
    // One word more, so that there is an array even when there are no tables.
    STOA_TRY(STOA_EXTEND(program->context, plan->words, (uint64_t)view->tables.count * stride + 1));
    uintptr_t *entry = plan->words.items;
    plan->first = entry;
    for (uint32_t at = 0; at < view->tables.count; at++) {
        const stoa_table *table = view->tables.items[at];
        if (table->count == 0) {
            continue;
        }
        entry[STOA_ENTRY_ROWS] = table->count;
        if (entry[STOA_ENTRY_VERSION] != table->version) {
            entry[STOA_ENTRY_VERSION] = table->version;
            stoa_plan_locate(plan, program, table, 0, entry);
        }
        entry += stride;
    }
    plan->end = entry;
    return STOA_OK;
}

#endif
