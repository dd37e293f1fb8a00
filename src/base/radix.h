// Sorts values by 32-bit keys, a digit at a time, in time proportional to their count.
#ifndef STOA_RADIX_H
#define STOA_RADIX_H

#include <stdint.h>

typedef struct stoa_radix_item {
    _Alignas(8) uint32_t key;
    uint32_t value;
} stoa_radix_item;

// Returns `items` or `spare`, which has room for as many: the one that has them by ascending key.
// Equal keys keep their order.
stoa_radix_item *stoa_radix_sort(stoa_radix_item *items, stoa_radix_item *spare, uint32_t count);

#endif
