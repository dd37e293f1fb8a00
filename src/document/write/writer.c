// Lays out saves and scenes, a few entities to each piece.
#include "stoa/saves.h"

#include "document/write/values.h"
#include "schema/value.h"
#include "stoa/documents.h"
#include "storage/hierarchy.h"
#include "storage/keys.h"
#include "storage/link_index.h"
#include "storage/resources.h"
#include "storage/rows.h"

enum {
    // A piece ends with the entity, or the part of a resource, that takes it past this size.
    PIECE_SIZE = 48 * 1024
};

struct stoa_writer {
    stoa_owned owned;
    stoa_contents contents;
    stoa_printer printer;
    bool is_scene;
    uint32_t entities_written;
    bool in_resources;
    uint32_t components_passed;         // in the search for resources
    uint32_t bytes_written;             // of the resource under way
    uint64_t size;                      // of the pieces so far
    uint8_t value[STOA_MAX_VALUE_SIZE]; // one component, gathered from its columns
};

static bool is_full(const stoa_printer *printer) {
    return printer->status != STOA_OK || printer->text.count >= PIECE_SIZE;
}

static void print_text(stoa_writer *writer, const char *name, stoa_ref text) {
    if (text != 0) {
        stoa_print_name(&writer->printer, name);
        stoa_print_value(&writer->printer, &writer->contents, STOA_STRING, (const uint8_t *)&text);
    }
}

static void print_count(stoa_printer *printer, const char *name, uint32_t count) {
    if (count != 0) {
        stoa_print_name(printer, name);
        stoa_print_integer(printer, count);
    }
}

static void print_component(stoa_writer *writer, stoa_component component, const uint8_t *value) {
    const stoa_schema *schema = &writer->contents.world->schema;
    const stoa_component_info *info = stoa_component_of(schema, component);
    if (info->is_relation && !stoa_has_inner_link(&writer->contents, component, value)) {
        return;
    }
    stoa_print_key_of(&writer->printer, schema, info->name_ref);
    if (info->is_relation && info->layout->kind == STOA_KIND_LIST) {
        stoa_print_inner_links(&writer->printer, &writer->contents, component, value);
    } else {
        stoa_print_value(&writer->printer, &writer->contents, info->type, value);
    }
}

static void print_components(stoa_writer *writer, uint32_t slot, bool without_name) {
    const stoa_contents *contents = &writer->contents;
    const stoa_store *store = &contents->world->store;
    const stoa_record *record = &store->records.items[slot];
    const stoa_table *table = stoa_table_of(store, record);
    uint32_t first = stoa_index_find(&contents->list_by_table, record->table) - 1;
    stoa_print_open(&writer->printer, "components", '{');
    for (const uint32_t *next = contents->lists.items + first; *next != STOA_NO_COMPONENT; next++) {
        if (!without_name || *next != STOA_NAME) {
            stoa_rows_read(store, table, stoa_holding_in(table, *next), record->row, writer->value);
            print_component(writer, *next, writer->value);
        }
    }
    stoa_print_close(&writer->printer, '}');
}

static void print_children(stoa_writer *writer, uint32_t first) {
    const stoa_store *store = &writer->contents.world->store;
    stoa_print_open(&writer->printer, "children", '[');
    for (uint32_t child = first; child != 0; child = stoa_link_of(store, child).next) {
        stoa_print_integer(&writer->printer, stoa_contents_number(&writer->contents, child));
    }
    stoa_print_close(&writer->printer, ']');
}

static void print_entity(stoa_writer *writer, uint32_t slot) {
    stoa_printer *printer = &writer->printer;
    const stoa_contents *contents = &writer->contents;
    stoa_link link = stoa_link_of(&contents->world->store, slot);
    stoa_ref name = 0;
    stoa_print_open(printer, NULL, '{');
    if (writer->is_scene) {
        name = stoa_contents_name(contents, slot);
        print_text(writer, "name", name);
    } else {
        print_count(printer, "id", stoa_contents_number(contents, slot));
        print_text(writer, "key", stoa_key_of_slot(&contents->world->store, slot));
    }
    print_count(printer, "parent", stoa_contents_number(contents, link.parent));
    // A scene's order is its sibling order.
    if (!writer->is_scene && link.first_child != 0) {
        print_children(writer, link.first_child);
    }
    print_components(writer, slot, name != 0);
    stoa_print_close(printer, '}');
}

