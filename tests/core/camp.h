// A small world with every kind of type and of state, whose components suit tests/fixtures.
#ifndef STOA_TESTS_CAMP_H
#define STOA_TESTS_CAMP_H

#include "fixture.h"
#include "ledger.h"

// It must stay where it was opened, since its world points at its ledger.
typedef struct camp {
    ledger account;
    stoa_world *world;
    stoa_component sample;   // a record with a field of every kind that a file can hold
    stoa_component frozen;   // a tag
    stoa_component health;   // a record of an int32_t, in its second version, and streamed
    stoa_component leader;   // an entity
    stoa_component nested;   // containers within containers
    stoa_component sprite;   // a transient host object
    stoa_component holds;    // see camp_add_links(): a relation with a count
    stoa_component owned_by; // an exclusive one, which despawns its sources
    stoa_entity tent;        // holds every component but `health`, and has the key "tent"
    stoa_entity chief;       // a child of `tent`, with `health`
    stoa_entity guard;       // the next child, in the same table
    stoa_entity sleeper;     // disabled, with `health`
    stoa_entity reserved;
    stoa_view *living; // writes `health`
    stoa_reader *reader;
} camp;

// Registers the components in an empty world.
void camp_open_empty(camp *site);

// Also adds entities, resources, events, backlogs of writes and of events, subscriptions and a
// reader.
void camp_open(camp *site);

// Registers the relations, which an open camp lacks so that it takes the paths of most worlds.
// `tent` then holds `guard`, `sleeper` and `chief`, and `guard` is owned by `chief`.
void camp_add_links(camp *site);

// Checks the invariants, and that destroying the world gives every byte back.
void camp_close(camp *site);

// Runs a step in which each system reads the stream of `health`, and receives it, `frozen`,
// `nested` and names.
stoa_status camp_step(const camp *site);

// Takes the undelivered notices, and counts them.
uint32_t camp_take_notices(const camp *site);

// A copy of some bytes, in a block of just their size, which the caller frees.
typedef struct blob {
    uint8_t *bytes;
    uint32_t size;
} blob;

void blob_append(blob *to, const void *bytes, size_t size);
blob blob_of(const void *bytes, size_t size);
bool blob_equals(blob left, blob right);

// The bytes of the world's snapshot.
blob camp_image(const camp *site);

// Appends all of a writer's text, and closes it.
stoa_status camp_drain(const camp *site, stoa_writer *writer, blob *text);

#endif
