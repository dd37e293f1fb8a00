// Writes and reads the accumulator, the startup systems still to run, and unread stream writes.
#include "snapshot/backlogs.h"

#include "query/cells.h"
#include "schema/heap.h"
#include "snapshot/directory.h"

#include <float.h>

// A handle, the size of a key, and a stamp.
enum {
    LEAST_WRITE_SIZE = 28
};

// Revisions must go on rising by whole numbers after the latest one that is read.
#define MAX_REVISION 0x1p52

static bool is_waiting(const stoa_system_info *system) {
    return system->stage == STOA_STAGE_STARTUP && !system->started;
}

static stoa_stream_reader *reader_of(const stoa_system_info *system, stoa_component component) {
    for (uint32_t at = 0; system && at < system->readers.count; at++) {
        if (system->readers.items[at].component == component) {
            return &system->readers.items[at];
        }
    }
    return NULL;
}

static void put_stream(const stoa_world *world, stoa_wire_writer *writer,
                       stoa_component component) {
    const stoa_stream *stream = &world->tracker.watches.items[component].stream;
    stoa_wire_put_component(writer, component);
    stoa_wire_put_word(writer, (uint32_t)(stream->end - stream->first));
    for (uint32_t at = stream->head; at < stream->rows.count; at += stream->row_size) {
        const stoa_row *row = (const void *)(stream->rows.items + at);
        const stoa_cell *cell = (const void *)(row + 1);
        stoa_wire_put(writer, &row->entity, sizeof row->entity);
        stoa_wire_put_text(writer, row->key);
        stoa_wire_put(writer, &cell->stamp, sizeof cell->stamp);
        stoa_wire_put_values(writer, stream->layout, cell + 1, 1);
    }
    stoa_wire_put_word(writer, stream->readers.count);
    for (uint32_t at = 0; at < world->schedule.systems.count; at++) {
        const stoa_system_info *system = world->schedule.systems.items[at];
        const stoa_stream_reader *reader = reader_of(system, component);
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

void stoa_backlogs_write(const stoa_world *world, stoa_wire_writer *writer,
                         const stoa_component_set *known) {
    const stoa_schedule *schedule = &world->schedule;
    stoa_wire_put(writer, &schedule->clock.accumulator, sizeof schedule->clock.accumulator);
    for (stoa_component component = 0; component < world->tracker.watches.count; component++) {
        if (has_backlog(&world->tracker.watches.items[component].stream)) {
            stoa_component_set_add(&writer->met, component);
        }
    }
    stoa_directory_write(writer, known);
    // Both lists end in a zero word, and have a one before each entry.
    for (uint32_t at = 0; at < schedule->systems.count; at++) {
        if (is_waiting(schedule->systems.items[at])) {
            stoa_wire_put_word(writer, 1);
            stoa_wire_put_text(writer, schedule->systems.items[at]->name);
        }
    }
    stoa_wire_put_word(writer, 0);
    for (stoa_component component = 0; component < world->tracker.watches.count; component++) {
        if (has_backlog(&world->tracker.watches.items[component].stream)) {
            stoa_wire_put_word(writer, 1);
            put_stream(world, writer, component);
        }
    }
    stoa_wire_put_word(writer, 0);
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

static void get_stream(stoa_world *world, stoa_wire_reader *reader, stoa_backlogs *backlogs) {
    stoa_component component = stoa_wire_get_component(reader);
    if (reader->status != STOA_OK ||
        !stoa_wire_try(reader, STOA_EXTEND(&world->context, backlogs->streams, component + 1))) {
        return;
    }
    stoa_stream *stream = &backlogs->streams.items[component];
    if (!stoa_wire_expect(reader, !stream->layout)) {
        return;
    }
    stoa_stream_set_layout(stream, stoa_component_of(&world->schema, component)->layout);
    get_writes(reader, stream, &backlogs->revision);
    for (uint32_t left = stoa_wire_get_count(reader, 3 * sizeof(uint32_t)); left > 0; left--) {
        stoa_backlog_position position = {.reader =
                                              reader_of(get_system(world, reader), component)};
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
        get_stream(world, reader, backlogs);
    }
}

static void install_streams(stoa_world *world, stoa_backlogs *backlogs) {
    stoa_watch *watches = world->tracker.watches.items;
    for (stoa_component component = 0; component < world->tracker.watches.count; component++) {
        stoa_stream *stream = &watches[component].stream;
        stoa_stream_clear(&world->store, stream);
        stoa_stream *read =
            component < backlogs->streams.count ? &backlogs->streams.items[component] : NULL;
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
    for (uint32_t at = 0; at < backlogs->positions.count; at++) {
        stoa_backlog_position position = backlogs->positions.items[at];
        position.reader->position =
            watches[position.reader->component].stream.end - position.unread;
        position.reader->lost = position.lost;
    }
    for (stoa_component component = 0; component < world->tracker.watches.count; component++) {
        stoa_stream_compact(&world->store, &watches[component].stream);
    }
}

void stoa_backlogs_install(stoa_world *world, stoa_backlogs *backlogs) {
    stoa_schedule *schedule = &world->schedule;
    schedule->clock.accumulator = backlogs->accumulator;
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
