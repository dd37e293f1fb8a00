// Numbers that come out least first: a binary heap in room that the caller gives.
#ifndef STOA_RANKING_H
#define STOA_RANKING_H

#include <stdint.h>

typedef struct stoa_ranking {
    uint64_t *items; // the first is the least
    uint32_t count;
} stoa_ranking;

void stoa_ranking_add(stoa_ranking *ranking, uint64_t number);

// Takes the least out of a ranking that is not empty.
uint64_t stoa_ranking_take(stoa_ranking *ranking);

#endif
