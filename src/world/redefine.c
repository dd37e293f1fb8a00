// Gives a component another type. The tables and lists that hold its values are made again beside
// the old ones and then swapped in, so a failure changes nothing.
#include "stoa/redefine.h"

#include "query/cells.h"
#include "schema/type.h"
#include "schema/value.h"
#include "world/links.h"

enum {
    MOST_RUNS = 2 + STOA_STREAM_KIND_COUNT,
    LOGGED_HEAD = sizeof(stoa_row) + sizeof(stoa_cell)
};

// Packed values that follow one another: some events, or a backlog.
typedef struct run {
    stoa_bytes *bytes;
    uint32_t count;
    uint32_t start;
    uint32_t head; // the bytes before each value
    stoa_stream *stream;
    stoa_bytes next; // its room under the new type
} run;

typedef struct redefinition {
    stoa_world *world;
    stoa_component component;
    run runs[MOST_RUNS];
    uint32_t run_count;
    STOA_ARRAY(stoa_table *) tables; // the new ones, by id
    uint8_t *resource;
} redefinition;

static redefinition find_runs(stoa_world *world, stoa_component component) {
    redefinition work = {.world = world, .component = component};
    if (component < world->events.count) {
        stoa_event_queue *queue = &world->events.items[component];
        work.runs[0] = (run){.bytes = &queue->current.values, .count = queue->current.count};
        work.runs[1] = (run){.bytes = &queue->waiting.values, .count = queue->waiting.count};
        work.run_count = 2;
    }
    bool is_watched = component < world->tracker.watches.count;
    for (stoa_stream_kind kind = 0; is_watched && kind < STOA_STREAM_KIND_COUNT; kind++) {
        stoa_stream *stream = stoa_tracker_stream(&world->tracker, component, kind);
        work.runs[work.run_count++] = (run){.bytes = &stream->rows,
                                            .count = (uint32_t)(stream->end - stream->first),
                                            .start = stream->head,
                                            .head = kind == STOA_STREAM_WRITES ? LOGGED_HEAD : 0,
                                            .stream = stream};
    }
    return work;
}

static uint32_t stride_of(const run *values, uint32_t size) {
    return values->head > 0 ? values->head + stoa_round_up(size, 8) : size;
}

static uint8_t *entry_at(const run *values, uint32_t at, uint32_t size) {
    return values->bytes->items + values->start + (size_t)at * stride_of(values, size);
}

// The table with an id, if it holds the component.
static stoa_table *holder_at(const redefinition *work, uint32_t id) {
    stoa_table *table = work->world->store.tables.items[id];
    return table && stoa_table_holds(table, work->component) ? table : NULL;
}

stoa_status stoa_copy_values(stoa_world *world, stoa_component component, void *values,
                             uint32_t *count) {
    STOA_TRY(stoa_components_check(&world->schema, component));
    STOA_TRY(stoa_check_between_steps(world, "redefine"));
    const stoa_store *store = &world->store;
    const redefinition work = find_runs(world, component);
    uint32_t size = stoa_component_of(&world->schema, component)->layout->size;
    uint8_t *first = size > 0 ? values : NULL;
    size_t total = 0;
    for (uint32_t id = 1; id < store->tables.count; id++) {
        const stoa_table *table = holder_at(&work, id);
        for (uint32_t row = 0; table && row < table->count; row++, total++) {
            if (first) {
                stoa_rows_read(store, table, stoa_holding_in(table, component), row,
                               first + total * size);
            }
        }
    }
    for (const run *each = work.runs; each < work.runs + work.run_count; each++) {
        for (uint32_t at = 0; first && at < each->count; at++) {
            memcpy(first + (total + at) * size, entry_at(each, at, size) + each->head, size);
        }
        total += each->count;
    }
    const uint8_t *resource = stoa_resource_of(store, component);
    if (first && resource) {
        memcpy(first + total * size, resource, size);
    }
    *count = (uint32_t)total + (resource != NULL);
    return STOA_OK;
}

static stoa_status check_fits_table(const redefinition *work, const stoa_table *table) {
    stoa_store *store = &work->world->store;
    stoa_status status = stoa_components_check_small(store->schema, work->component);
    if (status != STOA_OK && table->count == 0) {
        stoa_record_failure(store->context, status,
                            "%s If no entity holds it any more, call trim() first.",
                            store->context->error.message);
        store->context->error.component = work->component;
    }
    return status;
}

