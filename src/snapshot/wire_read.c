// Reads bytes that may come from anywhere: every size is checked against what is left.
#include "snapshot/wire.h"

#include "base/unicode.h"
#include "schema/heap.h"
#include "schema/value.h"

// Types may nest lists this deep, and a JSON value at the bottom as deep again.
enum {
    MAX_NESTING = 2 * STOA_MAX_DEPTH
};

// Small reads fetch this much ahead, and larger ones go straight to their place.
enum {
    FETCH_SIZE = 4096
};

bool stoa_wire_try(stoa_wire_reader *reader, stoa_status status) {
    if (reader->status == STOA_OK) {
        reader->status = status;
    }
    return reader->status == STOA_OK;
}

bool stoa_wire_expect(stoa_wire_reader *reader, bool condition) {
    if (reader->status == STOA_OK && !condition) {
        reader->status = STOA_FAIL(reader->schema->context, STOA_ERROR_DOCUMENT,
                                   "The bytes are damaged or cut short. Pass them exactly as "
                                   "toBytes() or diff() gave them.");
    }
    return reader->status == STOA_OK;
}

const uint8_t *stoa_wire_take(stoa_wire_reader *reader, size_t size) {
    size_t left = (size_t)(reader->end - reader->next);
    if (!stoa_wire_expect(reader, size <= left)) {
        return NULL;
    }
    if (reader->fetch && reader->next + size > reader->filled) {
        size_t ahead = left - size < FETCH_SIZE ? left : size + FETCH_SIZE;
        reader->fetch((uint32_t)(reader->next - reader->start), (void *)reader->next,
                      (uint32_t)ahead);
        reader->filled = reader->next + ahead;
    }
    reader->next += size;
    return reader->next - size;
}

void stoa_wire_get(stoa_wire_reader *reader, void *data, size_t size) {
    if (reader->fetch && size > FETCH_SIZE &&
        stoa_wire_expect(reader, size <= (size_t)(reader->end - reader->next))) {
        reader->fetch((uint32_t)(reader->next - reader->start), data, (uint32_t)size);
        reader->next += size;
        return;
    }
    const uint8_t *bytes = stoa_wire_take(reader, size);
    if (size > 0 && bytes) {
        memcpy(data, bytes, size);
    } else if (size > 0) {
        memset(data, 0, size);
    }
}

static stoa_status check_kind(stoa_context *context, const stoa_wire_header *header,
                              stoa_wire_kind kind) {
    const char *wanted = kind == STOA_WIRE_IMAGE ? "a snapshot" : "a diff";
    if (memcmp(header->magic, (const char[])STOA_WIRE_MAGIC, sizeof header->magic) != 0) {
        return STOA_FAIL(context, STOA_ERROR_DOCUMENT,
                         "The bytes are not %s of Stoa. Pass the result of toBytes() to restore(), "
                         "of diff() to applyDiff(), and of save() to load().",
                         wanted);
    }
    if (header->version < STOA_WIRE_FIRST_VERSION || header->version > STOA_WIRE_LATEST_VERSION) {
        return STOA_FAIL(context, STOA_ERROR_DOCUMENT,
                         "The bytes have format version %u, and this Stoa reads up to version %u. "
                         "Upgrade stoa-ecs.",
                         header->version, (uint32_t)STOA_WIRE_LATEST_VERSION);
    }
    if (header->kind != kind) {
        return STOA_FAIL(context, STOA_ERROR_DOCUMENT,
                         "The bytes are not %s. Pass a snapshot to restore(), and a diff to "
                         "applyDiff().",
                         wanted);
    }
    return STOA_OK;
}

