// Checks the links that a change brings, and joins them to those that are held.
#include "world/links.h"

#include "world/move.h"
#include "world/plain.h"
#include "world/queue.h"

bool stoa_links_concern(const stoa_world *world, const stoa_command *command) {
    STOA_EACH_PART (part, command) {
        if (part->head.has_refs &&
            stoa_component_of(&world->schema, part->head.component)->is_relation) {
            return true;
        }
    }
    return command->operation == STOA_OPERATION_DESPAWN;
}

static bool is_yet_to_be_issued(const stoa_store *store, stoa_entity entity) {
    uint64_t bits;
    if (stoa_slot_of(entity) >= store->records.count) {
        return entity == (store->handle_base | stoa_slot_of(entity));
    }
    return stoa_slot_of(entity) != 0 && stoa_record_read(store, entity, &bits) &&
           (bits & ~STOA_GENERATION_MASK) == 0;
}

stoa_status stoa_links_check(stoa_world *world, stoa_component component, const void *value,
                             bool foresees) {
    const stoa_component_info *info = stoa_component_of(&world->schema, component);
    if (!info->is_relation) {
        return STOA_OK;
    }
    if (!value) {
        return STOA_FAIL(&world->context, STOA_ERROR_SHAPE,
                         "The relation \"%s\" needs a target. Write %s(target).", info->name,
                         info->short_name);
    }
    stoa_links links = stoa_links_in(&world->schema, component, value);
    for (uint32_t at = 0; at < links.count; at++) {
        stoa_entity target = stoa_target_at(links, at);
        if (!stoa_alive(world, target) &&
            !(foresees && is_yet_to_be_issued(&world->store, target))) {
            stoa_world_refuse_entity(world, target);
            world->context.error.component = component;
            return STOA_ERROR_DEAD_ENTITY;
        }
    }
    return STOA_OK;
}

stoa_status stoa_links_check_patch(stoa_world *world, stoa_component component) {
    const stoa_component_info *info = stoa_component_of(&world->schema, component);
    if (info->is_relation && info->layout->kind == STOA_KIND_LIST) {
        return STOA_FAIL(&world->context, STOA_ERROR_SHAPE,
                         "\"%s\" has many links, so a patch cannot say which. Change one with "
                         "add(entity, %s(target, value)).",
                         info->name, info->short_name);
    }
    return STOA_OK;
}

static bool is_list_of_links(const stoa_world *world, const stoa_command_part *part) {
    const stoa_component_info *info = stoa_component_of(&world->schema, part->head.component);
    return part->head.mode == STOA_PART_VALUE && info->is_relation &&
           info->layout->kind == STOA_KIND_LIST;
}

static stoa_links links_of(const stoa_world *world, const stoa_command_part *part) {
    return stoa_links_in(&world->schema, part->head.component, stoa_part_value(part));
}

stoa_status stoa_links_check_parts(stoa_world *world, stoa_command *command) {
    bool is_set = command->operation >= STOA_OPERATION_SET;
    STOA_EACH_PART (part, command) {
        if (stoa_part_gives(part)) {
            const void *value = part->head.mode == STOA_PART_VALUE ? stoa_part_value(part) : NULL;
            STOA_TRY(stoa_links_check(world, part->head.component, value,
                                      is_set && world->has_foreseen));
        }
        if (is_list_of_links(world, part) && links_of(world, part).count == 0) {
            part->head.mode = is_set ? STOA_PART_REMOVE : STOA_PART_VOID;
        }
    }
    return STOA_OK;
}

stoa_status stoa_links_merge(stoa_world *world, stoa_command *command) {
    bool is_edit = command->operation >= STOA_OPERATION_EDIT;
    STOA_EACH_PART (part, command) {
        if (!is_list_of_links(world, part)) {
            continue;
        }
        stoa_component relation = part->head.component;
        const void *held =
            is_edit ? stoa_links_to_be(world, stoa_slot_of(command->entity), relation) : NULL;
        if (held || links_of(world, part).count > 1) {
            stoa_links first =
                held ? stoa_links_in(&world->schema, relation, held) : (stoa_links){0};
            stoa_ref list;
            STOA_TRY(stoa_links_join(world, relation, first, links_of(world, part), &list));
            STOA_TRY(stoa_heap_defer_release(&world->schema, list));
            memcpy(stoa_part_value(part), &list, sizeof list);
        }
    }
    return STOA_OK;
}

// One more link costs a source the same however many it has. The index knows no queued list, so
// such a one is searched.
static stoa_status add_to_held(stoa_world *world, uint32_t source, stoa_component relation,
                               const void *link) {
    stoa_store *store = &world->store;
    stoa_links held =
        stoa_links_in(&world->schema, relation, stoa_links_to_be(world, source, relation));
    uint32_t target = stoa_slot_of(stoa_handle_at(link, 0, 0));
    if (stoa_queue_find(world, source, relation)) {
        return stoa_links_splice(world, source, relation, stoa_links_find(held, target), link);
    }
    uint32_t position = stoa_link_index_find(store, source, relation, held, target);
    STOA_TRY(stoa_links_splice(world, source, relation, position, link));
    if (position == held.count) {
        stoa_link_index_add(store, stoa_handle_of(store, source), relation, target, position);
    }
    return STOA_OK;
}

