// Writes and reads the fixed steps' clock, the startup systems still to run, and what systems have
// yet to read.
#include "snapshot/backlogs.h"

#include "query/cells.h"
#include "schema/heap.h"
#include "snapshot/directory.h"

#include <float.h>

// A handle, the size of a key, and a stamp.
enum {
    LEAST_WRITE_SIZE = 28
};

// Events without a value take no bytes, so their number needs a bound: the longest backlog.
#define MAX_ROWS (4 * STOA_MAX_ENTITIES)

// Revisions must go on rising by whole numbers after the latest one that is read.
#define MAX_REVISION 0x1p52

static bool is_waiting(const stoa_system_info *system) {
    return system->stage == STOA_STAGE_STARTUP && !system->started;
}

static void put_writes(stoa_wire_writer *writer, const stoa_stream *stream) {
    for (uint32_t at = stream->head; at < stream->rows.count; at += stream->row_size) {
        const stoa_row *row = (const void *)(stream->rows.items + at);
        const stoa_cell *cell = (const void *)(row + 1);
        stoa_wire_put(writer, &row->entity, sizeof row->entity);
        stoa_wire_put_text(writer, row->key);
        stoa_wire_put(writer, &cell->stamp, sizeof cell->stamp);
        stoa_wire_put_values(writer, stream->layout, cell + 1, 1);
    }
}

static void put_stream(const stoa_world *world, stoa_wire_writer *writer, stoa_component component,
                       const stoa_stream *stream) {
    uint32_t count = (uint32_t)(stream->end - stream->first);
    stoa_wire_put_component(writer, component);
    stoa_wire_put_word(writer, count);
    if (stream->kind == STOA_STREAM_WRITES) {
        put_writes(writer, stream);
    } else if (stream->rows.count > 0) {
        stoa_wire_put_values(writer, stream->layout, stream->rows.items + stream->head, count);
    }
    stoa_wire_put_word(writer, stream->readers.count);
    for (uint32_t at = 0; at < world->schedule.systems.count; at++) {
        const stoa_system_info *system = world->schedule.systems.items[at];
        const stoa_stream_reader *reader = stoa_system_reader(system, component, stream->kind);
        if (reader) {
            stoa_wire_put_text(writer, system->name);
            stoa_wire_put_word(writer, (uint32_t)(stream->end - reader->position));
            stoa_wire_put_word(writer, reader->lost);
        }
    }
}

static bool has_backlog(const stoa_stream *stream) {
    bool any = stream->end > stream->first;
    for (uint32_t at = 0; at < stream->readers.count; at++) {
        any |= stream->readers.items[at]->lost;
    }
    return any;
}

static void put_streams(const stoa_world *world, stoa_wire_writer *writer, stoa_stream_kind kind) {
    for (stoa_component component = 0; component < world->tracker.watches.count; component++) {
        const stoa_stream *stream = stoa_tracker_stream(&world->tracker, component, kind);
        if (has_backlog(stream)) {
            stoa_wire_put_word(writer, 1);
            put_stream(world, writer, component, stream);
        }
    }
    stoa_wire_put_word(writer, 0);
}

void stoa_backlogs_write(const stoa_world *world, stoa_wire_writer *writer,
                         const stoa_component_set *known) {
    const stoa_schedule *schedule = &world->schedule;
    stoa_wire_put(writer, &schedule->clock.accumulator, sizeof schedule->clock.accumulator);
    bool has_additions = schedule->clock.fixed_tick > 0;
    for (stoa_component component = 0; component < world->tracker.watches.count; component++) {
        for (stoa_stream_kind kind = 0; kind < STOA_STREAM_KIND_COUNT; kind++) {
            if (has_backlog(stoa_tracker_stream(&world->tracker, component, kind))) {
                stoa_component_set_add(&writer->met, component);
                has_additions |= kind == STOA_STREAM_EVENTS;
            }
        }
    }
    stoa_directory_write(writer, known);
    // These lists end in a zero word, and have a one before each entry.
    for (uint32_t at = 0; at < schedule->systems.count; at++) {
        if (is_waiting(schedule->systems.items[at])) {
            stoa_wire_put_word(writer, 1);
            stoa_wire_put_text(writer, schedule->systems.items[at]->name);
        }
    }
    stoa_wire_put_word(writer, 0);
    put_streams(world, writer, STOA_STREAM_WRITES);
    if (has_additions && writer->version < STOA_WIRE_EVENTS_VERSION) {
        writer->version = STOA_WIRE_EVENTS_VERSION;
    }
    if (writer->version >= STOA_WIRE_EVENTS_VERSION) {
        stoa_wire_put(writer, &schedule->clock.fixed_tick, sizeof schedule->clock.fixed_tick);
        put_streams(world, writer, STOA_STREAM_EVENTS);
    }
}

