// Spawns a template. Its values are first staged past the end of the tables, or during a walk in a
// stream, where rewriting their handles can still fail unseen.
#include "document/spawn/template.h"

#include "document/spawn/links.h"
#include "storage/hierarchy.h"
#include "storage/rows.h"
#include "world/transaction.h"

typedef struct spawn {
    stoa_world *world;
    stoa_template *source;
    stoa_entity *handles; // by number, less one
    uint32_t parent;      // a slot, or 0
    const double *offset; // NULL for none
} spawn;

static stoa_entity resolve(const void *mapping, stoa_entity entity) {
    const spawn *work = mapping;
    uint32_t number = stoa_template_number(entity);
    if (number > work->source->entries.count) {
        return STOA_NONE;
    }
    return number != 0 ? work->handles[number - 1] : entity;
}

// How many of a component's first leaves the offset moves.
static uint32_t moved_axes(const spawn *work, const stoa_template_entry *entry,
                           stoa_component component) {
    if (!work->offset || entry->is_child) {
        return 0;
    }
    if (component == STOA_TRANSFORM) {
        return 3;
    }
    return component == STOA_TRANSFORM2 ? 2 : 0;
}

static void shift(uint8_t *coordinate, double distance) {
    float position;
    memcpy(&position, coordinate, sizeof position);
    position = (float)(position + distance);
    memcpy(coordinate, &position, sizeof position);
}

stoa_status stoa_template_promise(stoa_world *world, stoa_room *room, stoa_template *source,
                                  uint32_t writes) {
    for (uint32_t at = 0; at < source->groups.count; at++) {
        stoa_template_group *group = &source->groups.items[at];
        STOA_TRY(stoa_insert_promise(world, room, group->rows, writes, &group->target));
    }
    return STOA_OK;
}

// The staged rows own their refs, even on failure.
static stoa_status stage_group(const spawn *work, const stoa_template_group *group) {
    stoa_table *to = group->target;
    uint32_t count = group->rows->count;
    stoa_insert_columns(work->world, to, group->rows);
    stoa_entity *handles = stoa_table_entities(to) + to->count;
    for (uint32_t row = 0; row < count; row++) {
        handles[row] = resolve(work, handles[row]);
    }
    for (uint32_t at = 0; at < to->column_count; at++) {
        const stoa_column *column = &to->columns[at];
        for (uint32_t row = 0; column->type->has_entities && row < count; row++) {
            STOA_TRY(stoa_value_remap(&work->world->schema, column->type,
                                      stoa_cell_of(column, to->count + row), resolve, work));
        }
    }
    return STOA_OK;
}

static void shift_staged_roots(const spawn *work) {
    for (uint32_t at = 0; at < work->source->entries.count; at++) {
        const stoa_template_entry *entry = &work->source->entries.items[at];
        const stoa_table *to = work->source->groups.items[entry->group].target;
        for (stoa_component moved = STOA_TRANSFORM; moved <= STOA_TRANSFORM2; moved++) {
            const stoa_holding *holding = stoa_holding_of(to, moved);
            for (uint32_t axis = 0; holding && axis < moved_axes(work, entry, moved); axis++) {
                shift(stoa_cell_of(&holding->columns[axis], to->count + entry->row),
                      work->offset[axis]);
            }
        }
    }
}

static stoa_status spawn_now(const spawn *work) {
    stoa_store *store = &work->world->store;
    const stoa_template_group *groups = work->source->groups.items;
    stoa_room room = {0};
    stoa_status status =
        stoa_template_promise(work->world, &room, work->source, work->source->entries.count);
    status = stoa_room_make(work->world, &room, status);
    uint32_t staged = 0;
    for (; staged < work->source->groups.count && status == STOA_OK; staged++) {
        status = stage_group(work, &groups[staged]);
    }
    if (status != STOA_OK) {
        for (uint32_t at = 0; at < staged; at++) {
            const stoa_table *to = groups[at].target;
            stoa_rows_release(store, to, to->count, groups[at].rows->count);
        }
        return status;
    }
    if (work->offset) {
        shift_staged_roots(work);
    }
    stoa_slots_take(store, work->source->entries.count);
    for (uint32_t at = 0; at < staged; at++) {
        stoa_insert_admit(work->world, groups[at].target, groups[at].rows->count);
    }
    return STOA_OK;
}

