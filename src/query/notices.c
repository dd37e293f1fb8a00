// Turns moves between tables into notices, first in, first out.
#include "query/notices.h"

#include "base/hash.h"
#include "query/cells.h"
#include "schema/heap.h"
#include "schema/value.h"
#include "storage/hierarchy.h"
#include "storage/keys.h"
#include "storage/slots.h"

// A restore or a despawn may pass the cap for its notices. Once they are delivered, the queue keeps
// at most one part in this many of the cap, so that it does not take the entities' room.
enum {
    KEPT_SHARE = 256
};

enum {
    ANY_ENTRY = STOA_ON_ENTER_SPAWN | STOA_ON_ENTER_ADD | STOA_ON_ENTER_RESTORE
};

stoa_status stoa_notices_subscribe(stoa_store *store, stoa_notices *notices, const stoa_view *view,
                                   uint32_t events, uint32_t *id) {
    STOA_TRY(STOA_RESERVE(store->context, notices->subscriptions, 1));
    *id = ++notices->latest_id;
    notices->subscriptions.items[notices->subscriptions.count++] =
        (stoa_subscription){view, *id, events & STOA_ON_ENTER ? events | ANY_ENTRY : events};
    notices->version++;
    return STOA_OK;
}

static stoa_subscription *find(const stoa_notices *notices, uint32_t id) {
    uint32_t low = 0;
    uint32_t high = notices->subscriptions.count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        stoa_subscription *subscription = &notices->subscriptions.items[middle];
        if (subscription->id == id) {
            return subscription;
        }
        if (subscription->id < id) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return NULL;
}

void stoa_notices_unsubscribe(stoa_notices *notices, uint32_t id) {
    stoa_subscription *subscription = find(notices, id);
    if (subscription) {
        stoa_subscription *last = &notices->subscriptions.items[--notices->subscriptions.count];
        memmove(subscription, subscription + 1, (size_t)(last - subscription) * sizeof *last);
        notices->version++;
    }
}

void stoa_notices_free(stoa_store *store, stoa_notices *notices) {
    STOA_FREE(store->context, notices->subscriptions);
    STOA_FREE(store->context, notices->queue);
}

static stoa_status find_audience(stoa_store *store, const stoa_notices *notices,
                                 stoa_table *table) {
    if (!table || table->audience.version == notices->version) {
        return STOA_OK;
    }
    stoa_audience *audience = &table->audience;
    *audience = (stoa_audience){.members = audience->members};
    audience->members.count = 0;
    for (uint32_t at = 0; at < notices->subscriptions.count; at++) {
        const stoa_subscription *subscription = &notices->subscriptions.items[at];
        if (!stoa_view_matches_table(subscription->view, table)) {
            continue;
        }
        STOA_TRY(STOA_RESERVE_WAIVED(store->context, audience->members, 1));
        audience->members.items[audience->members.count++] = at;
        audience->hash = stoa_mix(audience->hash + subscription->id);
        if (subscription->events & ANY_ENTRY) {
            audience->enter_bytes += sizeof(stoa_notice);
        }
        if (subscription->events & STOA_ON_EXIT) {
            audience->exit_bytes += sizeof(stoa_notice) + subscription->view->cell_bytes;
        }
    }
    audience->version = notices->version;
    return STOA_OK;
}

stoa_status stoa_notices_measure(stoa_store *store, const stoa_notices *notices, stoa_table *from,
                                 stoa_table *to, uint32_t rows, uint64_t *bytes) {
    STOA_TRY(find_audience(store, notices, from));
    STOA_TRY(find_audience(store, notices, to));
    if (stoa_notices_concern(notices, from, to)) {
        *bytes += (uint64_t)rows *
                  ((from ? from->audience.exit_bytes : 0) + (to ? to->audience.enter_bytes : 0));
    }
    return STOA_OK;
}

