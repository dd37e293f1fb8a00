// Variable-length values: immutable, interned and reference counted.
//
// Interning makes equality a comparison of refs and a copy an increment, so tables, queues and
// snapshots treat strings and lists as four plain bytes.
#ifndef STOA_HEAP_H
#define STOA_HEAP_H

#include "schema/schema.h"

stoa_status stoa_heap_init(stoa_schema *schema);
void stoa_heap_free(stoa_schema *schema);

// Ref 0 has a blob too, which is empty.
static inline const stoa_blob *stoa_blob_of(const stoa_schema *schema, stoa_ref ref) {
    return schema->heap.slots.items[ref].blob;
}

static inline const char *stoa_text_of(const stoa_schema *schema, stoa_ref ref) {
    return (const char *)stoa_blob_of(schema, ref)->content;
}

static inline bool stoa_heap_holds(const stoa_schema *schema, stoa_ref ref) {
    return ref < schema->heap.slots.count && schema->heap.slots.items[ref].blob;
}

// Yields a ref that the caller must release. Refs inside the content are borrowed. The items of a
// map may be in any order, but a repeated key is a failure.
stoa_status stoa_heap_make(stoa_schema *schema, stoa_type type, const void *content, uint32_t size,
                           stoa_ref *ref);
stoa_status stoa_heap_make_text(stoa_schema *schema, const char *text, stoa_ref *ref);
stoa_status stoa_heap_make_object(stoa_schema *schema, stoa_ref *ref);

// Yields a ref, which the caller must release, to a list that is not empty with the item at a
// position replaced, or appended, or for NULL removed. The caller must then put it in place of its
// own reference to the old list: if that was the only one, the old list may be gone already.
stoa_status stoa_heap_splice(stoa_schema *schema, stoa_ref *list, uint32_t position,
                             const void *item);

// The ref of a string if there is one already, borrowed; else 0.
stoa_ref stoa_heap_find_text(const stoa_schema *schema, const char *text, uint32_t size);

static inline void stoa_heap_retain(stoa_schema *schema, stoa_ref ref) {
    if (ref != 0) {
        schema->heap.slots.items[ref].blob->references++;
    }
}

void stoa_heap_release(stoa_schema *schema, stoa_ref ref);

// Hands the caller's reference to the list of temporaries; releases it on failure.
stoa_status stoa_heap_defer_release(stoa_schema *schema, stoa_ref ref);
void stoa_heap_release_temporaries(stoa_schema *schema);

stoa_ref stoa_heap_next_released_object(stoa_schema *schema);

#endif
