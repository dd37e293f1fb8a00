// Follows writes: stamps them, logs them to streams, and finds the ones a walk made in columns.
#ifndef STOA_TRACKER_H
#define STOA_TRACKER_H

#include "query/stream.h"
#include "query/view.h"

// Who follows one component.
typedef struct stoa_watch {
    stoa_stream streams[STOA_STREAM_KIND_COUNT];
    uint32_t change_readers;
} stoa_watch;

typedef struct stoa_shadowed {
    stoa_table *table;
    stoa_holding *holding;
} stoa_shadowed;

typedef struct stoa_tracker {
    STOA_ARRAY(stoa_watch) watches; // by component, as far as the last one watched
    STOA_ARRAY(stoa_shadowed) shadowed;
    uint32_t watcher_count; // 0 lets walks skip all of this
    uint32_t stream_count;  // how many of those are streams
    bool is_drafting;       // streams pass over the writes under way, which will be recorded again
} stoa_tracker;

void stoa_tracker_free(stoa_store *store, stoa_tracker *tracker);

// The stream of a component that is or was watched.
static inline stoa_stream *stoa_tracker_stream(const stoa_tracker *tracker,
                                               stoa_component component, stoa_stream_kind kind) {
    return &tracker->watches.items[component].streams[kind];
}

// Starts logging a component's events for a reader, which costs writes and walks nothing.
stoa_status stoa_tracker_receive(stoa_store *store, stoa_tracker *tracker, stoa_component component,
                                 stoa_stream_reader *reader);

// Starts following a component's values: for a stream reader, or for a change reader if `reader` is
// NULL.
stoa_status stoa_tracker_watch(stoa_store *store, stoa_tracker *tracker, stoa_component component,
                               stoa_stream_reader *reader);

// Undoes either of those.
void stoa_tracker_unwatch(stoa_store *store, stoa_tracker *tracker, stoa_component component,
                          const stoa_stream_reader *reader);

// Drops what every stream holds.
void stoa_tracker_clear(stoa_store *store, stoa_tracker *tracker);

// Makes room to log `count` writes to a component.
stoa_status stoa_tracker_reserve(stoa_store *store, stoa_tracker *tracker, stoa_component component,
                                 uint32_t count);

void stoa_tracker_record_rows(stoa_store *store, stoa_tracker *tracker, const stoa_table *table,
                              stoa_holding *holding, uint32_t row, uint32_t count);

// Records that `count` rows were just written.
static inline void stoa_tracker_record(stoa_store *store, stoa_tracker *tracker,
                                       const stoa_table *table, stoa_holding *holding, uint32_t row,
                                       uint32_t count) {
    if (holding->tracking == STOA_TRACK_COLUMNS) {
        holding->stamp = stoa_next_stamp(store);
    } else {
        stoa_tracker_record_rows(store, tracker, table, holding, row, count);
    }
}

// Records a write that changed nothing: a stream logs it, and the row keeps its stamp.
void stoa_tracker_repeat(stoa_store *store, stoa_tracker *tracker, const stoa_table *table,
                         const stoa_holding *holding, uint32_t row);

// Before a walk: copies the watched columns that it may write.
stoa_status stoa_tracker_shadow(stoa_store *store, stoa_tracker *tracker, const stoa_view *view);

// Shadows every streamed column, for a stream that begins while walks are under way.
stoa_status stoa_tracker_shadow_streams(stoa_store *store, stoa_tracker *tracker);

// After a walk: stamps the columns it may have written that have no copy.
void stoa_tracker_stamp_columns(stoa_store *store, const stoa_view *view);

// After the outermost walk: records the rows that differ from their copies, and drops the copies.
void stoa_tracker_settle(stoa_store *store, stoa_tracker *tracker);

// Whether a walk has changed a row without that being recorded yet.
bool stoa_tracker_is_unsettled(const stoa_table *table, const stoa_holding *holding, uint32_t row);

// Marks every row of a holding as written.
static inline void stoa_tracker_stamp_holding(stoa_holding *holding, stoa_stamp stamp) {
    holding->stamp = stamp;
    holding->writes = (stoa_activity){stamp.revision, stamp.revision};
}

#endif
