// Growth and release of arrays.
#include "base/array.h"

#include <string.h>

enum {
    MIN_CAPACITY = 8
};

stoa_status stoa_array_grow(stoa_context *context, stoa_array *array, size_t item_size,
                            uint64_t capacity) {
    if (capacity > INT32_MAX) {
        return STOA_FAIL(context, STOA_ERROR_LIMIT,
                         "The operation needs a buffer of over 2 GB. Split it into smaller ones.");
    }
    uint64_t doubled = array->capacity ? 2 * (uint64_t)array->capacity : MIN_CAPACITY;
    if (capacity < doubled) {
        capacity = doubled;
    }
    void *items = stoa_allocate(context, capacity * item_size);
    if (!items) {
        return STOA_ERROR_LIMIT;
    }
    if (array->count > 0) {
        memcpy(items, array->items, array->count * item_size);
    }
    stoa_release(context, array->items, (uint64_t)array->capacity * item_size);
    array->items = items;
    array->capacity = (uint32_t)capacity;
    return STOA_OK;
}

stoa_status stoa_array_grow_waived(stoa_context *context, stoa_array *array, size_t item_size,
                                   uint64_t capacity) {
    context->overdraft++;
    stoa_status status = stoa_array_grow(context, array, item_size, capacity);
    context->overdraft--;
    return status;
}

stoa_status stoa_array_extend(stoa_context *context, stoa_array *array, size_t item_size,
                              uint64_t count) {
    if (count > array->capacity) {
        STOA_TRY(stoa_array_grow(context, array, item_size, count));
    }
    memset((uint8_t *)array->items + array->count * item_size, 0,
           (size_t)(count - array->count) * item_size);
    array->count = (uint32_t)count;
    return STOA_OK;
}

void stoa_array_free(stoa_context *context, stoa_array *array, size_t item_size) {
    stoa_release(context, array->items, (uint64_t)array->capacity * item_size);
    *array = (stoa_array){0};
}

stoa_status stoa_bytes_append(stoa_context *context, stoa_bytes *bytes, const void *data,
                              size_t size) {
    if (size > 0) {
        STOA_TRY(STOA_RESERVE(context, *bytes, size));
        memcpy(bytes->items + bytes->count, data, size);
        bytes->count += (uint32_t)size;
    }
    return STOA_OK;
}
