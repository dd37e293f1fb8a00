// Keeps a stream's rows in one run of bytes, so that a reader's window needs no copy.
#include "query/stream.h"

#include "query/cells.h"
#include "schema/heap.h"
#include "schema/value.h"
#include "stoa/systems.h"
#include "storage/keys.h"
#include "storage/slots.h"

void stoa_stream_set_layout(stoa_stream *stream, stoa_stream_kind kind,
                            const stoa_type_info *layout) {
    stream->kind = kind;
    stream->layout = layout;
    stream->row_size = kind == STOA_STREAM_EVENTS
                           ? layout->size
                           : (uint32_t)sizeof(stoa_row) + stoa_cell_bytes(layout);
}

// A walk can write once to every entity, and a reader that keeps up must never lose that.
static uint64_t backlog_limit(const stoa_store *store) {
    uint64_t limit = 4 * (uint64_t)store->size;
    return limit > STOA_MIN_BACKLOG ? limit : STOA_MIN_BACKLOG;
}

static void drop_until(stoa_store *store, stoa_stream *stream, uint64_t position) {
    for (; stream->first < position && stream->row_size > 0; stream->first++) {
        const void *value = stream->rows.items + stream->head;
        if (stream->kind == STOA_STREAM_WRITES) {
            const stoa_row *row = value;
            stoa_heap_release(store->schema, row->key);
            value = (const stoa_cell *)(row + 1) + 1;
        }
        stoa_values_release(store->schema, stream->layout, value, 1);
        stream->head += stream->row_size;
    }
    stream->first = position;
    // Sliding only when half is dead keeps the cost per write constant.
    uint32_t kept = stream->rows.count - stream->head;
    if (stream->head > 0 && stream->head >= kept) {
        memmove(stream->rows.items, stream->rows.items + stream->head, kept);
        stream->rows.count = kept;
        stream->head = 0;
    }
}

// Dropping half leaves a reader that is told of the loss time to catch up.
static void drop_older_half(stoa_store *store, stoa_stream *stream) {
    drop_until(store, stream, stream->end - (stream->end - stream->first) / 2);
    for (uint32_t at = 0; at < stream->readers.count; at++) {
        stoa_stream_reader *reader = stream->readers.items[at];
        if (reader->position < stream->first) {
            reader->position = stream->first;
            reader->lost = true;
        }
    }
}

stoa_status stoa_stream_reserve(stoa_store *store, stoa_stream *stream, uint32_t count) {
    uint64_t backlog = stream->end - stream->first;
    uint64_t room = backlog < backlog_limit(store) ? backlog_limit(store) - backlog : 0;
    return STOA_RESERVE(store->context, stream->rows,
                        (count < room ? count : room) * stream->row_size);
}

// Counts a new row, and returns it for filling; NULL if it is lost or takes no bytes.
static STOA_INLINE void *add_row(stoa_store *store, stoa_stream *stream) {
    if (stream->end - stream->first >= backlog_limit(store) ||
        STOA_RESERVE(store->context, stream->rows, stream->row_size) != STOA_OK) {
        drop_older_half(store, stream);
    }
    if (stream->rows.capacity - stream->rows.count < stream->row_size) {
        // There is no buffer at all, so this row is the one that is lost.
        stream->first = ++stream->end;
        drop_older_half(store, stream);
        return NULL;
    }
    stream->end++;
    stream->rows.count += stream->row_size;
    return stream->row_size > 0 ? stream->rows.items + stream->rows.count - stream->row_size : NULL;
}

void stoa_stream_append(stoa_store *store, stoa_stream *stream, const stoa_table *table,
                        const stoa_holding *holding, uint32_t row) {
    stoa_row *entry = add_row(store, stream);
    if (!entry) {
        return;
    }
    stoa_entity entity = stoa_table_entities(table)[row];
    *entry = (stoa_row){entity, stoa_key_of_slot(store, stoa_slot_of(entity)), stream->row_size};
    stoa_cell *cell = stoa_cell_fill(store, table, row, holding->component, entry + 1);
    cell->stamp = store->now;
    stoa_heap_retain(store->schema, entry->key);
    stoa_values_retain(store->schema, stream->layout, cell + 1, 1);
}

void stoa_stream_append_event(stoa_store *store, stoa_stream *stream, const void *value) {
    void *row = add_row(store, stream);
    if (row) {
        memcpy(row, value, stream->row_size);
        stoa_values_retain(store->schema, stream->layout, row, 1);
    }
}

void stoa_stream_compact(stoa_store *store, stoa_stream *stream) {
    uint64_t slowest = stream->end;
    for (uint32_t at = 0; at < stream->readers.count; at++) {
        if (stream->readers.items[at]->position < slowest) {
            slowest = stream->readers.items[at]->position;
        }
    }
    drop_until(store, stream, slowest);
}

void stoa_stream_clear(stoa_store *store, stoa_stream *stream) {
    for (uint32_t at = 0; at < stream->readers.count; at++) {
        stream->readers.items[at]->position = stream->end;
        stream->readers.items[at]->lost = false;
    }
    drop_until(store, stream, stream->end);
}

stoa_list stoa_stream_window(const stoa_stream *stream, const stoa_stream_reader *reader) {
    if (reader->window_end <= reader->position) {
        return (stoa_list){0};
    }
    size_t offset = stream->head + (size_t)(reader->position - stream->first) * stream->row_size;
    return (stoa_list){stream->row_size > 0 ? stream->rows.items + offset : NULL,
                       (uint32_t)(reader->window_end - reader->position)};
}
