// Adds a save to a world: decodes all of it and makes all the room, and only then changes anything.
#include "document/decode/decoder.h"
#include "document/json/compact.h"
#include "document/spawn/links.h"
#include "storage/hierarchy.h"
#include "storage/keys.h"
#include "storage/resources.h"
#include "world/transaction.h"

typedef struct load {
    stoa_world *world;
    stoa_bytes compact;
    stoa_document save;
    stoa_decoder decoder;
    stoa_entity *handles; // by number, less one; the world's list
    uint32_t new_count;
    stoa_template *new_rows; // as mere columns: their rows and values hold the world's own handles
    stoa_bytes edits;        // commands for the entities whose keys are in the world already
    stoa_part_list parts;    // room for those of one edit
    stoa_resource_blocks resources; // prepared, and not yet installed
} load;

static uint32_t slot_of_key(const stoa_store *store, stoa_ref key) {
    return key != 0 ? stoa_slot_of_key(store, key) : 0;
}

// Settles every entity's handle, and issues none.
static stoa_status choose_handles(load *work) {
    stoa_store *store = &work->world->store;
    uint32_t count = work->save.entities.count;
    work->new_count = count;
    for (uint32_t at = 0; at < work->save.names.refs.count; at++) {
        work->new_count -= slot_of_key(store, work->save.names.refs.items[at]) != 0;
    }
    STOA_TRY(stoa_slots_reserve(store, work->new_count));
    work->handles = stoa_world_list(work->world, count, sizeof *work->handles);
    if (!work->handles) {
        return STOA_ERROR_LIMIT;
    }
    // The new handles start at the end of the list, so spreading them overwrites none too soon.
    stoa_entity *next = work->handles + (count - work->new_count);
    stoa_slots_peek(store, work->new_count, next);
    for (uint32_t at = 0; at < count; at++) {
        uint32_t slot = slot_of_key(store, work->save.entities.items[at].name);
        work->handles[at] = slot != 0 ? stoa_handle_of(store, slot) : *next++;
    }
    return STOA_OK;
}

static stoa_status sift_links(stoa_world *world, const stoa_command *edit) {
    STOA_EACH_PART (part, edit) {
        if (part->head.mode != STOA_PART_VALUE) {
            continue;
        }
        STOA_TRY(stoa_links_sift(world, part->head.component, stoa_part_value(part), false));
        if (stoa_links_none_kept(world, part->head.component, stoa_part_value(part), false)) {
            part->head.mode = STOA_PART_REMOVE;
        }
    }
    return STOA_OK;
}

// An entity that is here already keeps the components that no save holds: transient ones and host
// objects.
static stoa_status add_edit(load *work, stoa_entity entity, const stoa_table *table) {
    stoa_world *world = work->world;
    const stoa_part_list *given = &work->decoder.parts;
    STOA_TRY(STOA_RESERVE(&world->context, work->parts, table->holding_count + given->count + 1));
    stoa_part *parts = work->parts.items;
    uint32_t count = 0;
    for (; count < given->count; count++) {
        parts[count] = given->items[count];
    }
    uint32_t next = 0;
    for (uint32_t at = 0; at < table->holding_count; at++) {
        stoa_component component = table->holdings[at].component;
        const stoa_component_info *info = stoa_component_of(&world->schema, component);
        while (next < given->count && parts[next].component < component) {
            next++;
        }
        bool is_given = next < given->count && parts[next].component == component;
        if (!is_given && !info->transient && !info->layout->has_objects) {
            parts[count++] = (stoa_part){.component = component, .remove = true};
        }
    }
    uint32_t start = work->edits.count;
    STOA_TRY(stoa_commands_append(world, &work->edits, STOA_OPERATION_EDIT, entity, parts, count));
    for (uint32_t at = 0; at < given->count; at++) {
        stoa_part part = given->items[at];
        const stoa_type_info *layout = stoa_component_of(&world->schema, part.component)->layout;
        stoa_values_retain(&world->schema, layout, part.value, 1);
    }
    return sift_links(world, (stoa_command *)(void *)(work->edits.items + start));
}

static stoa_status decode_entity(load *work, uint32_t number) {
    stoa_world *world = work->world;
    stoa_decoder *decoder = &work->decoder;
    STOA_TRY(stoa_decode_components(decoder, stoa_document_visit(&work->save, number)->components));
    stoa_entity handle = work->handles[number - 1];
    const stoa_record *record = stoa_record_of(&world->store, handle);
    if (record) {
        return add_edit(work, handle, stoa_table_of(&world->store, record));
    }
    stoa_template *rows = work->new_rows;
    STOA_TRY(stoa_template_extend(world, rows, 1));
    uint32_t last = rows->entries.count;
    STOA_TRY(stoa_template_fill(world, rows, last, &decoder->parts));
    stoa_table_entities(stoa_template_rows(rows, last))[rows->entries.items[last - 1].row] = handle;
    return STOA_OK;
}

