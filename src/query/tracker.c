// Raw writes cannot be intercepted, so a walk over a watched component is bracketed by a copy of
// its columns (the shadow) and a comparison. Other components pay one stamp for each table.
#include "query/tracker.h"

#include "base/copy.h"
#include "query/cells.h"
#include "schema/value.h"
#include "storage/journal.h"
#include "storage/link_index.h"
#include "storage/slots.h"

// Rows compared at a time before looking at any one of them.
enum {
    BLOCK_ROWS = 32
};

void stoa_tracker_free(stoa_store *store, stoa_tracker *tracker) {
    for (uint32_t at = 0; at < tracker->watches.count; at++) {
        for (stoa_stream_kind kind = 0; kind < STOA_STREAM_KIND_COUNT; kind++) {
            STOA_FREE(store->context, stoa_tracker_stream(tracker, at, kind)->readers);
            STOA_FREE(store->context, stoa_tracker_stream(tracker, at, kind)->rows);
        }
    }
    STOA_FREE(store->context, tracker->watches);
    STOA_FREE(store->context, tracker->shadowed);
}

void stoa_tracker_clear(stoa_store *store, stoa_tracker *tracker) {
    for (uint32_t at = 0; at < tracker->watches.count; at++) {
        for (stoa_stream_kind kind = 0; kind < STOA_STREAM_KIND_COUNT; kind++) {
            stoa_stream_clear(store, stoa_tracker_stream(tracker, at, kind));
        }
    }
}

static void add_reader(const stoa_store *store, stoa_stream *stream, stoa_component component,
                       stoa_stream_kind kind, stoa_stream_reader *reader) {
    stoa_stream_set_layout(stream, kind, stoa_component_of(store->schema, component)->layout);
    stream->readers.items[stream->readers.count++] = reader;
    *reader = (stoa_stream_reader){.component = component, .kind = kind, .position = stream->end};
}

stoa_status stoa_tracker_receive(stoa_store *store, stoa_tracker *tracker, stoa_component component,
                                 stoa_stream_reader *reader) {
    STOA_TRY(STOA_EXTEND(store->context, tracker->watches, component + 1));
    stoa_stream *stream = stoa_tracker_stream(tracker, component, STOA_STREAM_EVENTS);
    STOA_TRY(STOA_RESERVE(store->context, stream->readers, 1));
    add_reader(store, stream, component, STOA_STREAM_EVENTS, reader);
    return STOA_OK;
}

static stoa_tracking tracking_for(uint32_t stream_readers, uint32_t change_readers) {
    if (stream_readers > 0) {
        return STOA_TRACK_STREAM;
    }
    return change_readers > 0 ? STOA_TRACK_VALUES : STOA_TRACK_ROWS;
}

stoa_status stoa_tracker_watch(stoa_store *store, stoa_tracker *tracker, stoa_component component,
                               stoa_stream_reader *reader) {
    STOA_TRY(STOA_EXTEND(store->context, tracker->watches, component + 1));
    stoa_watch *watch = &tracker->watches.items[component];
    stoa_stream *stream = &watch->streams[STOA_STREAM_WRITES];
    STOA_TRY(STOA_RESERVE(store->context, stream->readers, reader != NULL));
    STOA_TRY(stoa_stamps_track(store, component,
                               tracking_for(stream->readers.count + (reader != NULL), 1)));
    if (reader) {
        add_reader(store, stream, component, STOA_STREAM_WRITES, reader);
    } else {
        watch->change_readers++;
    }
    tracker->watcher_count++;
    tracker->stream_count += reader != NULL;
    return STOA_OK;
}

void stoa_tracker_unwatch(stoa_store *store, stoa_tracker *tracker, stoa_component component,
                          const stoa_stream_reader *reader) {
    stoa_watch *watch = &tracker->watches.items[component];
    stoa_stream_kind kind = reader ? reader->kind : STOA_STREAM_WRITES;
    stoa_stream *stream = &watch->streams[kind];
    for (uint32_t at = 0; at < stream->readers.count; at++) {
        if (stream->readers.items[at] == reader) {
            stream->readers.items[at] = stream->readers.items[--stream->readers.count];
        }
    }
    stoa_stream_compact(store, stream);
    if (kind == STOA_STREAM_EVENTS) {
        return;
    }
    watch->change_readers -= reader == NULL;
    tracker->watcher_count--;
    tracker->stream_count -= reader != NULL;
    // The rows have their stamps already, so this allocates nothing.
    (void)stoa_stamps_track(store, component,
                            tracking_for(stream->readers.count, watch->change_readers));
}