stoa_wire_reader stoa_wire_open(stoa_schema *schema, const stoa_image *image, stoa_wire_kind kind,
                                bool sealed, stoa_wire_header *header) {
    stoa_list bytes = image->bytes;
    const uint8_t *start = bytes.count > 0 ? bytes.items : (const uint8_t *)"";
    stoa_wire_reader reader = {.schema = schema, .next = start, .end = start + bytes.count};
    reader.start = start;
    reader.fetch = image->fetch;
    reader.filled = start;
    stoa_wire_get(&reader, header, sizeof *header);
    reader.version = header->version;
    if (reader.status == STOA_OK &&
        stoa_wire_try(&reader, check_kind(schema->context, header, kind)) &&
        stoa_wire_expect(&reader, header->size == bytes.count)) {
        stoa_wire_expect(&reader, !sealed || header->check == stoa_wire_check(start, bytes.count));
    }
    return reader;
}

uint32_t stoa_wire_get_word(stoa_wire_reader *reader) {
    uint32_t word;
    stoa_wire_get(reader, &word, sizeof word);
    return word;
}

uint32_t stoa_wire_get_count(stoa_wire_reader *reader, uint32_t item_size) {
    uint32_t count = stoa_wire_get_word(reader);
    bool fits = (uint64_t)count * item_size <= (size_t)(reader->end - reader->next);
    return stoa_wire_expect(reader, fits) ? count : 0;
}

uint32_t stoa_wire_least_size(const stoa_schema *schema, const stoa_type_info *type) {
    if (!type->has_refs) {
        return type->size;
    }
    if (!stoa_type_has_parts(type)) {
        return type->kind == STOA_KIND_OBJECT ? 1 : sizeof(uint32_t);
    }
    if (type->kind == STOA_KIND_ARRAY) {
        return type->length * stoa_wire_least_size(schema, stoa_part_type(schema, type, 0));
    }
    uint32_t size = 0;
    for (uint32_t part = 0; part < type->length; part++) {
        size += stoa_wire_least_size(schema, stoa_part_type(schema, type, part));
    }
    return size;
}

static stoa_ref make(stoa_wire_reader *reader, stoa_type type, const void *content, uint32_t size) {
    stoa_ref ref = 0;
    if (reader->status != STOA_OK) {
        return 0;
    }
    stoa_status status = stoa_heap_make(reader->schema, type, content, size, &ref);
    // The only shape that can be wrong is a map with a repeated key.
    stoa_wire_expect(reader, status != STOA_ERROR_SHAPE);
    if (!stoa_wire_try(reader, status)) {
        return 0;
    }
    if (ref < reader->seen.count && !reader->seen.items[ref]) {
        const stoa_blob *blob = stoa_blob_of(reader->schema, ref);
        reader->seen.items[ref] = true;
        reader->shared_bytes += blob->references > 1 ? sizeof *blob + blob->size : 0;
    }
    return ref;
}

static stoa_ref get_bytes(stoa_wire_reader *reader, stoa_type type) {
    uint32_t size = stoa_wire_get_word(reader);
    const stoa_type_info *info = stoa_type_of(reader->schema, type);
    const uint8_t *content = stoa_wire_take(reader, size);
    stoa_wire_expect(reader,
                     content && (info->kind == STOA_KIND_STRING ? stoa_is_text(content, size)
                                                                : size == info->size));
    return make(reader, type, content, size);
}

stoa_ref stoa_wire_get_text(stoa_wire_reader *reader) {
    return get_bytes(reader, STOA_STRING);
}

static stoa_ref get_items(stoa_wire_reader *reader, stoa_type type) {
    stoa_schema *schema = reader->schema;
    const stoa_type_info *item = stoa_type_of(schema, stoa_type_of(schema, type)->item);
    uint32_t count = stoa_wire_get_count(reader, stoa_wire_least_size(schema, item));
    uint64_t size = (uint64_t)count * item->size;
    if (!stoa_wire_expect(reader, reader->depth < MAX_NESTING && size <= INT32_MAX)) {
        return 0;
    }
    void *items = stoa_allocate(schema->context, size);
    if (!stoa_wire_try(reader, items ? STOA_OK : STOA_ERROR_LIMIT)) {
        return 0;
    }
    reader->depth++;
    stoa_wire_get_values(reader, item, items, count);
    reader->depth--;
    stoa_ref ref = make(reader, type, items, (uint32_t)size);
    stoa_values_release(schema, item, items, count);
    stoa_release(schema->context, items, size);
    return ref;
}