// Makes all the room, while the schema has the new type.
static stoa_status prepare(redefinition *work) {
    stoa_store *store = &work->world->store;
    uint32_t size = stoa_component_of(store->schema, work->component)->layout->size;
    STOA_TRY(STOA_EXTEND(store->context, work->tables, store->tables.count));
    for (uint32_t id = 1; id < store->tables.count; id++) {
        const stoa_table *table = holder_at(work, id);
        if (table) {
            STOA_TRY(check_fits_table(work, table));
            work->tables.items[id] = stoa_tables_make(store, table, NULL, 0);
            STOA_TRY(work->tables.items[id] ? STOA_OK : STOA_ERROR_LIMIT);
            STOA_TRY(stoa_table_add_columns(store, work->tables.items[id], work->component,
                                            table->capacity));
        }
    }
    for (run *each = work->runs; each < work->runs + work->run_count; each++) {
        if (each->count > 0 || (each->stream && each->stream->readers.count > 0)) {
            STOA_TRY(stoa_components_check_small(store->schema, work->component));
        }
        STOA_TRY(
            STOA_EXTEND(store->context, each->next, (uint64_t)each->count * stride_of(each, size)));
    }
    if (stoa_resource_of(store, work->component)) {
        work->resource = stoa_allocate(store->context, size);
        STOA_TRY(work->resource ? STOA_OK : STOA_ERROR_LIMIT);
    }
    return STOA_OK;
}

// Stops what was made for the old type, while the schema still has that.
static void outdate(stoa_world *world, stoa_component component) {
    for (stoa_owned *owned = world->owned; owned; owned = owned->next) {
        for (uint32_t at = 0; at < owned->components.count; at++) {
            if (owned->components.items[at] == component) {
                owned->redefined = stoa_component_name(world, component);
            }
        }
    }
    for (uint32_t at = 0; at < world->readers.count; at++) {
        stoa_reader *reader = world->readers.items[at];
        for (uint32_t index = 0; !reader->redefined && index < reader->view->terms.count; index++) {
            stoa_term term = reader->view->terms.items[index];
            if (stoa_term_is_data(term) && term.component == component) {
                stoa_reader_close(&world->store, &world->tracker, reader);
                reader->redefined = stoa_component_name(world, component);
            }
        }
    }
}

// Each of these takes its values from `values`, and returns where the rest begin.

static const uint8_t *swap_tables(redefinition *work, const uint8_t *values) {
    stoa_store *store = &work->world->store;
    const stoa_views *views = &work->world->views;
    for (uint32_t at = 0; at < views->all.count; at++) {
        stoa_view *view = views->all.items[at];
        for (uint32_t index = 0; index < view->tables.count; index++) {
            stoa_table *next = work->tables.items[view->tables.items[index]->id];
            view->tables.items[index] = next ? next : view->tables.items[index];
        }
        stoa_view_list_data(store, view);
    }
    stoa_stamp stamp = stoa_next_stamp(store);
    for (uint32_t id = 1; id < store->tables.count; id++) {
        stoa_table *table = work->tables.items[id];
        if (table) {
            stoa_table_take_over(store, table, store->tables.items[id], work->component);
            work->tables.items[id] = store->tables.items[id];
            store->tables.items[id] = table;
            stoa_holding *holding = stoa_holding_in(table, work->component);
            stoa_tracker_stamp_holding(holding, stamp);
            for (uint32_t row = 0; row < table->count; row++, values += holding->layout->size) {
                stoa_rows_write(store, table, holding, row, 1, values, true);
            }
        }
        if (store->tables.items[id]) {
            memset(store->tables.items[id]->edges, 0, sizeof table->edges);
        }
    }
    return values;
}

static const uint8_t *swap_run(stoa_schema *schema, run *each, const stoa_type_info *from,
                               const stoa_type_info *to, const uint8_t *values) {
    uint32_t stride = stride_of(each, to->size);
    stoa_values_retain(schema, to, values, each->count);
    for (uint32_t at = 0; from->has_refs && at < each->count; at++) {
        stoa_values_release(schema, from, entry_at(each, at, from->size) + each->head, 1);
    }
    for (uint32_t at = 0; stride > 0 && at < each->count; at++, values += to->size) {
        uint8_t *entry = each->next.items + (size_t)at * stride;
        memcpy(entry + each->head, values, to->size);
        if (each->head > 0) {
            stoa_row *row = memcpy(entry, entry_at(each, at, from->size), LOGGED_HEAD);
            row->size = stride;
            ((stoa_cell *)(row + 1))->size = stoa_cell_bytes(to);
        }
    }
    stoa_bytes old = *each->bytes;
    *each->bytes = each->next;
    each->next = old;
    if (each->stream) {
        each->stream->head = 0;
        stoa_stream_set_layout(each->stream, each->stream->kind, to);
    }
    return values;
}

