// Interns blobs by content, and frees each when its last holder lets go.
#include "schema/heap.h"

#include "base/hash.h"
#include "schema/value.h"

#include <string.h>

enum {
    LONG_LIST_BYTES = 1024,
    HASHED_END_BYTES = 64
};

// One source may have very many links, and gets or loses them one at a time. So a long list of
// them has room to grow, and only its ends are hashed.
static bool is_long_list_of_links(const stoa_schema *schema, stoa_type type, uint32_t size) {
    return size > LONG_LIST_BYTES &&
           stoa_type_of(schema, stoa_type_of(schema, type)->item)->is_link;
}

static uint64_t blob_bytes(const stoa_schema *schema, stoa_type type, uint32_t size) {
    uint64_t room =
        is_long_list_of_links(schema, type, size) ? 2ULL << (31 - __builtin_clz(size - 1)) : size;
    return sizeof(stoa_blob) + room + 1;
}

static uint32_t hash_of(const stoa_schema *schema, stoa_type type, const uint8_t *content,
                        uint32_t size) {
    if (!is_long_list_of_links(schema, type, size)) {
        return (uint32_t)stoa_hash(type, content, size);
    }
    return (uint32_t)stoa_hash(stoa_hash(size, content, HASHED_END_BYTES),
                               content + size - HASHED_END_BYTES, HASHED_END_BYTES);
}

// Takes a slot for a new blob with one reference.
static stoa_status add_blob(stoa_schema *schema, stoa_type type, uint32_t size, stoa_ref *ref) {
    stoa_heap *heap = &schema->heap;
    STOA_TRY(STOA_RESERVE(schema->context, heap->slots, heap->first_free == 0));
    stoa_blob *blob = stoa_allocate(schema->context, blob_bytes(schema, type, size));
    if (!blob) {
        return STOA_ERROR_LIMIT;
    }
    *blob =
        (stoa_blob){.references = 1, .size = size, .type = type, .serial = ++heap->latest_serial};
    blob->content[size] = 0;
    if (heap->first_free != 0) {
        *ref = heap->first_free;
        heap->first_free = heap->slots.items[*ref].next;
    } else {
        *ref = heap->slots.count++;
    }
    heap->slots.items[*ref] = (stoa_heap_slot){.blob = blob};
    return STOA_OK;
}

stoa_status stoa_heap_init(stoa_schema *schema) {
    stoa_ref empty;
    return add_blob(schema, STOA_TAG, 0, &empty);
}

void stoa_heap_free(stoa_schema *schema) {
    stoa_heap *heap = &schema->heap;
    for (uint32_t ref = 0; ref < heap->slots.count; ref++) {
        stoa_blob *blob = heap->slots.items[ref].blob;
        if (blob) {
            stoa_release(schema->context, blob, blob_bytes(schema, blob->type, blob->size));
        }
    }
    STOA_FREE(schema->context, heap->slots);
    STOA_FREE(schema->context, heap->temporaries);
    stoa_index_free(schema->context, &heap->by_hash);
}

static stoa_ref find(const stoa_schema *schema, stoa_type type, const void *content, uint32_t size,
                     uint32_t hash) {
    uint32_t probe = 0;
    stoa_ref ref;
    while ((ref = stoa_index_next(&schema->heap.by_hash, hash, &probe)) != 0) {
        const stoa_blob *blob = stoa_blob_of(schema, ref);
        if (blob->type == type && blob->size == size &&
            (size == 0 || memcmp(blob->content, content, size) == 0)) {
            break;
        }
    }
    return ref;
}

stoa_ref stoa_heap_find_text(const stoa_schema *schema, const char *text, uint32_t size) {
    return find(schema, STOA_STRING, text, size, (uint32_t)stoa_hash(STOA_STRING, text, size));
}

// The type of a blob's items if they hold refs of their own; else NULL.
static const stoa_type_info *items_with_refs(const stoa_schema *schema, stoa_type type) {
    const stoa_type_info *item = stoa_type_of(schema, stoa_type_of(schema, type)->item);
    return item->has_refs ? item : NULL;
}

// Only JSON can nest deeper than its type says, and the code that follows it recurses.
static uint32_t json_depth(const stoa_schema *schema, stoa_type type, const uint8_t *content,
                           uint32_t size) {
    if (type != STOA_JSON_ARRAY && type != STOA_JSON_OBJECT) {
        return 0;
    }
    uint32_t deepest = 0;
    for (uint32_t at = 0; at < size; at += sizeof(stoa_ref)) {
        uint32_t depth = stoa_blob_of(schema, stoa_load_ref(content + at))->depth;
        deepest = depth > deepest ? depth : deepest;
    }
    return deepest + 1;
}

