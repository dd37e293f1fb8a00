// Follows a type and its value together. Recursion is bounded by STOA_MAX_DEPTH.
#include "document/write/values.h"

#include "base/copy.h"
#include "schema/heap.h"
#include "schema/value.h"
#include "storage/link_index.h"

void stoa_print_key_of(stoa_printer *printer, const stoa_schema *schema, stoa_ref key) {
    const stoa_blob *text = stoa_blob_of(schema, key);
    stoa_print_key(printer, text->content, text->size);
}

static int64_t integer_at(const stoa_type_info *type, const uint8_t *value) {
    // Little-endian, so the low bytes come first.
    int64_t integer = 0;
    stoa_copy_cell(&integer, value, type->size);
    bool is_signed =
        type->kind == STOA_KIND_I8 || type->kind == STOA_KIND_I16 || type->kind == STOA_KIND_I32;
    int64_t sign = is_signed ? 1LL << (8 * type->size - 1) : 0;
    return (integer ^ sign) - sign;
}

static uint32_t number_at(const stoa_contents *contents, const uint8_t *value) {
    stoa_entity entity;
    memcpy(&entity, value, sizeof entity);
    bool is_current = stoa_record_of(&contents->world->store, entity) != NULL;
    return is_current ? stoa_contents_number(contents, stoa_slot_of(entity)) : 0;
}

static void print_record(stoa_printer *printer, const stoa_contents *contents,
                         const stoa_type_info *type, const uint8_t *value) {
    stoa_print_open(printer, NULL, '{');
    for (uint32_t at = 0; at < type->length; at++) {
        const stoa_member *member = &type->members[at];
        stoa_print_key_of(printer, &contents->world->schema, member->name);
        // Only a link without a value has a field that is a tag.
        if (member->type == STOA_TAG) {
            stoa_print_word(printer, "true");
        } else {
            stoa_print_value(printer, contents, member->type, value + member->offset);
        }
    }
    stoa_print_close(printer, '}');
}

// Prints `size` bytes of consecutive items: elements, or a map's keys and elements.
static void print_items(stoa_printer *printer, const stoa_contents *contents,
                        const stoa_type_info *type, const uint8_t *items, uint32_t size) {
    const stoa_schema *schema = &contents->world->schema;
    bool keyed = type->kind == STOA_KIND_MAP;
    const stoa_type_info *item = stoa_type_of(schema, keyed ? type->item : type->element);
    uint32_t offset = keyed ? item->members[1].offset : 0;
    stoa_print_open(printer, NULL, keyed ? '{' : '[');
    // Values share their parts, so a small one can spell out more text than memory holds.
    for (uint32_t at = 0; at < size && printer->status == STOA_OK; at += item->size) {
        if (keyed) {
            stoa_print_key_of(printer, schema, stoa_load_ref(items + at));
        }
        stoa_print_value(printer, contents, type->element, items + at + offset);
    }
    stoa_print_close(printer, keyed ? '}' : ']');
}

static void print_json(stoa_printer *printer, const stoa_contents *contents, const uint8_t *value) {
    const stoa_blob *blob = stoa_blob_of(&contents->world->schema, stoa_load_ref(value));
    if (stoa_load_ref(value) == 0) {
        stoa_print_word(printer, "null");
    } else if (blob->type == STOA_JSON_BOOL) {
        stoa_print_value(printer, contents, STOA_BOOL, blob->content);
    } else if (blob->type == STOA_JSON_NUMBER) {
        stoa_print_value(printer, contents, STOA_F64, blob->content);
    } else {
        stoa_type type = blob->type == STOA_JSON_STRING ? STOA_STRING : blob->type;
        stoa_print_value(printer, contents, type, value);
    }
}

// A column can be given any number, and one past the names reads as the first.
static const stoa_ref *enum_name_at(const stoa_type_info *type, const uint8_t *value) {
    int64_t index = integer_at(type, value);
    return &type->members[index < type->length ? index : 0].name;
}

void stoa_print_value(stoa_printer *printer, const stoa_contents *contents, stoa_type type,
                      const uint8_t *value) {
    const stoa_schema *schema = &contents->world->schema;
    const stoa_type_info *layout = stoa_type_of(schema, type);
    const stoa_blob *blob;
    switch (layout->kind) {
    case STOA_KIND_F32:
    case STOA_KIND_F64:
        stoa_print_float(printer, value, layout->size);
        break;
    case STOA_KIND_BOOL:
        stoa_print_word(printer, *value ? "true" : "false");
        break;
    case STOA_KIND_ENTITY:
        stoa_print_integer(printer, number_at(contents, value));
        break;
    case STOA_KIND_STRING:
        blob = stoa_blob_of(schema, stoa_load_ref(value));
        stoa_print_string(printer, blob->content, blob->size);
        break;
    case STOA_KIND_JSON:
        print_json(printer, contents, value);
        break;
    case STOA_KIND_LIST:
    case STOA_KIND_MAP:
        blob = stoa_blob_of(schema, stoa_load_ref(value));
        print_items(printer, contents, layout, blob->content, blob->size);
        break;
    case STOA_KIND_ARRAY:
        print_items(printer, contents, layout, value, layout->size);
        break;
    case STOA_KIND_ENUM:
        stoa_print_value(printer, contents, STOA_STRING, (const void *)enum_name_at(layout, value));
        break;
    case STOA_KIND_TAG:
    case STOA_KIND_RECORD:
        print_record(printer, contents, layout, value);
        break;
    default: // a document holds no host objects, which leaves the integers
        stoa_print_integer(printer, integer_at(layout, value));
    }
}

bool stoa_has_inner_link(const stoa_contents *contents, stoa_component relation,
                         const void *value) {
    stoa_links links = stoa_links_in(&contents->world->schema, relation, value);
    for (uint32_t at = 0; at < links.count; at++) {
        if (number_at(contents, links.items + (size_t)at * links.stride) != 0) {
            return true;
        }
    }
    return false;
}

void stoa_print_inner_links(stoa_printer *printer, const stoa_contents *contents,
                            stoa_component relation, const void *list) {
    const stoa_schema *schema = &contents->world->schema;
    stoa_links links = stoa_links_in(schema, relation, list);
    stoa_type type = stoa_component_of(schema, relation)->layout->element;
    stoa_print_open(printer, NULL, '[');
    for (uint32_t at = 0; at < links.count && printer->status == STOA_OK; at++) {
        const uint8_t *link = links.items + (size_t)at * links.stride;
        if (number_at(contents, link) != 0) {
            stoa_print_value(printer, contents, type, link);
        }
    }
    stoa_print_close(printer, ']');
}

stoa_status stoa_write_value(stoa_world *world, stoa_type type, const void *value,
                             stoa_list *text) {
    stoa_printer printer = {.context = &world->context, .text = world->list};
    printer.text.count = 0;
    stoa_print_value(&printer, &(stoa_contents){.world = world}, type, value);
    world->list = printer.text;
    *text = (stoa_list){printer.text.items, printer.text.count};
    return printer.status;
}
