// Builds cJSON's tree of one value in an arena. cJSON's own functions are private to tree.c: walk
// the nodes' `child` and `next`, and compare `type` with cJSON_Object and the like.
#ifndef STOA_TREE_H
#define STOA_TREE_H

#include "document/json/arena.h"

#include <cJSON.h>

// Reads the value that starts compact text, and ignores what follows it.
stoa_status stoa_tree_build(stoa_arena *arena, const char *text, size_t size, cJSON **tree);

// How many children a node has.
uint32_t stoa_tree_length(const cJSON *node);

// The whole number in a node, exact to 64 bits; 0 for one out of that range, or any other value.
uint64_t stoa_tree_whole(const cJSON *node);

#endif
