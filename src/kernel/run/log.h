// The effects that wait for the end of a run: writes to others, structural changes and events.
//
// Each place in the code that has one is a site. The code puts the site's arguments in the plan's
// staging area, a vector each, and asks for them to be recorded. The log keeps a copy of the site's
// template for each lane, with the arguments filled in.
#ifndef STOA_LOG_H
#define STOA_LOG_H

#include "kernel/run/plan.h"
#include "world/world.h"

enum {
    STOA_MAX_SITES = 512
};

// The comments say what the template is.
typedef enum stoa_site_kind {
    STOA_SITE_WRITE,    // a stoa_late_write
    STOA_SITE_COMMAND,  // a stoa_command and its parts
    STOA_SITE_EVENT,    // a packed value
    STOA_SITE_IMMEDIATE // a despawn that does not wait
} stoa_site_kind;

typedef struct stoa_late_write {
    stoa_entity entity;
    stoa_number operand;
    uint32_t shift; // from the offset in the site's layout
} stoa_late_write;

typedef struct stoa_site {
    stoa_site_kind kind;
    // Of an event, only the component. Of a resource, the leaf is STOA_RESOURCE_LEAF.
    stoa_field_layout layout;
    stoa_operation operation; // of a write; STOA_OP_COPY replaces
    stoa_number_type type;    // that it computes in
    bool is_bool;
    uint32_t start; // of its template
    uint32_t size;  // a multiple of 8
    uint32_t first_argument;
    uint32_t argument_count;
} stoa_site;

typedef struct stoa_site_argument {
    uint32_t offset; // in the template
    uint32_t size;   // its lanes are 8 bytes apart if this is 8, and otherwise 4
} stoa_site_argument;

typedef struct stoa_log_entry {
    uint32_t row; // counted through the whole run
    uint32_t site;
    uint32_t start; // in `records`
} stoa_log_entry;

typedef STOA_ARRAY(stoa_log_entry) stoa_log_entries;

typedef struct stoa_log {
    STOA_ARRAY(stoa_site) sites;
    STOA_ARRAY(stoa_site_argument) arguments;
    stoa_bytes templates;
    stoa_bytes staging;

    stoa_log_entries entries;
    stoa_bytes records;
    uint32_t write_count;
    bool is_in_order;
    stoa_status status;         // of the run
    void (*lock)(bool is_held); // to grow, if other threads are at work
} stoa_log;

// Makes the staging area, once the sites are known.
stoa_status stoa_log_settle(stoa_context *context, stoa_log *log, uint32_t least_arguments);

// Checks the running system's access, and forgets the latest run.
stoa_status stoa_log_begin(stoa_world *world, stoa_log *log);

// Records a site for each bit of `lanes`. Their rows are in `rows` or, without that, follow
// `first_row`. False when memory runs out.
bool stoa_log_record(stoa_world *world, stoa_log *log, uint32_t site, uint32_t lanes,
                     uint32_t first_row, const uint32_t *rows);

// Takes in the entries of another log of the same run, or its failure.
void stoa_log_join(stoa_context *context, stoa_log *log, const stoa_log *other);

// Applies the writes and queues the rest, during the run's walk.
stoa_status stoa_log_apply(stoa_world *world, stoa_log *log);

void stoa_log_free(stoa_context *context, stoa_log *log);

// writes.c
void stoa_write_apply(stoa_world *world, const stoa_site *site, const stoa_late_write *write);

#endif