static stoa_status stage_entry(const spawn *work, const stoa_template_entry *entry,
                               stoa_bytes *stream) {
    const stoa_table *rows = work->source->groups.items[entry->group].rows;
    stoa_remapping remapping = {resolve, work};
    stoa_command *command;
    STOA_TRY(stoa_stage_row(work->world, stream, rows, entry->row, remapping, &command));
    STOA_EACH_PART (part, command) {
        for (uint32_t axis = 0; axis < moved_axes(work, entry, part->head.component); axis++) {
            shift(stoa_part_value(part) + axis * sizeof(float), work->offset[axis]);
        }
    }
    return STOA_OK;
}

static stoa_status spawn_later(const spawn *work) {
    stoa_bytes *stream = &work->world->staging;
    stream->count = 0;
    stoa_status status = STOA_OK;
    for (uint32_t at = 0; at < work->source->entries.count && status == STOA_OK; at++) {
        status = stage_entry(work, &work->source->entries.items[at], stream);
    }
    if (stream->count == 0) {
        return status;
    }
    if (status == STOA_OK) {
        status = stoa_submit_trusted(work->world, stream->items, stream->count);
    }
    stoa_commands_release(work->world, stream->items, stream->count);
    return status;
}

static void attach_all(const spawn *work) {
    stoa_store *store = &work->world->store;
    for (uint32_t at = 0; at < work->source->links.count; at++) {
        stoa_template_link link = work->source->links.items[at];
        stoa_hierarchy_attach(store, stoa_slot_of(work->handles[link.child - 1]),
                              stoa_slot_of(work->handles[link.parent - 1]));
    }
    for (uint32_t at = 0; work->parent != 0 && at < work->source->entries.count; at++) {
        if (!work->source->entries.items[at].is_child) {
            stoa_hierarchy_attach(store, stoa_slot_of(work->handles[at]), work->parent);
        }
    }
}

static stoa_status place(spawn *work, const stoa_placement *placement) {
    const double *offset = placement->offset;
    work->offset = offset[0] != 0 || offset[1] != 0 || offset[2] != 0 ? offset : NULL;
    if (placement->parent != STOA_NONE) {
        stoa_record *record;
        STOA_TRY(stoa_world_find(work->world, placement->parent, &record));
        // As in stoa_set_parent(), a parent that was despawned in this walk takes no children.
        work->parent = stoa_record_alive(record) ? stoa_slot_of(placement->parent) : 0;
    }
    return STOA_OK;
}

static stoa_status check_access(const stoa_world *world, const stoa_template *source) {
    for (uint32_t at = 0; at < source->groups.count; at++) {
        const stoa_table *rows = source->groups.items[at].rows;
        for (uint32_t index = 0; index < rows->holding_count; index++) {
            STOA_TRY(stoa_schedule_allow(&world->schedule, rows->holdings[index].component,
                                         STOA_ACCESS_WRITE));
        }
    }
    return STOA_OK;
}

static stoa_status instantiate(stoa_world *world, stoa_template *source,
                               const stoa_placement *placement, stoa_list *entities) {
    uint32_t count = source->entries.count;
    spawn work = {.world = world, .source = source};
    STOA_TRY(placement ? place(&work, placement) : STOA_OK);
    STOA_TRY(check_access(world, source));
    STOA_TRY(stoa_slots_reserve(&world->store, count));
    if (source->links.count > 0 || work.parent != 0) {
        STOA_TRY(stoa_hierarchy_reserve(&world->store, count));
    }
    work.handles = stoa_world_list(world, count, sizeof *work.handles);
    if (!work.handles) {
        return STOA_ERROR_LIMIT;
    }
    stoa_slots_peek(&world->store, count, work.handles);
    STOA_TRY(world->holds == 0 ? spawn_now(&work) : spawn_later(&work));
    attach_all(&work);
    *entities = (stoa_list){work.handles, count};
    stoa_links_settle(world);
    stoa_world_audit(world);
    return STOA_OK;
}

stoa_status stoa_instantiate(stoa_world *world, stoa_template *source,
                             const stoa_placement *placement, stoa_list *entities) {
    *entities = (stoa_list){0};
    if (!stoa_has_relations(world) || !stoa_template_has_broken_links(world, source)) {
        return instantiate(world, source, placement, entities);
    }
    stoa_template *mended;
    stoa_status status = stoa_template_with_overrides(world, source, NULL, &mended);
    if (status == STOA_OK) {
        status = instantiate(world, mended, placement, entities);
    }
    stoa_template_destroy(world, mended);
    return status;
}

stoa_status stoa_template_spawn_tree(stoa_world *world, stoa_template *source, stoa_entity parent,
                                     stoa_entity *root) {
    stoa_list entities;
    STOA_TRY(stoa_instantiate(world, source, &(stoa_placement){.parent = parent}, &entities));
    memcpy(root, entities.items, sizeof *root);
    return STOA_OK;
}
