// The state that a snapshot holds, whether it is a world's or was read from an image.
#ifndef STOA_STATE_H
#define STOA_STATE_H

#include "snapshot/wire.h"
#include "stoa/snapshots.h"
#include "world/world.h"

// The numbers that say how far a simulation has come. They are written just as they lie here.
typedef struct stoa_progress {
    uint32_t world_id;
    uint32_t started; // 1 once the startup stage has had its turn
    double tick;
    double time;
    uint64_t seed;
    uint64_t random_draws;
    uint64_t kernel_runs;
} stoa_progress;

typedef struct stoa_state {
    stoa_progress progress;
    stoa_store store;
    stoa_event_queues events;
} stoa_state;

// The world's own state. It borrows everything, and lasts until the world changes.
stoa_state stoa_state_of(const stoa_world *world);

// Writes the world's image to `bytes`, and its objects to `objects`, which the caller frees. Its
// directory leaves out the components in `known`, which may be NULL.
stoa_status stoa_state_write(stoa_world *world, const stoa_component_set *known, stoa_bytes *bytes,
                             stoa_words *objects);

// Reads a state that is apart from the world's, and checks it. Free it even after a failure.
void stoa_state_read(stoa_world *world, stoa_wire_reader *reader, stoa_state *state);
void stoa_state_free(stoa_state *state);

// The checks of every call here. `changing` is for one that replaces the state.
stoa_status stoa_state_allow(stoa_world *world, const char *call, bool changing);

#endif
