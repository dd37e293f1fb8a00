// Where entities live: slots, archetype tables, parent links, keys and resources.
//
// This layer is mechanics only. Its changes come in two steps, a reservation that may fail and a
// commit that cannot, so that the layers above can make any operation whole or nothing.
#ifndef STOA_STORE_H
#define STOA_STORE_H

#include "schema/schema.h"
#include "stoa/queries.h"

// A record with no flags is a free or retired slot. Checksums include the first and the last.
enum {
    STOA_ENTITY_LIVE = 1,    // in a table, unless its spawn is still queued
    STOA_ENTITY_EDITED = 2,  // has queued parts
    STOA_ENTITY_DYING = 4,   // despawned in a walk: not alive, but still in its table
    STOA_ENTITY_RESERVED = 8 // promised to a command buffer
};

// One word, so that looking an entity up is one load. The generation lies where a handle has it.
typedef struct stoa_record {
    uint64_t row : 23; // for a slot that is not in use, 1 if it is retired
    uint64_t generation : 16;
    uint64_t table : 21; // an id; 0 for none
    uint64_t flags : 4;
} stoa_record;

#define STOA_MAX_TABLES 2097151U

// How closely writes to a component are followed. Each level includes those before it.
typedef enum stoa_tracking {
    STOA_TRACK_COLUMNS, // one stamp for all rows
    STOA_TRACK_ROWS,    // a stamp for each row, though a walk still stamps them all
    STOA_TRACK_VALUES,  // a walk stamps the rows whose value it changed
    STOA_TRACK_STREAM   // every write is logged
} stoa_tracking;

typedef struct stoa_column {
    uint8_t *data;
    uint32_t size;     // of a cell
    uint32_t offset;   // of the leaf in the packed value
    uint32_t capacity; // may pass the table's, after a trade or a growth that failed
    const stoa_type_info *type;
} stoa_column;

// The revisions when something last happened, and when it last did without the journal hearing.
typedef struct stoa_activity {
    double latest;
    double unnoted;
} stoa_activity;

// One component in one table.
typedef struct stoa_holding {
    stoa_component component;
    stoa_tracking tracking;
    const stoa_type_info *layout;
    stoa_column *columns;
    uint32_t column_count;
    bool are_words; // every cell is four bytes with no ref, which the hot loops copy with no test
    bool shadowed;  // `shadow` holds the columns as the current walk found them
    // A row's stamp is the later of this one and its own.
    stoa_stamp stamp;
    stoa_activity writes; // kept only for tracked rows
    stoa_column stamps;   // has cells only for tracked rows
    stoa_bytes shadow;
} stoa_holding;

typedef struct stoa_table stoa_table;

// The table reached by adding a component that is absent, or removing one that is held.
typedef struct stoa_edge {
    stoa_component component;
    stoa_table *table;
} stoa_edge;

enum {
    STOA_EDGE_COUNT = 4,
    STOA_SPAWN_HINTS = 32,
    STOA_ROW_PADDING = 16
};

// The subscriptions whose views match a table. See query/notices.h.
typedef struct stoa_audience {
    stoa_words members; // positions among the subscriptions, ascending
    uint64_t hash;      // of the members
    uint32_t version;   // of the subscriptions, when this was worked out
    // Room that the notices for one entity can take.
    uint32_t enter_bytes;
    uint32_t exit_bytes;
} stoa_audience;

struct stoa_table {
    uint32_t id; // 0 for a table that is in no store's list
    uint32_t count;
    uint64_t mask; // of the components below 64 that it holds
    uint32_t capacity;
    uint32_t version; // changes when columns move; never the same for two tables
    uint32_t churn;   // rows placed or removed under this id so far; wraps
    uint32_t holding_count;
    uint32_t column_count;
    uint32_t place_count;
    uint32_t promised; // rows that an operation being planned will add
    stoa_table *next_promised;
    stoa_audience audience;
    bool has_refs;
    bool lent;           // see stoa_loan_hook
    uint64_t key;        // the sum of its components' keys
    stoa_activity moves; // of rows that came or went
    // Views list the tables that have had rows lately. See query/listing.h.
    bool is_listed;
    stoa_table *next_unlisted;
    // No row has a slot below `floor`, but for `stray`. See floor.h.
    uint32_t floor;
    uint32_t stray;
    stoa_column entities;
    stoa_holding *holdings; // ascending by component
    stoa_column *columns;   // of all the holdings
    uint16_t *places;       // by component: the index of its holding plus one, or 0
    stoa_edge edges[STOA_EDGE_COUNT];
};