static stoa_status intern(stoa_schema *schema, stoa_type type, const void *content, uint32_t size,
                          stoa_ref *ref) {
    uint32_t hash = hash_of(schema, type, content, size);
    *ref = find(schema, type, content, size, hash);
    if (*ref != 0) {
        stoa_heap_retain(schema, *ref);
        return STOA_OK;
    }
    uint32_t depth = json_depth(schema, type, content, size);
    if (depth > STOA_MAX_DEPTH) {
        return STOA_FAIL(schema->context, STOA_ERROR_LIMIT,
                         "A JSON value nests deeper than %u levels. Flatten it.", STOA_MAX_DEPTH);
    }
    STOA_TRY(stoa_index_reserve(schema->context, &schema->heap.by_hash, 1));
    STOA_TRY(add_blob(schema, type, size, ref));
    stoa_blob *blob = schema->heap.slots.items[*ref].blob;
    blob->hash = hash;
    blob->depth = depth;
    stoa_index_insert(&schema->heap.by_hash, hash, *ref);
    if (size > 0) {
        memcpy(blob->content, content, size);
        const stoa_type_info *item = items_with_refs(schema, type);
        if (item) {
            stoa_values_retain(schema, item, blob->content, size / item->size);
        }
    }
    return STOA_OK;
}

typedef struct keyed_item {
    const stoa_blob *key;
    const uint8_t *item;
} keyed_item;

static bool comes_before(keyed_item one, keyed_item other) {
    const stoa_blob *left = one.key;
    const stoa_blob *right = other.key;
    int order =
        memcmp(left->content, right->content, left->size < right->size ? left->size : right->size);
    return order != 0 ? order < 0 : left->size < right->size;
}

static void sift_down(keyed_item *items, size_t count, size_t at, keyed_item item) {
    for (size_t child = 2 * at + 1; child < count; at = child, child = 2 * at + 1) {
        child += child + 1 < count && comes_before(items[child], items[child + 1]);
        if (!comes_before(item, items[child])) {
            break;
        }
        items[at] = items[child];
    }
    items[at] = item;
}

// A heapsort, which is a fraction of the size of the C library's qsort.
static void sort_by_key(keyed_item *items, size_t count) {
    for (size_t at = count / 2; at-- > 0;) {
        sift_down(items, count, at, items[at]);
    }
    while (count-- > 1) {
        keyed_item last = items[count];
        items[count] = items[0];
        sift_down(items, count, 0, last);
    }
}

// Sorting by key gives equal maps equal bytes, whatever order they were built in.
static stoa_status intern_map(stoa_schema *schema, stoa_type type, const uint8_t *content,
                              uint32_t size, stoa_ref *ref) {
    size_t item_size = stoa_type_of(schema, stoa_type_of(schema, type)->item)->size;
    size_t count = size / item_size;
    uint64_t bytes = (uint64_t)count * sizeof(keyed_item) + size;
    keyed_item *order = stoa_allocate(schema->context, bytes);
    if (!order) {
        return STOA_ERROR_LIMIT;
    }
    for (size_t at = 0; at < count; at++) {
        const uint8_t *item = content + at * item_size;
        order[at] = (keyed_item){stoa_blob_of(schema, stoa_load_ref(item)), item};
    }
    sort_by_key(order, count);

    uint8_t *sorted = (uint8_t *)(order + count);
    stoa_status status = STOA_OK;
    for (size_t at = 0; at < count; at++) {
        memcpy(sorted + at * item_size, order[at].item, item_size);
        if (at > 0 && order[at].key == order[at - 1].key) {
            status = STOA_FAIL(schema->context, STOA_ERROR_SHAPE,
                               "A map has the key \"%s\" twice. Keep one.", order[at].key->content);
        }
    }
    if (status == STOA_OK) {
        status = intern(schema, type, sorted, size, ref);
    }
    stoa_release(schema->context, order, bytes);
    return status;
}

stoa_status stoa_heap_make(stoa_schema *schema, stoa_type type, const void *content, uint32_t size,
                           stoa_ref *ref) {
    // In JSON ref 0 is null, so there the empty values need blobs.
    bool is_json = type >= STOA_JSON_BOOL && type <= STOA_JSON_OBJECT;
    stoa_kind kind = stoa_type_of(schema, type)->kind;
    if (size == 0 && !is_json) {
        *ref = 0;
        return STOA_OK;
    }
    if (kind == STOA_KIND_MAP && size > 0) {
        return intern_map(schema, type, content, size, ref);
    }
    // Strings are equal whatever the default of their type.
    return intern(schema, kind == STOA_KIND_STRING && !is_json ? STOA_STRING : type, content, size,
                  ref);
}