static bool writes_links(const stoa_contents *contents) {
    const stoa_world *world = contents->world;
    for (uint32_t index = 0; index < contents->components.count; index++) {
        stoa_component component = contents->components.items[index];
        bool is_relation = stoa_component_of(&world->schema, component)->is_relation;
        for (uint32_t at = 0; is_relation && at < contents->slots.count; at++) {
            const void *links =
                stoa_links_cell(&world->store, contents->slots.items[at], component);
            if (links && stoa_has_inner_link(contents, component, links)) {
                return true;
            }
        }
    }
    return false;
}

static void print_head(stoa_writer *writer) {
    stoa_printer *printer = &writer->printer;
    const stoa_contents *contents = &writer->contents;
    stoa_print_open(printer, NULL, '{');
    // The lowest that holds it all, so that older readers open what they can.
    print_count(printer, "version", writes_links(contents) ? 2 : 1);
    bool has_versions = false;
    for (uint32_t at = 0; at < contents->components.count; at++) {
        const stoa_component_info *info =
            stoa_component_of(&contents->world->schema, contents->components.items[at]);
        if (info->version <= 1) {
            continue;
        }
        if (!has_versions) {
            stoa_print_open(printer, "versions", '{');
            has_versions = true;
        }
        print_count(printer, info->name, info->version);
    }
    if (has_versions) {
        stoa_print_close(printer, '}');
    }
    stoa_print_open(printer, "entities", '[');
}

// Prints what is left of the value at `start` in a resource, or returns false once the piece is
// full. It stops only between two parts, so a value has been opened just if some of its bytes are
// written.
static bool print_rest(stoa_writer *writer, const stoa_type_info *type, const uint8_t *resource,
                       uint32_t start) {
    stoa_printer *printer = &writer->printer;
    if (!stoa_type_is_large(type)) {
        stoa_print_value(printer, &writer->contents, type->id, resource + start);
        writer->bytes_written = start + type->size;
        return true;
    }
    const stoa_schema *schema = &writer->contents.world->schema;
    bool is_array = type->kind == STOA_KIND_ARRAY;
    uint32_t part = 0;
    if (writer->bytes_written <= start) {
        stoa_print_open(printer, NULL, is_array ? '[' : '{');
    } else if (is_array) {
        part = (writer->bytes_written - start) / stoa_part_offset(type, 1);
    }
    for (; part < type->length; part++) {
        const stoa_type_info *inner = stoa_part_type(schema, type, part);
        uint32_t offset = start + stoa_part_offset(type, part);
        if (offset + inner->size <= writer->bytes_written) {
            continue;
        }
        if (part > 0 && is_full(printer)) {
            return false;
        }
        if (!is_array && writer->bytes_written <= offset) {
            stoa_print_key_of(printer, schema, type->members[part].name);
        }
        if (!print_rest(writer, inner, resource, offset)) {
            return false;
        }
    }
    stoa_print_close(printer, is_array ? ']' : '}');
    writer->bytes_written = start + type->size;
    return true;
}

static void print_next_resource(stoa_writer *writer) {
    stoa_world *world = writer->contents.world;
    stoa_component component = writer->contents.components.items[writer->components_passed];
    const stoa_component_info *info = stoa_component_of(&world->schema, component);
    const uint8_t *resource = stoa_resource_of(&world->store, component);
    if (resource && writer->bytes_written == 0) {
        stoa_print_key_of(&writer->printer, &world->schema, info->name_ref);
    } else if (!resource && writer->bytes_written > 0) {
        writer->printer.status =
            STOA_FAIL(&world->context, STOA_ERROR_STATE,
                      "\"%s\" was removed while it was being saved.", info->name);
    }
    if (!resource || print_rest(writer, info->layout, resource, 0)) {
        writer->components_passed++;
        writer->bytes_written = 0;
    }
}