// A host that cannot grow memory while its user holds a table's columns may copy the world to a
// larger memory and mark that table `lent`. The user goes on with the old columns, so the core asks
// for any bytes before it reads them (`push` false), and hands over any it has written.
// With table 0 it tells the host that a column or a resource is about to be freed.
typedef void (*stoa_loan_hook)(uint32_t table, void *bytes, size_t size, bool push);

// Slots, 0 for none. A first child's `previous` is the last child.
typedef struct stoa_link {
    uint32_t parent;
    uint32_t first_child;
    uint32_t next;
    uint32_t previous;
} stoa_link;

typedef struct stoa_matrix {
    float columns[4][4];
} stoa_matrix;

// Those who have linked to one target by one relation. See link_index.h.
typedef struct stoa_backlinks {
    STOA_ARRAY(uint64_t) entries;
    uint32_t sorted; // how many of the first are in slot order
    uint32_t weeds;  // how many are of links that have gone
    uint32_t next;   // of the same target, or the next that is vacant
    stoa_component relation;
} stoa_backlinks;

// A binary heap: see base/ranking.h.
typedef STOA_ARRAY(uint64_t) stoa_chores;

// See link_index.h.
typedef struct stoa_link_index {
    STOA_ARRAY(stoa_backlinks) lists; // 0 stands for none
    stoa_words by_target;             // its first list
    uint32_t first_vacant;
    uint32_t entry_count;
    uint32_t weed_count;
    stoa_chores doomed; // sources that are to follow their target
    stoa_chores broken; // sources with links to drop
    bool is_stale;      // it must be made again before it is used
    bool is_told;       // of the write under way, by whoever makes it
} stoa_link_index;

// See journal.h.
typedef struct stoa_journal {
    uint32_t *slots;
    uint32_t capacity; // zero or a power of two
    uint64_t end;
} stoa_journal;

typedef struct stoa_store {
    stoa_context *context;
    stoa_schema *schema;

    stoa_entity handle_base;         // the bits that all of this world's handles share
    STOA_ARRAY(stoa_record) records; // by slot; slot 0 is never issued
    stoa_words free_slots;           // the last is issued next; there is room for every slot
    uint32_t size;                   // entities in tables

    STOA_ARRAY(stoa_table *) tables; // by id; NULL where there is none
    stoa_index table_by_key;
    uint32_t occupied_count;     // tables that have rows
    stoa_table *unlisted;        // those of them that views have yet to list
    uint32_t first_vacant_table; // no id below it is vacant
    uint32_t layout_version;     // rises when an address that a host may remember goes stale
    stoa_loan_hook loan_hook;
    uint32_t spawn_hints[STOA_SPAWN_HINTS]; // ids that are likely, and are checked before use

    // These three are by slot or component, and only as long as their last use needed.
    STOA_ARRAY(stoa_link) links;
    stoa_words keys;
    stoa_bytes tracking;
    stoa_index slot_by_key;
    uint32_t child_count; // entities that have a parent

    stoa_link_index link_index;

    STOA_ARRAY(stoa_matrix) matrices; // by slot; only the room counts
    bool matrices_are_kept;

    STOA_ARRAY(uint8_t *) resources; // by component

    stoa_journal journal;
    stoa_stamp now;   // the simulated time and the latest revision
    double retouched; // the revision when views last let go of tables
} stoa_store;

// Free the store even if this fails.
stoa_status stoa_store_init(stoa_store *store, stoa_schema *schema, uint32_t world_id);
void stoa_store_free(stoa_store *store);

// The stamp for a new write.
static inline stoa_stamp stoa_next_stamp(stoa_store *store) {
    // Reading both members back at once would wait for the store of one.
    double revision = ++store->now.revision;
    return (stoa_stamp){.at = store->now.at, .revision = revision};
}

#endif
