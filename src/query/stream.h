// The log of one component's writes, or of its events, with a position for each reader.
#ifndef STOA_STREAM_H
#define STOA_STREAM_H

#include "storage/table.h"

typedef enum stoa_stream_kind {
    STOA_STREAM_WRITES, // a row is a stoa_row and one cell
    STOA_STREAM_EVENTS, // a row is only the packed value, so that of a tag takes no bytes
    STOA_STREAM_KIND_COUNT
} stoa_stream_kind;

// Positions count the rows logged since the stream began.
typedef struct stoa_stream_reader {
    stoa_component component;
    stoa_stream_kind kind;
    bool lost; // rows were dropped before it read them, and it has not been told
    bool told; // this run was told so instead of reading, and the rest waits for the next
    uint64_t position;
    uint64_t window_end; // the end of the log when its current run began
} stoa_stream_reader;

typedef struct stoa_stream {
    STOA_ARRAY(stoa_stream_reader *) readers;
    stoa_bytes rows; // they own their keys and refs
    uint32_t head;   // the offset of the oldest row that is kept
    uint32_t row_size;
    uint64_t first; // the position of that row
    uint64_t end;
    const stoa_type_info *layout;
    stoa_stream_kind kind;
} stoa_stream;

void stoa_stream_set_layout(stoa_stream *stream, stoa_stream_kind kind,
                            const stoa_type_info *layout);

// Makes room for `count` more rows, or for as many as the backlog may hold.
stoa_status stoa_stream_reserve(stoa_store *store, stoa_stream *stream, uint32_t count);

// Logs a row under the latest stamp. With no room it drops the oldest writes, and their readers are
// told.
void stoa_stream_append(stoa_store *store, stoa_stream *stream, const stoa_table *table,
                        const stoa_holding *holding, uint32_t row);

// The same for an event.
void stoa_stream_append_event(stoa_store *store, stoa_stream *stream, const void *value);

// Frees the rows that every reader has passed.
void stoa_stream_compact(stoa_store *store, stoa_stream *stream);

// Drops every row, without counting any as lost.
void stoa_stream_clear(stoa_store *store, stoa_stream *stream);

// The rows from a reader's position to the end of its window.
stoa_list stoa_stream_window(const stoa_stream *stream, const stoa_stream_reader *reader);

#endif
