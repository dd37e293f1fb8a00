// Each pass is a stable counting sort, from the lowest digit up. Bits that all items share get
// none.
#include "base/radix.h"

#include <stdbool.h>
#include <string.h>

// Wider digits take fewer passes, but each pass then has more counters to clear and add up.
enum {
    NARROW_BITS = 6,
    WIDE_BITS = 11,
    LEAST_FOR_WIDE = 1024
};

static void distribute(const stoa_radix_item *from, stoa_radix_item *to, uint32_t count,
                       uint32_t shift, uint32_t mask) {
    uint32_t starts[1U << WIDE_BITS];
    memset(starts, 0, (mask + 1) * sizeof *starts);
    const stoa_radix_item *end = from + count;
    for (const stoa_radix_item *item = from; item < end; item++) {
        starts[item->key >> shift & mask]++;
    }
    uint32_t start = 0;
    for (uint32_t digit = 0; digit <= mask; digit++) {
        uint32_t size = starts[digit];
        starts[digit] = start;
        start += size;
    }
    for (const stoa_radix_item *item = from; item < end; item++) {
        to[starts[item->key >> shift & mask]++] = *item;
    }
}

// The bits that need sorting by: those that vary, unless the keys ascend already.
static uint32_t unsorted_bits(const stoa_radix_item *items, uint32_t count) {
    uint32_t varying = 0;
    bool descends = false;
    for (uint32_t at = 1; at < count; at++) {
        varying |= items[at].key ^ items[at - 1].key;
        descends |= items[at].key < items[at - 1].key;
    }
    return descends ? varying : 0;
}

stoa_radix_item *stoa_radix_sort(stoa_radix_item *items, stoa_radix_item *spare, uint32_t count) {
    uint32_t mask = (1U << (count < LEAST_FOR_WIDE ? NARROW_BITS : WIDE_BITS)) - 1;
    for (uint32_t bits = unsorted_bits(items, count); bits != 0;) {
        uint32_t shift = (uint32_t)__builtin_ctz(bits);
        distribute(items, spare, count, shift, mask);
        bits &= ~(mask << shift);
        stoa_radix_item *sorted = spare;
        spare = items;
        items = sorted;
    }
    return items;
}