// Queues one subscription's notice, if it listens for the event. An exit has the values in `row`.
static void post_one(stoa_store *store, stoa_notices *notices,
                     const stoa_subscription *subscription, stoa_entity entity,
                     const stoa_table *from, uint32_t row, uint32_t reason) {
    if (!(subscription->events & reason)) {
        return;
    }
    uint32_t event = reason & ANY_ENTRY ? STOA_ON_ENTER : reason;
    const stoa_view *view = subscription->view;
    uint8_t *start = notices->queue.items + notices->queue.count;
    uint32_t size = sizeof(stoa_notice);
    for (uint32_t at = 0; event != STOA_ON_ENTER && at < view->data.count; at++) {
        stoa_component component = view->data.items[at].component;
        const stoa_cell *cell = stoa_cell_fill(store, from, row, component, start + size);
        stoa_values_retain(store->schema, stoa_component_of(store->schema, component)->layout,
                           cell + 1, cell->held);
        size += cell->size;
    }
    stoa_notice *notice = (void *)start;
    *notice = (stoa_notice){entity, view, subscription->id, event, size, 0, STOA_NONE};
    if (event != STOA_ON_ENTER) {
        uint32_t parent = stoa_link_of(store, stoa_slot_of(entity)).parent;
        notice->parent = parent != 0 ? stoa_handle_of(store, parent) : STOA_NONE;
        notice->key = stoa_key_of_slot(store, stoa_slot_of(entity));
        stoa_heap_retain(store->schema, notice->key);
    }
    notices->queue.count += size;
}

// A member of an audience, or past the last a number above any.
static uint32_t member_at(const stoa_table *table, uint32_t at) {
    return table && at < table->audience.members.count ? table->audience.members.items[at]
                                                       : UINT32_MAX;
}

void stoa_notices_post(stoa_store *store, stoa_notices *notices, stoa_entity entity,
                       const stoa_table *from, uint32_t row, const stoa_table *to,
                       uint32_t reason) {
    if (!stoa_notices_concern(notices, from, to)) {
        return;
    }
    uint32_t entry = from ? STOA_ON_ENTER_ADD : STOA_ON_ENTER_SPAWN;
    entry = reason == STOA_ON_RESTORE ? STOA_ON_ENTER_RESTORE : entry;
    // The two audiences are merged, and whoever is in only one hears of the move.
    for (uint32_t leaving = 0, entering = 0;;) {
        uint32_t before = member_at(from, leaving);
        uint32_t after = member_at(to, entering);
        if (before != after) {
            post_one(store, notices, &notices->subscriptions.items[before < after ? before : after],
                     entity, from, row, before < after ? reason : entry);
        } else if (before == UINT32_MAX) {
            return;
        }
        leaving += before <= after;
        entering += after <= before;
    }
}

static void discard_next(stoa_store *store, stoa_notices *notices) {
    const stoa_notice *notice = (const void *)(notices->queue.items + notices->next);
    const uint8_t *place = (const uint8_t *)(notice + 1);
    for (uint32_t at = 0; notice->event != STOA_ON_ENTER && at < notice->view->data.count; at++) {
        const stoa_cell *cell = (const void *)place;
        stoa_component component = notice->view->data.items[at].component;
        stoa_values_release(store->schema, stoa_component_of(store->schema, component)->layout,
                            cell + 1, cell->held);
        place += cell->size;
    }
    stoa_heap_release(store->schema, notice->key);
    notices->next += notice->size;
    notices->next_is_out = false;
}

const stoa_notice *stoa_notices_take(stoa_store *store, stoa_notices *notices) {
    while (notices->next < notices->queue.count) {
        const stoa_notice *notice = (const void *)(notices->queue.items + notices->next);
        if (!notices->next_is_out && find(notices, notice->subscription)) {
            notices->next_is_out = true;
            return notice;
        }
        discard_next(store, notices);
    }
    notices->next = 0;
    notices->queue.count = 0;
    if (notices->queue.capacity > store->context->max_bytes / KEPT_SHARE &&
        store->context->max_bytes != SIZE_MAX) {
        STOA_FREE(store->context, notices->queue);
    }
    return NULL;
}
