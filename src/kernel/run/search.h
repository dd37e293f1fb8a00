// Finds the neighbours of four rows at once, for a loop in a kernel.
//
// The code stages its points and asks for a batch. Each entry of that is a member that some lane
// meets, in the index's order, so the order in which a row meets its neighbours does not depend on
// the rows beside it.
#ifndef STOA_SEARCH_H
#define STOA_SEARCH_H

#include "kernel/run/plan.h"
#include "spatial/index.h"

enum {
    STOA_MAX_SEARCHES = 32,
    STOA_SEARCH_LANES = 4,
    // A batch with fewer entries is the last.
    STOA_BATCH_ENTRIES = 96
};

// The arguments that are staged. All but the last have the search's type.
enum {
    STOA_SEARCH_POINT,
    STOA_SEARCH_RADIUS = STOA_AXES,
    STOA_SEARCH_SELF, // a handle
    STOA_SEARCH_ARGUMENTS
};

// An entry begins with a mask and the member's position in the index. Vectors follow: dx, dy, the
// squared distance and perhaps dz. The one entry of a search for the nearest has handles after
// those.
enum {
    STOA_FOUND_MEMBER = 16,
    STOA_FOUND_NUMBERS = 32,
    STOA_FOUND_DX = 0,
    STOA_FOUND_SQUARE = 2,
    STOA_FOUND_DZ,
    STOA_FOUND_ENTITIES,
    STOA_MAX_ENTRY_BYTES =
        STOA_FOUND_NUMBERS + STOA_FOUND_ENTITIES * STOA_SEARCH_LANES * sizeof(double)
};

// A place in the code that searches.
typedef struct stoa_search {
    stoa_spatial *index;
    bool is_wide; // it computes in f64, and otherwise in f32
    bool is_nearest;
} stoa_search;

// How far one has come. Searches nest, so each has its own.
typedef struct stoa_search_state {
    _Alignas(16) uint8_t entries[STOA_BATCH_ENTRIES * STOA_MAX_ENTRY_BYTES];
    double arguments[STOA_SEARCH_ARGUMENTS][STOA_SEARCH_LANES];
    uint32_t lanes;
    uint32_t range;
    bool wraps;
    stoa_ranges ranges;
} stoa_search_state;

static inline uint32_t stoa_found_offset(const stoa_search *search, uint32_t vector) {
    return STOA_FOUND_NUMBERS +
           vector * STOA_SEARCH_LANES * (search->is_wide ? sizeof(double) : sizeof(float));
}

static inline uint32_t stoa_entry_size(const stoa_search *search) {
    return stoa_found_offset(search, search->index->position.dimensions + 1);
}

// Fills the state's entries for the lanes that have a bit, and gives how many there are. With no
// `staging`, it goes on from the batch before.
uint32_t stoa_search_batch(const stoa_world *world, const stoa_search *search,
                           stoa_search_state *state, const uint8_t *staging, uint32_t lanes);

#endif