static bool add_first_plainly(stoa_world *world, stoa_entity source, stoa_component relation,
                              const void *link) {
    const stoa_component_info *info = stoa_component_of(&world->schema, relation);
    stoa_part_head head = {.word = stoa_part_head_of(world, relation, STOA_PART_VALUE)};
    head.has_refs = false;
    if (info->layout->kind != STOA_KIND_LIST) {
        return stoa_plain_edit(world, source, head, link);
    }
    // The plain queue would not keep the list.
    stoa_ref list = 0;
    bool is_done =
        world->holds == 0 &&
        stoa_heap_make(&world->schema, info->type, link,
                       stoa_link_type_of(&world->schema, info->layout)->size, &list) == STOA_OK &&
        stoa_apply_plain_edit(world, source, head, (const uint8_t *)&list);
    stoa_heap_release(&world->schema, list);
    return is_done;
}

bool stoa_plain_link(stoa_world *world, stoa_entity source, stoa_component relation,
                     const void *link) {
    stoa_store *store = &world->store;
    const stoa_type_info *layout = stoa_component_of(&world->schema, relation)->layout;
    uint64_t bits;
    if (!stoa_record_read_settled(store, source, &bits) ||
        !stoa_record_alive(stoa_record_of(store, stoa_handle_at(link, 0, 0))) ||
        stoa_link_type_of(&world->schema, layout)->has_refs) {
        return false;
    }
    const stoa_table *table = stoa_table_of_bits(store, bits);
    stoa_holding *holding = stoa_holding_of(table, relation);
    if (!holding) {
        return add_first_plainly(world, source, relation, link);
    }
    if (holding->tracking == STOA_TRACK_STREAM ||
        !stoa_schedule_allows(&world->schedule, relation, STOA_ACCESS_WRITE)) {
        return false;
    }
    if (layout->kind == STOA_KIND_LIST) {
        return add_to_held(world, stoa_slot_of(source), relation, link) == STOA_OK;
    }
    uint32_t row = (uint32_t)bits & STOA_SLOT_MASK;
    stoa_link_index_drop_rows(store, holding, row, 1);
    store->link_index.is_told = true;
    stoa_move_write(world, table, holding, row, link);
    store->link_index.is_told = false;
    stoa_link_index_add(store, source, relation, stoa_slot_of(stoa_handle_at(link, 0, 0)), 0);
    return true;
}

// Makes a list of the links in a part and in those before it, which it has overruled.
static stoa_status gather_links(stoa_world *world, const stoa_command *command,
                                const stoa_command_part *last, stoa_ref *list) {
    stoa_component relation = last->head.component;
    const stoa_type_info *layout = stoa_component_of(&world->schema, relation)->layout;
    uint32_t stride = stoa_link_type_of(&world->schema, layout)->size;
    *list = 0;
    STOA_EACH_PART (part, command) {
        if (part->head.component == relation && part->head.blocks > 0) {
            STOA_TRY(stoa_links_join(world, relation, stoa_links_in(&world->schema, relation, list),
                                     (stoa_links){stoa_part_value(part), 1, stride}, list));
            STOA_TRY(stoa_heap_defer_release(&world->schema, *list));
        }
    }
    return STOA_OK;
}

stoa_status stoa_links_adapt(stoa_world *world, stoa_command *command) {
    STOA_EACH_PART (part, command) {
        if (part->head.blocks > 0 &&
            stoa_component_of(&world->schema, part->head.component)->is_relation) {
            stoa_entity *target = (void *)stoa_part_value(part);
            *target = stoa_alive(world, *target) ? *target : STOA_NONE;
            if (is_list_of_links(world, part)) {
                stoa_ref list;
                STOA_TRY(gather_links(world, command, part, &list));
                memcpy(stoa_part_value(part), &list, sizeof list);
            } else if (*target == STOA_NONE) {
                part->head.mode = STOA_PART_VOID;
            }
        }
    }
    return STOA_OK;
}

stoa_status stoa_links_admit(stoa_world *world, stoa_command *command) {
    if (command->operation == STOA_OPERATION_DESPAWN) {
        return stoa_links_prepare_despawn(world, 1);
    }
    bool is_edit = command->operation >= STOA_OPERATION_EDIT;
    if (is_edit && !stoa_alive(world, command->entity)) {
        return STOA_OK;
    }
    STOA_TRY(stoa_links_check_parts(world, command));
    stoa_command_part *part = (stoa_command_part *)stoa_only_part(command);
    uint32_t source = stoa_slot_of(command->entity);
    if (is_edit && part && is_list_of_links(world, part) && links_of(world, part).count == 1 &&
        stoa_links_to_be(world, source, part->head.component)) {
        // What is left of the command must not fail once the link is made.
        STOA_TRY(world->holds > 0 ? stoa_queue_reserve(world, command->size) : STOA_OK);
        STOA_TRY(add_to_held(world, source, part->head.component, links_of(world, part).items));
        part->head.mode = STOA_PART_VOID;
        return STOA_OK;
    }
    return stoa_links_merge(world, command);
}