// Gives the list that the blob has come to equal, which is itself if there is no other.
static stoa_ref splice_in_place(stoa_schema *schema, stoa_ref ref, uint32_t offset, uint32_t size,
                                const void *item) {
    stoa_heap *heap = &schema->heap;
    stoa_blob *blob = heap->slots.items[ref].blob;
    const stoa_type_info *type = stoa_type_of(schema, stoa_type_of(schema, blob->type)->item);
    uint8_t *place = blob->content + offset;
    stoa_values_retain(schema, type, item, item != NULL);
    stoa_values_release(schema, type, place, offset < blob->size);
    memmove(place, item ? item : place + type->size, item ? type->size : size - offset);
    blob->content[size] = 0;
    blob->size = size;
    blob->serial = ++heap->latest_serial;
    stoa_index_remove(&heap->by_hash, blob->hash, ref);
    blob->hash = hash_of(schema, blob->type, blob->content, size);
    stoa_ref equal = find(schema, blob->type, blob->content, size, blob->hash);
    stoa_index_insert(&heap->by_hash, blob->hash, ref);
    return equal != 0 ? equal : ref;
}

stoa_status stoa_heap_splice(stoa_schema *schema, stoa_ref *list, uint32_t position,
                             const void *item) {
    const stoa_blob *blob = stoa_blob_of(schema, *list);
    uint32_t stride = stoa_type_of(schema, stoa_type_of(schema, blob->type)->item)->size;
    uint32_t offset = position * stride;
    uint32_t added = item ? stride : 0;
    uint32_t rest = offset < blob->size ? blob->size - offset - stride : 0;
    uint32_t size = offset + added + rest;
    if (blob->references == 1 &&
        blob_bytes(schema, blob->type, size) == blob_bytes(schema, blob->type, blob->size)) {
        *list = splice_in_place(schema, *list, offset, size, item);
        stoa_heap_retain(schema, *list);
        return STOA_OK;
    }
    uint8_t *content = stoa_allocate(schema->context, size);
    if (!content) {
        return STOA_ERROR_LIMIT;
    }
    memcpy(content, blob->content, offset);
    memcpy(content + offset, item ? item : blob->content, added);
    memcpy(content + offset + added, blob->content + blob->size - rest, rest);
    stoa_status status = stoa_heap_make(schema, blob->type, content, size, list);
    stoa_release(schema->context, content, size);
    return status;
}

stoa_status stoa_heap_make_text(stoa_schema *schema, const char *text, stoa_ref *ref) {
    size_t size = strlen(text);
    *ref = 0;
    return size == 0 ? STOA_OK : intern(schema, STOA_STRING, text, (uint32_t)size, ref);
}

stoa_status stoa_heap_make_object(stoa_schema *schema, stoa_ref *ref) {
    return add_blob(schema, STOA_OBJECT, 0, ref);
}

void stoa_heap_release(stoa_schema *schema, stoa_ref ref) {
    stoa_heap *heap = &schema->heap;
    stoa_blob *blob = heap->slots.items[ref].blob;
    if (ref == 0 || --blob->references > 0) {
        return;
    }
    // An object's slot waits until the host has heard that it is gone.
    stoa_ref *list = &heap->first_released_object;
    if (blob->type != STOA_OBJECT) {
        list = &heap->first_free;
        stoa_index_remove(&heap->by_hash, blob->hash, ref);
        const stoa_type_info *item = items_with_refs(schema, blob->type);
        if (item) {
            stoa_values_release(schema, item, blob->content, blob->size / item->size);
        }
    }
    stoa_release(schema->context, blob, blob_bytes(schema, blob->type, blob->size));
    heap->slots.items[ref] = (stoa_heap_slot){.next = *list};
    *list = ref;
}

stoa_status stoa_heap_defer_release(stoa_schema *schema, stoa_ref ref) {
    stoa_words *temporaries = &schema->heap.temporaries;
    stoa_status status = STOA_RESERVE(schema->context, *temporaries, 1);
    if (status == STOA_OK) {
        temporaries->items[temporaries->count++] = ref;
    } else {
        stoa_heap_release(schema, ref);
    }
    return status;
}

void stoa_heap_release_temporaries(stoa_schema *schema) {
    stoa_words *temporaries = &schema->heap.temporaries;
    while (temporaries->count > 0) {
        stoa_heap_release(schema, temporaries->items[--temporaries->count]);
    }
}

stoa_ref stoa_heap_next_released_object(stoa_schema *schema) {
    stoa_heap *heap = &schema->heap;
    stoa_ref ref = heap->first_released_object;
    if (ref != 0) {
        heap->first_released_object = heap->slots.items[ref].next;
        heap->slots.items[ref].next = heap->first_free;
        heap->first_free = ref;
    }
    return ref;
}
