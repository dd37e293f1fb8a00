// Each item is no greater than the two at twice its position plus one and two.
#include "base/ranking.h"

void stoa_ranking_add(stoa_ranking *ranking, uint64_t number) {
    uint64_t *items = ranking->items;
    uint32_t at = ranking->count++;
    for (; at > 0 && number < items[(at - 1) / 2]; at = (at - 1) / 2) {
        items[at] = items[(at - 1) / 2];
    }
    items[at] = number;
}

uint64_t stoa_ranking_take(stoa_ranking *ranking) {
    uint64_t *items = ranking->items;
    uint64_t least = items[0];
    uint64_t last = items[--ranking->count];
    uint32_t at = 0;
    for (uint32_t child = 1; child < ranking->count; child = 2 * at + 1) {
        child += child + 1 < ranking->count && items[child + 1] < items[child];
        if (last <= items[child]) {
            break;
        }
        items[at] = items[child];
        at = child;
    }
    items[at] = last;
    return least;
}