static void print_next_of_tail(stoa_writer *writer) {
    stoa_printer *printer = &writer->printer;
    if (!writer->in_resources) {
        stoa_print_close(printer, ']');
        writer->in_resources = true;
        if (!writer->is_scene) {
            stoa_print_open(printer, "resources", '{');
        }
    } else if (!writer->is_scene && writer->components_passed < writer->contents.components.count) {
        print_next_resource(writer);
    } else {
        stoa_print_close(printer, '}');
    }
}

static void destroy(stoa_world *world, void *object) {
    stoa_writer *writer = object;
    stoa_world_disown(&writer->owned);
    stoa_contents_free(&writer->contents);
    STOA_FREE(&world->context, writer->printer.text);
    stoa_release(&world->context, writer, sizeof *writer);
}

typedef struct request {
    bool is_scene;
    bool skip_unsaveable;
    uint32_t indent;
    const stoa_entity *roots;
    uint32_t root_count;
} request;

static stoa_status create(stoa_world *world, const request *asked, stoa_writer **result) {
    stoa_writer *writer = stoa_allocate_zeroed(&world->context, sizeof *writer);
    if (!writer) {
        return STOA_ERROR_LIMIT;
    }
    stoa_world_own(world, &writer->owned, writer, destroy);
    writer->contents.world = world;
    writer->printer.context = &world->context;
    writer->printer.indent = asked->indent;
    writer->is_scene = asked->is_scene;
    writer->contents.skip_unsaveable = asked->skip_unsaveable;
    stoa_status status =
        asked->is_scene ? stoa_contents_of_scene(&writer->contents, asked->roots, asked->root_count)
                        : stoa_contents_of_save(&writer->contents);
    if (status != STOA_OK) {
        destroy(world, writer);
        return status;
    }
    stoa_freeze(world);
    *result = writer;
    return STOA_OK;
}

static stoa_status start(stoa_world *world, const request *asked, stoa_writer **writer) {
    const char *call = asked->is_scene ? "exportScene" : "save";
    STOA_TRY(stoa_world_check_idle(world, call));
    STOA_TRY(stoa_world_allow_everything(world, call));
    world->context.overdraft++;
    stoa_status status = create(world, asked, writer);
    world->context.overdraft--;
    return status;
}

stoa_status stoa_write_save(stoa_world *world, uint32_t indent, bool skip_unsaveable,
                            stoa_writer **writer) {
    if (indent > STOA_MAX_INDENT) {
        return STOA_FAIL(&world->context, STOA_ERROR_SHAPE, "indent must be at most %u, not %u.",
                         STOA_MAX_INDENT, indent);
    }
    return start(world, &(request){.indent = indent, .skip_unsaveable = skip_unsaveable}, writer);
}

stoa_status stoa_write_scene(stoa_world *world, const stoa_entity *roots, uint32_t count,
                             stoa_writer **writer) {
    return start(world, &(request){.is_scene = true, .roots = roots, .root_count = count}, writer);
}

stoa_status stoa_writer_next(stoa_world *world, stoa_writer *writer, stoa_list *piece) {
    stoa_printer *printer = &writer->printer;
    const stoa_words *slots = &writer->contents.slots;
    STOA_TRY(printer->status);
    printer->text.count = 0;
    world->context.overdraft++;
    if (writer->size == 0) {
        print_head(writer);
    }
    while (printer->depth > 0 && !is_full(printer)) {
        if (writer->entities_written < slots->count) {
            print_entity(writer, slots->items[writer->entities_written++]);
        } else {
            print_next_of_tail(writer);
        }
    }
    world->context.overdraft--;
    writer->size += printer->text.count;
    if (printer->status == STOA_OK && writer->size > STOA_MAX_DOCUMENT_SIZE) {
        printer->status = STOA_FAIL(&world->context, STOA_ERROR_LIMIT,
                                    "The file would pass %u bytes, so it could not be read back. "
                                    "Make some components transient, or export it in parts.",
                                    STOA_MAX_DOCUMENT_SIZE);
    }
    *piece = (stoa_list){printer->text.items, printer->text.count};
    return printer->status;
}

stoa_status stoa_writer_close(stoa_world *world, stoa_writer *writer) {
    destroy(world, writer);
    return stoa_unfreeze(world);
}