static void commit(redefinition *work, stoa_component_info *info, const uint8_t *values) {
    stoa_world *world = work->world;
    const stoa_type_info *from = stoa_component_of(&world->schema, work->component)->layout;
    const stoa_type_info *to = info->layout;
    outdate(world, work->component);
    stoa_resources_install(&world->store, work->component, NULL);
    stoa_components_exchange(&world->schema, work->component, info);
    values = swap_tables(work, values);
    for (uint32_t at = 0; at < work->run_count; at++) {
        values = swap_run(&world->schema, &work->runs[at], from, to, values);
    }
    if (work->resource) {
        stoa_values_retain(&world->schema, to, values, 1);
        stoa_resources_install(&world->store, work->component,
                               memcpy(work->resource, values, to->size));
        work->resource = NULL;
    }
    // Audiences know the size of an exit's values.
    world->notices.version++;
    world->store.link_index.is_stale |= info->is_relation;
}

static stoa_status check(stoa_world *world, stoa_component component, stoa_type type,
                         const uint8_t *values, uint32_t count) {
    uint32_t held;
    STOA_TRY(stoa_copy_values(world, component, NULL, &held));
    STOA_TRY(stoa_types_check(&world->schema, type));
    const stoa_component_info *info = stoa_component_of(&world->schema, component);
    bool is_busy = world->notices.queue.count > 0;
    for (const stoa_owned *owned = world->owned; owned; owned = owned->next) {
        is_busy |= owned->holds_values;
    }
    if (is_busy) {
        return STOA_FAIL(&world->context, STOA_ERROR_STATE,
                         "redefine is not allowed while listeners run or a template is in use. "
                         "Call it afterwards.");
    }
    if (component < STOA_BUILT_IN_COUNT) {
        return STOA_FAIL(&world->context, STOA_ERROR_SHAPE,
                         "\"%s\" is built in, so it cannot be redefined.", info->name);
    }
    STOA_TRY(info->is_relation ? stoa_components_check_link(&world->schema, info->name, type)
                               : STOA_OK);
    const stoa_type_info *layout = stoa_type_of(&world->schema, type);
    bool fit = count == held;
    for (size_t at = 0; fit && layout->has_refs && at < count; at++) {
        fit = stoa_value_refs_fit(&world->schema, layout, values + at * layout->size);
    }
    return fit ? STOA_OK
               : STOA_FAIL(&world->context, STOA_ERROR_SHAPE,
                           "Those are not %u values of the new type.", held);
}

stoa_status stoa_redefine(stoa_world *world, stoa_component component, stoa_type type,
                          const stoa_component_options *options, stoa_link_rule rule,
                          const void *values, uint32_t count) {
    STOA_TRY(check(world, component, type, values, count));
    stoa_schema *schema = &world->schema;
    // No table may wait to be listed, as that chain would keep the old ones.
    stoa_world_refresh(world);
    stoa_component_info info;
    STOA_TRY(stoa_components_revise(schema, component, type, options, &info));
    info.despawns_sources = info.is_relation && rule == STOA_DESPAWN_SOURCE;
    redefinition work = find_runs(world, component);
    stoa_components_exchange(schema, component, &info);
    stoa_status status = prepare(&work);
    stoa_components_exchange(schema, component, &info);
    if (status == STOA_OK) {
        schema->has_dooming_relations |= info.despawns_sources;
        // A tag's values take no bytes, but still need an address.
        commit(&work, &info, values ? values : (const void *)&work);
    }
    // What is left is the old after a success, and else the new.
    for (uint32_t id = 0; id < work.tables.count; id++) {
        stoa_table_free(&world->store, work.tables.items[id]);
    }
    for (uint32_t at = 0; at < work.run_count; at++) {
        STOA_FREE(&world->context, work.runs[at].next);
    }
    STOA_FREE(&world->context, work.tables);
    stoa_component_info_free(schema, &info);
    stoa_links_settle(world);
    stoa_world_audit(world);
    return status;
}
