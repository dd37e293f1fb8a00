// Change readers: each keeps its own copy of a view, and reports how the world differs from it.
#ifndef STOA_READER_H
#define STOA_READER_H

#include "query/replica.h"
#include "query/tracker.h"

struct stoa_reader {
    const stoa_view *view;
    stoa_replica copy;
    double revision;       // anything touched at or after it may differ from the copy
    uint64_t position;     // in the journal
    const char *redefined; // the component whose new type has closed it, if any
};

// Starts following the view, and copies it as it is now.
stoa_status stoa_reader_open(stoa_store *store, stoa_tracker *tracker, const stoa_view *view,
                             stoa_reader *reader);
void stoa_reader_close(stoa_store *store, stoa_tracker *tracker, stoa_reader *reader);

// Updates the copy. The lists in `changes` point into `buffer`.
stoa_status stoa_reader_compare(stoa_store *store, stoa_reader *reader, stoa_bytes *buffer,
                                stoa_changes *changes);

#endif