// The system whose name comes next, or NULL.
static const stoa_system_info *get_system(stoa_world *world, stoa_wire_reader *reader) {
    stoa_ref name = stoa_wire_get_text(reader);
    stoa_system id = stoa_index_find(&world->schedule.by_name, name);
    stoa_heap_release(&world->schema, name);
    return stoa_schedule_find(&world->schedule, id);
}

static void get_writes(stoa_wire_reader *reader, stoa_stream *stream, double *revision) {
    stoa_schema *schema = reader->schema;
    uint32_t count = stoa_wire_get_count(reader, LEAST_WRITE_SIZE +
                                                     stoa_wire_least_size(schema, stream->layout));
    stoa_wire_try(reader,
                  STOA_RESERVE(schema->context, stream->rows, (uint64_t)count * stream->row_size));
    for (; stream->end < count && reader->status == STOA_OK; stream->end++) {
        stoa_row *row = (void *)(stream->rows.items + stream->rows.count);
        stoa_cell *cell = (void *)(row + 1);
        *row = (stoa_row){.size = stream->row_size};
        *cell = (stoa_cell){.held = 1, .size = stoa_cell_bytes(stream->layout)};
        stoa_wire_get(reader, &row->entity, sizeof row->entity);
        row->key = stoa_wire_get_text(reader);
        stoa_wire_get(reader, &cell->stamp, sizeof cell->stamp);
        stoa_wire_get_values(reader, stream->layout, cell + 1, 1);
        stream->rows.count += stream->row_size;
        stoa_wire_expect(reader, cell->stamp.revision >= 0 && cell->stamp.revision <= MAX_REVISION);
        *revision = cell->stamp.revision > *revision ? cell->stamp.revision : *revision;
    }
}

static void get_events(stoa_wire_reader *reader, stoa_stream *stream) {
    stoa_schema *schema = reader->schema;
    uint32_t count = stoa_wire_get_count(reader, stoa_wire_least_size(schema, stream->layout));
    if (stoa_wire_expect(reader, count <= MAX_ROWS && !stoa_type_is_large(stream->layout)) &&
        stoa_wire_try(reader, STOA_EXTEND(schema->context, stream->rows,
                                          (uint64_t)count * stream->row_size))) {
        stoa_wire_get_values(reader, stream->layout, stream->rows.items, count);
        stream->end = count;
    }
}

static uint32_t index_of(stoa_component component, stoa_stream_kind kind) {
    return component * STOA_STREAM_KIND_COUNT + kind;
}

static void get_stream(stoa_world *world, stoa_wire_reader *reader, stoa_stream_kind kind,
                       stoa_backlogs *backlogs) {
    stoa_component component = stoa_wire_get_component(reader);
    uint32_t index = index_of(component, kind);
    if (reader->status != STOA_OK ||
        !stoa_wire_try(reader, STOA_EXTEND(&world->context, backlogs->streams, index + 1))) {
        return;
    }
    stoa_stream *stream = &backlogs->streams.items[index];
    if (!stoa_wire_expect(reader, !stream->layout)) {
        return;
    }
    stoa_stream_set_layout(stream, kind, stoa_component_of(&world->schema, component)->layout);
    if (kind == STOA_STREAM_WRITES) {
        get_writes(reader, stream, &backlogs->revision);
    } else {
        get_events(reader, stream);
    }
    for (uint32_t left = stoa_wire_get_count(reader, 3 * sizeof(uint32_t)); left > 0; left--) {
        stoa_backlog_position position = {
            .reader = stoa_system_reader(get_system(world, reader), component, kind)};
        position.unread = stoa_wire_get_word(reader);
        position.lost = stoa_wire_get_word(reader) != 0;
        if (stoa_wire_expect(reader, position.unread <= stream->end) && position.reader &&
            stoa_wire_try(reader, STOA_RESERVE(&world->context, backlogs->positions, 1))) {
            backlogs->positions.items[backlogs->positions.count++] = position;
        }
    }
}

