// Reads and writes the bytes of images and diffs. Both remember their first failure and do nothing
// after it, so that the code above needs to check only before it relies on what it read.
#ifndef STOA_WIRE_H
#define STOA_WIRE_H

#include "schema/schema.h"
#include "stoa/snapshots.h"

#define STOA_WIRE_MAGIC                                                                            \
    { 'S', 'T', 'O', 'A' }

// Bytes are marked with the lowest version that can hold them, so that older readers open all that
// they can.
enum {
    STOA_WIRE_FIRST_VERSION = 1,
    STOA_WIRE_EVENTS_VERSION, // adds the fixed tick and the backlogs of events
    STOA_WIRE_LATEST_VERSION = STOA_WIRE_EVENTS_VERSION
};

typedef enum stoa_wire_kind {
    STOA_WIRE_IMAGE = 1,
    STOA_WIRE_DIFF
} stoa_wire_kind;

typedef struct stoa_wire_header {
    char magic[4];
    uint16_t version;
    uint16_t kind;
    uint32_t size;       // of everything, this header included
    uint32_t state_size; // of the part after the header that is equal for equal states
    uint64_t base;       // of a diff: the hash of the state that it starts from
    uint64_t check;      // the hash of all the other bytes, once sealed
} stoa_wire_header;

// The value of `check` for at least a header's worth of bytes.
uint64_t stoa_wire_check(const uint8_t *bytes, uint32_t size);

// A zeroed one is empty.
typedef struct stoa_component_set {
    uint8_t bits[(STOA_MAX_COMPONENTS + 7) / 8];
} stoa_component_set;

static inline void stoa_component_set_add(stoa_component_set *set, stoa_component component) {
    set->bits[component / 8] |= (uint8_t)(1 << component % 8);
}

static inline bool stoa_component_set_has(const stoa_component_set *set, stoa_component component) {
    return set->bits[component / 8] >> component % 8 & 1;
}

// Inserts a component by its key, which is the same in every world, into a list that has room.
void stoa_wire_insert_in_order(const stoa_schema *schema, stoa_words *order,
                               stoa_component component);

typedef struct stoa_wire_writer {
    stoa_schema *schema;
    stoa_bytes *bytes;
    stoa_words objects;
    stoa_component_set met;
    uint16_t version; // raised by whatever needs more than the first
    stoa_status status;
} stoa_wire_writer;

// Empties `bytes` and leaves room for the header, which stoa_wire_finish() fills in.
stoa_wire_writer stoa_wire_start(stoa_schema *schema, stoa_bytes *bytes);
void stoa_wire_finish(stoa_wire_writer *writer, stoa_wire_kind kind, uint32_t state_size,
                      uint64_t base);

// Adds `size` bytes for the caller to fill; NULL after a failure.
uint8_t *stoa_wire_put_room(stoa_wire_writer *writer, size_t size);
void stoa_wire_put(stoa_wire_writer *writer, const void *data, size_t size);
void stoa_wire_put_word(stoa_wire_writer *writer, uint32_t word);
void stoa_wire_put_values(stoa_wire_writer *writer, const stoa_type_info *type, const void *values,
                          uint32_t count);
void stoa_wire_put_text(stoa_wire_writer *writer, stoa_ref text);
void stoa_wire_put_component(stoa_wire_writer *writer, stoa_component component);

typedef struct stoa_wire_reader {
    stoa_schema *schema;
    const uint8_t *next;
    const uint8_t *end;
    const uint8_t *start;
    const uint8_t *filled; // with `fetch`, the bytes from here on are not there yet
    stoa_fetch fetch;
    stoa_list objects; // those not yet used
    uint16_t version;
    uint32_t depth; // of lists and maps
    // If not empty, a flag for each ref that there was before reading began, set once it is read.
    stoa_bytes seen;
    size_t shared_bytes; // what the values so flagged take, which reading did not have to allocate
    stoa_status status;
} stoa_wire_reader;

// Checks the header, and starts after it.
stoa_wire_reader stoa_wire_open(stoa_schema *schema, const stoa_image *image, stoa_wire_kind kind,
                                bool sealed, stoa_wire_header *header);

// Fails the reader as damaged unless `condition` holds. Returns whether it is still good.
bool stoa_wire_expect(stoa_wire_reader *reader, bool condition);

// Fails the reader with a status, unless that is STOA_OK. Returns whether it is still good.
bool stoa_wire_try(stoa_wire_reader *reader, stoa_status status);

// Steps over `size` bytes and returns them; NULL if there are not so many.
const uint8_t *stoa_wire_take(stoa_wire_reader *reader, size_t size);

// After a failure these yield zeroes.
void stoa_wire_get(stoa_wire_reader *reader, void *data, size_t size);
uint32_t stoa_wire_get_word(stoa_wire_reader *reader);

// A count of items that take at least `item_size` bytes each, so that it cannot ask for much more
// memory than the bytes themselves take.
uint32_t stoa_wire_get_count(stoa_wire_reader *reader, uint32_t item_size);

// The values own their refs, and are all written even after a failure.
void stoa_wire_get_values(stoa_wire_reader *reader, const stoa_type_info *type, void *values,
                          uint32_t count);

// A ref that the caller must release.
stoa_ref stoa_wire_get_text(stoa_wire_reader *reader);

// The fewest bytes that a value of this type takes.
uint32_t stoa_wire_least_size(const stoa_schema *schema, const stoa_type_info *type);

// The component with this full name, or STOA_NO_COMPONENT.
stoa_component stoa_wire_component_named(const stoa_schema *schema, const char *name,
                                         uint32_t size);

// STOA_NAME after a failure.
stoa_component stoa_wire_get_component(stoa_wire_reader *reader);

#endif
