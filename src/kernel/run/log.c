// Records effects as lanes meet them, and applies them in the order of rows.
#include "kernel/run/log.h"

#include "kernel/run/sources.h"
#include "world/links.h"
#include "world/plain.h"
#include "world/submit.h"

enum {
    DIGIT_BITS = 8,
    DIGITS = 1 << DIGIT_BITS
};

STOA_COLD stoa_status stoa_log_settle(stoa_context *context, stoa_log *log,
                                      uint32_t least_arguments) {
    uint32_t most = least_arguments;
    for (uint32_t at = 0; at < log->sites.count; at++) {
        uint32_t count = log->sites.items[at].argument_count;
        most = count > most ? count : most;
    }
    return STOA_EXTEND(context, log->staging, (uint64_t)most * STOA_ARGUMENT_BYTES);
}

stoa_status stoa_log_begin(stoa_world *world, stoa_log *log) {
    for (uint32_t at = 0; at < log->sites.count; at++) {
        const stoa_site *site = &log->sites.items[at];
        if (site->kind == STOA_SITE_COMMAND) {
            STOA_TRY(stoa_command_check(world, (void *)(log->templates.items + site->start)));
        } else if (site->kind == STOA_SITE_EVENT) {
            STOA_TRY(stoa_world_allow(world, site->layout.component, STOA_ACCESS_WRITE));
        }
    }
    log->entries.count = 0;
    log->records.count = 0;
    log->write_count = 0;
    log->is_in_order = true;
    log->status = STOA_OK;
    return STOA_OK;
}

static STOA_APART stoa_status submit_links(stoa_world *world, stoa_command *command) {
    stoa_words *temporaries = &world->schema.heap.temporaries;
    uint32_t earlier = temporaries->count;
    stoa_status status = stoa_links_adapt(world, command);
    status = status == STOA_OK ? stoa_submit(world, command) : status;
    while (temporaries->count > earlier) {
        stoa_heap_release(&world->schema, temporaries->items[--temporaries->count]);
    }
    return status;
}

static STOA_APART stoa_status submit(stoa_world *world, stoa_command *command) {
    bool is_done = command->operation == STOA_OPERATION_SPAWN
                       ? stoa_queue_plain_spawn(world, command)
                       : command->operation == STOA_OPERATION_DESPAWN &&
                             stoa_queue_plain_despawn(world, command->entity);
    if (is_done) {
        return STOA_OK;
    }
    return stoa_has_relations(world) ? submit_links(world, command) : stoa_submit(world, command);
}

static void fill(const stoa_log *log, const stoa_site *site, uint32_t lane, uint8_t *record) {
    const uint8_t *template = log->templates.items + site->start;
    for (uint32_t at = 0; at != site->size; at += sizeof(uint64_t)) {
        memcpy(record + at, template + at, sizeof(uint64_t));
    }
    const uint8_t *staged = log->staging.items;
    for (uint32_t at = 0; at < site->argument_count; at++, staged += STOA_ARGUMENT_BYTES) {
        stoa_site_argument argument = log->arguments.items[site->first_argument + at];
        stoa_copy_cell(record + argument.offset, staged + lane * (argument.size == 8 ? 8 : 4),
                       argument.size);
    }
}

// The second half of the entries is for sorting them.
static STOA_APART stoa_status grow(stoa_context *context, stoa_log *log, uint32_t count,
                                   uint64_t bytes) {
    if (log->lock) {
        log->lock(true);
    }
    stoa_status status =
        STOA_RESERVE(context, log->entries, (uint64_t)log->entries.count + 2 * (uint64_t)count);
    status = status == STOA_OK ? STOA_RESERVE(context, log->records, bytes + 1) : status;
    if (log->lock) {
        log->lock(false);
    }
    return status;
}

static stoa_status record(stoa_world *world, stoa_log *log, uint32_t position, uint32_t lanes,
                          uint32_t first_row, const uint32_t *rows) {
    const stoa_site *site = &log->sites.items[position];
    uint32_t count = (uint32_t)__builtin_popcount(lanes);
    if (site->kind == STOA_SITE_IMMEDIATE) {
        stoa_command despawn = {0};
        fill(log, site, 0, (uint8_t *)&despawn);
        return submit(world, &despawn);
    }
    if (2 * (log->entries.count + count) > log->entries.capacity ||
        (uint64_t)count * site->size >= log->records.capacity - log->records.count) {
        STOA_TRY(grow(&world->context, log, count, (uint64_t)count * site->size));
    }
    stoa_log_entry *entry = log->entries.items + log->entries.count;
    uint32_t start = log->records.count;
    if (rows ||
        (log->entries.count > 0 && entry[-1].row > first_row + (uint32_t)__builtin_ctz(lanes))) {
        log->is_in_order = false;
    }
    for (; lanes != 0; lanes &= lanes - 1, start += site->size) {
        uint32_t lane = (uint32_t)__builtin_ctz(lanes);
        *entry++ = (stoa_log_entry){rows ? rows[lane] : first_row + lane, position, start};
        fill(log, site, lane, log->records.items + start);
    }
    log->entries.count += count;
    log->records.count = start;
    log->write_count += site->kind == STOA_SITE_WRITE ? count : 0;
    return STOA_OK;
}

