// Writes and reads the names of an image's components.
#include "snapshot/directory.h"

#include "base/unicode.h"
#include "document/read/names.h"
#include "schema/heap.h"

#include <string.h>

void stoa_directory_write(stoa_wire_writer *writer, const stoa_component_set *known) {
    const stoa_schema *schema = writer->schema;
    stoa_words order = {0};
    if (writer->status == STOA_OK) {
        writer->status = STOA_RESERVE(schema->context, order, schema->components.count);
    }
    for (stoa_component at = 0; writer->status == STOA_OK && at < schema->components.count; at++) {
        if (stoa_component_set_has(&writer->met, at) &&
            !(known && stoa_component_set_has(known, at))) {
            stoa_wire_insert_in_order(schema, &order, at);
        }
    }
    for (uint32_t at = 0; at < order.count; at++) {
        const char *name = stoa_component_of(schema, order.items[at])->name;
        uint32_t size = (uint32_t)strlen(name);
        stoa_wire_put_word(writer, STOA_DIRECTORY_MARK);
        stoa_wire_put_word(writer, size + 1);
        stoa_wire_put(writer, "", 1);
        stoa_wire_put(writer, name, size);
    }
    STOA_FREE(schema->context, order);
}

// Steps over the state and the accumulator, without fetching them.
static void find_directory(stoa_wire_reader *reader, uint32_t state_size) {
    uint64_t distance = (uint64_t)state_size + sizeof(double);
    bool fits = distance <= (size_t)(reader->end - reader->next);
    reader->next = fits ? reader->next + distance : reader->end;
    reader->filled = reader->next;
}

// The next name, or NULL. A directory is only a help, so damage ends it and is no failure here.
static const char *next_name(stoa_wire_reader *reader, uint32_t *size) {
    uint32_t head[2];
    if ((size_t)(reader->end - reader->next) < sizeof head) {
        return NULL;
    }
    stoa_wire_get(reader, head, sizeof head);
    *size = head[1] - 1;
    if (head[0] != STOA_DIRECTORY_MARK || *size >= (size_t)(reader->end - reader->next)) {
        return NULL;
    }
    const uint8_t *entry = stoa_wire_take(reader, head[1]);
    return entry && stoa_is_text(entry + 1, *size) ? (const char *)entry + 1 : NULL;
}

void stoa_directory_read(stoa_wire_reader reader, uint32_t state_size, stoa_component_set *known) {
    find_directory(&reader, state_size);
    uint32_t size;
    for (const char *name; (name = next_name(&reader, &size)) != NULL;) {
        stoa_component component = stoa_wire_component_named(reader.schema, name, size);
        if (component != STOA_NO_COMPONENT) {
            stoa_component_set_add(known, component);
        }
    }
}

static stoa_status note(stoa_schema *schema, stoa_names *unknown, const char *name, uint32_t size) {
    if (size == 0 || stoa_wire_component_named(schema, name, size) != STOA_NO_COMPONENT) {
        return STOA_OK;
    }
    stoa_ref ref;
    STOA_TRY(stoa_heap_make(schema, STOA_STRING, name, size, &ref));
    bool is_new = stoa_names_find(unknown, ref) == 0;
    stoa_status status = is_new ? stoa_names_add(schema, unknown, ref, 1) : STOA_OK;
    stoa_heap_release(schema, ref);
    return status;
}

stoa_status stoa_directory_blame(stoa_wire_reader reader, uint32_t state_size) {
    stoa_schema *schema = reader.schema;
    stoa_names unknown = {0};
    // The one that the reader met, unless an allocation has failed since.
    const char *name = schema->context->error.names;
    uint32_t size = name ? (uint32_t)strlen(name) : 0;
    stoa_status status = STOA_OK;
    find_directory(&reader, state_size);
    for (; name && status == STOA_OK; name = next_name(&reader, &size)) {
        status = note(schema, &unknown, name, size);
    }
    if (status == STOA_OK && unknown.refs.count > 1) {
        char names[256];
        stoa_names_describe(schema, &unknown, names, sizeof names);
        stoa_record_failure(schema->context, STOA_ERROR_UNKNOWN_COMPONENT,
                            "The snapshot holds %s, which this world lacks. Register them first.",
                            names);
        status = stoa_names_blame(schema, &unknown);
    }
    stoa_names_free(schema, &unknown);
    return status == STOA_OK ? STOA_ERROR_UNKNOWN_COMPONENT : status;
}
