// Views, walks, subscriptions, change readers and copied rows.
#ifndef STOA_PUBLIC_QUERIES_H
#define STOA_PUBLIC_QUERIES_H

#include "entities.h"

typedef enum stoa_term_kind {
    // Data terms, in the order that walks, notices and rows give them. A tag carries no data, so
    // for one the first two mean STOA_TERM_HAVING and the others nothing.
    STOA_TERM_WRITE,
    STOA_TERM_READ,
    STOA_TERM_OPTIONAL,
    STOA_TERM_OPTIONAL_READ,
    // Filters.
    STOA_TERM_HAVING,
    STOA_TERM_WITHOUT,
    STOA_TERM_ANY, // begins a group, of which at least one component must be held
    STOA_TERM_OR,  // continues the group
    // These two ignore `component`.
    STOA_TERM_EXACTLY,         // nothing beyond the required components
    STOA_TERM_INCLUDE_DISABLED // STOA_DISABLED makes no difference, even to STOA_TERM_EXACTLY
} stoa_term_kind;

typedef struct stoa_term {
    stoa_term_kind kind;
    stoa_component component;
} stoa_term;

// The tables that match some terms, kept up to date for as long as the world lives.
typedef struct stoa_view stoa_view;

// Finds or makes the view of these terms. It skips the holders of STOA_DISABLED, unless a term
// names that or is STOA_TERM_INCLUDE_DISABLED. So do kernels, spatial indexes and stoa_query().
stoa_status stoa_view_of(stoa_world *world, const stoa_term *terms, uint32_t count,
                         stoa_view **view);

stoa_status stoa_view_count(stoa_world *world, const stoa_view *view, uint32_t *count);

// The first entity in walk order, or STOA_NONE.
stoa_status stoa_view_first(stoa_world *world, const stoa_view *view, stoa_entity *entity);

// The entity with the lowest slot, or STOA_NONE.
stoa_status stoa_view_lowest(stoa_world *world, const stoa_view *view, stoa_entity *entity);

stoa_status stoa_view_matches(stoa_world *world, const stoa_view *view, stoa_entity entity,
                              bool *matches);

// The view's entities in walk order.
stoa_status stoa_view_entities(stoa_world *world, const stoa_view *view, stoa_list *entities);

// The view's living entities in the order of the number, bool or enum at `offset` in a component's
// packed value. Ties are in ascending slot order. In either direction, NaNs and entities that lack
// the component come last.
stoa_status stoa_view_sorted(stoa_world *world, const stoa_view *view, stoa_component component,
                             uint32_t offset, bool descending, stoa_list *entities);

// The same in a random order, which depends only on their slots and on one draw of stoa_random().
stoa_status stoa_view_shuffled(stoa_world *world, const stoa_view *view, stoa_list *entities);

// Edits or despawns every entity of a view, a table at a time.
stoa_status stoa_view_edit(stoa_world *world, const stoa_view *view, const stoa_part *parts,
                           uint32_t count);
stoa_status stoa_view_despawn(stoa_world *world, const stoa_view *view);

// Between these two calls rows stay where they are and columns may be written. Walks nest. The end
// of the outermost records what was written and applies the queue, as stoa_unfreeze() does.
stoa_status stoa_walk_begin(stoa_world *world, stoa_view *view);
stoa_status stoa_walk_end(stoa_world *world, stoa_view *view);

// One non-empty table of a walk. Start from a zeroed chunk.
typedef struct stoa_chunk {
    const stoa_entity *entities;
    uint32_t count;
    uint32_t position; // private
} stoa_chunk;

// Moves to the next chunk; false after the last.
bool stoa_walk_next(const stoa_view *view, stoa_chunk *chunk);

// The column of a component's `leaf`th field, counting depth first; NULL if the chunk has none.
// It is 16-byte aligned and padded to 16 rows. Write refs with stoa_store_leaf().
void *stoa_chunk_column(const stoa_view *view, const stoa_chunk *chunk, stoa_component component,
                        uint32_t leaf);