void stoa_backlogs_read(stoa_world *world, stoa_wire_reader *reader, stoa_backlogs *backlogs) {
    stoa_wire_get(reader, &backlogs->accumulator, sizeof backlogs->accumulator);
    stoa_wire_expect(reader, backlogs->accumulator >= 0 && backlogs->accumulator <= DBL_MAX);
    uint32_t mark = stoa_wire_get_word(reader);
    for (; mark == STOA_DIRECTORY_MARK; mark = stoa_wire_get_word(reader)) {
        (void)stoa_wire_take(reader, stoa_wire_get_word(reader));
    }
    for (; mark != 0; mark = stoa_wire_get_word(reader)) {
        const stoa_system_info *system = get_system(world, reader);
        if (system && stoa_wire_try(reader, STOA_RESERVE(&world->context, backlogs->waiting, 1))) {
            backlogs->waiting.items[backlogs->waiting.count++] = system->id;
        }
    }
    while (stoa_wire_get_word(reader) != 0) {
        get_stream(world, reader, STOA_STREAM_WRITES, backlogs);
    }
    if (reader->version < STOA_WIRE_EVENTS_VERSION) {
        return;
    }
    stoa_wire_get(reader, &backlogs->fixed_tick, sizeof backlogs->fixed_tick);
    stoa_wire_expect(reader, backlogs->fixed_tick >= 0 && backlogs->fixed_tick <= DBL_MAX);
    while (stoa_wire_get_word(reader) != 0) {
        get_stream(world, reader, STOA_STREAM_EVENTS, backlogs);
    }
}

// Takes the rows that were read, and leaves every reader with none unread.
static void install_rows(stoa_stream *stream, stoa_backlogs *backlogs, uint32_t index) {
    stoa_stream *read = index < backlogs->streams.count ? &backlogs->streams.items[index] : NULL;
    if (read && read->end > 0 && stream->readers.count > 0) {
        stoa_bytes spare = stream->rows;
        stream->rows = read->rows;
        stream->end += read->end;
        *read = (stoa_stream){.rows = spare};
    }
    for (uint32_t at = 0; at < stream->readers.count; at++) {
        stream->readers.items[at]->position = stream->end;
    }
}

static void install_streams(stoa_world *world, stoa_backlogs *backlogs) {
    stoa_tracker *tracker = &world->tracker;
    stoa_tracker_clear(&world->store, tracker);
    for (stoa_component component = 0; component < tracker->watches.count; component++) {
        for (stoa_stream_kind kind = 0; kind < STOA_STREAM_KIND_COUNT; kind++) {
            install_rows(stoa_tracker_stream(tracker, component, kind), backlogs,
                         index_of(component, kind));
        }
    }
    for (uint32_t at = 0; at < backlogs->positions.count; at++) {
        stoa_backlog_position position = backlogs->positions.items[at];
        stoa_stream_reader *reader = position.reader;
        reader->position =
            stoa_tracker_stream(tracker, reader->component, reader->kind)->end - position.unread;
        reader->lost = position.lost;
    }
    for (stoa_component component = 0; component < tracker->watches.count; component++) {
        for (stoa_stream_kind kind = 0; kind < STOA_STREAM_KIND_COUNT; kind++) {
            stoa_stream_compact(&world->store, stoa_tracker_stream(tracker, component, kind));
        }
    }
}

void stoa_backlogs_install(stoa_world *world, stoa_backlogs *backlogs) {
    stoa_schedule *schedule = &world->schedule;
    schedule->clock.accumulator = backlogs->accumulator;
    schedule->clock.fixed_tick = backlogs->fixed_tick;
    schedule->clock.alpha = schedule->fixed_dt > 0 ? backlogs->accumulator / schedule->fixed_dt : 0;
    for (uint32_t at = 0; at < schedule->systems.count; at++) {
        stoa_system_info *system = schedule->systems.items[at];
        system->started = schedule->started && system->stage == STOA_STAGE_STARTUP;
    }
    for (uint32_t at = 0; at < backlogs->waiting.count; at++) {
        stoa_schedule_find(schedule, backlogs->waiting.items[at])->started = false;
    }
    install_streams(world, backlogs);
}

void stoa_backlogs_free(stoa_world *world, stoa_backlogs *backlogs) {
    for (uint32_t at = 0; at < backlogs->streams.count; at++) {
        stoa_stream_clear(&world->store, &backlogs->streams.items[at]);
        STOA_FREE(&world->context, backlogs->streams.items[at].rows);
    }
    STOA_FREE(&world->context, backlogs->streams);
    STOA_FREE(&world->context, backlogs->waiting);
    STOA_FREE(&world->context, backlogs->positions);
}