stoa_status stoa_tracker_reserve(stoa_store *store, stoa_tracker *tracker, stoa_component component,
                                 uint32_t count) {
    if (stoa_tracking_of(store, component) != STOA_TRACK_STREAM) {
        return STOA_OK;
    }
    return stoa_stream_reserve(store, stoa_tracker_stream(tracker, component, STOA_STREAM_WRITES),
                               count);
}

// The shadow has the columns one after another, each at its leaf's offset times the row count.
static uint8_t *shadow_cell(const stoa_table *table, const stoa_holding *holding,
                            const stoa_column *column, uint32_t row) {
    return holding->shadow.items + (size_t)column->offset * table->count +
           (size_t)row * column->size;
}

// The shadow holds its refs: a freed one could be issued again and then look unchanged.
static void copy_to_shadow(stoa_store *store, const stoa_table *table, const stoa_holding *holding,
                           uint32_t row, uint32_t count) {
    for (uint32_t at = 0; at < holding->column_count; at++) {
        const stoa_column *column = &holding->columns[at];
        uint8_t *copy = shadow_cell(table, holding, column, row);
        stoa_values_retain(store->schema, column->type, stoa_cell_of(column, row), count);
        if (holding->shadowed) {
            stoa_values_release(store->schema, column->type, copy, count);
        }
        memcpy(copy, stoa_cell_of(column, row), (size_t)count * column->size);
    }
}

static void stamp_row(stoa_store *store, stoa_tracker *tracker, const stoa_table *table,
                      stoa_holding *holding, uint32_t row) {
    stoa_row_stamps(holding)[row] = stoa_next_stamp(store);
    if (holding->tracking == STOA_TRACK_STREAM && !tracker->is_drafting) {
        stoa_stream_append(store,
                           stoa_tracker_stream(tracker, holding->component, STOA_STREAM_WRITES),
                           table, holding, row);
    }
}

void stoa_tracker_record_rows(stoa_store *store, stoa_tracker *tracker, const stoa_table *table,
                              stoa_holding *holding, uint32_t row, uint32_t count) {
    for (uint32_t at = 0; at < count; at++) {
        stamp_row(store, tracker, table, holding, row + at);
    }
    bool has_news = stoa_component_of(store->schema, holding->component)->is_relation &&
                    !store->link_index.is_told;
    for (uint32_t at = 0; has_news && at < count; at++) {
        stoa_link_index_update(store, stoa_slot_of(stoa_table_entities(table)[row + at]),
                               holding->component);
    }
    holding->writes.latest = store->now.revision;
    if (holding->tracking >= STOA_TRACK_VALUES) {
        stoa_journal_note(store, &holding->writes, stoa_table_entities(table) + row,
                          sizeof(stoa_entity), count);
    }
    if (holding->shadowed) {
        // These writes are on record, so the end of the walk must not find them again.
        copy_to_shadow(store, table, holding, row, count);
    }
}

void stoa_tracker_repeat(stoa_store *store, stoa_tracker *tracker, const stoa_table *table,
                         const stoa_holding *holding, uint32_t row) {
    if (holding->tracking == STOA_TRACK_STREAM) {
        stoa_next_stamp(store);
        stoa_stream_append(store,
                           stoa_tracker_stream(tracker, holding->component, STOA_STREAM_WRITES),
                           table, holding, row);
    }
}

static stoa_holding *written_holding(const stoa_table *table, stoa_term term) {
    return table->count > 0 && stoa_term_writes(term) ? stoa_holding_of(table, term.component)
                                                      : NULL;
}

static stoa_status shadow_holding(stoa_store *store, stoa_tracker *tracker, stoa_table *table,
                                  stoa_holding *holding) {
    if (holding->shadowed) {
        return STOA_OK;
    }
    STOA_TRY(STOA_RESERVE(store->context, tracker->shadowed, 1));
    STOA_TRY(STOA_RESERVE(store->context, holding->shadow,
                          (uint64_t)holding->layout->size * table->count));
    stoa_rows_pull(store, table, holding, 0, table->count);
    copy_to_shadow(store, table, holding, 0, table->count);
    holding->shadowed = true;
    tracker->shadowed.items[tracker->shadowed.count++] = (stoa_shadowed){table, holding};
    return STOA_OK;
}

