// The end of an image: what belongs to systems, which are known by their names.
#ifndef STOA_BACKLOGS_H
#define STOA_BACKLOGS_H

#include "snapshot/wire.h"
#include "world/world.h"

// Where one of the world's stream readers will stand.
typedef struct stoa_backlog_position {
    stoa_stream_reader *reader;
    uint32_t unread;
    bool lost;
} stoa_backlog_position;

// What was read, ready to be put in place. A zeroed one is empty.
typedef struct stoa_backlogs {
    double accumulator;
    double fixed_tick;
    double revision;                 // the latest among the writes
    stoa_words waiting;              // the ids of startup systems that have yet to run
    STOA_ARRAY(stoa_stream) streams; // by component and then kind; only the rows are used
    STOA_ARRAY(stoa_backlog_position) positions;
} stoa_backlogs;

// This writes the directory too: see stoa_directory_write().
void stoa_backlogs_write(const stoa_world *world, stoa_wire_writer *writer,
                         const stoa_component_set *known);
void stoa_backlogs_read(stoa_world *world, stoa_wire_reader *reader, stoa_backlogs *backlogs);

// Replaces the world's. A reader that the image does not know has nothing unread.
void stoa_backlogs_install(stoa_world *world, stoa_backlogs *backlogs);
void stoa_backlogs_free(stoa_world *world, stoa_backlogs *backlogs);

#endif