static stoa_status decode(load *work, const stoa_source *text) {
    stoa_document *save = &work->save;
    STOA_TRY(stoa_json_compact(&work->world->context, text, &work->compact));
    stoa_source compact = {text->label, work->compact.items, work->compact.count};
    STOA_TRY(stoa_document_read(save, STOA_FORMAT_SAVE, &compact));
    STOA_TRY(choose_handles(work));
    STOA_TRY(stoa_template_create(work->world, 0, &work->new_rows));
    work->decoder.document = save;
    work->decoder.handles = work->handles;
    STOA_TRY(stoa_versions_read(&work->decoder.versions, save, save->members[STOA_KEY_VERSIONS]));
    STOA_TRY(stoa_decode_resources(&work->decoder, save->members[STOA_KEY_RESOURCES],
                                   &work->world->store, &work->resources));
    for (uint32_t number = 1; number <= save->entities.count; number++) {
        STOA_TRY(decode_entity(work, number));
    }
    return stoa_decoder_check_known(&work->decoder, save->label);
}

static stoa_status make_room(load *work) {
    stoa_world *world = work->world;
    STOA_TRY(stoa_keys_reserve(&world->store, work->save.names.refs.count, work->new_count));
    if (work->save.children.count > 0) {
        STOA_TRY(stoa_hierarchy_reserve(&world->store, work->new_count));
    }
    stoa_room room = {0};
    stoa_status status =
        stoa_template_promise(world, &room, work->new_rows, work->save.entities.count);
    if (status == STOA_OK) {
        status = stoa_transaction_plan(world, &room, work->edits.items, work->edits.count);
    }
    return stoa_room_make(world, &room, status);
}

// Every parent in a file is in the file, so once its entities are roots no link can close a cycle.
static void place_entities(const load *work) {
    stoa_store *store = &work->world->store;
    const stoa_document *save = &work->save;
    for (uint32_t at = 0; at < save->entities.count; at++) {
        stoa_ref key = save->entities.items[at].name;
        uint32_t slot = slot_of_key(store, key);
        if (slot != 0) {
            stoa_hierarchy_detach(store, slot);
            continue;
        }
        slot = stoa_slot_of(stoa_slots_issue(store, STOA_ENTITY_LIVE));
        if (key != 0) {
            stoa_keys_bind(store, slot, key);
        }
    }
    for (uint32_t at = 0; at < save->children.count; at++) {
        uint32_t child = save->children.items[at];
        uint32_t parent = save->entities.items[child - 1].parent;
        stoa_hierarchy_attach(store, stoa_slot_of(work->handles[child - 1]),
                              stoa_slot_of(work->handles[parent - 1]));
    }
}

static void commit(load *work) {
    stoa_world *world = work->world;
    // Entities that all stay in their tables may still have new transforms.
    world->store.matrices_are_kept = false;
    // Keys come before values, because a stream logs each write with its entity's key.
    place_entities(work);
    stoa_transaction_commit(world, work->edits.items, work->edits.count);
    for (uint32_t at = 0; at < work->new_rows->groups.count; at++) {
        const stoa_template_group *group = &work->new_rows->groups.items[at];
        stoa_insert_columns(world, group->target, group->rows);
        stoa_insert_admit(world, group->target, group->rows->count);
    }
    for (uint32_t at = 0; at < work->resources.count; at++) {
        stoa_resource_block prepared = work->resources.items[at];
        stoa_resources_install(&world->store, prepared.component, prepared.block);
    }
    work->resources.count = 0;
}

static void finish(load *work) {
    stoa_world *world = work->world;
    for (uint32_t at = 0; at < work->resources.count; at++) {
        stoa_resource_block prepared = work->resources.items[at];
        stoa_resources_discard(&world->store, prepared.component, prepared.block);
    }
    STOA_FREE(&world->context, work->resources);
    STOA_FREE(&world->context, work->parts);
    stoa_commands_release(world, work->edits.items, work->edits.count);
    STOA_FREE(&world->context, work->edits);
    stoa_template_destroy(world, work->new_rows);
    stoa_decoder_free(&work->decoder);
    stoa_document_close(&work->save);
}

stoa_status stoa_load(stoa_world *world, const stoa_source *text,
                      const stoa_decode_options *options, stoa_list *entities) {
    *entities = (stoa_list){0};
    STOA_TRY(stoa_world_check_idle(world, "load"));
    STOA_TRY(stoa_world_allow_everything(world, "load"));
    load work = {
        .world = world,
        .save = stoa_document_of(&world->schema, text),
        .decoder = stoa_decoder_of(&world->schema, options),
    };
    stoa_status status = decode(&work, text);
    // The text has been read, and its room may serve the tables.
    STOA_FREE(&world->context, work.compact);
    if (status == STOA_OK) {
        status = make_room(&work);
    }
    if (status == STOA_OK) {
        commit(&work);
        *entities = (stoa_list){work.handles, work.save.entities.count};
    }
    finish(&work);
    stoa_links_settle(world);
    stoa_world_audit(world);
    return status;
}
