// Comparing with a copy is exact however the values were written, and nets out a value that
// changed and changed back. The journal and the stamps only say which rows are worth a look.
#include "query/reader.h"

#include "base/ranking.h"
#include "storage/journal.h"
#include "storage/stamps.h"
#include "storage/tables.h"

// One read.
typedef struct reading {
    stoa_store *store;
    stoa_reader *reader;
    stoa_changes *changes;
    bool is_stale;      // any table may differ, or be gone
    bool has_journal;   // it has every note since the last read
    stoa_ranking noted; // entries, or else positions in the view with rows
} reading;

// Whether there was activity that the journal cannot account for.
static bool needs_scan(const reading *work, stoa_activity activity) {
    return (work->has_journal ? activity.unnoted : activity.latest) >= work->reader->revision;
}

static const stoa_holding *holding_at(const reading *work, const stoa_table *table, uint32_t term) {
    return stoa_holding_of(table, work->reader->view->data.items[term].component);
}

static void drop_departed(reading *work) {
    stoa_replica *copy = &work->reader->copy;
    const stoa_journal *journal = &work->store->journal;
    bool scans = work->is_stale;
    for (uint32_t at = 0; at < copy->view->tables.count; at++) {
        scans |= needs_scan(work, copy->view->tables.items[at]->moves);
    }
    for (uint32_t offset = 0; scans && offset < copy->entries.count; offset += copy->entry_size) {
        stoa_replica_drop_departed(work->store, copy, offset, &work->changes->removed);
    }
    for (uint64_t at = work->reader->position; !scans && at != journal->end; at++) {
        uint32_t known = copy->entry_by_slot.items[*stoa_journal_at(journal, at)];
        if (known != 0) {
            stoa_ranking_add(&work->noted, known - 1);
        }
    }
    while (work->noted.count > 0) {
        uint32_t offset = (uint32_t)stoa_ranking_take(&work->noted);
        stoa_replica_drop_departed(work->store, copy, offset, &work->changes->removed);
    }
}

static void rank_noted_rows(reading *work) {
    const stoa_store *store = work->store;
    const stoa_view *view = work->reader->view;
    for (uint64_t at = work->reader->position; at != store->journal.end; at++) {
        const stoa_record *record = &store->records.items[*stoa_journal_at(&store->journal, at)];
        const stoa_table *table = stoa_table_of(store, record);
        if (stoa_view_matches_table(view, table)) {
            uint64_t position = stoa_tables_position(view->tables.items, view->tables.count, table);
            stoa_ranking_add(&work->noted, position << 32 | record->row);
        }
    }
}

// Compares the noted rows of the table at a position. A row that comes again finds no difference.
static void compare_noted(reading *work, uint32_t position, bool was_scanned) {
    while (work->noted.count > 0 && work->noted.items[0] >> 32 == position) {
        uint32_t row = (uint32_t)stoa_ranking_take(&work->noted);
        if (!was_scanned) {
            stoa_replica_compare(work->store, &work->reader->copy,
                                 work->reader->view->tables.items[position], row, 1, work->changes);
        }
    }
}

// Whether any of some rows has a stamp since the last read.
static bool any_written(const reading *work, const stoa_table *table, uint32_t row, uint32_t end) {
    double revision = work->reader->revision;
    for (uint32_t term = 0; term < work->reader->view->data.count; term++) {
        const stoa_holding *holding = holding_at(work, table, term);
        if (!holding || holding->writes.latest < revision) {
            continue;
        }
        bool is_written = holding->stamp.revision >= revision;
        for (uint32_t at = row; !is_written && at < end; at++) {
            is_written = stoa_row_stamps(holding)[at].revision >= revision;
        }
        if (is_written) {
            return true;
        }
    }
    return false;
}