static stoa_ref get_object(stoa_wire_reader *reader) {
    if (!stoa_wire_take(reader, 1) || reader->objects.count == 0) {
        return 0;
    }
    const stoa_ref *next = reader->objects.items;
    reader->objects = (stoa_list){next + 1, reader->objects.count - 1};
    if (!stoa_wire_expect(
            reader,
            stoa_value_refs_fit(reader->schema, stoa_type_of(reader->schema, STOA_OBJECT), next))) {
        return 0;
    }
    stoa_heap_retain(reader->schema, *next);
    return *next;
}

static stoa_ref get_ref(stoa_wire_reader *reader, const stoa_type_info *type) {
    switch (type->kind) {
    case STOA_KIND_STRING:
        return stoa_wire_get_text(reader);
    case STOA_KIND_OBJECT:
        return get_object(reader);
    case STOA_KIND_JSON: {
        uint32_t tag = stoa_wire_get_word(reader);
        if (tag == 0 || !stoa_wire_expect(reader, tag <= STOA_JSON_OBJECT - STOA_JSON)) {
            return 0;
        }
        stoa_type actual = STOA_JSON + tag;
        return actual >= STOA_JSON_ARRAY ? get_items(reader, actual) : get_bytes(reader, actual);
    }
    default:
        return get_items(reader, type->id);
    }
}

void stoa_wire_get_values(stoa_wire_reader *reader, const stoa_type_info *type, void *values,
                          uint32_t count) {
    size_t size = (size_t)count * type->size;
    if (!type->has_refs || size == 0) {
        stoa_wire_get(reader, values, size);
        return;
    }
    memset(values, 0, size);
    for (size_t at = 0; at < size && reader->status == STOA_OK; at += type->size) {
        uint8_t *value = (uint8_t *)values + at;
        if (!stoa_type_has_parts(type)) {
            stoa_ref ref = get_ref(reader, type);
            memcpy(value, &ref, sizeof ref);
            continue;
        }
        for (uint32_t part = 0; part < type->length; part++) {
            stoa_wire_get_values(reader, stoa_part_type(reader->schema, type, part),
                                 value + stoa_part_offset(type, part), 1);
        }
    }
}

stoa_component stoa_wire_component_named(const stoa_schema *schema, const char *name,
                                         uint32_t size) {
    return stoa_index_find(&schema->component_by_name, stoa_heap_find_text(schema, name, size)) - 1;
}

static stoa_status find_component(const stoa_schema *schema, const char *name, uint32_t size,
                                  uint64_t shape, stoa_component *component) {
    *component = stoa_wire_component_named(schema, name, size);
    if (*component == STOA_NO_COMPONENT) {
        stoa_record_failure(
            schema->context, STOA_ERROR_UNKNOWN_COMPONENT,
            "The snapshot holds \"%.*s\", which this world lacks. Register it first.", (int)size,
            name);
        STOA_TRY(stoa_blame(schema->context, name, size));
        return STOA_ERROR_UNKNOWN_COMPONENT;
    }
    if (stoa_component_of(schema, *component)->layout->shape != shape) {
        return STOA_FAIL(schema->context, STOA_ERROR_SHAPE,
                         "The snapshot holds \"%.*s\" with another type. A snapshot needs the same "
                         "components; use save() and load() across a change.",
                         (int)size, name);
    }
    return STOA_OK;
}

stoa_component stoa_wire_get_component(stoa_wire_reader *reader) {
    uint32_t size = stoa_wire_get_word(reader);
    const char *name = (const char *)stoa_wire_take(reader, size);
    uint64_t shape;
    stoa_wire_get(reader, &shape, sizeof shape);
    stoa_component component = STOA_NAME;
    bool found =
        name && reader->status == STOA_OK &&
        stoa_wire_try(reader, find_component(reader->schema, name, size, shape, &component));
    return found ? component : STOA_NAME;
}
