// Sets the inputs through which the code finds other entities and resources.
#include "kernel/run/sources.h"

#include "storage/resources.h"

stoa_status stoa_sources_settle(stoa_world *world, stoa_sources *sources,
                                const stoa_program *program) {
    STOA_TRY(STOA_EXTEND(&world->context, sources->inputs,
                         sources->are_needed ? STOA_INPUT_SOURCES + sources->all.count : 0));
    for (uint32_t at = 0; at < sources->all.count; at++) {
        stoa_kernel_source *source = &sources->all.items[at];
        for (uint32_t index = 0; index < program->fields.count; index++) {
            const stoa_kernel_field *field = &program->fields.items[index];
            source->is_frozen |= source->uses & STOA_SOURCE_READ && field->assigned &&
                                 field->layout.component == source->layout.component &&
                                 field->layout.leaf == source->layout.leaf;
        }
        if (program->is_serial && source->layout.leaf != STOA_RESOURCE_LEAF &&
            source->uses & STOA_SOURCE_WRITTEN_ELSEWHERE) {
            const stoa_term holders[] = {{STOA_TERM_WRITE, source->layout.component},
                                         {.kind = STOA_TERM_INCLUDE_DISABLED}};
            STOA_TRY(stoa_view_of(world, holders, 2, &source->walked));
        }
    }
    return STOA_OK;
}

static stoa_status check(stoa_world *world, const stoa_kernel_source *source) {
    stoa_access access = source->uses & STOA_SOURCE_WRITTEN ? STOA_ACCESS_WRITE : STOA_ACCESS_READ;
    void *block;
    return source->layout.leaf == STOA_RESOURCE_LEAF
               ? stoa_require_resource(world, source->layout.component, access, &block)
               : stoa_world_allow(world, source->layout.component, access);
}

static void list_columns(const stoa_store *store, const stoa_kernel_source *source,
                         uintptr_t *columns) {
    for (uint32_t id = 0; id < store->tables.count; id++) {
        const stoa_table *table = store->tables.items[id];
        const stoa_holding *holding =
            table ? stoa_holding_of(table, source->layout.component) : NULL;
        bool has_cells = holding && holding->column_count > 0;
        columns[id] =
            has_cells ? (uintptr_t)holding->columns[source->layout.leaf].data : (uintptr_t)holding;
    }
}

// Points the tables that the run stores to at copies, and gives the room that is left for more.
static uint8_t *freeze(const stoa_view *view, const stoa_kernel_source *source, uintptr_t *columns,
                       uint8_t *room) {
    for (uint32_t at = 0; at < view->tables.count; at++) {
        const stoa_table *table = view->tables.items[at];
        const stoa_holding *holding = stoa_holding_of(table, source->layout.component);
        if (holding && table->count > 0) {
            const stoa_column *column = &holding->columns[source->layout.leaf];
            size_t size = (size_t)table->count * column->size;
            columns[table->id] = (uintptr_t)memcpy(room, column->data, size);
            room += size;
        }
    }
    return room;
}

// About the nanoseconds that one field of a member takes to copy.
#define GATHER_TIME 3.0F

typedef struct gather_job {
    stoa_job job;
    const stoa_sources *sources;
    uint32_t ids;
} gather_job;

// Copies a part of each field that is read of neighbours.
static void gather(stoa_job *job, uint32_t task, uint32_t thread) {
    (void)thread;
    const gather_job *work = (const gather_job *)job;
    const stoa_sources *sources = work->sources;
    for (uint32_t at = 0; at < sources->all.count; at++) {
        const stoa_kernel_source *source = &sources->all.items[at];
        if (!source->index || source->layout.component == STOA_HANDLE_COLUMN) {
            continue;
        }
        uint64_t count = source->index->count;
        uint32_t first = (uint32_t)(count * task / job->tasks);
        uint32_t end = (uint32_t)(count * (task + 1) / job->tasks);
        // NOLINTNEXTLINE(performance-no-int-to-ptr)
        uint8_t *copy = (uint8_t *)sources->inputs.items[STOA_INPUT_SOURCES + at];
        stoa_gather_cells(source->index->origins + first, end - first,
                          sources->columns.items + (size_t)at * work->ids, &source->layout,
                          copy + (size_t)first * source->layout.size, source->layout.size);
    }
}