// Returns false if the journal has all that happened to the table.
static bool scan_table(reading *work, const stoa_table *table) {
    // Rows that came keep their old stamps, and a walk's writes are not stamped yet.
    bool trusts_stamps = !work->is_stale && table->moves.latest < work->reader->revision;
    bool scans = work->is_stale || needs_scan(work, table->moves);
    for (uint32_t term = 0; term < work->reader->view->data.count; term++) {
        const stoa_holding *holding = holding_at(work, table, term);
        scans |= holding && (holding->shadowed || needs_scan(work, holding->writes));
        trusts_stamps &= !holding || !holding->shadowed;
    }
    for (uint32_t row = 0; scans && row < table->count; row += STOA_REPLICA_ROWS) {
        uint32_t count =
            table->count - row < STOA_REPLICA_ROWS ? table->count - row : STOA_REPLICA_ROWS;
        if (!trusts_stamps || any_written(work, table, row, row + count)) {
            stoa_replica_compare(work->store, &work->reader->copy, table, row, count,
                                 work->changes);
        }
    }
    return scans;
}

stoa_status stoa_reader_compare(stoa_store *store, stoa_reader *reader, stoa_bytes *buffer,
                                stoa_changes *changes) {
    const stoa_view *view = reader->view;
    reading work = {.store = store, .reader = reader, .changes = changes};
    work.is_stale = store->retouched >= reader->revision;
    work.has_journal = !work.is_stale && stoa_journal_reaches(&store->journal, reader->position);
    uint64_t notes = work.has_journal ? store->journal.end - reader->position : 0;
    uint32_t size = stoa_view_size(view);
    uint32_t known = reader->copy.entries.count / reader->copy.entry_size;
    buffer->count = 0;
    STOA_TRY(STOA_RESERVE(store->context, *buffer, (notes + size + known + 1) * sizeof(uint64_t)));
    STOA_TRY(stoa_replica_reserve(store, &reader->copy, size));
    reader->position = store->journal.end - notes;

    // Only known entities can be removed or changed, so those two lists share their room.
    stoa_entity *removed = (void *)buffer->items;
    work.noted.items = removed + known + size;
    *changes = (stoa_changes){.added.items = removed + known, .removed.items = removed};
    drop_departed(&work);
    changes->changed.items = removed + changes->removed.count;
    rank_noted_rows(&work);
    for (uint32_t at = 0; at < view->tables.count; at++) {
        compare_noted(&work, at, scan_table(&work, view->tables.items[at]));
    }
    stoa_journal_fit(store);
    reader->position = store->journal.end;
    reader->revision = stoa_next_stamp(store).revision;
    return STOA_OK;
}

static void unwatch(stoa_store *store, stoa_tracker *tracker, const stoa_view *view,
                    uint32_t count) {
    for (uint32_t term = 0; term < count; term++) {
        stoa_tracker_unwatch(store, tracker, view->data.items[term].component, NULL);
    }
}

stoa_status stoa_reader_open(stoa_store *store, stoa_tracker *tracker, const stoa_view *view,
                             stoa_reader *reader) {
    *reader = (stoa_reader){.view = view};
    stoa_replica_open(store, view, &reader->copy);
    for (uint32_t term = 0; term < view->data.count; term++) {
        stoa_status status =
            stoa_tracker_watch(store, tracker, view->data.items[term].component, NULL);
        if (status != STOA_OK) {
            unwatch(store, tracker, view, term);
            return status;
        }
    }
    stoa_bytes buffer = {0};
    stoa_changes everything;
    stoa_status status = stoa_reader_compare(store, reader, &buffer, &everything);
    STOA_FREE(store->context, buffer);
    if (status != STOA_OK) {
        stoa_reader_close(store, tracker, reader);
    }
    return status;
}

void stoa_reader_close(stoa_store *store, stoa_tracker *tracker, stoa_reader *reader) {
    if (reader->redefined) {
        return;
    }
    stoa_replica_close(store, &reader->copy);
    unwatch(store, tracker, reader->view, reader->view->data.count);
}