bool stoa_log_record(stoa_world *world, stoa_log *log, uint32_t site, uint32_t lanes,
                     uint32_t first_row, const uint32_t *rows) {
    if (lanes != 0) {
        log->status = record(world, log, site, lanes, first_row, rows);
    }
    return log->status == STOA_OK;
}

void stoa_log_join(stoa_context *context, stoa_log *log, const stoa_log *other) {
    uint32_t count = other->entries.count;
    log->status = log->status != STOA_OK ? log->status : other->status;
    if (log->status != STOA_OK || count == 0) {
        return;
    }
    // The cap has counted these once already.
    context->overdraft++;
    log->status = grow(context, log, count, other->records.count);
    context->overdraft--;
    if (log->status != STOA_OK) {
        return;
    }
    for (uint32_t at = 0; at < count; at++) {
        stoa_log_entry entry = other->entries.items[at];
        entry.start += log->records.count;
        log->entries.items[log->entries.count++] = entry;
    }
    memcpy(log->records.items + log->records.count, other->records.items, other->records.count);
    log->records.count += other->records.count;
    log->write_count += other->write_count;
    log->is_in_order = false;
}

// A radix sort by row, which keeps each row's entries in their order. Gives where they end up.
static const stoa_log_entry *sort(stoa_log *log) {
    uint32_t count = log->entries.count;
    stoa_log_entry *from = log->entries.items;
    stoa_log_entry *to = from + count;
    uint32_t bits = 1;
    for (uint32_t shift = 0; shift < 32 && bits >> shift != 0; shift += DIGIT_BITS) {
        uint32_t starts[DIGITS + 1] = {0};
        for (uint32_t at = 0; at < count; at++) {
            bits |= from[at].row;
            starts[(from[at].row >> shift) % DIGITS + 1]++;
        }
        for (uint32_t digit = 1; digit < DIGITS; digit++) {
            starts[digit] += starts[digit - 1];
        }
        for (uint32_t at = 0; at < count; at++) {
            to[starts[(from[at].row >> shift) % DIGITS]++] = from[at];
        }
        stoa_log_entry *sorted = to;
        to = from;
        from = sorted;
    }
    return from;
}

static stoa_status apply_writes(stoa_world *world, const stoa_log *log,
                                const stoa_log_entry *entries) {
    for (uint32_t at = 0; at < log->sites.count; at++) {
        const stoa_site *site = &log->sites.items[at];
        if (site->kind == STOA_SITE_WRITE && site->layout.leaf != STOA_RESOURCE_LEAF) {
            STOA_TRY(stoa_tracker_reserve(&world->store, &world->tracker, site->layout.component,
                                          log->write_count));
        }
    }
    for (uint32_t at = 0; at < log->entries.count; at++) {
        const stoa_site *site = &log->sites.items[entries[at].site];
        if (site->kind == STOA_SITE_WRITE) {
            stoa_write_apply(world, site, (const void *)(log->records.items + entries[at].start));
        }
    }
    return STOA_OK;
}

stoa_status stoa_log_apply(stoa_world *world, stoa_log *log) {
    if (log->status != STOA_OK) {
        // A full world gets its memory back.
        STOA_FREE(&world->context, log->entries);
        STOA_FREE(&world->context, log->records);
        return log->status;
    }
    const stoa_log_entry *entries = log->is_in_order ? log->entries.items : sort(log);
    STOA_TRY(log->write_count > 0 ? apply_writes(world, log, entries) : STOA_OK);
    for (uint32_t at = 0; log->write_count < log->entries.count && at < log->entries.count; at++) {
        const stoa_site *site = &log->sites.items[entries[at].site];
        void *content = log->records.items + entries[at].start;
        if (site->kind == STOA_SITE_COMMAND) {
            STOA_TRY(submit(world, content));
        } else if (site->kind == STOA_SITE_EVENT) {
            STOA_TRY(stoa_emit(
                world, &(stoa_part){.component = site->layout.component, .value = content}));
        }
    }
    return STOA_OK;
}

STOA_COLD void stoa_log_free(stoa_context *context, stoa_log *log) {
    STOA_FREE(context, log->sites);
    STOA_FREE(context, log->arguments);
    STOA_FREE(context, log->templates);
    STOA_FREE(context, log->staging);
    STOA_FREE(context, log->entries);
    STOA_FREE(context, log->records);
}
