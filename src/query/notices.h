// Subscriptions, and the queue of notices that the host delivers after each change.
#ifndef STOA_NOTICES_H
#define STOA_NOTICES_H

#include "query/view.h"

typedef struct stoa_subscription {
    const stoa_view *view;
    uint32_t id;
    uint32_t events;
} stoa_subscription;

typedef struct stoa_notices {
    STOA_ARRAY(stoa_subscription) subscriptions; // ascending by id
    stoa_bytes queue;
    uint32_t next;    // the offset of the first notice that still owns its refs
    bool next_is_out; // that notice was handed to the host
    uint32_t latest_id;
    uint32_t version; // rises when the subscriptions change
} stoa_notices;

stoa_status stoa_notices_subscribe(stoa_store *store, stoa_notices *notices, const stoa_view *view,
                                   uint32_t events, uint32_t *id);
void stoa_notices_unsubscribe(stoa_notices *notices, uint32_t id);
void stoa_notices_free(stoa_store *store, stoa_notices *notices);

stoa_status stoa_notices_measure(stoa_store *store, const stoa_notices *notices, stoa_table *from,
                                 stoa_table *to, uint32_t rows, uint64_t *bytes);

// Adds the most room that the notices for a move of `rows` entities can take. Either table may be
// NULL. This finds each table's audience, so that a move tests no subscription that matches
// neither.
static inline stoa_status stoa_notices_need(stoa_store *store, const stoa_notices *notices,
                                            stoa_table *from, stoa_table *to, uint32_t rows,
                                            uint64_t *bytes) {
    bool any = notices->subscriptions.count > 0;
    return any ? stoa_notices_measure(store, notices, from, to, rows, bytes) : STOA_OK;
}

// Whether a move that was measured can have notices.
static inline bool stoa_notices_concern(const stoa_notices *notices, const stoa_table *from,
                                        const stoa_table *to) {
    return notices->subscriptions.count > 0 &&
           (from ? from->audience.hash : 0) != (to ? to->audience.hash : 0);
}

// Whether a move is known to have none, without being measured.
static inline bool stoa_notices_are_quiet(const stoa_notices *notices, const stoa_table *from,
                                          const stoa_table *to) {
    return notices->subscriptions.count == 0 ||
           ((!from || from->audience.version == notices->version) &&
            (!to || to->audience.version == notices->version) &&
            !stoa_notices_concern(notices, from, to));
}

// Queues the notices for an entity that is about to leave `row` of `from` for `to`, in room that
// was measured and then reserved in `queue`.
void stoa_notices_post(stoa_store *store, stoa_notices *notices, stoa_entity entity,
                       const stoa_table *from, uint32_t row, const stoa_table *to, uint32_t reason);

const stoa_notice *stoa_notices_take(stoa_store *store, stoa_notices *notices);

// The notice that the host is delivering, if it is about this entity.
static inline const stoa_notice *stoa_notices_current(const stoa_notices *notices,
                                                      stoa_entity entity) {
    const stoa_notice *notice =
        notices->next_is_out ? (const void *)(notices->queue.items + notices->next) : NULL;
    return notice && notice->entity == entity ? notice : NULL;
}

#endif