stoa_status stoa_sources_prepare(stoa_world *world, stoa_sources *sources, const stoa_view *view) {
    const stoa_store *store = &world->store;
    uint64_t copied_bytes = 0;
    for (uint32_t at = 0; at < sources->all.count; at++) {
        const stoa_kernel_source *source = &sources->all.items[at];
        if (source->layout.component == STOA_HANDLE_COLUMN) {
            continue;
        }
        STOA_TRY(check(world, source));
        // The code loads a whole word for a narrower number too.
        copied_bytes +=
            source->index ? (uint64_t)source->index->count * source->layout.size + 4 : 0;
        if (source->is_frozen && !source->index) {
            const stoa_component_info *info =
                stoa_component_of(&world->schema, source->layout.component);
            copied_bytes +=
                (uint64_t)stoa_view_size(view) * info->leaves.items[source->layout.leaf].size;
        }
    }
    // Id 0, of no table, is there even in a store that has none.
    uint32_t ids = store->tables.count + 1;
    STOA_TRY(STOA_RESERVE(&world->context, sources->copies, copied_bytes));
    STOA_TRY(STOA_EXTEND(&world->context, sources->columns, (uint64_t)sources->all.count * ids));
    uintptr_t *inputs = sources->inputs.items;
    inputs[STOA_INPUT_SLOT_COUNT] = store->records.count;
    inputs[STOA_INPUT_LINK_COUNT] = store->links.count;
    inputs[STOA_INPUT_HANDLE_BASE] = (uintptr_t)(store->handle_base >> 32);
    inputs[STOA_INPUT_RECORDS] = (uintptr_t)store->records.items;
    inputs[STOA_INPUT_LINKS] = (uintptr_t)store->links.items;
    inputs[STOA_INPUT_HEAP] = (uintptr_t)world->schema.heap.slots.items;
    uint8_t *room = sources->copies.items;
    float time = 0;
    for (uint32_t at = 0; at < sources->all.count; at++) {
        const stoa_kernel_source *source = &sources->all.items[at];
        uintptr_t *columns = sources->columns.items + (size_t)at * ids;
        if (source->layout.leaf == STOA_RESOURCE_LEAF) {
            inputs[STOA_INPUT_SOURCES + at] =
                (uintptr_t)stoa_resource_of(store, source->layout.component);
            continue;
        }
        const stoa_spatial *index = source->index;
        if (source->layout.component == STOA_HANDLE_COLUMN) {
            inputs[STOA_INPUT_SOURCES + at] = (uintptr_t)index->entities;
            continue;
        }
        inputs[STOA_INPUT_SOURCES + at] = index ? (uintptr_t)room : (uintptr_t)columns;
        list_columns(store, source, columns);
        if (index) {
            time += GATHER_TIME * (float)index->count;
            room += (size_t)index->count * source->layout.size;
        }
        room = source->is_frozen && !index ? freeze(view, source, columns, room) : room;
    }
    if (time == 0) {
        return STOA_OK;
    }
    uint32_t tasks = stoa_threads_want(&world->threads, time)
                         ? stoa_threads_task_count(&world->threads, time)
                         : 1;
    gather_job work = {{gather, tasks, NULL, time}, sources, ids};
    return stoa_threads_run(&world->context, &world->threads, &work.job);
}

stoa_status stoa_sources_begin_walks(stoa_world *world, const stoa_sources *sources) {
    for (uint32_t at = 0; at < sources->all.count; at++) {
        stoa_view *view = sources->all.items[at].walked;
        stoa_status status = view ? stoa_walk_begin(world, view) : STOA_OK;
        if (status != STOA_OK) {
            stoa_sources_end_walks(world, sources, at);
            return status;
        }
    }
    return STOA_OK;
}

void stoa_sources_end_walks(stoa_world *world, const stoa_sources *sources, uint32_t count) {
    for (uint32_t at = 0; at < count; at++) {
        if (sources->all.items[at].walked) {
            // The run's own walk is still under way, so nothing is applied, and nothing can fail.
            (void)stoa_walk_end(world, sources->all.items[at].walked);
        }
    }
}

void stoa_sources_free(stoa_context *context, stoa_sources *sources) {
    STOA_FREE(context, sources->all);
    STOA_FREE(context, sources->inputs);
    STOA_FREE(context, sources->columns);
    STOA_FREE(context, sources->copies);
}
