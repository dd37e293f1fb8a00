// The slots that were lately written or moved, so that a change reader need look at no others.
//
// It is a ring, kept only while there are readers. What it does not note, such as the writes of a
// walk, is marked in the stoa_activity of the table or the holding, which a reader then scans.
#ifndef STOA_JOURNAL_H
#define STOA_JOURNAL_H

#include "storage/slots.h"

// Gives the ring room in proportion to the store, if there is memory. Its notes may be lost.
void stoa_journal_fit(stoa_store *store);
void stoa_journal_free(stoa_store *store);

// Whether the notes from a position to the end are all still there.
static inline bool stoa_journal_reaches(const stoa_journal *journal, uint64_t position) {
    return journal->end - position <= journal->capacity;
}

static inline uint32_t *stoa_journal_at(const stoa_journal *journal, uint64_t position) {
    return &journal->slots[position & (journal->capacity - 1)];
}

// Records that something happened to some entities, whose handles lie `stride` bytes apart.
static STOA_INLINE void stoa_journal_note(stoa_store *store, stoa_activity *activity,
                                          const void *handles, uint32_t stride, uint32_t count) {
    stoa_journal *journal = &store->journal;
    activity->latest = store->now.revision;
    if (count > journal->capacity) {
        activity->unnoted = store->now.revision;
        return;
    }
    for (uint32_t at = 0; at < count; at++) {
        *stoa_journal_at(journal, journal->end++) =
            stoa_slot_of(stoa_handle_at(handles, stride, at));
    }
}

#endif
