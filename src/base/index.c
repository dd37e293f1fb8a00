// Linear probing, at most half full, with no tombstones so that churn leaves nothing behind.
#include "base/index.h"

#include "base/hash.h"

enum {
    MIN_CAPACITY = 16
};

static uint32_t home_of(const stoa_index *index, uint32_t key) {
    return (uint32_t)((key * STOA_GOLDEN_GAMMA) >> 32) & (index->capacity - 1);
}

stoa_status stoa_index_reserve(stoa_context *context, stoa_index *index, uint32_t extra) {
    uint64_t needed = 2 * ((uint64_t)index->count + extra);
    if (needed <= index->capacity) {
        return STOA_OK;
    }
    uint64_t capacity = MIN_CAPACITY;
    while (capacity < needed) {
        capacity *= 2;
    }
    stoa_index grown = {.capacity = (uint32_t)capacity};
    grown.entries = stoa_allocate_zeroed(context, capacity * sizeof(stoa_index_entry));
    if (!grown.entries) {
        return STOA_ERROR_LIMIT;
    }
    for (uint32_t at = 0; at < index->capacity; at++) {
        if (index->entries[at].value != 0) {
            stoa_index_insert(&grown, index->entries[at].key, index->entries[at].value);
        }
    }
    stoa_index_free(context, index);
    *index = grown;
    return STOA_OK;
}

void stoa_index_insert(stoa_index *index, uint32_t key, uint32_t value) {
    uint32_t at = home_of(index, key);
    while (index->entries[at].value != 0) {
        at = (at + 1) & (index->capacity - 1);
    }
    index->entries[at] = (stoa_index_entry){key, value};
    index->count++;
}

uint32_t stoa_index_next(const stoa_index *index, uint32_t key, uint32_t *probe) {
    if (index->count == 0) {
        return 0;
    }
    uint32_t home = home_of(index, key);
    for (;;) {
        stoa_index_entry entry = index->entries[(home + (*probe)++) & (index->capacity - 1)];
        if (entry.value == 0 || entry.key == key) {
            return entry.value;
        }
    }
}

uint32_t stoa_index_find(const stoa_index *index, uint32_t key) {
    uint32_t probe = 0;
    return stoa_index_next(index, key, &probe);
}

void stoa_index_remove(stoa_index *index, uint32_t key, uint32_t value) {
    uint32_t probe = 0;
    uint32_t found;
    do {
        found = stoa_index_next(index, key, &probe);
    } while (found != 0 && found != value);
    if (found == 0) {
        return;
    }
    uint32_t mask = index->capacity - 1;
    uint32_t gap = (home_of(index, key) + probe - 1) & mask;
    for (uint32_t at = (gap + 1) & mask; index->entries[at].value != 0; at = (at + 1) & mask) {
        // An entry may fill the gap only if that does not put it before its home.
        uint32_t displacement = (at - home_of(index, index->entries[at].key)) & mask;
        if (displacement >= ((at - gap) & mask)) {
            index->entries[gap] = index->entries[at];
            gap = at;
        }
    }
    index->entries[gap] = (stoa_index_entry){0};
    index->count--;
}

void stoa_index_free(stoa_context *context, stoa_index *index) {
    stoa_release(context, index->entries, (uint64_t)index->capacity * sizeof(stoa_index_entry));
    *index = (stoa_index){0};
}
