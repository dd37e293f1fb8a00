// Strings are interned, so a set of them is an index of their refs.
#include "document/read/names.h"

#include "base/format.h"
#include "schema/heap.h"

enum {
    NAMES_DESCRIBED = 5
};

stoa_status stoa_names_add(stoa_schema *schema, stoa_names *names, stoa_ref name, uint32_t number) {
    STOA_TRY(STOA_RESERVE(schema->context, names->refs, 1));
    STOA_TRY(stoa_index_reserve(schema->context, &names->numbers, 1));
    stoa_heap_retain(schema, name);
    names->refs.items[names->refs.count++] = name;
    stoa_index_insert(&names->numbers, name, number);
    return STOA_OK;
}

void stoa_names_free(stoa_schema *schema, stoa_names *names) {
    for (uint32_t at = 0; at < names->refs.count; at++) {
        stoa_heap_release(schema, names->refs.items[at]);
    }
    STOA_FREE(schema->context, names->refs);
    stoa_index_free(schema->context, &names->numbers);
}

void stoa_names_describe(const stoa_schema *schema, const stoa_names *names, char *text,
                         size_t capacity) {
    size_t size = 0;
    uint32_t at = 0;
    for (; at < names->refs.count && at < NAMES_DESCRIBED && size < capacity; at++) {
        size += stoa_format(text + size, capacity - size, "%s\"%.40s\"", at > 0 ? ", " : "",
                            stoa_text_of(schema, names->refs.items[at]));
    }
    if (at < names->refs.count && size < capacity) {
        stoa_format(text + size, capacity - size, " and %u more", names->refs.count - at);
    }
}

stoa_status stoa_names_blame(stoa_schema *schema, const stoa_names *names) {
    // Blaming takes quadratic time, and no world could register more names than this.
    for (uint32_t at = 0; at < names->refs.count && at < STOA_MAX_COMPONENTS; at++) {
        const stoa_blob *name = stoa_blob_of(schema, names->refs.items[at]);
        STOA_TRY(stoa_blame(schema->context, (const char *)name->content, name->size));
    }
    return schema->context->error.status;
}
