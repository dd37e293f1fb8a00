// What a kernel reaches beyond its own row: other entities' columns, and resources.
#ifndef STOA_SOURCES_H
#define STOA_SOURCES_H

#include "kernel/run/sorted.h"

// The plan's inputs. One for each source follows.
enum {
    STOA_INPUT_SLOT_COUNT,
    STOA_INPUT_LINK_COUNT,
    STOA_INPUT_HANDLE_BASE, // its high word
    STOA_INPUT_RECORDS,     // this and the rest are pointers
    STOA_INPUT_LINKS,
    STOA_INPUT_HEAP,
    STOA_INPUT_SOURCES
};

#define STOA_RESOURCE_LEAF UINT32_MAX

enum {
    STOA_SOURCE_READ = 1,
    STOA_SOURCE_WRITTEN_ON_SELF = 2,
    STOA_SOURCE_WRITTEN_ELSEWHERE = 4,
    STOA_SOURCE_WRITTEN = STOA_SOURCE_WRITTEN_ON_SELF | STOA_SOURCE_WRITTEN_ELSEWHERE
};

// Its input is a resource's block, or else a pointer for each table id: to the leaf's column, to
// anything for a tag, and NULL where the component is not held. With an index, it is a copy of
// the field for each member, in the index's order.
typedef struct stoa_kernel_source {
    stoa_field_layout layout; // only the component and the leaf, unless there is an index
    stoa_spatial *index;
    uint32_t uses;
    bool is_frozen;    // the run stores to it, so others read a copy
    stoa_view *walked; // of all holders, if a serial run writes to them
} stoa_kernel_source;

typedef struct stoa_sources {
    STOA_ARRAY(stoa_kernel_source) all;
    STOA_ARRAY(uintptr_t) inputs;
    STOA_ARRAY(uintptr_t) columns;
    stoa_bytes copies;
    bool are_needed; // the code has an input
} stoa_sources;

// Finishes the sources of a program.
stoa_status stoa_sources_settle(stoa_world *world, stoa_sources *sources,
                                const stoa_program *program);

// Before a run over `view`: checks access, finds the resources, and sets the inputs.
stoa_status stoa_sources_prepare(stoa_world *world, stoa_sources *sources, const stoa_view *view);

// Bracket a run, inside its own walk. After a failure no walk has begun.
stoa_status stoa_sources_begin_walks(stoa_world *world, const stoa_sources *sources);
void stoa_sources_end_walks(stoa_world *world, const stoa_sources *sources, uint32_t count);

void stoa_sources_free(stoa_context *context, stoa_sources *sources);

#endif