// Writes one cell of a column during a walk, keeping count of the refs in it.
stoa_status stoa_store_leaf(stoa_world *world, stoa_entity entity, stoa_component component,
                            uint32_t leaf, const void *value);

// What a subscription listens for: any mix of the reasons for entering and for leaving.
enum {
    STOA_ON_ENTER = 1, // for any reason
    STOA_ON_DESPAWN = 2,
    STOA_ON_REMOVE = 4, // an edit ended the match
    STOA_ON_CLEAR = 8,
    STOA_ON_RESTORE = 16,
    STOA_ON_EXIT = 30,
    // Entering for one reason. The notice's `event` is still STOA_ON_ENTER.
    STOA_ON_ENTER_SPAWN = 32,
    STOA_ON_ENTER_ADD = 64, // an edit began the match
    STOA_ON_ENTER_RESTORE = 128
};

stoa_status stoa_subscribe(stoa_world *world, const stoa_view *view, uint32_t events,
                           uint32_t *subscription);
void stoa_unsubscribe(stoa_world *world, uint32_t subscription);

// When a value was written: the simulated time, and a change number that only rises.
typedef struct stoa_stamp {
    double at;
    double revision;
} stoa_stamp;

// A copied value. The packed bytes follow the header, padded to a multiple of eight.
typedef struct stoa_cell {
    stoa_stamp stamp;
    uint32_t held; // 0 for an optional term that is absent
    uint32_t size; // from this cell to the next
} stoa_cell;

// A transition. An exit is followed by a cell for each data term, with the last values.
typedef struct stoa_notice {
    stoa_entity entity;
    const stoa_view *view;
    uint32_t subscription;
    uint32_t event;
    uint32_t size;
    // Of an exit: what the entity had then, or 0.
    stoa_ref key;
    stoa_entity parent;
} stoa_notice;

// Takes the oldest undelivered notice, valid until the world next changes; NULL if there is none.
// Notices pile up until they are taken. From an exit until the next call, stoa_key_of() and
// stoa_parent_of() still answer for its entity.
const stoa_notice *stoa_next_notice(stoa_world *world);

// Remembers a view's entities and values, to tell what differs later.
typedef struct stoa_reader stoa_reader;

typedef struct stoa_changes {
    stoa_list added;
    stoa_list changed;
    stoa_list removed;
} stoa_changes;

stoa_status stoa_reader_create(stoa_world *world, const stoa_view *view, stoa_reader **reader);
void stoa_reader_destroy(stoa_world *world, stoa_reader *reader);

// The net difference since the last read, or since the reader was made.
stoa_status stoa_reader_read(stoa_world *world, stoa_reader *reader, stoa_changes *changes);

// A test on part of a component's value.
typedef struct stoa_condition {
    stoa_component component;
    stoa_type type;    // of the part
    uint32_t offset;   // of the part, in the packed value or in the enclosing list's content
    const void *value; // what the part must equal; NULL for a list that is tested by element:
    uint32_t length;   // it must have this many,
    uint32_t nested;   // and this many of the conditions that follow apply to its content
} stoa_condition;

// A copied entity, followed by a cell for each data term. Here tags have cells too.
typedef struct stoa_row {
    stoa_entity entity;
    stoa_ref key;
    uint32_t size; // from this row to the next
} stoa_row;

// Copies the entities that match the terms and pass every condition, in ascending slot order.
stoa_status stoa_query(stoa_world *world, const stoa_term *terms, uint32_t term_count,
                       const stoa_condition *conditions, uint32_t condition_count, stoa_list *rows);

// The holder of a component that has the lowest slot, or STOA_NONE. It skips what a view would.
stoa_status stoa_first(stoa_world *world, stoa_component component, stoa_entity *entity);

#endif
