// Sizes the ring.
#include "storage/journal.h"

// With more notes than a slot in this many, a scan is as quick as sorting them.
enum {
    SLOTS_PER_NOTE = 32,
    LEAST_CAPACITY = 16
};

void stoa_journal_free(stoa_store *store) {
    stoa_journal *journal = &store->journal;
    stoa_release(store->context, journal->slots, (uint64_t)journal->capacity * sizeof(uint32_t));
    journal->slots = NULL;
    journal->capacity = 0;
}

void stoa_journal_fit(stoa_store *store) {
    stoa_journal *journal = &store->journal;
    uint32_t capacity = journal->capacity > 0 ? journal->capacity : LEAST_CAPACITY;
    while (capacity < store->records.count / SLOTS_PER_NOTE) {
        capacity *= 2;
    }
    uint32_t *slots = capacity == journal->capacity
                          ? NULL
                          : stoa_allocate(store->context, (uint64_t)capacity * sizeof *slots);
    if (slots) {
        stoa_journal_free(store);
        // No position from before reaches the new end.
        *journal = (stoa_journal){slots, capacity, journal->end + capacity + 1};
    }
}
