// Growable arrays. A zeroed one is empty. Growing moves the items.
#ifndef STOA_ARRAY_H
#define STOA_ARRAY_H

#include "base/context.h"

typedef struct stoa_array {
    void *items;
    uint32_t count;
    uint32_t capacity;
} stoa_array;

// An array of `type`, for the macros below.
#define STOA_ARRAY(type)                                                                           \
    union {                                                                                        \
        stoa_array untyped;                                                                        \
        struct {                                                                                   \
            type *items; /* NOLINT(bugprone-macro-parentheses) */                                  \
            uint32_t count;                                                                        \
            uint32_t capacity;                                                                     \
        };                                                                                         \
    }

typedef STOA_ARRAY(uint8_t) stoa_bytes;
typedef STOA_ARRAY(uint32_t) stoa_words;

stoa_status stoa_array_grow(stoa_context *context, stoa_array *array, size_t item_size,
                            uint64_t capacity);
stoa_status stoa_array_grow_waived(stoa_context *context, stoa_array *array, size_t item_size,
                                   uint64_t capacity);
stoa_status stoa_array_extend(stoa_context *context, stoa_array *array, size_t item_size,
                              uint64_t count);
void stoa_array_free(stoa_context *context, stoa_array *array, size_t item_size);

// NOLINTNEXTLINE(bugprone-sizeof-expression)
#define STOA_ITEM_SIZE(array) sizeof(*(array).items)

// Makes room for `extra` more items, so that `items[count++] = item` is safe that many times.
#define STOA_RESERVE(context, array, extra)                                                        \
    ((uint64_t)(extra) <= (array).capacity - (array).count                                         \
         ? STOA_OK                                                                                 \
         : stoa_array_grow(context, &(array).untyped, STOA_ITEM_SIZE(array),                       \
                           (uint64_t)(array).count + (extra)))

// The same even past `max_bytes`, for what a full world needs to be inspected or emptied.
#define STOA_RESERVE_WAIVED(context, array, extra)                                                 \
    ((uint64_t)(extra) <= (array).capacity - (array).count                                         \
         ? STOA_OK                                                                                 \
         : stoa_array_grow_waived(context, &(array).untyped, STOA_ITEM_SIZE(array),                \
                                  (uint64_t)(array).count + (extra)))

// Appends zeroed items until there are at least `wanted`.
#define STOA_EXTEND(context, array, wanted)                                                        \
    ((uint64_t)(wanted) <= (array).count                                                           \
         ? STOA_OK                                                                                 \
         : stoa_array_extend(context, &(array).untyped, STOA_ITEM_SIZE(array), wanted))

// Frees the items and leaves the array empty.
#define STOA_FREE(context, array) stoa_array_free(context, &(array).untyped, STOA_ITEM_SIZE(array))

stoa_status stoa_bytes_append(stoa_context *context, stoa_bytes *bytes, const void *data,
                              size_t size);

#endif
