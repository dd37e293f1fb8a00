// Writes values so that they need no heap to be understood: each ref is replaced by its content.
#include "snapshot/wire.h"

#include "base/hash.h"
#include "schema/heap.h"
#include "schema/value.h"
#include "stoa/snapshots.h"

stoa_wire_writer stoa_wire_start(stoa_schema *schema, stoa_bytes *bytes) {
    stoa_wire_writer writer = {
        .schema = schema, .bytes = bytes, .version = STOA_WIRE_FIRST_VERSION};
    bytes->count = 0;
    stoa_wire_put(&writer, &(stoa_wire_header){0}, sizeof(stoa_wire_header));
    return writer;
}

void stoa_wire_finish(stoa_wire_writer *writer, stoa_wire_kind kind, uint32_t state_size,
                      uint64_t base) {
    stoa_wire_header header = {
        STOA_WIRE_MAGIC, writer->version, (uint16_t)kind, writer->bytes->count, state_size, base, 0,
    };
    if (writer->status == STOA_OK) {
        memcpy(writer->bytes->items, &header, sizeof header);
    }
}

uint64_t stoa_wire_check(const uint8_t *bytes, uint32_t size) {
    uint64_t check = stoa_hash(0, bytes, offsetof(stoa_wire_header, check));
    return stoa_hash(check, bytes + sizeof(stoa_wire_header), size - sizeof(stoa_wire_header));
}

void stoa_seal(void *bytes, uint32_t size) {
    if (size >= sizeof(stoa_wire_header)) {
        uint64_t check = stoa_wire_check(bytes, size);
        memcpy((uint8_t *)bytes + offsetof(stoa_wire_header, check), &check, sizeof check);
    }
}

uint8_t *stoa_wire_put_room(stoa_wire_writer *writer, size_t size) {
    if (writer->status == STOA_OK) {
        writer->status = STOA_RESERVE(writer->schema->context, *writer->bytes, size);
    }
    if (writer->status != STOA_OK) {
        return NULL;
    }
    writer->bytes->count += (uint32_t)size;
    return writer->bytes->items + writer->bytes->count - size;
}

void stoa_wire_put(stoa_wire_writer *writer, const void *data, size_t size) {
    uint8_t *place = size > 0 ? stoa_wire_put_room(writer, size) : NULL;
    if (place) {
        memcpy(place, data, size);
    }
}

void stoa_wire_put_word(stoa_wire_writer *writer, uint32_t word) {
    stoa_wire_put(writer, &word, sizeof word);
}

static void put_content(stoa_wire_writer *writer, const stoa_type_info *type, stoa_ref ref) {
    const stoa_blob *blob = stoa_blob_of(writer->schema, ref);
    if (type->kind == STOA_KIND_LIST || type->kind == STOA_KIND_MAP) {
        const stoa_type_info *item = stoa_type_of(writer->schema, type->item);
        stoa_wire_put_word(writer, blob->size / item->size);
        stoa_wire_put_values(writer, item, blob->content, blob->size / item->size);
    } else {
        stoa_wire_put_word(writer, blob->size);
        stoa_wire_put(writer, blob->content, blob->size);
    }
}

void stoa_wire_put_text(stoa_wire_writer *writer, stoa_ref text) {
    put_content(writer, stoa_type_of(writer->schema, STOA_STRING), text);
}

static void put_object(stoa_wire_writer *writer, stoa_ref object) {
    // Its one byte ties the number of objects to the size of the image.
    stoa_wire_put(writer, "", 1);
    if (writer->status == STOA_OK) {
        writer->status = STOA_RESERVE(writer->schema->context, writer->objects, 1);
    }
    if (writer->status == STOA_OK) {
        writer->objects.items[writer->objects.count++] = object;
    }
}

static void put_value(stoa_wire_writer *writer, const stoa_type_info *type, const uint8_t *value) {
    const stoa_schema *schema = writer->schema;
    if (stoa_type_has_parts(type)) {
        for (uint32_t part = 0; part < type->length; part++) {
            stoa_wire_put_values(writer, stoa_part_type(schema, type, part),
                                 value + stoa_part_offset(type, part), 1);
        }
        return;
    }
    stoa_ref ref = stoa_load_ref(value);
    if (type->kind == STOA_KIND_OBJECT) {
        put_object(writer, ref);
    } else if (type->kind != STOA_KIND_JSON) {
        put_content(writer, type, ref);
    } else if (ref == 0) {
        stoa_wire_put_word(writer, 0);
    } else {
        stoa_type actual = stoa_blob_of(schema, ref)->type;
        stoa_wire_put_word(writer, actual - STOA_JSON);
        put_content(writer, stoa_type_of(schema, actual), ref);
    }
}

void stoa_wire_put_values(stoa_wire_writer *writer, const stoa_type_info *type, const void *values,
                          uint32_t count) {
    if (!type->has_refs) {
        stoa_wire_put(writer, values, (size_t)count * type->size);
        return;
    }
    for (size_t at = 0; at < count; at++) {
        put_value(writer, type, (const uint8_t *)values + at * type->size);
    }
}

void stoa_wire_insert_in_order(const stoa_schema *schema, stoa_words *order,
                               stoa_component component) {
    uint64_t key = stoa_component_of(schema, component)->key;
    uint32_t at = order->count++;
    for (; at > 0 && stoa_component_of(schema, order->items[at - 1])->key > key; at--) {
        order->items[at] = order->items[at - 1];
    }
    order->items[at] = component;
}

void stoa_wire_put_component(stoa_wire_writer *writer, stoa_component component) {
    const stoa_component_info *info = stoa_component_of(writer->schema, component);
    stoa_component_set_add(&writer->met, component);
    stoa_wire_put_text(writer, info->name_ref);
    stoa_wire_put(writer, &info->layout->shape, sizeof info->layout->shape);
}
