// Worlds, their memory, and the way calls fail.
#ifndef STOA_PUBLIC_WORLD_H
#define STOA_PUBLIC_WORLD_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct stoa_world stoa_world;

typedef enum stoa_status {
    STOA_OK,
    STOA_ERROR_SHAPE,             // a value or an argument does not fit its type
    STOA_ERROR_UNDECLARED,        // the running system did not declare this access
    STOA_ERROR_NOT_STREAMED,      // the running system does not stream this component
    STOA_ERROR_DEAD_ENTITY,       // the handle is stale, foreign or no handle at all
    STOA_ERROR_MISSING,           // the entity does not hold the component
    STOA_ERROR_AMBIGUOUS,         // a short name has two owners
    STOA_ERROR_CYCLE,             // an entity would become its own ancestor
    STOA_ERROR_STATE,             // the call is not allowed now
    STOA_ERROR_KERNEL,            // a mistake in kernel source
    STOA_ERROR_LIMIT,             // a limit was reached, or memory ran out
    STOA_ERROR_UNKNOWN_COMPONENT, // a name that no component has
    STOA_ERROR_UNSAVEABLE,        // a host object would have to be written to a file
    STOA_ERROR_MISSING_PREFAB,    // a scene names a prefab that was not supplied
    STOA_ERROR_PARSE,             // text that is not JSON
    STOA_ERROR_DOCUMENT           // JSON or bytes that are not the expected document
} stoa_status;

// The detail of the latest failure.
typedef struct stoa_error {
    stoa_status status;
    uint32_t line;      // from 1; 0 when the failure has no place in a text
    uint32_t column;    // from 1
    uint32_t component; // the component concerned, or STOA_NO_COMPONENT
    // Every name at fault, each ending in a zero byte, `names_size` bytes in all.
    const char *names;
    uint32_t names_size;
    char message[640];
    // The field at fault in a document, such as "Transform.scale.x". For a kernel, what `line`
    // counts in: "code", or "use." and the name of a function. Or empty.
    char path[160];
    const char *document; // the `label` of the source at fault, which is not copied; or NULL
    char pointer[160];    // a JSON Pointer to the fault in it, or to something around that
} stoa_error;

#define STOA_NO_COMPONENT UINT32_MAX

// The source of all of a world's memory. `allocate` returns NULL when it has none to give.
typedef struct stoa_allocator {
    void *(*allocate)(void *user, size_t size, size_t alignment);
    void (*release)(void *user, void *block, size_t size);
    void *user;
} stoa_allocator;

// Ids up to 255 are for worlds that share handles on purpose; the rest tell worlds apart.
#define STOA_MAX_SHARED_ID 255U
#define STOA_MAX_WORLD_ID 8191U

// Zero is the default for every field.
typedef struct stoa_options {
    const stoa_allocator *allocator; // NULL for the C library's
    size_t max_bytes;                // a cap on what the world allocates; 0 for none
    double fixed_dt;                 // the length of a fixed step; 0 for none
    uint64_t seed;
    uint32_t id;      // part of every handle, so give live worlds different ones; 0 means 1
    uint32_t reserve; // entities to make room for at once
} stoa_options;

// Makes a world with the built-in components. `options` may be NULL.
stoa_status stoa_world_create(const stoa_options *options, stoa_world **world);

// Frees a world and everything that was made from it. NULL is ignored.
void stoa_world_destroy(stoa_world *world);

// Describes the latest failure. The pointer stays valid as long as the world.
const stoa_error *stoa_last_error(const stoa_world *world);

// The id inside this world's handles.
uint32_t stoa_world_id(const stoa_world *world);

// Bytes held by tables, spare capacity included.
double stoa_table_bytes(const stoa_world *world);

// Bytes held by the whole world: what `max_bytes` caps.
double stoa_total_bytes(const stoa_world *world);

// Shrinks tables and buffers to fit, and frees the empty ones. Works at `max_bytes`.
stoa_status stoa_trim(stoa_world *world);

// Despawns every entity.
stoa_status stoa_clear(stoa_world *world);

// Clears the world, and also its resources, events, backlogs, clock and random state.
stoa_status stoa_reset(stoa_world *world);

// Replaces the seed, and starts the random sequences of the world and its kernels again.
void stoa_reseed(stoa_world *world, uint64_t seed);

// The next number in [0, 1) of the world's seeded sequence.
double stoa_random(stoa_world *world);

// Checks every invariant of the storage, in time proportional to the world's size. A build with
// STOA_VALIDATE runs it after each change and aborts on a failure.
stoa_status stoa_validate(stoa_world *world);

#endif
