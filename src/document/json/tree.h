// Builds cJSON's tree of one value in an arena. cJSON's own functions are private to tree.c: walk
// the nodes' `child` and `next`, and compare `type` with cJSON_Object and the like.
#ifndef STOA_TREE_H
#define STOA_TREE_H

#include "document/json/arena.h"
#include "document/json/span.h"

#include <cJSON.h>

// Reads the value that starts compact text, and ignores what follows it.
stoa_status stoa_tree_build(stoa_arena *arena, const char *text, size_t size, cJSON **tree);

// The same for exactly one value, but long arrays stay text, at any depth: a node takes some twenty
// times the room of a short number. Their elements come only from stoa_tree_next().
stoa_status stoa_tree_outline(stoa_arena *arena, stoa_span text, cJSON **tree);

// Steps over the children of a node. Zeroed but for `parent`, it is before the first.
typedef struct stoa_children {
    const cJSON *parent;
    const cJSON *current; // NULL after the last
    stoa_span rest;
    stoa_arena before; // the arena as it was before `current` was built
} stoa_children;

// A step in a long array may take back whatever the arena has handed out since the step before.
stoa_status stoa_tree_next(stoa_arena *arena, stoa_children *children);

// How many children a node has.
uint32_t stoa_tree_length(const cJSON *node);

// The whole number in a node, exact to 64 bits; 0 for one out of that range, or any other value.
uint64_t stoa_tree_whole(const cJSON *node);

#endif