stoa_status stoa_tracker_shadow_streams(stoa_store *store, stoa_tracker *tracker) {
    for (uint32_t index = 0; index < store->tables.count; index++) {
        stoa_table *table = store->tables.items[index];
        for (uint32_t at = 0; table && table->count > 0 && at < table->holding_count; at++) {
            stoa_holding *holding = &table->holdings[at];
            if (holding->tracking == STOA_TRACK_STREAM && holding->column_count > 0) {
                STOA_TRY(shadow_holding(store, tracker, table, holding));
            }
        }
    }
    return STOA_OK;
}

stoa_status stoa_tracker_shadow(stoa_store *store, stoa_tracker *tracker, const stoa_view *view) {
    for (uint32_t at = 0; at < view->data.count; at++) {
        stoa_term term = view->data.items[at];
        if (stoa_tracking_of(store, term.component) < STOA_TRACK_VALUES) {
            continue;
        }
        for (uint32_t index = 0; index < view->tables.count; index++) {
            stoa_table *table = view->tables.items[index];
            stoa_holding *holding = written_holding(table, term);
            if (holding) {
                STOA_TRY(shadow_holding(store, tracker, table, holding));
            }
        }
    }
    return STOA_OK;
}

void stoa_tracker_stamp_columns(stoa_store *store, const stoa_view *view) {
    stoa_stamp stamp = stoa_next_stamp(store);
    for (uint32_t at = 0; at < view->data.count; at++) {
        stoa_term term = view->data.items[at];
        for (uint32_t index = 0; index < view->tables.count; index++) {
            stoa_holding *holding = written_holding(view->tables.items[index], term);
            if (holding && !holding->shadowed) {
                stoa_tracker_stamp_holding(holding, stamp);
            } else if (holding) {
                // Its rows are stamped when the outermost walk ends, and an index can't wait.
                holding->writes.latest = stamp.revision;
            }
        }
    }
}

// A bit for each of up to 32 rows that differs from the shadow.
static uint32_t differing_rows(const stoa_table *table, const stoa_holding *holding, uint32_t row,
                               uint32_t count) {
    uint32_t rows = 0;
    uint32_t all = UINT32_MAX >> (BLOCK_ROWS - count);
    for (uint32_t at = 0; at < holding->column_count && rows != all; at++) {
        const stoa_column *column = &holding->columns[at];
        const uint8_t *now = stoa_cell_of(column, row);
        const uint8_t *before = shadow_cell(table, holding, column, row);
        rows |= stoa_differing_cells(now, before, column->size, count);
    }
    return rows;
}

bool stoa_tracker_is_unsettled(const stoa_table *table, const stoa_holding *holding, uint32_t row) {
    return holding->shadowed && differing_rows(table, holding, row, 1) != 0;
}

static void settle_holding(stoa_store *store, stoa_tracker *tracker, const stoa_table *table,
                           stoa_holding *holding) {
    // Only a stream tells writes apart by revision; otherwise one serves the whole walk.
    bool is_streamed = holding->tracking == STOA_TRACK_STREAM;
    stoa_stamp stamp = stoa_next_stamp(store);
    stoa_stamp *stamps = stoa_row_stamps(holding);
    for (uint32_t row = 0; row < table->count; row += BLOCK_ROWS) {
        uint32_t count = table->count - row < BLOCK_ROWS ? table->count - row : BLOCK_ROWS;
        uint32_t rows = differing_rows(table, holding, row, count);
        if (rows != 0) {
            holding->writes = (stoa_activity){stamp.revision, stamp.revision};
        }
        for (; rows != 0; rows &= rows - 1) {
            uint32_t changed = row + (uint32_t)__builtin_ctz(rows);
            if (is_streamed) {
                stamp_row(store, tracker, table, holding, changed);
            } else {
                stamps[changed] = stamp;
            }
        }
    }
    for (uint32_t at = 0; at < holding->column_count; at++) {
        const stoa_column *column = &holding->columns[at];
        stoa_values_release(store->schema, column->type, shadow_cell(table, holding, column, 0),
                            table->count);
    }
    holding->shadowed = false;
}

void stoa_tracker_settle(stoa_store *store, stoa_tracker *tracker) {
    for (uint32_t at = 0; at < tracker->shadowed.count; at++) {
        stoa_shadowed entry = tracker->shadowed.items[at];
        settle_holding(store, tracker, entry.table, entry.holding);
    }
    tracker->shadowed.count = 0;
}
